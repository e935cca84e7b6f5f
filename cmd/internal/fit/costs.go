package fit

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/heapsim/heapsim/internal/costfile"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// The bounds of a factor on the default costs. They are wide, since a log may be of a machine of long ago, or a starved one.
const leastFactor, mostFactor = 0.02, 200

// speeds says how many times as long as in the default cost model each kind of work takes.
type speeds struct {
	work [works]float64
	// fixed is for the part of a pause outside any operation, and scavengeFixed for the part of a scavenge that copies nothing.
	fixed, scavengeFixed float64
	// allocation is below 1 for a program that allocates faster than the default allows.
	allocation float64
}

func defaultSpeeds() speeds {
	s := speeds{fixed: 1, scavengeFixed: 1, allocation: 1}
	for kind := range s.work {
		s.work[kind] = 1
	}
	return s
}

// tracing is the factor of the work that the log has most of. It stands in for the kinds that it has none of.
func (s *speeds) tracing(y *History) float64 {
	traces := []work{scavenging, copyingForward, marking}
	return s.work[slices.MaxFunc(traces, func(a, b work) int { return cmp.Compare(y.times.total(a).time, y.times.total(b).time) })]
}

// costs lists the constants as a workload file has them.
func (s *speeds) costs(y *History, clump uint64) []string {
	c := vm.DefaultCosts()
	scale := func(factor float64, costs ...*vm.Cost) {
		for _, cost := range costs {
			*cost = vm.Cost(roundFigures(float64(*cost)*factor, 3))
		}
	}
	addScatter(&c, clump)
	scale(s.allocation, &c.AllocateObject, &c.AllocateByte)
	scale(s.fixed, &c.PauseFixed, &c.CollectionFixed, &c.BalancedFixed)
	scale(s.scavengeFixed, &c.ScavengeFixed)
	scale(s.tracing(y), &c.CacheMiss, &c.MemoryMiss, &c.MetronomeMarkObject)
	scale(s.work[scavenging], &c.ScavengeObject, &c.ScavengeByte, &c.ScavengeRemembered)
	scale(s.work[copyingForward], &c.CopyForwardFixed, &c.CopyForwardObject, &c.CopyForwardByte, &c.CardObject, &c.CardListed)
	scale(s.work[marking], &c.MarkFixed, &c.MarkObject, &c.MarkByte, &c.RememberedScanObject, &c.RememberedScanByte)
	scale(s.work[sweeping], &c.SweepFixed, &c.SweepHeapMiB, &c.SweepLiveMiB, &c.MetronomeSweepMiB)
	scale(s.work[compacting], &c.CompactFixed, &c.CompactLiveObject, &c.CompactMovedObject, &c.CompactMovedByte)
	scale(s.work[cleaningCards], &c.CardDirty, &c.CardByte, &c.CardHeapMiB)
	scale(s.work[unloading], &c.UnloadFixed, &c.UnloadCandidate, &c.UnloadClass)
	return costfile.Changes(c)
}

// usualScatter is the share of a real program's objects that lie far from those traced before them, as the fit of the cost model found.
const usualScatter = 0.4

// addScatter charges for the misses of a real program. The model's objects lie in clumps of several, of which only the first can miss.
func addScatter(c *vm.Costs, clump uint64) {
	miss := vm.Cost(usualScatter * float64(c.CacheMiss))
	for _, perObject := range []*vm.Cost{
		&c.ScavengeObject, &c.CopyForwardObject, &c.MarkObject, &c.MetronomeMarkObject, &c.RememberedScanObject,
	} {
		*perObject += miss
	}
	// This part stays a cost of each miss, so that it still grows with the memory that a collection ranges over.
	c.MemoryMiss = vm.Cost(max(1, usualScatter/2*float64(clump)) * float64(c.MemoryMiss))
}

func adjust(factor *float64, by float64) { *factor = min(max(*factor*by, leastFactor), mostFactor) }

// match brings the simulated time of each kind of work to the real one, for the same amount of it.
func (s *speeds) match(logged, simulated *History) {
	var seen [works]bool
	for kind := range works {
		want, got := logged.times.total(kind), simulated.times.total(kind)
		seen[kind] = want.time > 0 && got.time > 0 && (kind != marking || logged.marksInPauses() && simulated.marksInPauses())
		if !seen[kind] {
			continue
		}
		wantEach, gotEach := float64(len(logged.times.operations[kind])), float64(len(simulated.times.operations[kind]))
		if want.size > 0 && got.size > 0 {
			wantEach, gotEach = float64(want.size), float64(got.size)
		}
		by := float64(want.time) / wantEach / (float64(got.time) / gotEach)
		// A few operations say little, as each is mostly chance.
		count := float64(min(len(logged.times.operations[kind]), len(simulated.times.operations[kind])))
		adjust(&s.work[kind], exact.Pow(by, count/(count+1)))
	}
	for kind := range works {
		if !seen[kind] && kind != unloading {
			s.work[kind] = exact.Pow(s.tracing(logged), borrowed)
			s.work[kind] *= cmp.Or(againstScavenges[kind], 1)
		}
	}
	if want, got := median(logged.times.outside), median(simulated.times.outside); want > 0 && got > 0 {
		adjust(&s.fixed, float64(want)/float64(got))
	}
	s.scavengeFixed = s.fixed
	if fixed, found := logged.times.scavengeFixed(); found {
		// The line is uncertain so far from the operations that it was drawn through.
		own := float64(fixed) * float64(vm.Nanosecond) / float64(vm.DefaultCosts().ScavengeFixed)
		s.scavengeFixed = min(max(math.Sqrt(own*s.fixed), s.fixed), mostFactor)
	}
}

// marksInPauses reports whether the marks' times are mostly tracing. The last pause of a concurrent mark has next to none left.
func (y *History) marksInPauses() bool {
	const leastObjects = 5000
	return y.times.total(marking).size >= leastObjects*uint64(len(y.times.operations[marking]))
}

// borrowed is how far the speed of the work that a log shows carries over to other work. Part of it is the machine's, and part that work's own.
const borrowed = 0.75

// againstScavenges is how long real applications took for some work, over what their scavenges and the default costs suggest.
var againstScavenges = [works]float64{copyingForward: 1.3, marking: 0.7}

// matchTotal takes up what the kinds of work leave over, such as the cost of a collection that the model has and the log has not.
func (s *speeds) matchTotal(logged, simulated time.Duration) {
	by := float64(logged) / float64(max(simulated, 1))
	for kind := range s.work {
		adjust(&s.work[kind], by)
	}
	adjust(&s.fixed, by)
	adjust(&s.scavengeFixed, by)
}
