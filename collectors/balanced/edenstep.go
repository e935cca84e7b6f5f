package balanced

import (
	"time"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// One step is a percent of eden, rounded up, within bounds in regions.
//
// Upstream: MM_SchedulingDelegate::calculateEdenChangeHeapNotFullyExpanded.
const (
	edenStepPercent    = 5
	minEdenStepRegions = 2
	maxEdenStepRegions = 10
)

const (
	// pauseRamp is how long before the target a pause scores MaxTime. At the target it scores MinTime.
	// Upstream: MM_SchedulingDelegate::mapPgcPauseOverheadToPgcCPUOverhead.
	pauseRamp = 20 * time.Millisecond
	// edenOverheadWeight is the share of an eden's score that comes from the time in collection. The
	// rest comes from the length of a pause. Upstream: MM_SchedulingDelegate::calculateHybridEdenOverhead.
	edenOverheadWeight = 0.5
)

// stepScore is the percent of the time that partial collections take, lowered when the latest pause
// is near the target or over it. A low score shrinks eden, which shortens the pauses.
//
// Upstream: MM_SchedulingDelegate::calculateHybridEdenOverhead.
func (s EdenSettings) stepScore(overheadPercent float64, pause time.Duration) float64 {
	low, high := float64(s.MinTime), float64(s.MaxTime)
	pauseScore := low + (high-low)*float64(s.TargetPause-pause)/float64(pauseRamp)
	return exact.Average(overheadPercent, min(overheadPercent, pauseScore), edenOverheadWeight)
}

// step is the change, in regions, for an eden in a heap that can still grow. It keeps the score
// between MinTime and MaxTime.
//
// Upstream: MM_SchedulingDelegate::calculateEdenChangeHeapNotFullyExpanded.
func (s EdenSettings) step(regions int, overheadPercent float64, pause time.Duration) (int, vm.Decision) {
	step := (regions*edenStepPercent + 99) / 100
	step = min(max(step, minEdenStepRegions), maxEdenStepRegions)
	low, high := float64(s.MinTime), float64(s.MaxTime)
	decide := func(outcome, rule string) vm.Decision {
		return vm.Decide(edenTopic, outcome, rule,
			vm.Percent("share", overheadPercent), vm.Percent("low", low), vm.Percent("high", high),
			vm.Count("step", step), vm.Time("pause", pause), vm.Time("target", s.TargetPause))
	}
	score := s.stepScore(overheadPercent, pause)
	switch {
	case score > high:
		return step, decide("grow", "Partial collections take {share} of the time, which is over {high}, "+
			"so eden asks for {step} more {step?region|regions} to make them rarer.")
	case score < low && overheadPercent >= low:
		return -step, decide("shrink", "The last pause took {pause} against a target of {target}, "+
			"so eden offers {step} {step?region|regions} back to shorten the next.")
	case score < low:
		return -step, decide("shrink", "Partial collections take only {share} of the time, which is under {low}, "+
			"so eden offers {step} {step?region|regions} back.")
	}
	rule := "Partial collections take {share} of the time and the last took {pause}, which together are no reason to resize eden."
	if pause == 0 {
		rule = "No partial collection has been timed yet, so eden keeps its size."
	}
	return 0, decide("keep", rule).RoutineIf(true)
}
