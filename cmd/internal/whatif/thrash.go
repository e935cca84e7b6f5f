package whatif

import "github.com/heapsim/heapsim/hooks"

// onThrashing calls stop when a run does little but collect. Such a heap is as good as full, and takes very long to simulate.
func onThrashing(h *hooks.Hooks, stop func()) {
	// So many global collections in a row must make room for at least one heap's worth.
	const inARow = 16
	var count, allocatedBefore uint64
	h.SystemGCStart.Subscribe(func(*hooks.SystemGCStart) { count = 0 })
	h.GCCycleEnd.Subscribe(func(e *hooks.GCCycleEnd) {
		if !isGlobal(e.CycleType) {
			return
		}
		if count == 0 || e.Allocated-allocatedBefore > e.CommonData.NurseryTotalBytes+e.CommonData.TenureTotalBytes {
			count, allocatedBefore = 0, e.Allocated
		}
		count++
		if count > inARow {
			stop()
		}
	})
}

func isGlobal(cycle hooks.CycleType) bool {
	return cycle.Kind() == hooks.CycleGlobal || cycle.Kind() == hooks.CycleGlobalCollect
}
