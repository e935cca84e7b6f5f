package balanced

import (
	"math"
	"time"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// An increment of the global mark phase usually lasts a part of a partial collection's pause. Shorter
// increments mean more of them, and so an earlier kickoff.
//
// Upstream: MM_SchedulingDelegate::calculateGlobalMarkIncrementTimeMillis.
const (
	incrementsPerPause = 3
	minIncrement       = time.Millisecond
	// firstIncrement applies before any partial collection. It is the first value of
	// _dynamicGlobalMarkIncrementTimeMillis.
	firstIncrement = 50 * time.Millisecond
)

// unlimitedTime is longer than any run, yet can be added to the time without overflow.
const unlimitedTime = time.Duration(math.MaxInt64 / 4)

// endlessPartials is a number of partial collections that stands for no limit. It is this large since
// the consumption can decay to nearly nothing, and the headroom must still be weighed against it.
const endlessPartials = 1 << 62

const (
	kickoffTopic   = "kickoff"
	incrementTopic = "mark increment"
)

// kickoff times the global mark phase, so that it ends just before the free regions run out.
type kickoff struct {
	gc *collector
	// headroomBytes is the free memory that should be left when the phase ends.
	headroomBytes uint64
}

// setHeadroom takes the headroom from the bytes that are free outside eden.
//
// Upstream: MM_SchedulingDelegate::calculateKickoffHeadroom.
func (k *kickoff) setHeadroom(free uint64) {
	s := &k.gc.settings.MarkPhase
	if s.Headroom != nil {
		k.headroomBytes = *s.Headroom
	} else {
		k.headroomBytes = free * uint64(s.HeadroomPercent) / 100
	}
}

// plan sets the wait for the next global mark phase, unless that is due already or the options fix it.
// Copying says whether the partial collection that is ending has copied.
func (k *kickoff) plan(copying bool) {
	c := k.gc
	if s := &c.settings.MarkPhase; !s.Enabled || s.Intermission != nil || c.taxation.intermission <= 0 {
		return
	}
	partials, decision := k.forecast(copying).intermission()
	c.taxation.intermission = partials
	c.vm.Explain(decision)
}

// markForecast is what the timing of the global mark phase rests on.
type markForecast struct {
	spareRegions    float64 // free or reclaimable, beyond the needs of eden and its survivors
	consumedRegions float64 // what each partial collection uses up for good
	headroomRegions float64 // what should be left when the phase ends

	markTime       time.Duration // of the marking that is still to be done
	usualIncrement time.Duration // the length of an increment when there is no hurry
	fixedIncrement time.Duration // 0 unless the options set the length of an increment
}

// forecast gathers the present figures. It keeps regions back for survivors only if the present pause
// has copied, which one of the global mark phase never has.
//
// Upstream: MM_SchedulingDelegate::estimatePartialGCsRemaining and
// MM_SchedulingDelegate::estimateRemainingTimeMillisToScan.
func (k *kickoff) forecast(copying bool) markForecast {
	c, h := k.gc, &k.gc.history
	spare := float64(h.consumption.reclaimable.byTargets - c.eden.ideal)
	if copying {
		spare -= c.selector.regionsToCopyInto()
	}
	bytesLeft := h.liveSet.bytesToMark()
	if c.globalMark.running() {
		bytesLeft = exact.Excess(bytesLeft, c.globalMark.marker.Scanned.Bytes)
	}
	markTime := float64(bytesLeft) * h.scanRate.timePerByte() / float64(c.vm.GCThreads())
	return markForecast{
		spareRegions:    max(spare, 0),
		consumedRegions: h.consumption.regionsPerPartial,
		headroomRegions: float64(k.headroomBytes) / float64(c.regions.size),
		markTime:        time.Duration(min(markTime, float64(unlimitedTime))),
		usualIncrement:  usualIncrement(&h.partials),
		fixedIncrement:  c.settings.MarkPhase.IncrementTime,
	}
}

// partialsLeft is how many partial collections can run before the heap is full.
//
// Upstream: MM_SchedulingDelegate::estimatePartialGCsRemaining.
func (f markForecast) partialsLeft() float64 {
	if f.consumedRegions <= 0 {
		return endlessPartials
	}
	return min(math.Floor(f.spareRegions/f.consumedRegions), endlessPartials)
}

// usualIncrement is the length of an increment when there is no hurry.
func usualIncrement(partials *partialTimes) time.Duration {
	if partials.lastStart == 0 {
		return firstIncrement
	}
	return max(wholeMillis(partials.averagePause/incrementsPerPause), minIncrement)
}

// incrementLength is how long the next increment may mark.
//
// Upstream: MM_SchedulingDelegate::currentGlobalMarkIncrementTimeMillis.
func (f markForecast) incrementLength() (time.Duration, vm.Decision) {
	left := f.partialsLeft()
	decide := func(length time.Duration, outcome, rule string) (time.Duration, vm.Decision) {
		return length, vm.Decide(incrementTopic, outcome, rule,
			vm.Time("work", f.markTime), vm.Count("left", left), vm.Time("length", length)).AsLasting()
	}
	if f.fixedIncrement > 0 {
		return decide(f.fixedIncrement, "fixed", "The options let each increment take {length}.")
	}
	if left == 0 {
		return decide(unlimitedTime, "unlimited", "The heap has no room for another partial collection, "+
			"so this increment does all the {work} of marking that is left.")
	}
	if needed := wholeMillis(f.markTime / time.Duration(left)); needed > f.usualIncrement {
		return decide(needed, "longer",
			"{work} of marking is left for only {left} partial {left?collection|collections}, so this increment may take {length}.")
	}
	return decide(f.usualIncrement, "usual",
		"There is time enough for the {work} of marking that is left, so this increment may take the usual {length}.")
}

// partialsNeeded is how many partial collections a global mark phase spans, with its headroom. There
// is one for each increment, and the last increment only finishes the phase.
//
// Upstream: MM_SchedulingDelegate::estimateGlobalMarkIncrements and
// MM_SchedulingDelegate::calculateGlobalMarkIncrementHeadroom.
func (f markForecast) partialsNeeded() float64 {
	length, _ := f.incrementLength()
	increments := math.Ceil(float64(f.markTime)/float64(length)) + 1
	headroom := math.Ceil(f.headroomRegions / f.consumedRegions)
	return increments + headroom
}

// intermission is how many partial collections may pass before the global mark phase must start.
//
// Upstream: MM_SchedulingDelegate::calculateAutomaticGMPIntermission.
func (f markForecast) intermission() (int, vm.Decision) {
	left := f.partialsLeft()
	if left == endlessPartials {
		return unlimitedCount, vm.Decide(kickoffTopic, "wait",
			"So far partial collections lose no regions for good, and {spare} {spare?is|are} spare, so no global mark is needed.",
			vm.Count("spare", f.spareRegions)).RoutineIf(true)
	}
	needed := f.partialsNeeded()
	decide := func(outcome, rule string) vm.Decision {
		return vm.Decide(kickoffTopic, outcome,
			"Each partial collection loses {lost} {lost?region|regions} for good. "+
				"With {spare} to spare, there is room for {left} more {left?collection|collections}. "+rule,
			vm.Count("lost", f.consumedRegions), vm.Count("spare", f.spareRegions),
			vm.Count("left", left), vm.Count("needed", needed))
	}
	switch {
	case left <= needed:
		return 0, decide("start", "A global mark needs {needed}, so it starts now.")
	case left == needed+1:
		return 1, decide("start", "A global mark needs {needed}, so it starts after the next one.")
	}
	return int(min(left-needed, unlimitedCount)), decide("wait", "A global mark needs only {needed}, so it can wait.").AsLasting()
}
