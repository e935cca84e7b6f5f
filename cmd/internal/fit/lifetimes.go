package fit

import (
	"math"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

// A class is the objects with one mean lifetime. What is in no class is dropped at once. The young classes die at
// random. Old data that did so would riddle tenure with holes, which real programs' does not.
type class int

const (
	short   class = iota // mostly dead by the next collection
	medium               // survives a few
	long                 // about as old as a nursery lets an object get
	old                  // dies after it has been tenured, in the order in which it was made
	lasting              // never dies
	classes
)

var classNames = [classes]string{"short", "medium", "long", "old", "lasting"}

// classModels are the lifetime models of a workload file. The default is exponential.
var classModels = [classes]string{old: "fixed", lasting: "forever"}

// shares has the part of a phase's bytes that is in each class.
type shares [classes]float64

// lifetimes has each class's mean, in bytes allocated.
type lifetimes [classes]float64

// A program is a model of what was allocated when, and how long it lived.
type program struct {
	phases    []span
	shares    []shares
	lifetimes lifetimes
	// initial is what was alive when the log began.
	initial float64
	// burst is how many times as fast as on average the program allocates, with idle time to make up for it.
	burst float64
}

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
	var best *program
	leastMisfit := math.Inf(1)
	total := phases[len(phases)-1].to
	for _, oldLifetime := range oldLifetimes(logs, interval, total) {
		p := &program{phases: phases, initial: initialData(first), burst: 1}
		p.lifetimes = lifetimes{interval / 4, interval * 1.5, min(interval*7, oldLifetime/2), oldLifetime, math.Inf(1)}
		problem := newProblem(len(phases))
		for _, y := range logs {
			p.addEvidence(problem, y)
		}
		p.addExpectations(problem)
		var misfit float64
		if p.shares, misfit = problem.solve(); misfit < leastMisfit {
			best, leastMisfit = p, misfit
		}
	}
	return best
}

// oldLifetimes lists the lifetimes to try for data that dies once it is tenured. Only global collections can choose among them.
func oldLifetimes(logs []*History, interval, total float64) []float64 {
	usual := max(total/3, 20*interval)
	for _, y := range logs {
		if y.Figures().Live == 0 {
			continue
		}
		all := []float64{usual}
		for lifetime := usual / 2; lifetime > 8*interval && len(all) < 10; lifetime /= 1.4 {
			all = append(all, lifetime)
		}
		return all
	}
	return []float64{usual}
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
			if class(c) < old {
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
