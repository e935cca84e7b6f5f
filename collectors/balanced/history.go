package balanced

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

// The share that a running average keeps against each new sample. A higher one is steadier, and
// slower to follow a change in the program.
const (
	quick    = 0.5
	slow     = 0.8
	verySlow = 0.95
)

// history is the measurements from which collections are planned. Times are in nanoseconds.
type history struct {
	// Averages over partial collections: the time of one, from the start of one to the next, the
	// percent of the time that they take, and the share of eden that survives.
	pause, interval, overhead, edenSurvival float64
	lastPause, lastStart                    time.Duration
	// Also averages: the regions that survivors fill, the net loss of free regions, and the bytes
	// that copying moves and wastes.
	survivorRegions, consumption, copied, discarded float64
	// arrivedWork is the bytes worth moving in regions that have just reached the greatest age, and
	// arrivalWork its average.
	arrivedWork uint64
	arrivalWork float64
	// copying says how the latest partial collection worked, and reclaimable what it left, in regions.
	copying     bool
	reclaimable int
	// steady says that a collection has passed since the start or the last global mark phase, whose
	// sweep would distort consumption.
	steady bool

	// scanTime and scanBytes are averages over marks, which give the speed of marking.
	scanTime, scanBytes float64
	// The bytes in use after the latest partial collection, and around the latest global sweep.
	live, liveBeforeSweep, liveAfterSweep uint64
	// lasting is the share of recent growth that proved live.
	lasting float64

	// What the latest global mark phase found: the bytes free outside eden, those of them to keep in
	// hand, and the bytes to move for each one freed.
	freeTenure, headroom uint64
	movedPerFreed        float64
	// phaseWork is what the present or latest global mark phase has cost, and phaseCost what the one
	// before it did.
	phaseWork, phaseCost, phaseStart time.Duration
	// partials counts the partial collections since the latest phase, and lastPartials those before.
	partials, lastPartials int
	// justMarked holds from the end of a phase to the end of the next partial collection.
	justMarked, abortedInPhase bool
}

func newHistory(s *Settings) history {
	return history{overhead: float64(s.Eden.MaxTime), edenSurvival: 1, lasting: 1, lastPartials: 1}
}

func (h *history) setHeadroom(s *Settings, free uint64) {
	h.headroom = free * uint64(s.MarkPhase.HeadroomPercent) / 100
	if fixed := s.MarkPhase.Headroom; fixed != nil {
		h.headroom = *fixed
	}
}

func (h *history) partialStarted(now time.Duration) {
	if h.lastStart != 0 {
		h.interval = exact.Average(h.interval, float64(now-h.lastStart), quick)
	}
	h.lastStart = now
	if h.interval > 0 && h.pause > 0 {
		h.overhead = exact.Average(h.overhead, 100*h.pause/h.interval, quick)
	}
}

func (h *history) partialEnded(now time.Duration) {
	if h.lastPause = now - h.lastStart; h.pause == 0 {
		h.pause = float64(h.lastPause)
	}
	h.pause = exact.Average(h.pause, float64(h.lastPause), quick)
	h.arrivalWork, h.arrivedWork = exact.Average(h.arrivalWork, float64(h.arrivedWork), slow), 0
}

// traced takes in a partial collection's trace, whose survivors fill so many regions.
func (h *history) traced(stats *hooks.CopyForwardStats, survivorRegions int, regionSize uint64) {
	h.copied = exact.Average(h.copied, float64(stats.Eden.Bytes+stats.Other.Bytes), quick)
	h.discarded = exact.Average(h.discarded, float64(stats.Eden.DiscardedBytes+stats.Other.DiscardedBytes), quick)
	h.survivorRegions = exact.Average(h.survivorRegions, float64(survivorRegions), quick)
	if h.copying && stats.EdenRegions > 0 {
		h.edenSurvival = exact.Average(h.edenSurvival, ratio(stats.Eden.Bytes+stats.TracedEden.Bytes, stats.EdenRegions*regionSize), quick)
	}
}

// scanned takes in a measurement of the speed of marking.
func (h *history) scanned(bytes uint64, took time.Duration, weight float64) {
	if bytes == 0 {
		return
	}
	if !h.calibrated() {
		weight = 0
	}
	h.scanBytes = exact.Average(h.scanBytes, float64(bytes), weight)
	h.scanTime = exact.Average(h.scanTime, float64(max(took, 1)), weight)
}

func (h *history) calibrated() bool { return h.scanBytes > 0 }

// timePerByte is what one thread takes to mark a byte, or 0 if that is not known.
func (h *history) timePerByte() float64 {
	if !h.calibrated() {
		return 0
	}
	return h.scanTime / h.scanBytes
}

// copyWaste is the share of survivor space that copying leaves unusable.
func (h *history) copyWaste() float64 { return h.discarded / max(h.copied+h.discarded, 1) }

func (h *history) discardedPerCopied() float64 { return h.discarded / max(h.copied, 1) }

// swept takes in the bytes in use after the sweep that follows a global mark phase.
func (h *history) swept(live uint64) {
	previous := float64(h.liveAfterSweep)
	h.liveAfterSweep, h.lasting = live, 1
	if grown := float64(h.liveBeforeSweep) - previous; grown != 0 {
		h.lasting = max((float64(live)-previous)/grown, 0)
	}
}

// bytesToMark is the expected work of a whole global mark.
func (h *history) bytesToMark() float64 {
	grown := float64(exact.Excess(h.live, h.liveAfterSweep))
	return float64(h.live) - float64(grown*(1-h.lasting))
}

// phaseStarted settles what the previous global mark phase cost.
func (h *history) phaseStarted(now time.Duration) {
	// Until a phase has been measured, one is taken to cost as much as this many partial collections.
	const guess = 5
	if h.phaseStart != 0 && h.phaseWork > 0 && h.phaseWork < now-h.phaseStart {
		h.phaseCost = h.phaseWork
	} else if h.phaseCost == 0 {
		h.phaseCost = time.Duration(guess * h.pause)
	}
	h.phaseStart, h.phaseWork = now, 0
}

func (h *history) phaseEnded() {
	h.liveBeforeSweep, h.lastPartials = h.live, h.partials
	h.justMarked, h.abortedInPhase, h.steady = true, false, false
}

// partialsPerPhase is how many partial collections there are to one global mark phase.
func (h *history) partialsPerPhase() float64 { return float64(max(h.partials, h.lastPartials, 1)) }
