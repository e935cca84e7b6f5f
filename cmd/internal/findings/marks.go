package findings

import "github.com/heapsim/heapsim/hooks"

// gapsPerMicroFragmented bounds the bytes in gaps for each that the log calls micro-fragmented, which is about half of them.
const gapsPerMicroFragmented = 3

// marks estimates the live data, which no log states. The bytes in use after a sweep are too many, by
// the gaps between survivors. The bytes that marking scanned are too few, by the arrays of primitives.
type marks struct {
	run *run
	// scanned is by the global cycle under way. It falls short if that cycle was halted.
	scanned   uint64
	halted    bool
	compacted bool
	inPartial bool
	// livePerScanned is as the latest compaction measured it.
	livePerScanned float64
}

func watchMarks(h *hooks.Hooks, r *run) *marks {
	m := &marks{run: r, livePerScanned: 1}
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
func (m *marks) takeLive(e *hooks.GCIncrementEnd, used uint64) uint64 {
	scanned := m.scanned
	if m.halted {
		scanned = 0
	}
	m.scanned = 0
	m.halted = false

	switch {
	case scanned == 0:
		return used
	case e.CycleType != hooks.CycleGlobal:
		// Balanced counts use in whole regions, and a mark phase frees none.
		return min(used, sum(scanned, e.Stats.OffHeap.Bytes))
	case m.compacted:
		m.livePerScanned = ratio(used, scanned)
		return used
	}
	live := float64(float64(scanned) * m.livePerScanned)
	// Optavgpause has not finished its sweep, so what is in use says nothing yet.
	if m.run.policy != "-Xgcpolicy:optavgpause" {
		gaps := float64(gapsPerMicroFragmented * float64(e.Stats.MicroFragmentedBytes))
		live = max(live, float64(used)-gaps)
	}
	return min(used, uint64(figure(live)))
}
