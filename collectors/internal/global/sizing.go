package global

import (
	"github.com/heapsim/heapsim/collectors/internal/sizing"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

const (
	// alignment is the unit of expansion targets and of the LOA, in bytes.
	alignment = 1 << 10
	// settlingCollections must pass after an expansion before a contraction. Fewer lets the size swing.
	settlingCollections = 3
	// timeExpansionPercent is how much a heap grows when collection takes too much of the time.
	timeExpansionPercent = 17
)

// space is what the choice to resize rests on. Sizes are in bytes.
type space struct {
	size, free  uint64
	least, room uint64 // the smallest size, and how much larger it may get
	softMx      uint64 // 0 if there is none
	request     uint64 // the failed allocation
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

func keeps(rule string, numbers ...vm.Number) (resize, vm.Decision) {
	return resize{}, vm.Decide("resize", "keep the size", rule, numbers...)
}

// freeBand is the percentages of free memory between which the size is left alone. Both rise with
// the share of time that collection takes, so that a busy collector gets more room.
func (s Sizing) freeBand(gcPercent uint64) (low, high uint64) {
	ratio := float32(gcPercent) / max(float32(s.MinTime+s.MaxTime)/2, 0.5)
	low = uint64(float32(s.MinFree) + float32(ratio*ratio))
	high = uint64(float32(s.MaxFree) + float32(float32(6*ratio)*ratio))
	return min(low, 95), min(high, 100)
}

// decide plans a contraction, or failing that an expansion. The caller clips an expansion to softmx.
func (s Sizing) decide(h space) (resize, vm.Decision) {
	plan, noContraction := s.contraction(h)
	if plan.amount > 0 {
		return plan, noContraction
	}
	plan, decision := s.expansion(h)
	if plan.amount == 0 && noContraction.Rule != "" {
		return plan, noContraction
	}
	return plan, decision
}

// contraction gives a decision only if the heap is too large, whether or not it may contract.
func (s Sizing) contraction(h space) (resize, vm.Decision) {
	if h.size <= h.least || h.request > 0 && (!h.fits || h.code.Aggressive()) {
		return resize{}, vm.Decision{}
	}
	if h.softMx != 0 && h.size > h.softMx {
		return resize{hooks.ResizeContract, hooks.ContractSoftMx, h.size - h.softMx},
			vm.Decide("resize", "contract", "At {size} the heap is over its soft limit of {limit}.",
				vm.Bytes("size", h.size), vm.Bytes("limit", h.softMx))
	}
	low, high := s.freeBand(h.gcPercent)
	limit, reason := high+1, hooks.ContractFreeSpaceHigh
	rule := "With {free} of {size} free, which is over {limit}, the heap gives back {amount}."
	if h.gcPercent > 0 && h.gcPercent < s.MinTime {
		limit, reason = min(low+5, limit), hooks.ContractGCRatioTooLow
		rule = "Collection takes only {time} of the time, and {free} of {size} is free, which is over {limit}, so the heap gives back {amount}."
	}
	free, size := vm.Bytes("free", h.free), vm.Bytes("size", h.size)
	amount := s.surplus(h.size, exact.Excess(h.free, h.request), limit)
	switch {
	case amount == 0 || s.MaxFree == 100:
		return resize{}, vm.Decision{}
	case h.sinceGrowth < settlingCollections:
		return keeps("{free} of {size} is free, but the heap keeps its size for {wait} collections after it starts or grows.",
			free, size, vm.Count("wait", settlingCollections))
	case h.code.Explicit() && h.freeBefore < h.size/100*low:
		return keeps("{free} of {size} is free, but only {before} was when this explicit collection began.",
			free, size, vm.Bytes("before", h.freeBefore))
	}
	return resize{hooks.ResizeContract, reason, amount}, vm.Decide("resize", "contract", rule,
		free, size, vm.Percent("limit", limit), vm.Bytes("amount", amount), vm.Percent("time", h.gcPercent))
}

// surplus is the step to take toward a size of which percent is free.
func (s Sizing) surplus(size, free, percent uint64) uint64 {
	if percent >= 100 || free <= size/100*percent {
		return 0
	}
	share := func(percent uint64) uint64 { return uint64(float64(size) * (float64(percent) / 100)) }
	most := exact.RoundUp(max(share(s.MaxContraction), 1), heap.RegionSize)
	amount := exact.RoundDown(min(exact.Excess(size, (size-free)/(100-percent)*100), most), heap.RegionSize)
	if amount < share(s.MinContraction) {
		return 0
	}
	return amount
}

func (s Sizing) expansion(h space) (resize, vm.Decision) {
	free, size := vm.Bytes("free", h.free), vm.Bytes("size", h.size)
	low, high := s.freeBand(h.gcPercent)
	wanted, ample := exact.RoundUp(h.size/100*low+h.request, alignment), h.size*high/100
	plan := resize{kind: hooks.ResizeExpand}
	var rule string
	switch {
	case h.free < wanted:
		plan.reason, plan.amount = hooks.ExpandFreeSpaceLow, (wanted-h.free)/(100-low)*100
		rule = "Only {free} of {size} is free, and {limit} should be after the allocation, so the heap asks for {amount} more."
	case h.free < ample && h.gcPercent >= s.MaxTime:
		plan.reason, plan.amount = hooks.ExpandGCRatioTooHigh, h.size*timeExpansionPercent/100
		if high < 100 {
			plan.amount = min(plan.amount, (ample-h.free)/(100-high)*100)
		}
		plan.amount = exact.RoundUp(plan.amount, alignment)
		rule = "Collection takes {time} of the time, so the heap of {size} asks for {amount} more, to collect less often."
	}
	if h.request > 0 && !h.fits {
		plan.reason, plan.amount = hooks.ExpandSatisfyAllocation, max(plan.amount, h.request)
		rule = "No free entry holds the {request} that the allocation needs, so the heap asks for {amount} more."
	}
	switch {
	case plan.amount == 0:
		return keeps("{free} of {size} is free, which is no reason to grow or shrink.", free, size)
	case h.room == 0:
		return keeps("With {free} of {size} free the heap would grow, but it is at its largest.", free, size)
	}
	plan.amount = sizing.Step(plan.amount, s.MinExpansion, s.MaxExpansion, s.Increment)
	return plan, vm.Decide("resize", "expand", rule, free, size, vm.Percent("limit", low),
		vm.Bytes("amount", plan.amount), vm.Percent("time", h.gcPercent), vm.Bytes("request", h.request))
}
