// Package fragment estimates macro fragmentation: the free memory that would be left, in pieces too
// small to use, when an allocation first fails.
//
// It learns which large sizes are allocated most (profile.go), counts the free entries by size
// (bins.go), and plays that mix of allocations against the counts until it gets stuck (estimate.go).
// The figure is reported in events. Only gencon's kickoff can depend on it, and only if an option asks.
package fragment

import (
	"cmp"
	"slices"
)

const (
	// leastProfiled is the bytes from which an object or a free entry counts
	// (largeObjectAllocationProfilingThreshold).
	leastProfiled = 512
	// frequentSizes is how many sizes the estimate uses (largeObjectAllocationProfilingTopK). Twice as
	// many are tracked, so that the order of those is right.
	frequentSizes = 8
	// historyRounds is how many rounds of average length the past weighs, against the latest round
	// (averageForSpaceSaving).
	historyRounds = 9
)

// Profile has the sizes of the large objects that a space is asked for. Its zero value is empty.
type Profile struct {
	round        ranking // by bytes
	shares       ranking // by their share of all allocation, from 0 to 1
	averageRound float64 // bytes
}

// Note counts an object that was allocated alone, and not in a TLH or a copy cache.
//
// Upstream: MM_LargeObjectAllocateStats::allocateObject.
func (p *Profile) Note(size uint64) {
	if size >= leastProfiled {
		p.round.add(size, float64(size))
	}
}

// EndRound blends the objects noted since the last call into the shares. Allocated is the bytes of
// the whole round, TLHs included. A long round counts for more than a short one.
//
// Upstream: MM_LargeObjectAllocateStats::average.
func (p *Profile) EndRound(allocated uint64) {
	bytes := float64(allocated)
	history := float64(historyRounds * p.averageRound)
	if allocated > 0 {
		weight := bytes / (bytes + history)
		for i := range p.shares {
			p.shares[i].weight *= 1 - weight
		}
		for _, r := range p.round {
			p.shares.add(r.size, float64(weight*r.weight)/bytes)
		}
	}
	p.averageRound = (history + bytes) / (historyRounds + 1)
	p.round = p.round[:0]
}

// frequent is the sizes with the largest shares, largest first.
func (p *Profile) frequent() []ranked {
	sorted := slices.Clone(p.shares)
	slices.SortStableFunc(sorted, func(a, b ranked) int { return cmp.Compare(b.weight, a.weight) })
	return sorted[:min(len(sorted), frequentSizes)]
}

// ranking finds the heaviest sizes in bounded space, by the Space-Saving algorithm of Metwally,
// Agrawal and El Abbadi (2005).
type ranking []ranked

type ranked struct {
	size   uint64
	weight float64
}

// add gives a size more weight. In a full ranking a new size takes over the lightest one's.
func (r *ranking) add(size uint64, weight float64) {
	list, lightest := *r, 0
	for i := range list {
		if list[i].size == size {
			list[i].weight += weight
			return
		}
		if list[i].weight < list[lightest].weight {
			lightest = i
		}
	}
	if len(list) < 2*frequentSizes {
		*r = append(*r, ranked{size, weight})
		return
	}
	list[lightest] = ranked{size, list[lightest].weight + weight}
}
