package balanced

import (
	"cmp"
	"slices"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// How many regions of middle age a partial collection takes, in percent of its nursery regions.
// More of them free garbage sooner, and lengthen the pause.
const (
	profitablePercent = 7
	sampledPercent    = 3
)

// leastReturnPercent is the share of a region that must be expected dead for it to be profitable.
const leastReturnPercent = 5

// collectionSet is the regions that one partial collection traces, by the reason for each.
type collectionSet struct {
	regions                                   []*region
	nursery, profitable, sampled, defragments int
}

func (s *collectionSet) add(regions []*region) int {
	for _, r := range regions {
		r.fate, r.target = evacuated, false
	}
	s.regions = append(s.regions, regions...)
	return len(regions)
}

func (s *collectionSet) decision() vm.Decision {
	rule := "The collection takes {regions} regions: {young} because they are young"
	if s.profitable > 0 {
		rule += ", {profitable} where much has probably died"
	}
	if s.sampled > 0 {
		rule += ", {sampled} to measure how their age survives"
	}
	if s.defragments > 0 {
		rule += ", {defragments} to defragment them"
	}
	return vm.Decide("collection set", "collect", rule+".",
		vm.Count("regions", len(s.regions)), vm.Count("young", s.nursery), vm.Count("profitable", s.profitable),
		vm.Count("sampled", s.sampled), vm.Count("defragments", s.defragments))
}

// selectByAge chooses the nursery, and a few regions of middle age.
func (c *collector) selectByAge(copying bool) *collectionSet {
	s, set := &c.settings, &collectionSet{}
	eligible := func(r *region) bool {
		return r.fate == spared && r.cards.accurate() && (!r.pinned || !copying || r.isEden())
	}
	set.nursery = set.add(c.regions.where(func(r *region) bool { return eligible(r) && r.age <= s.NurseryAge }))
	if !s.DynamicSelection {
		return set
	}
	middle := c.regions.where(func(r *region) bool { return eligible(r) && r.age < s.MaxAge })
	profitable := c.survival.mostProfitable(middle, set.nursery*profitablePercent/100)
	set.profitable = set.add(profitable)
	groups := make([][]*region, s.MaxAge)
	for _, r := range middle {
		groups[r.age] = append(groups[r.age], r)
	}
	for _, r := range profitable {
		groups[r.age] = nil // this group is measured already
	}
	set.sampled = set.add(coreSample(groups, set.nursery*sampledPercent/100))
	return set
}

// mostProfitable picks up to budget regions, those in which the most is expected to have died.
func (s survival) mostProfitable(candidates []*region, budget int) []*region {
	dead := func(r *region) uint64 { return r.occupied - min(s.projectedLive(r), r.occupied) }
	worthwhile := slices.DeleteFunc(slices.Clone(candidates), func(r *region) bool { return dead(r)*100 <= r.Size()*leastReturnPercent })
	slices.SortStableFunc(worthwhile, func(a, b *region) int { return cmp.Compare(dead(b), dead(a)) })
	return worthwhile[:min(budget, len(worthwhile))]
}

// coreSample picks up to budget regions, evenly spaced within each group, largest group first.
func coreSample(groups [][]*region, budget int) (picked []*region) {
	slices.SortStableFunc(groups, func(a, b []*region) int { return cmp.Compare(len(b), len(a)) })
	total := 0
	for _, group := range groups {
		total += len(group)
	}
	for _, group := range groups {
		left := budget - len(picked)
		if left == 0 || len(group) == 0 {
			break
		}
		n := max(min(left*len(group)/total, len(group)), 1)
		for i := 1; i <= n; i++ {
			picked = append(picked, group[(i*len(group)-1)/n])
		}
	}
	return picked
}

// chooseMethod says whether a partial collection copies, and if not, why.
func chooseMethod(markCompactOnly, calibrated bool, freeRegions int) (bool, hooks.MarkCompactReason, vm.Decision) {
	const topic, inPlace = "partial method", "mark and compact"
	free := vm.Count("free", freeRegions)
	switch {
	case !calibrated:
		return false, hooks.MarkCompactCalibration, vm.Decide(topic, inPlace,
			"The speed of marking is not known yet, so this collection marks in place to measure it, though {free} regions are free.", free)
	case markCompactOnly:
		return false, hooks.MarkCompactRoutine, vm.Decide(topic, inPlace,
			"The options forbid copying, so this collection marks in place, though {free} regions are free.", free)
	case freeRegions == 0:
		return false, hooks.MarkCompactInsufficientSpace, vm.Decide(topic, inPlace,
			"With {free} regions free there is nowhere to copy to, so this collection marks in place.", free)
	}
	return true, hooks.MarkCompactRoutine, vm.Decide(topic, "copy forward", "There are {free} free regions, so survivors are copied.", free)
}

// edenToKeep is how many eden regions to mark in place, so that the survivors of the others fit.
func edenToKeep(survivors, edenSurvival float64, free, eden int) (int, vm.Decision) {
	keep := eden
	if short := survivors - float64(free); short < edenSurvival*float64(eden) {
		keep = int(short / edenSurvival)
	}
	return keep, vm.Decide("partial method", "hybrid",
		"Survivors usually fill {survivors} regions and only {free} are free, so {keep} eden regions are marked in place and the rest are copied.",
		vm.Count("survivors", survivors), vm.Count("free", free), vm.Count("keep", keep))
}

// keepInPlace chooses the regions of the set that are marked and not copied, and counts them.
func (c *collector) keepInPlace(set *collectionSet, copying bool) (kept int) {
	h, reserve := &c.history, 0
	survivors, free := c.survivorsToCopy(), c.regions.freeCount()
	if copying && (h.abortedInPhase || h.justMarked) && survivors > float64(free) {
		var decision vm.Decision
		reserve, decision = edenToKeep(survivors, h.edenSurvival, free, c.edenSize.regions)
		c.vm.Explain(decision)
	}
	for _, r := range set.regions {
		switch {
		case !copying || r.pinned || c.chance.IntN(100) < c.settings.InPlacePercent:
		case reserve > 0 && r.isEden():
			reserve--
		default:
			continue
		}
		r.fate = markedInPlace
		kept++
	}
	return kept
}

// survivorsToCopy is the regions that a partial collection usually needs to copy into.
func (c *collector) survivorsToCopy() float64 {
	return c.history.survivorRegions * float64(100-c.settings.InPlacePercent) / 100
}
