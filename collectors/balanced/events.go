package balanced

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

func (c *collector) startCycle(cycle hooks.CycleType) {
	c.cycles++
	c.vm.CountCycle()
	c.hooks.GCCycleStart.Fire(hooks.GCCycleStart{CommonData: c.Usage(), CycleType: cycle})
}

// startIncrement opens one pause's work. Requested is the allocation that a global collection is for.
func (c *collector) startIncrement(cycle hooks.CycleType, code hooks.GCCode, requested uint64) {
	c.systemTime = 0
	c.hooks.GlobalGCStart.Fire(hooks.GlobalGCStart{
		GlobalGCCount: c.cycles, SystemGC: hooks.Flag(code.Explicit()), Aggressive: hooks.Flag(code.Aggressive()), BytesRequested: requested,
	})
	c.vm.StartIncrement(cycle, c.heapStats(cycle))
}

func (c *collector) endIncrement(cycle hooks.CycleType, packets hooks.WorkPacketStats) {
	c.vm.EndIncrement(cycle, c.heapStats(cycle), c.systemTime)
	usage := c.Usage()
	c.hooks.GlobalGCEnd.Fire(hooks.GlobalGCEnd{
		WorkStackOverflowOccured: packets.OverflowCount > 0, WorkStackOverflowCount: packets.OverflowCount, WorkpacketCount: packets.PacketCount,
		TenureFreeBytes: usage.TenureFreeBytes, TenureTotalBytes: usage.TenureTotalBytes,
	})
}

// endCycle closes a cycle and its last increment.
func (c *collector) endCycle(cycle hooks.CycleType, packets hooks.WorkPacketStats) {
	end := int64(c.vm.Clock())
	c.hooks.GCCycleEnd.Fire(hooks.GCCycleEnd{Timestamp: end, CommonData: c.Usage(), CycleType: cycle})
	c.endIncrement(cycle, packets)
	c.hooks.GCPostCycleEnd.Fire(hooks.GCPostCycleEnd{
		Timestamp: end, CommonData: c.Usage(), CycleType: cycle,
		WorkStackOverflowOccured: packets.OverflowCount > 0, WorkStackOverflowCount: packets.OverflowCount, WorkpacketCount: packets.PacketCount,
	})
}

// heapStats describes the heap. The global mark phase reports only the card lists, as upstream's does.
func (c *collector) heapStats(cycle hooks.CycleType) hooks.HeapStats {
	stats := hooks.HeapStats{CardLists: c.lists.stats()}
	if cycle == hooks.CycleGlobalMarkPhase {
		return stats
	}
	var taken uint64
	for _, r := range c.regions.all {
		if r.inUse() && r.isEden() {
			taken += r.Size()
			stats.EdenFreeBytes += r.free.Free()
		}
	}
	stats.EdenTotalBytes = max(c.regions.bytes(c.edenSize.regions), taken)
	stats.EdenFreeBytes += exact.Excess(stats.EdenTotalBytes, taken)
	if !c.settings.OffHeapArrays {
		c.arrays.countArraylets(&stats)
	}
	return stats
}
