package findings

import (
	"fmt"

	"github.com/heapsim/heapsim/hooks"
)

// compaction finds the compactions that have a reason. Balanced gives none, since it compacts as a routine.
type compaction struct {
	run        *run
	reasons    reasons[hooks.CompactReason]
	prevented  uint64
	movedBytes uint64
	time       *pauseTime
	examples   examples
}

func watchCompaction(h *hooks.Hooks, r *run) *compaction {
	c := &compaction{run: r, time: newPauseTime(r)}
	h.CompactEnd.Subscribe(func(e *hooks.CompactEnd) {
		work := &e.CompactStats
		switch {
		case work.Prevented != hooks.PreventedNone:
			c.prevented++
			c.examples.offer(r.place(e), weightOfNew(c.prevented == 1), func() string { return "could not compact: " + work.Prevented.String() })
		case work.Reason != hooks.CompactNone:
			c.time.blame()
			c.movedBytes = sum(c.movedBytes, work.MovedBytes)
			isNew := c.reasons.add(work.Reason)
			c.examples.offer(r.place(e), weightOfNew(isNew), func() string {
				return fmt.Sprintf("moved %s: %v", size(work.MovedBytes), work.Reason)
			})
		}
	})
	return c
}

func (c *compaction) finding() *Finding {
	if c.reasons.total == 0 && c.prevented == 0 {
		return nil
	}
	var summary, advice sentences
	if c.reasons.total > 0 {
		summary.addf("%s moved %s, in pauses of %s in all. Why: %v.",
			count(c.reasons.total, "compaction"), size(c.movedBytes), span(c.time.total), &c.reasons)
		advice.add(c.reasons.advice(compactionAdvice))
	}
	if c.prevented > 0 {
		summary.addf("JNI critical regions prevented %s.", count(c.prevented, "compaction"))
		advice.add("Shorten the JNI critical regions.")
	}
	return &Finding{
		Kind: "compaction", Summary: summary.String(), Advice: advice.String(),
		Figures: map[string]int64{
			"compactions": figure(c.reasons.total), "preventedCompactions": figure(c.prevented),
			"movedBytes": figure(c.movedBytes), "pausedNs": int64(c.time.total),
		},
		Evidence: c.examples.list(),
	}
}

func compactionAdvice(reason hooks.CompactReason) string {
	switch reason {
	case hooks.CompactAlways:
		return "Drop -Xcompactgc."
	case hooks.CompactForcedGC, hooks.CompactAggressive:
		return "A collection on request, or the last before memory runs out, may compact: avoid those, or give -Xnocompactexplicitgc."
	case hooks.CompactToContract:
		return "The heap compacts in order to shrink: set -Xms to -Xmx, or give -Xmaxf1."
	case hooks.CompactPageFragmentation:
		return "An idle VM compacts to give pages back, which delays only the next request."
	case hooks.CompactRASDump:
		return "A dump asked for it: see the requests of -Xdump."
	case hooks.CompactToMeetAllocation:
		return "No gap was large enough for an object: raise -Xmx, or the large object area with -Xloaminimum."
	case hooks.CompactFragmented, hooks.CompactMicroFragmentation:
		return "Survivors leave gaps too small to use: raise -Xmx, or use balanced, which defragments as it goes."
	}
	return "The heap is nearly full: raise -Xmx."
}
