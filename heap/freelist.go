package heap

import (
	"iter"
	"math/bits"
	"slices"
	"sort"
)

// shortWalk is how many entries a search tries in turn before it uses the tree of bounds.
const shortWalk = 16

// FreeList is the free stretches of a space, in address order. Allocation is first fit. The zero
// value is an empty list that keeps stretches of any size.
type FreeList struct {
	// Minimum is the smallest stretch worth listing, in bytes. Smaller ones are dropped, and stay
	// unusable ("dark matter") until the next sweep.
	Minimum uint64
	// Replenish, if set, is called when nothing fits size bytes. It reports whether it added an
	// entry that does, as a lazy sweep may.
	Replenish func(size uint64) bool

	entries []Range // an entry that was used up stays in place, empty
	head    int     // every entry before this is empty
	free    uint64
	// bounds is a binary tree over entries: no entry under a node is larger than the node's value.
	// Allocation only shrinks entries, so it stays true until something is added.
	bounds []uint64
}

// Free is the listed bytes.
func (l *FreeList) Free() uint64 { return l.free }

// Clear empties the list.
func (l *FreeList) Clear() {
	l.entries = l.entries[:0]
	l.bounds = l.bounds[:0]
	l.head = 0
	l.free = 0
}

// Entries yields the free stretches in address order.
func (l *FreeList) Entries() iter.Seq[Range] {
	return func(yield func(Range) bool) {
		for _, e := range l.entries[l.head:] {
			if !e.Empty() && !yield(e) {
				return
			}
		}
	}
}

// First is the lowest entry, which is empty if the list is.
func (l *FreeList) First() Range {
	for ; l.head < len(l.entries); l.head++ {
		if e := l.entries[l.head]; !e.Empty() {
			return e
		}
	}
	return Range{}
}

// Largest is the size of the largest entry.
func (l *FreeList) Largest() uint64 {
	var largest uint64
	for e := range l.Entries() {
		largest = max(largest, e.Size())
	}
	return largest
}

// At is the entry that holds a, which is empty if a is not free.
func (l *FreeList) At(a Address) Range {
	if i := l.search(a); i < len(l.entries) && l.entries[i].Contains(a) {
		return l.entries[i]
	}
	return Range{}
}

// search is the index of the first entry that ends after a.
func (l *FreeList) search(a Address) int {
	return l.head + sort.Search(len(l.entries)-l.head, func(i int) bool { return l.entries[l.head+i].End > a })
}

// Insert lists r as an entry of its own, unless it is under the minimum. It is quickest in
// address order.
func (l *FreeList) Insert(r Range) {
	if r.Empty() || r.Size() < l.Minimum {
		return
	}
	l.free += r.Size()
	l.bounds = l.bounds[:0]
	if n := len(l.entries); n == l.head || l.entries[n-1].End <= r.Start {
		l.entries = append(l.entries, r)
		return
	}
	first, end := l.search(r.Start), l.search(r.End) // only used-up entries lie between
	l.entries = slices.Replace(l.entries, first, end, r)
}

// Add lists r, joined with the entries that it touches.
//
// Upstream: MM_MemoryPoolAddressOrderedList::expandWithRange.
func (l *FreeList) Add(r Range) {
	if r.Empty() {
		return
	}
	if before := l.At(r.Start - 1); !before.Empty() {
		r.Start = before.Start
	}
	if after := l.At(r.End); !after.Empty() {
		r.End = after.End
	}
	l.Remove(r)
	l.Insert(r)
}

// Remove takes the addresses r off the list, and returns the parts of r that were on it.
func (l *FreeList) Remove(r Range) []Range {
	var taken []Range
	var below, above Range
	first := l.search(r.Start)
	end := first
	for ; end < len(l.entries) && l.entries[end].Start < r.End && !r.Empty(); end++ {
		e := l.entries[end]
		if e.Empty() {
			continue
		}
		l.free -= e.Size()
		taken = append(taken, Range{max(e.Start, r.Start), min(e.End, r.End)})
		if e.Start < r.Start {
			below = Range{e.Start, r.Start}
		}
		if e.End > r.End {
			above = Range{r.End, e.End}
		}
	}
	l.entries = slices.Delete(l.entries, first, end)
	l.bounds = l.bounds[:0]
	l.Insert(below)
	l.Insert(above)
	return taken
}

// Allocate takes size bytes from the start of the first entry that has them. A rest under the
// minimum is dropped.
//
// Upstream: MM_MemoryPoolAddressOrderedList::internalAllocate.
func (l *FreeList) Allocate(size uint64) (Address, bool) {
	i := l.firstFit(size)
	for i < 0 {
		added := l.replenish(size)
		if !added {
			return 0, false
		}
		i = l.firstFit(size)
	}
	return l.take(i, size).Start, true
}

// AllocateUpTo takes at most size bytes from the first entry, as for a TLH, along with a rest that
// would be under the minimum.
//
// Upstream: MM_MemoryPoolAddressOrderedList::internalAllocateTLH.
func (l *FreeList) AllocateUpTo(size uint64) (Range, bool) {
	for l.First().Empty() {
		added := l.replenish(max(l.Minimum, 1))
		if !added {
			return Range{}, false
		}
	}
	return l.take(l.head, min(size, l.First().Size())), true
}

// replenish calls Replenish, if it is set.
func (l *FreeList) replenish(size uint64) (added bool) {
	if l.Replenish == nil {
		return false
	}
	return l.Replenish(size)
}

// take cuts size bytes off entry i. It returns them with any rest that is too small to keep.
func (l *FreeList) take(i int, size uint64) Range {
	e := &l.entries[i]
	taken := Range{e.Start, e.Start + size}
	if e.Size()-size < l.Minimum {
		taken.End = e.End
	}
	e.Start = taken.End
	l.free -= taken.Size()
	return taken
}

// firstFit is the index of the first entry of at least size bytes, or -1.
func (l *FreeList) firstFit(size uint64) int {
	l.First() // moves head past the entries that are used up
	for i := l.head; i < len(l.entries); i++ {
		if l.entries[i].Size() >= size {
			return i
		}
		if i-l.head == shortWalk {
			l.buildBounds()
			return l.descend(1, size)
		}
	}
	return -1
}

// buildBounds makes the tree, unless it is there. Node 1 is the root, and node n's children are 2n and 2n+1.
func (l *FreeList) buildBounds() {
	if len(l.bounds) > 0 {
		return
	}
	leaves := 1 << bits.Len(uint(len(l.entries)))
	l.bounds = append(l.bounds, make([]uint64, 2*leaves)...)
	for i, e := range l.entries {
		l.bounds[leaves+i] = e.Size()
	}
	for node := leaves - 1; node > 0; node-- {
		l.bounds[node] = max(l.bounds[2*node], l.bounds[2*node+1])
	}
}

// descend is firstFit under one node of the tree. It lowers the bounds that it finds too high.
func (l *FreeList) descend(node int, size uint64) int {
	if l.bounds[node] < size {
		return -1
	}
	if i := node - len(l.bounds)/2; i >= 0 {
		l.bounds[node] = l.entries[i].Size()
		if l.bounds[node] < size {
			return -1
		}
		return i
	}
	i := l.descend(2*node, size)
	if i < 0 {
		i = l.descend(2*node+1, size)
	}
	l.bounds[node] = max(l.bounds[2*node], l.bounds[2*node+1])
	return i
}
