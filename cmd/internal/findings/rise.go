package findings

import "slices"

// These tell a leak from noise, and from a program that builds its data and then holds it steady.
const (
	// A rise needs minRisePoints within riseTolerance of its growth from a line, and no gap between them over maxGap of its length.
	minRisePoints = 3
	riseTolerance = 0.1
	maxGap        = 0.65
	// It must add minGrowthBytes, and minGrowth of the live data. With manyRisePoints, minSlowGrowth is enough.
	minGrowthBytes = 128 << 10
	minGrowth      = 0.2
	minSlowGrowth  = 0.03
	manyRisePoints = 16
	// It must cover minCover of the run, or minLateCover with manyRisePoints.
	minCover     = 0.4
	minLateCover = 0.1
	// Its last parts must keep minLateSlope of its slope.
	minLateSlope = 0.6
	// A program that keeps buildingShare of all that it allocates is loading its data.
	buildingShare = 0.9
)

// Without collections of the whole heap, old garbage looks like live data. So the bar is higher.
const (
	minYoungCollections = 5
	suspectTolerance    = 0.04
	// The first collection may leave at most maxFirstExcess times what the line gives it.
	maxFirstExcess = 1.5
	// The growth must fill minSuspectShare of the largest heap, with at most maxSuspectSlope of what is allocated.
	minSuspectShare = 0.1
	maxSuspectSlope = 0.6
	// Under balanced, what survived eden must be within this factor of the growth.
	maxSurvivorMismatch = 1.6
)

// rise is a stretch of points along a rising line. It may begin with the empty heap of the run's start.
type rise struct {
	points []point
	slope  float64
}

func (r rise) length() float64 { return r.points[len(r.points)-1].progress - r.points[0].progress }

func (r rise) growth() float64 { return r.slope * r.length() }

func (r rise) collections() []point {
	if r.points[0].bytes == 0 {
		return r.points[1:]
	}
	return r.points
}

// origin is the empty heap. It lies on the line only if the program leaked from the start.
func (l *leak) origin() point { return point{at: place{time: l.run.first}} }

// confirmedRise returns the longest rise that lasts to the last collection of the whole heap.
func (l *leak) confirmedRise() (rise, bool) {
	floor := slices.Insert(l.live.floor(), 0, l.origin())
	for start := 0; start+minRisePoints <= len(floor); start++ {
		if r, ok := l.riseAlong(floor[start:]); ok {
			return r, true
		}
	}
	return rise{}, false
}

func (l *leak) riseAlong(points []point) (rise, bool) {
	fit := lineUnder(points)
	whole := rise{points, fit.slope}
	tolerance := riseTolerance * whole.growth()
	r := rise{fit.near(points, tolerance), fit.slope}
	if len(r.points) < minRisePoints || r.points[0] != points[0] || r.length() < whole.length()*(1-riseTolerance) || !r.isEven() {
		return r, false
	}
	if !l.isLarge(r) {
		return r, false
	}
	if l.exhaustion.failures > 0 {
		return r, true
	}
	// The heap never holds less than is live, so a later collection of any kind can show that the rise has ended.
	refuted := l.used.latest.bytes < fit.bytesAt(l.used.latest.progress)-tolerance
	loading := !l.collections.metronome && r.slope >= buildingShare
	return r, !refuted && !loading && whole.lasts()
}

func (r rise) isEven() bool {
	for i := 1; i < len(r.points); i++ {
		if r.points[i].progress-r.points[i-1].progress > maxGap*r.length() {
			return false
		}
	}
	return true
}

func (l *leak) isLarge(r rise) bool {
	growth, cover := minGrowth, minCover
	if len(r.points) >= manyRisePoints {
		growth, cover = minSlowGrowth, minLateCover
	}
	if l.exhaustion.failures > 0 {
		cover = 0
	}
	live := r.points[len(r.points)-1].bytes
	return r.growth() >= max(minGrowthBytes, growth*live) && r.length() >= cover*l.used.latest.progress
}

// lasts reports whether the last half, quarter and tenth of the rise still climb.
func (r rise) lasts() bool {
	last := r.points[len(r.points)-1]
	for _, part := range []float64{0.5, 0.25, 0.1} {
		from := len(r.points) - 2
		for from > 0 && last.progress-r.points[from].progress < part*r.length() {
			from--
		}
		if through(r.points[from], last).slope < minLateSlope*r.slope {
			return false
		}
	}
	return true
}

// suspectedRise judges a run by its young collections. It looks for use that grows along one line from the empty heap.
// Then nothing that survived one collection died in a later one, and there was no start-up after which growth slowed.
func (l *leak) suspectedRise() (rise, bool) {
	points := slices.Insert(slices.Clone(l.used.points), 0, l.origin())
	if l.young < minYoungCollections || len(points) <= minYoungCollections {
		return rise{}, false
	}
	first, last := points[1], points[len(points)-1]
	fit := through(points[0], last)
	r := rise{points, through(first, last).slope}
	straight := len(fit.near(points, suspectTolerance*last.bytes)) == len(points) &&
		first.bytes <= maxFirstExcess*fit.bytesAt(first.progress)
	large := r.growth() >= max(minGrowthBytes, minSuspectShare*float64(l.run.maxHeap))
	if l.survivors > 0 {
		// Balanced rounds use up to regions, so the survivors give the better slope.
		kept := ratio(float64(l.survivors), l.used.latest.progress)
		straight = straight && max(kept, r.slope) <= maxSurvivorMismatch*min(kept, r.slope)
		r.slope = min(r.slope, kept)
	}
	return r, straight && large && r.slope <= maxSuspectSlope
}
