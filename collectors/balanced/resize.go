package balanced

import (
	"time"

	"github.com/heapsim/heapsim/collectors/internal/sizing"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// settlingCycles must pass after an expansion before a contraction. Fewer lets the size swing.
const settlingCycles = 3

type heapSizing struct {
	share  sizing.TimeShare // of the latest pauses
	grewAt uint64           // the cycle of the latest expansion
	// freeBefore is the free bytes as the present collection began.
	freeBefore uint64
	forced     int // resizes made for SizingSettings.Forced
}

// regionLimit is the regions in the largest heap that softmx allows.
func (c *collector) regionLimit() int {
	if limit := c.vm.SoftMx(); limit != 0 {
		return c.regions.count(limit)
	}
	return c.regions.most
}

func (c *collector) occupancy(cycle hooks.CycleType, code hooks.GCCode, r *vm.Request) occupancy {
	h, z, size := &c.history, &c.heapSizing, c.heapSize()
	o := occupancy{
		size: size, region: c.regions.size, least: c.settings.InitialHeap, most: c.regions.bytes(c.regions.most),
		softMx: c.vm.SoftMx(), tenure: exact.Excess(size, c.reservedBytes()),
		needed: c.regions.bytes(c.regionsNeeded(r)), free: c.regions.bytes(c.regions.freeCount()),
		gcPercent: float64(z.share.Percent()), measured: true,
		mayShrink: c.cycles >= z.grewAt+settlingCycles && (!code.Explicit() || z.freeBefore >= size/100*uint64(c.settings.Sizing.MinFree)),
	}
	o.freeTenure = exact.Excess(o.tenure, h.live)
	if cycle != hooks.CyclePartial {
		return o
	}
	if o.freeTenure > 0 && h.freeTenure > 0 {
		o.freeTenure = min(h.freeTenure, o.tenure)
	}
	phase := float64(h.phaseCost)
	if phase == 0 {
		phase = h.pause
	}
	o.gcPercent = min(100*phase/max(h.partialsPerPhase()*h.interval, 1), 100)
	o.scales, o.measured = true, h.justMarked
	return o
}

// resize ends a collection by changing the heap's size, for its own sake and for eden's.
func (c *collector) resize(cycle hooks.CycleType, code hooks.GCCode, r *vm.Request) {
	o := c.occupancy(cycle, code, r)
	plan, decision := c.settings.Sizing.decide(o)
	c.vm.Explain(decision)
	if plan.reason == hooks.ExpandSatisfyAllocation {
		c.reportSoftMx(o.needed)
	}
	plan = c.addEdenGrowth(plan)
	plan.bytes = min(plan.bytes, int64(exact.Excess(c.regions.bytes(c.regionLimit()), o.size)))
	plan = c.forceResize(plan)
	switch {
	case plan.bytes > 0 && o.size < o.most:
		c.expand(c.regions.spanned(uint64(plan.bytes)), plan.reason)
		c.heapSizing.grewAt = c.cycles
	case -plan.bytes >= int64(o.region) && o.size > o.least:
		c.contract(c.regions.count(min(uint64(-plan.bytes), o.size-o.least)), plan.reason)
	}
	if c.edenSize.regions > c.regions.freeCount() {
		c.fitEden()
	}
}

// reportSoftMx gives listeners the chance to raise a soft limit that stands in an allocation's way.
func (c *collector) reportSoftMx(needed uint64) {
	if limit := c.vm.SoftMx(); limit != 0 && c.heapSize()+needed > limit {
		c.hooks.OOMDueToSoftMx.Fire(hooks.OOMDueToSoftMx{
			MaxHeapSize: c.regions.bytes(c.regions.most), CurrentHeapSize: c.heapSize(), CurrentSoftMX: limit, BytesRequired: needed,
		})
	}
}

// addEdenGrowth announces eden's change, which moves no memory of itself, and adds it to the plan.
func (c *collector) addEdenGrowth(plan resizing) resizing {
	change := int64(c.edenSize.growth) * int64(c.regions.size)
	if c.edenSize.growth = 0; change == 0 {
		return plan
	}
	kind, reason := hooks.ResizeExpand, hooks.ExpandEdenOverhead
	if change < 0 {
		kind, reason = hooks.ResizeContract, hooks.ContractEdenOverhead
	}
	c.reportResize(kind, hooks.SubSpaceNew, uint64(max(change, -change)), reason, 0)
	sum := plan.bytes + change
	if plan.bytes != 0 && plan.bytes > 0 == (sum > 0) {
		reason = plan.reason
	}
	return resizing{sum, reason}
}

// forceResize replaces the plan if SizingSettings.Forced is set and the heap has room for the step.
func (c *collector) forceResize(plan resizing) resizing {
	const regions, run = 2, 5
	step, growing := c.regions.bytes(regions), c.heapSizing.forced/run%2 == 0
	switch {
	case !c.settings.Sizing.Forced:
		return plan
	case growing && c.regions.committed+regions <= c.regions.most:
		plan = resizing{int64(step), hooks.ExpandForcedNursery}
	case !growing && c.heapSize() >= c.settings.InitialHeap+step:
		plan = resizing{-int64(step), hooks.ContractForcedNursery}
	default:
		return plan
	}
	c.heapSizing.forced++
	return plan
}

// expand and contract change the heap by up to n regions. They return the bytes and the time taken.
func (c *collector) expand(n int, reason hooks.ResizeReason) (uint64, time.Duration) {
	return c.resized(hooks.ResizeExpand, c.regions.commit(n), reason)
}

func (c *collector) contract(n int, reason hooks.ResizeReason) (uint64, time.Duration) {
	return c.resized(hooks.ResizeContract, c.regions.decommit(n), reason)
}

func (c *collector) resized(kind hooks.ResizeType, regions int, reason hooks.ResizeReason) (uint64, time.Duration) {
	bytes := c.regions.bytes(regions)
	took := c.chargeResize(bytes)
	c.systemTime += took
	if regions > 0 {
		c.edenSize.ideal = max(c.edenSize.ideal, c.regions.count(c.settings.Eden.Initial))
		c.fitEden()
	}
	c.reportResize(kind, hooks.SubSpaceOld, bytes, reason, took)
	return bytes, took
}

func (c *collector) chargeResize(bytes uint64) time.Duration {
	cost := c.vm.Costs.ResizeFixed + c.vm.Costs.ResizeMiB.PerMiB(bytes)
	c.vm.Work(cost)
	return c.vm.Duration(cost)
}

func (c *collector) reportResize(kind hooks.ResizeType, space hooks.SubSpace, bytes uint64, reason hooks.ResizeReason, took time.Duration) {
	c.hooks.HeapResize.Fire(hooks.HeapResize{
		ResizeType: kind, SubSpaceType: space, Amount: bytes, NewHeapSize: c.heapSize(), TimeTaken: took.Microseconds(), Reason: reason,
	})
}

// releaseIdlePages gives the operating system the free memory of a program that has gone idle.
func (c *collector) releaseIdlePages(code hooks.GCCode) {
	if code == hooks.GCIdle {
		free := c.regions.freeBytes()
		c.reportResize(hooks.ResizeReleaseFreePages, hooks.SubSpaceOld, free, hooks.ReleaseIdle, c.chargeResize(free))
	}
}
