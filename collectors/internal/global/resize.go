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

// withinSoftMx cuts an expansion short at the soft limit.
func (c *Collector) withinSoftMx(amount uint64) uint64 {
	if limit := c.softMx(); limit != 0 {
		return min(amount, exact.Excess(limit, c.Size()))
	}
	return amount
}

// planResize may be called more than once in a collection. Only the last plan is explained.
func (c *Collector) planResize(gc *collection) {
	gc.resize, gc.resizeDecision = decideResize(c.settings.Sizing, sizedSpace{
		name:        c.name,
		size:        c.Size(),
		free:        c.Free(),
		least:       c.settings.Initial,
		room:        c.Room(),
		softMx:      c.softMx(),
		request:     gc.request,
		fits:        gc.request <= c.largestInHeap(gc),
		code:        gc.code,
		gcPercent:   c.timeShare.Percent(),
		sinceGrowth: c.cycles - c.last.expansion,
		freeBefore:  gc.freeBefore,
	})
	if gc.resize.kind == hooks.ResizeExpand {
		c.clipToSoftMx(gc)
	}
}

// clipToSoftMx stops a planned expansion at the soft limit. If the request needs more, a listener
// first gets the chance to raise the limit.
//
// Upstream: MM_MemorySubSpace::adjustExpansionWithinSoftMax.
func (c *Collector) clipToSoftMx(gc *collection) {
	limit := c.softMx()
	if gc.resize.reason == hooks.ExpandSatisfyAllocation && limit != 0 && c.Size()+gc.request > limit {
		c.vm.Hooks.OOMDueToSoftMx.Fire(hooks.OOMDueToSoftMx{
			MaxHeapSize: c.vm.MaxHeap(), CurrentHeapSize: c.Size(), CurrentSoftMX: limit, BytesRequired: gc.request,
		})
	}
	gc.resize.amount = c.withinSoftMx(gc.resize.amount)
	if gc.resize.amount == 0 {
		gc.resize, gc.resizeDecision = keepSize(
			c.name.opening+" would grow from {size}, but the soft limit leaves it no room.", vm.Bytes("size", c.Size()))
	}
}

// forceResize is the fault switch. It replaces the plan by the next of five small steps up and five
// down, and waits at a limit.
//
// Upstream: MM_MemorySubSpaceUniSpace::performResize, which has both constants.
func (c *Collector) forceResize(gc *collection) {
	const stepBytes, stepsEachWay = 2 * heap.RegionSize, 5
	var outcome string
	switch {
	case c.forcedResizes < stepsEachWay && c.Room() >= stepBytes:
		gc.resize = resize{hooks.ResizeExpand, hooks.ExpandForcedNursery, stepBytes}
		outcome = "expand"
	case c.forcedResizes >= stepsEachWay && c.Size() >= c.settings.Initial+stepBytes:
		gc.resize = resize{hooks.ResizeContract, hooks.ContractForcedNursery, stepBytes}
		outcome = "contract"
	default:
		return
	}
	c.forcedResizes = (c.forcedResizes + 1) % (2 * stepsEachWay)
	gc.resizeDecision = vm.Decide("resize", outcome,
		"A fault switch makes "+c.name.within+" "+outcome+" by {amount}.", vm.Bytes("amount", stepBytes))
}

// applyResize carries out the plan.
//
// Upstream: MM_MemorySubSpaceUniSpace::performResize.
func (c *Collector) applyResize(gc *collection) {
	// The memory of an open sweep is not known to be free, nor to which area it belongs.
	if c.settings.Sizing.Forced && !c.sweep.open {
		c.forceResize(gc)
	}
	c.vm.Explain(gc.resizeDecision)
	switch gc.resize.kind {
	case hooks.ResizeExpand:
		grown := c.expand(gc.resize)
		if grown > 0 {
			c.last.expansion = c.cycles
		}
	case hooks.ResizeContract:
		c.contract(gc.resize, gc.request)
	default:
	}
}

// ExpandForScavenge grows tenure by at least the bytes if it can, and returns by how much.
//
// Upstream: MM_MemorySubSpaceUniSpace::calculateCollectorExpandSize.
func (c *Collector) ExpandForScavenge(bytes uint64) uint64 {
	if c.settings.LOA.Enabled {
		bytes = max(bytes, heap.LargeObjectSize)
	}
	return c.expand(resize{hooks.ResizeExpand, hooks.ExpandSatisfyCollector, c.withinSoftMx(bytes)})
}

// expand grows tenure by whole regions, as far as there is room, and returns by how much.
func (c *Collector) expand(plan resize) uint64 {
	if c.Room() == 0 {
		return 0
	}
	plan.amount = min(exact.RoundUp(plan.amount, heap.RegionSize), c.Room())
	c.setSize(c.Size()+plan.amount, plan)
	return plan.amount
}

// contract gives back whole regions that are free at the top, and leaves room for the request.
//
// Upstream: MM_MemorySubSpaceUniSpace::performContract.
func (c *Collector) contract(plan resize, request uint64) {
	most := min(c.pool.FreeTail(request), c.Size()-c.settings.Initial)
	plan.amount = exact.RoundDown(min(plan.amount, most), heap.RegionSize)
	if plan.amount > 0 {
		c.last.contraction = c.cycles
		c.setSize(c.Size()-plan.amount, plan)
	}
}

// setSize charges for and reports the change even if it is of no bytes.
func (c *Collector) setSize(size uint64, change resize) {
	took := c.chargeResize(change.amount)
	if change.amount > 0 {
		c.pool.Resize(size, c.loa.sizeFor(size))
		if c.concurrent != nil {
			c.concurrent.resized()
		}
	}
	c.reportResize(change, took)
}

// chargeResize charges for committing or releasing memory, and returns the time taken.
func (c *Collector) chargeResize(bytes uint64) time.Duration {
	cost := c.vm.Costs.ResizeFixed + c.vm.Costs.ResizeMiB.PerMiB(bytes)
	c.vm.Work(cost)
	took := c.vm.Duration(cost)
	c.resizeTime += took
	return took
}

func (c *Collector) reportResize(done resize, took time.Duration) {
	e := hooks.HeapResize{
		ResizeType: done.kind, SubSpaceType: hooks.SubSpaceOld, Reason: done.reason,
		Amount: done.amount, NewHeapSize: c.Size(), TimeTaken: took.Microseconds(),
	}
	if done.kind == hooks.ResizeExpand && done.reason == hooks.ExpandGCRatioTooHigh ||
		done.kind == hooks.ResizeContract && done.reason == hooks.ContractGCRatioTooLow {
		e.Ratio = c.timeShare.Percent()
	}
	c.vm.Hooks.HeapResize.Fire(e)
}

// releasePages gives free pages back to the operating system: tenure's after an idle collection, and
// the nursery's too for a checkpoint. They stay part of the heap.
func (c *Collector) releasePages(code hooks.GCCode) {
	if code != hooks.GCIdle && code != hooks.GCCheckpoint {
		return
	}
	bytes := freePages(&c.pool.Small, &c.pool.Large)
	if code == hooks.GCCheckpoint {
		for _, space := range c.nurserySpaces() {
			bytes += freePages(space.List)
		}
	}
	bytes -= exact.RoundDown(bytes*c.settings.KeptPages/100, pageBytes)
	took := c.chargeResize(bytes)
	c.vm.Hooks.HeapResize.Fire(hooks.HeapResize{
		ResizeType: hooks.ResizeReleaseFreePages, SubSpaceType: hooks.SubSpaceOld, Reason: hooks.ReleaseIdle,
		Amount: bytes, NewHeapSize: c.heapSize(), TimeTaken: took.Microseconds(),
	})
}

// pageBytes is the page size of the simulated operating system.
const pageBytes = 4 << 10

// freePages is the bytes of the pages that lie wholly within free entries.
func freePages(lists ...*heap.FreeList) (bytes uint64) {
	for _, list := range lists {
		for e := range list.Entries() {
			bytes += exact.Excess(exact.RoundDown(e.End, pageBytes), exact.RoundUp(e.Start, pageBytes))
		}
	}
	return bytes
}
