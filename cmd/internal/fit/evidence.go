package fit

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/heapsim/heapsim/hooks"
)

// How far each kind of figure is expected to be from the model's, as a share of its usual size.
const (
	survivorError = 0.12
	liveError     = 0.04
	// What a partial collection leaves holds garbage too, so it says less about the live data.
	usedError = 0.3
)

// A cohort is the objects that were allocated between two scavenges, as far as they are still in the nursery.
type cohort struct {
	from, to float64
	age      uint64
	// young is the part of its survivors that has not been tenured.
	young float64
}

// addEvidence adds an equation for each figure of a log that depends on the lifetimes. Given the real
// collections, every such figure is a sum over the phases and classes, so least squares can solve for them.
func (p *program) addEvidence(problem *problem, y *History) {
	figures := y.Figures()
	survivors := float64(figures.Moved())/float64(max(figures.Collections-figures.Globals, 1)) + y.interval()/200
	nursery := nursery{program: p, problem: problem, error: survivorError * survivors}
	var from float64
	for i := range y.collections {
		c := &y.collections[i]
		now := float64(c.allocated)
		if now > p.total() {
			return
		}
		switch {
		case c.cycle == hooks.CycleScavenge && c.measured:
			nursery.scavenge(c, from, now)
		case c.cycle == hooks.CycleScavenge:
			continue
		case c.isGlobal():
			p.addLive(problem, c, liveError*float64(figures.Live))
			if c.before.CommonData.NurseryTotalBytes+c.after.CommonData.NurseryTotalBytes > 0 {
				continue // it leaves the young objects where they are
			}
		default:
			p.addLive(problem, c, usedError*float64(figures.Live))
			if c.measured {
				var eden equation
				p.addAlive(&eden, from, now, now, 1)
				problem.add(&eden, float64(c.flipped.Bytes), nursery.error/2)
			}
		}
		from = now
	}
}

func (p *program) addLive(problem *problem, c *collection, err float64) {
	var live equation
	now := float64(c.allocated)
	p.addAlive(&live, 0, now, now, 1)
	problem.add(&live, liveAfter(c)-p.initial, err)
}

// liveAfter allows for the old format of today's VMs, which counts the empty survivor space as used.
func liveAfter(c *collection) float64 {
	heap := c.after
	if d := &heap.CommonData; heap.SurvivorTotalBytes == 0 && d.NurseryTotalBytes > 0 {
		young := d.NurseryTotalBytes - min(d.NurseryFreeBytes, d.NurseryTotalBytes)
		heap.SurvivorTotalBytes = young - min(young, d.NurseryTotalBytes/20)
	}
	return float64(used(&heap))
}

// nursery follows the cohorts through a log's scavenges.
type nursery struct {
	program *program
	problem *problem
	error   float64
	cohorts []cohort
	// adaptiveAge stands in for the tenure age of a log that does not tell it.
	adaptiveAge uint64
}

func (n *nursery) scavenge(c *collection, from, now float64) {
	n.cohorts = append(n.cohorts, cohort{from: from, to: now, young: 1})
	tenureAge := cmp.Or(c.tenureAge, n.guessAge(c))
	overflow := float64(c.overflow) / float64(max(c.overflow+c.flipped.Bytes, 1))
	var flipped, tenured equation
	for i := range n.cohorts {
		group := &n.cohorts[i]
		leaving := overflow
		if group.age >= tenureAge {
			leaving = 1
		}
		n.program.addAlive(&tenured, group.from, group.to, now, group.young*leaving)
		group.young *= 1 - leaving
		n.program.addAlive(&flipped, group.from, group.to, now, group.young)
		group.age++
	}
	n.cohorts = slices.DeleteFunc(n.cohorts, func(group cohort) bool { return group.young == 0 })
	n.problem.add(&flipped, float64(c.flipped.Bytes), n.error)
	n.problem.add(&tenured, float64(c.tenured.Bytes), n.error/2)
}

// guessAge follows the VM's adaptive rule, by which the age falls when survivors fill over 30% of their space, and rises under 10%.
func (n *nursery) guessAge(c *collection) uint64 {
	const oldestAge, smallNurseryAge, smallNursery = 14, 9, 512 << 10
	heap := &c.after.CommonData
	if n.adaptiveAge == 0 {
		n.adaptiveAge = uint64(max(1, smallNurseryAge+1-bits.Len64(heap.NurseryTotalBytes/smallNursery)))
	}
	age := n.adaptiveAge
	switch space := heap.NurseryFreeBytes + c.flipped.Bytes; {
	case c.flipped.Bytes < space/10:
		n.adaptiveAge = min(age+1, oldestAge)
	case c.flipped.Bytes > space/10*3:
		n.adaptiveAge = max(age-1, 1)
	}
	return age
}
