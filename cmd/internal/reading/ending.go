package reading

import (
	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

// ending works out how a run ended. Only metronome logs that memory ran out. Under the other
// policies it did if the last allocation failure found no room.
type ending struct {
	outOfMemory, lastFailed bool
}

func (n *ending) watch(h *hooks.Hooks) {
	h.OutOfMemory.Subscribe(func(*hooks.OutOfMemory) { n.outOfMemory = true })
	h.FailedAllocationCompleted.Subscribe(func(e *hooks.FailedAllocationCompleted) { n.lastFailed = !bool(e.Succeeded) })
	// This level refuses an allocation even if there is room.
	h.ExcessiveGCRaised.Subscribe(func(e *hooks.ExcessiveGCRaised) {
		n.outOfMemory = n.outOfMemory || e.ExcessiveLevel >= hooks.ExcessiveFatal
	})
}

// outcome is empty if the log cannot tell. The old format does not say whether an allocation found room.
func (n *ending) outcome(run *verbose.Run) heapsim.Outcome {
	tells := run.Format != verbose.Old || hooks.FamilyOf(run.Policy) == hooks.FamilyMetronome
	switch {
	case n.outOfMemory || n.lastFailed:
		return heapsim.OutOfMemory
	case run.Closed && tells:
		return heapsim.Completed
	}
	return ""
}
