// Package stats works out pauses, concurrent phases, totals, percentiles and mutator utilisation
// from events alone, so a live run and its recording give the same answers. The text log, the
// summary, the metrics and the pages all take their pauses from here.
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
	// OnPhase, if set, is called as each phase ends. See also [Stats.EndPhases].
	OnPhase func(Phase)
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

	options       Options
	subscriptions []*hooks.Subscription
	all           Distribution
	byKind        map[Kind]*Distribution
	shutdown      shutdown
	openPhases    []Phase

	pause       Pause // the one under way
	inPause     bool
	beforeKnown bool // pause.Before comes from an increment, and is final
	cycleIsNew  bool // the latest cycle has had no increment yet
	// endsWith is the hook that ends the pause, if a log's request stands in for it.
	endsWith *hooks.ID

	heap          Heap // the latest figures seen
	maxHeapBytes  uint64
	survivorBytes uint64
	// synchronous, if set, is why the next quantum runs to the end of its cycle.
	synchronous *hooks.MetronomeReason
	inQuanta    bool // the collector is metronome
}

// New subscribes a Stats to h. It listens to no per-cache or per-object hook.
func New(h *hooks.Hooks, options Options) *Stats {
	s := &Stats{options: options, all: Distribution{Bounded: options.Bounded}, byKind: map[Kind]*Distribution{}}
	s.watchPauses(h)
	s.watchLoggedPauses(h)
	s.watchCauses(h)
	s.watchCycles(h)
	s.watchQuanta(h)
	s.watchWork(h)
	if options.OnPhase != nil {
		s.watchPhases(h)
	}
	return s
}

// Unsubscribe leaves the hooks. The figures stay as they are.
func (s *Stats) Unsubscribe() {
	for _, subscription := range s.subscriptions {
		subscription.Unsubscribe()
	}
}

// InPause reports whether a pause has begun and not yet ended.
func (s *Stats) InPause() bool { return s.inPause }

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

func (s *Stats) beginPause(at hooks.Stamp) {
	s.inPause = true
	s.beforeKnown = false
	s.cycleIsNew = false
	s.endsWith = nil
	s.pause = Pause{
		Start: time.Duration(at.Time), Kind: KindOther, Cause: CauseOther, Cycles: []string{},
		Allocated: at.Allocated, Before: s.heap,
	}
}

// EndPause counts the pause, if any, that the end of the run cuts off, as a failed check does.
// Its After is the heap as last seen.
func (s *Stats) EndPause(end time.Duration) { s.endPause(hooks.Stamp{Time: int64(end)}) }

func (s *Stats) endPause(at hooks.Stamp) {
	if !s.inPause {
		return
	}
	s.inPause = false
	s.recogniseKickoff()
	p := s.pause
	p.Length = max(0, time.Duration(at.Time)-p.Start)
	p.After = s.heap
	s.count(&p)
	if !s.options.Bounded {
		s.Pauses = append(s.Pauses, p)
	}
	if s.options.OnPause != nil {
		s.options.OnPause(p)
	}
}

func (s *Stats) count(p *Pause) {
	if p.Cause == CauseShutdown && !s.shutdown.begun {
		s.shutdown = shutdown{begun: true, start: p.Start, before: s.Totals}
	}
	s.all.Add(p.Length)
	s.PauseCount = s.all.Count()
	s.Paused = s.all.Total()
	s.MaxPause = s.all.Max()
	if s.byKind[p.Kind] == nil {
		s.byKind[p.Kind] = &Distribution{Bounded: s.options.Bounded}
	}
	s.byKind[p.Kind].Add(p.Length)
}

// seeHeap notes the heap's occupancy. It stands in for Pause.Before until an increment gives that.
func (s *Stats) seeHeap(heap Heap) {
	s.heap = heap
	if !s.beforeKnown {
		s.pause.Before = heap
	}
	s.PeakSize = max(s.PeakSize, heap.Total)
	s.PeakUsed = max(s.PeakUsed, heap.Used)
}

// seeIncrementHeap notes the figures that the XML log prints for an increment or a quantum.
func (s *Stats) seeIncrementHeap(heap Heap) {
	s.seeHeap(heap)
	s.beforeKnown = true
}

// raiseKind keeps the heaviest kind of work that the pause has done.
func (s *Stats) raiseKind(kind Kind) {
	weights := kindsByWeight()
	if slices.Index(weights, kind) > slices.Index(weights, s.pause.Kind) {
		s.pause.Kind = kind
	}
}

// causedBy keeps the first cause that the pause is given.
func (s *Stats) causedBy(cause Cause, trigger Trigger) {
	if s.pause.Cause == CauseOther {
		s.pause.Cause = cause
		s.pause.Trigger = trigger
	}
}

func (s *Stats) workedOn(cycle string) {
	if s.inPause {
		s.pause.Cycles = append(s.pause.Cycles, cycle)
	}
}
