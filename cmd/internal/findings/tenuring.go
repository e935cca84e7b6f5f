package findings

import (
	"fmt"

	"github.com/heapsim/heapsim/hooks"
)

// Survivor space overflows now and then in any program, as it starts or changes phase, and the VM
// then enlarges it. It is trouble when it happens at least this often, and in this share of the scavenges.
const (
	minOverflows     = 3
	minOverflowShare = 0.1
)

// earlyTenuring finds the scavenges that tenured young objects because survivor space was full.
type earlyTenuring struct {
	run *run
	// overflow is what the scavenge under way could not flip. A concurrent one reports in several parts.
	overflow                     uint64
	scavenges, overflows         uint64
	overflowBytes, tenuredBytes  uint64
	scavengesAtLowestTenuringAge uint64
	examples                     examples
}

func watchEarlyTenuring(h *hooks.Hooks, r *run) *earlyTenuring {
	t := &earlyTenuring{run: r}
	h.ConcurrentPhaseEnd.Subscribe(func(e *hooks.ConcurrentPhaseEnd) { t.addWork(&e.ConcurrentStats.Scavenge) })
	h.ScavengeEnd.Subscribe(func(e *hooks.ScavengeEnd) {
		t.addWork(&e.Stats)
		if e.CycleEnd || !hooks.Knows(e, &e.CycleEnd) {
			t.endScavenge(e)
		}
	})
	return t
}

func (t *earlyTenuring) addWork(work *hooks.ScavengeStats) {
	t.overflow = sum(t.overflow, work.FailedFlip.Bytes)
	t.tenuredBytes = sum(t.tenuredBytes, work.Tenured.Bytes)
}

func (t *earlyTenuring) endScavenge(e *hooks.ScavengeEnd) {
	overflow := t.overflow
	t.overflow = 0
	t.scavenges++
	if e.Stats.TenureAge == 1 {
		t.scavengesAtLowestTenuringAge++
	}
	// A scavenge that was undone tenured nothing.
	if overflow == 0 || e.Stats.Backout {
		return
	}
	t.overflows++
	t.overflowBytes = sum(t.overflowBytes, overflow)
	t.examples.offer(t.run.place(e), float64(overflow), func() string { return size(overflow) + " did not fit in survivor space" })
}

func (t *earlyTenuring) finding() *Finding {
	if t.overflows < minOverflows || ratio(t.overflows, t.scavenges) < minOverflowShare {
		return nil
	}
	summary := fmt.Sprintf("Survivor space overflowed in %d of %s, which tenured %s in all.",
		t.overflows, count(t.scavenges, "scavenge"), size(t.tenuredBytes))
	if t.scavengesAtLowestTenuringAge > 0 {
		summary += fmt.Sprintf(" The tenure age was down to 1 in %d of them.", t.scavengesAtLowestTenuringAge)
	}
	return &Finding{
		Kind:    "early-tenuring",
		Summary: summary,
		Advice:  "Objects reach tenure before they have had time to die. Enlarge the nursery with -Xmn.",
		Figures: map[string]int64{
			"overflows": figure(t.overflows), "scavenges": figure(t.scavenges),
			"overflowBytes": figure(t.overflowBytes), "tenuredBytes": figure(t.tenuredBytes),
		},
		Evidence: t.examples.list(),
	}
}
