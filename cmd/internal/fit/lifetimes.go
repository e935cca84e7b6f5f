package fit

import (
	"math"
	"slices"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

// A class is the objects with one mean lifetime. What is in no class is dropped at once.
type class int

const (
	short   class = iota // mostly dead by the next collection
	medium               // survives a few
	long                 // about as old as a nursery lets an object get
	old                  // dies after it has been tenured
	lasting              // never dies
	classes
)

var classNames = [classes]string{"short", "medium", "long", "old", "lasting"}

// shares has the part of a phase's bytes that is in each class.
type shares [classes]float64

// lifetimes has each class's mean, in bytes allocated.
type lifetimes [classes]float64

// A program is a model of what was allocated when, and how long it lived.
type program struct {
	phases    []span
	shares    []shares
	lifetimes lifetimes
	// queued says that young data too dies in the order in which it was made.
	queued bool
	// initial is what was alive when the log began.
	initial float64
	// burst is how many times as fast as on average the program allocates, with idle time to make up for it.
	burst float64
}

// diesAtRandom is never true of old data, which would riddle tenure with holes as real programs' does not.
func (p *program) diesAtRandom(c class) bool { return c < old && !p.queued }

func (p *program) total() float64 { return p.phases[len(p.phases)-1].to }

// usualShares are those of a typical Java program. They decide only what a log leaves open.
var usualShares = shares{short: 0.06, medium: 0.015, long: 0.02}

// usualLastingShare is how much of the tenured data is taken never to die, where no global collection tells.
const usualLastingShare = 0.7

// nurseryInterval is the allocation between young collections. For a log with none, it is that of a default nursery.
func nurseryInterval(y *History) float64 {
	if family := hooks.FamilyOf(y.policy()); family == hooks.FamilyGenerational || family == hooks.FamilyBalanced {
		return y.interval()
	}
	return y.interval() / 4
}

// estimate finds the program from the logs alone. The first of them gives the phases.
func estimate(logs []*History) *program {
	first := logs[0]
	interval := nurseryInterval(first)
	for _, y := range logs[1:] {
		interval = min(interval, nurseryInterval(y))
	}
	phases := findPhases(first)
	blank := program{phases: phases, initial: initialData(first), burst: 1}
	usual, usualMisfit := blank.bestOf(logs, usualLifetimes(logs, interval, blank.total()))
	blank.queued = true
	queued, queuedMisfit := blank.bestOf(logs, queuedLifetimes(logs, interval, blank.total()))
	if queuedMisfit < clearlyBetter*usualMisfit {
		return queued
	}
	return usual
}

// clearlyBetter is how small a share of the usual misfit a queue's must be. Its finer choice of lifetimes alone can give a quarter.
const clearlyBetter = 0.15

// bestOf returns the program with the lifetimes, and their shares, that explain the logs best.
func (p *program) bestOf(logs []*History, candidates []lifetimes) (best *program, leastMisfit float64) {
	for _, candidate := range candidates {
		tried := *p
		tried.lifetimes = candidate
		problem := newProblem(len(p.phases))
		for _, y := range logs {
			tried.addEvidence(problem, y)
		}
		tried.addExpectations(problem)
		var misfit float64
		if tried.shares, misfit = problem.solve(); best == nil || misfit < leastMisfit {
			best, leastMisfit = &tried, misfit
		}
	}
	return best, leastMisfit
}

func usualLifetimes(logs []*History, interval, total float64) (all []lifetimes) {
	for _, oldest := range oldLifetimes(logs, interval, total) {
		all = append(all, lifetimes{interval / 4, interval * 1.5, min(interval*7, oldest/2), oldest, math.Inf(1)})
	}
	return all
}

// queuedLifetimes lie closer together, since each of them is exact.
func queuedLifetimes(logs []*History, interval, total float64) (all []lifetimes) {
	olds := oldLifetimes(logs, interval, total)
	for i := 0; i < len(olds); i += 2 {
		for _, shortest := range []float64{0.3 * interval, 0.6 * interval, interval} {
			all = append(all, lifetimes{shortest, 2.5 * shortest, 6 * shortest, olds[i], math.Inf(1)})
		}
	}
	return all
}

// oldLifetimes lists the lifetimes to try for data that dies once it is tenured. Only global collections can choose among them.
func oldLifetimes(logs []*History, interval, total float64) []float64 {
	all := []float64{max(total/3, 20*interval)}
	if slices.ContainsFunc(logs, func(y *History) bool { return y.Figures().Live > 0 }) {
		for lifetime := all[0] / 1.4; lifetime > 8*interval && len(all) < 10; lifetime /= 1.4 {
			all = append(all, lifetime)
		}
	}
	return all
}

// initialData is the live data of a log that begins, or goes on after a gap, in the middle of a run.
func initialData(y *History) float64 {
	first := &y.collections[0]
	unexplained := float64(used(&first.after)) - float64(first.allocated)
	if first.cycle == hooks.CycleScavenge {
		heap := &first.before.CommonData
		unexplained = float64(heap.TenureTotalBytes) - float64(heap.TenureFreeBytes)
	}
	if unexplained < float64(first.allocated)/4 {
		return 0
	}
	// Tenure may have held garbage then. No more can have been alive than any global collection left.
	for i := range y.collections {
		if c := &y.collections[i]; c.isGlobal() {
			unexplained = min(unexplained, float64(used(&c.after)))
		}
	}
	return unexplained
}

// addAlive adds to an equation the bytes that were allocated from one moment to another and are alive now, times a factor.
func (p *program) addAlive(e *equation, from, to, now, factor float64) {
	for k, phase := range p.phases {
		first, last := max(from, phase.from), min(to, phase.to)
		if first >= last {
			continue
		}
		for c, lifetime := range p.lifetimes {
			var alive float64
			if p.diesAtRandom(class(c)) {
				alive = lifetime * (survival((now-last)/lifetime) - survival((now-first)/lifetime))
			} else {
				alive = max(0, last-max(first, now-lifetime))
			}
			e.add(k, class(c), float64(factor*alive))
		}
	}
}

// survival is the share of an exponential class that outlives so many mean lifetimes.
func survival(lifetimes float64) float64 {
	const negligible = 30
	if lifetimes > negligible {
		return 0
	}
	return exact.Exp(-lifetimes)
}

// addExpectations keeps the shares near usual values, and near those of the phase before, where the evidence is weak.
func (p *program) addExpectations(problem *problem) {
	for k, phase := range p.phases {
		// A long phase has more evidence to overrule them with.
		say := math.Sqrt((phase.to - phase.from) / p.total() * float64(len(p.phases)))
		for c := short; c <= long; c++ {
			var usual equation
			usual.add(k, c, 1)
			problem.add(&usual, usualShares[c], 10*usualShares[c]/say)
		}
		var split equation
		split.add(k, old, usualLastingShare)
		split.add(k, lasting, usualLastingShare-1)
		problem.add(&split, 0, 0.1/say)
		for c := range classes {
			if k > 0 {
				var change equation
				change.add(k, c, 1)
				change.add(k-1, c, -1)
				problem.add(&change, 0, 0.3)
			}
		}
	}
}
