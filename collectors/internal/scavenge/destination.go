package scavenge

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// discardThreshold is the most bytes that a cache may waste at its end (tlhSurvivorDiscardThreshold
// and tlhTenureDiscardThreshold). A larger object that does not fit gets a cache of exactly its size,
// and a remainder of at least this much is kept for later.
const discardThreshold = 768

// destination is survivor space or tenure, as a scavenge sees it.
type destination struct {
	space hooks.SubSpace
	take  func(size uint64, how fit) (grant, bool)

	spout

	flags     heap.Flags // go on each copy
	oldestAge int        // that a copy can have; a tenured one has none

	// Of this scavenge.
	bytesByAge                    *bytesByAge
	smallestFailed, largestFailed uint64 // of the objects that did not fit
	// Of this increment.
	copied hooks.CopyCounts
	failed hooks.Volume
}

func (d *destination) begin() {
	d.smallestFailed = unlimited
	d.largestFailed = 0
}

func (d *destination) countFailure(weight, size uint64) {
	d.smallestFailed = min(d.smallestFailed, size)
	d.largestFailed = max(d.largestFailed, size)
	d.failed.Objects += weight
	d.failed.Bytes += size
}

func (d *destination) takeCounts() (hooks.CopyCounts, hooks.Volume) {
	copied, failed := d.copied, d.failed
	d.copied = hooks.CopyCounts{}
	d.failed = hooks.Volume{}
	return copied, failed
}

// reserve makes room for a record in the destination's cache, or counts a failure.
//
// Upstream: MM_Scavenger::reserveMemoryForAllocateInSemiSpace.
// Upstream: MM_Scavenger::reserveMemoryForAllocateInTenureSpace.
func (cp *copier) reserve(d *destination, weight, size uint64) bool {
	if size <= d.buffer.Room() {
		return true
	}
	extent, ok := cp.obtain(d, size)
	if !ok {
		d.countFailure(weight, size)
		return false
	}
	if d.cache != nil {
		cp.retire(d)
	}
	d.cache = cp.caches.get(extent)
	d.buffer.Reset(extent.Range)
	return true
}

// obtain gets the memory for a new cache whose first object has that size.
func (cp *copier) obtain(d *destination, size uint64) (grant, bool) {
	switch {
	case size >= d.smallestFailed:
		return grant{}, false
	case size <= d.remainder.Size():
		remainder := d.remainder
		d.remainder = grant{}
		return remainder, true
	case size > cp.discardThreshold:
		return d.take(size, exactly)
	}
	cache, ok := d.take(cp.caches.size(len(cp.unscanned.queued), cp.vm.GCThreads()), upTo)
	if ok && cache.Size() < size { // the end of survivor space, which can be too short for a scaled record
		d.copied.DiscardedBytes += cache.Size()
		return grant{}, false
	}
	return cache, ok
}

// closeCache ends copying into the destination's cache, and reports whether a remainder was kept.
//
// Upstream: MM_Scavenger::clearCache.
func (cp *copier) closeCache(d *destination) (c *cache, keptRemainder bool) {
	c = d.cache
	d.cache = nil
	rest := d.buffer.Reset(heap.Range{})
	keptRemainder = rest.Size() >= cp.discardThreshold
	if keptRemainder {
		d.remainder = grant{Range: rest, inLOA: c.extent.inLOA}
	} else {
		d.copied.DiscardedBytes += rest.Size()
	}
	if d == &cp.tenure {
		used := heap.Range{Start: c.extent.Start, End: c.top}
		cp.promoted.ranges = append(cp.promoted.ranges, used)
		if c.extent.inLOA {
			cp.promoted.loaBytes += used.Size()
		}
	} else {
		cp.report(c.top - c.extent.Start)
	}
	if cleared := &cp.vm.Hooks.CacheCleared; cleared.Hooked() {
		e := hooks.CacheCleared{
			CacheBase: vm.Address(c.extent.Start), CacheAlloc: vm.Address(c.top), CacheTop: vm.Address(c.extent.End),
		}
		if !rest.Empty() {
			e.SubSpace = d.space
		}
		cleared.Fire(e)
	}
	return c, keptRemainder
}
