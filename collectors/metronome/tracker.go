package metronome

import (
	"slices"
	"time"
)

// maxTrackerSlices is how many slices make the tracker overflow.
//
// Upstream: UTILIZATION_WINDOW_SIZE.
const maxTrackerSlices = 100

// timeOwner is who had a slice of time.
type timeOwner bool

const (
	applicationTime timeOwner = false
	collectorTime   timeOwner = true
)

type timeSlice struct {
	length time.Duration
	owner  timeOwner
}

// tracker is the utilisation tracker: it knows who has had the latest window of time.
type tracker struct {
	window time.Duration
	slices []timeSlice   // oldest first; they add up to the window
	used   time.Duration // the collector's part of them
}

// newTracker begins as if the application had had a whole window.
//
// Upstream: MM_UtilizationTracker::initialize.
func newTracker(window time.Duration) tracker {
	return tracker{window: window, slices: []timeSlice{{window, applicationTime}}}
}

// add appends a slice, and trims as much time from the old end. The slice in which the trimming
// stops is kept, even if nothing is left of it.
//
// Upstream: MM_UtilizationTracker::addTimeSlice.
func (t *tracker) add(length time.Duration, owner timeOwner) {
	t.slices = append(t.slices, timeSlice{length, owner})
	if owner == collectorTime {
		t.used += length
	}
	toTrim := length
	for i := 0; ; i++ {
		oldest := &t.slices[i]
		trimmed := min(toTrim, oldest.length)
		oldest.length -= trimmed
		toTrim -= trimmed
		if oldest.owner == collectorTime {
			t.used -= trimmed
		}
		if toTrim == 0 {
			t.slices = slices.Delete(t.slices, 0, i)
			return
		}
	}
}

func (t *tracker) full() bool { return len(t.slices) >= maxTrackerSlices }

// collapse forgets the order of the slices. It assumes the worst, that the collector's came last.
//
// Upstream: MM_UtilizationTracker::compactTimeSliceWindowAndUpdateCurrentUtil.
func (t *tracker) collapse() {
	t.slices = append(t.slices[:0], timeSlice{t.window - t.used, applicationTime}, timeSlice{t.used, collectorTime})
}
