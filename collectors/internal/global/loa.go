package global

import (
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

const (
	// loaStep is the share of tenure that the LOA gains or loses in one collection.
	loaStep = 0.01
	// loaHistory is how many collections the LOA's use is remembered for. It shrinks no sooner.
	loaHistory = 15
	// A request for more than one part in loaRequestParts of the LOA always grows it.
	loaRequestParts = 5
	// The LOA grows when less of it than this stayed free: above its initial share, and under it.
	loaTightAbove, loaTightBelow = 0.3, 0.5
)

// loaSizer keeps the LOA's share of tenure and the record of its use.
type loaSizer struct {
	LOA
	ratio     float64
	freeShare [loaHistory]float64 // as each implicit collection began, newest first
}

func (l *loaSizer) leastFree() float64 { return slices.Min(l.freeShare[:]) }

// record notes how much of the LOA is free as a collection begins.
func (l *loaSizer) record(free, size uint64) {
	copy(l.freeShare[1:], l.freeShare[:])
	l.freeShare[0] = float64(free) / float64(max(size, 1))
	if size == 0 {
		l.freeShare[0] = 0
	}
}

// sizeFor is the LOA's size in a tenure of that size.
func (l *loaSizer) sizeFor(tenure uint64) uint64 {
	return min(exact.RoundUp(uint64(float64(tenure)*l.ratio), alignment), tenure)
}

// target is the share that the LOA should have, as a collection for a failed request begins. A
// share above maxFree of it that was never used is too much.
func (l *loaSizer) target(aggressive bool, request, size uint64, maxFree float64) (float64, hooks.ResizeReason, vm.Decision) {
	least := l.leastFree()
	to := func(ratio float64, reason hooks.ResizeReason, rule string) (float64, hooks.ResizeReason, vm.Decision) {
		outcome := "grow"
		if ratio < l.ratio {
			outcome = "shrink"
		}
		return ratio, reason, vm.Decide("large object area", outcome, rule, vm.Percent("share", ratio*100),
			vm.Bytes("request", request), vm.Bytes("size", size), vm.Percent("free", least*100))
	}
	tight := loaTightBelow
	if l.ratio >= l.Initial {
		tight = loaTightAbove
	}
	switch large := request >= heap.LargeObjectSize; {
	case aggressive:
		return to(l.Minimum, hooks.LOAContractAggressive,
			"Memory is short, so the large object area drops to its least share of the heap, {share}.")
	case large && (request > size/loaRequestParts || least < tight):
		return to(min(l.ratio+loaStep, l.Maximum), hooks.LOAExpandFailedAllocate,
			"An object of {request} found no room, so the large object area of {size} goes to {share} of the heap.")
	case !large && least > maxFree && l.ratio >= l.Minimum:
		return to(max(l.ratio-loaStep, l.Minimum), hooks.LOAContractUnderutilized,
			"At least {free} of the large object area has long gone unused, so it goes to {share} of the heap.")
	case !large && least <= maxFree && l.ratio < l.Minimum:
		return to(l.Minimum, hooks.LOAExpandToAlign, "The large object area goes back to its least share of the heap, {share}.")
	}
	return l.ratio, hooks.LOANone, vm.Decision{}
}

// yield is how many bytes the LOA gives to an SOA that a collection has left short of free memory.
func (l *loaSizer) yield(tenure, size, soaFree, minFreePercent uint64) (uint64, vm.Decision) {
	minFree := float32(minFreePercent) / 100
	if soaFree >= uint64(float32(tenure-size)*minFree) {
		return 0, vm.Decision{}
	}
	least := exact.RoundUp(uint64(float64(tenure)*l.Minimum), alignment)
	if least < heap.LargeObjectSize {
		least = 0
	}
	// The real VM cuts this multiple to a whole number, which is 0 unless the LOA starts very large.
	kept := soaFree * uint64(l.Initial/float64(minFree))
	amount := min(uint64(float64(exact.Excess(size, kept))*l.leastFree()), exact.Excess(size, least))
	return amount, vm.Decide("large object area", "shrink",
		"Small objects have only {free} free, so the large object area gives up {amount} that it has not been using.",
		vm.Bytes("free", soaFree), vm.Bytes("amount", amount))
}

// adjustLOA moves the boundary as a collection begins, for the sweep to follow.
func (c *Collector) adjustLOA(code hooks.GCCode, request uint64) {
	if !c.loa.Enabled || code.Explicit() {
		return
	}
	before := c.pool.LOA().Size()
	if !code.Aggressive() {
		c.loa.record(c.pool.Large.Free(), before)
	}
	maxFree := float64(float32(c.settings.Sizing.MaxFree) / 100)
	ratio, reason, decision := c.loa.target(code.Aggressive(), request, before, maxFree)
	if ratio == c.loa.ratio {
		return
	}
	c.loa.ratio = ratio
	size := c.loa.sizeFor(c.Size())
	c.pool.Resize(c.pool.Extent().End, size)
	c.dropSmallLOA()
	switch after := c.pool.LOA().Size(); {
	case after > before:
		c.vm.Explain(decision)
		c.reportResize(resize{hooks.ResizeLOAExpand, reason, size - before}, 0)
	case after < before:
		c.vm.Explain(decision)
		c.reportResize(resize{hooks.ResizeLOAContract, reason, before - size}, 0)
	default:
		c.reportResize(resize{}, 0)
	}
}

// shrinkLOA gives unused LOA memory to a starved SOA as a collection ends.
func (c *Collector) shrinkLOA() {
	before := c.pool.LOA().Size()
	if before == 0 {
		return
	}
	amount, decision := c.loa.yield(c.Size(), before, c.pool.Small.Free(), c.settings.Sizing.MinFree)
	if amount == 0 {
		return
	}
	c.vm.Explain(decision)
	size := before - exact.RoundDown(amount, alignment)
	c.pool.Resize(c.pool.Extent().End, size)
	c.loa.ratio = max(float64(size)/float64(c.Size()), c.loa.Minimum)
	c.dropSmallLOA()
	c.reportResize(resize{hooks.ResizeLOAContract, hooks.LOAContractMinimumSOA, before - c.pool.LOA().Size()}, 0)
}

// dropSmallLOA does away with an LOA that could not hold one large object.
func (c *Collector) dropSmallLOA() {
	if c.pool.LOA().Size() < heap.LargeObjectSize {
		c.pool.DropLOA()
		c.loa.ratio = 0
	}
}
