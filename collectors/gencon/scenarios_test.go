package gencon_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// promises are what each scenario's summary says will happen, beyond the hooks that it names.
var promises = map[string][]string{
	"scavenge":                        {"tenured"},
	"nursery-tilt":                    {"tilt 89", "tenure age 14"},
	"survivor-overflow":               {"failed flip", "tenure age 1"},
	"nursery-resize":                  {"nursery: excessive time being spent scavenging", "nursery: insufficient time being spent scavenging"},
	"nursery-softmx":                  {"nursery: satisfy softmx"},
	"forced-nursery-resize":           {"nursery: forced nursery expand", "nursery: forced nursery contract"},
	"tenure-grows-in-scavenge":        {"tenure: continue current collection"},
	"too-large-for-nursery":           {"allocated in tenure"},
	"scan-cache-overflow":             {"scan cache overflow"},
	"remembered-set-overflow":         {"walked tenure", "scavenge caused overflow"},
	"remembered-set-overflow-abort":   {"aborted: scavenge remembered set overflow"},
	"scavenger-back-out":              {"backed out", "percolate: previous scavenge aborted"},
	"forced-back-out":                 {"backed out"},
	"gencon-out-of-memory":            {"percolate: insufficient remaining tenure space"},
	"percolate-insufficient-tenure":   {"percolate: insufficient remaining tenure space"},
	"percolate-failed-tenure":         {"percolate: failed tenure threshold reached"},
	"percolate-expand-failed":         {"percolate: Previous scavenge failed to expand"},
	"percolate-prevent-expansion":     {"percolate: prevent tenure expand"},
	"percolate-projected-free":        {"percolate: met projected tenure max free"},
	"percolate-max-scavenges":         {"percolate: maximum number of scavenges before global reached"},
	"percolate-unsafe-walk":           {"percolate: RSO and heap walk unsafe"},
	"percolate-class-unloading":       {"percolate: Unloading of classes requested"},
	"percolate-critical-region":       {"percolate: Active JNI critical regions"},
	"percolate-mark-exhausted":        {"percolate: concurrent mark exhausted"},
	"kickoff-before-percolate":        {"kickoff 3"},
	"kickoff-class-unloading":         {"kickoff 4"},
	"concurrent-scavenge":             {"phase finished"},
	"concurrent-scavenge-interrupted": {"phase interrupted"},
	"concurrent-scavenge-back-out":    {"backed out", "compact: previous scavenge aborted"},

	"kickoff-in-concurrent-scavenge": {"kickoff in a phase", "phase resumed"},
}

// facts is a set of short statements about what happened in a run.
type facts map[string]bool

func (f facts) note(holds bool, format string, args ...any) {
	if holds {
		f[fmt.Sprintf(format, args...)] = true
	}
}

func (f facts) gather(h *hooks.Hooks) {
	h.ScavengeEnd.Subscribe(func(e *hooks.ScavengeEnd) {
		s := &e.Stats
		f.note(e.CycleEnd, "tilt %d", s.TiltRatio)
		f.note(e.CycleEnd, "tenure age %d", s.TenureAge)
		f.note(s.Tenured.Objects > 0, "tenured")
		f.note(s.FailedFlip.Objects > 0, "failed flip")
		f.note(s.ScanCacheOverflow, "scan cache overflow")
		f.note(s.RememberedSetOverflow, "walked tenure")
		f.note(s.CausedRememberedSetOverflow, "scavenge caused overflow")
		f.note(s.Backout, "backed out")
	})
	h.HeapResize.Subscribe(func(e *hooks.HeapResize) { f.note(e.Amount > 0, "%v: %s", e.SubSpaceType, e.Reason.Text(e.ResizeType)) })
	h.PercolateCollect.Subscribe(func(e *hooks.PercolateCollect) { f.note(true, "percolate: %v", e.Reason) })
	h.ConcurrentAborted.Subscribe(func(e *hooks.ConcurrentAborted) { f.note(true, "aborted: %v", e.Reason) })
	h.ConcurrentKickoff.Subscribe(func(e *hooks.ConcurrentKickoff) { f.note(true, "kickoff %d", e.Reason) })
	h.CompactEnd.Subscribe(func(e *hooks.CompactEnd) { f.note(true, "compact: %v", e.CompactStats.Reason) })
	h.AllocationFailureEnd.Subscribe(func(e *hooks.AllocationFailureEnd) {
		f.note(e.AllocDescription.Succeeded && e.AllocDescription.Placement != hooks.PlacedNursery, "allocated in tenure")
	})
	f.gatherPhases(h)
}

// gatherPhases follows the background phases of concurrent scavenges.
func (f facts) gatherPhases(h *hooks.Hooks) {
	inPhase, phases := false, 0 // since the last scavenge pause
	h.ScavengeEnd.Subscribe(func(*hooks.ScavengeEnd) { phases = 0 })
	h.ConcurrentKickoff.Subscribe(func(*hooks.ConcurrentKickoff) { f.note(inPhase, "kickoff in a phase") })
	h.ConcurrentPhaseStart.Subscribe(func(e *hooks.ConcurrentPhaseStart) {
		if e.ConcurrentStats.CycleType == hooks.CycleScavenge {
			inPhase = true
			phases++
			f.note(phases > 1, "phase resumed")
		}
	})
	h.ConcurrentPhaseEnd.Subscribe(func(e *hooks.ConcurrentPhaseEnd) {
		if s := &e.ConcurrentStats; s.CycleType == hooks.CycleScavenge {
			inPhase = false
			f.note(s.Termination == hooks.TerminationNone && s.Scavenge.Flipped.Objects > 0, "phase finished")
			f.note(s.Termination == hooks.TerminationByGC, "phase interrupted")
		}
	})
}

func TestScenariosKeepTheirPromises(t *testing.T) {
	for name, promised := range promises {
		t.Run(name, func(t *testing.T) {
			seen := facts{}
			_, err := heapsim.Run(t.Context(), heapsim.Config{
				Scenario: name, Subscribe: seen.gather,
				Observer: vm.Observer{Decision: func(d vm.Decision) {
					require.Regexp(t, `^[A-Z0-9][^{}]*\.$`, d.String(), "a decision is a sentence with its numbers filled in")
				}},
			})
			require.NoError(t, err)
			for _, fact := range promised {
				assert.Contains(t, seen, fact)
			}
		})
	}
}
