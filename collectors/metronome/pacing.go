package metronome

import (
	"time"

	"github.com/heapsim/heapsim/vm"
)

// pacing is the rules for sharing time. Each takes the time that the collector has had in the
// latest window.
type pacing struct {
	beat, window time.Duration
	target       int // the application's percent
}

// budget is the collector's share of a window.
func (p pacing) budget() time.Duration { return p.window * time.Duration(100-p.target) / 100 }

// allowance is the longest that a quantum may now be.
func (p pacing) allowance(used time.Duration) time.Duration {
	return min(max(p.budget()-used, 0), p.beat)
}

// feasible reports whether a quantum can ever be scheduled.
func (p pacing) feasible() bool { return p.budget() > p.beat }

// quantum says whether to stop an application that has run for a beat.
func (p pacing) quantum(used time.Duration) (bool, vm.Decision) {
	const state = "The collector has had {used} of the last {window}, and may have {budget}. "
	if p.budget()-used <= p.beat {
		return false, p.decide("wait", state+"That leaves no more than a beat of {beat}, so the application runs on.", used)
	}
	return true, p.decide("collect", state+"That leaves more than a beat of {beat}, so it takes a quantum.", used)
}

// doubleBeat says whether a quantum that has had that many beats goes on for another. Only that
// lets the collector have more than half of the time.
func (p pacing) doubleBeat(beats int, used time.Duration) (bool, vm.Decision) {
	if beats >= p.mostBeats() || p.budget()-used < 2*p.beat {
		return false, vm.Decision{}
	}
	return true, p.decide("go on",
		"The collector has had {used} of the last {window}, and may have {budget}. That leaves two beats of {beat}, so the quantum goes on for another.", used)
}

// mostBeats is the limit on the beats in one quantum.
func (p pacing) mostBeats() int { return 100 / p.target }

func (p pacing) decide(outcome, rule string, used time.Duration) vm.Decision {
	return vm.Decide("quantum", outcome, rule,
		vm.Time("used", used), vm.Time("window", p.window), vm.Time("budget", p.budget()), vm.Time("beat", p.beat))
}

// alarmPeriod is a third of a beat, but at least 1 ms where the beat is longer than that.
func (p pacing) alarmPeriod() time.Duration {
	period := (p.beat / 3).Truncate(time.Microsecond)
	if p.beat > time.Millisecond {
		return max(period, time.Millisecond)
	}
	return period
}

// instalment is the longest that the collector works between two yield checks, and so the most by
// which a quantum overruns. A shorter one costs more host time.
func (p pacing) instalment() time.Duration { return min(p.beat/50, 100*time.Microsecond) }

// blindChecks is how many yield checks of a long quantum pass without reading the clock. They are
// taken to be at most half a millisecond apart.
func (p pacing) blindChecks() int {
	return int(max(p.beat-defaultBeat, 0) / (500 * time.Microsecond))
}
