package balanced

import (
	"math"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

const (
	// minFirstBudgetRegions is the least that is allocated before the first taxation point.
	// Upstream: MM_IncrementalGenerationalGC::initializeTaxationThreshold.
	minFirstBudgetRegions = 2
	// firstSurvivalShare is the share of eden that is expected to survive, until that has been measured.
	// Upstream: MM_SchedulingDelegate::getInitialTaxationThreshold.
	firstSurvivalShare = 0.3
)

// unlimitedCount is a number of partial collections that no run reaches.
const unlimitedCount = math.MaxInt32

// taxation spaces the pauses out by allocation. The program pays for each region from a budget, and
// stops at a taxation point when that is spent. A partial collection comes after each eden. While a
// global mark phase is due or open, one of its increments comes halfway through each eden.
type taxation struct {
	gc *collector
	// budget is the bytes from the last point to the next, and remaining what is left of them.
	budget, remaining uint64
	// markIsNext says that the next point is an increment of the global mark phase.
	markIsNext bool
	// intermission is how many more edens pass with no such increment.
	intermission int
	points       uint64 // reached so far
}

// start sets the first budget.
//
// Upstream: MM_IncrementalGenerationalGC::initializeTaxationThreshold.
func (t *taxation) start() {
	t.restart()
	t.setBudget(max(t.budget, t.gc.regions.bytes(minFirstBudgetRegions)))
}

// restart begins the sequence of points, at the start and after a global collection.
//
// Upstream: MM_SchedulingDelegate::getInitialTaxationThreshold.
func (t *taxation) restart() {
	c := t.gc
	t.markIsNext = false
	t.restartIntermission()
	c.eden.fit()
	c.history.copying.survivorRegions = firstSurvivalShare * float64(c.eden.regions)
	t.planNextPoint()
}

// restartIntermission delays the next global mark phase: by the number in the options, or else until
// the kickoff asks for it.
func (t *taxation) restartIntermission() {
	t.intermission = unlimitedCount
	if fixed := t.gc.settings.MarkPhase.Intermission; fixed != nil {
		t.intermission = *fixed
	}
}

func (t *taxation) setBudget(bytes uint64) {
	t.budget = bytes
	t.remaining = bytes
}

// pay takes bytes from the budget, and reports whether it covered them.
//
// Upstream: MM_MemorySubSpaceTarok::consumeFromTaxationThreshold.
func (t *taxation) pay(bytes uint64) bool {
	covered := t.remaining >= bytes
	t.remaining -= min(bytes, t.remaining)
	return covered
}

func (t *taxation) due() bool { return t.remaining == 0 }

func (t *taxation) planNextPoint() {
	c := t.gc
	regions := t.advance(c.eden.regions, c.settings.MarkPhase.Enabled)
	t.setBudget(c.regions.bytes(regions))
}

// advance chooses the next point's work, and returns the regions to allocate until then.
//
// Upstream: MM_SchedulingDelegate::getNextTaxationThreshold.
func (t *taxation) advance(edenRegions int, markPhaseEnabled bool) int {
	regions := edenRegions
	switch {
	case t.markIsNext: // that increment has run, so a partial collection ends the second half
		t.markIsNext = false
		regions /= 2
	case markPhaseEnabled && t.intermission > 0:
		t.intermission--
	case markPhaseEnabled:
		t.markIsNext = true
		regions /= 2
	}
	return max(regions, 1)
}

// runPoint does the work of the point that is due. The request is the allocation that waits.
//
// Upstream: MM_IncrementalGenerationalGC::taxationEntryPoint.
func (t *taxation) runPoint(request *vm.Request) {
	c, v := t.gc, t.gc.vm
	t.points++
	c.sizer.pauseShare.Begin(v.Now())
	c.hooks.TarokIncrementStart.Fire(hooks.TarokIncrementStart{
		IncrementID: t.points, GCStartData: v.StartData(), TaxationThreshold: t.budget,
	})
	c.concurrent.stop(hooks.TerminationByGC)
	v.As(c.gcThread, func() {
		v.Collection(hooks.GCDefault, false, func() {
			c.allocator.flush()
			if t.markIsNext {
				c.globalMark.runPhaseIncrement()
			} else {
				collectPartially(c, request)
			}
		})
		c.concurrent.start()
	})
	c.dropDanglingSlots()
	t.planNextPoint()
	c.hooks.TarokIncrementEnd.Fire(hooks.TarokIncrementEnd{
		ExclusiveAccessTime: int64(v.Response().Time), GCEndData: v.EndData(),
	})
	c.sizer.pauseShare.Finish(v.Now())
	c.concurrent.resume()
}
