package report

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
)

// troublesKept is how many pauses with each trouble keep their details, however long the run.
const troublesKept = 10

// trouble is work that a pause seldom has to do, and that its kind does not tell.
type trouble string

const (
	backOut    trouble = "back-out"
	abort      trouble = "abort" // of a copy-forward
	compaction trouble = "compaction"
)

var troubleHooks = []hooks.ID{hooks.IDScavengeEnd, hooks.IDCopyForwardEnd, hooks.IDCompactEnd}

// troubleIn returns the trouble that an event tells of, or "".
func troubleIn(event hooks.Event) trouble {
	switch e := event.(type) {
	case *hooks.ScavengeEnd:
		if e.Stats.Backout {
			return backOut
		}
	case *hooks.CopyForwardEnd:
		if e.CopyForwardStats.Aborted {
			return abort
		}
	case *hooks.CompactEnd:
		if e.CompactStats.Prevented == hooks.PreventedNone {
			return compaction
		}
	}
	return ""
}

// troubles notes which pauses had a trouble, and after which one memory ran out.
type troubles struct {
	byPause map[int][]trouble
	counts  map[trouble]int
	// outOfMemory is the number of the pause in or after which memory first ran out, or 0.
	outOfMemory int
}

// watchTroubles calls keep for each pause that the page should be able to tell of.
func watchTroubles(h *hooks.Hooks, pauses *stats.Stats, keep func()) *troubles {
	t := &troubles{byPause: map[int][]trouble{}, counts: map[trouble]int{}}
	subscribeFirst(h, func(e hooks.Event) {
		found := troubleIn(e)
		if found == "" || !pauses.InPause() {
			return
		}
		number := latestPause(pauses)
		t.byPause[number] = appendNew(t.byPause[number], found)
		t.counts[found]++
		if t.counts[found] <= troublesKept {
			keep()
		}
	}, troubleHooks...)
	h.OutOfMemory.Subscribe(func(*hooks.OutOfMemory) {
		if t.outOfMemory == 0 {
			t.outOfMemory = latestPause(pauses)
			keep()
		}
	})
	return t
}

// latestPause is the number of the pause under way, or else of the last one.
func latestPause(pauses *stats.Stats) int {
	if pauses.InPause() {
		return len(pauses.Pauses) + 1
	}
	return len(pauses.Pauses)
}
