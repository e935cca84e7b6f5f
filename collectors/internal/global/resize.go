package global

import (
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// Room is how much tenure may yet grow, softmx apart.
func (c *Collector) Room() uint64 {
	return min(c.settings.Maximum-c.Size(), c.vm.MaxHeap()-c.heapSize())
}

// softMx is the soft limit on tenure, or 0 for none.
func (c *Collector) softMx() uint64 { return exact.Excess(c.vm.SoftMx(), c.nurseryExtent().Size()) }

func (c *Collector) withinSoftMx(amount uint64) uint64 {
	if limit := c.softMx(); limit != 0 {
		return min(amount, exact.Excess(limit, c.Size()))
	}
	return amount
}

// planResize may be called more than once in a collection. Only the last plan is explained.
func (c *Collector) planResize(gc *collection) {
	plan, decision := c.settings.Sizing.decide(space{
		size: c.Size(), free: c.Free(), least: c.settings.Initial, room: c.Room(), softMx: c.softMx(),
		request: gc.request, fits: gc.request <= c.largestEntry(gc), code: gc.code,
		gcPercent: c.time.Percent(), sinceGrowth: c.count - c.expandedAt, freeBefore: gc.freeBefore,
	})
	if plan.kind == hooks.ResizeExpand {
		if limit := c.softMx(); plan.reason == hooks.ExpandSatisfyAllocation && limit != 0 && c.Size()+gc.request > limit {
			c.vm.Hooks.OOMDueToSoftMx.Fire(hooks.OOMDueToSoftMx{
				MaxHeapSize: c.vm.MaxHeap(), CurrentHeapSize: c.Size(), CurrentSoftMX: limit, BytesRequired: gc.request,
			})
		}
		// The limit is read again, since a listener may have raised it.
		if plan.amount = c.withinSoftMx(plan.amount); plan.amount == 0 {
			plan, decision = keeps("With {free} of {size} free the heap would grow, but it is at its soft limit.",
				vm.Bytes("free", c.Free()), vm.Bytes("size", c.Size()))
		}
	}
	gc.resize, gc.resizeDecision = plan, decision
}

// forceResize replaces the plan by the next of ten small steps, five up and five down.
func (c *Collector) forceResize(gc *collection) {
	const amount, steps = 2 * heap.RegionSize, 5
	outcome := "expand"
	switch {
	case c.forcedResizes < steps && c.Room() >= amount:
		gc.resize = resize{hooks.ResizeExpand, hooks.ExpandForcedNursery, amount}
	case c.forcedResizes >= steps && c.Size() >= c.settings.Initial+amount:
		gc.resize, outcome = resize{hooks.ResizeContract, hooks.ContractForcedNursery, amount}, "contract"
	default:
		return
	}
	c.forcedResizes = (c.forcedResizes + 1) % (2 * steps)
	gc.resizeDecision = vm.Decide("resize", outcome, "A test option changes the size by {amount} in every collection.", vm.Bytes("amount", amount))
}

func (c *Collector) applyResize(gc *collection) {
	// The memory of an open sweep is not known to be free, nor to which area it belongs.
	if c.settings.Sizing.Forced && !c.sweep.open {
		c.forceResize(gc)
	}
	c.vm.Explain(gc.resizeDecision)
	switch plan := gc.resize; plan.kind {
	case hooks.ResizeExpand:
		if c.expand(plan) > 0 {
			c.expandedAt = c.count
		}
	case hooks.ResizeContract:
		plan.amount = exact.RoundDown(min(plan.amount, c.pool.FreeTail(gc.request), c.Size()-c.settings.Initial), heap.RegionSize)
		if plan.amount > 0 {
			c.contractedAt = c.count
			c.setSize(c.Size()-plan.amount, plan)
		}
	default:
	}
}

// ExpandForScavenge grows tenure by at least the bytes if it can, and returns by how much.
func (c *Collector) ExpandForScavenge(bytes uint64) uint64 {
	if c.loa.Enabled {
		bytes = max(bytes, heap.LargeObjectSize)
	}
	return c.expand(resize{hooks.ResizeExpand, hooks.ExpandSatisfyCollector, c.withinSoftMx(bytes)})
}

func (c *Collector) expand(plan resize) uint64 {
	if c.Room() == 0 {
		return 0
	}
	plan.amount = min(exact.RoundUp(plan.amount, heap.RegionSize), c.Room())
	c.setSize(c.Size()+plan.amount, plan)
	return plan.amount
}

func (c *Collector) setSize(size uint64, plan resize) {
	took := c.chargeResize(plan.amount)
	if plan.amount > 0 {
		c.pool.Resize(size, c.loa.sizeFor(size))
		c.concurrent.resized()
	}
	c.reportResize(plan, took)
}

// chargeResize charges for committing or releasing memory, and returns the time taken.
func (c *Collector) chargeResize(bytes uint64) time.Duration {
	cost := c.vm.Costs.ResizeFixed + c.vm.Costs.ResizeMiB.PerMiB(bytes)
	c.vm.Work(cost)
	c.systemTime += c.vm.Duration(cost)
	return c.vm.Duration(cost)
}

func (c *Collector) reportResize(done resize, took time.Duration) {
	e := hooks.HeapResize{
		ResizeType: done.kind, SubSpaceType: hooks.SubSpaceOld, Reason: done.reason,
		Amount: done.amount, NewHeapSize: c.Size(), TimeTaken: took.Microseconds(),
	}
	if done.kind == hooks.ResizeExpand && done.reason == hooks.ExpandGCRatioTooHigh ||
		done.kind == hooks.ResizeContract && done.reason == hooks.ContractGCRatioTooLow {
		e.Ratio = c.time.Percent()
	}
	c.vm.Hooks.HeapResize.Fire(e)
}

// releasePages gives free pages back to the operating system after an idle or a checkpoint
// collection. They stay part of the heap.
func (c *Collector) releasePages(code hooks.GCCode) {
	if code != hooks.GCIdle && code != hooks.GCCheckpoint {
		return
	}
	bytes := freePages(&c.pool.Small, &c.pool.Large)
	for _, space := range c.nurserySpaces() {
		if code == hooks.GCCheckpoint {
			bytes += freePages(space.List)
		}
	}
	took := c.chargeResize(bytes)
	c.vm.Hooks.HeapResize.Fire(hooks.HeapResize{
		ResizeType: hooks.ResizeReleaseFreePages, SubSpaceType: hooks.SubSpaceOld, Reason: hooks.ReleaseIdle,
		Amount: bytes, NewHeapSize: c.heapSize(), TimeTaken: took.Microseconds(),
	})
}

// freePages is the bytes of the operating system's pages that lie wholly within free entries.
func freePages(lists ...*heap.FreeList) (bytes uint64) {
	const pageSize = 4 << 10
	for _, list := range lists {
		for e := range list.Entries() {
			bytes += exact.Excess(exact.RoundDown(e.End, pageSize), exact.RoundUp(e.Start, pageSize))
		}
	}
	return bytes
}
