package balanced

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

func (c *collector) Collect(code hooks.GCCode) {
	c.collectGlobally(code, nil)
	c.heapSizing.share.Forget(c.vm.Now())
}

// collectGlobally marks, sweeps and compacts the whole heap in one pause. The request is the
// allocation that waits, if any.
func (c *collector) collectGlobally(code hooks.GCCode, r *vm.Request) {
	v := c.vm
	code = v.Escalate(code)
	v.Collection(code, true, func() {
		c.flush()
		c.stopConcurrentMark(hooks.TerminationByGC)
		v.As(c.gcThread, func() { c.runGlobalCycle(code, r) })
	})
	c.dropDanglingSlots()
}

func (c *collector) runGlobalCycle(code hooks.GCCode, r *vm.Request) {
	const cycle = hooks.CycleGlobalCollect
	if c.phase.running() {
		c.hooks.GCCycleContinue.Fire(hooks.GCCycleContinue{CommonData: c.Usage(), OldCycleType: hooks.CycleGlobalMarkPhase, NewCycleType: cycle})
	} else {
		c.startCycle(cycle)
	}
	var requested uint64
	if r != nil {
		requested = r.Size
	}
	c.startIncrement(cycle, code, requested)
	c.heapSizing.freeBefore = c.regions.freeBytes()
	c.notePinned()
	for each := range c.regions.withObjects() {
		each.fate = markedInPlace
	}

	packets := c.markGlobally(code)
	c.sweepGlobally()
	c.compact(c.regions.where(func(each *region) bool { return !each.pinned }), true)
	c.makeAllOld()
	c.repack()

	h := &c.history
	c.measureLive()
	h.reclaimable, h.movedPerFreed, h.justMarked, h.abortedInPhase, h.steady = c.regions.freeCount(), 0, false, false, true
	c.hooks.VLHGCGarbageCollectCompleted.Fire(hooks.VLHGCGarbageCollectCompleted{})
	c.resize(cycle, code, r)
	c.restartTaxation()
	c.endCycle(cycle, packets)
	c.vm.RestartCaches()
}

// markGlobally completes the global mark phase if one is open, and otherwise marks afresh.
func (c *collector) markGlobally(code hooks.GCCode) hooks.WorkPacketStats {
	m := c.startMarking()
	c.hooks.VLHGCGlobalGCMarkStart.Fire(hooks.VLHGCGlobalGCMarkStart{})
	for r := range c.regions.withObjects() {
		if r.unswept { // it still has the marks of a phase that has just ended
			c.sweepRegion(r, globalMark)
		}
	}
	m.begin()
	c.phase.trace.Code, c.phase.rebuilding = code, false
	m.finish()
	stats, packets := m.end()
	c.hooks.VLHGCGlobalGCMarkEnd.Fire(hooks.VLHGCGlobalGCMarkEnd{MarkStats: stats, WorkPacketStats: packets})
	c.completeMark()
	return packets
}

// makeAllOld gives every region the greatest age, and lets the write barrier see what was in eden.
func (c *collector) makeAllOld() {
	for _, r := range c.regions.all {
		if r.use == objects && r.isEden() {
			for o := range c.heap.Objects(r.Range) {
				c.heap.Set(o, heap.Old)
			}
		}
		if r.inUse() {
			r.age, r.fate, r.target = c.settings.MaxAge, spared, false
		}
	}
}
