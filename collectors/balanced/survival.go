package balanced

import "github.com/heapsim/heapsim/internal/exact"

const (
	// newSampleWeight is the share that a sample of a whole age has in that age's perPartial rate.
	// Upstream: MM_CompactGroupPersistentStats::updateProjectedSurvivalRate.
	newSampleWeight = 0.2
	// emptySampleRate is the share that counts as having survived when nothing has. Upstream: the same function.
	emptySampleRate = 0.01
	// olderAgesWeight is the share that the older ages have in an age's longTerm rate.
	// Upstream: MM_CompactGroupPersistentStats::deriveWeightedSurvivalRates.
	olderAgesWeight = 0.7
)

// ageSurvival is how the objects in regions of one age survive. Each rate is a share of their bytes.
type ageSurvival struct {
	// whenCollected is found live when such a region is collected. Upstream: _historicalSurvivalRate.
	whenCollected float64
	// perPartial lives from one partial collection to the next, whether its region is collected or not.
	// Upstream: _projectedInstantaneousSurvivalRate.
	perPartial float64
	// longTerm is whenCollected, lowered toward the rates of the older ages. Upstream: _weightedSurvivalRate.
	longTerm float64
}

// survivalRates is indexed by age.
type survivalRates []ageSurvival

// newSurvivalRates assumes that everything survives, until a collection shows otherwise.
func newSurvivalRates(maxAge int) survivalRates {
	rates := make(survivalRates, maxAge+1)
	for age := range rates {
		rates[age] = ageSurvival{whenCollected: 1, perPartial: 1, longTerm: 1}
	}
	return rates
}

// survivalSample is what one collection saw of one age.
type survivalSample struct {
	totalBytes     uint64 // in all regions of that age
	collectedBytes uint64 // in those that were collected
	projectedBytes uint64 // of these, thought to be live one partial collection earlier
	survivedBytes  uint64 // of these, found to be live
	// coarse says that the run is scaled. More may then survive by chance than was thought live,
	// and leaving that out would make every age seem to die sooner.
	coarse bool
}

// sampleBefore begins a sample of each age, before some regions are collected. The caller adds what
// survived, and passes the samples to learn.
//
// Upstream: MM_CompactGroupPersistentStats::updateStatsBeforeCopyForward.
func (s survivalRates) sampleBefore(all *regionTable, collected []*region, coarse bool) []survivalSample {
	samples := make([]survivalSample, len(s))
	for r := range all.withObjects() {
		samples[r.age].totalBytes += r.occupied
	}
	for _, r := range collected {
		r.survived = 0
		sample := &samples[r.age]
		sample.coarse = coarse
		sample.collectedBytes += r.occupied
		if r.eden {
			sample.projectedBytes += r.occupied // every object was live when it was allocated
		} else {
			sample.projectedBytes += r.projectedLive
		}
	}
	return samples
}

// learn takes in a sample of each age.
func (s survivalRates) learn(samples []survivalSample) {
	for age, sample := range samples {
		if sample.collectedBytes > 0 {
			s[age].learn(sample)
		}
	}
	s.deriveLongTerm()
}

// learn weighs a sample by how much of the age it covers.
//
// Upstream: MM_CompactGroupPersistentStats::updateProjectedSurvivalRate.
func (a *ageSurvival) learn(sample survivalSample) {
	covered := shareOf(sample.collectedBytes, sample.totalBytes)
	ofCollected := shareOf(sample.survivedBytes, sample.collectedBytes)
	ofProjected := shareOf(sample.survivedBytes, sample.projectedBytes)
	if sample.coarse {
		ofProjected = float64(sample.survivedBytes) / float64(max(sample.projectedBytes, 1))
	}
	if ofProjected == 0 {
		ofProjected = emptySampleRate
	}
	a.whenCollected = exact.Average(a.whenCollected, ofCollected, 1-covered)
	a.perPartial = exact.Average(a.perPartial, ofProjected, 1-float64(newSampleWeight*covered))
}

// deriveLongTerm works down from the greatest age.
//
// Upstream: MM_CompactGroupPersistentStats::deriveWeightedSurvivalRates.
func (s survivalRates) deriveLongTerm() {
	older := 1.0
	for age := len(s) - 1; age >= 0; age-- {
		own := s[age].whenCollected
		s[age].longTerm = min(exact.Average(older, own, olderAgesWeight), own)
		older = s[age].longTerm
	}
}

// usefulWorkShare is the share of the work of moving a region's objects that is not wasted on ones
// that will soon die anyway.
//
// Upstream: MM_ReclaimDelegate::deriveCompactScore.
func (s survivalRates) usefulWorkShare(r *region) float64 {
	return 1 - float64((1-s[r.age].longTerm)*(1-r.emptiness()))
}

// expectedSurvivors is the bytes that collecting the regions is likely to find live.
//
// Upstream: MM_CopyForwardDelegate::estimateRequiredSurvivorBytes.
func (s survivalRates) expectedSurvivors(regions ...*region) (bytes uint64) {
	for _, r := range regions {
		bytes += uint64(float64(r.occupied) * s[r.age].whenCollected)
	}
	return bytes
}

// projectLive is the guess at the region's live bytes, one partial collection after the last guess.
func (s survivalRates) projectLive(r *region) uint64 {
	return uint64(float64(r.projectedLive) * s[r.age].perPartial)
}

// decayProjections moves every region's guess on by one partial collection.
//
// Upstream: MM_CompactGroupPersistentStats::decayProjectedLiveBytesForRegions.
func (s survivalRates) decayProjections(all *regionTable) {
	for r := range all.withObjects() {
		r.projectedLive = s.projectLive(r)
	}
}

// shareOf is part over whole, and at most 1.
func shareOf(part, whole uint64) float64 {
	if part >= whole {
		return 1
	}
	return float64(part) / float64(whole)
}
