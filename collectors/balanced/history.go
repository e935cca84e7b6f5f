package balanced

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

// A weight is the share that a running average keeps against each new sample. A higher one is
// steadier, and slower to follow a change in the program.
const (
	pauseWeight        = 0.5  // Upstream: MM_SchedulingDelegate::calculateGlobalMarkIncrementTimeMillis.
	intervalWeight     = 0.5  // Upstream: MM_SchedulingDelegate::partialGarbageCollectStarted.
	overheadWeight     = 0.5  // Upstream: MM_SchedulingDelegate::calculatePartialGarbageCollectOverhead.
	copyingWeight      = 0.5  // Upstream: MM_SchedulingDelegate::copyForwardCompleted.
	edenSurvivalWeight = 0.5  // Upstream: MM_SchedulingDelegate::updateSurvivalRatesAfterCopyForward.
	consumptionWeight  = 0.8  // Upstream: MM_SchedulingDelegate::measureConsumptionForPartialGC.
	globalScanWeight   = 0.5  // Upstream: MM_SchedulingDelegate::globalMarkIncrementCompleted.
	partialScanWeight  = 0.95 // Upstream: MM_SchedulingDelegate::partialGarbageCollectCompleted.
)

// firstPhasePauses is the cost of a global mark phase, in partial collections, until one has been measured.
//
// Upstream: MM_SchedulingDelegate::calculateGlobalMarkOverhead.
const firstPhasePauses = 5

// history is the measurements from which collections are planned.
type history struct {
	partials    partialTimes
	copying     copyHistory
	consumption consumption
	scanRate    scanRate
	liveSet     liveSet
	markPhase   phaseHistory
}

func newHistory(s *Settings) history {
	return history{
		partials:  partialTimes{overheadPercent: float64(s.Eden.MaxTime)},
		copying:   copyHistory{edenSurvival: 1},
		liveSet:   liveSet{occupancyTrend: 1},
		markPhase: phaseHistory{partialsBefore: 1},
	}
}

// markPhaseEnded notes the end of a global mark phase.
//
// Upstream: MM_SchedulingDelegate::globalMarkPhaseCompleted.
func (h *history) markPhaseEnded() {
	h.liveSet.beforeSweep = h.liveSet.bytes
	h.markPhase.partialsBefore = h.markPhase.partialsSince
	h.markPhase.justEnded = true
	h.markPhase.copyAborted = false
	h.consumption.measurable = false
}

// partialTimes is how long partial collections take, and how often they come.
type partialTimes struct {
	averagePause    float64 // in nanoseconds
	averageInterval float64 // in nanoseconds, from the start of one to the start of the next
	overheadPercent float64 // the average percent of the time that they take
	lastStart       time.Duration
	lastPause       time.Duration
}

func (t *partialTimes) measured() bool { return t.averageInterval > 0 && t.averagePause > 0 }

// started takes in the start of a partial collection.
//
// Upstream: MM_SchedulingDelegate::partialGarbageCollectStarted.
func (t *partialTimes) started(now time.Duration) {
	if t.lastStart != 0 {
		t.averageInterval = exact.Average(t.averageInterval, float64(now-t.lastStart), intervalWeight)
	}
	t.lastStart = now
	if t.measured() {
		t.overheadPercent = exact.Average(t.overheadPercent, 100*t.averagePause/t.averageInterval, overheadWeight)
	}
}

// ended takes in its end.
//
// Upstream: MM_SchedulingDelegate::calculateGlobalMarkIncrementTimeMillis.
func (t *partialTimes) ended(now time.Duration) {
	t.lastPause = now - t.lastStart
	if t.averagePause == 0 {
		t.averagePause = float64(t.lastPause)
	}
	t.averagePause = exact.Average(t.averagePause, float64(t.lastPause), pauseWeight)
}

// copyHistory is what the traces of partial collections find. Its numbers are averages.
type copyHistory struct {
	// latestCopied is false if the latest partial collection marked everything in place.
	latestCopied    bool
	copiedBytes     float64
	discardedBytes  float64 // of survivor space, in pieces too small to use
	survivorRegions float64
	edenSurvival    float64 // the share of eden that survives
}

// traced takes in a trace whose survivors fill so many regions.
//
// Upstream: MM_SchedulingDelegate::copyForwardCompleted.
func (h *copyHistory) traced(stats *hooks.CopyForwardStats, survivorRegions int, regionSize uint64) {
	discarded := stats.Eden.DiscardedBytes + stats.Other.DiscardedBytes
	h.copiedBytes = exact.Average(h.copiedBytes, float64(totalCopied(stats).Bytes), copyingWeight)
	h.discardedBytes = exact.Average(h.discardedBytes, float64(discarded), copyingWeight)
	h.survivorRegions = exact.Average(h.survivorRegions, float64(survivorRegions), copyingWeight)
	if h.latestCopied && stats.EdenRegions > 0 {
		survived := shareOf(stats.Eden.Bytes+stats.TracedEden.Bytes, stats.EdenRegions*regionSize)
		h.edenSurvival = exact.Average(h.edenSurvival, survived, edenSurvivalWeight)
	}
}

// wastedShare is the share of survivor space that copying leaves unusable.
//
// Upstream: MM_SchedulingDelegate::getAverageEmptinessOfCopyForwardedRegions.
func (h *copyHistory) wastedShare() float64 {
	return h.discardedBytes / max(h.copiedBytes+h.discardedBytes, 1)
}

func (h *copyHistory) discardedPerCopied() float64 { return h.discardedBytes / max(h.copiedBytes, 1) }

// consumption is how fast partial collections use up the free regions for good.
type consumption struct {
	regionsPerPartial float64 // an average
	// reclaimableRegions is those that were free, or could be won back, after the latest collection.
	reclaimableRegions int
	// measurable is false for the first partial collection, and for the first after a global mark
	// phase, whose sweep would distort the average.
	measurable bool
}

// partialEnded takes in a partial collection that used up so many regions.
//
// Upstream: MM_SchedulingDelegate::measureConsumptionForPartialGC.
func (c *consumption) partialEnded(consumed, reclaimable int) {
	if c.measurable {
		c.regionsPerPartial = exact.Average(c.regionsPerPartial, float64(consumed), consumptionWeight)
	}
	c.reclaimableRegions = reclaimable
	c.measurable = true
}

// scanRate is the speed of marking, as the averages of the bytes and the nanoseconds of a mark.
type scanRate struct{ bytes, time float64 }

func (r *scanRate) known() bool { return r.bytes > 0 }

// measure takes in one mark.
//
// Upstream: MM_SchedulingDelegate::measureScanRate.
func (r *scanRate) measure(bytes uint64, took time.Duration, weight float64) {
	if bytes == 0 {
		return
	}
	if !r.known() {
		weight = 0
	}
	r.bytes = exact.Average(r.bytes, float64(bytes), weight)
	r.time = exact.Average(r.time, float64(max(took, 1)), weight)
}

// timePerByte is the nanoseconds that one thread takes to mark a byte, or 0 if that is not known.
func (r *scanRate) timePerByte() float64 {
	if !r.known() {
		return 0
	}
	return r.time / r.bytes
}

// liveSet estimates the live bytes. Only a global mark finds old garbage, so between two of them
// the figures include some.
type liveSet struct {
	bytes                   uint64 // after the latest collection
	beforeSweep, afterSweep uint64 // around the sweep for the latest global mark phase
	// occupancyTrend is the share of the growth between the last two such sweeps that proved live.
	occupancyTrend float64
}

// measure counts the bytes of objects, and those of large arrays that hold references.
//
// Upstream: MM_SchedulingDelegate::updateLiveBytesAfterPartialCollect.
func (l *liveSet) measure(regions *regionTable, arrays *largeArrays) {
	l.bytes = arrays.referenceBytes()
	for r := range regions.withObjects() {
		l.bytes += r.occupied
	}
}

// swept updates the trend, once the sweep for a global mark phase has been measured.
//
// Upstream: MM_SchedulingDelegate::calculateHeapOccupancyTrend.
func (l *liveSet) swept() {
	previous := float64(l.afterSweep)
	l.afterSweep = l.bytes
	l.occupancyTrend = 1
	if grown := float64(l.beforeSweep) - previous; grown != 0 {
		l.occupancyTrend = max((float64(l.afterSweep)-previous)/grown, 0)
	}
}

// bytesToMark is the expected work of a whole global mark: all, less the growth that is likely dead.
//
// Upstream: MM_SchedulingDelegate::calculateEstimatedGlobalBytesToScan.
func (l *liveSet) bytesToMark() float64 {
	grown := float64(exact.Excess(l.bytes, l.afterSweep))
	return float64(l.bytes) - float64(grown*(1-l.occupancyTrend))
}

// phaseHistory is what global mark phases cost, and how often they come.
type phaseHistory struct {
	// start and work are the start of the present or latest phase, and the time that it has taken.
	start, work time.Duration
	// cost is the work of the phase before that one. It is 0 until a phase has started.
	cost time.Duration
	// The partial collections since the latest phase ended, and between it and the one before.
	partialsSince, partialsBefore int
	// justEnded holds from the end of a phase to the end of the next partial collection.
	justEnded bool
	// copyAborted says that a copy-forward has aborted since the present phase became due.
	copyAborted bool
}

// started settles what the previous phase cost, given a partial collection's usual pause in nanoseconds.
//
// Upstream: MM_SchedulingDelegate::calculateGlobalMarkOverhead.
func (h *phaseHistory) started(now time.Duration, averagePause float64) {
	if h.start != 0 && h.work > 0 && h.work < now-h.start {
		h.cost = h.work
	} else if h.cost == 0 {
		h.cost = time.Duration(firstPhasePauses * averagePause)
	}
	h.start = now
	h.work = 0
}

// partialsPerPhase is how many partial collections there are to one global mark phase.
//
// Upstream: MM_GlobalVLHGCStats::getRepresentativePgcPerGmpCount.
func (h *phaseHistory) partialsPerPhase() float64 {
	return float64(max(h.partialsSince, h.partialsBefore, 1))
}
