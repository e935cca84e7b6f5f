package balanced

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

// reporter fires the events that bracket cycles and increments. An increment is one pause's work:
// a global mark phase has several, and the other cycles have one.
type reporter struct {
	gc     *collector
	cycles uint64 // started so far, of all three kinds
	// resizeTime is what the present increment has spent resizing the heap. It is reported as system time.
	resizeTime time.Duration
}

func (r *reporter) startCycle(cycle hooks.CycleType) {
	r.cycles++
	r.gc.vm.CountCycle()
	r.gc.hooks.GCCycleStart.Fire(hooks.GCCycleStart{CommonData: r.gc.Usage(), CycleType: cycle})
}

// continueAsGlobal turns the cycle of the open global mark phase into a global collection.
func (r *reporter) continueAsGlobal() {
	r.gc.hooks.GCCycleContinue.Fire(hooks.GCCycleContinue{
		CommonData: r.gc.Usage(), OldCycleType: hooks.CycleGlobalMarkPhase, NewCycleType: hooks.CycleGlobalCollect,
	})
}

// startIncrement opens an increment. Only a global collection reports the bytes that were requested.
func (r *reporter) startIncrement(cycle hooks.CycleType, code hooks.GCCode, requested uint64) {
	r.resizeTime = 0
	r.gc.hooks.GlobalGCStart.Fire(hooks.GlobalGCStart{
		GlobalGCCount: r.cycles, BytesRequested: requested,
		SystemGC: hooks.Flag(code.Explicit()), Aggressive: hooks.Flag(code.Aggressive()),
	})
	r.gc.vm.StartIncrement(cycle, r.heapStats(cycle))
	r.gc.vm.Work(r.gc.vm.Costs.BalancedFixed)
}

func (r *reporter) endIncrement(cycle hooks.CycleType, packets hooks.WorkPacketStats) {
	r.gc.vm.EndIncrement(cycle, r.heapStats(cycle), r.resizeTime)
	usage := r.gc.Usage()
	r.gc.hooks.GlobalGCEnd.Fire(hooks.GlobalGCEnd{
		WorkStackOverflowOccured: packets.OverflowCount > 0,
		WorkStackOverflowCount:   packets.OverflowCount,
		WorkpacketCount:          packets.PacketCount,
		TenureFreeBytes:          usage.TenureFreeBytes,
		TenureTotalBytes:         usage.TenureTotalBytes,
	})
}

// endCycle closes a cycle and its last increment.
func (r *reporter) endCycle(cycle hooks.CycleType, packets hooks.WorkPacketStats) {
	c := r.gc
	end := int64(c.vm.Clock())
	c.hooks.GCCycleEnd.Fire(hooks.GCCycleEnd{Timestamp: end, CommonData: c.Usage(), CycleType: cycle})
	r.endIncrement(cycle, packets)
	c.hooks.GCPostCycleEnd.Fire(hooks.GCPostCycleEnd{
		Timestamp: end, CommonData: c.Usage(), CycleType: cycle,
		WorkStackOverflowOccured: packets.OverflowCount > 0,
		WorkStackOverflowCount:   packets.OverflowCount,
		WorkpacketCount:          packets.PacketCount,
	})
}

// heapStats describes the heap. The global mark phase reports only the card lists and the off-heap arrays.
//
// Upstream: MM_IncrementalGenerationalGC::exportStats.
func (r *reporter) heapStats(cycle hooks.CycleType) hooks.HeapStats {
	c := r.gc
	stats := hooks.HeapStats{CardLists: c.lists.stats(), OffHeap: c.arrays.offHeapVolume()}
	if cycle == hooks.CycleGlobalMarkPhase {
		return stats
	}
	var edenTaken uint64
	for _, each := range c.regions.all {
		if each.inUse() && each.isNew() {
			edenTaken += each.Size()
			stats.EdenFreeBytes += each.free.Free()
		}
	}
	stats.EdenTotalBytes = max(c.regions.bytes(c.eden.regions), edenTaken)
	stats.EdenFreeBytes += exact.Excess(stats.EdenTotalBytes, edenTaken)
	if !c.settings.OffHeapArrays {
		c.arrays.countArraylets(&stats)
	}
	return stats
}
