package workloads

import (
	"time"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/plan"
)

// The slots of an item's holder.
const (
	hyperData = iota
	hyperNext
)

const (
	hyperGroup = 512 // members of each group in the store
	// Every k-th item that leaves a queue is offered to the store, and k stays in this range.
	hyperLeastSkip, hyperMostSkip = 2, 1 << 20
	// hyperTick is how far ahead of its rate a thread gets before it sleeps.
	hyperTick = 200 * time.Microsecond
	// hyperBurst is how much lost time, as in a pause, a thread may make up afterwards.
	hyperBurst = 100 * time.Millisecond
)

// hyperLoad is what each thread does.
type hyperLoad struct {
	size, maxSize uint64
	queueLength   int
	nsPerByte     float64
	duration      time.Duration
}

func hyperAlloc(k *settings) (uint64, mainFunc) {
	var load hyperLoad
	rate := k.Rate("rate", gib, mib, plan.MaxRate, "bytes allocated per second, by all threads")
	threads := k.threads(4)
	load.duration = k.Time("duration", 3*time.Second, time.Microsecond, plan.MaxTime,
		"length of the run; the original runs for 60s")
	load.size = k.Size("size", 128, 48, mib, "size of the smallest item")
	load.maxSize = k.Size("max-size", 1024, load.size+1, 2*mib, "items are smaller than this")
	live := k.Size("live", 128*mib, 0, maxLive, "mid-aged and long-lived bytes together")
	midAged := k.Size("mid-aged", live/2, 0, maxLive, "bytes in the threads' queues")
	longLived := k.Size("long-lived", live/2, 0, maxLive, "bytes in the store")
	k.refuseBoth("live", "mid-aged")
	k.refuseBoth("live", "long-lived")
	prune := k.Count("prune", 50, 1, 1e9, "the full store replaces 1/prune of itself each minute")
	reshuffle := k.Count("reshuffle", 100, 1, 1e9, "a reshuffle relinks 1/reshuffle of the store")
	load.queueLength = max(1, int(midAged/((load.size+load.maxSize)/2))/threads)
	if load.queueLength > maxSlots {
		k.Refuse("threads", "too few for so much mid-aged data: a queue holds at most %d items", maxSlots)
	}
	load.nsPerByte = float64(time.Second) * float64(threads) / float64(rate)
	return heapFor(2 * (midAged + longLived)), func(t *vm.Thread, r *exact.Rand, out *Results) error {
		store := &hyperStore{rand: r.Split(), limit: longLived, reshuffle: reshuffle}
		store.prunedPerNs = float64(longLived) / float64(prune) / float64(time.Minute)
		start := t.Now()
		allocated := uint64(0)
		plan.Fork(t, "allocator", threads, func(t *vm.Thread) {
			bytes := load.run(t, r.Split(), store) // the other threads add theirs meanwhile
			allocated += bytes
		})
		out.add("bytes allocated per second", int64(float64(allocated)/(t.Now()-start).Seconds()))
		out.add("items in each queue", int64(load.queueLength))
		out.add("bytes in the store", int64(store.bytes))
		out.add("members replaced", store.replaced)
		return nil
	}
}

// run allocates items into a ring, and offers some of those that leave it to the store.
func (l *hyperLoad) run(t *vm.Thread, r *exact.Rand, store *hyperStore) (allocated uint64) {
	queue := t.Hold(t.New(t.Layout().Array(l.queueLength, 0)))
	holder := t.Layout().Object(2, 0) // heads an item, and points at its data
	end := t.Now() + l.duration
	paidUntil := float64(t.Now()) // the token bucket, as the time at which it is empty
	skip, untilOffer := hyperLeastSkip, hyperLeastSkip
	for slot := 0; ; slot = (slot + 1) % l.queueLength {
		now := t.Now()
		if paidUntil > float64(now+hyperTick) {
			t.Sleep(max(0, min(time.Duration(paidUntil), end)-now))
			now = t.Now()
		}
		if now >= end {
			return allocated
		}
		size := exact.RoundUp(l.size+r.Below(l.maxSize-l.size), 8)
		paidUntil = max(paidUntil, float64(now-hyperBurst)) + float64(float64(size)*l.nsPerByte)
		allocated += size

		item := t.New(holder, t.New(vm.Array(0, size-holder.Size())))
		ring := t.Get(queue)
		leaving := t.Load(ring, slot)
		t.Store(ring, slot, item)
		if leaving.IsNull() {
			continue
		}
		untilOffer--
		if untilOffer == 0 {
			taken := store.offer(t, leaving)
			if taken {
				skip = max(skip/2, hyperLeastSkip)
			} else {
				skip = min(skip*2, hyperMostSkip)
			}
			untilOffer = skip
		}
	}
}

// hyperStore is the long-lived data: a list of groups whose members point into the next group.
type hyperStore struct {
	rand        *exact.Rand
	limit       uint64  // bytes
	prunedPerNs float64 // bytes to replace, once the store is full
	reshuffle   int     // a reshuffle relinks one group in this many

	groups       []vm.Root
	members      int
	bytes        uint64
	pruningSince time.Duration // 0 until the store is nearly full
	pruned       uint64        // bytes
	replaced     int64
}

func hyperSize(t *vm.Thread, item vm.Ref) uint64 {
	return t.Size(item) + t.Size(t.Load(item, hyperData))
}

func (s *hyperStore) member(t *vm.Thread, i int) vm.Ref {
	return t.Load(t.Get(s.groups[i/hyperGroup]), i%hyperGroup)
}

func (s *hyperStore) randomIn(t *vm.Thread, group int) vm.Ref {
	return s.member(t, group*hyperGroup+s.rand.IntN(min(hyperGroup, s.members-group*hyperGroup)))
}

func (s *hyperStore) put(t *vm.Thread, i int, item vm.Ref) {
	t.Store(t.Get(s.groups[i/hyperGroup]), i%hyperGroup, item)
	s.bytes += hyperSize(t, item)
	if i < hyperGroup {
		return // no group comes before the first
	}
	if s.rand.Chance(0.5) {
		t.Store(s.randomIn(t, i/hyperGroup-1), hyperNext, item)
	}
}

// offer reports whether the store took the item.
func (s *hyperStore) offer(t *vm.Thread, item vm.Ref) bool {
	nearlyFull := s.members > 0 && s.bytes >= s.limit-s.limit/100
	if s.pruningSince == 0 && nearlyFull {
		s.pruningSince = t.Now()
	}
	switch {
	case s.pruningSince > 0 && float64(s.pruned) < float64(t.Now()-s.pruningSince)*s.prunedPerNs:
		s.replace(t, item)
	case s.bytes < s.limit:
		if s.members == len(s.groups)*hyperGroup {
			t.Push(item)
			group := t.Hold(t.New(t.Layout().Array(hyperGroup, 0)))
			s.groups = append(s.groups, group)
			item = t.Pop()
		}
		s.put(t, s.members, item)
		s.members++
	default:
		return false
	}
	return true
}

// replace puts the item in the place of a random member.
func (s *hyperStore) replace(t *vm.Thread, item vm.Ref) {
	i := s.rand.IntN(s.members)
	size := hyperSize(t, s.member(t, i))
	s.bytes -= size
	s.pruned += size
	s.replaced++
	s.put(t, i, item)
	s.maybeReshuffle(t)
}

// maybeReshuffle, half of the time, gives the members of some groups new links into the next group.
func (s *hyperStore) maybeReshuffle(t *vm.Thread) {
	lastGroup := (s.members - 1) / hyperGroup
	if lastGroup == 0 {
		return
	}
	if s.rand.Chance(0.5) {
		return
	}
	for range lastGroup/s.reshuffle + 1 {
		group := s.rand.IntN(lastGroup)
		for member := range hyperGroup {
			var next vm.Ref
			if s.rand.Chance(0.5) {
				next = s.randomIn(t, group+1)
			}
			t.Store(s.member(t, group*hyperGroup+member), hyperNext, next)
		}
	}
}
