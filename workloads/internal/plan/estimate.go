package plan

import (
	"cmp"
	"time"

	"github.com/heapsim/heapsim/internal/units"
)

// meanBytes estimates the size of one item, with those that it stands for.
func (it *Item) meanBytes() float64 {
	return float64(float64(it.Size+it.MaxSize) / 2 * float64(uint64(it.Cluster)*it.standsFor()))
}

// meanBytes estimates the size of an item drawn from the mix, and sums the weights.
func (p *Phase) meanBytes() (mean, weights float64) {
	for _, it := range p.Objects {
		mean += float64(it.Weight * it.meanBytes())
		weights += it.Weight
	}
	return mean / weights, weights
}

// meanObjectBytes estimates the size of one of the objects that the phase makes.
func (p *Phase) meanObjectBytes() float64 {
	var bytes, objects float64
	for _, it := range p.Objects {
		bytes += float64(it.Weight * it.meanBytes())
		objects += float64(it.Weight * float64(it.Cluster))
	}
	return bytes / objects
}

// unpacedRate stands in for a phase's rate when only allocation takes time, in bytes a second for each thread.
const unpacedRate = 2 * units.GiB

// bytesAllocated estimates the bytes that a group allocates in a phase before it lets go of them all.
func (g *Group) bytesAllocated(phase *Phase) float64 {
	bytes := float64(phase.Allocate)
	if bytes == 0 {
		rate := cmp.Or(phase.Pace, phase.Rate, unpacedRate*uint64(g.Threads))
		bytes = float64(rate) * float64(phase.Duration) / float64(time.Second)
	}
	if !phase.Release {
		bytes = float64(bytes * float64(1+g.Repeat))
	}
	return bytes
}

// Live estimates the most bytes that the plan keeps alive, erring on the high side.
func (p *Plan) Live() uint64 {
	total := 0.0
	for _, g := range p.Groups {
		total += float64(g.Threads * pageSlots * fullWord) // the first page of each thread's table
		for _, phase := range g.Phases {
			bytes := g.bytesAllocated(&phase)
			mean, weights := phase.meanBytes()
			for _, it := range phase.Objects {
				shareOfBytes := it.Weight / weights * it.meanBytes() / mean
				kept := float64(shareOfBytes * min(bytes, it.Lifetime.Mean()))
				beingMade := float64(float64(it.MaxSize) * float64(it.Cluster))
				total += kept + beingMade
			}
		}
	}
	return uint64(min(total, MaxBytes))
}
