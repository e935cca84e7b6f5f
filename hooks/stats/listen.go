package stats

import (
	"cmp"

	"github.com/heapsim/heapsim/hooks"
)

// listen subscribes to a hook, and keeps the subscription for [Stats.Unsubscribe].
func listen[E any](s *Stats, hook *hooks.Hook[E], handle func(*E)) {
	s.subscriptions = append(s.subscriptions, hook.Subscribe(handle))
}

func (s *Stats) watchPauses(h *hooks.Hooks) {
	listen(s, &h.Initialized, func(e *hooks.Initialized) {
		s.maxHeapBytes = e.MaxHeapSize
		s.seeHeap(heapOf(e.InitialHeapSize, e.InitialHeapSize, 0))
	})
	listen(s, &h.ExclusiveAccessAcquire, func(e *hooks.ExclusiveAccessAcquire) { s.beginPause(e.Stamp) })
	listen(s, &h.ExclusiveAccessRelease, func(e *hooks.ExclusiveAccessRelease) { s.endPause(e.Stamp) })
}

func (s *Stats) watchCauses(h *hooks.Hooks) {
	listen(s, &h.AllocationFailureStart, func(*hooks.AllocationFailureStart) { s.causedBy(CauseAllocationFailure, "") })
	listen(s, &h.AcquiredExclusiveToSatisfyAllocation, func(*hooks.AcquiredExclusiveToSatisfyAllocation) {
		s.causedBy(CauseAllocationFailure, TriggerAllocationRace)
	})
	listen(s, &h.TarokIncrementStart, func(*hooks.TarokIncrementStart) { s.causedBy(CauseTaxation, "") })
	listen(s, &h.ConcurrentCollectionStart, func(*hooks.ConcurrentCollectionStart) {
		s.causedBy(CauseConcurrentFinal, "")
	})
	listen(s, &h.SystemGCStart, func(e *hooks.SystemGCStart) {
		if !hooks.Knows(e, &e.GCCode) {
			s.causedBy(CauseSystemGC, "")
			return
		}
		s.causedBy(CauseSystemGC, Trigger(e.GCCode.String()))
		s.pause.Reason = e.GCCode.String()
	})
	listen(s, &h.WalkHeapStart, func(*hooks.WalkHeapStart) {
		if s.pause.Kind == KindOther {
			s.causedBy(CauseOther, TriggerHeapWalk)
		}
	})
	listen(s, &h.PercolateCollect, func(e *hooks.PercolateCollect) {
		s.Percolates++
		s.pause.Reason = e.Reason.String()
	})
	listen(s, &h.ConcurrentPhaseStart, func(e *hooks.ConcurrentPhaseStart) {
		if e.ConcurrentStats.CycleType == hooks.CycleGlobal {
			s.causedBy(CauseConcurrentStart, "")
			s.raiseKind(KindConcurrentStart)
			s.cycleIsNew = false
		}
	})
}

func (s *Stats) watchCycles(h *hooks.Hooks) {
	listen(s, &h.GCCycleStart, func(e *hooks.GCCycleStart) {
		switch e.CycleType {
		case hooks.CycleScavenge:
			s.Scavenges++
		case hooks.CyclePartial:
			s.Partials++
		}
		s.workedOn(e.CycleType.String())
		s.cycleIsNew = true
		// The pause that starts a concurrent mark has no increment to give the sizes.
		if !s.beforeKnown {
			s.seeHeap(heapOfCommon(&e.CommonData, s.survivorOf(&e.CommonData)))
		}
	})
	listen(s, &h.GCIncrementStart, func(e *hooks.GCIncrementStart) {
		kind, cycle := s.kindOf(e.CycleType), e.CycleType.String()
		if !hooks.Knows(e, &e.CycleType) {
			kind, cycle = KindIncrement, "unknown"
		}
		if !s.cycleIsNew {
			s.workedOn(cycle)
		}
		s.cycleIsNew = false
		s.raiseKind(kind)
		s.seeIncrement(e, &e.Stats)
	})
	listen(s, &h.GCIncrementEnd, func(e *hooks.GCIncrementEnd) { s.seeIncrement(e, &e.Stats) })
	listen(s, &h.GCCycleEnd, func(e *hooks.GCCycleEnd) {
		switch e.CycleType {
		case hooks.CycleGlobal, hooks.CycleGlobalMarkPhase, hooks.CycleGlobalCollect:
			s.Globals++
		}
	})
}

// survivorOf estimates survivor space where an event does not give it: as last seen, or half
// of the nursery before the first collection.
func (s *Stats) survivorOf(heap *hooks.CommonData) uint64 {
	return cmp.Or(s.survivorBytes, heap.NurseryTotalBytes/2)
}

func (s *Stats) seeIncrement(e hooks.Event, stats *hooks.HeapStats) {
	if !hooks.Knows(e, &stats.CommonData.TenureFreeBytes) {
		return
	}
	s.survivorBytes = stats.SurvivorTotalBytes
	if stats.Scavenging { // both semispaces hold objects
		s.survivorBytes = 0
	}
	s.seeIncrementHeap(heapOfCommon(&stats.CommonData, s.survivorBytes))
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
	listen(s, &h.MetronomeSynchronousGCStart, func(e *hooks.MetronomeSynchronousGCStart) {
		s.synchronous = new(e.Reason)
	})
	listen(s, &h.MetronomeIncrementStart, func(e *hooks.MetronomeIncrementStart) {
		s.inQuanta = true
		s.beginPause(e.Stamp)
		s.workedOn(hooks.CycleGlobal.String())
		s.seeFree(e.HeapFree)
		if s.synchronous == nil {
			s.raiseKind(KindQuantum)
			s.causedBy(CauseSchedule, "")
			return
		}
		s.synchronousFor(*s.synchronous)
		s.synchronous = nil
	})
	listen(s, &h.MetronomeIncrementEnd, func(e *hooks.MetronomeIncrementEnd) {
		s.seeFree(e.Stats.HeapFree)
		s.endPause(e.Stamp)
	})
}

// seeFree is for metronome, whose events give only the free bytes.
func (s *Stats) seeFree(free uint64) {
	s.seeIncrementHeap(heapOf(free, cmp.Or(s.heap.Total, s.maxHeapBytes), 0))
}

func (s *Stats) synchronousFor(reason hooks.MetronomeReason) {
	s.raiseKind(KindSynchronous)
	s.pause.Reason = reason.String()
	s.causedBy(causeOf(reason), Trigger(s.pause.Reason))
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
	listen(s, &h.ScavengeEnd, func(e *hooks.ScavengeEnd) { scavenged(&e.Stats) })
	listen(s, &h.ConcurrentPhaseEnd, func(e *hooks.ConcurrentPhaseEnd) { scavenged(&e.ConcurrentStats.Scavenge) })
	listen(s, &h.CopyForwardEnd, func(e *hooks.CopyForwardEnd) {
		s.CopiedBytes += e.CopyForwardStats.Eden.Bytes + e.CopyForwardStats.Other.Bytes
	})
	listen(s, &h.MarkEnd, func(e *hooks.MarkEnd) { s.MarkedBytes += e.LiveBytes })
	listen(s, &h.CompactEnd, func(e *hooks.CompactEnd) {
		if e.CompactStats.Prevented == hooks.PreventedNone {
			s.Compactions++
			s.pause.Compacted = true
		}
	})
}
