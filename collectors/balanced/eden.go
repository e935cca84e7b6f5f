package balanced

import (
	"math"

	"github.com/heapsim/heapsim/internal/exact"
)

// Eden has two rules. While the heap can grow, eden moves in small steps (edenstep.go), and the heap
// moves with it. In a fully grown heap, eden competes with the old regions, and a model weighs its
// sizes (edenmodel.go).
//
// Upstream: MM_SchedulingDelegate::checkEdenSizeAfterPgc.
const (
	// fullyGrownShare is how far the heap is from its least size to its greatest when the model begins
	// to take over from the steps.
	fullyGrownShare = 0.9
	// partialsPerEdenReview is how many partial collections pass between changes in such a heap.
	partialsPerEdenReview = 16
	// Eden moves only this share of the way to the model's best size. It goes further when a global
	// mark phase has just measured the heap.
	edenMoveShare          = 0.25
	edenMoveShareAfterMark = 0.5
)

const (
	// usableTenureShare is the share of the free memory outside eden that the model may give to eden.
	// Upstream: MM_SchedulingDelegate::calculateRecommendedEdenChangeForExpandedHeap.
	usableTenureShare = 0.75
	// modelledPhasePauses is the cost of a global mark phase, in partial collections, until one has
	// started. Upstream: MM_SchedulingDelegate::predictCpuOverheadForEdenSize.
	modelledPhasePauses = 20
)

const edenTopic = "eden size"

// edenSizer keeps the size of eden. Its fields are in regions.
type edenSizer struct {
	gc *collector
	// ideal is what the rules want, and regions what the free regions allow.
	ideal, regions int
	// heapChange is what the heap should gain, or lose, for eden's sake. Only a partial collection
	// sets it, so a global one makes the same change again, as it does upstream.
	heapChange int
	// pauseSlope is the latest fit of the model's curve of pauses.
	pauseSlope float64
}

// resize sets eden after a partial collection. It counts on the heap to grow with eden.
//
// Upstream: MM_SchedulingDelegate::calculateEdenSize and MM_SchedulingDelegate::adjustIdealEdenRegionCount.
func (e *edenSizer) resize() {
	c := e.gc
	wanted := e.ideal + e.idealChange()
	e.ideal = max(min(wanted, c.regions.count(c.settings.Eden.Max)), c.regions.count(c.settings.Eden.Min))

	free := c.regions.freeCount()
	roomToGrow := max(c.sizer.regionLimit()-c.regions.committed-1, 0)
	change := e.ideal - e.regions
	forSurvivors := int(math.Ceil(float64(max(change, 0)) * c.history.copying.edenSurvival))
	shortfall := max(e.regions-free, 0)
	e.heapChange = min(change+forSurvivors+shortfall, roomToGrow)
	e.regions = min(e.ideal, free+roomToGrow)
}

// fit makes eden as near to ideal as the free regions allow.
func (e *edenSizer) fit() { e.regions = min(e.ideal, e.gc.regions.freeCount()) }

// heapResized lifts eden back to its initial size, if it is below that.
//
// Upstream: MM_SchedulingDelegate::heapReconfigured.
func (e *edenSizer) heapResized() {
	e.ideal = max(e.ideal, e.gc.regions.count(e.gc.settings.Eden.Initial))
	e.fit()
}

// reservedBytes is the free memory that eden and its survivors need.
func (e *edenSizer) reservedBytes() uint64 {
	c := e.gc
	return c.regions.bytes(e.regions) + uint64(c.history.copying.survivorRegions*float64(c.regions.size))
}

// idealChange blends the changes that the two rules ask for, in regions.
//
// Upstream: MM_SchedulingDelegate::checkEdenSizeAfterPgc.
func (e *edenSizer) idealChange() int {
	c := e.gc
	s, h := c.settings.Eden, &c.history
	// The model's weight rises from 0 at fullyGrownShare to 1 in the largest heap.
	modelWeight := max(c.sizer.grownShare()-fullyGrownShare, 0) / (1 - fullyGrownShare)
	reviewDue := h.markPhase.needsSweep || h.markPhase.partialsSince%partialsPerEdenReview == 0
	if s.Min == s.Max || (modelWeight > 0 && !reviewDue) {
		return 0
	}
	step, decision := s.step(e.ideal, h.partials.overheadPercent, h.partials.lastPause)
	if modelWeight < 1 {
		c.vm.Explain(decision)
	}
	if modelWeight == 0 {
		return step
	}
	return int(exact.Average(e.modelledChange(), float64(step), min(modelWeight, 1)))
}

// modelledChange is the regions by which to move toward the model's best size.
//
// Upstream: MM_SchedulingDelegate::moveTowardRecommendedEdenForExpandedHeap.
func (e *edenSizer) modelledChange() float64 {
	c := e.gc
	if !c.history.partials.measured() {
		return 0
	}
	share := edenMoveShare
	if c.history.markPhase.needsSweep {
		share = edenMoveShareAfterMark
	}
	bytes, decision := c.settings.Eden.bestChange(e.model())
	c.vm.Explain(decision)
	return math.Floor(bytes * share / float64(c.regions.size))
}

// fitPauseCurve fits the model's curve of pauses to the present eden, if that can be done.
func (e *edenSizer) fitPauseCurve() {
	c := e.gc
	if slope, ok := pauseSlope(c.regions.bytes(e.regions), c.regions.size, c.history.partials.averagePause); ok {
		e.pauseSlope = slope
	}
}

// model gathers the model's inputs.
//
// Upstream: MM_SchedulingDelegate::calculateRecommendedEdenChangeForExpandedHeap.
func (e *edenSizer) model() edenModel {
	c, h := e.gc, &e.gc.history
	eden := c.regions.bytes(e.ideal)
	pause := float64(h.partials.averagePause)
	m := edenModel{
		edenBytes:        float64(eden),
		pauseSlope:       e.pauseSlope,
		spareBytes:       float64(usableTenureShare * float64(c.defragmenter.freeTenure)),
		pause:            pause,
		programTime:      max(h.partials.averageInterval-pause, 0),
		phaseCost:        float64(h.markPhase.cost),
		partialsPerPhase: float64(h.markPhase.partialsPerPhase()),
	}
	if h.markPhase.cost == 0 { // no global mark phase has measured the heap
		m.spareBytes = float64(exact.Excess(c.regions.committedBytes(), eden+h.liveSet.bytes))
		m.phaseCost = modelledPhasePauses * pause
	}
	m.spareBytes = max(m.spareBytes, 1)
	return m
}
