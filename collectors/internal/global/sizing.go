package global

import (
	"github.com/heapsim/heapsim/collectors/internal/sizing"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

const (
	// alignment is the unit of expansion targets and of the LOA, in bytes (HEAP_ALIGNMENT).
	alignment = 1 << 10
	// settlingCollections must pass after an expansion before a contraction, so that the size does not
	// swing (heapContractionStabilizationCount).
	settlingCollections = 3
	// timeExpansionPercent is how much tenure grows when collection takes too much of the time
	// (HEAP_FREE_RATIO_EXPAND_MULTIPLIER).
	timeExpansionPercent = 17
	// When collection takes very little of the time, tenure contracts until its free percentage is
	// this many points above the least (calculateTargetContractSize).
	timeContractionPoints = 5
)

// sizedSpace is what the choice to resize tenure rests on. Sizes are in bytes.
type sizedSpace struct {
	name        spaceName
	size, free  uint64
	least, room uint64 // the smallest size, and how much larger it may get
	softMx      uint64 // 0 if there is none
	request     uint64 // the failed allocation, or 0
	fits        bool   // that request now finds a free entry
	code        hooks.GCCode
	gcPercent   uint64 // of recent time; 0 if not known yet
	sinceGrowth uint64 // collections since the last expansion
	freeBefore  uint64 // as an explicit collection began
}

// resize is a planned change of size. The zero value plans none.
type resize struct {
	kind   hooks.ResizeType
	reason hooks.ResizeReason
	amount uint64
}

// keepSize gives a reason that is likely to hold for the next collections too.
func keepSize(rule string, numbers ...vm.Number) (resize, vm.Decision) {
	return resize{}, vm.Decide("resize", "keep the size", rule, numbers...).AsLasting()
}

// decideResize plans a contraction, or failing that an expansion. The caller clips an expansion to
// softmx.
//
// Upstream: MM_MemorySubSpaceUniSpace::checkResize.
func decideResize(s Sizing, h sizedSpace) (resize, vm.Decision) {
	contraction, aboutContraction := decideContraction(s, h)
	if contraction.amount > 0 {
		return contraction, aboutContraction
	}
	expansion, aboutExpansion := decideExpansion(s, h)
	if expansion.amount == 0 && aboutContraction.Rule != "" {
		return expansion, aboutContraction // it says more: the heap is too large, but has to wait
	}
	return expansion, aboutExpansion
}

// freeBand is the percentages of free memory between which the size is left alone. Both rise with
// the square of the time that collection takes, so that a busy collector gets more room.
//
// Upstream: MM_MemorySubSpaceUniSpace::getHeapFreeMinimumHeuristicMultiplier.
// Upstream: MM_MemorySubSpaceUniSpace::getHeapFreeMaximumHeuristicMultiplier.
func freeBand(s Sizing, gcPercent uint64) (low, high uint64) {
	const (
		highRise       = 6   // points that high gains when the time is as expected; low gains one
		mostLow        = 95  // percent
		leastTimeAimed = 0.5 // percent; only here to avoid dividing by 0
	)
	expectedPercent := max(float32(s.MinTime+s.MaxTime)/2, leastTimeAimed)
	load := float32(gcPercent) / expectedPercent
	low = uint64(float32(s.MinFree) + float32(load*load))
	high = uint64(float32(s.MaxFree) + float32(float32(highRise*load)*load))
	return min(low, mostLow), min(high, 100)
}

// decideContraction gives a decision only if tenure is too large, whether or not it may contract.
//
// Upstream: MM_MemorySubSpaceUniSpace::timeForHeapContract.
func decideContraction(s Sizing, h sizedSpace) (resize, vm.Decision) {
	shortOfMemory := h.request > 0 && (!h.fits || h.code.Aggressive())
	if h.size <= h.least || shortOfMemory {
		return resize{}, vm.Decision{}
	}
	free, size := vm.Bytes("free", h.free), vm.Bytes("size", h.size)
	if h.softMx != 0 && h.size > h.softMx {
		decision := vm.Decide("resize", "contract",
			"At {size} "+h.name.within+" is over its soft limit of {limit}, so it gives back what it can.",
			size, vm.Bytes("limit", h.softMx))
		return resize{hooks.ResizeContract, hooks.ContractSoftMx, h.size - h.softMx}, decision
	}
	low, high := freeBand(s, h.gcPercent)
	limit := high + 1
	reason := hooks.ContractFreeSpaceHigh
	rule := "With {free} of {size} free, which is over {limit}, " + h.name.within + " gives back {amount}."
	if h.gcPercent > 0 && h.gcPercent < s.MinTime {
		limit = min(low+timeContractionPoints, limit)
		reason = hooks.ContractGCRatioTooLow
		rule = "Collection takes only {time} of the time, and {free} of {size} is free, which is over {limit}, " +
			"so " + h.name.within + " gives back {amount}."
	}
	amount := contractionStep(s, h.size, exact.Excess(h.free, h.request), limit)
	switch {
	case amount == 0 || s.MaxFree == 100:
		return resize{}, vm.Decision{}
	case h.sinceGrowth < settlingCollections:
		return keepSize(
			h.name.opening+" has {free} of {size} free, but keeps its size for {wait} collections after it starts or grows.",
			free, size, vm.Count("wait", settlingCollections))
	case h.code.Explicit() && h.freeBefore < h.size/100*low:
		return keepSize(
			h.name.opening+" has {free} of {size} free, but keeps its size: it had only {before} when this explicit collection began.",
			free, size, vm.Bytes("before", h.freeBefore))
	}
	return resize{hooks.ResizeContract, reason, amount}, vm.Decide("resize", "contract", rule,
		free, size, vm.Percent("limit", limit), vm.Bytes("amount", amount), vm.Percent("time", h.gcPercent))
}

// contractionStep is the bytes to give back on the way to a size of which freePercent is free.
//
// Upstream: MM_MemorySubSpaceUniSpace::calculateTargetContractSize.
func contractionStep(s Sizing, size, free, freePercent uint64) uint64 {
	if freePercent >= 100 || free <= size/100*freePercent {
		return 0
	}
	percentOfSize := func(percent uint64) uint64 { return uint64(float64(size) * (float64(percent) / 100)) }
	target := (size - free) / (100 - freePercent) * 100
	most := exact.RoundUp(max(percentOfSize(s.MaxContraction), 1), heap.RegionSize)
	amount := exact.RoundDown(min(exact.Excess(size, target), most), heap.RegionSize)
	if amount < percentOfSize(s.MinContraction) {
		return 0
	}
	return amount
}

// describeShortfall begins the rule for a heap that has too little free.
func describeShortfall(name spaceName, allocationWaits, limitRaised bool) string {
	need := name.opening + " has {free} of {size} free, and should have {limit}"
	if allocationWaits {
		need += " after an allocation of {request}"
	}
	if limitRaised {
		need += ", more than usual since collection takes {time} of the time"
	}
	return need
}

// decideExpansion grows tenure if too little is free, if collection takes too much of the time, or if
// the request fits nowhere.
//
// Upstream: MM_MemorySubSpaceUniSpace::calculateExpandSize.
// Upstream: MM_MemorySubSpaceUniSpace::checkForRatioExpand.
func decideExpansion(s Sizing, h sizedSpace) (resize, vm.Decision) {
	free, size := vm.Bytes("free", h.free), vm.Bytes("size", h.size)
	low, high := freeBand(s, h.gcPercent)
	leastFree := exact.RoundUp(h.size/100*low+h.request, alignment)
	mostFree := h.size * high / 100
	plan := resize{kind: hooks.ResizeExpand}
	var need string
	switch {
	case h.free < leastFree:
		plan.reason = hooks.ExpandFreeSpaceLow
		plan.amount = (leastFree - h.free) / (100 - low) * 100
		need = describeShortfall(h.name, h.request > 0, low > s.MinFree)
	case h.free < mostFree && h.gcPercent >= s.MaxTime:
		plan.reason = hooks.ExpandGCRatioTooHigh
		plan.amount = h.size * timeExpansionPercent / 100
		if high < 100 {
			plan.amount = min(plan.amount, (mostFree-h.free)/(100-high)*100)
		}
		plan.amount = exact.RoundUp(plan.amount, alignment)
		need = h.name.opening + " has {size}, and collecting it takes {time} of the time, which more room would lower"
	}
	if h.request > 0 && !h.fits {
		plan.reason = hooks.ExpandSatisfyAllocation
		plan.amount = max(plan.amount, h.request)
		need = h.name.opening + " has no free entry for the {request} that the allocation needs"
	}
	numbers := []vm.Number{free, size, vm.Percent("limit", low), vm.Percent("time", h.gcPercent), vm.Bytes("request", h.request)}
	switch {
	case plan.amount == 0:
		none, decision := keepSize(h.name.opening+" has {free} of {size} free, which is no reason to grow or shrink.", free, size)
		return none, decision.RoutineIf(true)
	case h.room == 0:
		return keepSize(need+". It cannot grow any further.", numbers...)
	}
	plan.amount = sizing.Step(plan.amount, s.MinExpansion, s.MaxExpansion, s.Increment)
	return plan, vm.Decide("resize", "expand", need+". So it asks for {amount} more.",
		append(numbers, vm.Bytes("amount", plan.amount))...)
}
