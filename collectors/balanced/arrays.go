package balanced

import (
	"math/bits"
	"slices"

	"github.com/heapsim/heapsim/collectors/internal/arraylet"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// arrayLayout is how an object that is too large for a region is split up.
type arrayLayout struct {
	spineBytes    uint64 // lie among ordinary objects, and move with them
	leaves        int    // whole regions
	fractionBytes uint64 // the rest, in regions that off-heap arrays share
}

// largeArray owns the regions of one split object. They never move, and are freed when it dies.
type largeArray struct {
	arrayLayout
	request       *vm.Request // set while the array is being built
	object        heap.Ref    // set from then until it is found dead
	hasReferences bool
	regions       []*region // the leaves that it has so far
	reservedBytes uint64    // of the fraction: none or all
}

func (a *largeArray) dead() bool { return a.request == nil && a.object == heap.Null }

// largeArrays keeps the objects that are too large for a region.
type largeArrays struct {
	gc       *collector
	all      []*largeArray
	building []*largeArray
	// shared is the regions that stand for all the fractions, which sum to sharedBytes.
	shared      []*region
	sharedBytes uint64
}

// isLarge reports whether the request's object must be split. It leaves room for an identity hash.
func (l *largeArrays) isLarge(r *vm.Request) bool {
	return !r.TLH && r.Size+heap.Alignment > l.gc.regions.size
}

func (l *largeArrays) layoutOf(size uint64) arrayLayout {
	regions := &l.gc.regions
	layout := l.gc.vm.Layout()
	if l.gc.settings.OffHeapArrays {
		data := size - layout.ArrayHeader
		return arrayLayout{spineBytes: layout.ArrayHeader, leaves: regions.count(data), fractionBytes: data % regions.size}
	}
	split := arraylet.Split(layout, size, regions.size)
	return arrayLayout{spineBytes: split.Spine, leaves: int(split.Leaves)}
}

// buildingIndex is the place of the request's array in building, or -1.
func (l *largeArrays) buildingIndex(r *vm.Request) int {
	return slices.IndexFunc(l.building, func(a *largeArray) bool { return a.request == r })
}

// buildingFor returns the array that is being built for the request, and begins one if there is none.
func (l *largeArrays) buildingFor(r *vm.Request) *largeArray {
	if i := l.buildingIndex(r); i >= 0 {
		return l.building[i]
	}
	a := &largeArray{arrayLayout: l.layoutOf(r.Size), request: r, hasReferences: r.Slots > 0}
	l.building = append(l.building, a)
	l.all = append(l.all, a)
	return a
}

// regionsLacking is how many more regions the array needs, for its leaves and for its fraction.
func (l *largeArrays) regionsLacking(a *largeArray) int {
	shared := l.gc.regions.spanned(l.sharedBytes+a.fractionBytes-a.reservedBytes) - len(l.shared)
	return a.leaves - len(a.regions) + max(shared, 0)
}

// extend gets the array one of the regions that it lacks, and reports false if it cannot.
//
// Upstream: MM_AllocationContextBalanced::lockedReplenishAndAllocate.
func (l *largeArrays) extend(a *largeArray) bool {
	if l.regionsLacking(a) == 0 {
		return true // a collection has just made room for its fraction
	}
	paid := l.gc.taxation.pay(l.gc.regions.size)
	if !paid {
		return false
	}
	r, _ := l.gc.regions.take(arrayData, 0)
	switch {
	case r == nil:
		return false
	case len(a.regions) < a.leaves:
		a.regions = append(a.regions, r)
	default:
		l.shared = append(l.shared, r)
	}
	return true
}

func (l *largeArrays) reserveFraction(a *largeArray) {
	l.sharedBytes += a.fractionBytes - a.reservedBytes
	a.reservedBytes = a.fractionBytes
}

// finishBuilding hands the request's array, if it has one, to the request's object.
func (l *largeArrays) finishBuilding(r *vm.Request) {
	if i := l.buildingIndex(r); i >= 0 {
		l.building[i].request = nil
		l.building[i].object = r.Object
		l.building = slices.Delete(l.building, i, i+1)
	}
}

// abandon gives back the regions of a request that has failed for good.
func (l *largeArrays) abandon(r *vm.Request) {
	if l.buildingIndex(r) >= 0 {
		l.finishBuilding(r) // the request has no object, so this leaves the array dead
		l.freeDead()
	}
}

// rename follows the arrays' objects. One that is renamed to Null is dead.
func (l *largeArrays) rename(renamed vm.Visitor) {
	for _, a := range l.all {
		if a.object != heap.Null {
			a.object = renamed(a.object)
		}
	}
}

// judge is rename at the end of a trace. It counts the off-heap arrays, and those of them that are dead.
//
// Upstream: doObjectInVirtualLargeObjectHeap, of MM_CopyForwardSchemeRootClearer and
// MM_GlobalMarkingSchemeRootClearer.
func (l *largeArrays) judge(survivor vm.Visitor) hooks.TableCounts {
	before := l.offHeapVolume().Objects
	l.rename(survivor)
	return hooks.TableCounts{Candidates: before, Cleared: before - l.offHeapVolume().Objects}
}

// freeDead frees the leaves of the dead arrays, and the shared regions that the others do not need.
func (l *largeArrays) freeDead() {
	regions := &l.gc.regions
	for _, a := range l.all {
		if a.dead() {
			for _, r := range a.regions {
				regions.recycle(r)
			}
			l.sharedBytes -= a.reservedBytes
		}
	}
	l.all = slices.DeleteFunc(l.all, (*largeArray).dead)

	needed := regions.spanned(l.sharedBytes)
	for _, r := range l.shared[needed:] {
		regions.recycle(r)
	}
	l.shared = l.shared[:needed]
}

// referenceBytes is the arrays' data that a mark has to scan.
func (l *largeArrays) referenceBytes() (bytes uint64) {
	for _, a := range l.all {
		if a.hasReferences {
			bytes += l.gc.regions.bytes(len(a.regions)) + a.reservedBytes
		}
	}
	return bytes
}

// offHeapCapacity is the addresses that are reserved for off-heap data. They are several times the
// largest heap, so that their fragmentation never stops an allocation.
//
// Upstream: MM_SparseVirtualMemory::initialize.
func (l *largeArrays) offHeapCapacity() uint64 {
	regions := &l.gc.regions
	return regions.maxBytes() / 2 * uint64(bits.Len(uint(regions.maxCount)))
}

// offHeapVolume is the arrays whose data is off the heap. There each takes a multiple of a region's size.
//
// Upstream: MM_SparseVirtualMemory::allocateSparseFreeEntryAndMapToHeapObject.
func (l *largeArrays) offHeapVolume() (volume hooks.Volume) {
	if !l.gc.settings.OffHeapArrays {
		return volume
	}
	regions := &l.gc.regions
	for _, a := range l.all {
		if a.object != heap.Null {
			volume.Objects++
			volume.Bytes += regions.bytes(a.leaves + regions.spanned(a.fractionBytes))
		}
	}
	return volume
}

// countArraylets adds the arrays that have leaves to stats. The kind of a dead one is unknown, since
// its class may have been unloaded.
func (l *largeArrays) countArraylets(stats *hooks.HeapStats) {
	for _, a := range l.all {
		if len(a.regions) == 0 {
			continue
		}
		if a.dead() {
			stats.UnknownArraylets.Objects++
			stats.UnknownArraylets.Leaves += uint64(len(a.regions))
			continue
		}
		counts := &stats.PrimitiveArraylets
		if a.hasReferences {
			counts = &stats.ReferenceArraylets
		}
		counts.Objects++
		counts.Leaves += uint64(len(a.regions))
		counts.Largest = max(counts.Largest, uint64(a.leaves))
	}
}
