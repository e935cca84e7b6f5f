package global

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// collection is what one stop-the-world collection knows as it goes.
type collection struct {
	kind       hooks.CycleType
	code       hooks.GCCode
	request    uint64 // the size of the allocation that failed, or 0
	freeBefore uint64 // in the whole heap

	trace       *vm.Trace // set from the start if a concurrent mark is taken over
	liveObjects uint64
	// largestEntry is the largest free entry that the sweep or the compaction has made in tenure.
	largestEntry uint64

	// compaction has a reason if one is called for, and compacts says that nothing prevents it.
	compaction hooks.CompactStats
	compacts   bool

	resize         resize
	resizeDecision vm.Decision
}

// Collect runs one collection, for a failed request of that size or for none. The caller has
// exclusive access. Retry, unless nil, is called before the closing events, which count what it took.
func (c *Collector) Collect(code hooks.GCCode, request uint64, retry func()) {
	usage := c.heapUsage()
	gc := &collection{
		kind: hooks.CycleGlobal, code: code, request: request,
		freeBefore: usage.NurseryFreeBytes + usage.TenureFreeBytes,
	}
	// A collection that the program asked for says nothing of how well the heap's size suits it.
	if code.Explicit() {
		c.timeShare.Forget(c.vm.Now())
		defer func() { c.timeShare.Forget(c.vm.Now()) }()
	}
	if c.young != nil {
		c.young.BeforeGlobal()
	}
	c.vm.Collection(code, true, func() { c.collect(gc, retry) })
}

// collect is the steps of a collection.
//
// Upstream: MM_ParallelGlobalGC::mainThreadGarbageCollect.
func (c *Collector) collect(gc *collection, retry func()) {
	c.resizeTime = 0
	c.finishEarlierSweep()
	if c.concurrent != nil {
		c.concurrent.meetCollection(gc)
	}
	if gc.trace == nil {
		c.open(gc)
	}
	c.collecting = true
	c.heapFix = heapFix{}
	c.mark(gc)
	c.reclaim(gc)
	if c.concurrent != nil {
		c.concurrent.learn(gc)
	}
	c.applyResize(gc)
	if retry != nil {
		retry()
	}
	if c.concurrent != nil {
		c.concurrent.reset(gc)
	}
	c.close(gc)
}

// GrowInstead goes through the motions of a collection that frees nothing, and only grows the heap.
func (c *Collector) GrowInstead(request uint64, retry func()) {
	gc := &collection{kind: hooks.CycleEpsilon, request: request}
	c.vm.Collection(gc.code, true, func() {
		c.resizeTime = 0
		c.open(gc)
		c.planResize(gc)
		c.applyResize(gc)
		retry()
		c.close(gc)
		c.vm.ResetAllocation()
	})
}

// finishEarlierSweep closes a concurrent sweep that is still open, and then does the repacking that
// had to wait for it. Repacking would spoil the work packets of a concurrent mark.
func (c *Collector) finishEarlierSweep() {
	if !c.sweep.open {
		return
	}
	c.sweep.complete(hooks.SweepAboutToGC)
	if !c.marking() {
		c.repack()
	}
}

// open starts a cycle that lies wholly in this pause.
func (c *Collector) open(gc *collection) {
	gc.code = c.vm.Escalate(gc.code)
	c.vm.FlushCaches()
	c.startCycle(gc.kind)
	c.startIncrement(gc)
}

func (c *Collector) startCycle(kind hooks.CycleType) {
	c.cycles++
	c.vm.CountCycle()
	c.vm.Hooks.GCCycleStart.Fire(hooks.GCCycleStart{CommonData: c.heapUsage(), CycleType: kind})
}

func (c *Collector) startIncrement(gc *collection) {
	c.reportStart(gc)
	c.adjustLOA(gc.code, gc.request)
}

// mark marks from the roots, afresh or on top of a concurrent mark's work.
//
// Upstream: MM_ParallelGlobalGC::markAll.
func (c *Collector) mark(gc *collection) {
	v, marker := c.vm, c.marker
	unload := false
	wanted, forced := v.WantsUnloading(gc.code)
	if wanted {
		unload = v.LockUnloading(forced)
	}
	v.Hooks.MarkStart.Fire(hooks.MarkStart{})
	v.Work(v.Costs.MarkFixed)
	var cost vm.Cost
	if gc.trace == nil {
		gc.trace = v.NewTrace(vm.Trace{Global: true})
		marker.Begin(gc.trace)
		cost += v.Costs.MarkHeapMiB.PerMiB(c.heapSize())
	}
	gc.trace.Code = gc.code
	gc.trace.Unload = unload

	before := marker.Counts
	cost += gc.trace.Roots(marker.Mark)
	marker.Complete()
	tracing, chain := marker.Cost()
	v.ParallelWork(cost+tracing, chain)
	references := marker.Finish()
	v.SharedWork(marker.Cost())

	c.reportDead()
	if c.young != nil {
		c.young.AfterMark()
	}
	gc.liveObjects = marker.Marked.Objects
	c.packetStats = marker.PacketStats(before)
	stats := marker.Stats(before)
	stats.References = references
	v.Hooks.MarkEnd.Fire(hooks.MarkEnd{MarkStats: stats, WorkPacketStats: c.packetStats, LiveBytes: marker.Marked.Bytes})
	if unload {
		c.deadClasses += gc.trace.UnloadClasses().Classes
	}
}

// close ends the cycle.
func (c *Collector) close(gc *collection) {
	if !c.sweep.open {
		c.shrinkLOA()
	}
	if gc.code == hooks.GCCheckpoint {
		c.fixHeap(hooks.FixHeapAndClear, gc.liveObjects)
	}
	c.usageAtEnd = c.heapUsage()
	c.reportEnd(gc, c.usageAtEnd)
	c.collecting = false
}
