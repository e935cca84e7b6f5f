package vm

import (
	"fmt"
	"time"

	"github.com/heapsim/heapsim/hooks"
)

// Clock is the reading of the machine's clock: Now, less the steps that clock faults have made.
func (v *VM) Clock() time.Duration {
	now := v.Now()
	reading := now
	for i, fault := range v.settings.ClockFaults {
		if fault.Nth == 0 && now >= fault.At || fault.Nth > 0 && v.hookSeen[i] >= fault.Nth {
			reading = max(reading-fault.By, 0)
		}
	}
	return reading
}

// watchClockFaults keeps each fault's hook hooked, so that it is counted whoever else listens.
func (v *VM) watchClockFaults() error {
	v.hookSeen = make([]int, len(v.settings.ClockFaults))
	for _, fault := range v.settings.ClockFaults {
		if fault.Nth == 0 {
			continue
		}
		listener := v.Hooks.SubscribeIDs(func(hooks.Event) {}, fault.Hook)
		if listener.Err() != nil {
			return fmt.Errorf("a clock fault counts the events of %w", listener.Err())
		}
	}
	return nil
}

// origin stamps an event that is about to fire.
func (v *VM) origin(id hooks.ID) hooks.Origin {
	for i, fault := range v.settings.ClockFaults {
		if fault.Hook == id {
			v.hookSeen[i]++
		}
	}
	speaker := v.current
	if other := speaker.task.speaker; other != nil {
		speaker = other
	}
	return hooks.Origin{
		Stamp:    hooks.Stamp{Time: int64(v.Now()), Allocated: v.Allocated().Bytes, Thread: speaker.name},
		ThreadID: hooks.ThreadID(speaker.id),
		Clock:    int64(v.Clock()),
	}
}
