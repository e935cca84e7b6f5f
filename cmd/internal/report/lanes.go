package report

import (
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

const (
	maxThreadLanes = 10
	maxSpans       = 4000 // in a lane
)

// lane is one row of the timeline.
type lane struct {
	Name string `json:"name"`
	// Spans are pairs of start and end.
	Spans [][2]time.Duration `json:"spans"`
	// gap is the longest break that is not shown.
	gap time.Duration
}

func (l *lane) add(start, end time.Duration) {
	if last := len(l.Spans) - 1; last >= 0 && start-l.Spans[last][1] <= l.gap {
		l.Spans[last][1] = max(l.Spans[last][1], end)
		return
	}
	l.Spans = append(l.Spans, [2]time.Duration{start, end})
	for len(l.Spans) > maxSpans {
		crowded := l.Spans
		l.gap, l.Spans = max(2*l.gap, time.Microsecond), nil
		for _, span := range crowded {
			l.add(span[0], span[1])
		}
	}
}

// lanes gathers when each thread had a CPU, and when each concurrent phase ran.
type lanes struct {
	threads, phases []*lane
	byThread        map[*vm.Thread]*lane
	moreThreads     bool
	endPhases       func(time.Duration)
}

func watchLanes(sim *heapsim.Simulation) *lanes {
	l := &lanes{byThread: map[*vm.Thread]*lane{}}
	sim.Observe(vm.Observer{Slice: l.addSlice})
	l.endPhases = watchPhases(sim.Hooks, l.addPhase)
	return l
}

func (l *lanes) addSlice(t *vm.Thread, start, end time.Duration) {
	row := l.byThread[t]
	if row == nil {
		if len(l.threads) == maxThreadLanes {
			l.moreThreads = true
			return
		}
		row = &lane{}
		l.byThread[t], l.threads = row, append(l.threads, row)
	}
	row.Name = t.Name()
	row.add(start, end)
}

func (l *lanes) addPhase(name string, start, end time.Duration) {
	for _, row := range l.phases {
		if row.Name == name {
			row.add(start, end)
			return
		}
	}
	l.phases = append(l.phases, &lane{Name: name, Spans: [][2]time.Duration{{start, end}}})
}

func (l *lanes) finish(elapsed time.Duration, note func(string, ...any)) (threads, phases []*lane) {
	l.endPhases(elapsed)
	if l.moreThreads {
		note("The timeline shows only the first %d threads to run.", maxThreadLanes)
	}
	for _, row := range append(l.phases[:len(l.phases):len(l.phases)], l.threads...) {
		if row.gap > 0 {
			note("The timeline closes breaks of up to %v in the row for %s.", row.gap, row.Name)
		}
	}
	return append([]*lane{}, l.threads...), append([]*lane{}, l.phases...)
}

// watchPhases tells of each phase that runs beside the program, as it ends. It returns the function
// that ends those still open.
func watchPhases(h *hooks.Hooks, ended func(name string, start, end time.Duration)) func(time.Duration) {
	type phase struct {
		name  string
		start time.Duration
		open  bool
	}
	mark, scavenge := &phase{name: "concurrent mark"}, &phase{name: "concurrent scavenge"}
	slicedMark, slicedSweep := &phase{name: "incremental mark"}, &phase{name: "incremental sweep"}
	end := func(p *phase, at int64) {
		if p.open {
			p.open = false
			ended(p.name, p.start, time.Duration(at))
		}
	}
	begin := func(p *phase, at int64) { p.start, p.open = time.Duration(at), true }
	of := func(cycle hooks.CycleType) *phase {
		if cycle == hooks.CycleScavenge {
			return scavenge
		}
		return mark
	}
	h.ConcurrentPhaseStart.Subscribe(func(e *hooks.ConcurrentPhaseStart) { begin(of(e.ConcurrentStats.CycleType), e.Time) })
	h.ConcurrentPhaseEnd.Subscribe(func(e *hooks.ConcurrentPhaseEnd) { end(of(e.ConcurrentStats.CycleType), e.Time) })
	h.ConcurrentAborted.Subscribe(func(e *hooks.ConcurrentAborted) { end(mark, e.Time) })

	// Under metronome, marking and sweeping span many quanta.
	quanta := false
	h.MetronomeIncrementStart.Subscribe(func(*hooks.MetronomeIncrementStart) { quanta = true })
	h.MarkStart.Subscribe(func(e *hooks.MarkStart) { begin(slicedMark, e.Time); slicedMark.open = quanta })
	h.MarkEnd.Subscribe(func(e *hooks.MarkEnd) { end(slicedMark, e.Time) })
	h.SweepStart.Subscribe(func(e *hooks.SweepStart) { begin(slicedSweep, e.Time); slicedSweep.open = quanta })
	h.SweepEnd.Subscribe(func(e *hooks.SweepEnd) { end(slicedSweep, e.Time) })
	return func(at time.Duration) {
		for _, p := range []*phase{mark, scavenge, slicedMark, slicedSweep} {
			end(p, int64(at))
		}
	}
}
