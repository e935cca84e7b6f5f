package findings

import (
	"slices"

	"github.com/heapsim/heapsim/hooks"
)

// Until the whole heap is traced, old garbage looks like live data. So these demands are higher.
const (
	minYoungCollections = 5
	// suspectTolerance is how far any collection may lie from the line, as a share of the growth.
	suspectTolerance = 0.04
	// maxFirstExcess bounds what the first collection left, as a multiple of what the line gives it.
	maxFirstExcess = 1.5
	// youngBytes is allowed beside both, for objects about to die and the unused ends of copy caches.
	youngBytes = 128 << 10
	// minSuspectShare is the least growth, as a share of the largest heap.
	minSuspectShare = 0.1
	// maxSurvivorMismatch bounds the factor between the growth and what survived eden, under balanced.
	maxSurvivorMismatch = 1.6
)

// suspectedRise judges a run by its young collections. It looks for use that grows along one line from the empty heap.
// Then what survived one collection also survived the later ones, and there was no start-up after which growth slowed.
func (l *leak) suspectedRise() (rise, bool) {
	if l.young < minYoungCollections || len(l.used.points) < minYoungCollections {
		return rise{}, false
	}
	points := slices.Insert(slices.Clone(l.used.points), 0, l.origin())
	first, last := points[1], points[len(points)-1]
	fit := through(points[0], last)
	r := rise{points, through(first, last).slope}
	straight := len(fit.near(points, float64(suspectTolerance*last.bytes)+youngBytes)) == len(points) &&
		first.bytes <= max(maxFirstExcess*fit.bytesAt(first.progress), fit.bytesAt(first.progress)+youngBytes)
	large := r.growth() >= max(minGrowthBytes, minSuspectShare*float64(l.run.maxHeap))
	if l.run.family == hooks.FamilyBalanced {
		// Use is rounded up to regions, so the survivors give the better slope.
		kept := ratio(float64(l.survivors), l.used.latest.progress)
		straight = straight && max(kept, r.slope) <= maxSurvivorMismatch*min(kept, r.slope)
		r.slope = min(r.slope, kept)
	}
	return r, straight && large && r.slope <= maxKeptShare
}
