package balanced

import (
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// A copy cache is a tenth of what its age group has copied or expects to, within these bounds in
// bytes. Larger ones are refilled less often, and leave more unused.
const (
	leastCache = 8 << 10
	mostCache  = 128 << 10
	cacheShare = 10
)

// leastReusable is the free bytes that a region outside the collection set must have to take survivors.
const leastReusable = 2048

// destination is where the survivors of one age go.
type destination struct {
	// Small objects go through the cache, which began at base. Others go one by one through single.
	cache, single *heap.Buffer
	base          heap.Address
	open          []*region // that may have room
	copied        uint64
	expected      uint64 // by one thread
}

// survivorSpace hands out the memory that one copy-forward copies into.
type survivorSpace struct {
	*collector
	stats *hooks.CopyForwardStats
	ages  []destination
	// fresh counts the free regions taken.
	fresh int
}

func (c *collector) newSurvivorSpace(set []*region, stats *hooks.CopyForwardStats) survivorSpace {
	ages := make([]destination, len(c.survival))
	for r := range c.regions.withObjects() {
		if r.fate == spared && r.cards.accurate() && r.free.Free() >= leastReusable {
			ages[r.age].open = append(ages[r.age].open, r)
		}
	}
	for i, r := range set {
		d := &ages[r.age]
		d.expected += c.survival.expected(set[i:i+1]) / uint64(c.vm.GCThreads())
		if d.cache == nil {
			d.cache, d.single = c.heap.NewBuffer(), c.heap.NewBuffer()
		}
	}
	return survivorSpace{collector: c, stats: stats, ages: ages}
}

func (s *survivorSpace) counts(age int) *hooks.CopyCounts {
	if age == 0 {
		return &s.stats.Eden
	}
	return &s.stats.Other
}

// refill returns a buffer with room for an object of that age whose cache has none, or nil.
func (s *survivorSpace) refill(age int, size uint64) *heap.Buffer {
	d := &s.ages[age]
	if size <= minFreeEntry {
		s.retireCache(age)
	}
	for i := 0; i < len(d.open) || s.openRegion(age); {
		r := d.open[i]
		if buffer := s.reserve(age, r, size); buffer != nil {
			return buffer
		}
		if size > leastCache && r.free.Free() > 0 {
			i++ // smaller objects may fit yet
		} else {
			d.open = slices.Delete(d.open, i, i+1)
		}
	}
	return nil
}

// reserve takes a cache from the region, or room for one object if a free entry might not hold it.
func (s *survivorSpace) reserve(age int, r *region, size uint64) *heap.Buffer {
	d, before := &s.ages[age], r.free.Free()
	if size <= minFreeEntry {
		wanted := min(max(max(d.copied, d.expected)/cacheShare, leastCache), mostCache)
		stretch, ok := r.free.AllocateUpTo(wanted - wanted%heap.Alignment)
		if !ok {
			return nil
		}
		d.cache.Reset(stretch)
		d.base = stretch.Start
		return d.cache
	}
	a, ok := r.free.Allocate(size)
	if !ok {
		return nil
	}
	r.fill(size)
	s.counts(age).DiscardedBytes += before - r.free.Free() - size
	d.single.Reset(heap.Range{Start: a, End: a + size})
	return d.single
}

// fill counts survivors that have been put in the region.
func (r *region) fill(bytes uint64) {
	r.occupied += bytes
	r.projected += bytes
}

// openRegion adds an empty region to those of an age, growing the heap for it if need be.
func (s *survivorSpace) openRegion(age int) bool {
	if s.regions.freeCount() == 0 && s.regions.committed < s.regions.most {
		bytes, took := s.expand(min(max(s.regionLimit()-s.regions.committed, 0), 1), hooks.ExpandSatisfyCollector)
		s.stats.Expansion.Count++
		s.stats.Expansion.Bytes += bytes
		s.stats.Expansion.TimeTaken += took.Microseconds()
	}
	r := s.takeRegion(age)
	if r == nil {
		return false
	}
	s.ages[age].open = append(s.ages[age].open, r)
	s.fresh++
	return true
}

// retireCache gives the unused part of a cache back to its region, if that is worth keeping.
func (s *survivorSpace) retireCache(age int) {
	d := &s.ages[age]
	rest := d.cache.Reset(heap.Range{})
	if rest.End == 0 {
		return
	}
	r := s.regions.at(d.base)
	r.fill(rest.Start - d.base)
	if rest.Size() >= minFreeEntry {
		r.free.Add(rest)
	} else {
		s.counts(age).DiscardedBytes += rest.Size()
	}
	s.hooks.CacheCleared.Fire(hooks.CacheCleared{
		SubSpace: hooks.SubSpaceOld, CacheBase: vm.Address(d.base), CacheAlloc: vm.Address(rest.Start), CacheTop: vm.Address(rest.End),
	})
}

func (s *survivorSpace) close() {
	for age, d := range s.ages {
		if d.cache != nil {
			s.retireCache(age)
			d.cache.Close()
			d.single.Close()
		}
	}
}
