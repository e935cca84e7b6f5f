package scavenge

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
)

// The bounds on a copy cache's size, in bytes (DEFAULT_SCAN_CACHE_MINIMUM_SIZE and
// DEFAULT_SCAN_CACHE_MAXIMUM_SIZE). Larger caches are taken less often, and waste more at the end.
const minCacheSize, maxCacheSize = 8 << 10, 128 << 10

// A cache is a stretch of survivor space or tenure that objects are copied into. It is also the
// queue of those copies, which have yet to be scanned.
type cache struct {
	extent  grant
	top     heap.Address // of the copies
	objects []heap.Ref

	// The scan has reached a slot of objects[next]. If that is not slot 0, refersToNursery says whether
	// an earlier one does.
	next, slot      int
	refersToNursery bool

	copying  bool // a destination holds it, or it waits for its remainder to be filled
	scanning bool
}

func (c *cache) hasWork() bool { return c != nil && c.next < len(c.objects) }

// scanAddress is where the unscanned copies begin.
func (c *cache) scanAddress(h *heap.Heap) heap.Address {
	if c.hasWork() {
		return h.Address(c.objects[c.next])
	}
	return c.top
}

// cacheStack is a list of caches, newest last.
type cacheStack []*cache

func (s *cacheStack) push(c *cache) { *s = append(*s, c) }

func (s *cacheStack) pop() *cache {
	last := len(*s) - 1
	c := (*s)[last]
	*s = (*s)[:last]
	return c
}

// cachePool hands out caches. Upstream makes them in batches, and reports an overflow when a scavenge
// has to make another batch.
type cachePool struct {
	idle               cacheStack
	inUse, made, batch uint64
	overflowed         bool
	minSize, maxSize   uint64 // bytes
}

// newCachePool makes batches that are enough for a part of the largest nursery.
//
// Upstream: MM_Scavenger::initialize and MM_Scavenger::calculateMaxCacheCount, which have the constants.
func newCachePool(maxNursery, smallestTLH, scale uint64) cachePool {
	const (
		coveredOneIn              = 16
		leastCovered, mostCovered = 32 << 20, 256 << 20 // bytes
		cachesPerPair             = 5                   // for the bytes of one smallest and one largest cache
	)
	minSize := exact.RoundUp(minCacheSize, smallestTLH)
	maxSize := exact.RoundUp(maxCacheSize, smallestTLH)
	covered := min(max(maxNursery/coveredOneIn, leastCovered), maxNursery, mostCovered)
	batch := cachesPerPair * max(1, covered/(minSize+maxSize))
	// A cache of a scaled heap holds as many records as the smallest holds objects.
	return cachePool{made: batch, batch: batch, minSize: minSize * scale, maxSize: max(minSize*scale, maxSize)}
}

// get returns an empty cache for copying into that memory.
func (p *cachePool) get(extent grant) *cache {
	p.inUse++
	if p.inUse > p.made {
		p.made += p.batch
		p.overflowed = true
	}
	if len(p.idle) == 0 {
		p.idle.push(new(cache))
	}
	c := p.idle.pop()
	*c = cache{extent: extent, top: extent.Start, objects: c.objects[:0], copying: true}
	return c
}

func (p *cachePool) put(c *cache) {
	p.inUse--
	p.idle.push(c)
}

// size is the size for a new cache: smaller while there are too few queued to feed every thread.
//
// Upstream: MM_Scavenger::calculateOptimumCopyScanCacheSize.
// Upstream: MM_Scavenger::calculateCopyScanCacheSizeForQueueLength.
func (p *cachePool) size(queued, threads int) uint64 {
	if queued >= threads {
		return p.maxSize
	}
	perThread := (p.maxSize - p.minSize) / uint64(threads)
	return exact.RoundUp(p.minSize+perThread*uint64(queued+1), heap.Alignment)
}
