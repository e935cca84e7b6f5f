package findings

import (
	"fmt"

	"github.com/heapsim/heapsim/hooks"
)

// backOuts finds the copying collections that ran out of room: gencon's scavenges and balanced's copy-forwards.
type backOuts struct {
	run                     *run
	scavenges, copyForwards uint64
	time                    *pauseTime
	examples                examples
}

func watchBackOuts(h *hooks.Hooks, r *run) *backOuts {
	b := &backOuts{run: r, time: newPauseTime(r)}
	h.ScavengeEnd.Subscribe(func(e *hooks.ScavengeEnd) {
		if !e.Stats.Backout {
			return
		}
		b.scavenges++
		b.see(e, "a scavenge was undone", "did not fit in tenure", e.Stats.FailedTenure.Bytes)
	})
	h.CopyForwardEnd.Subscribe(func(e *hooks.CopyForwardEnd) {
		work := &e.CopyForwardStats
		if !work.Aborted {
			return
		}
		b.copyForwards++
		b.see(e, "a copy-forward was aborted", "were marked in place", sum(work.TracedEden.Bytes, work.TracedOther.Bytes))
	})
	return b
}

func (b *backOuts) see(e hooks.Event, what, fate string, bytes uint64) {
	b.time.blame()
	b.examples.offer(b.run.place(e), float64(bytes), func() string {
		if bytes == 0 {
			return what
		}
		return fmt.Sprintf("%s; %s %s", what, size(bytes), fate)
	})
}

func (b *backOuts) finding() *Finding {
	backOuts := b.scavenges + b.copyForwards
	if backOuts == 0 {
		return nil
	}
	what := count(b.scavenges, "scavenge") + " had to be undone"
	advice := "Survivors fitted neither in survivor space nor in tenure. Raise -Xmx or -Xmos, and look for large arrays that survive."
	if b.copyForwards > b.scavenges {
		what = count(b.copyForwards, "partial collection") + " had to stop copying and mark in place"
		advice = "Survivors did not fit in the free regions. Raise -Xmx, or make eden smaller with -Xmn."
	}
	return &Finding{
		Kind:     "back-out",
		Summary:  fmt.Sprintf("%s, in pauses of %s in all.", what, span(b.time.total)),
		Advice:   advice,
		Figures:  map[string]int64{"backOuts": figure(backOuts), "pausedNs": int64(b.time.total)},
		Evidence: b.examples.list(),
	}
}
