package balanced

import (
	"slices"

	"github.com/heapsim/heapsim/collectors/internal/arraylet"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// offHeapHeader is the bytes of an array whose data is elsewhere: class, length and data address.
const offHeapHeader = 24

// layout is how an object that is too large for a region is split up.
type layout struct {
	spine    uint64 // bytes that lie among ordinary objects, and move with them
	leaves   int    // whole regions
	fraction uint64 // further bytes, in regions that off-heap arrays share
}

// isLarge leaves room for an identity hash, as the real VM does.
func (c *collector) isLarge(size uint64) bool { return size+heap.Alignment > c.regions.size }

func (c *collector) layoutOf(size uint64) layout {
	if c.settings.OffHeapArrays {
		data := size - offHeapHeader
		return layout{spine: offHeapHeader, leaves: c.regions.count(data), fraction: data % c.regions.size}
	}
	split := arraylet.Layout(size, c.regions.size)
	return layout{spine: split.Spine, leaves: int(split.Leaves)}
}

// largeArray owns the regions of one split object. They never move, and are freed when it dies.
type largeArray struct {
	layout
	// request is set while the array is being built, and object from then until it is found dead.
	request    *vm.Request
	object     heap.Ref
	references bool
	regions    []*region
	reserved   uint64 // of the fraction: none or all
}

type largeArrays struct {
	all      []*largeArray
	building []*largeArray
	// shared are the regions that stand for all fractions, which sum to sharedBytes.
	shared      []*region
	sharedBytes uint64
}

func (l *largeArrays) index(r *vm.Request) int {
	return slices.IndexFunc(l.building, func(a *largeArray) bool { return a.request == r })
}

// arrayFor is the array that is being built for the request.
func (c *collector) arrayFor(r *vm.Request) *largeArray {
	l := &c.arrays
	if i := l.index(r); i >= 0 {
		return l.building[i]
	}
	a := &largeArray{layout: c.layoutOf(r.Size), request: r, references: r.Slots > 0}
	l.building, l.all = append(l.building, a), append(l.all, a)
	return a
}

func (c *collector) regionsLacking(a *largeArray) int {
	shared := c.regions.spanned(c.arrays.sharedBytes+a.fraction-a.reserved) - len(c.arrays.shared)
	return a.leaves - len(a.regions) + max(shared, 0)
}

// extend gets the array one of the regions that it lacks.
func (c *collector) extend(a *largeArray) bool {
	if !c.tax.pay(c.regions.size) {
		return false
	}
	r, _ := c.regions.take(arrayData, 0)
	switch {
	case r == nil:
		return false
	case len(a.regions) < a.leaves:
		a.regions = append(a.regions, r)
	default:
		c.arrays.shared = append(c.arrays.shared, r)
	}
	return true
}

func (l *largeArrays) reserveFraction(a *largeArray) {
	l.sharedBytes += a.fraction - a.reserved
	a.reserved = a.fraction
}

// adopt ends the building of the request's array, if it has one.
func (l *largeArrays) adopt(r *vm.Request) {
	if i := l.index(r); i >= 0 {
		l.building[i].request, l.building[i].object = nil, r.Object
		l.building = slices.Delete(l.building, i, i+1)
	}
}

// abandonArray gives back what a request that has failed for good had got.
func (c *collector) abandonArray(r *vm.Request) {
	if c.arrays.index(r) >= 0 {
		c.arrays.adopt(r) // it has no object, so the array is dead
		c.freeDeadArrays()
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

func (c *collector) freeDeadArrays() {
	l := &c.arrays
	l.all = slices.DeleteFunc(l.all, func(a *largeArray) bool {
		if a.request != nil || a.object != heap.Null {
			return false
		}
		for _, r := range a.regions {
			c.regions.recycle(r)
		}
		l.sharedBytes -= a.reserved
		return true
	})
	needed := c.regions.spanned(l.sharedBytes)
	for _, r := range l.shared[needed:] {
		c.regions.recycle(r)
	}
	l.shared = l.shared[:needed]
}

// referenceBytes is the data of the arrays that a mark has to scan.
func (c *collector) referenceBytes() (bytes uint64) {
	for _, a := range c.arrays.all {
		if a.references {
			bytes += c.regions.bytes(len(a.regions)) + a.reserved
		}
	}
	return bytes
}

func (l *largeArrays) countArraylets(stats *hooks.HeapStats) {
	for _, a := range l.all {
		leaves, kind := uint64(len(a.regions)), &stats.PrimitiveArraylets
		if a.references {
			kind = &stats.ReferenceArraylets
		}
		if leaves > 0 {
			kind.Objects++
			kind.Leaves += leaves
			kind.Largest = max(kind.Largest, uint64(a.leaves))
		}
	}
}
