package report

import (
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

const (
	// closeupTries bounds the tries to follow a sort of work, in a heap that may be too large each time.
	closeupTries = 8
	// leastWeight is what even an empty heap's closeup counts as, so that they stay few.
	leastWeight = 1000
	// slotsPerObject bounds the references in a heap that is followed, as a multiple of Effort.mostObjects.
	slotsPerObject = 8
	// lossReach is the bytes to show on each side of a lost object and its holder, in a large heap.
	lossReach = 32 << 10
	// lossTrialWeight is Effort.trialWeight in a run that leaves out a barrier.
	lossTrialWeight = 1 << 20
)

// The chapters that the page's script knows by name.
const (
	collectionChapter = "collection"
	sweepChapter      = "sweep"
	failureChapter    = "failure"
)

// closeups follows each object of a small heap through the first pauses, and through the first of each
// sort of work after those. A back-out or a compaction is not known in advance, so the following may
// begin in the middle of a pause.
type closeups struct {
	vm          *vm.VM
	effort      Effort
	pausesEnded func() int
	open        *closeup
	openSorts   []string
	kept        []*closeup
	triesLeft   map[string]int // by sort of work, if it has been tried
	spent       int
	// A closeup on trial is kept only if its pause loses an object. The latest waits for that in tried.
	onTrial bool
	tried   *closeup
}

func watchObjects(v *vm.VM, effort Effort, pausesEnded func() int) *closeups {
	c := &closeups{vm: v, effort: effort, pausesEnded: pausesEnded, kept: []*closeup{}, triesLeft: map[string]int{}}
	var finalPause int // the latest to end a concurrent mark
	subscribeFirst(v.Hooks, func(event hooks.Event) {
		switch e := event.(type) {
		case *hooks.ConcurrentCollectionStart:
			finalPause = pausesEnded() + 1
		case *hooks.GCIncrementStart:
			sort := e.CycleType.String()
			if finalPause == pausesEnded()+1 {
				sort = "concurrent final"
			}
			c.reach(sort, collectionChapter)
		case *hooks.MetronomeIncrementStart:
			c.reach("quantum", collectionChapter)
		case *hooks.SweepStart:
			if c.open != nil {
				c.open.beginChapter(sweepChapter)
			}
		case *hooks.CompactStart:
			c.reach(string(compaction), string(compaction))
		case *hooks.ScavengerBackOut:
			if e.Value {
				c.reach(string(backOut), string(backOut))
			}
		}
	}, hooks.IDConcurrentCollectionStart, hooks.IDGCIncrementStart, hooks.IDMetronomeIncrementStart,
		hooks.IDSweepStart, hooks.IDCompactStart, hooks.IDScavengerBackOut)
	return c
}

// reach is told of the start of each sort of work, which is a chapter of its pause.
func (c *closeups) reach(sort, chapter string) {
	if !c.vm.Stopped() {
		return
	}
	if c.open == nil || c.onTrial {
		c.onTrial = !c.wants(sort)
	}
	if c.open == nil && (!c.onTrial || c.spent < c.effort.trialWeight) && c.heapIsSmall() {
		c.open = describe(c.vm, c.pausesEnded()+1, heap.Everything())
		c.spent += max(c.open.weight, leastWeight)
		c.vm.Heap.Watch(c.open.add)
	}
	if c.open != nil {
		c.open.beginChapter(chapter)
		c.openSorts = append(c.openSorts, sort)
	}
}

// wants reports whether to follow some work, and counts the try.
func (c *closeups) wants(sort string) bool {
	if _, tried := c.triesLeft[sort]; !tried {
		c.triesLeft[sort] = closeupTries
	}
	if c.triesLeft[sort] > 0 {
		c.triesLeft[sort]--
		return true
	}
	return len(c.kept) > 0 && c.spent < c.effort.routineWeight
}

func (c *closeups) heapIsSmall() bool {
	var objects, slots int
	for o := range c.vm.Heap.Objects(heap.Everything()) {
		if c.vm.Heap.Is(o, heap.Forwarded) {
			continue
		}
		objects++
		slots += c.vm.Heap.NumSlots(o)
		if objects > c.effort.mostObjects || slots > slotsPerObject*c.effort.mostObjects {
			c.spent += objects // the count takes time too
			return false
		}
	}
	return true
}

func (c *closeups) endPause() {
	if c.open == nil {
		return
	}
	c.vm.Heap.Watch(nil)
	if c.onTrial {
		c.tried = c.open
	} else if len(c.open.Steps) > 0 {
		c.kept = append(c.kept, c.open)
		for _, sort := range c.openSorts {
			c.triesLeft[sort] = 0
		}
	}
	c.open = nil
	c.openSorts = nil
}

// showLoss sees to it that the pause in which a check failed shows the two objects that the check names.
// If that pause was not followed, it gets the objects as the run left them.
func (c *closeups) showLoss(pause int, holder, lost heap.Address) {
	if c.tried != nil && c.tried.Pause == pause {
		c.kept = append(c.kept, c.tried)
	}
	if last := len(c.kept) - 1; last >= 0 && c.kept[last].Pause == pause {
		c.kept[last].findLoss(holder, lost)
		return
	}
	small := c.heapIsSmall()
	ranges := []heap.Range{heap.Everything()}
	if !small {
		ranges = around(holder, lost)
	}
	view := describe(c.vm, pause, ranges...)
	view.beginChapter(failureChapter)
	view.findLoss(holder, lost)
	view.Loss.Nearby = !small
	if len(view.Addresses) > 0 {
		c.kept = append(c.kept, view)
	}
}

// around returns the ranges near some addresses, in order and apart.
func around(addresses ...heap.Address) []heap.Range {
	var ranges []heap.Range
	var end heap.Address
	for _, address := range slices.Sorted(slices.Values(addresses)) {
		if address != nowhere {
			ranges = append(ranges, heap.Range{Start: max(end, address-min(address, lossReach)), End: address + lossReach})
			end = address + lossReach
		}
	}
	return ranges
}
