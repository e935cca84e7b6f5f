package metronome

import (
	"slices"
	"time"
)

// trackerSlices is how many slices make the tracker overflow.
const trackerSlices = 100

// owner is who had a slice of time.
type owner bool

const (
	application owner = false
	gc          owner = true
)

type slice struct {
	length time.Duration
	owner  owner
}

// tracker knows who has had the latest window of time.
type tracker struct {
	window time.Duration
	slices []slice       // oldest first; they add up to the window
	gcTime time.Duration // the collector's part of them
}

func newTracker(window time.Duration) tracker {
	return tracker{window: window, slices: []slice{{window, application}}}
}

// add appends a slice, and trims as much time from the old end.
func (t *tracker) add(length time.Duration, o owner) {
	t.slices = append(t.slices, slice{length, o})
	if o == gc {
		t.gcTime += length
	}
	for i := 0; ; i++ {
		oldest := &t.slices[i]
		cut := min(length, oldest.length)
		oldest.length -= cut
		if oldest.owner == gc {
			t.gcTime -= cut
		}
		if length -= cut; length == 0 {
			t.slices = slices.Delete(t.slices, 0, i)
			return
		}
	}
}

func (t *tracker) full() bool { return len(t.slices) >= trackerSlices }

// collapse forgets the order of the slices. It assumes the worst, that the collector's came last.
func (t *tracker) collapse() {
	t.slices = append(t.slices[:0], slice{t.window - t.gcTime, application}, slice{t.gcTime, gc})
}
