// Package sizing has the parts of heap sizing that the standard and balanced policies share.
package sizing

import (
	"time"

	"github.com/heapsim/heapsim/internal/exact"
)

// Step brings an expansion within -Xmine and -Xmaxe, and rounds it up to -Xmoi. Zero is no limit. As
// in the real VM, a ceiling cancels the floor.
func Step(amount, least, most, increment uint64) uint64 {
	if most > 0 {
		amount = min(amount, most)
	} else {
		amount = max(amount, least)
	}
	return exact.RoundUp(amount, max(increment, 1))
}

// TimeShare measures what share of the time the last three collections took. The zero value is ready.
type TimeShare struct {
	inside, outside [3]time.Duration // oldest first
	start, end      time.Duration    // of the newest collection
	gap             time.Duration    // from the one before it to its start
}

// Begin notes the start of a collection.
func (t *TimeShare) Begin(now time.Duration) { t.start, t.gap = now, max(now-t.end, 1) }

// Finish notes its end.
func (t *TimeShare) Finish(now time.Duration) {
	t.end = now
	t.inside = [3]time.Duration{t.inside[1], t.inside[2], max(now-t.start, 1)}
	t.outside = [3]time.Duration{t.outside[1], t.outside[2], t.gap}
}

// Forget drops the history, which a collection ending now has made misleading.
func (t *TimeShare) Forget(now time.Duration) { *t = TimeShare{end: now} }

// Percent is the share, or 0 until three collections have finished.
func (t *TimeShare) Percent() uint64 {
	if t.outside[0] == 0 {
		return 0
	}
	inside := t.inside[0] + t.inside[1] + t.inside[2]
	return uint64(inside * 100 / (inside + t.outside[1] + t.outside[2] + t.gap))
}
