package balanced

import "github.com/heapsim/heapsim/vm"

// ageRegions ends a partial collection by adding one to every region's age.
//
// Upstream: MM_IncrementalGenerationalGC::incrementRegionAges.
func (c *collector) ageRegions() {
	maxAge := c.settings.MaxAge
	var newlyOld []*region
	for _, r := range c.regions.all {
		if !r.inUse() || r.age == maxAge {
			continue
		}
		r.age++
		if r.use == objects && r.age == maxAge {
			newlyOld = append(newlyOld, r)
		}
	}
	c.findStableRegions()
	for _, r := range newlyOld {
		if r.cards.accurate() {
			c.defragmenter.noteNewlyOld(r)
		}
	}
}

// findStableRegions drops the card lists of the regions that have the greatest age and are full, since
// no partial collection would gain from them.
//
// It also runs after each increment of the global mark phase. After the last one, the regions have not
// been swept, so one that only looks full is stable again at once. Its garbage cannot be won back
// until the next phase has ended, which therefore comes sooner.
//
// Upstream: MM_InterRegionRememberedSet::overflowIfStableRegion.
func (c *collector) findStableRegions() {
	if !c.settings.StableRegions {
		return
	}
	threshold := c.defragmenter.emptinessThreshold()
	stable := c.regions.where(func(r *region) bool {
		return r.age == c.settings.MaxAge && r.cards.accurate() && r.emptiness() < threshold
	})
	for _, r := range stable {
		c.lists.drop(r, listStable)
	}
	if len(stable) > 0 {
		c.vm.Explain(vm.Decide("card list", "stable",
			"{regions} {regions?region|regions} of the greatest age {regions?is|are} under {threshold} empty. "+
				"Collecting {regions?it|them} would gain nothing, so {regions?its card list is|their card lists are} dropped.",
			vm.Count("regions", len(stable)), vm.Percent("threshold", 100*threshold)).AsLasting())
	}
}
