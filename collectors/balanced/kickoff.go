package balanced

import (
	"math"
	"time"

	"github.com/heapsim/heapsim/vm"
)

// An increment of the global mark phase lasts a third of a partial collection, and at least
// leastIncrement. Shorter ones mean more of them, and so an earlier start.
const (
	incrementsPerPause = 3
	leastIncrement     = time.Millisecond
	firstIncrement     = 50 * time.Millisecond // before any partial collection
	endless            = time.Duration(math.MaxInt64 / 4)
)

// outlook is what the timing of the global mark phase rests on.
type outlook struct {
	// In regions: what is free beyond the needs of eden and its survivors, what each partial
	// collection uses up for good, and what should be left when the phase ends.
	spare, consumption, headroom float64
	// toMark is the time that the marking still to be done takes, and pause that of a partial collection.
	toMark, pause time.Duration
	// fixedIncrement, if not 0, is the length of an increment.
	fixedIncrement time.Duration
}

func (c *collector) outlook() outlook {
	h := &c.history
	spare := float64(h.reclaimable - c.edenSize.ideal)
	if h.copying {
		spare -= c.survivorsToCopy()
	}
	bytes := max(h.bytesToMark()-float64(c.phase.scanned), 0)
	return outlook{
		spare: max(spare, 0), consumption: h.consumption, headroom: float64(h.headroom) / float64(c.regions.size),
		toMark: time.Duration(min(bytes*h.timePerByte()/float64(c.vm.GCThreads()), float64(endless))),
		pause:  time.Duration(h.pause), fixedIncrement: c.settings.MarkPhase.IncrementTime,
	}
}

// partialsLeft is how many partial collections can run before the heap is full.
func (o outlook) partialsLeft() int {
	if o.consumption <= 0 {
		return unlimited
	}
	return int(min(o.spare/o.consumption, unlimited))
}

// increment is how long the next increment may mark.
func (o outlook) increment() (time.Duration, vm.Decision) {
	left, usual := o.partialsLeft(), max(o.pause/incrementsPerPause, leastIncrement)
	if o.pause == 0 {
		usual = firstIncrement
	}
	length, outcome := usual, "usual"
	rule := "There is time enough for the {work} of marking that is left, so this increment may take the usual {length}."
	switch {
	case o.fixedIncrement > 0:
		length, outcome, rule = o.fixedIncrement, "fixed", "The options let each increment take {length}."
	case left == 0:
		length, outcome = endless, "unlimited"
		rule = "The heap has no room for another partial collection, so this increment does all the {work} of marking that is left."
	case o.toMark/time.Duration(left) > usual:
		length, outcome = o.toMark/time.Duration(left), "longer"
		rule = "{work} of marking is left for only {left} partial collections, so this increment may take {length}."
	}
	return length, vm.Decide("mark increment", outcome, rule,
		vm.Time("work", o.toMark), vm.Count("left", left), vm.Time("length", length))
}

// intermission is how many partial collections may pass before the global mark phase must start.
func (o outlook) intermission() (int, vm.Decision) {
	const topic = "kickoff"
	left := o.partialsLeft()
	if left == unlimited {
		return unlimited, vm.Decide(topic, "wait",
			"Partial collections lose no regions for good, and {spare} are spare, so no global mark is needed.", vm.Count("spare", o.spare))
	}
	length, _ := o.increment()
	// One increment more than the marking takes finishes the phase.
	needed := int(min(math.Ceil(float64(o.toMark)/float64(length))+1+math.Ceil(o.headroom/o.consumption), unlimited))
	numbers := []vm.Number{
		vm.Count("lost", o.consumption), vm.Count("spare", o.spare), vm.Count("left", left), vm.Count("needed", needed),
	}
	const figures = "Each partial collection loses {lost} regions for good, so the {spare} spare ones last for {left} more. "
	if left == needed+1 {
		return 1, vm.Decide(topic, "start", figures+"A global mark needs {needed}, so it starts after the next one.", numbers...)
	}
	if left > needed {
		return left - needed, vm.Decide(topic, "wait", figures+"A global mark needs only {needed}, so it can wait.", numbers...)
	}
	return 0, vm.Decide(topic, "start", figures+"A global mark needs {needed}, so it starts now.", numbers...)
}

// planKickoff times the next global mark phase, unless it has been called for already.
func (c *collector) planKickoff() {
	if s := &c.settings.MarkPhase; s.Enabled && s.Intermission == nil && c.tax.intermission > 0 {
		var decision vm.Decision
		c.tax.intermission, decision = c.outlook().intermission()
		c.vm.Explain(decision)
	}
}
