package fragment

import (
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
)

// The constants of estimateFragmentation.
const (
	// leastShare is the share of all allocation under which a size is ignored.
	leastShare = 0.0003
	// A stride allocates one part in this many of the free memory, and its TLHs in about as many steps.
	strides = 10
	// The estimate ends when no more than one part in this many is left.
	exhaustedOneIn = 100
)

// Estimate is the bytes of those free lists that allocations of the profiled sizes would leave unused.
// It is 0 if hardly any large objects are allocated. The seed decides the guesses at entries' sizes.
//
// A stride that seems to use nothing also ends it. That is common when most free memory is one entry,
// whose guessed size stays in its class. So, as in the real VM, a heap with no fragmentation at all
// often gets a large figure.
//
// Upstream: MM_LargeObjectAllocateStats::estimateFragmentation.
func (p *Profile) Estimate(seed uint64, lists ...*heap.FreeList) uint64 {
	frequent := p.frequent()
	sizes := slices.DeleteFunc(slices.Clone(frequent), func(r ranked) bool { return r.weight < leastShare })
	if len(sizes) == 0 {
		return 0
	}
	free := newBins(frequent, exact.NewRand(seed))
	for _, list := range lists {
		for entry := range list.Entries() {
			free.add(entry.Size(), 1)
		}
	}
	initial := free.free()
	demands := planStride(sizes, initial/strides)
	for left := initial; left > initial/exhaustedOneIn; {
		before := left
		fitted := playStride(demands, free)
		left = free.free()
		if !fitted || left >= before {
			break
		}
	}
	return free.free()
}

// A demand is what one stride allocates for one frequent size.
type demand struct {
	size     uint64
	objects  float64
	tlhBytes uint64  // its part of the TLHs
	carried  float64 // the fraction of an object that earlier strides have left over
}

// planStride divides a stride's bytes among the sizes and the TLHs, which have the rest.
func planStride(sizes []ranked, bytes uint64) []demand {
	var objectShare float64
	for _, r := range sizes {
		objectShare += r.weight
	}
	tlhBytes := float64(max(1-objectShare, 0) * float64(bytes))
	demands := make([]demand, len(sizes))
	for i, r := range sizes {
		demands[i] = demand{
			size:     r.size,
			objects:  r.weight * float64(bytes) / float64(r.size),
			tlhBytes: uint64(r.weight * tlhBytes / objectShare),
		}
	}
	return demands
}

// playStride allocates TLHs and objects in turn, and reports whether they all fitted.
func playStride(demands []demand, free *bins) bool {
	steps := uint64(strides / len(demands))
	for i := range demands {
		d := &demands[i]
		for range steps {
			fitted := free.takeTLHs(d.tlhBytes / steps)
			if !fitted {
				return false
			}
		}
		d.carried += d.objects
		whole := uint64(d.carried)
		d.carried -= float64(whole)
		fitted := free.takeObjects(whole, d.size)
		if !fitted {
			return false
		}
	}
	return true
}
