package metronome

import (
	"slices"
	"sort"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/vm"
)

const classCount = 63

// cellSizes are the size classes, in bytes. From 88 on each is about an eighth above the last,
// which bounds what an object wastes of its cell.
func cellSizes() []uint64 {
	return []uint64{
		16, 24, 32, 40, 48, 56, 64, 72, 88, 104, 120, 136, 160, 184, 208, 240, 272, 312, 352, 400, 456,
		520, 592, 672, 760, 856, 968, 1096, 1240, 1400, 1576, 1776, 2000, 2256, 2544, 2864, 3224, 3632,
		4088, 4600, 5176, 5824, 6552, 7376, 8304, 9344, 10512, 11832, 13312, 14976, 16848, 18960, 21336,
		24008, 27016, 30400, 34200, 38480, 43296, 48712, 54808, 61664, 65536,
	}
}

// sizeClass is the small regions that can serve one size of cell.
type sizeClass struct {
	cell uint64
	// current is the region being allocated from, if open.
	current regionID
	open    bool
	// available is the swept regions that have holes, by how full they are. The fullest are used
	// first, which gives the emptiest a chance to empty altogether.
	available [4][]regionID
}

// cells is how many fit in a region.
func (k *sizeClass) cells() uint64 { return regionSize / k.cell }

// offer makes a region that has that many live cells available.
func (k *sizeClass) offer(id regionID, live uint64) {
	percent := 100 * live / k.cells()
	bucket := slices.IndexFunc([]uint64{50, 30, 15, 0}, func(least uint64) bool { return percent >= least })
	k.available[bucket] = append(k.available[bucket], id)
}

// classOf is the smallest class that holds size bytes, which must be at most a region.
func (s *space) classOf(size uint64) int {
	return sort.Search(classCount, func(i int) bool { return s.classes[i].cell >= size })
}

// openRegion finds a class its next region: a swept one that has holes, or else a free one.
func (s *space) openRegion(class int) bool {
	k := &s.classes[class]
	for bucket, ids := range k.available {
		if len(ids) > 0 {
			k.current, k.available[bucket], k.open = ids[0], ids[1:], true
			return true
		}
	}
	if k.current, k.open = s.take(1, small); k.open {
		g, usable := &s.regions[k.current], k.cells()*k.cell
		g.class, g.holes = uint8(class), []hole{{0, uint32(usable)}}
		s.inUse -= usable
	}
	return k.open
}

// takeCells takes up to want bytes, but at least one cell, from the class's open region.
func (s *space) takeCells(class int, want uint64) heap.Range {
	k := &s.classes[class]
	g := &s.regions[k.current]
	lowest := &g.holes[len(g.holes)-1]
	size := min(max(want/k.cell, 1)*k.cell, uint64(lowest.end-lowest.start))
	start := k.current.start() + uint64(lowest.start)
	if lowest.start += uint32(size); lowest.start == lowest.end {
		g.holes = g.holes[:len(g.holes)-1]
	}
	k.open = len(g.holes) > 0
	s.inUse += size
	return heap.Range{Start: start, End: start + size}
}

// The bytes by which a thread refills its cache of one class. Larger refills mean fewer slow
// allocations, and more cells that lie idle in caches.
const (
	firstRefill   = 256
	refillStep    = 256
	largestRefill = 16 << 10
)

// refill sizes one thread's cache of one class by how much it has been used since the last cycle.
type refill struct {
	size, count, bytes uint64
}

type refills [classCount]refill

// took notes a refill. The size grows once as much has been taken.
func (r *refill) took(bytes uint64) {
	r.count++
	if r.bytes += bytes; r.bytes >= r.size && r.size < largestRefill {
		r.size += refillStep
	}
}

// restart ends a cycle: an unused cache starts again, and one that was little used is halved.
func (r *refill) restart() {
	switch {
	case r.count == 0:
		r.size = firstRefill
	case r.count == 1 || r.bytes+refillStep < r.size:
		r.size = max(r.size/2, firstRefill)
	}
	r.count, r.bytes = 0, 0
}

func (c *collector) refillOf(t *vm.Thread, class int) *refill {
	all := c.refills[t]
	if all == nil {
		all = new(refills)
		all.restart()
		c.refills[t] = all
	}
	return &all[class]
}

func (all *refills) restart() {
	for class := range all {
		all[class].restart()
	}
}

// restartRefills resizes every thread's caches, and forgets the threads that have ended.
func (c *collector) restartRefills() {
	alive := make(map[*vm.Thread]*refills, len(c.vm.Threads()))
	for _, t := range c.vm.Threads() {
		if all := c.refills[t]; all != nil {
			all.restart()
			alive[t] = all
		}
	}
	c.refills = alive
}
