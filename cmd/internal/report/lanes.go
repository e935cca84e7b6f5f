package report

import (
	"slices"
	"time"

	"github.com/heapsim/heapsim/hooks/stats"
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

// add closes ever longer breaks, as the lane fills up.
func (l *lane) add(start, end time.Duration) {
	last := len(l.Spans) - 1
	if last >= 0 && start-l.Spans[last][1] <= l.gap {
		l.Spans[last][1] = max(l.Spans[last][1], end)
		return
	}
	l.Spans = append(l.Spans, [2]time.Duration{start, end})
	for len(l.Spans) > maxSpans {
		crowded := l.Spans
		l.Spans = nil
		l.gap = max(2*l.gap, time.Microsecond)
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
}

func newLanes() *lanes {
	return &lanes{threads: []*lane{}, phases: []*lane{}, byThread: map[*vm.Thread]*lane{}}
}

func (l *lanes) addSlice(t *vm.Thread, start, end time.Duration) {
	row := l.byThread[t]
	if row == nil {
		if len(l.threads) == maxThreadLanes {
			l.moreThreads = true
			return
		}
		row = &lane{}
		l.byThread[t] = row
		l.threads = append(l.threads, row)
	}
	row.Name = t.Name()
	row.add(start, end)
}

func (l *lanes) addPhase(p stats.Phase) {
	i := slices.IndexFunc(l.phases, func(row *lane) bool { return row.Name == string(p.Kind) })
	if i < 0 {
		i = len(l.phases)
		l.phases = append(l.phases, &lane{Name: string(p.Kind)})
	}
	l.phases[i].add(p.Start, p.End)
}

func (l *lanes) finish(note noter) (threads, phases []*lane) {
	if l.moreThreads {
		note("The timeline shows only the first %d threads to run.", maxThreadLanes)
	}
	for _, row := range slices.Concat(l.phases, l.threads) {
		if row.gap > 0 {
			note("The timeline closes breaks of up to %v in the row for %s.", row.gap, row.Name)
		}
	}
	return l.threads, l.phases
}
