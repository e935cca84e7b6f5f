package balanced

import (
	"cmp"
	"slices"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// A partial collection takes some regions of middle age. More of them free garbage sooner, and
// lengthen the pause.
const (
	// profitablePercent is the budget for those in which the most has died, in percent of the nursery's
	// regions. Upstream: MM_GCExtensionsBase::tarokDynamicCollectionSetSelectionPercentageBudget.
	profitablePercent = 7
	// sampledPercent is the budget for those that measure how their age survives, in the same unit.
	// Upstream: MM_GCExtensionsBase::tarokCoreSamplingPercentageBudget.
	sampledPercent = 3
	// minDeadPercent is how much of a region must be expected dead for it to be profitable.
	// Upstream: MM_GCExtensionsBase::tarokCopyForwardFragmentationTarget.
	minDeadPercent = 5
)

// collectionSet is the regions that one partial collection traces.
type collectionSet struct {
	regions []*region
	// How many of them were chosen for each reason.
	nursery, profitable, sampled, targets int
}

// add puts the regions in the set, and counts them.
func (s *collectionSet) add(regions []*region) int {
	for _, r := range regions {
		r.fate = evacuated
		r.defragmentTarget = false
	}
	s.regions = append(s.regions, regions...)
	return len(regions)
}

func (s *collectionSet) decision() vm.Decision {
	if s.nursery == len(s.regions) {
		return vm.Decide("collection set", "collect", "The collection takes only the {young} young {young?region|regions}.",
			vm.Count("young", s.nursery)).AsLasting()
	}
	rule := "The collection takes {regions} {regions?region|regions}: {young} because {young?it is|they are} young"
	if s.profitable > 0 {
		rule += ", {profitable} where much has probably died"
	}
	if s.sampled > 0 {
		rule += ", {sampled} to measure how {sampled?its|their} age survives"
	}
	if s.targets > 0 {
		rule += ", {defragments} to defragment {defragments?it|them}"
	}
	return vm.Decide("collection set", "collect", rule+".",
		vm.Count("regions", len(s.regions)), vm.Count("young", s.nursery), vm.Count("profitable", s.profitable),
		vm.Count("sampled", s.sampled), vm.Count("defragments", s.targets))
}

// selector chooses the regions of a partial collection, and in method.go those of them that stay in place.
type selector struct {
	gc     *collector
	random *exact.Rand // for Settings.InPlacePercent
}

// selectByAge chooses the nursery, and a few regions of middle age.
//
// Upstream: MM_ProjectedSurvivalCollectionSetDelegate::createRegionCollectionSetForPartialGC.
func (s *selector) selectByAge(copying bool) *collectionSet {
	c := s.gc
	set := &collectionSet{}
	set.nursery = set.add(s.candidates(c.settings.NurseryAge, copying))
	if !c.settings.DynamicSelection {
		return set
	}
	middleAged := s.candidates(c.settings.MaxAge-1, copying)
	profitable := mostProfitable(middleAged, c.survival, set.nursery*profitablePercent/100)
	set.profitable = set.add(profitable)

	unmeasured := groupByAge(middleAged, c.settings.MaxAge)
	for _, r := range profitable {
		unmeasured[r.age] = nil // collecting this region measures its age
	}
	set.sampled = set.add(coreSample(unmeasured, set.nursery*sampledPercent/100))
	return set
}

// candidates lists the regions, up to an age, that can still be added to the set. A copying
// collection takes a pinned region only if it is new.
//
// Upstream: MM_ProjectedSurvivalCollectionSetDelegate::createNurseryCollectionSet.
func (s *selector) candidates(maxAge int, copying bool) []*region {
	return s.gc.regions.where(func(r *region) bool {
		if copying && r.pinned && !r.isNew() {
			return false
		}
		return r.age <= maxAge && !r.inCollectionSet() && r.cards.accurate()
	})
}

// mostProfitable picks up to budget regions, those in which the most is expected to have died.
//
// Upstream: MM_ProjectedSurvivalCollectionSetDelegate::createRateOfReturnCollectionSet.
func mostProfitable(candidates []*region, survival survivalRates, budget int) []*region {
	dead := func(r *region) uint64 { return exact.Excess(r.occupied, survival.projectLive(r)) }
	var profitable []*region
	for _, r := range candidates {
		if dead(r)*100 > r.Size()*minDeadPercent {
			profitable = append(profitable, r)
		}
	}
	slices.SortStableFunc(profitable, func(a, b *region) int { return cmp.Compare(dead(b), dead(a)) })
	return profitable[:min(budget, len(profitable))]
}

// coreSample picks up to budget regions from groups of one age each. The largest group goes first,
// and each gets its share of what is left of the budget, but at least one.
//
// Upstream: MM_ProjectedSurvivalCollectionSetDelegate::createCoreSamplingCollectionSet.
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
		share := max(min(left*len(group)/total, len(group)), 1)
		picked = append(picked, evenlySpaced(group, share)...)
	}
	return picked
}

// evenlySpaced cuts the group into n equal parts, and picks the last region of each.
//
// Upstream: MM_ProjectedSurvivalCollectionSetDelegate::selectRegionsForBudget.
func evenlySpaced(group []*region, n int) (picked []*region) {
	for part := 1; part <= n; part++ {
		picked = append(picked, group[(part*len(group)-1)/n])
	}
	return picked
}
