package balanced

import (
	"cmp"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// minFreeEntryBytes is the smallest gap that a region's free list keeps. Smaller ones are dark
// matter, which only moving the region's objects wins back.
//
// Upstream: MM_GCExtensionsBase::getMinimumFreeEntrySize. This is its value on a 32-bit VM. On a
// 64-bit one it is 768.
const minFreeEntryBytes = 512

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

	free heap.FreeList
	// occupied is the bytes of its objects, which include dead ones until a sweep.
	occupied uint64
	// projectedLive is a guess at the live bytes, made from the survival rate of its age.
	projectedLive uint64
	// survived is the bytes that the present collection has found live in it.
	survived uint64
	// unswept says that a finished global mark has left dead objects in it.
	unswept          bool
	defragmentTarget bool
	pinned           bool // by a JNI critical region, during a collection

	cards cardList
}

func (r *region) inUse() bool { return r.use == objects || r.use == arrayData }

func (r *region) isEden() bool { return r.age == 0 }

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
	case r.isEden() && r.projectedLive == 0: // eden's survivors keep age 0 until their pause ends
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
