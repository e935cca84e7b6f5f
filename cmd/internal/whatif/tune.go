package whatif

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/units"
)

// Goal is what a search makes as small as it can.
type Goal string

// The goals.
const (
	Throughput Goal = "throughput" // the time that the program loses to the collector
	Pause      Goal = "pause"      // the longest pause
	Footprint  Goal = "footprint"  // the heap
)

// Limits bound a search.
type Limits struct {
	// MaxHeap is today's unless set.
	MaxHeap uint64
	// MaxPause is the longest pause allowed, or 0.
	MaxPause time.Duration
	// MaxLoss is the share of the time that may be lost to the collector. Unless it is set, that is
	// twice today's, and at least usualLoss.
	MaxLoss float64
}

const (
	usualLoss = 0.05
	// mostLines is how many of the best a search reports.
	mostLines = 3
	// leastMargin is how far above running out of memory a smaller heap has to stay.
	leastMargin = 0.2
)

// Line is one line of options, with what it would do.
type Line struct {
	Options []string `json:"options"`
	*Prediction
	// Better says that it beats today's settings by more than the uncertainty, and Why how it helps.
	Better bool   `json:"better"`
	Why    string `json:"why,omitempty"`
	// LeastHeapBytes is about the smallest heap in which every model still completes with these settings.
	LeastHeapBytes uint64 `json:"leastHeapBytes,omitempty"`
}

// Margin is how much of the heap could go before memory runs out, from 0 to 1.
func (l *Line) Margin() float64 { return 1 - float64(l.LeastHeapBytes)/float64(l.MaxHeapBytes) }

// Advice is the result of a search.
type Advice struct {
	Goal  Goal `json:"goal"`
	Today Line `json:"today"`
	// Best has the best lines within the limits, the very best first. It is empty if none keeps to them.
	Best []Line `json:"best"`
	// Improves says that some line is better than today's.
	Improves bool `json:"improves"`
	// Tried counts the lines that were simulated.
	Tried int `json:"tried"`
}

type search struct {
	*Program
	goal   Goal
	limits Limits
	jobs   int
	// tried has the main model's figures for each candidate that the real VM starts with, in the order of order.
	tried map[candidate]tally
	order []candidate
}

// Tune searches policy, heap, nursery and the main options.
func (p *Program) Tune(ctx context.Context, goal Goal, limits Limits, jobs int) (*Advice, error) {
	today, err := p.Predict(ctx, heapsim.Config{}, jobs)
	if err != nil {
		return nil, err
	}
	present := today.runs[0]
	limits.MaxHeap = cmp.Or(limits.MaxHeap, today.MaxHeapBytes)
	limits.MaxLoss = cmp.Or(limits.MaxLoss, max(usualLoss, 2*present.loss()))
	s := &search{Program: p, goal: goal, limits: limits, jobs: jobs, tried: map[candidate]tally{}}
	if err := s.explore(ctx, today); err != nil {
		return nil, err
	}
	advice := &Advice{Goal: goal, Best: []Line{}, Tried: len(s.order), Today: Line{Options: presentOptions(p, today), Prediction: today}}
	if advice.Best, err = s.confirm(ctx, today); err != nil {
		return nil, err
	}
	advice.Improves = slices.ContainsFunc(advice.Best, func(l Line) bool { return l.Better })
	return advice, nil
}

func presentOptions(p *Program, today *Prediction) []string {
	return slices.Concat([]string{jvmopt.PolicyPrefix + today.Collector}, p.Plan.Options)
}

func (f tally) loss() float64 { return float64(f.lost) / float64(max(f.elapsed, 1)) }

func (s *search) allows(f tally) bool {
	return f.completed && f.loss() <= s.limits.MaxLoss && (s.limits.MaxPause == 0 || f.longest <= int64(s.limits.MaxPause))
}

// score is what the goal wants small.
func (s *search) score(f tally) int64 {
	switch s.goal {
	case Pause:
		return f.longest
	case Footprint:
		return int64(f.maxHeap)
	}
	return f.lost
}

// ranked lists the candidates within the limits, the best first.
func (s *search) ranked() []candidate {
	allowed := slices.DeleteFunc(slices.Clone(s.order), func(c candidate) bool { return !s.allows(s.tried[c]) })
	slices.SortStableFunc(allowed, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(s.score(s.tried[a]), s.score(s.tried[b])), cmp.Compare(s.tried[a].lost, s.tried[b].lost))
	})
	return allowed
}

// try runs the main model under each candidate that is new. It leaves out those that the real VM would refuse.
func (s *search) try(ctx context.Context, candidates []candidate) error {
	var fresh []candidate
	for _, c := range candidates {
		if _, known := s.tried[c]; !known && !slices.Contains(fresh, c) {
			fresh = append(fresh, c)
		}
	}
	results := make([]*tally, len(fresh))
	err := inParallel(ctx, s.jobs, len(fresh), func(ctx context.Context, i int) error {
		f, err := s.run(ctx, 0, fresh[i].config(s.Plan.Options))
		if _, refused := errors.AsType[*heapsim.UsageError](err); refused {
			return nil
		}
		results[i] = &f
		return err
	})
	for i, f := range results {
		if err == nil && f != nil {
			s.tried[fresh[i]] = *f
			s.order = append(s.order, fresh[i])
		}
	}
	return err
}

// explore tries every policy in the largest heap, then smaller heaps if the goal wants that, and last the neighbours of the best.
func (s *search) explore(ctx context.Context, today *Prediction) error {
	heap := s.limits.MaxHeap / units.MiB * units.MiB
	if err := s.try(ctx, firstCandidates(heap)); err != nil {
		return err
	}
	for s.goal == Footprint {
		const shrink, followed = 0.8, 4
		smaller := roundHeap(uint64(float64(heap) * shrink))
		var next []candidate
		for _, c := range s.ranked() {
			if c.heap == heap && len(next) < followed {
				c.heap = smaller
				next = append(next, c, candidate{policy: "gencon", heap: smaller, nursery: 2})
			}
		}
		tooSmall := float64(smaller)*(1-leastMargin) < float64(today.runs[today.greediest()].live)
		if len(next) == 0 || smaller == heap || tooSmall {
			return nil
		}
		if err := s.try(ctx, next); err != nil {
			return err
		}
		heap = smaller
	}
	var near []candidate
	for _, c := range firstOfEachKind(s.ranked(), 2) {
		near = append(near, c.neighbours()...)
	}
	return s.try(ctx, near)
}

// firstOfEachKind keeps the best candidate of each kind.
func firstOfEachKind(ranked []candidate, most int) (kept []candidate) {
	for _, c := range ranked {
		if len(kept) < most && !slices.ContainsFunc(kept, c.isOfKind) {
			kept = append(kept, c)
		}
	}
	return kept
}

// confirm runs the best candidates under every model, and keeps those that no model runs out of memory with.
func (s *search) confirm(ctx context.Context, today *Prediction) ([]Line, error) {
	const mostChecked = 12
	lines := []Line{}
	var chosen, rejected []candidate
	for _, c := range s.ranked() {
		savesNothing := s.goal == Footprint && c.heap >= today.MaxHeapBytes && len(lines) > 0
		if len(lines) == mostLines || len(chosen)+len(rejected) == mostChecked || savesNothing {
			break
		}
		asTight := func(other candidate) bool {
			return other.heap == c.heap && other.policy == c.policy && other.nursery <= c.nursery
		}
		if slices.ContainsFunc(chosen, c.isOfKind) || slices.ContainsFunc(rejected, asTight) {
			continue
		}
		line, err := s.check(ctx, c, today)
		switch {
		case err != nil:
			return nil, err
		case line == nil:
			rejected = append(rejected, c)
		default:
			lines, chosen = append(lines, *line), append(chosen, c)
		}
	}
	return lines, nil
}

// check returns nil for a candidate that is too near to running out of memory.
func (s *search) check(ctx context.Context, c candidate, today *Prediction) (*Line, error) {
	config := c.config(s.Plan.Options)
	prediction, err := s.Predict(ctx, config, s.jobs)
	if err != nil || prediction.OutOfMemory > 0 {
		return nil, err
	}
	line := &Line{Options: config.Options, Prediction: prediction}
	if line.LeastHeapBytes, err = s.leastHeap(ctx, c, prediction); err != nil {
		return nil, err
	}
	if c.heap < today.MaxHeapBytes && line.Margin() < leastMargin {
		return nil, nil
	}
	line.Better = s.beats(prediction, today)
	line.Why = explain(s.goal, c, prediction.runs[0], today.runs[0])
	return line, nil
}

// leastHeap halves the doubt a few times, with the model that keeps the most alive.
func (s *search) leastHeap(ctx context.Context, c candidate, p *Prediction) (uint64, error) {
	const halvings = 4
	greediest := p.greediest()
	fails, fits := uint64(0), c.heap
	for range halvings {
		c.heap = roundHeap((fails + fits) / 2)
		f, err := s.run(ctx, greediest, c.config(s.Plan.Options))
		if _, refused := errors.AsType[*heapsim.UsageError](err); err != nil && !refused {
			return 0, err
		}
		if f.completed {
			fits = c.heap
		} else {
			fails = c.heap
		}
	}
	return fits, nil
}

// beats reports whether a line is better under every model, by more than an error of the costs could explain.
// That error is much smaller within one policy, where both lines do the same kinds of work.
func (s *search) beats(line, today *Prediction) bool {
	gain := 0.1
	switch {
	case today.OutOfMemory > 0:
		return true
	case s.goal == Footprint:
		return line.MaxHeapBytes < today.MaxHeapBytes
	case line.Collector != today.Collector:
		gain = 0.33
	}
	for i, f := range line.runs {
		if float64(s.score(f)) > (1-gain)*float64(s.score(today.runs[i])) {
			return false
		}
	}
	return true
}

// String gives the options as they go on a java line.
func (l *Line) String() string { return strings.Join(l.Options, " ") }
