package balanced

import (
	"cmp"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// A gap that is on no free list is dark matter, which only moving the region's objects wins back.
const (
	// minFreeEntryBytes is the smallest gap that a region's free list keeps.
	// Upstream: MM_GCExtensionsBase::getMinimumFreeEntrySize.
	minFreeEntryBytes = 768
	// minReusableBytes is the smallest gap that a collection puts on that list, for later survivors.
	// Upstream: DEFAULT_SURVIVOR_MINIMUM_FREESIZE.
	minReusableBytes = 2048
)

// regionUse is what a region is for.
type regionUse uint8

const (
	uncommitted regionUse = iota
	unused                // free, with no free list of its own
	idle                  // free, and last held objects
	objects
	arrayData // an arraylet leaf, or a reservation for data outside the heap
)

// regionFate is what the present collection does with a region.
type regionFate uint8

const (
	notCollected regionFate = iota
	evacuated
	markedInPlace
)

type region struct {
	heap.Range
	use  regionUse
	age  int // partial collections since its objects were allocated
	fate regionFate
	// eden says that the program allocated in it, and that no trace has measured it since. The end of a
	// global mark phase does that too, so not all regions of age 0 are eden.
	// Upstream: MM_HeapRegionDescriptorVLHGC::isEden.
	eden bool

	free heap.FreeList
	// occupied is the bytes of its objects, which include dead ones until a sweep. See also noteGap.
	occupied uint64
	// projectedLive is a guess at the live bytes, made from the survival rate of its age.
	projectedLive uint64
	// survived is the bytes that the present collection has found live in it.
	survived uint64
	// unswept says that a finished global mark has left dead objects in it.
	unswept          bool
	defragmentTarget bool
	pinned           bool // by a JNI critical region, during a collection
	// overflowedMarks is the mark bits of the traces that have dropped one of its objects unscanned.
	overflowedMarks heap.Flags

	cards cardList
}

func (r *region) inUse() bool { return r.use == objects || r.use == arrayData }

// isNew reports whether the region was taken since the last partial collection ended.
func (r *region) isNew() bool { return r.age == 0 }

// noteGap takes in a gap that a sweep has found. One that is too small for survivors, yet too large to be
// dark matter, is counted as neither, and so passes for objects.
//
// Upstream: MM_SweepPoolManagerVLHGC::initialize and MM_ParallelSweepSchemeVLHGC::performSamplingCalculations.
func (r *region) noteGap(gap heap.Range, scale uint64) {
	switch size := gap.Size(); {
	case size >= minReusableBytes*scale:
		r.free.Insert(gap)
	case size >= minFreeEntryBytes*scale:
		r.occupied += size
	}
}

func (r *region) inCollectionSet() bool { return r.fate != notCollected }

// movable reports whether a partial collection can move the region's objects.
func (r *region) movable() bool { return r.use == objects && !r.pinned && r.cards.accurate() }

// vacant is the bytes that no object takes: free entries and dark matter.
func (r *region) vacant() uint64 { return r.Size() - r.occupied }

func (r *region) darkMatter() uint64 { return r.vacant() - r.free.Free() }

func (r *region) emptiness() float64 { return float64(r.vacant()) / float64(r.Size()) }

// gainFromMoving is the bytes won by moving its objects, if the move wastes so much for each byte.
func (r *region) gainFromMoving(wastePerByte float64) uint64 {
	return exact.Excess(r.vacant(), uint64(float64(r.occupied)*wastePerByte))
}

// addSurvivors counts bytes that have been copied into the region.
func (r *region) addSurvivors(bytes uint64) {
	r.occupied += bytes
	r.projectedLive += bytes
}

// space names a committed region's use, for observers.
func (r *region) space(nurseryAge int) string {
	switch {
	case r.use == arrayData:
		return vm.SpaceArraylet
	case r.use != objects:
		return vm.SpaceFree
	case r.eden:
		return vm.SpaceEden
	case r.age <= nurseryAge:
		return vm.SpaceSurvivor
	}
	return vm.SpaceOld
}

func byAddress(a, b *region) int { return cmp.Compare(a.Start, b.Start) }

// groupByAge sorts the regions into one list for each of so many ages, and keeps their order.
func groupByAge(regions []*region, ages int) [][]*region {
	groups := make([][]*region, ages)
	for _, r := range regions {
		groups[r.age] = append(groups[r.age], r)
	}
	return groups
}
