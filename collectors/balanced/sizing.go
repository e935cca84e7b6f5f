package balanced

import (
	"math"

	"github.com/heapsim/heapsim/collectors/internal/sizing"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// The heap's size is judged by a score, on the scale of the percent of time in collection. The heap
// grows when the score is over MaxTime, and shrinks when it is under MinTime.
const (
	// gcTimeWeight is the share of the score that comes from the time in global work. The rest comes
	// from the lack of free memory. Upstream: GMP_OVERHEAD_WEIGHT.
	gcTimeWeight = 0.4
	// scarcityPercent is the free percent at which scarcity doubles the memory score.
	// Upstream: MM_MemorySubSpaceTarok::mapMemoryPercentageToGcOverhead.
	scarcityPercent = 10
	// fullHeapScore is the memory score when nothing is free. Upstream: the same function.
	fullHeapScore = 100
)

// The search for a size with a good score, and what is done if it finds none.
//
// Upstream: MM_MemorySubSpaceTarok::getHeapSizeWithinBounds.
const (
	// searchDivisor limits the search to this part of the heap when growing, and of the free memory
	// when shrinking.
	searchDivisor = 4
	// scoreMargin is how many points under MaxTime a good score is.
	scoreMargin = 0.1
	// If no size is good, the heap grows by growthPercentPerPoint for each point over MaxTime, and for
	// at least minExcessPoints.
	growthPercentPerPoint = 2
	minExcessPoints       = 5
)

// heapState is what the choice to resize the heap rests on. Sizes are in bytes.
type heapState struct {
	size, regionSize uint64
	minSize, maxSize uint64
	softMx           uint64 // 0 if there is none
	// tenure is the heap less what eden and its survivors need, and freeTenure its free part.
	tenure, freeTenure uint64
	// needed is the bytes of the regions that the waiting allocation may take, and freeRegions those of
	// the free ones.
	needed, freeRegions uint64
	// gcPercent is the share of the time that global work takes.
	gcPercent float64
	// partialsPerPhase, unless it is 0, says that this work is a global mark phase after so many
	// partial collections. Their number is taken to rise in proportion with freeTenure.
	partialsPerPhase int
	// justMarked says that a global mark has just told how much is really free.
	justMarked bool
	mayShrink  bool
}

// resizePlan is a change of size. The zero value plans none.
type resizePlan struct {
	bytes  int64
	reason hooks.ResizeReason
}

// score is the score that the heap would have after a change of so many bytes.
//
// Upstream: MM_MemorySubSpaceTarok::calculateHybridHeapOverhead.
func (s SizingSettings) score(h heapState, change int64) float64 {
	free := float64(h.freeTenure) + float64(change)
	tenure := float64(h.tenure) + float64(change)
	memoryScore := s.memoryScore(free, tenure)
	if h.freeTenure > h.tenure { // the estimate dates from a larger heap
		memoryScore = 2 * float64(s.MaxTime)
	}
	return exact.Average(h.gcPercentAfter(change), memoryScore, gcTimeWeight)
}

// gcPercentAfter is the share of the time that global work would take after a change of so many bytes.
// It has no bound if not one partial collection would fit between two phases. A full heap gives no
// measure of that, so no size seems good for it.
//
// Upstream: MM_MemorySubSpaceTarok::calculateGcPctForHeapChange.
func (h heapState) gcPercentAfter(change int64) float64 {
	if h.partialsPerPhase == 0 || change == 0 {
		return h.gcPercent
	}
	if h.freeTenure == 0 {
		return math.Inf(1)
	}
	present, free := float64(h.partialsPerPhase), float64(h.freeTenure)
	partials := math.Floor((free + float64(change)) / free * present)
	if partials < 1 {
		return math.Inf(1)
	}
	return h.gcPercent * present / partials
}

// memoryScore falls along a line, from MaxTime at MinFree percent free to MinTime at MaxFree. That
// is multiplied by a factor that is near 1 in an empty heap and has no bound in a full one, so that
// a nearly full heap grows whatever its time in collection.
//
// Upstream: MM_MemorySubSpaceTarok::mapMemoryPercentageToGcOverhead.
func (s SizingSettings) memoryScore(free, tenure float64) float64 {
	if free <= 0 || tenure <= 0 {
		return fullHeapScore
	}
	freePercent := 100 * free / tenure
	timeBand, freeBand := float64(s.MaxTime-s.MinTime), float64(s.MaxFree-s.MinFree)
	linear := float64(s.MaxTime) - (freePercent-float64(s.MinFree))*timeBand/freeBand
	return max(linear*(freePercent+scarcityPercent)/freePercent, 0)
}

// search returns the fewest bytes, in whole regions up to limit, that give a good score. Direction is
// 1 to add them to the heap, and -1 to take them away.
//
// Upstream: MM_MemorySubSpaceTarok::getHeapSizeWithinBounds.
func (s SizingSettings) search(h heapState, direction int64, limit uint64) (bytes uint64, found bool) {
	for bytes = h.regionSize; bytes <= limit; bytes += h.regionSize {
		score := s.score(h, direction*int64(bytes))
		if score >= float64(s.MinTime) && score <= float64(s.MaxTime)-scoreMargin {
			return bytes, true
		}
	}
	return 0, false
}

// growth is the bytes that a heap with too high a score should gain. Without a fresh global mark it
// is 0, unless the heap is full.
//
// Upstream: MM_MemorySubSpaceTarok::calculateExpansionSizeInternal.
func (s SizingSettings) growth(h heapState, score float64) uint64 {
	if score <= float64(s.MaxTime) || (!h.justMarked && h.freeTenure > 0) {
		return 0
	}
	bytes, found := s.search(h, 1, h.size/searchDivisor)
	if !found {
		excess := max(score-float64(s.MaxTime), minExcessPoints)
		bytes = uint64(min(float64(h.size)*growthPercentPerPoint*excess/100, float64(h.maxSize)))
	}
	return s.boundExpansion(bytes)
}

// shrinkage is the bytes that a heap should lose after a global mark: the fewest that give a good score.
// So a heap whose score is good already loses one region, if it then still is. If no size is good, the
// heap loses a percent for each point under MinTime.
//
// Upstream: MM_MemorySubSpaceTarok::calculateTargetContractSize.
func (s SizingSettings) shrinkage(h heapState, score float64) uint64 {
	bytes, found := s.search(h, -1, exact.Excess(h.freeTenure/searchDivisor, 1))
	if !found {
		shortfall := max(float64(s.MinTime)-score, 0)
		bytes = exact.RoundDown(uint64(float64(h.size)*shortfall/100), h.regionSize)
	}
	if bytes >= h.freeRegions {
		return 0
	}
	return bytes
}

// boundExpansion applies MinExpansion and MaxExpansion.
//
// Upstream: MM_MemorySubSpaceTarok::adjustExpansionWithinFreeLimits.
func (s SizingSettings) boundExpansion(bytes uint64) uint64 {
	return sizing.Step(bytes, s.MinExpansion, s.MaxExpansion, 0)
}

// decide plans a resize. The caller clips an expansion to softmx.
//
// Upstream: MM_MemorySubSpaceTarok::calculateHeapSizeChange.
func (s SizingSettings) decide(h heapState) (resizePlan, vm.Decision) {
	const keep = "keep the size"
	figures := "Outside eden, {free} of {tenure} is free and global work takes {time} of the time. That scores {score}, which is "
	if h.tenure == 0 {
		figures = "Eden is the whole heap, which scores {score}. That is "
	}
	score := s.score(h, 0)
	explain := func(outcome string, amount uint64, limit vm.Number, rule string) vm.Decision {
		return vm.Decide("resize", outcome, rule, vm.Bytes("free", h.freeTenure), vm.Bytes("tenure", h.tenure),
			vm.Percent("time", h.gcPercent), vm.Count("score", score), vm.Bytes("amount", amount), limit)
	}
	high, low := vm.Count("limit", s.MaxTime), vm.Count("limit", s.MinTime)
	growth := s.growth(h, score)
	roomy := score < float64(s.MinTime)
	canGrow := h.size < h.maxSize
	canShrink := h.mayShrink && h.size > h.minSize && (h.needed == 0 || h.needed < h.freeRegions)

	switch {
	case canGrow && h.needed > h.freeRegions:
		growth = s.boundExpansion(max(growth, h.needed))
		return resizePlan{int64(growth), hooks.ExpandSatisfyAllocation},
			explain("expand", growth, vm.Bytes("needed", h.needed),
				"The waiting allocation needs {needed} of regions, which are not free, so the heap asks for {amount} more.")
	case canShrink && h.softMx != 0 && h.size > h.softMx && (h.justMarked || !roomy):
		over := h.size - h.softMx
		return resizePlan{-int64(over), hooks.ContractSoftMx},
			explain("contract", over, vm.Bytes("limit", h.softMx), "The heap is {amount} over its soft limit of {limit}, so it gives back what it can.")
	case canGrow && growth > 0:
		return resizePlan{int64(growth), hooks.ExpandFreeSpaceOrGCRatio},
			explain("expand", growth, high, figures+"over {limit}, so the heap asks for {amount} more.")
	case growth > 0:
		return resizePlan{}, explain(keep, 0, high, figures+"over {limit}, but the heap is at its largest.").AsLasting()
	case !h.justMarked:
		return resizePlan{}, explain(keep, 0, high,
			"About {free} is free outside eden, and only a global mark can tell for sure, so the heap waits for one.").RoutineIf(true)
	}
	var shrinkage uint64
	if canShrink {
		shrinkage = s.shrinkage(h, score)
	}
	contraction := resizePlan{-int64(shrinkage), hooks.ContractFreeSpaceOrGCRatio}
	switch {
	case shrinkage > 0 && roomy:
		return contraction, explain("contract", shrinkage, low, figures+"under {limit}, so the heap gives back {amount}.")
	case shrinkage > 0:
		return contraction, explain("contract", shrinkage, high,
			figures+"under {limit} and would stay so, so the heap gives back {amount}.")
	case !roomy:
		return resizePlan{}, explain(keep, 0, low, figures+"no reason to grow or shrink.").RoutineIf(true)
	}
	return resizePlan{}, explain(keep, 0, low,
		figures+"under {limit}, but the heap is too small, or has grown too lately, to give a region back.").AsLasting()
}
