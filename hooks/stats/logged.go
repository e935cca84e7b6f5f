package stats

import (
	"slices"

	"github.com/heapsim/heapsim/hooks"
)

// watchLoggedPauses serves the logs that do not show the hooks which bound a pause: metronome's,
// and balanced's in the old format. There the start and the end of the work stand in for them.
// They also give the heap's sizes where the old format has none for an increment.
func (s *Stats) watchLoggedPauses(h *hooks.Hooks) {
	standIns := [][2]hooks.ID{
		{hooks.IDAllocationFailureStart, hooks.IDAllocationFailureEnd},
		{hooks.IDSystemGCStart, hooks.IDSystemGCEnd},
		{hooks.IDTarokIncrementStart, hooks.IDTarokIncrementEnd},
		{hooks.IDConcurrentCollectionStart, hooks.IDConcurrentCollectionEnd},
		{hooks.IDMetronomeSynchronousGCStart, hooks.IDMetronomeSynchronousGCEnd},
	}
	for _, pair := range standIns {
		s.subscriptions = append(s.subscriptions,
			h.SubscribeIDs(func(e hooks.Event) { s.beginLoggedPause(e, &pair[1]) }, pair[0]),
			h.SubscribeIDs(s.endLoggedPause, pair[1]))
	}
}

func (s *Stats) beginLoggedPause(event hooks.Event, end *hooks.ID) {
	if event.At().Known == nil {
		return
	}
	if !s.inPause {
		s.beginPause(*event.At())
		s.endsWith = end
	}
	switch e := event.(type) {
	case *hooks.AllocationFailureStart:
		s.seeLoggedHeap(e, &e.GCStartData.CommonData)
	case *hooks.SystemGCStart:
		s.seeLoggedHeap(e, &e.GCStartData.CommonData)
	case *hooks.TarokIncrementStart:
		s.seeLoggedHeap(e, &e.GCStartData.CommonData)
	case *hooks.ConcurrentCollectionStart:
		s.seeLoggedHeap(e, &e.GCStartData.CommonData)
	case *hooks.MetronomeSynchronousGCStart:
		s.workedOn(hooks.CycleGlobal.String())
		s.heap.Total = s.maxHeapBytes
		s.seeFree(e.HeapFree)
		s.synchronousFor(e.Reason)
	}
}

func (s *Stats) seeLoggedHeap(e hooks.Event, heap *hooks.CommonData) {
	if hooks.Knows(e, &heap.TenureFreeBytes) {
		s.seeIncrementHeap(heapOfCommon(heap, 0))
	}
}

func (s *Stats) endLoggedPause(event hooks.Event) {
	if s.endsWith == nil || *s.endsWith != event.ID() {
		return
	}
	switch e := event.(type) {
	case *hooks.AllocationFailureEnd:
		s.seeLoggedHeap(e, &e.GCEndData.CommonData)
	case *hooks.MetronomeSynchronousGCEnd:
		s.seeFree(e.HeapFree)
	}
	s.endsWith = nil
	s.endPause(*event.At())
}

// recogniseKickoff names the pause that starts a concurrent mark in a VM that is older than CONCURRENT_PHASE_START.
func (s *Stats) recogniseKickoff() {
	if s.pause.Kind == KindOther && slices.Equal(s.pause.Cycles, []string{hooks.CycleGlobal.String()}) && s.cycleIsNew {
		s.causedBy(CauseConcurrentStart, "")
		s.raiseKind(KindConcurrentStart)
	}
}
