package global

import (
	"iter"

	"github.com/heapsim/heapsim/collectors/internal/sweep"
	"github.com/heapsim/heapsim/heap"
)

// Young is a nursery, which a global collection marks, sweeps and compacts along with tenure.
// Tenured objects must carry heap.Old.
type Young interface {
	// Extent is the whole nursery.
	Extent() heap.Range
	// Spaces are the parts of it that may hold objects.
	Spaces() []sweep.Space
	// Status must change nothing.
	Status() NurseryStatus
	// Remembered yields the tenured objects that may point into the nursery.
	Remembered() iter.Seq[heap.Ref]

	// BeforeGlobal comes before any event. It must leave nothing pointing at a forwarded object.
	BeforeGlobal()
	// AfterMark comes while the marks can be read.
	AfterMark()
	// AfterSweep comes before any compaction.
	AfterSweep()
	// AfterGlobal comes just before tenure is resized.
	AfterGlobal()
	// RenameRefs follows a repacking of the heap.
	RenameRefs(renamed func(heap.Ref) heap.Ref)
}

// NurseryStatus is what the global collector's rules and events need to know of a nursery.
type NurseryStatus struct {
	// Scavenges counts scavenge pauses.
	Scavenges uint64
	// SurvivorBytes is the size of survivor space, and Free what is left of allocate space.
	SurvivorBytes, Free uint64
	// LargestFailedTenure is the size of the largest object that the last scavenge could not tenure.
	LargestFailedTenure uint64
	// BackedOut says that a concurrent scavenge gave up, and left objects in both semispaces.
	BackedOut bool
	// RememberedOverflowed says that Remembered does not yield all that it should.
	RememberedOverflowed bool
	// WillPercolate says that the next scavenge is to be a global collection.
	WillPercolate bool
	// HasAverages says that these averages over the scavenges, in bytes, exist.
	HasAverages                                   bool
	AverageFree, AverageTenured, TenuredDeviation uint64
}

// nursery is the zero status if there is none.
func (c *Collector) nursery() NurseryStatus {
	if c.young == nil {
		return NurseryStatus{}
	}
	return c.young.Status()
}

func (c *Collector) nurseryExtent() heap.Range {
	if c.young == nil {
		return heap.Range{}
	}
	return c.young.Extent()
}

func (c *Collector) nurserySpaces() []sweep.Space {
	if c.young == nil {
		return nil
	}
	return c.young.Spaces()
}
