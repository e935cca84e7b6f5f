package stats

import (
	"slices"
	"time"

	"github.com/heapsim/heapsim/hooks"
)

// Phase is a stretch of a collector's work that goes on beside the application, or spans many quanta.
type Phase struct {
	Kind       PhaseKind
	Start, End time.Duration
}

// PhaseKind is the work of a phase. At most one phase of each kind is under way at a time.
type PhaseKind string

// The kinds of phase. The incremental ones are metronome's.
const (
	PhaseConcurrentMark     PhaseKind = "concurrent mark"
	PhaseConcurrentScavenge PhaseKind = "concurrent scavenge"
	PhaseIncrementalMark    PhaseKind = "incremental mark"
	PhaseIncrementalSweep   PhaseKind = "incremental sweep"
)

// EndPhases tells Options.OnPhase of the phases that the end of the run cuts off.
func (s *Stats) EndPhases(end time.Duration) {
	for len(s.openPhases) > 0 {
		s.endPhase(s.openPhases[0].Kind, int64(end))
	}
}

func (s *Stats) watchPhases(h *hooks.Hooks) {
	listen(s, &h.ConcurrentPhaseStart, func(e *hooks.ConcurrentPhaseStart) {
		s.beginPhase(concurrentPhaseOf(e.ConcurrentStats.CycleType), e.Time)
	})
	listen(s, &h.ConcurrentPhaseEnd, func(e *hooks.ConcurrentPhaseEnd) {
		s.endPhase(concurrentPhaseOf(e.ConcurrentStats.CycleType), e.Time)
	})
	listen(s, &h.ConcurrentAborted, func(e *hooks.ConcurrentAborted) { s.endPhase(PhaseConcurrentMark, e.Time) })

	// Under the other collectors, a mark or a sweep lies within one pause.
	beginIfInQuanta := func(kind PhaseKind, now int64) {
		if s.inQuanta {
			s.beginPhase(kind, now)
		}
	}
	listen(s, &h.MarkStart, func(e *hooks.MarkStart) { beginIfInQuanta(PhaseIncrementalMark, e.Time) })
	listen(s, &h.MarkEnd, func(e *hooks.MarkEnd) { s.endPhase(PhaseIncrementalMark, e.Time) })
	listen(s, &h.SweepStart, func(e *hooks.SweepStart) { beginIfInQuanta(PhaseIncrementalSweep, e.Time) })
	listen(s, &h.SweepEnd, func(e *hooks.SweepEnd) { s.endPhase(PhaseIncrementalSweep, e.Time) })
}

func concurrentPhaseOf(cycle hooks.CycleType) PhaseKind {
	if cycle == hooks.CycleScavenge {
		return PhaseConcurrentScavenge
	}
	return PhaseConcurrentMark
}

// beginPhase forgets an open phase of the same kind, whose end was never told.
func (s *Stats) beginPhase(kind PhaseKind, now int64) {
	s.openPhases = slices.DeleteFunc(s.openPhases, func(p Phase) bool { return p.Kind == kind })
	s.openPhases = append(s.openPhases, Phase{Kind: kind, Start: time.Duration(now)})
}

func (s *Stats) endPhase(kind PhaseKind, now int64) {
	i := slices.IndexFunc(s.openPhases, func(p Phase) bool { return p.Kind == kind })
	if i < 0 {
		return
	}
	phase := s.openPhases[i]
	phase.End = time.Duration(now)
	s.openPhases = slices.Delete(s.openPhases, i, i+1)
	s.options.OnPhase(phase)
}
