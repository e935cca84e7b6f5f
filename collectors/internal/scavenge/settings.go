package scavenge

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/heapsim/heapsim/internal/exact"
)

// Settings tune the nursery. Sizes are in bytes. Start from [DefaultSettings].
type Settings struct {
	// Minimum is the nursery's first size too. Both are rounded down to 128 KiB. A Maximum of 0
	// is a quarter of the heap, and a Minimum of 0 is the Maximum.
	Minimum, Maximum uint64
	// Resizable lets the size follow the share of time spent scavenging, which is to stay between
	// TimeLow and TimeHigh percent.
	Resizable         bool
	TimeLow, TimeHigh int
	// Growth and Shrinkage bound one change of the size.
	Growth, Shrinkage PercentRange
	// Tilted lets allocate space take between TiltMin and TiltMax percent of the nursery.
	Tilted           bool
	TiltMin, TiltMax int
	Strategies       Strategy
	// TenureAge is the fixed age and the first adaptive one. Zero leaves them to their defaults.
	TenureAge int
	// SurvivorFill is how full survivor space should be. The adaptive age rises below it, and falls above it.
	SurvivorFill PercentRange
	// RememberedStep is how the remembered set grows, and RememberedLimit how far; 0 is no limit.
	RememberedStep, RememberedLimit uint64
	// MaxScavenges, unless 0, is the most scavenges between two global collections.
	MaxScavenges uint64
	// Concurrent scavenges while the program runs, on BackgroundThreads. Zero threads means a
	// quarter of the GC threads.
	Concurrent        bool
	BackgroundThreads int
	// ConcurrentSlack is bytes of survivor space that are kept for a burst of allocation during such a scavenge.
	ConcurrentSlack uint64
	// AdaptiveThreads lets a scavenge use fewer GC threads if those of the last one mostly waited.
	AdaptiveThreads bool
	// ForceBackOut backs out of every third scavenge. ForceResize grows and shrinks the nursery in turn.
	ForceBackOut, ForceResize bool
}

// PercentRange is a lower and an upper bound, in percent.
type PercentRange struct{ Least, Most int }

// clamp holds a share, from 0 to 1, within the range. The upper bound wins over the lower.
func (r PercentRange) clamp(share float64) float64 {
	return min(max(share, float64(r.Least)/100), float64(r.Most)/100)
}

func (r PercentRange) valid() bool { return min(r.Least, r.Most) >= 0 && max(r.Least, r.Most) <= 100 }

// The bounds on allocate space's share of the nursery, in percent.
const leastTilt, mostTilt = 50, 90

// DefaultSettings are OpenJ9's defaults, for a nursery of fixed size.
func DefaultSettings() Settings {
	return Settings{
		Resizable: true, TimeLow: 1, TimeHigh: 5,
		Growth: PercentRange{0, 100}, Shrinkage: PercentRange{0, 50}, SurvivorFill: PercentRange{10, 30},
		Tilted: true, TiltMin: leastTilt, TiltMax: mostTilt,
		Strategies: Adaptive | Lookback | History, RememberedStep: 4096, AdaptiveThreads: true,
	}
}

// resolve fills in the sizes that follow from the maximum heap, and checks the rest.
func (s *Settings) resolve(maxHeap uint64) error {
	s.Maximum = exact.RoundDown(cmp.Or(s.Maximum, max(maxHeap/4, s.Minimum, 2*MinSemispace)), Granule)
	s.Minimum = exact.RoundDown(cmp.Or(s.Minimum, s.Maximum), Granule)
	switch {
	case s.Minimum < 2*MinSemispace || s.Minimum > s.Maximum || s.Minimum >= maxHeap:
		return fmt.Errorf("a nursery of %d to %d bytes must be at least 512 KiB, and leave room in a heap of %d bytes", s.Minimum, s.Maximum, maxHeap)
	case s.TiltMin < leastTilt || s.TiltMin > s.TiltMax || s.TiltMax > mostTilt:
		return errors.New("the tilt must rise from TiltMin to TiltMax, within 50 to 90 percent")
	case s.TimeLow < 0 || s.TimeLow > s.TimeHigh:
		return errors.New("the share of time spent scavenging must rise from TimeLow to TimeHigh")
	case !s.Growth.valid() || !s.Shrinkage.valid() || !s.SurvivorFill.valid():
		return errors.New("the percentages in Growth, Shrinkage and SurvivorFill must be from 0 to 100")
	case s.TenureAge < 0 || s.TenureAge > MaxAge:
		return fmt.Errorf("the tenure age must be at most %d", MaxAge)
	}
	return nil
}
