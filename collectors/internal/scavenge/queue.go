package scavenge

// scanQueue has the caches with unscanned copies, apart from the two that are being copied into. The
// names in brackets are fields of upstream's MM_EnvironmentStandard.
type scanQueue struct {
	// interrupted is one that the scan left in order to follow a child (_deferredScanCache).
	interrupted *cache
	// cutShort is one that was closed with a remainder, because the next object was too large for it.
	// What is later copied into the remainder is joined to it again (_deferredCopyCache).
	cutShort *cache
	queued   cacheStack
}

// nextCache is the cache to scan next, or nil. The newest copies come first.
//
// Upstream: MM_Scavenger::getNextScanCacheFromThread.
func (cp *copier) nextCache() (c *cache) {
	q := &cp.unscanned
	willUndo := cp.backedOut && !cp.concurrent
	switch {
	case cp.survivor.cache.hasWork():
		c = cp.survivor.cache
	case cp.tenure.cache.hasWork():
		c = cp.tenure.cache
	case q.interrupted != nil:
		c = q.interrupted
		q.interrupted = nil
	case q.cutShort != nil:
		c = q.cutShort
		q.cutShort = nil
		c.copying = false
	case len(q.queued) > 0 && !willUndo:
		c = q.queued.pop()
	}
	return c
}

// interrupt stops scanning a cache that has work left.
func (cp *copier) interrupt(c *cache) {
	q := &cp.unscanned
	c.scanning = false
	switch {
	case c.copying: // nextCache finds it in its destination
	case q.interrupted == nil:
		q.interrupted = c
	default:
		q.queued.push(c)
	}
}

// retire closes a destination's cache to make way for a new one, and sees that its copies get scanned.
//
// Upstream: MM_Scavenger::releaseLocalCopyCache.
func (cp *copier) retire(d *destination) {
	q := &cp.unscanned
	c, keptRemainder := cp.closeCache(d)
	earlier := q.cutShort
	switch {
	case c.scanning: // the scan will finish it
		c.copying = false
	case earlier != nil && c.slot == 0 && c.scanAddress(cp.heap) == earlier.top: // it is that one's remainder
		earlier.objects = append(earlier.objects, c.objects[c.next:]...)
		earlier.top = c.top
		cp.caches.put(c)
		if !keptRemainder {
			q.cutShort = nil
			cp.enqueue(earlier)
		}
	case earlier == nil && keptRemainder && c.hasWork():
		q.cutShort = c
	default:
		cp.enqueue(c)
	}
}

// enqueue queues a closed cache for scanning, or frees it if it needs none.
func (cp *copier) enqueue(c *cache) {
	c.copying = false
	if c.hasWork() {
		cp.unscanned.queued.push(c)
	} else {
		cp.caches.put(c)
	}
}

// releaseCaches ends an increment. Tenure's remainder is kept, even for the next scavenge.
func (cp *copier) releaseCaches() {
	cp.queueCaches()
	cp.survivor.copied.DiscardedBytes += cp.survivor.remainder.Size()
	cp.survivor.remainder = grant{}
	cp.tenure.remainder.inLOA = false
}

// queueCaches queues every cache that the lane holds.
func (cp *copier) queueCaches() {
	q := &cp.unscanned
	if q.interrupted != nil {
		cp.enqueue(q.interrupted)
		q.interrupted = nil
	}
	for _, d := range [...]*destination{&cp.survivor, &cp.tenure} {
		if d.cache != nil {
			c, _ := cp.closeCache(d)
			cp.enqueue(c)
		}
	}
	if q.cutShort != nil {
		cp.enqueue(q.cutShort)
		q.cutShort = nil
	}
}

// dropQueued frees the queued caches unscanned, for a scavenge that is being undone.
func (cp *copier) dropQueued() {
	for len(cp.unscanned.queued) > 0 {
		cp.caches.put(cp.unscanned.queued.pop())
	}
}
