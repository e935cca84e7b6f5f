package balanced

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/heapsim/heapsim/heap"
)

// regionTable is the heap's regions.
type regionTable struct {
	size  uint64 // of a region, in bytes
	shift uint   // the logarithm of size
	// all is in address order, and reaches only as far as the highest region ever committed.
	all       []*region
	maxCount  int // the regions in the largest heap
	committed int
	// The free regions. The newest idle one is taken first, and the oldest unused one.
	idle, unused []*region
}

func newRegionTable(size, maxHeap uint64) regionTable {
	return regionTable{size: size, shift: uint(bits.TrailingZeros64(size)), maxCount: int(maxHeap / size)}
}

// at is the region that holds an address. The mask spares the compiler's test for an oversized shift.
func (t *regionTable) at(a heap.Address) *region { return t.all[a>>(t.shift&63)] }

func (t *regionTable) bytes(regions int) uint64 { return uint64(regions) * t.size }

// count is how many whole regions the bytes fill.
func (t *regionTable) count(bytes uint64) int { return int(bytes >> t.shift) }

// spanned is how many regions it takes to hold the bytes.
func (t *regionTable) spanned(bytes uint64) int { return t.count(bytes + t.size - 1) }

func (t *regionTable) committedBytes() uint64 { return t.bytes(t.committed) }

func (t *regionTable) maxBytes() uint64 { return t.bytes(t.maxCount) }

func (t *regionTable) freeCount() int { return len(t.idle) + len(t.unused) }

func (t *regionTable) freeRegionBytes() uint64 { return t.bytes(t.freeCount()) }

// listedBytes is the free regions, and the free entries of the others, which only survivors can fill.
func (t *regionTable) listedBytes() uint64 {
	free := t.freeRegionBytes()
	for r := range t.withObjects() {
		free += r.free.Free()
	}
	return free
}

// withObjects yields the regions that hold objects, in address order.
func (t *regionTable) withObjects() iter.Seq[*region] {
	return func(yield func(*region) bool) {
		for _, r := range t.all {
			if r.use != objects {
				continue
			}
			if !yield(r) {
				return
			}
		}
	}
}

// where lists the regions that hold objects and pass the test, in address order.
func (t *regionTable) where(test func(*region) bool) (found []*region) {
	for r := range t.withObjects() {
		if test(r) {
			found = append(found, r)
		}
	}
	return found
}

// anyRegion and noRegion are the tests that every region passes, and that none does.
func anyRegion(*region) bool { return true }

func noRegion(*region) bool { return false }

// commit adds up to n regions to the heap, lowest first, and returns how many.
func (t *regionTable) commit(n int) int {
	n = min(n, t.maxCount-t.committed)
	for i, added := 0, 0; added < n; i++ {
		if i == len(t.all) {
			t.all = append(t.all, &region{Range: heap.Range{Start: t.bytes(i), End: t.bytes(i + 1)}})
		}
		if r := t.all[i]; r.use == uncommitted {
			r.use = unused
			t.unused = append(t.unused, r)
			added++
		}
	}
	t.committed += n
	return n
}

// decommit takes up to n free regions out of the heap, highest first, and returns how many.
func (t *regionTable) decommit(n int) (removed int) {
	for _, r := range slices.Backward(t.all) {
		if removed < n && (r.use == unused || r.use == idle) {
			r.use = uncommitted
			removed++
		}
	}
	t.committed -= removed
	gone := func(r *region) bool { return r.use == uncommitted }
	t.idle = slices.DeleteFunc(t.idle, gone)
	t.unused = slices.DeleteFunc(t.unused, gone)
	return removed
}

// take gives a free region a use and an age. It is nil if none is free. Objects prefer an idle
// region, and array data an unused one.
//
// Upstream: MM_AllocationContextBalanced::acquireMPRegionFromContext and
// MM_AllocationContextBalanced::acquireFreeRegionFromContext.
func (t *regionTable) take(use regionUse, age int) (r *region, wasIdle bool) {
	switch {
	case len(t.idle) > 0 && (use == objects || len(t.unused) == 0):
		last := len(t.idle) - 1
		r = t.idle[last]
		t.idle = t.idle[:last]
		wasIdle = true
	case len(t.unused) > 0:
		r = t.unused[0]
		t.unused = t.unused[1:]
	default:
		return nil, false
	}
	r.use = use
	r.age = age
	if use == objects {
		r.free.Minimum = minFreeEntryBytes
		r.free.Insert(r.Range)
	}
	return r, wasIdle
}

// recycle makes a region free.
//
// Upstream: MM_AllocationContextBalanced::recycleRegion.
func (t *regionTable) recycle(r *region) {
	heldObjects := r.use == objects
	r.free.Clear()
	*r = region{Range: r.Range, free: r.free, cards: r.cards}
	if heldObjects {
		r.use = idle
		t.idle = append(t.idle, r)
	} else {
		r.use = unused
		t.unused = append(t.unused, r)
	}
}
