package heap

import "math"

// LargeObjectSize is the size in bytes from which an object may use the large object area, and so
// also the smallest free entry that the area keeps. It is upstream's largeObjectMinimumSize.
const LargeObjectSize = 64 << 10

// Pool is the free memory of a space that has a small object area (SOA) at the bottom and may have
// a large object area (LOA) at the top. The LOA is a reserve: TLHs and small objects stay out of
// it, so a large object still finds room when the SOA is in pieces.
type Pool struct {
	Small, Large FreeList

	extent  Range
	loaSize uint64
	// refused is the smallest request that the SOA has failed since it was last rebuilt or grown.
	refused uint64
}

// NewPool returns a wholly free pool whose top loaSize bytes are the LOA. The SOA keeps entries of
// at least minimum bytes.
func NewPool(extent Range, loaSize, minimum uint64) *Pool {
	p := &Pool{
		Small: FreeList{Minimum: minimum}, Large: FreeList{Minimum: LargeObjectSize},
		extent: extent, loaSize: loaSize,
	}
	p.Clear()
	p.Small.Insert(p.SOA())
	p.Large.Insert(p.LOA())
	return p
}

// Extent is the addresses of both areas.
func (p *Pool) Extent() Range { return p.extent }

// SOA is the addresses of the small object area.
func (p *Pool) SOA() Range { return Range{p.extent.Start, p.extent.End - p.loaSize} }

// LOA is the addresses of the large object area.
func (p *Pool) LOA() Range { return Range{p.extent.End - p.loaSize, p.extent.End} }

// Free is the listed bytes of both areas.
func (p *Pool) Free() uint64 { return p.Small.Free() + p.Large.Free() }

// Largest is the size of the largest entry in either area.
func (p *Pool) Largest() uint64 { return max(p.Small.Largest(), p.Large.Largest()) }

// Clear empties both lists, for a sweep or a compaction to fill.
func (p *Pool) Clear() {
	p.Small.Clear()
	p.Large.Clear()
	p.refused = math.MaxUint64
}

// Allocate finds size bytes in the SOA, or failing that in the LOA if the object is large or
// anywhere is set. The SOA is not searched again for a size that it has refused.
//
// Upstream: MM_MemoryPoolLargeObjects::allocateObject and MM_MemoryPoolLargeObjects::collectorAllocate.
func (p *Pool) Allocate(size uint64, anywhere bool) (Address, bool) {
	if size < p.refused {
		a, ok := p.Small.Allocate(size)
		if ok {
			return a, true
		}
		p.refused = size
	}
	if p.loaSize > 0 && (anywhere || size >= LargeObjectSize) {
		return p.Large.Allocate(size)
	}
	return 0, false
}

// AllocateUpTo finds a stretch of about size bytes or fewer in the SOA, or failing that in the LOA
// if anywhere is set.
//
// Upstream: MM_MemoryPoolLargeObjects::collectorAllocateTLH.
func (p *Pool) AllocateUpTo(size uint64, anywhere bool) (Range, bool) {
	r, ok := p.Small.AllocateUpTo(size)
	if !ok && anywhere {
		return p.Large.AllocateUpTo(size)
	}
	return r, ok
}

// FreeTail is how many bytes the pool could lose from its top and still serve a request of reserve
// bytes from what is left there. The SOA's top counts only if the whole LOA is free.
//
// Upstream: MM_MemoryPoolLargeObjects::getAvailableContractionSizeForRangeEndingAt.
func (p *Pool) FreeTail(reserve uint64) uint64 {
	tail := func(list *FreeList, area Range) uint64 {
		size := list.At(area.End - 1).Size()
		if reserve <= size {
			return size - reserve
		}
		return size
	}
	if p.loaSize > 0 && p.Large.Free() != p.loaSize {
		return tail(&p.Large, p.LOA())
	}
	return tail(&p.Large, p.LOA()) + tail(&p.Small, p.SOA())
}

// Resize moves the pool's top to end, and makes the top loaSize bytes the LOA. Memory given up must
// be free. Free memory changes lists with the boundary; a piece too small for its new list is lost.
//
// Upstream: MM_MemoryPoolLargeObjects::expandWithRange and MM_MemoryPoolLargeObjects::redistributeFreeMemory.
func (p *Pool) Resize(end Address, loaSize uint64) {
	boundary := p.SOA().End
	if grown := (Range{p.extent.End, end}); !grown.Empty() {
		p.refused = math.MaxUint64
		if loaSize == 0 {
			p.Small.Add(grown)
		} else {
			p.Large.Add(grown)
		}
	}
	p.Small.Remove(Range{end, p.extent.End})
	p.Large.Remove(Range{end, p.extent.End})
	p.extent.End = end
	p.loaSize = loaSize
	transfer(&p.Large, &p.Small, Range{boundary, p.SOA().End})
	transfer(&p.Small, &p.Large, Range{p.SOA().End, boundary})
}

// transfer moves what is free in r from one list to the other.
func transfer(from, to *FreeList, r Range) {
	for _, piece := range from.Remove(r) {
		if piece.Size() >= to.Minimum {
			to.Add(piece)
		}
	}
}

// DropLOA makes the whole pool the SOA. What was free in the LOA is not usable by small objects
// until the lists are next rebuilt.
func (p *Pool) DropLOA() { p.loaSize = 0 }
