package scavenge

import (
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// forcedBackOutPeriod is how many scavenges there are to each that the fault switch undoes
// (workThreadGarbageCollect).
const forcedBackOutPeriod = 3

// cycle is the state of one scavenge. An increment is one of its pauses, or a stretch of background
// work between them.
type cycle struct {
	start        time.Duration
	copied       copiedBytes // in the increments that have been reported
	references   hooks.ReferenceStats
	remembered   rememberedCursor
	cannotExpand bool   // tenure
	allocated    uint64 // bytes, by the program between the two pauses

	expansion  hooks.ExpansionStats // of tenure, in this increment
	resizeTime time.Duration        // of tenure and the nursery, in this pause
}

// copiedBytes is where a scavenge's survivors went. To flip an object is to copy it to survivor space.
type copiedBytes struct {
	flipped, tenured uint64
	failedFlip       uint64 // found no room in survivor space
}

func (c copiedBytes) wantedSurvivor() uint64 { return c.flipped + c.failedFlip }

// pause runs a whole scavenge, or the first or last pause of a concurrent one, with its events.
//
// Upstream: MM_Scavenger::mainThreadGarbageCollect.
func (s *Scavenger) pause() {
	v, h := s.vm, s.vm.Hooks
	first := !s.background.active
	v.FlushCaches()
	if !first {
		s.cycle.allocated = v.Allocation().Bytes()
	}
	s.pauses++
	s.cycle.resizeTime = 0
	if first {
		s.begin()
	}
	h.LocalGCStart.Fire(hooks.LocalGCStart{GlobalGCCount: s.global.Count(), LocalGCCount: s.pauses})
	v.StartIncrement(hooks.CycleScavenge, s.heapStats())
	h.ScavengeStart.Fire(hooks.ScavengeStart{})
	s.applyThreadAdvice()

	start := int64(v.Clock())
	last := s.copyInPause(first)
	end := int64(v.Clock())

	stats := s.takeStats(last)
	h.ScavengeEnd.Fire(hooks.ScavengeEnd{SubSpace: hooks.SubSpaceNew, CycleEnd: last, Stats: stats})
	var cycleEnd int64
	if last {
		s.end()
		cycleEnd = s.reportCycleEnd()
	}
	after := s.heapStats()
	if last {
		after.MacroFragmentedBytes, after.MacroFragmentation = s.global.EstimateAfterScavenge(s.cycle.copied.tenured)
	}
	v.EndIncrement(hooks.CycleScavenge, after, s.cycle.resizeTime)
	s.reportPauseEnd(&stats, start, end)
	if last {
		s.global.PostCycleEnd(hooks.CycleScavenge, cycleEnd)
	}
	s.restartAllocation(first)
}

// begin starts a cycle.
//
// Upstream: MM_Scavenger::mainSetupForGC.
func (s *Scavenger) begin() {
	v := s.vm
	s.cycles++
	v.CountCycle()
	s.cycle = cycle{start: v.Now()}
	v.Hooks.GCCycleStart.Fire(hooks.GCCycleStart{CommonData: s.Usage(), CycleType: hooks.CycleScavenge})
	s.copier.setBackedOut(false)

	s.tenuring.history.advance()
	tenuredAges, decision := s.tenuring.choose()
	v.Explain(decision)
	s.copier.begin(&s.nursery, tenuredAges)
	s.pressure.willPercolate = false
}

// copyInPause does the copying of one pause, and reports whether the scavenge is over. The first pause
// of a concurrent scavenge copies only what the roots refer to.
func (s *Scavenger) copyInPause(first bool) (last bool) {
	v, cp := s.vm, &s.copier
	v.Work(v.Costs.ScavengeFixed)
	var cost vm.Cost
	if first {
		s.openRemembered()
		if !s.settings.Concurrent {
			s.scanRememberedEntries(unlimited)
		}
		cost += cp.trace.Roots(cp.forward)
	} else {
		cp.releaseProgram()
	}
	last = !s.settings.Concurrent || !first || cp.backedOut
	if last {
		s.scanRememberedEntries(unlimited)
		cp.drain(unlimited)
	}
	copying, chain := cp.takeCost()
	v.ParallelWork(cost+copying, chain)
	if last {
		s.complete()
	} else {
		cp.releaseCaches()
		s.startBackground()
	}
	s.remembered.flush()
	return last
}

// complete follows the last scan: it judges references, and then tidies up or backs out.
//
// Upstream: MM_Scavenger::workThreadGarbageCollect.
func (s *Scavenger) complete() {
	cp := &s.copier
	forceBackOut := s.settings.ForceBackOut && s.cycles%forcedBackOutPeriod == 0
	if !cp.backedOut && !forceBackOut {
		s.judgeReferences()
	}
	cp.releaseCaches()
	s.remembered.flush()
	if forceBackOut && !cp.backedOut {
		s.vm.Explain(vm.Decide("back-out", "back out",
			"The scavenge gives up after copying {copied}, because a fault switch forces every third one to.",
			vm.Bytes("copied", cp.done.copied.Bytes)))
		cp.setBackedOut(true)
	}
	switch {
	case !cp.backedOut:
		s.pruneRemembered()
	case s.settings.Concurrent:
		s.abandon()
	default:
		s.undo()
	}
}

// judgeReferences has the vm deal with references and finalizable objects, which may copy more.
func (s *Scavenger) judgeReferences() {
	cp := &s.copier
	s.cycle.references, _ = cp.trace.Finish(vm.Tracer{
		Survivor: cp.survivorOf,
		Keep:     cp.forward,
		Drain: func() bool {
			drained := cp.drain(unlimited)
			return drained && !cp.backedOut
		},
	})
	s.vm.SharedWork(cp.takeCost())
}

// end frees evacuate space and sizes the nursery for next time, unless the scavenge backed out.
func (s *Scavenger) end() {
	n := &s.nursery
	s.background.active = false
	s.copier.evacuate = heap.Range{}
	n.closed = false
	s.setBarriers()
	switch {
	case !s.copier.backedOut:
		s.updateThreadAdvice()
		s.remembered.compact()
		s.reportFates()
		s.free(n.allocate)
		n.flip()
		s.adapt()
	case s.settings.Concurrent:
		n.merge()
	default:
		s.free(n.survivor)
	}
	s.tenuring.history.noteAllocated(n.allocated)
	n.allocated = 0
	if largest := s.copier.tenure.largestFailed; largest > 0 {
		s.pressure.failedTenure = largest
	}
}

func (s *Scavenger) free(space *semispace) {
	s.heap.Free(space.Range)
	space.reset(space.Range)
	s.vm.Hooks.RebuildFreeList.Fire(hooks.RebuildFreeList{
		RangeBase: vm.Address(space.Start), RangeTop: vm.Address(space.End),
	})
}

// adapt applies what a successful scavenge taught to the tilt, the size and the tenure age. The halves
// have been swapped, so allocate space is the one that holds the survivors.
func (s *Scavenger) adapt() {
	now := s.vm.Now()
	s.retilt()
	if s.settings.Resizable {
		s.resize(now)
	}
	if s.settings.Strategies&Adaptive != 0 {
		decision := s.tenuring.adapt(s.cycle.copied.flipped, s.nursery.allocate.Size())
		s.vm.Explain(decision)
	}
}

// restartAllocation clears the threads' figures, and once in each cycle halves their TLHs. The
// global collection that follows a back-out still names the thread that allocated most.
func (s *Scavenger) restartAllocation(first bool) {
	if first {
		s.vm.HalveTLHSizes()
	}
	if s.copier.backedOut && !s.settings.Concurrent {
		s.vm.ResetAllocationCounts()
	} else {
		s.vm.ResetAllocation()
	}
}
