package balanced

import (
	"cmp"
	"slices"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// emptinessThreshold is the vacant share above which moving a region's objects gains anything.
func (c *collector) emptinessThreshold() float64 {
	if percent := c.settings.DefragmentEmptiness; percent > 0 {
		return float64(percent) / 100
	}
	return c.history.copyWaste()
}

// chooseTargets tags the regions to defragment, once a global mark has measured them, and sets the
// pace at which partial collections must move them to keep up with the program.
func (c *collector) chooseTargets() {
	h, threshold := &c.history, c.emptinessThreshold()
	var live, vacant float64
	targets := 0
	for r := range c.regions.withObjects() {
		if r.target = r.cards.accurate() && r.emptiness() > threshold; r.target {
			worth := c.survival.worth(r)
			live += float64(float64(r.occupied) * worth)
			vacant += float64(float64(r.vacant()) * worth)
			targets++
		}
	}
	free := exact.Excess(c.regions.bytes(c.regions.freeCount())+uint64(vacant), c.reservedBytes())
	h.setHeadroom(&c.settings, free)
	h.freeTenure = exact.Excess(free, h.headroom)
	h.movedPerFreed = float64(c.regions.most + 1) // all at once
	if recoverable := float64(h.freeTenure) - float64(live*h.discardedPerCopied()); recoverable > 0 {
		h.movedPerFreed = live / recoverable
	}
	c.vm.Explain(vm.Decide("defragmentation", "choose targets",
		"After the global mark, {targets} regions are over {threshold} empty. Moving their {live} over the next collections would free {vacant}.",
		vm.Count("targets", targets), vm.Percent("threshold", 100*threshold), vm.Bytes("live", uint64(live)), vm.Bytes("vacant", uint64(vacant))))
}

// reservedBytes is the free memory that eden and its survivors need.
func (c *collector) reservedBytes() uint64 {
	return c.regions.bytes(c.edenSize.regions) + uint64(c.history.survivorRegions*float64(c.regions.size))
}

// defragmentGoal is the live bytes that one partial collection should move out of targets.
func (c *collector) defragmentGoal() uint64 {
	h := &c.history
	goal := float64(h.movedPerFreed*max(h.consumption, 0)*float64(c.regions.size)) + h.arrivalWork
	return uint64(min(goal, float64(c.vm.MaxHeap())))
}

// chooseSliding says whether the targets are compacted in place, for lack of room to copy them.
func chooseSliding(survivors, goal, free uint64) (bool, vm.Decision) {
	numbers := []vm.Number{vm.Bytes("survivors", survivors), vm.Bytes("goal", goal), vm.Bytes("free", free)}
	if survivors+goal > free {
		return true, vm.Decide("defragmentation", "slide",
			"About {survivors} will survive and {goal} more should be defragmented, but only {free} is free, so old regions are compacted in place.", numbers...)
	}
	return false, vm.Decide("defragmentation", "copy",
		"About {survivors} will survive and {goal} more should be defragmented, and the {free} that is free can hold both.", numbers...)
}

// bestTargets picks the targets to move now: the emptiest, until their live bytes pass the goal.
// Copying can fill a region's free entries, so it ranks by dark matter first.
func (c *collector) bestTargets(goal uint64, copying bool) []*region {
	score := func(r *region) float64 {
		if copying {
			return float64(r.darkMatter()) * c.survival.worth(r)
		}
		return float64(r.vacant()) * c.survival.worth(r)
	}
	ranked := c.regions.where(func(r *region) bool { return r.target && r.cards.accurate() && !r.pinned })
	slices.SortStableFunc(ranked, func(a, b *region) int {
		return cmp.Or(cmp.Compare(score(b), score(a)), cmp.Compare(a.occupied, b.occupied))
	})
	ranked = c.contributing(ranked)
	var moved uint64
	for i, r := range ranked {
		if moved += r.occupied; moved > goal {
			return ranked[:i+1]
		}
	}
	return ranked
}

// contributing drops, worst first, the regions without which their age frees as many whole regions.
func (c *collector) contributing(ranked []*region) []*region {
	vacant := make([]uint64, len(c.survival))
	for _, r := range ranked {
		vacant[r.age] += r.vacant()
	}
	for i, r := range slices.Backward(ranked) {
		if without := vacant[r.age] - r.vacant(); c.regions.count(without) == c.regions.count(vacant[r.age]) {
			vacant[r.age], ranked[i] = without, nil
		}
	}
	return slices.DeleteFunc(ranked, func(r *region) bool { return r == nil })
}

// reclaimable is the regions that are free, or that defragmenting the targets will free.
func (c *collector) reclaimable(copying bool) int {
	waste := 0.0
	if copying {
		waste = c.history.copyWaste()
	}
	vacant := make([]uint64, len(c.survival))
	for r := range c.regions.withObjects() {
		if r.target && r.cards.accurate() {
			vacant[r.age] += exact.Excess(r.vacant(), uint64(float64(r.occupied)*waste))
		}
	}
	regions := c.regions.freeCount()
	for _, bytes := range vacant {
		regions += c.regions.count(bytes)
	}
	return regions
}

// ageRegions adds one to every region's age. One that has the greatest age and is full is stable: no
// partial collection would gain from it, so its card list is not worth keeping.
func (c *collector) ageRegions() {
	s, h := &c.settings, &c.history
	threshold, dropped := c.emptinessThreshold(), 0
	for _, r := range c.regions.all {
		if !r.inUse() {
			continue
		}
		before := r.age
		r.age = min(r.age+1, s.MaxAge)
		switch {
		case r.use != objects || r.age < s.MaxAge || !r.cards.accurate():
		case s.StableRegions && r.emptiness() < threshold:
			c.lists.drop(r, stable)
			dropped++
		case before < s.MaxAge:
			h.arrivedWork += min(exact.Excess(r.vacant(), uint64(float64(r.occupied)*h.discardedPerCopied())), r.occupied)
		}
	}
	if dropped > 0 {
		c.vm.Explain(vm.Decide("card list", "stable",
			"{regions} regions of the greatest age are under {threshold} empty. Collecting them would gain nothing, so their card lists are dropped.",
			vm.Count("regions", dropped), vm.Percent("threshold", 100*threshold)))
	}
}
