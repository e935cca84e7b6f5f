package scavenge

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// takeStats returns the figures of the increment that is ending, and adds them to the cycle's.
func (s *Scavenger) takeStats(last bool) hooks.ScavengeStats {
	c, cp := &s.cycle, &s.copier
	stats := cp.takeStats()
	stats.References = c.references
	stats.Expansion = c.expansion
	c.expansion = hooks.ExpansionStats{}
	if last {
		stats.TenureAge = uint64(cp.tenuredAges.youngest())
		stats.TenureMask = uint64(cp.tenuredAges)
		stats.TiltRatio = s.nursery.allocate.Size() / (s.nursery.size() / 100)
		stats.Backout = cp.backedOut
	}
	c.copied.flipped += stats.Flipped.Bytes
	c.copied.tenured += stats.Tenured.Bytes
	c.copied.failedFlip += stats.FailedFlip.Bytes
	return stats
}

func (s *Scavenger) heapStats() hooks.HeapStats {
	return hooks.HeapStats{SurvivorTotalBytes: s.nursery.survivor.Size(), Scavenging: s.background.active}
}

// reportCycleEnd fires GC_CYCLE_END, and returns its timestamp.
func (s *Scavenger) reportCycleEnd() int64 {
	kind := hooks.CycleScavenge
	if s.copier.backedOut {
		kind |= hooks.CycleFailed
	}
	now := int64(s.vm.Clock())
	s.vm.Hooks.GCCycleEnd.Fire(hooks.GCCycleEnd{Timestamp: now, CommonData: s.Usage(), CycleType: kind})
	return now
}

func (s *Scavenger) reportPauseEnd(stats *hooks.ScavengeStats, start, end int64) {
	usage := s.Usage()
	s.vm.Hooks.LocalGCEnd.Fire(hooks.LocalGCEnd{
		SubSpace:                    hooks.SubSpaceNew,
		GlobalGCCount:               s.global.Count(),
		LocalGCCount:                s.pauses,
		RememberedSetOverflowed:     hooks.Flag(stats.RememberedSetOverflow),
		CausedRememberedSetOverflow: hooks.Flag(stats.CausedRememberedSetOverflow),
		ScanCacheOverflow:           hooks.Flag(stats.ScanCacheOverflow),
		Backout:                     hooks.Flag(stats.Backout),
		FailedFlipCount:             stats.FailedFlip.Objects,
		FailedFlipBytes:             stats.FailedFlip.Bytes,
		FailedTenureCount:           stats.FailedTenure.Objects,
		FailedTenureBytes:           stats.FailedTenure.Bytes,
		FlipCount:                   stats.Flipped.Objects,
		FlipBytes:                   stats.Flipped.Bytes,
		TenureCount:                 stats.Tenured.Objects,
		TenureBytes:                 stats.Tenured.Bytes,
		Tilted:                      hooks.Flag(s.settings.Tilted),
		TenureAge:                   stats.TenureAge,
		NurseryFreeBytes:            usage.NurseryFreeBytes,
		NurseryTotalBytes:           usage.NurseryTotalBytes,
		TenureFreeBytes:             usage.TenureFreeBytes,
		TenureTotalBytes:            usage.TenureTotalBytes,
		LOAEnabled:                  usage.LOAEnabled,
		TenureLOAFreeBytes:          usage.TenureLOAFreeBytes,
		TenureLOATotalBytes:         usage.TenureLOATotalBytes,
		TotalMemorySize:             usage.NurseryTotalBytes + usage.TenureTotalBytes,
		IncrementStartTime:          start,
		IncrementEndTime:            end,
	})
}

// reportFates tells listeners, if there are any, what became of each object in evacuate space.
func (s *Scavenger) reportFates() {
	v, h := s.vm, s.vm.Hooks
	if !h.ObjectRename.Hooked() && !h.ObjectDelete.Hooked() {
		return
	}
	for o := range s.heap.Objects(s.nursery.allocate.Range) {
		if s.heap.Is(o, heap.Forwarded) {
			h.ObjectRename.Fire(hooks.ObjectRename{OldObject: v.AddressOf(o), NewObject: v.AddressOf(s.heap.Forwardee(o))})
		} else if !h.IsUpstreamOnly() {
			h.ObjectDelete.Fire(hooks.ObjectDelete{Object: v.AddressOf(o), Heap: hooks.SubSpaceNew})
		}
	}
}
