package findings

import (
	"fmt"
	"time"

	"github.com/heapsim/heapsim/hooks"
)

const (
	// excessiveShare is the share of the time in pauses beyond which the collector has more of it than the program.
	excessiveShare = 0.5
	// That share counts over minFutile whole collections in a row, each of which left less than futileFreeShare free.
	minFutile       = 5
	futileFreeShare = 0.1
	// It also counts over any excessiveWindow with minFutile pauses. A short burst, as at start-up, does not.
	excessiveWindow = time.Minute
)

// stretch is a part of a run, with the time that it spent in pauses.
type stretch struct {
	start, end, paused time.Duration
	pauses             uint64
}

func (s *stretch) add(start, length time.Duration) {
	if s.pauses == 0 {
		s.start = start
	}
	s.pauses++
	s.end = start + length
	s.paused = longer(s.paused, length)
}

func (s *stretch) length() time.Duration { return max(s.end-s.start, s.paused) }

func (s *stretch) excessive() bool {
	return s.pauses >= minFutile && ratio(s.paused, s.length()) >= excessiveShare
}

// excessiveGC finds the times when the collector left the program little room to run.
type excessiveGC struct {
	// warnings are the VM's own. overtaken counts the metronome cycles that a full heap made synchronous.
	warnings, overtaken uint64

	// futile has the latest pauses since a whole collection last made room, and window those of the latest minute.
	futile, window stretch
	// futileInRow counts the whole collections since then.
	futileInRow int
	last        place
	// worst is the excessive stretch with the most time in pauses. It ends at worstAt.
	worst   stretch
	worstAt place

	examples examples
}

func watchExcessiveGC(h *hooks.Hooks, r *run, c *collections) *excessiveGC {
	x := &excessiveGC{}
	h.ExcessiveGCRaised.Subscribe(func(e *hooks.ExcessiveGCRaised) {
		x.warnings++
		x.examples.offer(r.place(e), 1, func() string { return fmt.Sprintf("the VM warned of excessive collection (%v)", e.ExcessiveLevel) })
	})
	h.MetronomeSynchronousGCStart.Subscribe(func(e *hooks.MetronomeSynchronousGCStart) {
		if e.Reason == hooks.MetronomeOutOfMemory {
			x.overtaken++
			x.examples.offer(r.place(e), 0, func() string { return "the heap was full, so the cycle ran in one pause" })
		}
	})
	c.subscribe(x.seeCollection)
	r.pauseEnded = append(r.pauseEnded, x.seePause)
	return x
}

func (x *excessiveGC) seeCollection(c *collection) {
	x.last = c.at
	switch {
	case c.scope != scopeWhole || c.total == 0:
	case ratio(c.free, c.total) < futileFreeShare:
		x.futileInRow++
	default:
		x.futileInRow = 0
		x.futile = stretch{}
	}
}

func (x *excessiveGC) seePause(start, length time.Duration) {
	if x.futileInRow > 0 {
		x.futile.add(start, length)
	}
	if x.futileInRow >= minFutile {
		x.judge(x.futile)
	}
	x.window.add(start, length)
	if x.window.length() >= excessiveWindow && x.window.pauses >= minFutile {
		x.judge(x.window)
		x.window = stretch{}
	}
}

func (x *excessiveGC) judge(s stretch) {
	if s.excessive() && s.paused > x.worst.paused {
		x.worst = s
		x.worstAt = x.last
	}
}

func (x *excessiveGC) finding() *Finding {
	var summary sentences
	advice := "The heap is too small for the live data. Raise -Xmx, or keep less alive."
	shown := x.examples.clone()
	if x.worst.pauses > 0 {
		summary.addf("For %s, pauses took %d%% of the time.", span(x.worst.length()), percent(x.worst.paused, x.worst.length()))
		shown.insist(x.worstAt, fmt.Sprintf("the last of %s that took %s", count(x.worst.pauses, "pause"), span(x.worst.paused)))
	}
	if x.warnings > 0 {
		summary.addf("The VM warned %s that collections take too long and free too little.", count(x.warnings, "time"))
	}
	if x.overtaken > 0 {
		summary.addf("The heap filled before the quanta could free it, so %s ran in one pause.", count(x.overtaken, "cycle"))
		advice = "Metronome cannot keep up. Raise -Xmx, or lower -Xgc:targetUtilization or -XXgc:trigger."
	}
	if len(summary) == 0 {
		return nil
	}
	return &Finding{
		Kind: "excessive-gc", Summary: summary.String(), Advice: advice,
		Figures: map[string]int64{
			"warnings": figure(x.warnings), "synchronousCycles": figure(x.overtaken),
			"stretchNs": int64(x.worst.length()), "pausedNs": int64(x.worst.paused),
		},
		Evidence: shown.list(),
	}
}
