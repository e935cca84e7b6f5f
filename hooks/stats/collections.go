package stats

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
)

// Collections counts the increments of all cycles: the gc-start and gc-end pairs of a log. Some
// readers of logs count these in place of pauses, though a pause can hold none or several.
type Collections struct {
	Count uint64
	// Total goes by the payloads' timestamps, as a log does. An increment in which the clock stepped back counts as 0.
	Total time.Duration
}

// CountCollections subscribes a counter to h.
func CountCollections(h *hooks.Hooks) *Collections {
	c := &Collections{}
	var start *int64
	h.GCIncrementStart.Subscribe(func(e *hooks.GCIncrementStart) { start = new(e.Timestamp) })
	h.GCIncrementEnd.Subscribe(func(e *hooks.GCIncrementEnd) {
		c.Count++
		if start != nil {
			c.Total += time.Duration(max(0, e.Timestamp-*start))
		}
		start = nil
	})
	return c
}
