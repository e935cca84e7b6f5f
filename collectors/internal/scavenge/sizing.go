package scavenge

import (
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

const (
	// Granule is the step of the nursery's size, in bytes: a region for each semispace.
	Granule = 2 * heap.RegionSize
	// MinSemispace is the fewest bytes that tilting leaves to either half (MINIMUM_NEW_SPACE_SIZE).
	MinSemispace = 256 << 10
	// forcedSteps is how often the fault switch grows the nursery before it shrinks it as often
	// (performResize).
	forcedSteps = 5
)

// The weight that a new sample of the time share gets in the average. Worse news is believed sooner.
const (
	betterSampleWeight    = 0.05 // no more than the average (dnssWeightedTimeRatioFactorDecrease)
	lowSampleWeight       = 0.2  // up to the middle of the band (dnssWeightedTimeRatioFactorIncreaseSmall)
	highSampleWeight      = 0.35 // up to its top (dnssWeightedTimeRatioFactorIncreaseMedium)
	excessiveSampleWeight = 0.5  // above that (dnssWeightedTimeRatioFactorIncreaseLarge)
)

// resize is a wanted change of the nursery's size. The zero value is none.
type resize struct {
	kind   hooks.ResizeType
	bytes  uint64
	reason hooks.ResizeReason
}

// outcome is the word for the change in a decision.
func (r resize) outcome() string {
	switch r.kind {
	case hooks.ResizeExpand:
		return "expand"
	case hooks.ResizeContract:
		return "contract"
	default:
		return "keep"
	}
}

// bounds is the nursery's size and what may become of it, in bytes.
type bounds struct {
	size   uint64
	room   uint64 // how far it could grow
	excess uint64 // how far it is above its minimum
	// shrinkable says that allocation is in the upper half, away from the end that would be given up.
	shrinkable bool
	softLimit  uint64 // its share of the soft maximum, or 0
}

func (b bounds) canShrink() bool { return b.shrinkable && b.excess > 0 }

// sizer keeps the share of time spent scavenging within a band. A larger nursery is scavenged
// less often, and each scavenge costs about the same.
//
// Upstream: MM_MemorySubSpaceSemiSpace::checkSubSpaceMemoryPostCollectResize.
type sizer struct {
	low, high         float64 // the band
	growth, shrinkage PercentRange
	share             float64 // the running average
	lastEnd           time.Duration
	forced            int // steps that the fault switch has taken in this round
}

func newSizer(s Settings) sizer {
	return sizer{low: float64(s.TimeLow) / 100, high: float64(s.TimeHigh) / 100, growth: s.Growth, shrinkage: s.Shrinkage}
}

func (s *sizer) middle() float64 { return float64((s.low + s.high) / 2) }

// observe takes a scavenge's start and end, and the share of the GC threads that it kept busy. It
// reports whether that gave a sample.
func (s *sizer) observe(start, end time.Duration, busyShare float64) (sampled bool) {
	first := s.lastEnd == 0
	took := (end - start).Microseconds()
	interval := (end - s.lastEnd).Microseconds()
	s.lastEnd = end
	if first || took == 0 {
		return false
	}
	sample := float64(float64(took) / float64(interval) * busyShare)
	weight := s.weight(sample)
	s.share = float64(sample*weight) + float64(s.share*(1-weight))
	return true
}

func (s *sizer) weight(sample float64) float64 {
	switch {
	case sample <= s.share:
		return betterSampleWeight
	case sample <= s.middle():
		return lowSampleWeight
	case sample <= s.high:
		return highSampleWeight
	default:
		return excessiveSampleWeight
	}
}

// choose decides after a sample.
func (s *sizer) choose(b bounds) (resize, vm.Decision) {
	share := s.share // before a change is taken into account
	var r resize
	var rule string
	switch {
	case share > s.high && b.room > 0 && s.growth.Most > 0:
		r, rule = s.grow(b)
	case share < s.low && b.canShrink() && s.shrinkage.Most > 0:
		r, rule = s.shrink(b)
	default:
		rule = s.whyKeep(b)
	}
	if r.bytes == 0 && b.canShrink() && b.softLimit != 0 && b.softLimit < b.size {
		r = resize{hooks.ResizeContract, exact.RoundUp(b.size-b.softLimit, heap.RegionSize), hooks.ContractSoftMx}
		rule = "The nursery of {size} offers {change} back, because it is over its share of the soft maximum."
	}
	if r.bytes == 0 {
		r = resize{}
	}
	shown := min(max(share, 0), 1) // a large step, taken off the average or added to it, can carry it past either end
	decision := vm.Decide("nursery size", r.outcome(), rule, vm.Bytes("size", b.size), vm.Bytes("change", r.bytes),
		vm.Percent("share", 100*shown), vm.Percent("low", 100*s.low), vm.Percent("high", 100*s.high))
	if r.bytes == 0 {
		decision = decision.AsLasting().RoutineIf(s.low <= share && share <= s.high)
	}
	return r, decision
}

// grow asks for as large a share of the nursery as the time share is above half the band's middle. It
// takes that off the average, so that one bad spell is not answered twice.
func (s *sizer) grow(b bounds) (r resize, rule string) {
	factor := s.growth.clamp(s.share - float64(s.middle()/2))
	s.share -= factor
	bytes := exact.RoundUp(uint64(float64(b.size)*factor), Granule)
	rule = "The nursery of {size} asks for {change} more: scavenging takes {share} of the time, above {high}, " +
		"and a larger nursery is scavenged less often."
	if b.softLimit != 0 && b.size+bytes > b.softLimit {
		bytes = exact.Excess(b.softLimit, b.size)
		rule = "Scavenging takes {share} of the time, above {high}, " +
			"but the soft maximum lets the nursery of {size} grow by only {change}."
	}
	if bytes == 0 {
		rule = "The nursery stays at {size}: scavenging takes {share} of the time, above {high}, " +
			"but the soft maximum leaves it no room to grow."
	}
	return resize{hooks.ResizeExpand, bytes, hooks.ExpandScavengeRatioTooHigh}, rule
}

// shrink is the opposite of grow. It aims for twice the bottom of the band, or its middle if lower.
func (s *sizer) shrink(b bounds) (r resize, rule string) {
	aim := min(2*s.low, s.middle())
	factor := s.shrinkage.clamp(aim - s.share)
	s.share += factor
	bytes := exact.RoundUp(uint64(float64(b.size)*factor), heap.RegionSize)
	return resize{hooks.ResizeContract, bytes, hooks.ContractScavengeRatioTooLow},
		"The nursery of {size} offers {change} back: scavenging takes only {share} of the time, below {low}."
}

func (s *sizer) whyKeep(b bounds) (rule string) {
	switch {
	case s.share > s.high && s.growth.Most == 0:
		return "The nursery stays at {size}: scavenging takes {share} of the time, above {high}, but the options forbid it to grow."
	case s.share < s.low && s.shrinkage.Most == 0:
		return "The nursery stays at {size}: scavenging takes only {share} of the time, but the options forbid it to shrink."
	case s.share > s.high:
		return "The nursery stays at {size}: scavenging takes {share} of the time, above {high}, but it has no room to grow."
	case s.share < s.low && b.excess > 0:
		return "The nursery stays at {size}: scavenging takes only {share} of the time, " +
			"but the end that it would give up holds the survivors."
	case s.share < s.low:
		return "The nursery stays at {size}, its minimum, though scavenging takes only {share} of the time."
	default:
		return "The nursery stays at {size}: scavenging takes {share} of the time, within the {low} to {high} aimed for."
	}
}

// force is the fault switch: five steps up, five steps down, and again. It waits at a limit.
//
// Upstream: MM_MemorySubSpaceSemiSpace::performResize.
func (s *sizer) force(b bounds) (resize, vm.Decision) {
	var r resize
	rule := "The nursery stays at {size}: a fault switch would resize it, but it is at its limit."
	switch {
	case s.forced < forcedSteps && b.room >= Granule:
		r = resize{hooks.ResizeExpand, Granule, hooks.ExpandForcedNursery}
		rule = "The nursery of {size} asks for {change} more, because a fault switch forces it to."
	case s.forced >= forcedSteps && b.excess >= Granule:
		r = resize{hooks.ResizeContract, Granule, hooks.ContractForcedNursery}
		rule = "The nursery of {size} offers {change} back, because a fault switch forces it to."
	}
	if r.bytes != 0 {
		s.forced = (s.forced + 1) % (2 * forcedSteps)
	}
	return r, vm.Decide("nursery size", r.outcome(), rule, vm.Bytes("size", b.size), vm.Bytes("change", r.bytes)).
		RoutineIf(r.bytes == 0)
}
