package balanced

import (
	"time"

	"github.com/heapsim/heapsim/collectors/internal/sizing"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// stabilizationCycles must pass after an expansion before a contraction, so that the size does not swing.
//
// Upstream: MM_GCExtensionsBase::heapContractionStabilizationCount.
const stabilizationCycles = 3

// Under SizingSettings.Forced, the heap grows by forcedStepRegions so many times, shrinks as often, and so on.
//
// Upstream: MM_MemorySubSpaceTarok::performResize.
const (
	forcedStepRegions = 2
	forcedStepsPerRun = 5
)

// heapSizer grows and shrinks the heap. The rule that it applies is in sizing.go.
type heapSizer struct {
	gc *collector
	// pauseShare is the share of the time that the latest pauses took.
	pauseShare sizing.TimeShare
	// expandedInCycle is the number of the cycle that last ended with an expansion.
	expandedInCycle uint64
	// freeTenure is the latest estimate of the free bytes that eden and its survivors do not need. A
	// partial collection begins it afresh, at the bytes of the free regions.
	freeTenure uint64
	// freeAtGlobalStart is the free bytes as the latest global collection began.
	freeAtGlobalStart uint64
	forcedSteps       int // made so far
}

// regionLimit is the regions in the largest heap that softmx allows.
func (z *heapSizer) regionLimit() int {
	if limit := z.gc.vm.SoftMx(); limit != 0 {
		return z.gc.regions.count(limit)
	}
	return z.gc.regions.maxCount
}

// grownShare is how far the heap is from its least size to its greatest.
//
// Upstream: MM_SchedulingDelegate::calculatePercentOfHeapExpanded.
func (z *heapSizer) grownShare() float64 {
	size := z.gc.regions.committedBytes()
	least := min(z.gc.settings.InitialHeap, size)
	greatest := z.gc.regions.bytes(z.regionLimit())
	return shareOf(size-least, exact.Excess(greatest, least))
}

// resize ends a collection by changing the heap's size, for its own sake and for eden's. The request
// is the allocation that waits, or nil.
//
// Upstream: MM_MemorySubSpaceTarok::checkResize.
func (z *heapSizer) resize(cycle hooks.CycleType, code hooks.GCCode, request *vm.Request) {
	c := z.gc
	z.estimateFreeTenure()
	state := z.state(cycle, code, request)
	plan, decision := c.settings.Sizing.decide(state)
	c.vm.Explain(decision)
	if plan.reason == hooks.ExpandSatisfyAllocation {
		z.reportSoftMx(state.needed)
	}
	plan = z.addEdenChange(plan)
	roomToGrow := exact.Excess(c.regions.bytes(z.regionLimit()), state.size)
	plan.bytes = min(plan.bytes, int64(roomToGrow))
	if c.settings.Sizing.Forced {
		plan = z.force(plan)
	}
	z.carryOut(plan)
}

// tenureBytes is the heap less what eden and its survivors need.
func (z *heapSizer) tenureBytes() uint64 {
	return exact.Excess(z.gc.regions.committedBytes(), z.gc.eden.reservedBytes())
}

// estimateFreeTenure prefers the latest global mark phase's figure, which counts what defragmenting will
// free. A global collection measures nothing for it, and so works from the last partial one's live bytes.
//
// Upstream: MM_SchedulingDelegate::updateHeapSizingData.
func (z *heapSizer) estimateFreeTenure() {
	c := z.gc
	free := exact.Excess(z.tenureBytes(), c.history.liveSet.bytes)
	if free > 0 && c.defragmenter.freeTenure > 0 {
		z.freeTenure = c.defragmenter.freeTenure
	} else {
		z.freeTenure = min(z.freeTenure, free)
	}
}

// state gathers the figures for the sizing rule.
func (z *heapSizer) state(cycle hooks.CycleType, code hooks.GCCode, request *vm.Request) heapState {
	c := z.gc
	size := c.regions.committedBytes()
	state := heapState{
		size: size, regionSize: c.regions.size,
		minSize: c.settings.InitialHeap, maxSize: c.regions.maxBytes(), softMx: c.vm.SoftMx(),
		tenure: z.tenureBytes(), freeTenure: z.freeTenure,
		needed:      c.regions.bytes(c.allocator.regionsNeeded(request)),
		freeRegions: c.regions.freeRegionBytes(),
		mayShrink:   z.mayShrink(code),
	}
	if cycle != hooks.CyclePartial {
		state.gcPercent = float64(z.pauseShare.Percent())
		state.justMarked = true
		return state
	}
	state.gcPercent = z.markPhasePercent()
	state.partialsPerPhase = c.history.markPhase.partialsPerPhase()
	state.justMarked = c.history.markPhase.needsSweep
	return state
}

// mayShrink is false soon after an expansion, and when an explicit collection began with little free.
//
// Upstream: MM_MemorySubSpaceTarok::calculateContractionSize.
func (z *heapSizer) mayShrink(code hooks.GCCode) bool {
	c := z.gc
	if c.events.cycles < z.expandedInCycle+stabilizationCycles {
		return false
	}
	minFree := c.regions.committedBytes() / 100 * uint64(c.settings.Sizing.MinFree)
	return !code.Explicit() || z.freeAtGlobalStart >= minFree
}

// markPhasePercent is the percent of the time that global mark phases take. Until one has started,
// it is taken to cost one partial collection.
//
// Upstream: MM_MemorySubSpaceTarok::calculateGcPctForHeapChange.
func (z *heapSizer) markPhasePercent() float64 {
	h := &z.gc.history
	cost := h.markPhase.cost
	if cost == 0 {
		cost = h.partials.averagePause
	}
	interval := h.partials.averageInterval
	if interval == 0 { // there has been only one
		interval = max(float64(h.partials.averagePause), 1)
	}
	return 100 * float64(cost) / (float64(h.markPhase.partialsPerPhase()) * interval)
}

// reportSoftMx gives listeners the chance to raise a soft limit that stands in an allocation's way.
func (z *heapSizer) reportSoftMx(needed uint64) {
	c := z.gc
	size := c.regions.committedBytes()
	if limit := c.vm.SoftMx(); limit != 0 && size+needed > limit {
		c.hooks.OOMDueToSoftMx.Fire(hooks.OOMDueToSoftMx{
			MaxHeapSize: c.regions.maxBytes(), CurrentHeapSize: size, CurrentSoftMX: limit, BytesRequired: needed,
		})
	}
}

// addEdenChange announces eden's change, which moves no memory of itself, and adds it to the plan.
// The plan keeps its own reason if the sum goes its way.
func (z *heapSizer) addEdenChange(plan resizePlan) resizePlan {
	change := int64(z.gc.eden.heapChange) * int64(z.gc.regions.size)
	if change == 0 {
		return plan
	}
	kind, reason := hooks.ResizeExpand, hooks.ExpandEdenOverhead
	if change < 0 {
		kind, reason = hooks.ResizeContract, hooks.ContractEdenOverhead
	}
	z.report(kind, hooks.SubSpaceNew, uint64(max(change, -change)), reason, 0)

	sum := plan.bytes + change
	if (plan.bytes > 0 && sum > 0) || (plan.bytes < 0 && sum <= 0) {
		reason = plan.reason
	}
	return resizePlan{sum, reason}
}

// force replaces the plan with the next forced step, if the heap has room for that.
//
// Upstream: MM_MemorySubSpaceTarok::performResize.
func (z *heapSizer) force(plan resizePlan) resizePlan {
	regions := &z.gc.regions
	step := regions.bytes(forcedStepRegions)
	growing := (z.forcedSteps/forcedStepsPerRun)%2 == 0
	switch {
	case growing && regions.committedBytes()+step <= regions.maxBytes():
		z.forcedSteps++
		return resizePlan{int64(step), hooks.ExpandForcedNursery}
	case !growing && regions.committedBytes() >= z.gc.settings.InitialHeap+step:
		z.forcedSteps++
		return resizePlan{-int64(step), hooks.ContractForcedNursery}
	}
	return plan
}

// carryOut resizes the heap by whole regions, within its bounds, and fits eden to what is then free.
//
// Upstream: MM_MemorySubSpaceTarok::performResize.
func (z *heapSizer) carryOut(plan resizePlan) {
	c := z.gc
	size := c.regions.committedBytes()
	switch {
	case plan.bytes > 0 && size < c.regions.maxBytes():
		added := c.regions.commit(c.regions.spanned(uint64(plan.bytes)))
		z.finishResize(hooks.ResizeExpand, added, plan.reason)
		z.expandedInCycle = c.events.cycles
	case -plan.bytes >= int64(c.regions.size) && size > c.settings.InitialHeap:
		bytes := min(uint64(-plan.bytes), size-c.settings.InitialHeap)
		removed := c.regions.decommit(c.regions.count(bytes))
		z.finishResize(hooks.ResizeContract, removed, plan.reason)
	}
	if c.eden.regions > c.regions.freeCount() {
		c.eden.fit()
	}
}

// expandForSurvivors tries to add one region during a copy-forward. It returns the bytes added and the
// time taken. An attempt that softmx stops is reported, but one in the largest heap is not.
//
// Upstream: MM_MemorySubSpaceTarok::collectorExpand.
func (z *heapSizer) expandForSurvivors() (uint64, time.Duration) {
	regions := &z.gc.regions
	if regions.committed == regions.maxCount {
		return 0, 0
	}
	added := 0
	if regions.committed < z.regionLimit() {
		added = regions.commit(1)
	}
	took := z.finishResize(hooks.ResizeExpand, added, hooks.ExpandSatisfyCollector)
	return regions.bytes(added), took
}

// finishResize charges and reports a change of so many regions, and returns the time taken.
func (z *heapSizer) finishResize(kind hooks.ResizeType, regions int, reason hooks.ResizeReason) time.Duration {
	c := z.gc
	bytes := c.regions.bytes(regions)
	took := z.charge(bytes)
	c.events.resizeTime += took
	if regions > 0 {
		c.eden.heapResized()
	}
	z.report(kind, hooks.SubSpaceOld, bytes, reason, took)
	return took
}

// charge lets the time pass that it takes to commit or release the bytes, and returns it.
func (z *heapSizer) charge(bytes uint64) time.Duration {
	v := z.gc.vm
	cost := v.Costs.ResizeFixed + v.Costs.ResizeMiB.PerMiB(bytes)
	v.Work(cost)
	return v.Duration(cost)
}

func (z *heapSizer) report(
	kind hooks.ResizeType, space hooks.SubSpace, bytes uint64, reason hooks.ResizeReason, took time.Duration,
) {
	z.gc.hooks.HeapResize.Fire(hooks.HeapResize{
		ResizeType: kind, SubSpaceType: space, Amount: bytes, Reason: reason,
		NewHeapSize: z.gc.regions.committedBytes(), TimeTaken: took.Microseconds(),
	})
}
