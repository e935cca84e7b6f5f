// Package find searches seeds, workloads and options for a run whose events hold a pattern.
//
// It tries the scenarios, then random runs and small changes to the runs that came closest.
// Its budget is counted in runs, so the same search gives the same answer on every machine.
package find

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"sync"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/pattern"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/verbose"
)

const (
	// batchSize runs go on side by side. It is fixed, since the answer depends on it.
	batchSize = 4
	// parents is how many of the closest runs are kept to make changes to.
	parents = 6
)

// Query is what to look for, and where.
type Query struct {
	Pattern pattern.Pattern
	// Fixed is what every run must have, such as a collector or an option.
	Fixed heapsim.Config
	// Runs is how many runs to try. Each ends once it has allocated Bytes, or made Pauses pauses.
	Runs, Pauses int
	Bytes        uint64
	// Seed seeds the search itself.
	Seed uint64
	// Progress, if set, is told of the runs made so far.
	Progress func(runs int)
}

// NewQuery returns a query with a budget of some seconds.
func NewQuery(p pattern.Pattern) Query {
	return Query{Pattern: p, Runs: 600, Pauses: 200, Bytes: 256 * units.MiB}
}

// Answer is the shortest run found that holds the pattern, or else the one that came closest.
type Answer struct {
	Found  bool
	Config heapsim.Config
	// Events match the pattern's steps: all of them, or the first few.
	Events []hooks.Event
	// Runs counts the runs of the search, and ShrinkRuns those spent on shrinking.
	Runs, ShrinkRuns int
	// FirstBytes is what the first hit had allocated when it matched.
	FirstBytes uint64
}

type search struct {
	Query
	space *Space
	runs  int
}

// A trial is a candidate and how near it came.
type trial struct {
	candidate heapsim.Config
	found     bool
	events    []hooks.Event
	allocated uint64 // when the last of the events fired
	counts    []uint // of each needed event
	miss      pattern.Miss
	score     int
}

// Search looks for the pattern. Finding nothing is an answer, and not an error.
func Search(ctx context.Context, q Query) (Answer, error) {
	collectors, err := collectorsFor(q)
	if err != nil {
		return Answer{}, err
	}
	s := &search{Query: q, space: &Space{Fixed: q.Fixed, Collectors: collectors, Rand: exact.NewRand(q.Seed)}}
	best, err := s.explore(ctx)
	answer := Answer{Config: s.space.Complete(best.candidate), Events: best.events, Runs: s.runs}
	if err != nil || !best.found {
		return answer, err
	}
	answer.Found = true
	answer.FirstBytes = best.allocated
	best, err = s.shrink(ctx, best)
	if err != nil {
		return answer, err
	}
	answer.Config, best = s.stopAtHit(ctx, best)
	answer.Events = best.events
	answer.ShrinkRuns = s.runs - answer.Runs
	return answer, nil
}

// collectorsFor returns the collector that was fixed, or else all that fire what the pattern needs.
func collectorsFor(q Query) ([]string, error) {
	sim, err := heapsim.Prepare(q.Fixed)
	if err != nil {
		return nil, err
	}
	policies := hooks.IDInitialized.Info().Policies
	if q.Fixed.Collector != "" || slices.ContainsFunc(q.Fixed.Options, jvmopt.ChoosesPolicy) {
		return []string{sim.Collector}, nil
	}
	able := slices.DeleteFunc(slices.Clone(policies), func(policy string) bool {
		return slices.ContainsFunc(needs(q.Pattern), func(t pattern.Test) bool {
			return !slices.ContainsFunc(t.Hooks, func(id hooks.ID) bool { return slices.Contains(id.Info().Policies, policy) })
		})
	})
	if len(able) == 0 {
		return nil, &heapsim.UsageError{Err: errors.New("no one collector fires all the hooks in the pattern; see sim hooks, or choose one with -collector")}
	}
	return able, nil
}

// needs lists the events that must all occur for the pattern to match.
func needs(p pattern.Pattern) (tests []pattern.Test) {
	for _, step := range p {
		tests = append(tests, step.Test)
		for _, span := range step.During {
			tests = append(tests, span.From)
		}
	}
	return tests
}

// explore returns the first hit, or the closest miss when the budget is spent.
func (s *search) explore(ctx context.Context) (trial, error) {
	starts := s.scenarios()
	var closest []trial
	var donors []heapsim.Config // the first runs to fire each needed event, which know how it is done
	fired := make([]bool, len(needs(s.Pattern)))
	for s.runs < s.Runs {
		var batch []heapsim.Config
		for range min(batchSize, s.Runs-s.runs) {
			switch r := s.space.Rand; {
			case len(batch) == 0 && len(closest) > 0 && closest[0].miss.Closeness() > 0 && s.Fixed.GCSpeed == 0:
				batch = append(batch, retimed(closest[0]))
			case len(starts) > 0:
				batch = append(batch, starts[0])
				starts = starts[1:]
			case len(closest) == 0 || r.Chance(0.35):
				batch = append(batch, s.space.Random())
			default:
				batch = append(batch, s.space.near(pick(r, closest).candidate, donors))
			}
		}
		trials, err := s.tryAll(ctx, batch, s.Bytes)
		if err != nil {
			return trial{}, err
		}
		for _, t := range trials {
			for i, count := range t.counts {
				if count > 0 && !fired[i] {
					fired[i] = true
					donors = append(donors, t.candidate)
				}
			}
		}
		// Of equals the newer stays, so that the search drifts across a plateau.
		closest = append(trials, closest...)
		slices.SortStableFunc(closest, func(a, b trial) int { return cmp.Compare(b.score, a.score) })
		closest = closest[:min(len(closest), parents)]
		if closest[0].found {
			break
		}
	}
	return closest[0], nil
}

// retimed returns the candidate with the collector's speed changed so as to mend the length that it missed.
func retimed(t trial) heapsim.Config {
	const slowest, fastest, margin = 1e-3, 1e9, 1.1
	speed := cmp.Or(t.candidate.GCSpeed, 1) * float64(t.miss.Length) / float64(t.miss.Wanted)
	if t.miss.Length < t.miss.Wanted {
		speed /= margin
	} else {
		speed *= margin
	}
	// Two figures keep the command short.
	speed, _ = strconv.ParseFloat(strconv.FormatFloat(speed, 'g', 2, 64), 64)
	c := t.candidate
	c.GCSpeed = min(max(speed, slowest), fastest)
	return c
}

// scenarios returns those that promise a hook which the pattern needs. A hook says nothing
// of a stanza or a length, so any scenario may help to find one.
func (s *search) scenarios() (starts []heapsim.Config) {
	anyHelps := s.Pattern.ReadsLog() || s.Pattern.BoundsLengths()
	for _, scenario := range heapsim.Scenarios() {
		promised, _ := hooks.Match(scenario.Hooks...) // a test of the scenarios checks the names
		useful := slices.ContainsFunc(needs(s.Pattern), func(t pattern.Test) bool {
			return slices.ContainsFunc(t.Hooks, func(id hooks.ID) bool { return slices.Contains(promised, id) })
		})
		if (useful || anyHelps) && slices.Contains(s.space.Collectors, scenario.Collector) {
			starts = append(starts, scenario.Config())
		}
	}
	return starts[:min(len(starts), s.Runs/4)]
}

func (s *search) tryAll(ctx context.Context, batch []heapsim.Config, bytes uint64) ([]trial, error) {
	trials, errs := make([]trial, len(batch)), make([]error, len(batch))
	var running sync.WaitGroup
	for i, candidate := range batch {
		running.Go(func() {
			trials[i], errs[i] = s.try(ctx, s.space.Complete(candidate), bytes)
			trials[i].candidate = candidate
		})
	}
	running.Wait()
	s.runs += len(batch)
	if s.Progress != nil {
		s.Progress(s.runs)
	}
	return trials, cmp.Or(errs...)
}

// try runs until the pattern matches or a limit is passed. Options that conflict score below any run.
func (s *search) try(ctx context.Context, config heapsim.Config, bytes uint64) (trial, error) {
	sim, err := heapsim.Prepare(config)
	if err != nil {
		return trial{score: -1}, nil // the search made these options, and not the user
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	matcher, needed := s.Pattern.NewMatcher(), needs(s.Pattern)
	counts := make([]uint, len(needed))
	sim.Hooks.SubscribeAs(hooks.AgentFirst, func(e hooks.Event) {
		if running.Err() != nil {
			return // a stopped run's last events are not those of the whole run
		}
		for i, test := range needed {
			if test.Match(e) {
				counts[i]++
			}
		}
		if matcher.Add(e) {
			stop()
		}
	}, s.Pattern.Hooks()...)
	if s.Pattern.ReadsLog() && !sim.Logging.ToHook() {
		verbose.AttachHook(sim.Hooks, sim.Logging.Options)
	}
	pauses := 0
	sim.Hooks.SubscribeIDs(func(e hooks.Event) {
		pauses++
		if pauses > s.Pauses || e.At().Allocated > bytes {
			stop()
		}
	}, hooks.IDExclusiveAccess, hooks.IDMetronomeIncrementStart)

	_, err = sim.Run(running)
	if ctx.Err() != nil {
		return trial{}, ctx.Err()
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		return trial{}, fmt.Errorf("%s: %w", config.CommandLine(), err)
	}
	return judge(matcher, counts), nil
}

// judge scores a run by the steps that it matched, then by how many of the needed events it
// fired at all, and then by how often, since a common event more easily falls in the right place.
// A span that came near the length asked for counts for more than how often.
func judge(matcher *pattern.Matcher, counts []uint) trial {
	const perStep, perEvent, oftenEnough = 1 << 24, 1 << 12, 5
	t := trial{found: matcher.Done(), events: matcher.Matched(), counts: counts, miss: matcher.ClosestMiss()}
	t.score = perStep * min(len(t.events), 100)
	for _, count := range counts {
		t.score += perEvent*min(int(count), 1) + min(bits.Len(count), oftenEnough)
	}
	t.score += int(perEvent * t.miss.Closeness())
	if t.found {
		t.allocated = t.events[len(t.events)-1].At().Allocated
		t.score = math.MaxInt32
	}
	return t
}
