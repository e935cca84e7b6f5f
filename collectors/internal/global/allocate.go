package global

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// Allocate tries to grant a request from tenure, without collecting.
func (c *Collector) Allocate(r *vm.Request, flags heap.Flags) bool {
	var memory heap.Range
	var ok bool
	if r.TLH {
		memory, ok = c.pool.AllocateUpTo(r.TLHSize(), false)
		r.EndsGap = ok && memory.Size() != r.TLHSize()
	} else {
		memory.Start, ok = c.pool.Allocate(r.Size, false)
		memory.End = memory.Start + r.Size
	}
	switch {
	case !ok:
		return false
	case !c.settings.LOA.Enabled:
		r.Placement = hooks.PlacedTenure
	case c.pool.LOA().Contains(memory.Start):
		r.Placement = hooks.PlacedLOA
	default:
		r.Placement = hooks.PlacedSOA
	}
	if !r.TLH && c.young == nil {
		c.fragmentation.profile.Note(r.Size)
	}
	return r.Grant(memory, flags)
}

// Tax has a thread do its share of the concurrent work, for memory that it was granted. Under
// concurrent mark only memory outside the LOA is taxed.
//
// Upstream: MM_ConcurrentGC::payAllocationTax.
func (c *Collector) Tax(r *vm.Request) {
	allocated, m := r.Granted.Size(), c.concurrent
	if m == nil {
		c.sweep.tax(allocated, 0)
		return
	}
	if r.Placement == hooks.PlacedLOA {
		return
	}
	if !c.marking() {
		m.kickOffIfDue()
	}
	if c.marking() {
		m.tax(allocated, r.Placement == hooks.PlacedNursery)
	} else {
		c.sweep.tax(allocated, m.pacer.kickoffThreshold)
	}
}

// AllocationFailure collects for a failed request, and if retry then fails, collects aggressively.
// It reports whether the last retry succeeded.
//
// Upstream: MM_MemorySubSpaceFlat::allocationRequestFailed.
func (c *Collector) AllocationFailure(r *vm.Request, retry func() bool) bool {
	c.vm.StartAllocationCycle(r, hooks.SubSpaceOld)
	c.FailureStarted()
	granted := false
	tryAgain := func() { granted = retry() }
	c.Collect(hooks.GCDefault, r.Size, tryAgain)
	if !granted {
		c.Collect(hooks.GCAggressive, r.Size, tryAgain)
	}
	c.endTiming()
	c.vm.EndAllocationCycle(hooks.SubSpaceOld)
	return granted
}

// FailureStarted starts to time the handling of a failed allocation. Call it before a scavenge too,
// since a global collection may take its place.
func (c *Collector) FailureStarted() {
	c.timeShare.Begin(c.vm.Now())
	c.last.allocationFailure = c.cycles
}

// FailureEnded counts the time since FailureStarted as the global collector's, if a global cycle
// has started in it.
//
// Upstream: globalGCHookAFCycleEnd, in ParallelGlobalGC.cpp.
func (c *Collector) FailureEnded() {
	if c.last.allocationFailure != c.cycles {
		c.endTiming()
	}
}

// endTiming leaves out a collection that compacted and contracted. Its length would otherwise make
// the next one expand the heap again.
func (c *Collector) endTiming() {
	if c.last.compaction == c.cycles && c.last.contraction == c.cycles {
		c.timeShare.Forget(c.vm.Now())
	} else {
		c.timeShare.Finish(c.vm.Now())
	}
}
