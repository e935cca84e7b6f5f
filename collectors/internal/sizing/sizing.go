// Package sizing has the parts of heap sizing that the standard and balanced policies share.
package sizing

import (
	"time"

	"github.com/heapsim/heapsim/internal/exact"
)

// Step brings an expansion within -Xmine and -Xmaxe, and rounds it up to -Xmoi. All are in bytes, and
// 0 is no limit. As in the real VM, -Xmaxe cancels -Xmine.
//
// Upstream: MM_MemorySubSpaceUniSpace::adjustExpansionWithinFreeLimits.
// Upstream: MM_MemorySubSpaceFlat::adjustExpansionWithinUserIncrement.
func Step(amount, least, most, increment uint64) uint64 {
	if most > 0 {
		amount = min(amount, most)
	} else {
		amount = max(amount, least)
	}
	return exact.RoundUp(amount, max(increment, 1))
}

// timedCollections is how many collections a TimeShare covers (RATIO_RESIZE_HISTORIES).
const timedCollections = 3

// durations has one figure for each of those collections, oldest first.
type durations [timedCollections]time.Duration

func (d *durations) push(newest time.Duration) {
	copy(d[:], d[1:])
	d[len(d)-1] = newest
}

func (d *durations) sum() (total time.Duration) {
	for _, each := range d {
		total += each
	}
	return total
}

// TimeShare measures what share of the time the last three collections took. The zero value is ready.
type TimeShare struct {
	inside, before durations     // how long each took, and how long the program ran before it
	start, end     time.Duration // of the newest collection
	gap            time.Duration // from the end of the one before it to its start
}

// Begin notes the start of a collection.
func (t *TimeShare) Begin(now time.Duration) {
	t.start = now
	t.gap = max(now-t.end, 1)
}

// Finish notes its end.
//
// Upstream: MM_HeapResizeStats::updateHeapResizeStats.
func (t *TimeShare) Finish(now time.Duration) {
	t.end = now
	t.inside.push(max(now-t.start, 1))
	t.before.push(t.gap)
}

// Forget drops the history, which a collection ending now has made misleading.
func (t *TimeShare) Forget(now time.Duration) { *t = TimeShare{end: now} }

// Percent is the share, or 0 until three collections have finished. It is asked for during a
// collection, so the gap before that one takes the place of the oldest gap.
//
// Upstream: MM_HeapResizeStats::calculateGCPercentage.
func (t *TimeShare) Percent() uint64 {
	if t.before[0] == 0 {
		return 0
	}
	inside := t.inside.sum()
	outside := t.before.sum() - t.before[0] + t.gap
	return uint64(inside * 100 / (inside + outside))
}
