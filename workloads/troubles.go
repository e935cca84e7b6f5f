package workloads

import (
	"time"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/plan"
)

// The workloads in this file each show one way in which programs get into trouble.

// leak does not shrink to fit the heap, since outgrowing it is the point.
func leak(k *settings) (uint64, mainFunc) {
	leaked := k.Size("live", 20*mib, 0, maxLive, "bytes leaked by the end")
	s := newSteady(k, 0, 8*max(leaked, mib), 1)
	if leaked > s.total {
		k.Refuse("total", "is less than the bytes to leak, which the key live sets")
	}
	s.youngLifetime = 64 * kib
	s.extras = []plan.Item{s.itemWith(plan.Plain, float64(leaked)/float64(s.total), forever())}
	return heapFor(leaked / 2), runPlan(s.plan())
}

func fragmenter(k *settings) (uint64, mainFunc) {
	live := k.shrinkableSize("live", 8*mib, 0, "bytes of small objects that stay alive")
	s := newSteady(k, live, 32*max(live, mib), 1)
	s.item = plan.Item{Size: k.objectSize("size", 64, "size of the smallest object"), Cluster: 1}
	s.item.MaxSize = k.Size("max-size", 4*kib, s.item.Size, plan.MaxObjectSize, "size of the largest small object")
	s.oldShare = k.Share("old", 0.5, "share of small objects that replace a live one; the rest become holes")
	s.youngLifetime = 0
	large := plan.Item{Weight: k.Share("large", 0.001, "share of objects that are large, and die at once"), Cluster: 1}
	large.MaxSize = k.objectSize("large-size", min(512*kib, live/8),
		"size of the largest; the smallest is an eighth of it")
	large.Size = max(large.MaxSize/8, plan.MinObjectSize)
	s.extras = []plan.Item{large}
	return heapFor(max(live, large.MaxSize, s.item.MaxSize)), runPlan(s.plan())
}

func classChurn(k *settings) (uint64, mainFunc) {
	live := k.baseLive(2 * mib)
	s := newSteady(k, live, 64*mib, 1)
	s.oldShare = 0.1
	s.readClasses(k, 0.01)
	leaks := k.Switch("leak", false, "keep an instance from every loader, so that none can be unloaded")
	if leaks {
		loaders := &s.extras[len(s.extras)-1]
		loaders.Lifetime = forever()
	}
	every := k.Size("system-gc", 16*mib, 0, plan.MaxBytes, "bytes allocated between calls of System.gc(); 0 for none")
	if every > 0 {
		s.actions = []plan.Action{{Verb: plan.SystemGC, ByBytes: true, First: every, Every: every}}
	}
	return heapFor(live + 2*mib), runPlan(s.plan())
}

func finalizerBacklog(k *settings) (uint64, mainFunc) {
	live := k.baseLive(2 * mib)
	s := newSteady(k, live, 64*mib, 1)
	s.extras = []plan.Item{s.readFinalizable(k, 0.1, 5*time.Microsecond)}
	return heapFor(live + 4*mib), runPlan(s.plan())
}

func softCache(k *settings) (uint64, mainFunc) {
	entries := k.Count("entries", 8192, 1, maxSlots, "keys in the cache")
	valueSize := k.objectSize("size", 8*kib, "size of each value, with 16 bytes for its header")
	popularity := newZipf(entries, k.skew(0.7))
	requests := k.Count("requests", 50000, 0, 1<<40, "lookups, each of which makes the value if it is missing")
	garbageSize := k.objectSize("garbage", 256, "size of the array that each lookup allocates and drops, counted as size is")
	rate := k.rate()
	// Half of what the values would take if none were ever cleared.
	heap := heapFor(max(uint64(entries)*max(valueSize/8, 64), valueSize, garbageSize))
	return heap, func(t *vm.Thread, r *exact.Rand, out *Results) error {
		const headerAllowance = 16 // bytes; a real header has 8 to 24
		value := t.Layout().Array(0, valueSize-headerAllowance)
		garbage := t.Layout().Array(0, garbageSize-headerAllowance)
		table := t.Hold(t.New(t.Layout().Array(entries, 0)))
		pace := plan.NewPacer(rate, 1)
		var hits, newKeys, cleared int64
		for range requests {
			key := int(popularity.draw(r)) - 1
			t.New(garbage)
			pace.Allocated(t, garbage.Size())
			cached := t.Load(t.Get(table), key)
			switch {
			case cached.IsNull():
				newKeys++
			case t.Referent(cached).IsNull():
				cleared++
			default:
				hits++
				continue
			}
			reference := t.NewReference(vm.Soft, t.New(value), false)
			t.Store(t.Get(table), key, reference)
			pace.Allocated(t, value.Size())
		}
		out.add("hits", hits)
		out.add("misses of a new key", newKeys)
		out.add("misses of a cleared value", cleared)
		return nil
	}
}
