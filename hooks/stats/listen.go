package stats

import "github.com/heapsim/heapsim/hooks"

func (s *Stats) watchPauses(h *hooks.Hooks) {
	h.Initialized.Subscribe(func(e *hooks.Initialized) { s.see(heapOf(e.InitialHeapSize, e.InitialHeapSize, 0), false) })
	h.ExclusiveAccessAcquire.Subscribe(func(e *hooks.ExclusiveAccessAcquire) { s.begin(e.Stamp) })
	h.ExclusiveAccessRelease.Subscribe(func(e *hooks.ExclusiveAccessRelease) { s.end(e.Stamp) })
}

func (s *Stats) watchCauses(h *hooks.Hooks) {
	failed := func(hooks.Event) { s.causedBy(CauseAllocationFailure) }
	h.SubscribeIDs(failed, hooks.IDAllocationFailureStart, hooks.IDAcquiredExclusiveToSatisfyAllocation)
	h.TarokIncrementStart.Subscribe(func(*hooks.TarokIncrementStart) { s.causedBy(CauseTaxation) })
	h.ConcurrentCollectionStart.Subscribe(func(*hooks.ConcurrentCollectionStart) { s.causedBy(CauseConcurrentFinal) })
	h.SystemGCStart.Subscribe(func(e *hooks.SystemGCStart) {
		s.causedBy(CauseSystemGC)
		s.pause.Reason = e.GCCode.String()
	})
	h.PercolateCollect.Subscribe(func(e *hooks.PercolateCollect) {
		s.Percolates++
		s.pause.Reason = e.Reason.String()
	})
	h.ConcurrentPhaseStart.Subscribe(func(e *hooks.ConcurrentPhaseStart) {
		if e.ConcurrentStats.CycleType == hooks.CycleGlobal {
			s.causedBy(CauseConcurrentStart)
			s.did(KindConcurrentStart)
			s.cycleFresh = false
		}
	})
}

func (s *Stats) watchCycles(h *hooks.Hooks) {
	h.GCCycleStart.Subscribe(func(e *hooks.GCCycleStart) {
		switch e.CycleType {
		case hooks.CycleScavenge:
			s.Scavenges++
		case hooks.CyclePartial:
			s.Partials++
		}
		s.workedOn(e.CycleType)
		s.cycleFresh = true
		if !s.measured {
			s.see(heapOfCommon(&e.CommonData, s.survivorOf(&e.CommonData)), false)
		}
	})
	h.GCIncrementStart.Subscribe(func(e *hooks.GCIncrementStart) {
		if !s.cycleFresh {
			s.workedOn(e.CycleType)
		}
		s.cycleFresh = false
		s.did(s.kindOf(e.CycleType))
		s.seeIncrement(&e.Stats)
	})
	h.GCIncrementEnd.Subscribe(func(e *hooks.GCIncrementEnd) { s.seeIncrement(&e.Stats) })
	h.GCCycleEnd.Subscribe(func(e *hooks.GCCycleEnd) {
		switch e.CycleType {
		case hooks.CycleGlobal, hooks.CycleGlobalMarkPhase, hooks.CycleGlobalCollect:
			s.Globals++
		}
	})
}

// survivorOf estimates survivor space where an event does not give it: as last seen, or half
// of the nursery before the first collection.
func (s *Stats) survivorOf(heap *hooks.CommonData) uint64 {
	if s.survivor == 0 {
		return heap.NurseryTotalBytes / 2
	}
	return s.survivor
}

func (s *Stats) seeIncrement(stats *hooks.HeapStats) {
	s.survivor = stats.SurvivorTotalBytes
	if stats.Scavenging { // both semispaces hold objects
		s.survivor = 0
	}
	s.see(heapOfCommon(&stats.CommonData, s.survivor), true)
}

func (s *Stats) kindOf(cycle hooks.CycleType) Kind {
	switch {
	case cycle == hooks.CycleScavenge:
		return KindScavenge
	case cycle == hooks.CyclePartial:
		return KindPartial
	case cycle == hooks.CycleGlobalMarkPhase:
		return KindMarkIncrement
	case cycle == hooks.CycleEpsilon:
		return KindExpansion
	case s.pause.Cause == CauseConcurrentFinal:
		return KindConcurrentFinal
	}
	return KindGlobal
}

func (s *Stats) watchQuanta(h *hooks.Hooks) {
	h.MetronomeSynchronousGCStart.Subscribe(func(e *hooks.MetronomeSynchronousGCStart) { s.request = new(e.Reason) })
	h.MetronomeIncrementStart.Subscribe(func(e *hooks.MetronomeIncrementStart) {
		s.begin(e.Stamp)
		s.workedOn(hooks.CycleGlobal)
		s.see(heapOf(e.HeapFree, s.heap.Total, 0), true)
		s.pause.Kind, s.pause.Cause = KindQuantum, CauseSchedule
		if s.request != nil {
			s.pause.Kind, s.pause.Cause, s.pause.Reason = KindSynchronous, causeOf(*s.request), s.request.String()
			s.request = nil
		}
	})
	h.MetronomeIncrementEnd.Subscribe(func(e *hooks.MetronomeIncrementEnd) {
		s.see(heapOf(e.Stats.HeapFree, s.heap.Total, 0), true)
		s.end(e.Stamp)
	})
}

func causeOf(reason hooks.MetronomeReason) Cause {
	switch reason {
	case hooks.MetronomeOutOfMemory:
		return CauseAllocationFailure
	case hooks.MetronomeSystemGC:
		return CauseSystemGC
	case hooks.MetronomeShutdown:
		return CauseShutdown
	}
	return CauseSchedule
}

func (s *Stats) watchWork(h *hooks.Hooks) {
	scavenged := func(work *hooks.ScavengeStats) {
		s.CopiedBytes += work.Flipped.Bytes
		s.TenuredBytes += work.Tenured.Bytes
	}
	h.ScavengeEnd.Subscribe(func(e *hooks.ScavengeEnd) { scavenged(&e.Stats) })
	h.ConcurrentPhaseEnd.Subscribe(func(e *hooks.ConcurrentPhaseEnd) { scavenged(&e.ConcurrentStats.Scavenge) })
	h.CopyForwardEnd.Subscribe(func(e *hooks.CopyForwardEnd) {
		s.CopiedBytes += e.CopyForwardStats.Eden.Bytes + e.CopyForwardStats.Other.Bytes
	})
	h.MarkEnd.Subscribe(func(e *hooks.MarkEnd) { s.MarkedBytes += e.LiveBytes })
	h.CompactEnd.Subscribe(func(e *hooks.CompactEnd) {
		if e.CompactStats.Prevented == 0 {
			s.Compactions++
			s.pause.Compacted = true
		}
	})
}
