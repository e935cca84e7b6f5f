package vm

import "github.com/heapsim/heapsim/hooks"

// GlobalCycle runs collect as a whole stop-the-world cycle, with the events that the logs and the
// summary need. It is for collectors that have no reason to fire those themselves. The threads'
// TLHs are given up first. The function collect returns what it found alive.
func (v *VM) GlobalCycle(code hooks.GCCode, collect func() hooks.MarkStats) {
	const cycle = hooks.CycleGlobal
	h := v.Hooks
	v.Collection(code, true, func() {
		v.FlushCaches()
		v.CountCycle()
		h.GCCycleStart.Fire(hooks.GCCycleStart{CommonData: v.collector.Usage(), CycleType: cycle})
		h.GlobalGCStart.Fire(hooks.GlobalGCStart{
			GlobalGCCount: v.collections.cycles, SystemGC: hooks.Flag(code.Explicit()), Aggressive: hooks.Flag(code.Aggressive()),
		})
		v.StartIncrement(cycle, hooks.HeapStats{})
		h.GlobalGCIncrementStart.Fire(hooks.GlobalGCIncrementStart{GlobalGCCount: v.collections.cycles})
		h.MarkStart.Fire(hooks.MarkStart{})
		found := collect()
		h.MarkEnd.Fire(hooks.MarkEnd{MarkStats: found, LiveBytes: found.BytesScanned})
		v.RestartCaches()

		usage := v.collector.Usage()
		h.GCCycleEnd.Fire(hooks.GCCycleEnd{CommonData: usage, CycleType: cycle})
		h.GlobalGCIncrementEnd.Fire(hooks.GlobalGCIncrementEnd{CommonData: usage})
		v.EndIncrement(cycle, hooks.HeapStats{}, 0)
		h.GlobalGCEnd.Fire(hooks.GlobalGCEnd{TenureFreeBytes: usage.TenureFreeBytes, TenureTotalBytes: usage.TenureTotalBytes})
		h.GCPostCycleEnd.Fire(hooks.GCPostCycleEnd{CommonData: usage, CycleType: cycle})
	})
}
