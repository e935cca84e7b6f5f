package global

import (
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

const (
	// loaStep is the share of tenure that the LOA gains or loses in one collection
	// (LOA_RESIZE_AMOUNT_NORMAL).
	loaStep = 0.01
	// loaHistory is how many collections the LOA's use is remembered for. It shrinks no sooner
	// (loaFreeHistorySize).
	loaHistory = 15
	// A failed request always grows the LOA if it is for more than one part in this many of it
	// (LOA_EXPAND_TRGGER3).
	loaRequestOneIn = 5
	// A smaller one grows it if less than this share of it has stayed free. The first is for an LOA of
	// at least its initial size (LOA_EXPAND_TRIGGER1), the second for a smaller one (LOA_EXPAND_TRIGGER2).
	loaLowFree, smallLOALowFree = 0.3, 0.5
)

// loaSizer keeps the LOA's share of tenure and the record of its use.
type loaSizer struct {
	name       spaceName
	settings   LOA
	share      float64
	freeShares [loaHistory]float64 // of the LOA, as each implicit collection began, newest first
}

func newLOASizer(name spaceName, settings LOA, tenure uint64) loaSizer {
	l := loaSizer{name: name, settings: settings}
	if settings.Enabled {
		l.share = settings.Initial
	}
	if l.sizeFor(tenure) < heap.LargeObjectSize {
		l.share = 0
	}
	return l
}

// sizeFor is the LOA's size in a tenure of that size.
func (l *loaSizer) sizeFor(tenure uint64) uint64 {
	return min(exact.RoundUp(uint64(float64(tenure)*l.share), alignment), tenure)
}

// record notes how much of the LOA is free as a collection begins.
func (l *loaSizer) record(free, size uint64) {
	copy(l.freeShares[1:], l.freeShares[:])
	l.freeShares[0] = 0
	if size > 0 {
		l.freeShares[0] = float64(free) / float64(size)
	}
}

// unused is the share of the LOA that has been free in every recorded collection.
func (l *loaSizer) unused() float64 { return slices.Min(l.freeShares[:]) }

// loaTarget is the share of tenure that the LOA should have, and why.
type loaTarget struct {
	share    float64
	reason   hooks.ResizeReason
	decision vm.Decision
}

// target decides as a collection for a failed request begins. The LOA is too large if more than the
// share maxFree of it is unused.
//
// Upstream: MM_MemoryPoolLargeObjects::calculateTargetLOARatio.
// Upstream: MM_MemoryPoolLargeObjects::resetTargetLOARatio.
func (l *loaSizer) target(aggressive bool, request, size uint64, maxFree float64) loaTarget {
	limits, unused := l.settings, l.unused()
	moveTo := func(share float64, reason hooks.ResizeReason, rule string) loaTarget {
		outcome := "grow"
		if share < l.share {
			outcome = "shrink"
		}
		return loaTarget{share, reason, vm.Decide("large object area", outcome, rule, vm.Percent("share", share*100),
			vm.Bytes("request", request), vm.Bytes("size", size), vm.Percent("free", unused*100))}
	}
	lowFree := loaLowFree
	if l.share < limits.Initial {
		lowFree = smallLOALowFree
	}
	largeRequest := request >= heap.LargeObjectSize
	switch {
	case aggressive:
		return moveTo(limits.Minimum, hooks.LOAContractAggressive,
			"Memory is short, so the large object area drops to its least share of "+l.name.within+", {share}.")
	case largeRequest && (request > size/loaRequestOneIn || unused < lowFree):
		return moveTo(min(l.share+loaStep, limits.Maximum), hooks.LOAExpandFailedAllocate,
			"An object of {request} found no room, so the large object area of {size} grows to {share} of "+l.name.within+".")
	case !largeRequest && unused > maxFree && l.share >= limits.Minimum:
		return moveTo(max(l.share-loaStep, limits.Minimum), hooks.LOAContractUnderutilized,
			"Of the large object area, {free} has long gone unused, so it shrinks to {share} of "+l.name.within+".")
	case !largeRequest && unused <= maxFree && l.share < limits.Minimum:
		return moveTo(limits.Minimum, hooks.LOAExpandToAlign,
			"The large object area goes back to its least share of "+l.name.within+", {share}.")
	}
	return loaTarget{share: l.share}
}

// spareForSOA is how many bytes an LOA of that size gives to an SOA that a collection has left short
// of free memory.
//
// Upstream: MM_MemoryPoolLargeObjects::resizeLOA.
func (l *loaSizer) spareForSOA(tenure, size, soaFree, minFreePercent uint64) (uint64, vm.Decision) {
	minFree := float32(minFreePercent) / 100
	if soaFree >= uint64(float32(tenure-size)*minFree) {
		return 0, vm.Decision{}
	}
	least := exact.RoundUp(uint64(float64(tenure)*l.settings.Minimum), alignment)
	if least < heap.LargeObjectSize {
		least = 0
	}
	// The LOA is meant to keep a multiple of what the SOA has free. The real VM cuts that multiple to a
	// whole number, which is 0 unless the LOA starts very large.
	kept := soaFree * uint64(l.settings.Initial/float64(minFree))
	spare := uint64(float64(exact.Excess(size, kept)) * l.unused())
	amount := min(spare, exact.Excess(size, least))
	return amount, vm.Decide("large object area", "shrink",
		"Small objects have only {free} free, so the large object area gives up {amount} that it has not been using.",
		vm.Bytes("free", soaFree), vm.Bytes("amount", amount))
}

// adjustLOA moves the boundary as a collection begins, for the sweep to follow.
//
// Upstream: MM_MemoryPoolLargeObjects::preCollect.
// Upstream: MM_MemoryPoolLargeObjects::resetLOASize.
func (c *Collector) adjustLOA(code hooks.GCCode, request uint64) {
	if !c.settings.LOA.Enabled || code.Explicit() {
		return
	}
	before := c.pool.LOA().Size()
	if !code.Aggressive() {
		c.loa.record(c.pool.Large.Free(), before)
	}
	maxFree := float64(float32(c.settings.Sizing.MaxFree) / 100)
	target := c.loa.target(code.Aggressive(), request, before, maxFree)
	if target.share == c.loa.share {
		return
	}
	c.loa.share = target.share
	wanted := c.loa.sizeFor(c.Size())
	c.pool.Resize(c.pool.Extent().End, wanted)
	c.dropSmallLOA()
	// The event has the change that was wanted, even if the LOA was then dropped.
	switch after := c.pool.LOA().Size(); {
	case after > before:
		c.vm.Explain(target.decision)
		c.reportResize(resize{hooks.ResizeLOAExpand, target.reason, wanted - before}, 0)
	case after < before:
		c.vm.Explain(target.decision)
		c.reportResize(resize{hooks.ResizeLOAContract, target.reason, before - wanted}, 0)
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
	amount, decision := c.loa.spareForSOA(c.Size(), before, c.pool.Small.Free(), c.settings.Sizing.MinFree)
	if amount == 0 {
		return
	}
	c.vm.Explain(decision)
	size := before - exact.RoundDown(amount, alignment)
	c.pool.Resize(c.pool.Extent().End, size)
	c.loa.share = max(float64(size)/float64(c.Size()), c.settings.LOA.Minimum)
	c.dropSmallLOA()
	c.reportResize(resize{hooks.ResizeLOAContract, hooks.LOAContractMinimumSOA, before - c.pool.LOA().Size()}, 0)
}

// dropSmallLOA does away with an LOA that could not hold one large object.
func (c *Collector) dropSmallLOA() {
	if c.pool.LOA().Size() < heap.LargeObjectSize {
		c.pool.DropLOA()
		c.loa.share = 0
	}
}
