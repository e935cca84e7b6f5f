package metronome

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// trigger decides when cycles start. Its sizes are bytes in use.
type trigger struct {
	initial, current, headroom uint64
	// open says that a trigger period has begun. It lasts until a cycle gets under initial.
	open bool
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

// next is the trigger for the cycle after one that left that much in use.
func (t *trigger) next(inUse uint64) (uint64, vm.Decision) {
	outcome, rule := "keep", "The cycle left {used} in use, so the next starts at the usual trigger of {trigger}."
	level := max(t.initial, inUse+t.headroom)
	if level > t.initial {
		outcome = "raise"
		rule = "The cycle left {used} in use, too much for the usual trigger of {initial}, so the next starts after only {headroom} more, at {trigger}."
	}
	return level, vm.Decide("trigger", outcome, rule,
		vm.Bytes("used", inUse), vm.Bytes("trigger", level), vm.Bytes("initial", t.initial), vm.Bytes("headroom", t.headroom))
}

func (c *collector) checkTrigger() {
	if c.on {
		return
	}
	if due, why := c.trigger.passed(c.space.inUse); due {
		c.vm.Explain(why)
		c.switchOn()
	}
}

// switchOn calls for a cycle. It starts no pause.
func (c *collector) switchOn() {
	if c.on {
		return
	}
	c.on = true
	c.vm.Wake(c.alarm)
	if !c.trigger.open {
		c.trigger.open = true
		c.hooks.MetronomeTriggerStart.Fire(hooks.MetronomeTriggerStart{})
	}
}

func (c *collector) switchOff() {
	if c.space.inUse < c.trigger.initial {
		c.trigger.open = false
		c.hooks.MetronomeTriggerEnd.Fire(hooks.MetronomeTriggerEnd{})
	}
	c.on = false
}
