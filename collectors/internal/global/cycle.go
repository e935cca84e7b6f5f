package global

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// collection is what one stop-the-world collection knows as it goes.
type collection struct {
	kind           hooks.CycleType
	code           hooks.GCCode
	request        uint64 // the size of the allocation that failed, or 0
	freeBefore     uint64
	trace          *vm.Trace // set from the start if a concurrent mark is taken over
	live           uint64    // objects marked
	compaction     hooks.CompactStats
	compacted      bool
	resize         resize
	resizeDecision vm.Decision
	// largest is the largest free entry that the sweep or the compaction has made in tenure.
	largest uint64
}

// Collect runs one collection, for a failed request of that size or for none. The caller has
// exclusive access. Retry, unless nil, is called before the closing events, which count what it took.
func (c *Collector) Collect(code hooks.GCCode, request uint64, retry func()) {
	usage := c.usage()
	gc := &collection{kind: hooks.CycleGlobal, code: code, request: request, freeBefore: usage.NurseryFreeBytes + usage.TenureFreeBytes}
	if code.Explicit() {
		c.time.Forget(c.vm.Now())
		defer func() { c.time.Forget(c.vm.Now()) }()
	}
	if c.young != nil {
		c.young.BeforeGlobal()
	}
	c.vm.Collection(code, true, func() {
		c.systemTime = 0
		if c.sweep.complete(hooks.SweepAboutToGC) && c.concurrent.idle() {
			c.repack()
		}
		if c.concurrent == nil || !c.concurrent.takeOver(gc) {
			c.open(gc)
		}
		c.collecting, c.fixed = true, heapFix{}
		c.mark(gc)
		c.reclaim(gc)
		c.concurrent.learn(gc)
		c.applyResize(gc)
		if retry != nil {
			retry()
		}
		c.concurrent.reset(gc)
		c.close(gc)
	})
}

// GrowInstead goes through the motions of a collection that frees nothing, and only grows the heap.
func (c *Collector) GrowInstead(request uint64, retry func()) {
	gc := &collection{kind: hooks.CycleEpsilon, request: request}
	c.vm.Collection(gc.code, true, func() {
		c.systemTime = 0
		c.open(gc)
		c.planResize(gc)
		c.applyResize(gc)
		retry()
		c.close(gc)
		c.vm.ResetAllocation()
	})
}

func (c *Collector) open(gc *collection) {
	gc.code = c.vm.Escalate(gc.code)
	c.vm.FlushCaches()
	c.startCycle(gc.kind)
	c.startIncrement(gc)
}

func (c *Collector) startCycle(kind hooks.CycleType) {
	c.count++
	c.vm.CountCycle()
	c.vm.Hooks.GCCycleStart.Fire(hooks.GCCycleStart{CommonData: c.usage(), CycleType: kind})
}

func (c *Collector) startIncrement(gc *collection) {
	h, scavenges := c.vm.Hooks, c.nursery().Scavenges
	h.GlobalGCStart.Fire(hooks.GlobalGCStart{
		GlobalGCCount: c.count, LocalGCCount: scavenges, BytesRequested: gc.request,
		SystemGC: hooks.Flag(gc.code.Explicit()), Aggressive: hooks.Flag(gc.code.Aggressive()),
	})
	c.vm.StartIncrement(gc.kind, c.heapStats(false))
	h.GlobalGCIncrementStart.Fire(hooks.GlobalGCIncrementStart{GlobalGCCount: c.count, LocalGCCount: scavenges, BytesRequested: gc.request})
	c.adjustLOA(gc.code, gc.request)
}

func (c *Collector) heapStats(swept bool) hooks.HeapStats {
	stats := hooks.HeapStats{CommonData: c.usage(), SurvivorTotalBytes: c.nursery().SurvivorBytes}
	if swept {
		stats.MicroFragmentation, stats.MicroFragmentedBytes = true, c.sweep.darkMatter()
		stats.MacroFragmentation = !c.settings.ConcurrentSweep
	}
	return stats
}

func (c *Collector) mark(gc *collection) {
	v, m := c.vm, c.marker
	wanted, forced := v.WantsUnloading(gc.code)
	unload := wanted && v.LockUnloading(forced)
	v.Hooks.MarkStart.Fire(hooks.MarkStart{})
	fixed := v.Costs.MarkFixed
	if gc.trace == nil {
		gc.trace = v.NewTrace(vm.Trace{Global: true})
		m.Begin(gc.trace)
		fixed += v.Costs.MarkHeapMiB.PerMiB(c.heapSize())
	}
	gc.trace.Code, gc.trace.Unload = gc.code, unload
	before := m.Counts
	fixed += gc.trace.Roots(m.Mark)
	m.Complete()
	work, chain := m.Cost()
	v.ParallelWork(fixed+work, chain)
	references := m.Finish()
	v.SharedWork(m.Cost())
	c.reportDead()
	if c.young != nil {
		c.young.AfterMark()
	}
	stats := m.Stats(before)
	stats.References, gc.live = references, m.Marked.Objects
	c.overflow = m.PacketStats(before)
	v.Hooks.MarkEnd.Fire(hooks.MarkEnd{MarkStats: stats, WorkPacketStats: c.overflow, LiveBytes: m.Marked.Bytes})
	if unload {
		c.deadClasses += gc.trace.UnloadClasses().Classes
	}
}

// reportDead fires OBJECT_DELETE for each unmarked object. The real VM never does under these
// policies.
func (c *Collector) reportDead() {
	v := c.vm
	if !v.Hooks.ObjectDelete.Hooked() || v.Hooks.IsUpstreamOnly() {
		return
	}
	for o := range v.Heap.Objects(heap.Everything()) {
		if !v.Heap.Is(o, heap.Marked|heap.Forwarded) {
			space := hooks.SubSpaceOld
			if v.Heap.Address(o) >= c.pool.Extent().End {
				space = hooks.SubSpaceNew
			}
			v.Hooks.ObjectDelete.Fire(hooks.ObjectDelete{Object: v.AddressOf(o), Heap: space})
		}
	}
}

func (c *Collector) close(gc *collection) {
	v, h := c.vm, c.vm.Hooks
	if !c.sweep.open {
		c.shrinkLOA()
	}
	if gc.code == hooks.GCCheckpoint {
		c.fixHeap(hooks.FixHeapAndClear, gc.live)
	}
	end, usage := int64(v.Clock()), c.usage()
	c.afterGlobal = usage
	h.GCCycleEnd.Fire(hooks.GCCycleEnd{Timestamp: end, CommonData: usage, CycleType: gc.kind})
	h.GlobalGCIncrementEnd.Fire(hooks.GlobalGCIncrementEnd{CommonData: usage})
	v.EndIncrement(gc.kind, c.heapStats(gc.trace != nil && !gc.compacted), c.systemTime)
	overflowed := hooks.Flag(c.overflow.OverflowCount > 0)
	h.GlobalGCEnd.Fire(hooks.GlobalGCEnd{
		WorkStackOverflowOccured: overflowed, WorkStackOverflowCount: c.overflow.OverflowCount, WorkpacketCount: c.overflow.PacketCount,
		NurseryFreeBytes: usage.NurseryFreeBytes, NurseryTotalBytes: usage.NurseryTotalBytes,
		TenureFreeBytes: usage.TenureFreeBytes, TenureTotalBytes: usage.TenureTotalBytes,
		LOAEnabled: usage.LOAEnabled, TenureLOAFreeBytes: usage.TenureLOAFreeBytes, TenureLOATotalBytes: usage.TenureLOATotalBytes,
		FixHeapForWalkReason: c.fixed.reason, FixHeapForWalkTime: c.fixed.took.Microseconds(),
	})
	c.PostCycleEnd(gc.kind, end)
	c.collecting = false
}

// PostCycleEnd fires the last event of any cycle, with that timestamp or, given 0, the present one.
func (c *Collector) PostCycleEnd(kind hooks.CycleType, timestamp int64) {
	c.vm.Hooks.GCPostCycleEnd.Fire(hooks.GCPostCycleEnd{
		Timestamp: timestamp, CommonData: c.usage(), CycleType: kind,
		WorkStackOverflowOccured: hooks.Flag(c.collecting && c.overflow.OverflowCount > 0),
		WorkStackOverflowCount:   c.overflow.OverflowCount, WorkpacketCount: c.overflow.PacketCount,
		FixHeapForWalkReason: c.fixed.reason, FixHeapForWalkTime: c.fixed.took.Microseconds(),
	})
}
