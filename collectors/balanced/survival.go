package balanced

import "github.com/heapsim/heapsim/internal/exact"

// ageGroup is what is known of the regions of one age. Each rate is a share of the bytes.
type ageGroup struct {
	// collected survive when such a region is collected, and perPartial from one partial collection
	// to the next, whether it is collected or not.
	collected, perPartial float64
	// lasting is collected, lowered toward what the older groups keep: the share that lives long.
	lasting float64
}

// survival holds the groups, by age.
type survival []ageGroup

func newSurvival(maxAge int) survival {
	groups := make(survival, maxAge+1)
	for age := range groups {
		groups[age] = ageGroup{collected: 1, perPartial: 1, lasting: 1}
	}
	return groups
}

// sample is what one collection saw of one group, in bytes.
type sample struct {
	// group is all of its regions. Of those that were collected, before is what they held, expected
	// what was thought to be live one partial collection earlier, and after what was.
	group, before, expected, after uint64
}

// learn weighs each group's sample by how much of the group it covers.
func (s survival) learn(samples []sample) {
	// A whole group's sample counts for newRate in perPartial, and the older groups for older in lasting.
	const newRate, leastRate, older = 0.2, 0.01, 0.7
	lasting := 1.0
	for age := len(s) - 1; age >= 0; age-- {
		g, seen := &s[age], samples[age]
		if seen.before > 0 {
			covered := ratio(seen.before, seen.group)
			g.collected = exact.Average(g.collected, ratio(seen.after, seen.before), 1-covered)
			g.perPartial = exact.Average(g.perPartial, max(ratio(seen.after, seen.expected), leastRate), 1-float64(newRate*covered))
		}
		lasting = min(exact.Average(lasting, g.collected, older), g.collected)
		g.lasting = lasting
	}
}

// ratio is part over whole, and at most 1.
func ratio(part, whole uint64) float64 {
	if part >= whole {
		return 1
	}
	return float64(part) / float64(whole)
}

// worth is the share of the work of moving a region's objects that is not wasted on ones that are
// about to die anyway.
func (s survival) worth(r *region) float64 {
	return 1 - float64((1-s[r.age].lasting)*(1-r.emptiness()))
}

// expected is the bytes that collecting the regions is likely to find live.
func (s survival) expected(regions []*region) (bytes uint64) {
	for _, r := range regions {
		bytes += uint64(float64(r.occupied) * s[r.age].collected)
	}
	return bytes
}

// sampleBefore measures the groups before the regions are collected.
func (c *collector) sampleBefore(regions []*region) []sample {
	samples := make([]sample, len(c.survival))
	for r := range c.regions.withObjects() {
		samples[r.age].group += r.occupied
	}
	for _, r := range regions {
		r.survived = 0
		samples[r.age].before += r.occupied
		if r.isEden() {
			samples[r.age].expected += r.occupied
		} else {
			samples[r.age].expected += r.projected
		}
	}
	return samples
}

// projectedLive is the guess at the region's live bytes now, one partial collection after the last.
func (s survival) projectedLive(r *region) uint64 {
	return uint64(float64(r.projected) * s[r.age].perPartial)
}
