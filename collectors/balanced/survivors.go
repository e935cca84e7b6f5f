package balanced

import (
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

const (
	// minCacheBytes and maxCacheBytes bound a copy cache. A larger one is refilled less often, and
	// leaves more unused. Upstream: DEFAULT_SCAN_CACHE_MINIMUM_SIZE and DEFAULT_SCAN_CACHE_MAXIMUM_SIZE.
	minCacheBytes = 8 << 10
	maxCacheBytes = 128 << 10
	// cacheShare is how many copy caches an age's survivors should fill. Upstream: one over twice
	// MM_GCExtensionsBase::tarokCopyForwardFragmentationTarget.
	cacheShare = 10
	// maxCachedObjectBytes is the largest object for which a new cache is taken. Any free entry holds
	// one. Upstream: MM_GCExtensionsBase::tlhSurvivorDiscardThreshold.
	maxCachedObjectBytes = minFreeEntryBytes
)

// destination is where the survivors of one age go. Upstream calls an age a compact group.
type destination struct {
	age int
	// regions is those of this age that may have room.
	regions []*region
	// Objects are copied into cache, which began at cacheStart. A large one that does not fit gets room
	// of its own, in single.
	cache, single *heap.Buffer
	cacheStart    heap.Address
	// refusedBytes, unless 0, is the size of the smallest object for which there was no room.
	refusedBytes  uint64
	copiedBytes   uint64
	expectedBytes uint64 // for one GC thread
	// discarded counts the bytes left unusable: for age 0 alone, or for all other ages together.
	discarded *uint64
}

// cacheSize is the bytes to ask for in the next cache.
//
// Upstream: MM_CopyForwardScheme::getDesiredCopyCacheSize.
func (d *destination) cacheSize() uint64 {
	size := max(d.copiedBytes, d.expectedBytes) / cacheShare
	return min(max(exact.RoundUp(size, heap.Alignment), minCacheBytes), maxCacheBytes)
}

// takeCache makes a free entry of the region the cache. It is nil if the region has none.
//
// Upstream: MM_CopyForwardScheme::reserveMemoryForCache.
func (d *destination) takeCache(r *region) *heap.Buffer {
	memory, found := r.free.AllocateUpTo(d.cacheSize())
	if !found {
		return nil
	}
	d.cache.Reset(memory)
	d.cacheStart = memory.Start
	return d.cache
}

// takeSingle takes room for one object from the region. It is nil if no free entry holds it.
//
// Upstream: MM_CopyForwardScheme::reserveMemoryForObject.
func (d *destination) takeSingle(r *region, size uint64) *heap.Buffer {
	freeBefore := r.free.Free()
	a, found := r.free.Allocate(size)
	if !found {
		return nil
	}
	r.addSurvivors(size)
	*d.discarded += freeBefore - r.free.Free() - size
	d.single.Reset(heap.Range{Start: a, End: a + size})
	return d.single
}

// survivorSpace hands out the memory that one copy-forward copies into.
type survivorSpace struct {
	gc           *collector
	stats        *hooks.CopyForwardStats
	byAge        []destination
	freshRegions int  // taken from the free ones
	exhausted    bool // no more can be had
}

// newSurvivorSpace offers the set's survivors the free memory of the regions that are not collected.
//
// Upstream: MM_CopyForwardScheme::insertFreeMemoryCandidate.
func newSurvivorSpace(c *collector, set []*region, stats *hooks.CopyForwardStats) survivorSpace {
	byAge := make([]destination, len(c.survival))
	for age := range byAge {
		byAge[age] = destination{age: age, discarded: &stats.Other.DiscardedBytes}
	}
	byAge[0].discarded = &stats.Eden.DiscardedBytes

	for r := range c.regions.withObjects() {
		if !r.inCollectionSet() && r.cards.accurate() && r.free.Free() > 0 {
			byAge[r.age].regions = append(byAge[r.age].regions, r)
		}
	}
	for _, r := range set {
		d := &byAge[r.age]
		d.expectedBytes += c.survival.expectedSurvivors(r) / uint64(c.vm.GCThreads())
		if d.cache == nil {
			d.cache = c.heap.NewBuffer()
			d.single = c.heap.NewBuffer()
		}
	}
	return survivorSpace{gc: c, stats: stats, byAge: byAge}
}

// refill returns a buffer for an object that the destination's cache cannot hold. It is nil if the
// heap has no room.
//
// Upstream: MM_CopyForwardScheme::reserveMemoryForCopy.
func (s *survivorSpace) refill(d *destination, size uint64) *heap.Buffer {
	if d.refusedBytes != 0 && size >= d.refusedBytes {
		return nil
	}
	cached := size <= maxCachedObjectBytes
	if cached {
		s.retireCache(d)
	}
	for next := 0; ; {
		if next == len(d.regions) {
			added := s.addFreshRegion(d)
			if !added {
				d.refusedBytes = size
				return nil
			}
		}
		r := d.regions[next]
		var buffer *heap.Buffer
		if cached {
			buffer = d.takeCache(r)
		} else {
			buffer = d.takeSingle(r, size)
		}
		switch {
		case buffer != nil:
			return buffer
		case size > minCacheBytes && r.free.Free() >= s.gc.heap.Scale()*heap.MinObjectSize:
			next++ // smaller objects may fit yet
		default:
			d.regions = slices.Delete(d.regions, next, next+1)
		}
	}
}

// addFreshRegion gives the destination an empty region, and reports false if none can be had.
//
// Upstream: MM_CopyForwardScheme::acquireEmptyRegion.
func (s *survivorSpace) addFreshRegion(d *destination) bool {
	c := s.gc
	if s.exhausted {
		return false
	}
	if c.regions.freeCount() == 0 {
		bytes, took := c.sizer.expandForSurvivors()
		s.stats.Expansion.Count++
		s.stats.Expansion.Bytes += bytes
		s.stats.Expansion.TimeTaken += took.Microseconds()
	}
	r := c.takeRegion(d.age)
	if r == nil {
		s.exhausted = true
		return false
	}
	d.regions = append(d.regions, r)
	s.freshRegions++
	return true
}

// retireCache gives the unused part of a cache back to its region, if that is large enough and
// the next partial collection will not take the region anyway.
//
// Upstream: MM_CopyForwardScheme::clearCache and MM_CopyForwardScheme::abandonTLHRemainders.
func (s *survivorSpace) retireCache(d *destination) {
	unused := d.cache.Reset(heap.Range{})
	if unused.End == 0 {
		return // there was no cache
	}
	r := s.gc.regions.at(d.cacheStart)
	r.addSurvivors(unused.Start - d.cacheStart)
	if unused.Size() >= minReusableBytes && d.age >= s.gc.settings.NurseryAge {
		r.free.Add(unused)
	} else {
		*d.discarded += unused.Size()
	}
	s.gc.hooks.CacheCleared.Fire(hooks.CacheCleared{
		SubSpace:  hooks.SubSpaceOld,
		CacheBase: vm.Address(d.cacheStart), CacheAlloc: vm.Address(unused.Start), CacheTop: vm.Address(unused.End),
	})
}

func (s *survivorSpace) close() {
	for age := range s.byAge {
		if d := &s.byAge[age]; d.cache != nil {
			s.retireCache(d)
			d.cache.Close()
			d.single.Close()
		}
	}
}
