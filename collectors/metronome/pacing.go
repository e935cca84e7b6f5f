package metronome

import (
	"time"

	"github.com/heapsim/heapsim/vm"
)

const (
	// alarmTicksPerBeat is how often the alarm asks whether a quantum is due.
	// Upstream: MM_Scheduler::initialize.
	alarmTicksPerBeat = 3
	// minAlarmPeriod holds for any beat that is longer. Upstream: METRONOME_DEFAULT_HRT_PERIOD_MICRO.
	minAlarmPeriod = time.Millisecond
	// maxYieldCheckGap is the most time that is assumed between two yield checks.
	// Upstream: INTER_YIELD_MAX_NS.
	maxYieldCheckGap = 500 * time.Microsecond
	// doubleBeatBudget is the beats of budget that must be left for a quantum to go on.
	// Upstream: MM_Scheduler::shouldGCDoubleBeat.
	doubleBeatBudget = 2
)

// Work that the model does in one step is paid for in instalments, with a yield check after each. So
// an instalment is the most by which a quantum overruns. Both bounds are the model's own, and a
// shorter instalment costs more host time.
const (
	minInstalmentsPerBeat = 50
	maxInstalment         = 100 * time.Microsecond
)

// pacing is the rules for sharing time. Where one takes used, that is the time that the collector
// has had in the latest window.
type pacing struct {
	beat, window  time.Duration
	targetPercent int // the application's share of a window
}

// budget is the collector's share of a window.
func (p pacing) budget() time.Duration { return p.window * time.Duration(100-p.targetPercent) / 100 }

// allowance is the longest that a beat may now be.
//
// Upstream: MM_UtilizationTracker::addTimeSlice.
func (p pacing) allowance(used time.Duration) time.Duration {
	return min(max(p.budget()-used, 0), p.beat)
}

// feasible reports whether a quantum can ever be scheduled.
func (p pacing) feasible() bool { return p.budget() > p.beat }

// quantumDue says whether to stop an application that has run for a beat.
//
// Upstream: MM_Scheduler::shouldMutatorDoubleBeat.
func (p pacing) quantumDue(used time.Duration) (bool, vm.Decision) {
	const figures = "The collector has had {used} of the last {window}, and may have {budget}. "
	if p.budget()-used <= p.beat {
		return false, p.decide("wait", used,
			figures+"That leaves no more than a beat of {beat}, so the application runs on.")
	}
	return true, p.decide("collect", used, figures+"That leaves more than a beat of {beat}, so it takes a quantum.")
}

// doubleBeat says whether a quantum that has had so many beats goes on for another. Upstream
// means that to give the collector more than half of the time, but see quantum.overdue.
//
// Upstream: MM_Scheduler::shouldGCDoubleBeat.
func (p pacing) doubleBeat(beats int, used time.Duration) (bool, vm.Decision) {
	if beats >= p.maxBeats() || p.budget()-used < doubleBeatBudget*p.beat {
		return false, vm.Decision{}
	}
	return true, p.decide("go on", used, "The collector has had {used} of the last {window}, and may have {budget}. "+
		"That leaves two beats of {beat}, so the quantum goes on, though only until its next yield check.")
}

// maxBeats is the limit on the beats in one quantum.
func (p pacing) maxBeats() int { return 100 / p.targetPercent }

func (p pacing) decide(outcome string, used time.Duration, rule string) vm.Decision {
	return vm.Decide("quantum", outcome, rule,
		vm.Time("used", used), vm.Time("window", p.window), vm.Time("budget", p.budget()), vm.Time("beat", p.beat)).
		AsLasting()
}

// alarmPeriod is the time between two ticks of the alarm.
//
// Upstream: MM_Scheduler::initialize.
func (p pacing) alarmPeriod() time.Duration {
	period := (p.beat / alarmTicksPerBeat).Truncate(time.Microsecond)
	if p.beat > minAlarmPeriod {
		return max(period, minAlarmPeriod)
	}
	return period
}

// instalment is the longest that the collector works between two yield checks.
func (p pacing) instalment() time.Duration { return min(p.beat/minInstalmentsPerBeat, maxInstalment) }

// checksToSkip is how many yield checks pass without reading the clock, after a yield. They cover at
// most the time by which the beat is longer than the default one.
//
// Upstream: distanceToYieldTimeCheck in MM_Scheduler::initialize.
func (p pacing) checksToSkip() int { return int(max(p.beat-defaultBeat, 0) / maxYieldCheckGap) }
