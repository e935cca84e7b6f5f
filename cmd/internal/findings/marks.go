package findings

import "github.com/heapsim/heapsim/hooks"

const (
	// gapsPerMicroFragmented bounds the bytes in gaps for each that the log calls micro-fragmented, which is about half of them.
	gapsPerMicroFragmented = 3
	// A compaction leaves some gaps too. If marking scanned mostlyScanned of what is in use, the rest is taken for those.
	mostlyScanned = 0.6
)

// estimate is a figure for the live data, with the ways in which it is known to err.
type estimate struct {
	bytes                   uint64
	withGaps, withoutArrays bool
}

// marks estimates the live data, which no log states. The bytes in use after a sweep are too many, by
// the gaps between survivors. The bytes that marking scanned are too few, by the arrays of primitives.
type marks struct {
	run *run
	// scanned is by the global cycle under way. It falls short if that cycle was halted.
	scanned   uint64
	halted    bool
	compacted bool
	inPartial bool
}

func watchMarks(h *hooks.Hooks, r *run) *marks {
	m := &marks{run: r}
	h.GCIncrementStart.Subscribe(func(e *hooks.GCIncrementStart) {
		m.inPartial = e.CycleType == hooks.CyclePartial
		m.compacted = false
	})
	h.MarkEnd.Subscribe(func(e *hooks.MarkEnd) {
		if !m.inPartial {
			m.scanned = sum(m.scanned, e.MarkStats.BytesScanned)
		}
	})
	h.ConcurrentPhaseEnd.Subscribe(func(e *hooks.ConcurrentPhaseEnd) {
		if e.ConcurrentStats.CycleType != hooks.CycleScavenge {
			m.scanned = sum(m.scanned, e.ConcurrentStats.BytesScanned)
		}
	})
	h.ConcurrentHalted.Subscribe(func(*hooks.ConcurrentHalted) { m.halted = true })
	h.ConcurrentAborted.Subscribe(func(*hooks.ConcurrentAborted) { m.scanned = 0 })
	h.CompactEnd.Subscribe(func(e *hooks.CompactEnd) { m.compacted = e.CompactStats.Prevented == hooks.PreventedNone })
	return m
}

// takeLive estimates what the cycle that ends with e found live, and starts afresh.
func (m *marks) takeLive(e *hooks.GCIncrementEnd, used uint64) estimate {
	scanned := m.scanned
	if m.halted {
		scanned = 0
	}
	m.scanned = 0
	m.halted = false

	switch {
	case scanned == 0:
		return estimate{bytes: used, withGaps: !m.compacted}
	case m.compacted && ratio(scanned, used) < mostlyScanned:
		return estimate{bytes: used}
	case e.CycleType != hooks.CycleGlobal:
		// Balanced counts use in whole regions, and a mark phase frees none.
		return estimate{bytes: min(used, sum(scanned, e.Stats.OffHeap.Bytes)), withoutArrays: true}
	case m.compacted:
		return estimate{bytes: min(used, scanned)}
	case m.run.policy == "-Xgcpolicy:optavgpause":
		// The sweep goes on after the pause, so what is in use says nothing yet.
		return estimate{bytes: min(used, scanned), withoutArrays: true}
	}
	gaps := gapsPerMicroFragmented * min(e.Stats.MicroFragmentedBytes, used)
	return estimate{bytes: min(used, max(scanned, excess(used, gaps)))}
}
