package chart

import (
	"strconv"
	"time"

	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/exact"
)

// curvePoints is enough for a curve to look smooth.
const curvePoints = 80

// TimeAxis is a logarithmic axis of nanoseconds.
func TimeAxis(label string) Axis {
	return Axis{Label: label, Log: true, Format: func(ns float64) string { return time.Duration(ns + 0.5).String() }}
}

// PercentAxis is an axis from 0 to 100.
func PercentAxis(label string) Axis {
	return Axis{Label: label, Include: []float64{0, 100}, Format: func(p float64) string { return strconv.FormatFloat(p, 'g', 4, 64) + "%" }}
}

// MMU is the minimum mutator utilisation in percent, for windows from shortest to longest.
func MMU(timeline *stats.Timeline, shortest, longest time.Duration) []Point {
	points := make([]Point, curvePoints+1)
	for i := range points {
		window := float64(shortest) * exact.Pow(float64(longest)/float64(shortest), float64(i)/curvePoints)
		points[i] = Point{window, 100 * timeline.MMU(time.Duration(window)).Utilisation()}
	}
	return points
}

// Cumulative is the percent of the samples (Y) that are no longer than a time (X).
func Cumulative(samples *stats.Distribution) []Point {
	var points []Point
	for i := range curvePoints + 1 {
		percent := 100 * float64(i) / curvePoints
		at := float64(max(samples.Percentile(percent), 1))
		if i > 0 {
			points = append(points, Point{at, points[len(points)-1].Y})
		}
		points = append(points, Point{at, percent})
	}
	return points
}
