package balanced

import (
	"github.com/heapsim/heapsim/collectors/internal/sizing"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// occupancy is what the choice to resize the heap rests on. Sizes are in bytes.
type occupancy struct {
	size, region uint64
	least, most  uint64 // the bounds on size
	softMx       uint64 // 0 if there is none
	// tenure is the heap less what eden and its survivors need, and freeTenure its free part.
	tenure, freeTenure uint64
	// needed is the regions that the waiting allocation may take, and free the regions that there are.
	needed, free uint64
	// gcPercent is the share of the time that global work takes. If scales is set, it falls in
	// proportion as freeTenure rises.
	gcPercent float64
	scales    bool
	// measured says that a global mark has just told how much is really free.
	measured bool
	// mayShrink is false soon after growth, and when an explicit collection found the heap full.
	mayShrink bool
}

// resizing is a planned change of size. The zero value plans none.
type resizing struct {
	bytes  int64
	reason hooks.ResizeReason
}

// score blends the time in collection with the lack of free memory, for a heap changed by so many
// bytes. It is on the scale of the first, so it belongs between MinTime and MaxTime.
func (s SizingSettings) score(o occupancy, change int64) float64 {
	// The free percent is pressed against by (free + steepness) / free, which soars near 0.
	const timeWeight, steepness, worst = 0.4, 10, 100
	free, tenure := float64(o.freeTenure)+float64(change), float64(o.tenure)+float64(change)
	gcPercent, memory := o.gcPercent, float64(worst)
	if o.scales && o.freeTenure > 0 {
		gcPercent = gcPercent * float64(o.freeTenure) / max(free, 1)
	}
	if free > 0 && tenure > 0 {
		percent := 100 * free / tenure
		linear := float64(s.MaxTime) - (percent-float64(s.MinFree))*float64(s.MaxTime-s.MinTime)/float64(s.MaxFree-s.MinFree)
		memory = max(linear*(percent+steepness)/percent, 0)
	}
	return exact.Average(gcPercent, memory, timeWeight)
}

// search goes a region at a time, up to limit bytes in the direction of step, for a good score.
func (s SizingSettings) search(o occupancy, step int64, limit uint64) (int64, bool) {
	const margin = 0.1
	for n := int64(1); uint64(n)*o.region <= limit; n++ {
		if score := s.score(o, n*step); score >= float64(s.MinTime) && score <= float64(s.MaxTime)-margin {
			return n * step, true
		}
	}
	return 0, false
}

func (s SizingSettings) growth(o occupancy, score float64) uint64 {
	const leastPercent = 5
	if change, found := s.search(o, int64(o.region), o.size/4); found {
		return uint64(change)
	}
	return uint64(min(float64(o.size)*2*max(score-float64(s.MaxTime), leastPercent)/100, float64(o.most)))
}

func (s SizingSettings) shrinkage(o occupancy, score float64) uint64 {
	if change, found := s.search(o, -int64(o.region), o.freeTenure/4); found {
		return uint64(-change)
	}
	return exact.RoundDown(uint64(float64(o.size)*max(float64(s.MinTime)-score, 0)/100), o.region)
}

func (s SizingSettings) step(amount uint64) uint64 {
	return sizing.Step(amount, s.MinExpansion, s.MaxExpansion, 0)
}

// decide plans a resize. The caller clips an expansion to softmx.
func (s SizingSettings) decide(o occupancy) (resizing, vm.Decision) {
	score := s.score(o, 0)
	explain := func(outcome, rule string, amount uint64, limit vm.Number) vm.Decision {
		return vm.Decide("resize", outcome, rule, vm.Bytes("free", o.freeTenure), vm.Bytes("tenure", o.tenure),
			vm.Percent("time", o.gcPercent), vm.Count("score", score), vm.Bytes("amount", amount), limit)
	}
	const figures = "Outside eden, {free} of {tenure} is free and global work takes {time} of the time. That scores {score}"
	var growth uint64
	high, low := vm.Count("limit", s.MaxTime), vm.Count("limit", s.MinTime)
	if score > float64(s.MaxTime) && (o.measured || o.freeTenure == 0) {
		growth = s.step(s.growth(o, score))
	}
	canShrink := o.mayShrink && o.size > o.least && (o.needed == 0 || o.needed < o.free)
	switch {
	case o.needed > o.free && o.size < o.most:
		growth = s.step(max(growth, o.needed))
		return resizing{int64(growth), hooks.ExpandSatisfyAllocation}, explain("expand",
			"The waiting allocation needs {needed} of regions, which are not free, so the heap asks for {amount} more.", growth, vm.Bytes("needed", o.needed))
	case canShrink && o.softMx != 0 && o.size > o.softMx:
		return resizing{-int64(o.size - o.softMx), hooks.ContractSoftMx}, explain("contract",
			"The heap is {amount} over its soft limit of {limit}.", o.size-o.softMx, vm.Bytes("limit", o.softMx))
	case growth > 0 && o.size < o.most:
		return resizing{int64(growth), hooks.ExpandFreeSpaceOrGCRatio}, explain("expand",
			figures+", which is over {limit}, so the heap asks for {amount} more.", growth, high)
	case growth > 0:
		return resizing{}, explain("keep the size", figures+", which is over {limit}, but the heap is at its largest.", 0, high)
	case !o.measured:
		return resizing{}, explain("keep the size", "About {free} is free outside eden, and only a global mark can tell for sure, so the heap waits for one.", 0, high)
	case score >= float64(s.MinTime):
		return resizing{}, explain("keep the size", figures+", which is no reason to grow or shrink.", 0, low)
	}
	if amount := s.shrinkage(o, score); canShrink && amount > 0 {
		return resizing{-int64(amount), hooks.ContractFreeSpaceOrGCRatio}, explain("contract",
			figures+", which is under {limit}, so the heap gives back {amount}.", amount, low)
	}
	return resizing{}, explain("keep the size", figures+", which is under {limit}, but the heap is too small, or has grown too lately, to give a region back.", 0, low)
}
