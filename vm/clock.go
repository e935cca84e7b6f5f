package vm

import (
	"fmt"
	"time"

	"github.com/heapsim/heapsim/hooks"
)

// Now is the virtual time since the run began. It never falls: a thread that has run ahead of
// others sees the time that they have reached.
func (v *VM) Now() time.Duration {
	now := v.current.Now()
	if v.pause.stopped {
		return now
	}
	return v.scheduler.present(now)
}

// Clock is the reading of the machine's clock: Now, less the steps that clock faults have made.
func (v *VM) Clock() time.Duration { return v.clock.read(v.Now()) }

// faultyClock turns virtual time into what the machine's clock shows.
type faultyClock struct {
	faults  []ClockFault
	firings []int // for each fault, how often its hook has fired
}

func newFaultyClock(faults []ClockFault) faultyClock {
	return faultyClock{faults: faults, firings: make([]int, len(faults))}
}

func (c *faultyClock) read(now time.Duration) time.Duration {
	reading := now
	for i, fault := range c.faults {
		if fault.Nth == 0 && now >= fault.At || fault.Nth > 0 && c.firings[i] >= fault.Nth {
			reading = max(reading-fault.By, 0)
		}
	}
	return reading
}

// watch gives each fault's hook a listener, since a hook that has none does not fire.
func (c *faultyClock) watch(h *hooks.Hooks) error {
	for _, fault := range c.faults {
		if fault.Nth == 0 {
			continue
		}
		listener := h.SubscribeIDs(func(hooks.Event) {}, fault.Hook)
		if listener.Err() != nil {
			return fmt.Errorf("a clock fault counts the events of %w", listener.Err())
		}
	}
	return nil
}

// count notes that a hook is about to fire.
func (c *faultyClock) count(id hooks.ID) {
	for i, fault := range c.faults {
		if fault.Hook == id {
			c.firings[i]++
		}
	}
}

// origin stamps an event that is about to fire.
func (v *VM) origin(id hooks.ID) hooks.Origin {
	v.clock.count(id)
	t := v.current
	if t.task.firesAs != nil {
		t = t.task.firesAs
	}
	now := v.Now()
	return hooks.Origin{
		Stamp:    hooks.Stamp{Time: int64(now), Allocated: v.Allocated().Bytes, Thread: t.name},
		ThreadID: hooks.ThreadID(t.id),
		Clock:    int64(v.clock.read(now)),
	}
}
