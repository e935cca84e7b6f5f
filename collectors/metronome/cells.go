package metronome

import (
	"slices"
	"sort"

	"github.com/heapsim/heapsim/heap"
)

// cellSizes are the size classes, in bytes. From 88 on each is about an eighth above the last,
// which bounds what an object wastes of its cell.
//
// Upstream: SMALL_SIZECLASSES.
func cellSizes() []uint64 {
	return []uint64{
		16, 24, 32, 40, 48, 56, 64, 72, 88, 104, 120, 136, 160, 184, 208, 240, 272, 312, 352, 400, 456,
		520, 592, 672, 760, 856, 968, 1096, 1240, 1400, 1576, 1776, 2000, 2256, 2544, 2864, 3224, 3632,
		4088, 4600, 5176, 5824, 6552, 7376, 8304, 9344, 10512, 11832, 13312, 14976, 16848, 18960, 21336,
		24008, 27016, 30400, 34200, 38480, 43296, 48712, 54808, 61664, 65536,
	}
}

// A swept region that has holes goes into the first bucket whose percent of live cells it reaches.
//
// Upstream: DEFRAG_BUCKET_THRESHOLDS.
const (
	firstBucketPercent  = 50
	secondBucketPercent = 30
	thirdBucketPercent  = 15
)

var bucketPercents = [...]uint64{firstBucketPercent, secondBucketPercent, thirdBucketPercent, 0}

// sizeClass is the small regions that can serve one size of cell.
type sizeClass struct {
	cellSize, cellsPerRegion uint64
	// weight is how many cells each stands for, in a scaled run.
	weight uint64
	// current is the region being allocated from, if hasCurrent is set.
	current    regionID
	hasCurrent bool
	// available is the swept regions that have holes, by bucket. The fullest are used first, which gives
	// the emptiest a chance to empty altogether.
	available [len(bucketPercents)][]regionID
}

// cellBytesPerRegion is a region less the end that is too small for a cell.
func (c *sizeClass) cellBytesPerRegion() uint64 { return c.cellsPerRegion * c.cellSize }

// makeAvailable lists a swept region that has holes.
//
// Upstream: MM_RegionPoolSegregated::enqueueAvailable.
func (c *sizeClass) makeAvailable(id regionID, liveCells uint64) {
	livePercent := 100 * liveCells / c.cellsPerRegion
	bucket := slices.IndexFunc(bucketPercents[:], func(percent uint64) bool { return livePercent >= percent })
	c.available[bucket] = append(c.available[bucket], id)
}

// takeAvailable takes the region that has waited longest in the fullest bucket.
//
// Upstream: MM_RegionPoolSegregated::allocateRegionFromSmallSizeClass.
func (c *sizeClass) takeAvailable() (regionID, bool) {
	for bucket, ids := range c.available {
		if len(ids) > 0 {
			c.available[bucket] = ids[1:]
			return ids[0], true
		}
	}
	return 0, false
}

// classOf is the smallest class that holds size bytes, which must be at most a region.
func (s *space) classOf(size uint64) int {
	return sort.Search(len(s.classes), func(i int) bool { return s.classes[i].cellSize >= size })
}

// openRegion gives a class a current region if it can: a swept one that has holes, or else a free one.
func (s *space) openRegion(class int) {
	c := &s.classes[class]
	c.current, c.hasCurrent = c.takeAvailable()
	if c.hasCurrent {
		return
	}
	c.current, c.hasCurrent = s.take(1, small)
	if c.hasCurrent {
		r := &s.regions[c.current]
		r.class = uint8(class)
		r.holes = []hole{{0, uint32(c.cellBytesPerRegion())}}
		s.inUse -= c.cellBytesPerRegion()
	}
}

// takeCells takes up to wanted bytes, but at least one cell, from the lowest hole of the class's
// current region.
//
// Upstream: MM_MemoryPoolAggregatedCellList::preAllocateCells.
func (s *space) takeCells(class int, wanted uint64) heap.Range {
	c := &s.classes[class]
	r := &s.regions[c.current]
	lowest := &r.holes[len(r.holes)-1]
	cells := max(wanted/c.cellSize, 1)
	size := min(cells*c.cellSize, lowest.size())
	start := s.start(c.current) + uint64(lowest.start)

	lowest.start += uint32(size)
	if lowest.size() == 0 {
		r.holes = r.holes[:len(r.holes)-1]
	}
	c.hasCurrent = len(r.holes) > 0
	s.inUse += size
	return heap.Range{Start: start, End: start + size}
}
