// Package stats works out pauses, totals, percentiles and mutator utilisation from events
// alone, so a live run and its recording give the same answers.
package stats

import (
	"slices"
	"time"

	"github.com/heapsim/heapsim/hooks"
)

// Options choose what a [Stats] keeps.
type Options struct {
	// Bounded keeps no list of pauses and rounds percentiles down by less than 0.1%, so that
	// memory does not grow with the run.
	Bounded bool
	// OnPause, if set, is called as each pause ends.
	OnPause func(Pause)
}

// Totals are the counters of a run.
type Totals struct {
	PauseCount uint64
	Paused     time.Duration
	MaxPause   time.Duration

	Scavenges   uint64 // scavenge cycles started
	Partials    uint64 // partial collections started
	Globals     uint64 // global cycles that ended, global mark phases included
	Compactions uint64 // compactions that were not prevented
	Percolates  uint64

	CopiedBytes  uint64 // copied to survivor space or survivor regions, back-outs included
	TenuredBytes uint64 // copied to tenure, back-outs included
	MarkedBytes  uint64 // found live by global marks

	PeakUsed uint64 // the most in use at the start or end of any pause
	PeakSize uint64 // the largest that the heap was seen to be
}

// Stats listens to a run. Read it during the run or after it.
type Stats struct {
	Totals
	// Pauses lists the pauses that have ended, unless Options.Bounded is set.
	Pauses []Pause

	options Options
	all     Distribution
	byKind  map[Kind]*Distribution

	pause      Pause // the one under way
	inPause    bool
	measured   bool // pause.Before is set
	cycleFresh bool // the latest cycle has had no increment yet
	heap       Heap // the latest figures seen
	survivor   uint64
	request    *hooks.MetronomeReason // what makes the next quantum synchronous
}

// New subscribes a Stats to h. It listens to no per-cache or per-object hook.
func New(h *hooks.Hooks, options Options) *Stats {
	s := &Stats{options: options, all: Distribution{Bounded: options.Bounded}, byKind: map[Kind]*Distribution{}}
	s.watchPauses(h)
	s.watchCauses(h)
	s.watchCycles(h)
	s.watchQuanta(h)
	s.watchWork(h)
	return s
}

// Kinds lists the kinds of pause that have occurred, from the lightest to the heaviest.
func (s *Stats) Kinds() []Kind {
	return slices.DeleteFunc(kindsByWeight(), func(k Kind) bool { return s.byKind[k] == nil })
}

// Lengths returns the lengths of all pauses.
func (s *Stats) Lengths() *Distribution { return &s.all }

// LengthsOf returns the lengths of the pauses of one kind.
func (s *Stats) LengthsOf(kind Kind) *Distribution {
	if d := s.byKind[kind]; d != nil {
		return d
	}
	return &Distribution{}
}

func (s *Stats) begin(at hooks.Stamp) {
	s.inPause, s.measured, s.cycleFresh = true, false, false
	s.pause = Pause{
		Start: time.Duration(at.Time), Kind: KindOther, Cause: CauseOther, Cycles: []string{},
		Allocated: at.Allocated, Before: s.heap,
	}
}

func (s *Stats) end(at hooks.Stamp) {
	if !s.inPause {
		return
	}
	s.inPause = false
	p := s.pause
	p.Length, p.After = max(0, time.Duration(at.Time)-p.Start), s.heap

	s.all.Add(p.Length)
	s.PauseCount, s.Paused, s.MaxPause = s.all.Count(), s.all.Total(), s.all.Max()
	if s.byKind[p.Kind] == nil {
		s.byKind[p.Kind] = &Distribution{Bounded: s.options.Bounded}
	}
	s.byKind[p.Kind].Add(p.Length)
	if !s.options.Bounded {
		s.Pauses = append(s.Pauses, p)
	}
	if s.options.OnPause != nil {
		s.options.OnPause(p)
	}
}

// see notes the heap's occupancy. Figures from an increment are the ones that the log prints,
// so they settle Pause.Before; any others only stand in for them.
func (s *Stats) see(heap Heap, fromIncrement bool) {
	s.heap = heap
	if !s.measured {
		s.pause.Before, s.measured = heap, fromIncrement
	}
	s.PeakSize = max(s.PeakSize, heap.Total)
	s.PeakUsed = max(s.PeakUsed, heap.Used)
}

func (s *Stats) did(kind Kind) {
	if weights := kindsByWeight(); slices.Index(weights, kind) > slices.Index(weights, s.pause.Kind) {
		s.pause.Kind = kind
	}
}

func (s *Stats) causedBy(cause Cause) {
	if s.pause.Cause == CauseOther {
		s.pause.Cause = cause
	}
}

func (s *Stats) workedOn(cycle hooks.CycleType) {
	if s.inPause {
		s.pause.Cycles = append(s.pause.Cycles, cycle.String())
	}
}
