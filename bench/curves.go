package bench

import (
	"time"

	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/exact"
)

// curves are what the plots need of a run. All runs are sampled at the same places, so that seeds can be averaged.
type curves struct {
	MMU       []float64 `json:"mmu"`
	Pauses    []float64 `json:"pausesNs,omitempty"`
	Latencies []float64 `json:"latenciesNs,omitempty"`
}

// The MMU curve covers windows from 10 µs to 1000 s, and a distribution the percentiles from 0 to 99.99.
const (
	pointsPerDecade = 10
	shortestWindow  = 10 * time.Microsecond
	windowPoints    = 8*pointsPerDecade + 1
	tailPoints      = 4*pointsPerDecade + 1
)

// decades is the factor by which point i of a curve lies beyond the first.
func decades(i int) float64 { return exact.Pow(10, float64(i)/pointsPerDecade) }

func windowAt(i int) float64 { return float64(shortestWindow) * decades(i) }

// percentileOf is the percentile that one sample in so many exceeds.
func percentileOf(oneIn float64) float64 { return 100 - 100/oneIn }

func curvesOf(timeline *stats.Timeline, pauses, latencies *stats.Distribution) curves {
	c := curves{Pauses: tailOf(pauses), Latencies: tailOf(latencies)}
	for i := range windowPoints {
		c.MMU = append(c.MMU, rounded(timeline.MMU(time.Duration(windowAt(i))).Utilisation()))
	}
	return c
}

func tailOf(d *stats.Distribution) (tail []float64) {
	if d.Count() == 0 {
		return nil
	}
	for i := range tailPoints {
		tail = append(tail, float64(d.Percentile(percentileOf(decades(i)))))
	}
	return tail
}
