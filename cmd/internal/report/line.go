package report

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"
)

// maxPoints bounds a line, which still has several to a pixel.
const maxPoints = 8000

// point is a time and a number of bytes.
type point [2]uint64

func (p point) time() time.Duration { return time.Duration(p[0]) }

func byBytes(a, b point) int { return cmp.Compare(a[1], b[1]) }

// line is bytes against time. As it fills up, it keeps only the least and the most in each of ever
// longer steps of time, so no peak or trough is lost.
type line struct {
	points []point
	step   time.Duration // 0 while every point is kept
}

func (l *line) add(at int64, bytes uint64) {
	l.points = append(l.points, point{uint64(at), bytes})
	if len(l.points) <= maxPoints {
		return
	}
	l.step = max(l.step, time.Microsecond)
	l.keepExtremes()
	// Some room is left, so that the next point does not bring this work back.
	for len(l.points) > maxPoints*3/4 {
		l.step *= 2
		l.keepExtremes()
	}
}

func (l *line) keepExtremes() {
	kept := make([]point, 0, maxPoints+1)
	for rest := l.points; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].time()/l.step == rest[0].time()/l.step {
			count++
		}
		kept = append(kept, extremes(rest[:count])...)
		rest = rest[count:]
	}
	l.points = kept
}

// extremes returns the lowest and the highest of some points, in their order.
func extremes(points []point) []point {
	if len(points) <= 2 {
		return points
	}
	lowest := slices.Index(points, slices.MinFunc(points, byBytes))
	highest := slices.Index(points, slices.MaxFunc(points, byBytes))
	if lowest == highest {
		return []point{points[0], points[len(points)-1]}
	}
	return []point{points[min(lowest, highest)], points[max(lowest, highest)]}
}

// MarshalJSON writes the points alone.
func (l *line) MarshalJSON() ([]byte, error) { return json.Marshal(append([]point{}, l.points...)) }
