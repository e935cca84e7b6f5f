package scavenge

import "github.com/heapsim/heapsim/internal/exact"

// The share that the old value keeps in each average.
const (
	survivingWeight = 0.6 // of what survives (calcGCStats)
	freeWeight      = 0.8 // of what is free (INITIAL_FREE_HISTORY_WEIGHT)
	tenuredWeight   = 0.9 // of what is tenured, and its deviation (TENURE_BYTES_HISTORY_WEIGHT)
)

// average blends a sample into a byte count, in the single precision that upstream uses.
func average(old, sample uint64, weight float32) uint64 {
	return uint64(exact.Average32(float32(old), float32(sample), weight))
}

// averages are what past scavenges say about the next, in bytes.
type averages struct {
	surviving        uint64 // wanted survivor space, whether or not they got it
	free             uint64 // in the nursery afterwards
	tenured          uint64 // outside the LOA
	tenuredDeviation uint64
}

// newAverages guesses at the survivors of the first scavenge.
//
// Upstream: MM_Scavenger::collectorStartup, which has both constants.
func newAverages(nursery uint64) averages {
	const survivingOneIn, mostSurvivingBytes = 8, 128 << 20
	return averages{surviving: min(nursery/survivingOneIn, mostSurvivingBytes)}
}

// learn takes the figures of a successful scavenge. The first has nothing old enough to tenure, so
// half of its survivors stand in.
//
// Upstream: MM_Scavenger::calcGCStats.
func (a *averages) learn(first bool, copied copiedBytes, toLOA, free uint64) {
	a.surviving = average(a.surviving, copied.wantedSurvivor(), survivingWeight)
	if first {
		a.free = free
		a.tenured = copied.flipped / 2
		return
	}
	tenured := copied.tenured - toLOA
	a.free = average(a.free, free, freeWeight)
	a.tenured = average(a.tenured, tenured, tenuredWeight)
	difference := float32(tenured) - float32(a.tenured)
	deviation := max(difference, -difference)
	a.tenuredDeviation = uint64(exact.Average32(float32(a.tenuredDeviation), deviation, tenuredWeight))
}
