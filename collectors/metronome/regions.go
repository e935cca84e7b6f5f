package metronome

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// regionSize is the bytes in a region, in an arraylet leaf and in the largest cell.
const regionSize = 64 << 10

// use is what a region holds.
type use uint8

const (
	unused    use = iota
	small         // cells of one size class
	large         // the start of one object that has a run of regions to itself
	continued     // the rest of that run
	leaf          // elements of an arraylet
)

func (u use) String() string { return [...]string{"free", "small", "large", "large", "arraylet"}[u] }

// regionID is a region's place in the heap, counted from 0.
type regionID uint32

func regionOf(a heap.Address) regionID { return regionID(a / regionSize) }

func (id regionID) start() heap.Address { return uint64(id) * regionSize }

// span is the addresses of n regions from id on.
func (id regionID) span(n uint64) heap.Range {
	return heap.Range{Start: id.start(), End: id.start() + n*regionSize}
}

// hole is adjacent free cells, as offsets in bytes from their region's start.
type hole struct{ start, end uint32 }

type region struct {
	use     use
	class   uint8 // of a small region
	unswept bool
	length  uint32       // of a large object's run, in regions
	spine   heap.Address // of the array that a leaf belongs to
	holes   []hole       // of a small region, highest first
}

// freeBytes is the size of a small region's holes.
func (g *region) freeBytes() (bytes uint64) {
	for _, h := range g.holes {
		bytes += uint64(h.end - h.start)
	}
	return bytes
}

// space is the heap, as regions.
type space struct {
	size uint64
	// inUse is the bytes that cannot be allocated: whole cells, those in the threads' caches too,
	// whole leaves and runs, the ends of regions that hold no cell, and holes too small to list.
	inUse uint64
	// regions reaches only as far as the highest one ever used, so a huge heap starts at once.
	regions []region
	// Free regions are in singles, next one last, or in runs. Only coalesce joins neighbours.
	singles []regionID
	runs    heap.FreeList
	classes [classCount]sizeClass
}

func newSpace(maxHeap uint64) space {
	s := space{size: exact.RoundDown(maxHeap, regionSize)}
	s.runs.Insert(heap.Range{End: s.size})
	for i, cell := range cellSizes() {
		s.classes[i].cell = cell
	}
	return s
}

func (s *space) free() uint64 { return s.size - s.inUse }

func (s *space) freeRegions() uint64 { return uint64(len(s.singles)) + s.runs.Free()/regionSize }

// take claims n adjacent free regions, and counts them as wholly in use.
func (s *space) take(n uint64, u use) (id regionID, ok bool) {
	if last := len(s.singles) - 1; n == 1 && last >= 0 {
		id, s.singles = s.singles[last], s.singles[:last]
	} else if a, found := s.runs.Allocate(n * regionSize); found {
		id = regionOf(a)
	} else {
		return 0, false
	}
	for uint64(len(s.regions)) < uint64(id)+n {
		s.regions = append(s.regions, region{})
	}
	for i := range regionID(n) {
		s.regions[id+i].use = continued
	}
	s.regions[id].use, s.regions[id].length = u, uint32(n)
	s.inUse += n * regionSize
	return id, true
}

// release undoes take. A small region must have no holes listed.
func (s *space) release(id regionID) {
	n := s.regions[id].length
	clear(s.regions[id : id+regionID(n)])
	s.inUse -= uint64(n) * regionSize
	s.list(id.span(uint64(n)))
}

func (s *space) list(free heap.Range) {
	if free.Size() == regionSize {
		s.singles = append(s.singles, regionOf(free.Start))
	} else {
		s.runs.Insert(free)
	}
}

// coalesce lists the free regions afresh, with neighbours joined so that large objects fit.
func (s *space) coalesce() {
	s.singles = s.singles[:0]
	s.runs.Clear()
	var from heap.Address
	for i := range s.regions {
		if at := regionID(i).start(); s.regions[i].use != unused {
			s.list(heap.Range{Start: from, End: at})
			from = at + regionSize
		}
	}
	s.list(heap.Range{Start: from, End: s.size})
}

func (s *space) areas() []vm.Area {
	var areas []vm.Area
	add := func(r heap.Range, u use, unswept bool) {
		if last := len(areas) - 1; last >= 0 && areas[last].Space == u.String() && areas[last].Collecting == unswept {
			areas[last].End = r.End
		} else {
			areas = append(areas, vm.Area{Range: r, Space: u.String(), Collecting: unswept})
		}
	}
	for i := range s.regions {
		if g := &s.regions[i]; g.use != continued {
			add(regionID(i).span(uint64(max(g.length, 1))), g.use, g.unswept)
		}
	}
	if rest := (heap.Range{Start: regionID(len(s.regions)).start(), End: s.size}); !rest.Empty() {
		add(rest, unused, false)
	}
	return areas
}
