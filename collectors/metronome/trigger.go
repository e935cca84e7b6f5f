package metronome

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// trigger decides when cycles start. Its sizes are bytes in use.
type trigger struct {
	gc                         *collector
	initial, current, headroom uint64
	// inPeriod says that a trigger period has begun. It lasts until a cycle gets under initial.
	inPeriod bool
}

// check switches the collector on if a cycle is due.
//
// Upstream: MM_Scheduler::checkStartGC.
func (t *trigger) check() {
	c := t.gc
	if c.scheduler.on {
		return
	}
	if due, decision := t.passed(c.space.inUse); due {
		c.vm.Explain(decision)
		c.scheduler.switchOn()
	}
}

// passed reports whether a cycle is due.
func (t *trigger) passed(inUse uint64) (bool, vm.Decision) {
	if inUse <= t.current {
		return false, vm.Decision{}
	}
	return true, vm.Decide("trigger", "start",
		"{used} is in use, more than the trigger of {trigger}, so a cycle starts with the next quantum.",
		vm.Bytes("used", inUse), vm.Bytes("trigger", t.current))
}

// setNext moves the trigger at the end of a sweep.
func (t *trigger) setNext() {
	level, decision := t.next(t.gc.space.inUse)
	t.current = level
	t.gc.vm.Explain(decision)
}

// next is the trigger for the cycle after one that left so much in use.
//
// Upstream: MM_SweepSchemeRealtime::postSweep.
func (t *trigger) next(inUse uint64) (uint64, vm.Decision) {
	level := max(t.initial, inUse+t.headroom)
	numbers := []vm.Number{
		vm.Bytes("used", inUse), vm.Bytes("trigger", level),
		vm.Bytes("initial", t.initial), vm.Bytes("headroom", t.headroom),
	}
	if level > t.initial {
		return level, vm.Decide("trigger", "raise",
			"The cycle left {used} in use, too much for the usual trigger of {initial}, "+
				"so the next starts after only {headroom} more, at {trigger}.", numbers...)
	}
	return level, vm.Decide("trigger", "keep",
		"The cycle left {used} in use, so the next starts at the usual trigger of {trigger}.", numbers...).RoutineIf(true)
}

// openPeriod begins a trigger period, unless one is open.
//
// Upstream: MM_Scheduler::startGC.
func (t *trigger) openPeriod() {
	if !t.inPeriod {
		t.inPeriod = true
		t.gc.hooks.MetronomeTriggerStart.Fire(hooks.MetronomeTriggerStart{})
	}
}

// closePeriodIfBelow ends the trigger period if the cycle has got under the initial trigger.
//
// Upstream: MM_RealtimeGC::reportGCCycleEnd.
func (t *trigger) closePeriodIfBelow() {
	if t.gc.space.inUse < t.initial {
		t.inPeriod = false
		t.gc.hooks.MetronomeTriggerEnd.Fire(hooks.MetronomeTriggerEnd{})
	}
}
