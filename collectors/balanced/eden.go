package balanced

import (
	"math"
	"time"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

const (
	// fullyGrown is how far the heap must be from its least to its greatest size before eden has to
	// share it with the old regions, and can no longer just make it grow.
	fullyGrown = 0.9
	// reviewEvery is how many partial collections pass between changes to eden in such a heap.
	reviewEvery = 16
	// leastPause is the shortest partial collection that the prediction believes in.
	leastPause = 5 * time.Millisecond
	edenTopic  = "eden size"
)

// edenSize is in regions.
type edenSize struct {
	// ideal is what the heuristics want, and regions what the free regions allow.
	ideal, regions int
	// growth is what the heap should gain, or lose, for eden's sake at its next resize.
	growth int
}

// edenStep is the change, in regions, for an eden in a heap that can still grow. Overhead is the
// percent of the time that partial collections take, and pause the latest one's length.
func (s EdenSettings) edenStep(regions int, overhead float64, pause time.Duration) (int, vm.Decision) {
	// The pause score falls across the whole band of percentages in the last ramp before the target.
	const stepPercent, leastStep, mostStep, ramp = 5, 2, 10, 20 * time.Millisecond
	step := min(max((regions*stepPercent+99)/100, leastStep), mostStep)
	low, high := float64(s.MinTime), float64(s.MaxTime)
	score := exact.Average(overhead, min(overhead, low+(high-low)*float64(s.TargetPause-pause)/float64(ramp)), quick)
	numbers := []vm.Number{
		vm.Percent("share", overhead), vm.Percent("low", low), vm.Percent("high", high),
		vm.Count("step", step), vm.Time("pause", pause), vm.Time("target", s.TargetPause),
	}
	switch {
	case score > high:
		return step, vm.Decide(edenTopic, "grow",
			"Partial collections take {share} of the time, which is over {high}, so eden asks for {step} more regions to make them rarer.", numbers...)
	case score < low && overhead >= low:
		return -step, vm.Decide(edenTopic, "shrink",
			"The last pause took {pause} against a target of {target}, so eden offers {step} regions back to shorten the next.", numbers...)
	case score < low:
		return -step, vm.Decide(edenTopic, "shrink",
			"Partial collections take only {share} of the time, which is under {low}, so eden offers {step} regions back.", numbers...)
	}
	return 0, vm.Decide(edenTopic, "keep",
		"Partial collections take {share} of the time and the last took {pause}, which together are no reason to resize eden.", numbers...)
}

// edenModel predicts what another size of eden would cost in a heap that cannot grow. A larger one
// makes partial collections rarer and longer, and global mark phases more frequent.
type edenModel struct {
	// In bytes: eden, a region, and the free memory that eden could take from the old regions.
	eden, region, spare float64
	// In nanoseconds: a partial collection, the program's time between two, and a global mark phase.
	pause, between, phase float64
	partialsPerPhase      float64
}

// predictedPause fits a logarithm through the present pause and leastPause at an eden of one region.
func (m edenModel) predictedPause(change float64) float64 {
	scale := func(bytes float64) float64 { return exact.Log(1 + bytes/1e9) }
	slope := 1e4 * float64(time.Millisecond)
	if m.eden > m.region && m.pause > float64(leastPause) {
		slope = (m.pause - float64(leastPause)) / (scale(m.eden) - scale(m.region))
	}
	return max(m.pause+float64(slope*(scale(m.eden+change)-scale(m.eden))), float64(leastPause))
}

// cost is the mean of the predicted percent of time in collection, and a penalty for long pauses.
func (s EdenSettings) cost(m edenModel, change, pause float64) float64 {
	const penaltyPerMillisecond = 1.0156
	partials := m.partialsPerPhase * (m.spare - change) / m.spare
	collecting := m.phase + float64(partials*m.predictedPause(change))
	running := float64(partials*m.between) * (m.eden + change) / m.eden
	penalty := float64(s.MinTime+s.MaxTime) / 2
	if over := pause - float64(s.TargetPause); over > 0 {
		penalty = min(penalty-1+exact.Pow(penaltyPerMillisecond, over/float64(time.Millisecond)), 100)
	}
	return exact.Average(100*collecting/(collecting+running), penalty, quick)
}

// bestEden is the change in bytes that the model likes best, if it is clearly better than none.
func (s EdenSettings) bestEden(m edenModel) (float64, vm.Decision) {
	const samples, clearly = 100, 0.975
	present := s.cost(m, 0, m.pause)
	best, least := 0.0, float64(present*clearly)
	for i := range samples {
		change := m.spare - float64(i)*(m.spare+m.eden)/samples
		if cost := s.cost(m, change, m.predictedPause(change)); cost < least {
			best, least = change, cost
		}
	}
	eden, score := vm.Bytes("eden", uint64(m.eden)), vm.Count("present", present)
	if best == 0 {
		return 0, vm.Decide(edenTopic, "keep",
			"The heap is fully grown, and no other eden is predicted to cost clearly less than the {present} points of time and pause that {eden} does.", eden, score)
	}
	outcome := "grow"
	if best < 0 {
		outcome = "shrink"
	}
	return best, vm.Decide(edenTopic, outcome,
		"The heap is fully grown. An eden of {best} is predicted to cost {least} points of time and pause, and the present {eden} costs {present}, so eden moves toward it.",
		eden, score, vm.Bytes("best", uint64(m.eden+best)), vm.Count("least", least))
}

func (c *collector) edenModel() edenModel {
	// Eden may take usable of the free memory. Until a phase has run, one is taken to cost guess pauses.
	const usable, guess = 0.75, 20
	h, eden := &c.history, c.regions.bytes(c.edenSize.ideal)
	m := edenModel{
		eden: float64(eden), region: float64(c.regions.size), spare: float64(usable * float64(h.freeTenure)),
		pause: h.pause, between: max(h.interval-h.pause, 0), phase: float64(h.phaseCost), partialsPerPhase: h.partialsPerPhase(),
	}
	if h.phaseCost == 0 {
		m.spare, m.phase = float64(exact.Excess(c.heapSize(), eden+h.live)), guess*h.pause
	}
	m.spare = max(m.spare, 1)
	return m
}

// edenChange is what a partial collection's figures ask of the ideal eden, in regions.
func (c *collector) edenChange() int {
	s, h := c.settings.Eden, &c.history
	full := max(c.grownShare()-fullyGrown, 0) / (1 - fullyGrown)
	if s.Min == s.Max || full > 0 && !h.justMarked && h.partials%reviewEvery != 0 {
		return 0
	}
	step, decision := s.edenStep(c.edenSize.ideal, h.overhead, h.lastPause)
	if full < 1 {
		c.vm.Explain(decision)
	}
	if full == 0 {
		return step
	}
	var modelled float64
	if h.pause > 0 && h.interval > 0 {
		// Only part of the way, and further when a global mark has just measured the heap.
		part := 0.25
		if h.justMarked {
			part = 0.5
		}
		best, decision := s.bestEden(c.edenModel())
		c.vm.Explain(decision)
		modelled = math.Floor(best * part / float64(c.regions.size))
	}
	return int(exact.Average(modelled, float64(step), min(full, 1)))
}

// grownShare is how far the heap is from its least size to its greatest.
func (c *collector) grownShare() float64 {
	size := c.heapSize()
	least := min(c.settings.InitialHeap, size)
	return ratio(size-least, exact.Excess(c.regions.bytes(c.regionLimit()), least))
}

// resizeEden sets eden after a partial collection, counting on the heap to grow with it.
func (c *collector) resizeEden() {
	s, e := &c.settings.Eden, &c.edenSize
	e.ideal = max(min(e.ideal+c.edenChange(), c.regions.count(s.Max)), c.regions.count(s.Min))
	free, room := c.regions.freeCount(), max(c.regionLimit()-c.regions.committed-1, 0)
	change := e.ideal - e.regions
	forSurvivors := int(math.Ceil(float64(max(change, 0)) * c.history.edenSurvival))
	e.growth = min(change+forSurvivors+max(e.regions-free, 0), room)
	e.regions = min(e.ideal, free+room)
}

// fitEden makes eden as near to ideal as the free regions allow.
func (c *collector) fitEden() { c.edenSize.regions = min(c.edenSize.ideal, c.regions.freeCount()) }
