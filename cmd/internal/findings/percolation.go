package findings

import (
	"fmt"

	"github.com/heapsim/heapsim/hooks"
)

// A scavenge that meets a finished concurrent mark only runs the final collection that was due anyway.
// That is trouble once it is common: at least this often, and in this share of the nursery's collections.
const (
	minDuePercolates     = 3
	minDuePercolateShare = 0.2
)

// percolation finds the scavenges that gave way to a global collection.
type percolation struct {
	run      *run
	reasons  reasons[hooks.PercolateReason]
	due      uint64
	time     *pauseTime
	examples examples
}

func watchPercolation(h *hooks.Hooks, r *run) *percolation {
	p := &percolation{run: r, time: newPauseTime(r)}
	h.PercolateCollect.Subscribe(func(e *hooks.PercolateCollect) {
		if e.Reason == hooks.PercolateConcurrentMarkExhausted {
			p.due++
		}
		p.time.blame()
		isNew := p.reasons.add(e.Reason)
		p.examples.offer(r.place(e), weightOfNew(isNew), func() string { return "percolated: " + e.Reason.String() })
	})
	return p
}

func (p *percolation) finding() *Finding {
	percolates, scavenges := p.reasons.total, p.run.pauses.Scavenges
	common := p.due >= minDuePercolates && ratio(p.due, scavenges+percolates) >= minDuePercolateShare
	if percolates == p.due && !common {
		return nil
	}
	return &Finding{
		Kind: "percolation",
		Summary: fmt.Sprintf("%s ran in place of a scavenge, in pauses of %s in all. Why: %v.",
			count(percolates, "global collection"), span(p.time.total), &p.reasons),
		Advice:   p.reasons.advice(percolationAdvice),
		Figures:  map[string]int64{"percolates": figure(percolates), "scavenges": figure(scavenges), "pausedNs": int64(p.time.total)},
		Evidence: p.examples.list(),
	}
}

func percolationAdvice(reason hooks.PercolateReason) string {
	switch reason {
	case hooks.PercolateMaxScavenges:
		return "Raise or drop -Xgc:maxScavengeBeforeGlobal."
	case hooks.PercolateRememberedSetOverflow:
		return "Let the remembered set grow, with a higher -Xmrx."
	case hooks.PercolateUnloadingClasses:
		return "Make fewer class loaders, or raise -Xgc:classUnloadingKickoffThreshold."
	case hooks.PercolateCriticalRegions:
		return "Shorten the JNI critical regions, or use balanced, which pins only their regions."
	case hooks.PercolateConcurrentMarkExhausted:
		return "Global cycles follow each other closely: give tenure more room."
	}
	return "Tenure is short of room for what scavenges promote: raise -Xmx or -Xmos, or start marking earlier with -Xconcurrentslack."
}
