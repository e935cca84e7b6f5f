package balanced

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// globalCollection marks, sweeps and compacts the whole heap in one pause.
type globalCollection struct {
	gc      *collector
	code    hooks.GCCode
	request *vm.Request // the allocation that waits, or nil
}

func collectGlobally(c *collector, code hooks.GCCode, request *vm.Request) {
	g := globalCollection{gc: c, code: c.vm.Escalate(code), request: request}
	c.vm.Collection(g.code, true, func() {
		c.allocator.flush()
		c.concurrent.stop(hooks.TerminationByGC)
		c.vm.As(c.gcThread, g.run)
	})
	c.dropDanglingSlots()
}

// run is the collection itself, on the main GC thread.
//
// Upstream: MM_IncrementalGenerationalGC::runGlobalGarbageCollection.
func (g *globalCollection) run() {
	c := g.gc
	g.reportStart()
	c.sizer.freeAtGlobalStart = c.allocator.freeBytes()
	c.notePinned()
	for r := range c.regions.withObjects() {
		r.fate = markedInPlace
	}

	packets := g.mark()
	c.reclaimer.sweepAfterGlobalMark()
	c.reclaimer.compact(c.regions.where(func(r *region) bool { return !r.pinned }), hooks.CycleGlobalCollect)
	g.updateHistory()
	g.makeAllOld()
	c.repack()

	c.hooks.VLHGCGarbageCollectCompleted.Fire(hooks.VLHGCGarbageCollectCompleted{})
	c.sizer.resize(hooks.CycleGlobalCollect, g.code, g.request)
	c.taxation.restart()
	c.events.endCycle(hooks.CycleGlobalCollect, packets)
	c.vm.RestartCaches()
}

func (g *globalCollection) reportStart() {
	events := &g.gc.events
	if g.gc.globalMark.running() {
		events.continueAsGlobal()
	} else {
		events.startCycle(hooks.CycleGlobalCollect)
	}
	var requested uint64
	if g.request != nil {
		requested = g.request.Size
	}
	events.startIncrement(hooks.CycleGlobalCollect, g.code, requested)
}

// mark completes the global mark phase if one is open, and otherwise marks afresh.
//
// Upstream: MM_GlobalMarkDelegate::performMarkForGlobalGC.
func (g *globalCollection) mark() hooks.WorkPacketStats {
	c := g.gc
	increment := startMarkIncrement(c)
	c.hooks.VLHGCGlobalGCMarkStart.Fire(hooks.VLHGCGlobalGCMarkStart{})
	for r := range c.regions.withObjects() {
		if r.unswept { // it still has the marks of a phase that has just ended
			c.reclaimer.sweepRegion(r, globalMarkBit)
		}
	}
	increment.begin()
	c.globalMark.trace.Code = g.code
	c.globalMark.rebuildsLists = false // the compaction makes every list anew
	increment.finish()
	stats, packets := increment.end()
	c.hooks.VLHGCGlobalGCMarkEnd.Fire(hooks.VLHGCGlobalGCMarkEnd{MarkStats: stats, WorkPacketStats: packets})
	c.globalMark.complete()
	return packets
}

// makeAllOld gives every region the greatest age, and lets the write barrier see what was in eden.
//
// Upstream: MM_IncrementalGenerationalGC::setRegionAgesToMax.
func (g *globalCollection) makeAllOld() {
	c := g.gc
	for _, r := range c.regions.all {
		if r.use == objects && r.isNew() {
			for o := range c.heap.Objects(r.Range) {
				c.heap.Set(o, heap.Old)
			}
		}
		if r.inUse() {
			r.age = c.settings.MaxAge
			r.fate = notCollected
			r.defragmentTarget = false
		}
	}
}

// updateHistory forgets the plans of the latest global mark phase, since nothing is left to defragment.
//
// Upstream: MM_SchedulingDelegate::globalGarbageCollectCompleted.
func (g *globalCollection) updateHistory() {
	c, h := g.gc, &g.gc.history
	h.consumption.reclaimable = c.defragmenter.reclaimable(false)
	h.markPhase.needsSweep = false
	h.markPhase.copyAborted = false
	c.defragmenter.movedPerFreed = 0
}
