package fragment

import (
	"cmp"
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
)

const (
	// classesPerDoubling is how many size classes lie between two powers of two (MM_Math::sizeToIndex).
	classesPerDoubling = 4
	// exactMultiples is how many multiples of a frequent size have a bin of their own
	// (MAX_FREE_ENTRY_COUNTERS_PER_FREQ_ALLOC_SIZE).
	exactMultiples = 5
)

// A bin counts the free entries from its size up to the next bin's.
type bin struct {
	size, count uint64
	exact       bool // its entries are taken to have just that size
}

// bins is all that the estimate knows of free memory. Since a bin forgets how large its entries are,
// each use of one guesses.
//
// Upstream: MM_FreeEntrySizeClassStats.
type bins struct {
	list    []bin // by size; the last is above any entry
	nextTLH int   // the bin that TLHs are next taken from
	random  *exact.Rand
}

// newBins makes empty bins for the size classes, and for multiples of the frequent sizes.
func newBins(frequent []ranked, random *exact.Rand) *bins {
	b := &bins{random: random}
	for _, f := range frequent {
		for multiple := uint64(1); multiple <= exactMultiples; multiple++ {
			b.list = append(b.list, bin{size: multiple * f.size, exact: true})
		}
	}
	for power := uint64(leastProfiled); power <= 2*heap.MaxHeapSize; power *= 2 {
		for size := power; size < 2*power; size += power / classesPerDoubling {
			b.list = append(b.list, bin{size: size})
		}
	}
	slices.SortStableFunc(b.list, func(x, y bin) int { return cmp.Compare(x.size, y.size) })
	b.list = slices.CompactFunc(b.list, func(x, y bin) bool { return x.size == y.size })
	return b
}

// search finds the first bin of at least that size, and reports whether it has just that size.
func (b *bins) search(size uint64) (int, bool) {
	return slices.BinarySearchFunc(b.list, size, func(x bin, size uint64) int { return cmp.Compare(x.size, size) })
}

// add counts entries of one size, unless that is too small to matter.
func (b *bins) add(size, count uint64) {
	if size < leastProfiled {
		return
	}
	i, equal := b.search(size)
	if !equal {
		i--
	}
	b.list[i].count += count
}

// free is the bytes of all entries, each at its bin's size.
func (b *bins) free() (bytes uint64) {
	for _, x := range b.list {
		bytes += x.size * x.count
	}
	return bytes
}

// guess is a size that an entry of bin i may have.
func (b *bins) guess(i int) uint64 {
	x := b.list[i]
	if x.exact {
		return x.size
	}
	return x.size + b.random.Below(b.list[i+1].size-x.size)
}

// cut takes bytes off each of count entries in bin i, and files what is left of them.
func (b *bins) cut(i int, count, bytes uint64) {
	if count > 0 && bytes > 0 {
		b.list[i].count -= count
		b.add(b.guess(i)-bytes, count)
	}
}

// takeObjects allocates objects of one size from the smallest entries that hold them, and reports
// whether they all fitted.
//
// Upstream: MM_LargeObjectAllocateStats::simulateAllocateObjects.
func (b *bins) takeObjects(count, size uint64) bool {
	for i, _ := b.search(size); count > 0 && i < len(b.list); i++ {
		perEntry := b.list[i].size / size
		filled := min(count/perEntry, b.list[i].count)
		b.cut(i, filled, perEntry*size)
		count -= filled * perEntry
		if count < perEntry && b.list[i].count > 0 {
			b.cut(i, 1, count*size)
			count = 0
		}
	}
	return count == 0
}

// takeTLHs allocates bytes that may come in pieces of any size, and reports whether there were enough.
// Each call starts at another bin, since a free list is in no order of size.
//
// Upstream: MM_LargeObjectAllocateStats::simulateAllocateTLHs.
func (b *bins) takeTLHs(bytes uint64) bool {
	for tried := 0; bytes > 0 && tried < len(b.list); tried++ {
		i := b.nextTLH
		b.nextTLH = (i + 1) % len(b.list)
		x := &b.list[i]
		whole := min(bytes/x.size, x.count)
		x.count -= whole
		bytes -= whole * x.size
		if x.count > 0 {
			b.cut(i, 1, bytes)
			bytes = 0
		}
	}
	return bytes == 0
}
