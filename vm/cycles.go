package vm

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
)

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
		globals, young := v.collections.globals(), v.collections.young
		h.GlobalGCStart.Fire(hooks.GlobalGCStart{
			GlobalGCCount: globals, LocalGCCount: young,
			SystemGC: hooks.Flag(code.Explicit()), Aggressive: hooks.Flag(code.Aggressive()),
		})
		v.StartIncrement(cycle, v.nurseryStats())
		h.GlobalGCIncrementStart.Fire(hooks.GlobalGCIncrementStart{GlobalGCCount: globals, LocalGCCount: young})
		h.MarkStart.Fire(hooks.MarkStart{})
		found := collect()
		h.MarkEnd.Fire(hooks.MarkEnd{MarkStats: found, LiveBytes: found.BytesScanned})
		v.RestartCaches()

		usage := v.collector.Usage()
		h.GCCycleEnd.Fire(hooks.GCCycleEnd{CommonData: usage, CycleType: cycle})
		h.GlobalGCIncrementEnd.Fire(hooks.GlobalGCIncrementEnd{CommonData: usage})
		v.EndIncrement(cycle, v.nurseryStats(), 0)
		h.GlobalGCEnd.Fire(hooks.GlobalGCEnd{
			NurseryFreeBytes: usage.NurseryFreeBytes, NurseryTotalBytes: usage.NurseryTotalBytes,
			TenureFreeBytes: usage.TenureFreeBytes, TenureTotalBytes: usage.TenureTotalBytes,
		})
		h.GCPostCycleEnd.Fire(hooks.GCPostCycleEnd{CommonData: usage, CycleType: cycle})
	})
}

// YoungCycle is [VM.GlobalCycle] for a collection of young objects only, which the logs and the summary
// show as a scavenge. The function collect returns what it copied, or Backout if it gave up and left
// the heap as it was. The cycle counts as one that the program did not ask for.
//
// The collector's Usage gives the nursery's size, with survivor space, and its free bytes, without.
// Its Areas mark any survivor space as [SpaceSurvivor].
func (v *VM) YoungCycle(collect func() hooks.ScavengeStats) {
	const cycle = hooks.CycleScavenge
	h := v.Hooks
	v.Collection(hooks.GCDefault, false, func() {
		v.FlushCaches()
		v.CountCycle()
		v.collections.young++
		h.GCCycleStart.Fire(hooks.GCCycleStart{CommonData: v.collector.Usage(), CycleType: cycle})
		globals, young := v.collections.globals(), v.collections.young
		h.LocalGCStart.Fire(hooks.LocalGCStart{GlobalGCCount: globals, LocalGCCount: young})
		v.StartIncrement(cycle, v.nurseryStats())
		h.ScavengeStart.Fire(hooks.ScavengeStart{})
		start := v.Clock()
		stats := collect()
		end := v.Clock()
		h.ScavengeEnd.Fire(hooks.ScavengeEnd{SubSpace: hooks.SubSpaceNew, CycleEnd: true, Stats: stats})
		v.RestartCaches()

		usage := v.collector.Usage()
		outcome := cycle
		if stats.Backout {
			outcome |= hooks.CycleFailed
		}
		h.GCCycleEnd.Fire(hooks.GCCycleEnd{CommonData: usage, CycleType: outcome})
		v.EndIncrement(cycle, v.nurseryStats(), 0)
		h.LocalGCEnd.Fire(v.localGCEnd(&stats, start, end))
		h.GCPostCycleEnd.Fire(hooks.GCPostCycleEnd{CommonData: usage, CycleType: cycle})
	})
}

// nurseryStats gives the size of survivor space, which would otherwise seem to be full of objects.
func (v *VM) nurseryStats() hooks.HeapStats {
	var stats hooks.HeapStats
	if v.collector.Usage().NurseryTotalBytes == 0 {
		return stats
	}
	for _, area := range v.Areas() {
		if area.Space == SpaceSurvivor {
			stats.SurvivorTotalBytes += area.Size()
		}
	}
	return stats
}

// localGCEnd is the payload that ends a young cycle, which copied between those readings of the clock.
func (v *VM) localGCEnd(stats *hooks.ScavengeStats, start, end time.Duration) hooks.LocalGCEnd {
	usage := v.collector.Usage()
	return hooks.LocalGCEnd{
		SubSpace: hooks.SubSpaceNew, GlobalGCCount: v.collections.globals(), LocalGCCount: v.collections.young,
		IncrementStartTime: int64(start), IncrementEndTime: int64(end),

		FlipCount: stats.Flipped.Objects, FlipBytes: stats.Flipped.Bytes,
		TenureCount: stats.Tenured.Objects, TenureBytes: stats.Tenured.Bytes, TenureAge: stats.TenureAge,
		FailedFlipCount: stats.FailedFlip.Objects, FailedFlipBytes: stats.FailedFlip.Bytes,
		FailedTenureCount: stats.FailedTenure.Objects, FailedTenureBytes: stats.FailedTenure.Bytes,

		Backout:                     hooks.Flag(stats.Backout),
		RememberedSetOverflowed:     hooks.Flag(stats.RememberedSetOverflow),
		CausedRememberedSetOverflow: hooks.Flag(stats.CausedRememberedSetOverflow),
		ScanCacheOverflow:           hooks.Flag(stats.ScanCacheOverflow),

		NurseryFreeBytes: usage.NurseryFreeBytes, NurseryTotalBytes: usage.NurseryTotalBytes,
		TenureFreeBytes: usage.TenureFreeBytes, TenureTotalBytes: usage.TenureTotalBytes,
		TenureLOAFreeBytes: usage.TenureLOAFreeBytes, TenureLOATotalBytes: usage.TenureLOATotalBytes,
		LOAEnabled: usage.LOAEnabled, TotalMemorySize: totalBytes(usage),
	}
}
