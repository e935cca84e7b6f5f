package scavenge

import (
	"math"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/price"
	"github.com/heapsim/heapsim/vm"
)

const unlimited = math.MaxUint64

// copier moves the reachable objects out of evacuate space. It stands for all of the GC threads.
type copier struct {
	vm         *vm.VM
	heap       *heap.Heap
	concurrent bool

	// These are set as a scavenge begins.
	evacuate heap.Range
	// The nursery is the addresses from nurseryStart up. Null has address 0, so it counts as tenured.
	nurseryStart heap.Address
	tenuredAges  ageMask
	trace        *vm.Trace

	survivor, tenure destination
	caches           cachePool
	discardThreshold uint64
	unscanned        scanQueue
	promoted         promoted
	backedOut        bool

	// The destinations and the queue have one lane's caches, and parked has the other's.
	parked lane
	// reported is the bytes flipped in this concurrent phase that all threads know of, and unreported
	// those that only this lane does.
	reported, unreported uint64

	remembered *rememberedSet
	overflow   rememberedOverflow
	// oldToOld is told of each tenured object that may have gained a tenured target unnoticed.
	oldToOld func(heap.Ref)

	done, charged work
	scanLimit     uint64 // drain stops when done.scanned reaches it
}

// promoted is what a scavenge has copied to tenure, in the caches that it has closed.
type promoted struct {
	ranges   []heap.Range
	loaBytes uint64
}

// rememberedOverflow is what events say of the remembered set's overflow.
type rememberedOverflow struct {
	atStart bool // it had overflowed as the scavenge began
	caused  bool // it had not, but did in this increment
}

// begin gets ready to empty the nursery's allocate space.
func (cp *copier) begin(n *nursery, tenuredAges ageMask) {
	cp.evacuate = n.allocate.Range
	cp.nurseryStart = n.extent().Start
	cp.tenuredAges = tenuredAges
	cp.trace = cp.vm.NewTrace(vm.Trace{Code: cp.vm.Escalate(hooks.GCDefault), Young: true})
	cp.survivor.begin()
	cp.tenure.begin()
	cp.promoted = promoted{ranges: cp.promoted.ranges[:0]}
	cp.overflow.atStart = cp.remembered.overflowed
	cp.done = work{copied: price.Traced{SpaceBytes: cp.evacuate.Size()}}
	cp.charged = cp.done
}

// takeStats returns the copier's figures for the increment that is ending, and clears them.
func (cp *copier) takeStats() hooks.ScavengeStats {
	stats := hooks.ScavengeStats{
		ScanCacheOverflow:           cp.caches.overflowed,
		RememberedSetOverflow:       cp.overflow.atStart,
		CausedRememberedSetOverflow: cp.overflow.caused,
	}
	stats.Flipped, stats.FailedFlip = cp.survivor.takeCounts()
	stats.Tenured, stats.FailedTenure = cp.tenure.takeCounts()
	cp.caches.overflowed = false
	cp.overflow.caused = false
	return stats
}

// forward returns where an object is to be found from now on, and copies it if need be.
func (cp *copier) forward(o heap.Ref) heap.Ref {
	switch {
	case !cp.evacuate.Contains(cp.heap.Address(o)):
		return o
	case cp.heap.Is(o, heap.Forwarded):
		return cp.heap.Forwardee(o)
	}
	o, _ = cp.copy(o)
	return o
}

// survivorOf is where an object is now, or Null if it is in evacuate space and was not copied.
func (cp *copier) survivorOf(o heap.Ref) heap.Ref {
	if cp.heap.Is(o, heap.Forwarded) || !cp.evacuate.Contains(cp.heap.Address(o)) {
		return cp.heap.Resolve(o)
	}
	return heap.Null
}

// copy moves an object, and returns the copy and its cache. If the object fits nowhere, it returns
// the object and nil.
//
// Upstream: MM_Scavenger::copyForVariant.
func (cp *copier) copy(o heap.Ref) (heap.Ref, *cache) {
	h := cp.heap
	age, weight, size := h.Age(o), h.Weight(o), h.Size(o)
	d := &cp.survivor
	if cp.tenuredAges.has(age) {
		d = &cp.tenure
	}
	if size > d.buffer.Room() || cp.backedOut {
		d = cp.findRoom(d, weight, size)
		if d == nil {
			return o, nil
		}
	}
	cp.done.copied.Far += cp.vm.ReachMany(h.Address(o), weight)
	moved := d.buffer.Copy(o)
	h.Set(moved, d.flags)
	h.SetAge(moved, min(age+1, d.oldestAge))
	c := d.cache
	c.objects = append(c.objects, moved)
	c.top += size
	d.copied.Objects += weight
	d.copied.Bytes += size
	d.bytesByAge[age+1] += size
	cp.done.copied.AddMany(weight, size)
	cp.done.copies++
	return moved, c
}

// findRoom tries the destination that an object's age calls for, and then the other. If neither has
// room, the scavenge backs out.
func (cp *copier) findRoom(wanted *destination, weight, size uint64) *destination {
	if cp.backedOut {
		return nil
	}
	other := &cp.survivor
	if wanted == other {
		other = &cp.tenure
	}
	for _, d := range [...]*destination{wanted, other} {
		reserved := cp.reserve(d, weight, size)
		if reserved {
			return d
		}
	}
	cp.vm.Explain(vm.Decide("back-out", "back out",
		"The scavenge gives up after copying {copied}: an object of {size} fits neither in survivor space nor in tenure.",
		vm.Bytes("size", size), vm.Bytes("copied", cp.done.copied.Bytes)))
	cp.setBackedOut(true)
	return nil
}

func (cp *copier) setBackedOut(backedOut bool) {
	if cp.backedOut != backedOut {
		cp.backedOut = backedOut
		cp.vm.Hooks.ScavengerBackOut.Fire(hooks.ScavengerBackOut{Value: hooks.Flag(backedOut)})
	}
}

// drain scans up to that many copies, and reports whether none is left.
func (cp *copier) drain(most uint64) (finished bool) {
	cp.scanLimit = cp.done.scanned + min(most, unlimited-cp.done.scanned)
	for cp.done.scanned < cp.scanLimit {
		c := cp.nextCache()
		if c == nil {
			return true
		}
		for c != nil {
			c = cp.scan(c)
		}
	}
	return false
}

// scan forwards the slots of a cache's copies. It is hierarchical: if a slot's target is copied to
// another cache that should be scanned first, it stops and returns that cache. Children so tend to
// land beside their parents.
//
// This is the scavenger's inner loop, which is why it is in one piece.
//
// Upstream: MM_Scavenger::incrementalScanCacheBySlot.
func (cp *copier) scan(c *cache) (next *cache) {
	h := cp.heap
	evacuateStart, evacuateSize := cp.evacuate.Start, cp.evacuate.Size()
	c.scanning = true
	for ; c.next < len(c.objects); c.next++ {
		o := c.objects[c.next]
		slot, refersToNursery := c.slot, c.refersToNursery
		if slot == 0 { // otherwise its scan was interrupted, and goes on
			if cp.done.scanned == cp.scanLimit {
				cp.interrupt(c)
				return nil
			}
			cp.done.startScan()
			slot = cp.trace.FirstSlot(o)
			refersToNursery = false
		}
		for slots := h.NumSlots(o); slot < slots; slot++ {
			target := h.Slot(o, slot)
			// An address under evacuate space wraps round, so one comparison tests both ends.
			if a := h.Address(target); a-evacuateStart >= evacuateSize {
				refersToNursery = refersToNursery || a >= cp.nurseryStart
				continue
			}
			var copiedInto *cache
			if h.Is(target, heap.Forwarded) {
				target = h.Forwardee(target)
			} else {
				target, copiedInto = cp.copy(target)
			}
			h.SetSlot(o, slot, target)
			refersToNursery = refersToNursery || !h.Is(target, heap.Old)
			if copiedInto != c && copiedInto != nil && cp.shouldSwitch(c, copiedInto, o, slot) {
				c.slot = slot + 1
				c.refersToNursery = refersToNursery
				cp.interrupt(c)
				return copiedInto
			}
		}
		c.slot = 0
		h.Scanned(o)
		if (refersToNursery || cp.concurrent) && h.Is(o, heap.Old) {
			cp.scannedTenured(o, refersToNursery)
		}
	}
	c.scanning = false
	if !c.copying {
		cp.caches.put(c)
	}
	return nil
}

// shouldSwitch reports whether the scan of one cache, which is at a slot of o, should go over to the
// cache that was just copied into. It should if the first is no longer copied into, or if the second
// has less left to scan.
//
// Upstream: MM_Scavenger::aliasToCopyCache.
func (cp *copier) shouldSwitch(from, to *cache, o heap.Ref, slot int) bool {
	if !from.copying {
		return true
	}
	slotSize := min(heap.SlotSize, cp.heap.Size(o)/uint64(cp.heap.NumSlots(o))) // less if compressed
	slotAddress := cp.heap.Address(o) + heap.HeaderSize + slotSize*uint64(slot)
	return to.top-to.scanAddress(cp.heap)-heap.MinObjectSize < from.top-slotAddress
}

// scannedTenured keeps both collectors' invariants for a copy in tenure.
func (cp *copier) scannedTenured(o heap.Ref, refersToNursery bool) {
	switch {
	case !refersToNursery:
		// Concurrent mark may have seen this copy while its slots still led to evacuate space.
		cp.oldToOld(o)
	case !cp.heap.Is(o, heap.Remembered):
		cp.heap.Set(o, heap.Remembered)
		cp.listRemembered(o)
	}
}

// listRemembered adds an object that is flagged Remembered to the set.
func (cp *copier) listRemembered(o heap.Ref) {
	listed := cp.remembered.add(&cp.remembered.collector, o)
	if !listed && !cp.overflow.atStart {
		cp.overflow.caused = true
	}
}

// scanRemembered forwards a tenured object's slots, and reports whether it still refers to the nursery.
func (cp *copier) scanRemembered(o heap.Ref) (refersToNursery bool) {
	cp.vm.Inspect(o, vm.InspectRemembered)
	h := cp.heap
	slots := h.NumSlots(o)
	for slot := range slots {
		if target := h.Slot(o, slot); h.Address(target) >= cp.nurseryStart {
			target = cp.forward(target)
			h.SetSlot(o, slot, target)
			refersToNursery = refersToNursery || !h.Is(target, heap.Old)
		}
	}
	cp.done.addRemembered(h.Weight(o), slots)
	return refersToNursery
}
