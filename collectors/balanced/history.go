package balanced

import (
	"time"

	"github.com/heapsim/heapsim/heap"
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
		liveSet:   liveSet{referenceShare: 1},
		markPhase: phaseHistory{partialsBefore: 1},
	}
}

// markPhaseEnded notes the end of a global mark phase.
//
// Upstream: MM_SchedulingDelegate::globalMarkPhaseCompleted.
func (h *history) markPhaseEnded() {
	h.markPhase.partialsBefore = h.markPhase.partialsSince
	h.markPhase.justEnded = true
	h.markPhase.needsSweep = true
	h.markPhase.copyAborted = false
	h.consumption.reclaimable.byAll = 0 // the sweep that is due would distort the next sample
}

// partialTimes is how long partial collections take, and how often they come.
type partialTimes struct {
	// These pauses are in whole milliseconds, as upstream's are. So a shorter one counts as 0.
	averagePause, lastPause time.Duration
	averageInterval         float64 // in nanoseconds, from the start of one to the start of the next
	overheadPercent         float64 // the average percent of the time that they take
	lastStart               time.Duration
	// everCounted says that some pause has not counted as 0.
	everCounted bool
}

func (t *partialTimes) measured() bool { return t.averageInterval > 0 && t.averagePause > 0 }

// pauseForOverhead is the pause from which the overhead is sampled, or 0 for no sample.
//
// Upstream takes no sample while the average is 0. If the pauses have been longer, that leaves the
// overhead high, and eden would grow for ever. A real VM is freed from this whenever a page fault or the
// like takes one pause over a millisecond. Simulated pauses have no such scatter, so each then counts as
// the least that a real VM can sample.
func (t *partialTimes) pauseForOverhead() time.Duration {
	if t.averagePause == 0 && t.everCounted {
		return time.Millisecond
	}
	return t.averagePause
}

// started takes in the start of a partial collection.
//
// Upstream: MM_SchedulingDelegate::partialGarbageCollectStarted.
func (t *partialTimes) started(now time.Duration) {
	if t.lastStart != 0 {
		t.averageInterval = exact.Average(t.averageInterval, float64(now-t.lastStart), intervalWeight)
	}
	t.lastStart = now
	if pause := t.pauseForOverhead(); pause > 0 && t.averageInterval > 0 {
		percent := 100 * float64(pause) / t.averageInterval
		t.overheadPercent = exact.Average(t.overheadPercent, percent, overheadWeight)
	}
}

// ended takes in its end.
//
// Upstream: MM_SchedulingDelegate::calculateGlobalMarkIncrementTimeMillis.
func (t *partialTimes) ended(now time.Duration) {
	t.lastPause = wholeMillis(now - t.lastStart)
	t.everCounted = t.everCounted || t.lastPause > 0
	if t.averagePause == 0 {
		t.averagePause = t.lastPause
	}
	average := exact.Average(float64(t.averagePause), float64(t.lastPause), pauseWeight)
	t.averagePause = wholeMillis(time.Duration(average))
}

func wholeMillis(d time.Duration) time.Duration { return d.Truncate(time.Millisecond) }

// copyHistory is what the traces of partial collections find. Its numbers are averages.
type copyHistory struct {
	copiedBytes     float64
	discardedBytes  float64 // of survivor space, in pieces too small to use
	survivorRegions float64
	edenSurvival    float64 // the share of eden that survives
}

// traced takes in a trace whose survivors fill so many regions.
//
// Upstream: MM_SchedulingDelegate::copyForwardCompleted.
func (h *copyHistory) traced(stats *hooks.CopyForwardStats, survivorRegions int) {
	discarded := stats.Eden.DiscardedBytes + stats.Other.DiscardedBytes
	h.copiedBytes = exact.Average(h.copiedBytes, float64(totalCopied(stats).Bytes), copyingWeight)
	h.discardedBytes = exact.Average(h.discardedBytes, float64(discarded), copyingWeight)
	h.survivorRegions = exact.Average(h.survivorRegions, float64(survivorRegions), copyingWeight)
}

// edenCopied takes in a trace that set out to copy.
//
// Upstream: MM_SchedulingDelegate::updateSurvivalRatesAfterCopyForward.
func (h *copyHistory) edenCopied(stats *hooks.CopyForwardStats, regionSize uint64) {
	if stats.EdenRegions > 0 {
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
	// reclaimable dates from the latest collection.
	reclaimable reclaimable
}

// partialEnded takes in a partial collection that used up so many regions. It skips that sample if
// nothing was reclaimable before, as is so for the first one.
//
// Upstream: MM_SchedulingDelegate::measureConsumptionForPartialGC.
func (c *consumption) partialEnded(consumed int, now reclaimable) {
	if c.reclaimable.byAll > 0 {
		c.regionsPerPartial = exact.Average(c.regionsPerPartial, float64(consumed), consumptionWeight)
	}
	c.reclaimable = now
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
	bytes uint64 // after the latest partial collection
	// referenceShare is the share of those in objects that a mark has to read.
	referenceShare float64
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

// measureReferenceShare looks at the objects, once the sweep for a global mark phase has left only live ones.
//
// Upstream: MM_SchedulingDelegate::calculateScannableBytesRatio.
func (l *liveSet) measureReferenceShare(regions *regionTable, h *heap.Heap) {
	var all, primitive uint64
	for r := range regions.withObjects() {
		all += r.occupied
		for o := range h.Objects(r.Range) {
			if h.NumSlots(o) == 0 { // it counts as an array of numbers
				primitive += h.Footprint(o)
			}
		}
	}
	l.referenceShare = shareOf(all-primitive, all)
}

// bytesToMark is the expected work of a whole global mark. Upstream also allows for a trend in the
// live bytes, but measures it so that it never has an effect.
//
// Upstream: MM_SchedulingDelegate::calculateEstimatedGlobalBytesToScan.
func (l *liveSet) bytesToMark() uint64 { return uint64(float64(l.bytes) * l.referenceShare) }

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
	// needsSweep is the same, except that a global collection also ends it.
	needsSweep bool
	// copyAborted says that a copy-forward has aborted since the present phase became due.
	copyAborted bool
}

// started settles what the previous phase cost, given a partial collection's usual pause.
//
// Upstream: MM_SchedulingDelegate::calculateGlobalMarkOverhead.
func (h *phaseHistory) started(now, averagePause time.Duration) {
	if h.start != 0 && h.work > 0 && h.work < now-h.start {
		h.cost = h.work
	} else if h.cost == 0 {
		h.cost = firstPhasePauses * averagePause
	}
	h.start = now
	h.work = 0
}

// partialsPerPhase is how many partial collections there are to one global mark phase.
//
// Upstream: MM_GlobalVLHGCStats::getRepresentativePgcPerGmpCount.
func (h *phaseHistory) partialsPerPhase() int { return max(h.partialsSince, h.partialsBefore, 1) }
