package balanced

import (
	"math"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// leastFirstBudget is the fewest regions that are allocated before the first taxation point.
const leastFirstBudget = 2

// unlimited is a count that is never used up.
const unlimited = math.MaxInt32

// taxation spaces the pauses out by allocation. Each eden is spent in two halves: a slot for the
// global mark phase falls after the first, and a partial collection after the second.
type taxation struct {
	// threshold is the present budget in bytes, and remaining what is left of it.
	threshold, remaining uint64
	// marks says that the next point is an increment of the global mark phase.
	marks bool
	// intermission is how many of the phase's slots are still to be skipped.
	intermission int
	points       uint64
}

func (t *taxation) set(budget uint64) { t.threshold, t.remaining = budget, budget }

// pay takes bytes from the budget. If that cannot cover them, a taxation point is due.
func (t *taxation) pay(bytes uint64) bool {
	covered := t.remaining >= bytes
	t.remaining -= min(bytes, t.remaining)
	return covered
}

// advance chooses the next point's work, and returns the regions to allocate until then.
func (t *taxation) advance(eden int, phaseEnabled bool) int {
	switch {
	case t.marks:
		t.marks, eden = false, eden/2
	case !phaseEnabled:
	case t.intermission > 0:
		t.intermission--
	default:
		t.marks, eden = true, eden/2
	}
	return max(eden, 1)
}

func (c *collector) planTaxation() {
	c.tax.set(c.regions.bytes(c.tax.advance(c.edenSize.regions, c.settings.MarkPhase.Enabled)))
}

// restartIntermission puts the next global mark phase off until a partial collection asks for it.
func (c *collector) restartIntermission() {
	c.tax.intermission = unlimited
	if fixed := c.settings.MarkPhase.Intermission; fixed != nil {
		c.tax.intermission = *fixed
	}
}

// restartTaxation begins the sequence of points, at the start and after a global collection.
func (c *collector) restartTaxation() {
	// firstSurvival is the share of eden that is expected to survive until that has been measured.
	const firstSurvival = 0.3
	c.tax.marks = false
	c.restartIntermission()
	c.fitEden()
	c.history.survivorRegions = firstSurvival * float64(c.edenSize.regions)
	c.planTaxation()
}

// taxationPoint does the work that the budget has paid for. The request is the one that waits.
func (c *collector) taxationPoint(r *vm.Request) {
	v := c.vm
	c.tax.points++
	c.heapSizing.share.Begin(v.Now())
	c.hooks.TarokIncrementStart.Fire(hooks.TarokIncrementStart{
		IncrementID: c.tax.points, GCStartData: v.StartData(), TaxationThreshold: c.tax.threshold,
	})
	c.stopConcurrentMark(hooks.TerminationByGC)
	v.As(c.gcThread, func() {
		v.Collection(hooks.GCDefault, false, func() {
			c.flush()
			if c.tax.marks {
				c.markIncrement()
			} else {
				c.collectPartially(r)
			}
		})
	})
	c.dropDanglingSlots()
	c.planTaxation()
	c.hooks.TarokIncrementEnd.Fire(hooks.TarokIncrementEnd{ExclusiveAccessTime: int64(v.Response().Time), GCEndData: v.EndData()})
	c.heapSizing.share.Finish(v.Now())
	c.resumeConcurrentMark()
}
