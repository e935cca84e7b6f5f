package global

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// reportStart fires the events that open a collection's pause.
func (c *Collector) reportStart(gc *collection) {
	h, scavenges := c.vm.Hooks, c.nursery().Scavenges
	h.GlobalGCStart.Fire(hooks.GlobalGCStart{
		GlobalGCCount: c.cycles, LocalGCCount: scavenges, BytesRequested: gc.request,
		SystemGC: hooks.Flag(gc.code.Explicit()), Aggressive: hooks.Flag(gc.code.Aggressive()),
	})
	c.vm.StartIncrement(gc.kind, c.heapStats(false))
	h.GlobalGCIncrementStart.Fire(hooks.GlobalGCIncrementStart{
		GlobalGCCount: c.cycles, LocalGCCount: scavenges, BytesRequested: gc.request,
	})
}

// reportEnd fires the events that close it.
func (c *Collector) reportEnd(gc *collection, usage hooks.CommonData) {
	v, h := c.vm, c.vm.Hooks
	packets := c.packetStats
	end := int64(v.Clock())
	h.GCCycleEnd.Fire(hooks.GCCycleEnd{Timestamp: end, CommonData: usage, CycleType: gc.kind})
	h.GlobalGCIncrementEnd.Fire(hooks.GlobalGCIncrementEnd{CommonData: usage})
	onlySwept := gc.kind != hooks.CycleEpsilon && !gc.compacts
	v.EndIncrement(gc.kind, c.heapStats(onlySwept), c.resizeTime)
	h.GlobalGCEnd.Fire(hooks.GlobalGCEnd{
		WorkStackOverflowOccured: hooks.Flag(packets.OverflowCount > 0),
		WorkStackOverflowCount:   packets.OverflowCount,
		WorkpacketCount:          packets.PacketCount,
		NurseryFreeBytes:         usage.NurseryFreeBytes,
		NurseryTotalBytes:        usage.NurseryTotalBytes,
		TenureFreeBytes:          usage.TenureFreeBytes,
		TenureTotalBytes:         usage.TenureTotalBytes,
		LOAEnabled:               usage.LOAEnabled,
		TenureLOAFreeBytes:       usage.TenureLOAFreeBytes,
		TenureLOATotalBytes:      usage.TenureLOATotalBytes,
		FixHeapForWalkReason:     c.heapFix.reason,
		FixHeapForWalkTime:       c.heapFix.took.Microseconds(),
	})
	c.PostCycleEnd(gc.kind, end)
}

// PostCycleEnd fires the last event of any cycle, with that timestamp or, given 0, the present one.
// Even a scavenge's repeats the figures of the latest global collection.
func (c *Collector) PostCycleEnd(kind hooks.CycleType, timestamp int64) {
	c.vm.Hooks.GCPostCycleEnd.Fire(hooks.GCPostCycleEnd{
		Timestamp:                timestamp,
		CommonData:               c.heapUsage(),
		CycleType:                kind,
		WorkStackOverflowOccured: hooks.Flag(c.collecting && c.packetStats.OverflowCount > 0),
		WorkStackOverflowCount:   c.packetStats.OverflowCount,
		WorkpacketCount:          c.packetStats.PacketCount,
		FixHeapForWalkReason:     c.heapFix.reason,
		FixHeapForWalkTime:       c.heapFix.took.Microseconds(),
	})
}

// heapStats describes the heap, and if asked the fragmentation that the latest sweep found.
func (c *Collector) heapStats(withFragmentation bool) hooks.HeapStats {
	stats := hooks.HeapStats{
		CommonData: c.heapUsage(), SurvivorTotalBytes: c.nursery().SurvivorBytes,
		PendingFinalizers: c.vm.PendingFinalizers(),
	}
	if withFragmentation {
		stats.MicroFragmentation = true
		stats.MicroFragmentedBytes = c.sweep.darkMatter()
		stats.MacroFragmentation = c.estimatesFragmentation()
		stats.MacroFragmentedBytes = c.fragmentation.bytes
	}
	return stats
}

// reportDead fires OBJECT_DELETE for each unmarked object. The real VM never does under these
// policies.
func (c *Collector) reportDead() {
	v := c.vm
	if !v.Hooks.ObjectDelete.Hooked() || v.Hooks.IsUpstreamOnly() {
		return
	}
	for o := range v.Heap.Objects(heap.Everything()) {
		if v.Heap.Is(o, heap.Marked|heap.Forwarded) {
			continue
		}
		space := hooks.SubSpaceOld
		if v.Heap.Address(o) >= c.pool.Extent().End {
			space = hooks.SubSpaceNew
		}
		v.Hooks.ObjectDelete.Fire(hooks.ObjectDelete{Object: v.AddressOf(o), Heap: space})
	}
}
