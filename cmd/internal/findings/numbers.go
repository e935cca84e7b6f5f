package findings

import (
	"math"
	"strings"
	"time"

	"github.com/heapsim/heapsim/internal/units"
)

// A damaged log can hold any number, so sums here stop at their limit and do not wrap.

func sum(a, b uint64) uint64 { return a + min(b, math.MaxUint64-a) }

func excess(a, b uint64) uint64 { return a - min(a, b) }

// longer adds to a total that is not negative. A negative time adds nothing.
func longer(total, more time.Duration) time.Duration {
	return total + min(max(more, 0), math.MaxInt64-total)
}

// ratio is 0 if there is no whole.
func ratio[T uint64 | time.Duration | float64](part, whole T) float64 {
	if whole <= 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// figure rounds a number for [Finding.Figures].
func figure[T uint64 | float64](value T) int64 {
	const most = 1 << 62
	if value > 0 {
		return int64(math.Round(float64(min(value, most))))
	}
	return 0
}

func percent[T uint64 | time.Duration | float64](part, whole T) int64 {
	return figure(100 * ratio(part, whole))
}

func size[T uint64 | float64](bytes T) string { return units.FormatSize(uint64(figure(bytes))) }

func span(d time.Duration) string { return units.FormatDuration(d) }

// count writes a number and a regular noun.
func count(n uint64, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return units.FormatCount(n) + " " + noun
}
