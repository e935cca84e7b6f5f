package scavenge

import (
	"math"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

const (
	unlimited = math.MaxUint64
	// narrow is the most copies that wait to be scanned while a scavenge counts as following one
	// chain, such as a linked list, which more threads cannot speed up.
	narrow = 2
	// slotsPerRemembered is the size of the remembered objects on which their cost was measured.
	slotsPerRemembered = 64
)

// work counts what a copier has done, for the cost model.
type work struct {
	copied     heap.Tally
	scanned    uint64 // copies whose scan has begun
	chained    uint64 // those scanned while hardly any others waited
	remembered uint64 // in units of slotsPerRemembered
}

func (w *work) startScan() {
	if w.copied.Objects-w.scanned <= narrow {
		w.chained++
	}
	w.scanned++
}

// copier moves the reachable objects out of evacuate space. It stands for all of the GC threads.
type copier struct {
	heap *heap.Heap
	// The nursery is the addresses from nurseryStart up. Null has address 0, so it counts as tenured.
	evacuate         heap.Range
	nurseryStart     heap.Address
	tenured          ageMask
	survivor, tenure destination
	trace            *vm.Trace
	done, charged    work
	scanLimit        uint64 // of done.scanned

	vm          *vm.VM
	set         *rememberedSet
	concurrent  bool
	smallObject uint64
	// oldToOld is told of each tenured object that may have gained a tenured target unnoticed.
	oldToOld func(heap.Ref)

	caches cachePool
	// Unscanned copies are in the destinations' caches, or in these.
	interrupted, awaitingRemainder *cache
	queued                         []*cache

	promoted       []heap.Range // where this cycle's tenured copies lie
	promotedToLOA  uint64       // bytes
	backedOut      bool
	beganOverflown bool // the remembered set, in this cycle
	causedOverflow bool
}

// forward returns where an object is to be found from now on, and copies it if need be.
func (k *copier) forward(o heap.Ref) heap.Ref {
	switch {
	case !k.evacuate.Contains(k.heap.Address(o)):
		return o
	case k.heap.Is(o, heap.Forwarded):
		return k.heap.Forwardee(o)
	}
	o, _ = k.copy(o)
	return o
}

// survivorOf is where an object is now, or Null if it is in evacuate space and was not copied.
func (k *copier) survivorOf(o heap.Ref) heap.Ref {
	if k.heap.Is(o, heap.Forwarded) || !k.evacuate.Contains(k.heap.Address(o)) {
		return k.heap.Resolve(o)
	}
	return heap.Null
}

// copy moves an object, and returns the copy and its cache. If the object fits nowhere, it returns
// the object and nil.
func (k *copier) copy(o heap.Ref) (heap.Ref, *cache) {
	h := k.heap
	age, size := h.Age(o), h.Size(o)
	d := &k.survivor
	if k.tenured>>age&1 != 0 {
		d = &k.tenure
	}
	if size > d.buffer.Room() || k.backedOut {
		if d = k.findRoom(d, size); d == nil {
			return o, nil
		}
	}
	moved := d.buffer.Copy(o)
	h.Set(moved, d.flags)
	h.SetAge(moved, min(age+1, MaxAge)*d.ageing)
	c := d.cache
	c.objects = append(c.objects, moved)
	c.top += size
	d.copied.Objects++
	d.copied.Bytes += size
	d.byAge[age+1] += size
	k.done.copied.Add(size)
	return moved, c
}

// findRoom tries the destination that an object's age calls for, and then the other.
func (k *copier) findRoom(wanted *destination, size uint64) *destination {
	other := &k.survivor
	if wanted == other {
		other = &k.tenure
	}
	switch {
	case k.backedOut:
		return nil
	case k.reserve(wanted, size):
		return wanted
	case k.reserve(other, size):
		return other
	}
	k.vm.Explain(vm.Decide("back-out", "back out",
		"The scavenge gives up after copying {copied}: an object of {size} fits neither in survivor space nor in tenure.",
		vm.Bytes("size", size), vm.Bytes("copied", k.done.copied.Bytes)))
	k.setBackedOut(true)
	return nil
}

func (k *copier) setBackedOut(backedOut bool) {
	if k.backedOut != backedOut {
		k.backedOut = backedOut
		k.vm.Hooks.ScavengerBackOut.Fire(hooks.ScavengerBackOut{Value: hooks.Flag(backedOut)})
	}
}

// drain scans up to that many copies, and reports whether none is left.
func (k *copier) drain(most uint64) bool {
	k.scanLimit = k.done.scanned + min(most, unlimited-k.done.scanned)
	for k.done.scanned < k.scanLimit {
		c := k.nextCache()
		if c == nil {
			return true
		}
		for c != nil {
			c = k.scan(c)
		}
	}
	return false
}

// scan forwards the slots of a cache's copies. It is hierarchical: if a slot's target is copied to
// another cache whose own scan is nearer to its end, it stops and returns that cache. Children so
// tend to land beside their parents.
func (k *copier) scan(c *cache) *cache {
	h := k.heap
	evacuateStart, evacuateSize := k.evacuate.Start, k.evacuate.Size()
	c.scanning = true
	for ; c.next < len(c.objects); c.next++ {
		o, slot, young := c.objects[c.next], c.slot, c.young
		if slot == 0 {
			if k.done.scanned == k.scanLimit {
				k.putAside(c)
				return nil
			}
			k.done.startScan()
			slot, young = k.trace.FirstSlot(o), false
		}
		for slots := h.NumSlots(o); slot < slots; slot++ {
			target := h.Slot(o, slot)
			if a := h.Address(target); a-evacuateStart >= evacuateSize {
				young = young || a >= k.nurseryStart
				continue
			}
			var into *cache
			if h.Is(target, heap.Forwarded) {
				target = h.Forwardee(target)
			} else {
				target, into = k.copy(target)
			}
			h.SetSlot(o, slot, target)
			young = young || !h.Is(target, heap.Old)
			if into != c && into != nil && k.nearer(into, c, o, slot) {
				c.slot, c.young = slot+1, young
				k.putAside(c)
				return into
			}
		}
		c.slot = 0
		h.Scanned(o)
		if (young || k.concurrent) && h.Is(o, heap.Old) {
			k.scannedTenured(o, young)
		}
	}
	if c.scanning = false; !c.copying {
		k.caches.put(c)
	}
	return nil
}

// nearer reports whether the copy cache has less left to scan than c has from a slot of o on.
func (k *copier) nearer(into, c *cache, o heap.Ref, slot int) bool {
	if !c.copying {
		return true
	}
	slotAddress := k.heap.Address(o) + heap.HeaderSize + heap.SlotSize*uint64(slot)
	return into.top-into.scanAddress(k.heap)-heap.MinObjectSize < c.top-slotAddress
}

func (k *copier) scannedTenured(o heap.Ref, refersToNursery bool) {
	switch {
	case !refersToNursery:
		// Concurrent mark may have seen this copy while its slots still led to evacuate space.
		k.oldToOld(o)
	case !k.heap.Is(o, heap.Remembered):
		k.heap.Set(o, heap.Remembered)
		k.list(o)
	}
}

func (k *copier) list(o heap.Ref) {
	if !k.set.add(&k.set.collector, o) && !k.beganOverflown {
		k.causedOverflow = true
	}
}

// scanRemembered forwards a tenured object's slots, and reports whether it still refers to the nursery.
func (k *copier) scanRemembered(o heap.Ref) (young bool) {
	h := k.heap
	slots := h.NumSlots(o)
	for slot := range slots {
		if target := h.Slot(o, slot); h.Address(target) >= k.nurseryStart {
			target = k.forward(target)
			h.SetSlot(o, slot, target)
			young = young || !h.Is(target, heap.Old)
		}
	}
	k.done.remembered += uint64(slots+slotsPerRemembered-1) / slotsPerRemembered
	return young
}

// takeCost is the cost of the work since the last call, and the part that threads cannot share.
func (k *copier) takeCost() (all, chain vm.Cost) {
	costs, now, before := &k.vm.Costs, k.done, k.charged
	k.charged = now
	all = costs.ScavengeObject.Times(now.copied.Objects-before.copied.Objects) +
		costs.ScavengeByte.Times(now.copied.Bytes-before.copied.Bytes)
	if scanned := now.scanned - before.scanned; scanned > 0 {
		chain = (all / vm.Cost(scanned)).Times(now.chained - before.chained)
	}
	return all + costs.ScavengeRemembered.Times(now.remembered-before.remembered), chain
}
