package global

import (
	"runtime/debug"
	"time"

	"github.com/heapsim/heapsim/collectors/internal/compact"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// largeHeap is the size from which the host records of the dead are dropped in the pause, even if the
// sweep stays open. Otherwise they would take as much host memory again as the heap refills.
const largeHeap = 1 << 30

// reclaim sweeps, and compacts if that is called for. It leaves a plan for the size of tenure.
func (c *Collector) reclaim(gc *collection) {
	c.vm.Hooks.SweepStart.Fire(hooks.SweepStart{})
	gc.largest = c.sweep.begin(gc.request)
	c.chooseCompactionAndSize(gc)
	c.vm.Hooks.SweepEnd.Fire(hooks.SweepEnd{})
	if c.young != nil {
		if c.nursery().RememberedOverflowed {
			c.fixHeap(hooks.FixHeapDebugTooling, gc.live) // the next scavenge has to walk tenure
		}
		c.young.AfterSweep()
	}
	if gc.compaction.Reason != hooks.CompactNone {
		c.compact(gc)
	}
	c.fixHeapIfNeeded(gc)
	if gc.compacted {
		c.planResize(gc)
	}
	if c.young != nil {
		c.young.AfterGlobal()
	}
	if !c.sweep.open {
		c.repack()
	} else if c.Size() >= largeHeap {
		c.sweep.small.sweeper.DropDead()
		c.sweep.large.sweeper.DropDead()
		c.repack()
	}
	c.vm.RestartCaches()
	c.vm.Hooks.GlobalGCCollectComplete.Fire(hooks.GlobalGCCollectComplete{})
}

func (c *Collector) chooseCompactionAndSize(gc *collection) {
	v, rules := c.vm, c.settings.Compaction
	choose := func(reason hooks.CompactReason, decision vm.Decision) {
		v.Explain(decision)
		if reason == hooks.CompactNone {
			return
		}
		pinned := len(v.Pinned())
		if gc.compaction.Reason, gc.compacted = reason, pinned == 0; pinned > 0 {
			gc.compaction.Prevented = hooks.PreventedCriticalRegions
			v.Explain(vm.Decide("compact", "prevented", "Nothing may move, because native code holds {count} objects in JNI critical regions.",
				vm.Count("count", pinned)))
		}
	}
	if choose(rules.decide(c.sweptHeap(gc))); !gc.compacted {
		c.planResize(gc)
	}
	if reason := c.needsWholeSweep(gc); reason != hooks.SweepNotRequired {
		// The real VM plans again here even if the sweep was whole already, and so may fire
		// OOM_DUE_TO_SOFTMX twice.
		if c.sweep.complete(reason); !gc.compacted {
			c.planResize(gc)
		}
	}
	if gc.resize.kind == hooks.ResizeContract {
		softMx := c.softMx()
		choose(rules.decideForContraction(shrinkingHeap{
			explicit: gc.code.Explicit(), overSoftMx: softMx != 0 && softMx < c.heapSize(),
			justDidBoth: c.compactedAt+1 == c.count && c.contractedAt+1 == c.count,
			wanted:      gc.resize.amount, tail: c.pool.FreeTail(gc.request),
		}))
	}
}

// needsWholeSweep says why what comes next cannot make do with the free lists of an open sweep.
func (c *Collector) needsWholeSweep(gc *collection) hooks.SweepCompletionReason {
	hasLOA := !c.pool.LOA().Empty()
	switch {
	case gc.compacted:
		return hooks.SweepForCompaction
	case hasLOA && gc.resize.kind == hooks.ResizeExpand:
		return hooks.SweepForExpansion
	case gc.resize.kind == hooks.ResizeContract:
		return hooks.SweepForContraction
	case hasLOA && c.sweep.small.free() < c.pool.SOA().Size()/100*c.settings.Sizing.MinFree:
		return hooks.SweepForLOAResize
	case gc.code.Explicit():
		return hooks.SweepForSystemGC
	}
	return hooks.SweepNotRequired
}

func (c *Collector) sweptHeap(gc *collection) sweptHeap {
	allocated, nursery := c.vm.Allocation(), c.nursery()
	h := sweptHeap{
		code: gc.code, request: gc.request, largest: c.largestEntry(gc),
		failedTenure: nursery.LargestFailedTenure, tenureLargest: gc.largest, backedOut: nursery.BackedOut,
		justCompacted: c.compactedAt+1 >= c.count,
		tlhs:          allocated.TLHs.Objects, tlhBytes: allocated.TLHs.Bytes, otherBytes: allocated.Direct.Bytes,
		smallestTLH: c.vm.TLHSettings().Minimum,
		size:        c.Size(), free: c.Free(), canExpand: c.Room() > 0, atMaximum: c.heapSize() == c.vm.MaxHeap(),
	}
	if c.young != nil {
		h.canExpand = !h.atMaximum
	}
	if !c.settings.ConcurrentSweep {
		h.darkMatter = c.sweep.darkMatter()
	}
	if gc.code == hooks.GCIdle {
		h.partPages = c.pool.Free() - freePages(&c.pool.Small, &c.pool.Large)
	}
	return h
}

// largestEntry is the most that a request could get in one piece, in tenure or the nursery.
func (c *Collector) largestEntry(gc *collection) uint64 {
	largest := gc.largest
	for _, space := range c.nurserySpaces() {
		largest = max(largest, space.List.Largest())
	}
	return largest
}

func (c *Collector) compact(gc *collection) {
	v := c.vm
	v.Hooks.CompactStart.Fire(hooks.CompactStart{GCCount: c.count, Stats: c.heapStats(gc.compacted)})
	if gc.compacted {
		var work compact.Work
		if gc.compaction.Reason != hooks.CompactAbortedScavenge {
			rest := work.Slide(v, c.pool.Extent())
			c.pool.Clear()
			relist(&c.pool.Small, heap.Range{Start: rest.Start, End: c.pool.SOA().End})
			relist(&c.pool.Large, heap.Range{Start: max(rest.Start, c.pool.LOA().Start), End: rest.End})
			gc.largest = c.pool.Largest()
		}
		for _, space := range c.nurserySpaces() {
			space.List.Clear()
			relist(space.List, work.Slide(v, space.Range))
		}
		// To leave no hole at all, an aggressive collection has one thread do the moving.
		cost, serial := work.Cost(&v.Costs), vm.Cost(0)
		if gc.code.Aggressive() {
			serial = cost
		}
		v.ParallelWork(cost, serial)
		gc.compaction.MovedObjects, gc.compaction.MovedBytes = work.Moved.Objects, work.Moved.Bytes
		c.compactedAt = c.count
	}
	v.Hooks.CompactEnd.Fire(hooks.CompactEnd{CompactStats: gc.compaction})
}

// relist lists what a compaction left free. Unlike a sweep, it passes over exactly the minimum.
func relist(list *heap.FreeList, free heap.Range) {
	if free.Size() != list.Minimum {
		list.Insert(free)
	}
}

// heapFix is a walk that turned dead objects into holes, so that tools can walk the heap.
type heapFix struct {
	reason hooks.FixHeapReason
	took   time.Duration
}

// fixHeap charges for such a walk over that many objects, and has the closing events report it.
func (c *Collector) fixHeap(reason hooks.FixHeapReason, objects uint64) {
	start := c.vm.Now()
	c.vm.ParallelWork(c.vm.Costs.WalkObject.Times(objects), 0)
	c.fixed = heapFix{reason, c.fixed.took + c.vm.Now() - start}
}

// keptDeadClasses is how many dead classes wait for a compaction before a walk is made to free them:
// 1 MiB of them, at a guess of 4 KiB each.
const keptDeadClasses = 256

func (c *Collector) fixHeapIfNeeded(gc *collection) {
	if gc.code == hooks.GCRASDump || gc.code == hooks.GCCheckpoint {
		c.fixHeap(hooks.FixHeapDebugTooling, gc.live)
	}
	// A dead instance may still name a dead class, so the class can go only once its instances have.
	if !gc.compacted && (c.deadClasses > keptDeadClasses || c.deadClasses > 0 && gc.code.Explicit()) {
		c.fixHeap(hooks.FixHeapClassUnloading, gc.live)
	} else if !gc.compacted {
		return
	}
	c.deadClasses = 0
}

// muchHostMemory is where the lists that a sweep has outgrown are worth giving back at once.
const muchHostMemory = 512 << 20

func (c *Collector) repack() {
	if c.vm.Heap.HostBytes() >= muchHostMemory {
		debug.FreeOSMemory() // before repacking, which is when the heap takes the most
	}
	c.vm.Repack(func(renamed vm.Visitor) {
		if c.young != nil {
			c.young.RenameRefs(renamed)
		}
	})
}
