package balanced

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/heapsim/heapsim/heap"
)

// minFreeEntry is the smallest gap, in bytes, that a region's free list keeps. Smaller ones are dark
// matter, which only moving the region's objects wins back.
const minFreeEntry = 512

// use is what a region is for.
type use uint8

const (
	uncommitted use = iota
	unused          // free, and has never held objects
	idle            // free, and has
	objects
	arrayData // an arraylet leaf, or a reservation for data outside the heap
)

// fate is what the present partial collection does with a region.
type fate uint8

const (
	spared fate = iota
	evacuated
	markedInPlace
)

type region struct {
	heap.Range
	use  use
	age  int // partial collections since its objects were allocated
	fate fate

	free heap.FreeList
	// occupied is the bytes of its objects, dead ones too until a sweep, and projected a guess at
	// the live ones.
	occupied, projected uint64
	// survived is the bytes that the present collection found live in it.
	survived uint64
	// unswept says that a finished mark has left dead objects in it.
	unswept bool
	// target says that it is worth defragmenting.
	target bool
	pinned bool // by a JNI critical region, during a collection

	cards cardList
}

func (r *region) inUse() bool { return r.use == objects || r.use == arrayData }

func (r *region) isEden() bool { return r.age == 0 }

// vacant is the bytes that no object takes: free entries and dark matter.
func (r *region) vacant() uint64 { return r.Size() - r.occupied }

func (r *region) darkMatter() uint64 { return r.vacant() - r.free.Free() }

func (r *region) emptiness() float64 { return float64(r.vacant()) / float64(r.Size()) }

// regionTable is the heap's regions. Only those that were ever committed have a descriptor.
type regionTable struct {
	size      uint64
	shift     uint
	all       []*region
	most      int // regions in the largest heap
	committed int
	// The free regions. Idle ones are reused first, newest first; unused ones go in address order.
	idle, unused []*region
}

func newRegionTable(size, maxHeap uint64) regionTable {
	return regionTable{size: size, shift: uint(bits.TrailingZeros64(size)), most: int(maxHeap / size)}
}

func (t *regionTable) at(a heap.Address) *region { return t.all[a>>(t.shift&63)] }

func (t *regionTable) freeCount() int { return len(t.idle) + len(t.unused) }

func (t *regionTable) bytes(regions int) uint64 { return uint64(regions) * t.size }

// count is how many whole regions the bytes fill, and spanned how many it takes to hold them.
func (t *regionTable) count(bytes uint64) int { return int(bytes >> t.shift) }

func (t *regionTable) spanned(bytes uint64) int { return t.count(bytes + t.size - 1) }

// withObjects yields the regions that hold objects, in address order.
func (t *regionTable) withObjects() iter.Seq[*region] {
	return func(yield func(*region) bool) {
		for _, r := range t.all {
			if r.use == objects && !yield(r) {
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

func (t *regionTable) freeBytes() uint64 {
	free := t.bytes(t.freeCount())
	for r := range t.withObjects() {
		free += r.free.Free()
	}
	return free
}

// commit adds up to n regions to the heap, lowest first, and returns how many.
func (t *regionTable) commit(n int) int {
	n = min(n, t.most-t.committed)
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
func (t *regionTable) decommit(n int) int {
	before := t.committed
	for _, r := range slices.Backward(t.all) {
		if before-t.committed < n && (r.use == unused || r.use == idle) {
			r.use = uncommitted
			t.committed--
		}
	}
	gone := func(r *region) bool { return r.use == uncommitted }
	t.idle, t.unused = slices.DeleteFunc(t.idle, gone), slices.DeleteFunc(t.unused, gone)
	return before - t.committed
}

// take gives a free region a use and an age. It is nil if there is none. Array data prefers a
// region that has never held objects.
func (t *regionTable) take(u use, age int) (r *region, reused bool) {
	switch last := len(t.idle) - 1; {
	case last >= 0 && (u == objects || len(t.unused) == 0):
		r, t.idle, reused = t.idle[last], t.idle[:last], true
	case len(t.unused) > 0:
		r, t.unused = t.unused[0], t.unused[1:]
	default:
		return nil, false
	}
	r.use, r.age = u, age
	if u == objects {
		r.free.Minimum = minFreeEntry
		r.free.Insert(r.Range)
	}
	return r, reused
}

// recycle makes a region free.
func (t *regionTable) recycle(r *region) {
	held := r.use
	r.free.Clear()
	*r = region{Range: r.Range, free: r.free, cards: r.cards}
	if held == objects {
		r.use, t.idle = idle, append(t.idle, r)
	} else {
		r.use, t.unused = unused, append(t.unused, r)
	}
}
