package global

import (
	"math"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

const (
	// The first guess is that this share of tenure is live (INITIAL_OLD_AREA_LIVE_PART_FACTOR), and that
	// this share of that has to be traced (INITIAL_OLD_AREA_NON_LEAF_FACTOR).
	firstLiveShare, firstTracedShare = 0.7, 0.4
	// tracingWeight is what the old value keeps in the averages of tracing (LIVE_PART_HISTORY_WEIGHT,
	// NON_LEAF_HISTORY_WEIGHT and BYTES_TRACED_IN_PASS_1_HISTORY_WEIGHT).
	tracingWeight = 0.8
	// cleaningWeight is the same for card cleaning (CARD_CLEANING_HISTORY_WEIGHT).
	cleaningWeight = 0.7
)

// The bytes cleaned for each byte traced, in the first pass and the second. A lower level makes a
// longer cycle, in which more cards are dirtied.
var (
	// The first guess (INITIAL_CARD_CLEANING_FACTOR_PASS1_1 and its like).
	firstCleaningRatio = [2]byLevel{{0.5, 0.05, 0.05}, {0.1, 0.01, 0.01}}
	// The most that is believed (MAX_CARD_CLEANING_FACTOR_PASS1_1 and its like).
	mostCleaningRatio = [2]byLevel{{0.8, 0.2, 0.2}, {0.5, 0.1, 0.1}}
)

// forecast is how much work the next concurrent cycle will be, learned from the cycles before.
type forecast struct {
	traced, cleaned perPass // the expected bytes

	// The shares give a new forecast when the bytes of earlier cycles are no guide, as after a resize.
	liveShare         float32    // of tenure
	tracedShare       float32    // of what is live
	firstPassShare    float32    // of what is traced
	cleaningRatio     [2]float32 // bytes cleaned in each pass, for each byte traced
	mostCleaningRatio [2]float32
}

// newForecast has the first guesses of the shares.
//
// Upstream: MM_ConcurrentGCIncrementalUpdate::initialize.
func newForecast(s ConcurrentMark) forecast {
	f := forecast{liveShare: firstLiveShare, tracedShare: firstTracedShare, firstPassShare: 1}
	for pass := range max(s.CardPasses, 1) {
		f.cleaningRatio[pass] = firstCleaningRatio[pass].at(s.Level)
		f.mostCleaningRatio[pass] = mostCleaningRatio[pass].at(s.Level)
	}
	return f
}

// tracingFor is the bytes to trace that the shares give for a tenure of that size.
func (f *forecast) tracingFor(size uint64) uint64 {
	return uint64(float32(float32(size)*f.liveShare) * f.tracedShare)
}

// splitPasses gives a share of the bytes to the first pass, and the rest to the second.
func splitPasses(bytes uint64, firstShare float32) perPass {
	first := scale(bytes, firstShare)
	return perPass{first, exact.Excess(bytes, first)}
}

// estimate expects the work that the shares give for a tenure of that size.
//
// Upstream: MM_ConcurrentGCIncrementalUpdate::tuneToHeap.
func (f *forecast) estimate(size uint64) {
	bytes := f.tracingFor(size)
	f.traced = splitPasses(bytes, f.firstPassShare)
	f.cleaned = perPass{scale(bytes, f.cleaningRatio[0]), scale(bytes, f.cleaningRatio[1])}
}

// estimateInCycle is estimate for the middle of a cycle. It takes each pass's cleaning from the
// tracing of that pass alone.
//
// Upstream: MM_ConcurrentGCIncrementalUpdate::adjustTraceTarget.
func (f *forecast) estimateInCycle(size uint64) {
	f.traced = splitPasses(f.tracingFor(size), f.firstPassShare)
	f.cleaned = perPass{scale(f.traced[0], f.cleaningRatio[0]), scale(f.traced[1], f.cleaningRatio[1])}
}

// blend takes the sample part/whole, but at most limit, into an average. An empty whole is no sample.
func blend(average float32, part, whole uint64, limit, weight float32) float32 {
	if whole == 0 {
		return average
	}
	return exact.Average32(average, min(float32(part)/float32(whole), limit), weight)
}

// learnShares updates the shares from a cycle that got as far as reached, and the tenure that it left.
//
// Upstream: MM_ConcurrentGC::updateTuningStatistics.
// Upstream: MM_ConcurrentGCIncrementalUpdate::updateTuningStatisticsInternal.
func (f *forecast) learnShares(reached hooks.ConcurrentState, done *scannedBytes, size, free uint64) {
	const noLimit = math.MaxFloat32
	finished := reached >= hooks.ConcurrentExhausted
	live := size - free
	allTraced := done.traced()
	if !finished {
		allTraced += done.finalTraced
	}
	f.liveShare = blend(f.liveShare, live, size, noLimit, tracingWeight)
	f.tracedShare = blend(f.tracedShare, allTraced, live, noLimit, tracingWeight)
	if reached == hooks.ConcurrentCleanTrace {
		return // cleaning that was cut short says nothing of the passes
	}
	traced, cleaned := done.byPass()
	for pass, most := range f.mostCleaningRatio {
		if finished {
			f.cleaningRatio[pass] = blend(f.cleaningRatio[pass], cleaned[pass], done.traced(), most, cleaningWeight)
		} else { // cleaning never began, so assume the worst
			f.cleaningRatio[pass] = exact.Average32(f.cleaningRatio[pass], most, cleaningWeight)
		}
	}
	f.firstPassShare = blend(f.firstPassShare, max(traced[0], 1), max(done.traced(), 1), noLimit, tracingWeight)
}

// learnWork updates the expected bytes from a cycle that got as far as reached. A finished cycle is
// averaged in. One that was halted while cleaning replaces the forecast, its pause included.
//
// Upstream: MM_ConcurrentGCIncrementalUpdate::tuneToHeap.
func (f *forecast) learnWork(reached hooks.ConcurrentState, done *scannedBytes, size uint64) {
	switch {
	case reached >= hooks.ConcurrentExhausted:
		traced, cleaned := done.byPass()
		for pass := range traced {
			f.traced[pass] = uint64(exact.Average32(float32(f.traced[pass]), float32(traced[pass]), tracingWeight))
			f.cleaned[pass] = uint64(exact.Average32(float32(f.cleaned[pass]), float32(cleaned[pass]), cleaningWeight))
		}
	case reached == hooks.ConcurrentCleanTrace:
		firstCleaningShare := float32(1)
		if f.cleaningRatio[1] > 0 {
			firstCleaningShare = f.cleaningRatio[0] / (f.cleaningRatio[0] + f.cleaningRatio[1])
		}
		f.traced = splitPasses(done.traced()+done.afterHalt+done.finalTraced, f.firstPassShare)
		f.cleaned = splitPasses(done.cleaned()+done.finalCleaned, firstCleaningShare)
	default:
		f.estimate(size)
	}
}
