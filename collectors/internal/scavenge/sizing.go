package scavenge

import (
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

const (
	// Granule is the step of the nursery's size: a region for each semispace.
	Granule = 2 * heap.RegionSize
	// MinSemispace is the least that tilting leaves to either half of the nursery.
	MinSemispace = 256 << 10
	// The most by which the nursery grows or shrinks at once, as a share of its size.
	maxGrowth, maxShrink = 1.0, 0.5
	// forcedSteps is how often the fault switch grows the nursery before it shrinks it as often.
	forcedSteps = 5
)

// resize is a wanted change of the nursery's size. The zero value is none.
type resize struct {
	kind   hooks.ResizeType
	bytes  uint64
	reason hooks.ResizeReason
}

// bounds is the nursery's size and what may become of it.
type bounds struct {
	size         uint64
	room, excess uint64 // how far it could grow, and how far it is above its minimum
	// shrinkable says that allocation is in the upper half, away from the end that would be given up.
	shrinkable bool
	softLimit  uint64 // its share of the soft maximum, or 0
}

// sizing keeps the share of time spent scavenging within a band. A larger nursery is scavenged
// less often, and each scavenge costs about the same.
type sizing struct {
	low, high float64
	share     float64 // the running average
	lastEnd   time.Duration
	forced    int // steps that the fault switch has taken in this round
}

// observe takes a scavenge's start and end, and the share of the GC threads that it kept busy. It
// reports whether that gave a sample.
func (s *sizing) observe(start, end time.Duration, busy float64) bool {
	first := s.lastEnd == 0
	took, interval := (end - start).Microseconds(), (end - s.lastEnd).Microseconds()
	s.lastEnd = end
	if first || took == 0 {
		return false
	}
	sample := float64(float64(took) / float64(interval) * busy)
	weight := s.weight(sample)
	s.share = float64(sample*weight) + float64(s.share*(1-weight))
	return true
}

// weight is how far to believe a sample: the worse the news, the more.
func (s *sizing) weight(sample float64) float64 {
	switch {
	case sample <= s.share:
		return 0.05
	case sample <= s.middle():
		return 0.2
	case sample <= s.high:
		return 0.35
	default:
		return 0.5
	}
}

func (s *sizing) middle() float64 { return float64((s.low + s.high) / 2) }

// choose decides after a sample. It takes the expected effect of a change off the average, so that
// one bad spell is not answered twice.
func (s *sizing) choose(b bounds) (resize, vm.Decision) {
	share, shrinkable := s.share, b.shrinkable && b.excess > 0
	var r resize
	outcome, rule := "keep", "The nursery stays at {size}: scavenging takes {share} of the time, within the {low} to {high} aimed for."
	switch {
	case share > s.high && b.room > 0:
		factor := min(share-float64(s.middle()/2), maxGrowth)
		s.share -= factor
		r = resize{hooks.ResizeExpand, exact.RoundUp(uint64(float64(b.size)*factor), Granule), hooks.ExpandScavengeRatioTooHigh}
		outcome, rule = "expand", "The nursery of {size} asks for {change} more: scavenging takes {share} of the time, above {high}, and a larger nursery is scavenged less often."
		if b.softLimit != 0 && b.size+r.bytes > b.softLimit {
			r.bytes = exact.Excess(b.softLimit, b.size)
			rule = "Scavenging takes {share} of the time, above {high}, but the soft maximum lets the nursery of {size} grow by only {change}."
		}
	case share < s.low && shrinkable:
		factor := max(0, min(min(2*s.low, s.middle())-share, maxShrink))
		s.share += factor
		r = resize{hooks.ResizeContract, exact.RoundUp(uint64(float64(b.size)*factor), heap.RegionSize), hooks.ContractScavengeRatioTooLow}
		outcome, rule = "contract", "The nursery of {size} offers {change} back: scavenging takes only {share} of the time, below {low}."
	case share > s.high:
		rule = "The nursery stays at {size}: scavenging takes {share} of the time, above {high}, but it has no room to grow."
	case share < s.low && b.excess > 0:
		rule = "The nursery stays at {size}: scavenging takes only {share} of the time, but the end that it would give up holds the survivors."
	case share < s.low:
		rule = "The nursery stays at {size}, its minimum, though scavenging takes only {share} of the time."
	}
	if r.bytes == 0 && shrinkable && b.softLimit != 0 && b.softLimit < b.size {
		r = resize{hooks.ResizeContract, exact.RoundUp(b.size-b.softLimit, heap.RegionSize), hooks.ContractSoftMx}
		outcome, rule = "contract", "The nursery of {size} offers {change} back, because it is over its share of the soft maximum."
	}
	if r.bytes == 0 {
		r, outcome = resize{}, "keep"
	}
	return r, vm.Decide("nursery size", outcome, rule, vm.Bytes("size", b.size), vm.Bytes("change", r.bytes),
		vm.Percent("share", 100*share), vm.Percent("low", 100*s.low), vm.Percent("high", 100*s.high))
}

// force is the fault switch: five steps up, five steps down, and again. It waits at a limit.
func (s *sizing) force(b bounds) (resize, vm.Decision) {
	var r resize
	outcome, rule := "keep", "The nursery stays at {size}: a fault switch would resize it, but it is at its limit."
	switch {
	case s.forced < forcedSteps && b.room >= Granule:
		r = resize{hooks.ResizeExpand, Granule, hooks.ExpandForcedNursery}
		outcome, rule = "expand", "The nursery of {size} asks for {change} more, because a fault switch forces it to."
	case s.forced >= forcedSteps && b.excess >= Granule:
		r = resize{hooks.ResizeContract, Granule, hooks.ContractForcedNursery}
		outcome, rule = "contract", "The nursery of {size} offers {change} back, because a fault switch forces it to."
	}
	if r.bytes != 0 {
		s.forced = (s.forced + 1) % (2 * forcedSteps)
	}
	return r, vm.Decide("nursery size", outcome, rule, vm.Bytes("size", b.size), vm.Bytes("change", r.bytes))
}
