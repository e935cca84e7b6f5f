package global

import (
	"github.com/heapsim/heapsim/collectors/internal/compact"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// reclaim sweeps, and compacts if that is called for. It leaves a plan for the size of tenure.
func (c *Collector) reclaim(gc *collection) {
	c.vm.Hooks.SweepStart.Fire(hooks.SweepStart{})
	gc.largestEntry = c.sweep.begin(gc.request)
	c.estimateAfterSweep()
	c.planCompactionAndResize(gc)
	c.vm.Hooks.SweepEnd.Fire(hooks.SweepEnd{})
	if c.young != nil {
		if c.nursery().RememberedOverflowed {
			c.fixHeap(hooks.FixHeapDebugTooling, gc.liveObjects) // the next scavenge has to walk tenure
		}
		c.young.AfterSweep()
	}
	if gc.compaction.Reason != hooks.CompactNone {
		c.compact(gc)
	}
	if gc.code == hooks.GCRASDump || gc.code == hooks.GCCheckpoint {
		c.fixHeap(hooks.FixHeapDebugTooling, gc.liveObjects)
	}
	c.freeDeadClasses(gc)
	if gc.compacts {
		c.planResize(gc)
	}
	if c.young != nil {
		c.young.AfterGlobal()
	}
	c.saveHostMemory()
	c.vm.RestartCaches()
	c.vm.Hooks.GlobalGCCollectComplete.Fire(hooks.GlobalGCCollectComplete{})
}

// planCompactionAndResize makes two choices that depend on each other. A heap that is to be compacted
// is sized afterwards. One that is to contract may have to be compacted first.
//
// Upstream: MM_ParallelGlobalGC::sweep.
func (c *Collector) planCompactionAndResize(gc *collection) {
	choice := decideCompaction(c.settings.Compaction, c.sweptHeap(gc))
	c.planCompaction(gc, choice)
	if !gc.compacts {
		c.planResize(gc)
	}
	if reason := c.needsWholeSweep(gc); reason != hooks.SweepNotRequired {
		c.sweep.complete(reason)
		// The real VM plans again here even if the sweep was whole already, and so may fire
		// OOM_DUE_TO_SOFTMX twice.
		if !gc.compacts {
			c.planResize(gc)
		}
	}
	if gc.resize.kind == hooks.ResizeContract {
		toContract := decideCompactionToContract(c.settings.Compaction, c.contractingHeap(gc))
		c.planCompaction(gc, toContract)
		if choice.reason == hooks.CompactNone {
			choice = toContract
		}
	}
	c.vm.Explain(choice.explained(len(c.vm.Pinned())))
}

// planCompaction adopts a choice, unless a JNI critical region prevents it.
func (c *Collector) planCompaction(gc *collection, choice compactionChoice) {
	if choice.reason == hooks.CompactNone {
		return
	}
	pinned := len(c.vm.Pinned())
	gc.compaction.Reason = choice.reason
	gc.compacts = pinned == 0
	if pinned > 0 {
		gc.compaction.Prevented = hooks.PreventedCriticalRegions
	}
}

// needsWholeSweep says why what comes next cannot make do with the free lists of an open sweep.
//
// Upstream: MM_ParallelGlobalGC::completeFreelistRebuildRequired.
func (c *Collector) needsWholeSweep(gc *collection) hooks.SweepCompletionReason {
	hasLOA := !c.pool.LOA().Empty()
	switch {
	case gc.compacts:
		return hooks.SweepForCompaction
	case hasLOA && gc.resize.kind == hooks.ResizeExpand:
		return hooks.SweepForExpansion
	case gc.resize.kind == hooks.ResizeContract:
		return hooks.SweepForContraction
	case hasLOA && c.sweep.soa.free() < c.pool.SOA().Size()/100*c.settings.Sizing.MinFree:
		return hooks.SweepForLOAResize
	case gc.code.Explicit():
		return hooks.SweepForSystemGC
	}
	return hooks.SweepNotRequired
}

func (c *Collector) sweptHeap(gc *collection) sweptHeap {
	allocated, nursery := c.vm.Allocation(), c.nursery()
	h := sweptHeap{
		name:          c.name,
		code:          gc.code,
		request:       gc.request,
		largest:       c.largestInHeap(gc),
		failedTenure:  nursery.LargestFailedTenure,
		tenureLargest: gc.largestEntry,
		justCompacted: c.last.compaction+1 >= c.cycles,
		tlhs:          allocated.TLHs.Objects,
		tlhBytes:      allocated.TLHs.Bytes,
		otherBytes:    allocated.Direct.Bytes,
		smallestTLH:   c.vm.TLHSettings().Minimum,
		size:          c.Size(),
		free:          c.Free(),
		canExpand:     c.Room() > 0,
		atMaximum:     c.heapSize() == c.vm.MaxHeap(),
		backedOut:     nursery.BackedOut,
	}
	if c.young != nil {
		h.canExpand = !h.atMaximum // room for the nursery to grow counts too
	}
	if !c.settings.ConcurrentSweep {
		h.darkMatter = c.sweep.darkMatter()
	}
	if gc.code == hooks.GCIdle {
		h.inPartPages = c.pool.Free() - freePages(&c.pool.Small, &c.pool.Large)
	}
	return h
}

func (c *Collector) contractingHeap(gc *collection) contractingHeap {
	softMx := c.softMx()
	return contractingHeap{
		name:        c.name,
		explicit:    gc.code.Explicit(),
		overSoftMx:  softMx != 0 && softMx < c.heapSize(),
		justDidBoth: c.last.compaction+1 == c.cycles && c.last.contraction+1 == c.cycles,
		wanted:      gc.resize.amount,
		freeTail:    c.pool.FreeTail(gc.request),
	}
}

// largestInHeap is the most that a request could get in one piece, in tenure or the nursery.
func (c *Collector) largestInHeap(gc *collection) uint64 {
	largest := gc.largestEntry
	for _, space := range c.nurserySpaces() {
		largest = max(largest, space.List.Largest())
	}
	return largest
}

// compact fires both events even if the compaction is prevented.
//
// Upstream: MM_ParallelGlobalGC::mainThreadCompact.
func (c *Collector) compact(gc *collection) {
	c.vm.Hooks.CompactStart.Fire(hooks.CompactStart{GCCount: c.cycles, Stats: c.heapStats(gc.compacts)})
	if gc.compacts {
		moved := c.slide(gc)
		gc.compaction.MovedObjects, gc.compaction.MovedBytes = moved.Objects, moved.Bytes
		c.last.compaction = c.cycles
	}
	c.vm.Hooks.CompactEnd.Fire(hooks.CompactEnd{CompactStats: gc.compaction})
}

// slide moves the objects of each space down to its start, and rebuilds the free lists.
func (c *Collector) slide(gc *collection) (moved heap.Tally) {
	v := c.vm
	var work compact.Work
	nurseryOnly := gc.compaction.Reason == hooks.CompactAbortedScavenge
	if !nurseryOnly {
		rest := work.Slide(v, c.pool.Extent())
		c.pool.Clear()
		relist(&c.pool.Small, heap.Range{Start: rest.Start, End: c.pool.SOA().End})
		relist(&c.pool.Large, heap.Range{Start: max(rest.Start, c.pool.LOA().Start), End: rest.End})
		gc.largestEntry = c.pool.Largest()
	}
	for _, space := range c.nurserySpaces() {
		space.List.Clear()
		rest := work.Slide(v, space.Range)
		relist(space.List, rest)
	}
	cost := work.Cost(&v.Costs)
	var serial vm.Cost
	if gc.code.Aggressive() {
		serial = cost // one thread does all the moving, so as to leave no hole at all
	}
	v.ParallelWork(cost, serial)
	return work.Moved
}

// relist lists what a compaction left free. A sweep lists a gap of exactly the minimum size, but a
// compaction does not.
//
// Upstream: MM_CompactScheme::addFreeEntry.
func relist(list *heap.FreeList, free heap.Range) {
	if free.Size() != list.Minimum {
		list.Insert(free)
	}
}
