package scavenge

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

const (
	// Bounds on a copy cache's size. Larger caches are taken less often, and waste more at the end.
	minCacheSize, maxCacheSize = 8 << 10, 128 << 10
	// smallObject is the largest object for which a new cache is taken. A larger one that does not
	// fit gets a cache of exactly its size, and a remainder of at least this much is kept for later.
	smallObject = 768
)

// A cache is a stretch of survivor space or tenure that objects are copied into. It is also the
// queue of those copies, which have yet to be scanned.
type cache struct {
	extent  heap.Range
	top     heap.Address // of the copies
	objects []heap.Ref
	// The scan has reached a slot of objects[next]. If that is not slot 0, young says whether an
	// earlier one refers to the nursery.
	next, slot int
	young      bool

	inLOA    bool
	copying  bool // a destination holds it, or it is waiting to be joined with its neighbour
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

// destination is survivor space or tenure, as a scavenge sees it.
type destination struct {
	buffer *heap.Buffer
	cache  *cache
	// flags go on each copy, and ageing is 1 if it is to grow older and 0 if it no longer has an age.
	flags  heap.Flags
	ageing int
	byAge  *[MaxAge + 2]uint64

	space hooks.SubSpace
	// take gets size bytes, or unless whole is set at most that many.
	take           func(size uint64, whole bool) (r heap.Range, inLOA, ok bool)
	remainder      heap.Range
	remainderInLOA bool
	refused        uint64 // the smallest size that did not fit in this cycle

	copied        hooks.CopyCounts
	failed        hooks.Volume
	largestFailed uint64
}

// cachePool hands out caches. Upstream makes a number of them in advance, and reports an overflow
// when it has to make more.
type cachePool struct {
	idle              []*cache
	inUse, made, step uint64
	overflowed        bool
	minSize, maxSize  uint64
}

func newCachePool(maxNursery, tlhMinimum uint64) cachePool {
	const cachesPerStretch = 5
	p := cachePool{minSize: exact.RoundUp(minCacheSize, tlhMinimum), maxSize: exact.RoundUp(maxCacheSize, tlhMinimum)}
	covered := min(max(maxNursery/16, 32<<20), maxNursery, 256<<20)
	p.step = cachesPerStretch * max(1, covered/(p.minSize+p.maxSize))
	p.made = p.step
	return p
}

func (p *cachePool) get() *cache {
	if p.inUse++; p.inUse > p.made {
		p.made, p.overflowed = p.made+p.step, true
	}
	if len(p.idle) == 0 {
		return new(cache)
	}
	return pop(&p.idle)
}

func (p *cachePool) put(c *cache) {
	p.inUse--
	p.idle = append(p.idle, c)
}

// size is the size for a new cache: smaller while there are too few queued to feed every thread.
func (p *cachePool) size(queued, threads int) uint64 {
	if queued >= threads {
		return p.maxSize
	}
	return exact.RoundUp(p.minSize+(p.maxSize-p.minSize)/uint64(threads)*uint64(queued+1), heap.Alignment)
}

func pop(stack *[]*cache) *cache {
	last := len(*stack) - 1
	c := (*stack)[last]
	*stack = (*stack)[:last]
	return c
}

// reserve makes room for size bytes in the destination's cache, or counts a failure.
func (k *copier) reserve(d *destination, size uint64) bool {
	if size <= d.buffer.Room() {
		return true
	}
	extent, inLOA, ok := k.obtain(d, size)
	if !ok {
		d.refused = min(d.refused, size)
		d.failed.Objects++
		d.failed.Bytes += size
		d.largestFailed = max(d.largestFailed, size)
		return false
	}
	if d.cache != nil {
		k.retire(d)
	}
	c := k.caches.get()
	*c = cache{extent: extent, top: extent.Start, objects: c.objects[:0], inLOA: inLOA, copying: true}
	d.cache = c
	d.buffer.Reset(extent)
	return true
}

func (k *copier) obtain(d *destination, size uint64) (r heap.Range, inLOA, ok bool) {
	switch {
	case size >= d.refused:
		return heap.Range{}, false, false
	case size <= d.remainder.Size():
		r, d.remainder = d.remainder, heap.Range{}
		return r, d.remainderInLOA, true
	case size > k.smallObject:
		return d.take(size, true)
	default:
		return d.take(k.caches.size(len(k.queued), k.vm.GCThreads()), false)
	}
}

// closeCache ends copying into the destination's cache, and reports whether a remainder was kept.
func (k *copier) closeCache(d *destination) (c *cache, kept bool) {
	c, d.cache = d.cache, nil
	rest := d.buffer.Reset(heap.Range{})
	if kept = rest.Size() >= k.smallObject; kept {
		d.remainder, d.remainderInLOA = rest, c.inLOA
	} else {
		d.copied.DiscardedBytes += rest.Size()
	}
	if d == &k.tenure {
		used := heap.Range{Start: c.extent.Start, End: c.top}
		k.promoted = append(k.promoted, used)
		if c.inLOA {
			k.promotedToLOA += used.Size()
		}
	}
	if cleared := &k.vm.Hooks.CacheCleared; cleared.Hooked() {
		e := hooks.CacheCleared{CacheBase: vm.Address(c.extent.Start), CacheAlloc: vm.Address(c.top), CacheTop: vm.Address(c.extent.End)}
		if !rest.Empty() {
			e.SubSpace = d.space
		}
		cleared.Fire(e)
	}
	return c, kept
}

// retire closes a full cache and queues its copies. A cache that was cut short by a large object
// waits aside, so that its remainder can be joined to it again.
func (k *copier) retire(d *destination) {
	c, cutShort := k.closeCache(d)
	aside := k.awaitingRemainder
	switch {
	case c.scanning:
		c.copying = false
	case aside != nil && c.slot == 0 && c.scanAddress(k.heap) == aside.top:
		aside.objects, aside.top = append(aside.objects, c.objects[c.next:]...), c.top
		k.caches.put(c)
		if !cutShort {
			k.awaitingRemainder = nil
			k.enqueue(aside)
		}
	case aside == nil && cutShort && c.hasWork():
		k.awaitingRemainder = c
	default:
		k.enqueue(c)
	}
}

func (k *copier) enqueue(c *cache) {
	if c.copying = false; c.hasWork() {
		k.queued = append(k.queued, c)
	} else {
		k.caches.put(c)
	}
}

// nextCache is the cache to scan next, or nil. The newest copies come first.
func (k *copier) nextCache() (c *cache) {
	switch {
	case k.survivor.cache.hasWork():
		c = k.survivor.cache
	case k.tenure.cache.hasWork():
		c = k.tenure.cache
	case k.interrupted != nil:
		c, k.interrupted = k.interrupted, nil
	case k.awaitingRemainder != nil:
		c, k.awaitingRemainder = k.awaitingRemainder, nil
		c.copying = false
	case len(k.queued) > 0 && (!k.backedOut || k.concurrent):
		c = pop(&k.queued)
	}
	return c
}

// putAside stops scanning a cache that has work left.
func (k *copier) putAside(c *cache) {
	c.scanning = false
	switch {
	case c.copying: // nextCache finds it in its destination
	case k.interrupted == nil:
		k.interrupted = c
	default:
		k.queued = append(k.queued, c)
	}
}

// releaseCaches ends an increment. Tenure's remainder is kept, even for the next scavenge.
func (k *copier) releaseCaches() {
	release := func(held **cache) {
		if *held != nil {
			k.enqueue(*held)
			*held = nil
		}
	}
	release(&k.interrupted)
	for _, d := range [...]*destination{&k.survivor, &k.tenure} {
		if d.cache != nil {
			c, _ := k.closeCache(d)
			k.enqueue(c)
		}
	}
	release(&k.awaitingRemainder)
	k.survivor.copied.DiscardedBytes += k.survivor.remainder.Size()
	k.survivor.remainder, k.tenure.remainderInLOA = heap.Range{}, false
}
