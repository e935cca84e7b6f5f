package metronome

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// regionSize is the bytes in a region, in an arraylet leaf and in the largest cell.
//
// Upstream: REALTIME_REGION_SIZE_BYTES.
const regionSize = 64 << 10

// regionUse is what a region holds.
type regionUse uint8

const (
	unused    regionUse = iota
	small               // cells of one size class
	large               // the start of one object that has a run of regions to itself
	continued           // the rest of that run
	leaf                // elements of an arraylet
)

// space names the use, for observers.
func (u regionUse) space() string {
	return [...]string{
		unused: vm.SpaceFree, small: vm.SpaceSmall, large: vm.SpaceLarge, continued: vm.SpaceLarge, leaf: vm.SpaceArraylet,
	}[u]
}

// regionID is a region's place in the heap, counted from 0.
type regionID uint32

func (s *space) regionOf(a heap.Address) regionID { return regionID(a / s.regionSize) }

func (s *space) start(id regionID) heap.Address { return uint64(id) * s.regionSize }

// span is the addresses of n regions from id on.
func (s *space) span(id regionID, n uint64) heap.Range {
	return heap.Range{Start: s.start(id), End: s.start(id) + n*s.regionSize}
}

// hole is adjacent free cells, as offsets in bytes from their region's start.
type hole struct{ start, end uint32 }

func (h hole) size() uint64 { return uint64(h.end - h.start) }

type region struct {
	use     regionUse
	class   uint8 // of a small region
	unswept bool
	length  uint32       // of the run that it starts, in regions
	spine   heap.Address // of the array that a leaf belongs to
	holes   []hole       // of a small region, highest first
}

// regionHostBytes is the host memory of a region, without its holes.
const regionHostBytes = 40

// freeBytes is the size of a small region's holes.
func (r *region) freeBytes() (bytes uint64) {
	for _, h := range r.holes {
		bytes += h.size()
	}
	return bytes
}

// space is the heap, as regions.
type space struct {
	size, regionSize uint64
	// inUse is the bytes that cannot be allocated: whole cells, those in the threads' caches too,
	// whole leaves and runs, the ends of regions that hold no cell, and holes too small to list.
	inUse uint64
	// regions reaches only as far as the highest one ever used, so a huge heap starts at once.
	regions []region
	// A free region is in freeSingles, whose last is taken first, or in freeRuns. Only coalesce joins
	// neighbours.
	freeSingles []regionID
	freeRuns    heap.FreeList
	classes     []sizeClass
}

func newSpace(maxHeap, scale uint64) space {
	s := space{regionSize: scaledRegionSize(scale)}
	s.size = exact.RoundDown(maxHeap, s.regionSize)
	s.freeRuns.Insert(heap.Range{End: s.size})
	for _, size := range scaledCellSizes(scale) {
		s.classes = append(s.classes, sizeClass{cellSize: size, cellsPerRegion: s.regionSize / size, weight: cellWeight(size, scale)})
	}
	return s
}

func (s *space) free() uint64 { return s.size - s.inUse }

func (s *space) freeRegions() uint64 {
	return uint64(len(s.freeSingles)) + s.freeRuns.Free()/s.regionSize
}

// take claims n adjacent free regions, and counts them as wholly in use.
func (s *space) take(n uint64, use regionUse) (first regionID, found bool) {
	first, found = s.unlist(n)
	if !found {
		return 0, false
	}
	for uint64(len(s.regions)) < uint64(first)+n {
		s.regions = append(s.regions, region{})
	}
	for i := range regionID(n) {
		s.regions[first+i].use = continued
	}
	s.regions[first].use = use
	s.regions[first].length = uint32(n)
	s.inUse += n * s.regionSize
	return first, true
}

// release undoes take. A small region must have no holes listed.
func (s *space) release(first regionID) {
	n := s.regions[first].length
	clear(s.regions[first : first+regionID(n)])
	s.inUse -= uint64(n) * s.regionSize
	s.list(s.span(first, uint64(n)))
}

// unlist takes n adjacent regions off the free lists. It splits a run only if no single region will do.
//
// Upstream: MM_RegionPoolSegregated::allocateFromRegionPool.
func (s *space) unlist(n uint64) (first regionID, found bool) {
	if last := len(s.freeSingles) - 1; n == 1 && last >= 0 {
		first = s.freeSingles[last]
		s.freeSingles = s.freeSingles[:last]
		return first, true
	}
	a, found := s.freeRuns.Allocate(n * s.regionSize)
	return s.regionOf(a), found
}

// list puts adjacent regions on a free list.
func (s *space) list(free heap.Range) {
	if free.Size() == s.regionSize {
		s.freeSingles = append(s.freeSingles, s.regionOf(free.Start))
	} else {
		s.freeRuns.Insert(free)
	}
}

// coalesce lists the free regions afresh, with neighbours joined so that large objects fit.
//
// Upstream: MM_SweepSchemeSegregated::incrementalCoalesceFreeRegions.
func (s *space) coalesce() {
	s.freeSingles = s.freeSingles[:0]
	s.freeRuns.Clear()
	var runStart heap.Address
	for i := range s.regions {
		if s.regions[i].use != unused {
			used := s.span(regionID(i), 1)
			s.list(heap.Range{Start: runStart, End: used.Start})
			runStart = used.End
		}
	}
	s.list(heap.Range{Start: runStart, End: s.size})
}

// areas describes the heap, with neighbours that are alike joined.
func (s *space) areas() []vm.Area {
	var areas []vm.Area
	add := func(addresses heap.Range, use regionUse, unswept bool) {
		last := len(areas) - 1
		if last >= 0 && areas[last].Space == use.space() && areas[last].Collecting == unswept {
			areas[last].End = addresses.End
		} else {
			areas = append(areas, vm.Area{Range: addresses, Space: use.space(), Collecting: unswept})
		}
	}
	for i := range s.regions {
		if r := &s.regions[i]; r.use != continued {
			add(s.span(regionID(i), uint64(max(r.length, 1))), r.use, r.unswept)
		}
	}
	neverUsed := heap.Range{Start: s.start(regionID(len(s.regions))), End: s.size}
	if !neverUsed.Empty() {
		add(neverUsed, unused, false)
	}
	return areas
}
