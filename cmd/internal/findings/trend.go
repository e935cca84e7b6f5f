package findings

import (
	"math"
	"slices"
	"time"
)

// maxPoints bounds a [series]. More would sharpen nothing: a trend is judged to a tenth of its rise.
const maxPoints = 256

// point is the bytes that one collection left, against the program's progress.
type point struct {
	at              place
	progress, bytes float64
	// rough says that the bytes may be well above the live data.
	rough bool
	// paused is the time in pauses up to here.
	paused time.Duration
}

// isOrigin reports whether the point is the empty heap at the start of the run.
func (p point) isOrigin() bool { return p.progress == 0 && p.bytes == 0 }

// series keeps the lowest point of each slice of the program's progress. The slices widen as the run goes on.
type series struct {
	points []point
	width  float64
	latest point
}

func (s *series) add(p point) {
	s.latest = p
	s.keepIfLowest(p)
	for len(s.points) > maxPoints {
		s.width = max(2*s.width, 2*p.progress/maxPoints, 1)
		all := s.points
		// Thinning in place is safe, since it writes no further than it has read.
		s.points = all[:0]
		for _, earlier := range all {
			s.keepIfLowest(earlier)
		}
	}
}

func (s *series) keepIfLowest(p point) {
	last := len(s.points) - 1
	switch {
	case last < 0 || s.slice(s.points[last]) != s.slice(p):
		s.points = append(s.points, p)
	case p.bytes < s.points[last].bytes:
		s.points[last] = p
	}
}

func (s *series) slice(p point) float64 { return math.Floor(p.progress / max(s.width, 1)) }

// floor returns the points that no later one falls below. The others hold garbage, or data that did not stay.
func (s *series) floor() []point {
	var floor []point
	for _, p := range slices.Backward(s.points) {
		if len(floor) == 0 || p.bytes <= floor[len(floor)-1].bytes {
			floor = append(floor, p)
		}
	}
	slices.Reverse(floor)
	return floor
}

// line gives bytes as a function of progress.
type line struct {
	from  point
	slope float64
}

func through(a, b point) line { return line{a, ratio(b.bytes-a.bytes, b.progress-a.progress)} }

func (l line) bytesAt(progress float64) float64 {
	return l.from.bytes + float64(l.slope*(progress-l.from.progress))
}

// lineUnder fits the highest line that lies under two or more points. What a collection leaves can only
// overstate the live data, so this is right where least squares would not be.
func lineUnder(points []point) line {
	var hull []point
	for _, p := range points {
		for len(hull) >= 2 && through(hull[len(hull)-2], hull[len(hull)-1]).bytesAt(p.progress) >= p.bytes {
			hull = hull[:len(hull)-1]
		}
		hull = append(hull, p)
	}
	middle := (points[0].progress + points[len(points)-1].progress) / 2
	edge := 1
	for edge < len(hull)-1 && hull[edge].progress < middle {
		edge++
	}
	return through(hull[edge-1], hull[edge])
}

// near returns the points that lie within some bytes of the line.
func (l line) near(points []point, bytes float64) []point {
	return slices.DeleteFunc(slices.Clone(points), func(p point) bool { return math.Abs(p.bytes-l.bytesAt(p.progress)) > bytes })
}
