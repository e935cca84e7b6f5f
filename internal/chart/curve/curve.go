// Package curve works out the points of the charts about pauses. It draws nothing, so a page that
// draws them itself needs no plotting library.
package curve

import (
	"time"

	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/exact"
)

// steps is enough for a curve to look smooth.
const steps = 80

// Point is a place in a chart.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// MMU is the minimum mutator utilisation in percent (Y), for windows (X) from shortest to longest.
func MMU(timeline *stats.Timeline, shortest, longest time.Duration) []Point {
	points := make([]Point, steps+1)
	for i := range points {
		window := float64(shortest) * exact.Pow(float64(longest)/float64(shortest), float64(i)/steps)
		points[i] = Point{window, 100 * timeline.MMU(time.Duration(window)).Utilisation()}
	}
	return points
}

// Cumulative is a staircase of the percent of the samples (Y) that are no longer than a time (X).
func Cumulative(samples *stats.Distribution) []Point {
	var points []Point
	for i := range steps + 1 {
		percent := 100 * float64(i) / steps
		length := float64(max(samples.Percentile(percent), 1)) // a logarithmic axis has no 0
		if i > 0 {
			points = append(points, Point{length, points[len(points)-1].Y})
		}
		points = append(points, Point{length, percent})
	}
	return points
}
