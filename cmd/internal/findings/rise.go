package findings

import (
	"math"
	"slices"
)

const (
	// minSpacing is the share of a rise that must lie between two points for them to count apart.
	minSpacing = 0.01
	// The empty heap counts double, since the line of a program with a start-up misses it. A rough point counts half.
	originWeight = 2
	roughWeight  = 0.5
	// minLateSlope is the share of its slope that a rise must keep to its end, as a start-up does not.
	minLateSlope = 0.75
	// minLastSlope is the same for the last tenth, where noise weighs more.
	minLastSlope = 0.3
	// minTailPoints is how many points can show that by themselves.
	minTailPoints = 4
)

// rise is a stretch of two or more points along a rising line. It may begin with the empty heap of the run's start.
type rise struct {
	points []point
	slope  float64
}

func (r rise) first() point { return r.points[0] }

func (r rise) last() point { return r.points[len(r.points)-1] }

func (r rise) length() float64 { return r.last().progress - r.first().progress }

func (r rise) growth() float64 { return float64(r.slope * r.length()) }

// widestGap is the largest share of the rise that lies between two points.
func (r rise) widestGap() float64 {
	var gap float64
	for i := 1; i < len(r.points); i++ {
		gap = max(gap, r.points[i].progress-r.points[i-1].progress)
	}
	return ratio(gap, r.length())
}

// support weighs some of the rise's points. Collections that follow at once, as the two of a System.gc() do, are one.
func (r rise) support(points []point) float64 {
	var support float64
	counted := math.Inf(-1)
	for _, p := range points {
		if p.progress-counted < minSpacing*r.length() {
			continue
		}
		counted = p.progress
		switch {
		case p.isOrigin():
			support += originWeight
		case p.rough:
			support += roughWeight
		default:
			support++
		}
	}
	return support
}

// startsOnAPlateau reports whether the first half of the rise has several points, and all lie well above its line.
// The line then only passes under steady data, from the empty heap or a chance low to a chance high.
func (r rise) startsOnAPlateau(all []point, fit line, tolerance float64) bool {
	early := slices.DeleteFunc(slices.Clone(all), func(p point) bool {
		return p.progress <= r.first().progress || p.progress > r.first().progress+r.length()/2
	})
	return len(early) >= 2 && len(fit.near(early, tolerance*r.growth())) == 0
}

// lasts reports whether the rise still climbs in its last half, quarter and tenth, or all along its last eighth.
// The second serves where noise lifts the point from which the first measures.
func (r rise) lasts() bool {
	climbs := func(l line) bool { return l.slope >= minLateSlope*r.slope }
	if tail := r.tail(0.125); len(tail) >= minTailPoints && climbs(lineUnder(tail)) {
		return true
	}
	over := func(part float64) line { return through(r.tail(part)[0], r.last()) }
	return climbs(over(0.5)) && climbs(over(0.25)) && over(0.1).slope >= minLastSlope*r.slope
}

// tail returns the fewest points at the end that cover a part of the rise.
func (r rise) tail(part float64) []point {
	from := len(r.points) - 2
	for from > 0 && r.last().progress-r.points[from].progress < part*r.length() {
		from--
	}
	return r.points[from:]
}

// evidence picks collections from all along the rise.
func (r rise) evidence() []Evidence {
	points := r.points
	if r.first().isOrigin() {
		points = points[1:]
	}
	shown := make([]Evidence, min(len(points), maxEvidence))
	for i := range shown {
		p := points[i*(len(points)-1)/max(len(shown)-1, 1)]
		shown[i] = p.at.evidence(size(p.bytes) + " remained")
	}
	return shown
}
