package balanced

import (
	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// greyObject is a survivor that has yet to be scanned, and the length of the path that reached it.
type greyObject struct {
	object heap.Ref
	depth  uint32
}

// copyForward is the trace of one partial collection. It follows references only into the
// collection set, and lists those that it sees between regions.
type copyForward struct {
	gc        *collector
	heap      *heap.Heap // gc.heap, one load nearer to the inner loop
	trace     *vm.Trace
	survivors survivorSpace
	stats     *hooks.CopyForwardStats

	// The grey objects are on stack if they are copies, and otherwise in the work packets of inPlace.
	stack   []greyObject
	inPlace *mark.Marker
	// copiedReferences is the copies of java.lang.ref objects. They have left the collection set, but
	// their referents are still to be judged.
	copiedReferences heap.RefSet

	// depth is that of the objects now being found. The greatest since time was last charged is the
	// chain that the GC threads cannot share.
	depth, greatestDepth uint32
	// rootCost is the cost so far of the roots and the cards. chargedCost is the part of the whole
	// cost that virtual time has passed for.
	rootCost, chargedCost vm.Cost
	setBytes              uint64 // the size of the collection set
	// These count the survivors that lay far from those before them.
	farCopied, farMarked uint64
}

func newCopyForward(c *collector, set []*region, stats *hooks.CopyForwardStats) *copyForward {
	return &copyForward{
		gc: c, heap: c.heap, stats: stats, setBytes: c.regions.bytes(len(set)), inPlace: c.inPlaceMarker,
		survivors: newSurvivorSpace(c, set, stats),
		trace:     c.vm.NewTrace(vm.Trace{Unload: c.settings.PartialUnloading}),
	}
}

// run traces from the roots and the dirty cards.
//
// Upstream: MM_CopyForwardScheme::workThreadGarbageCollect.
func (f *copyForward) run() {
	c := f.gc
	f.stack = c.spareStack[:0]
	f.inPlace.Begin(f.trace)
	f.chargeStart()

	// The cards are read before anything is copied, since copies may land among their objects.
	onCards, cardCost := c.cards.clean(forPartial, func(r *region) bool { return !r.inCollectionSet() })
	rootCost := f.trace.Roots(f.visit)
	f.rootCost += cardCost + rootCost
	f.drainCopies()
	f.scanCardObjects(onCards)
	f.drain()
	f.charge()

	f.stats.References, _ = f.trace.Finish(vm.Tracer{
		Survivor: f.survivor, Keep: f.visit, Collects: f.collects, Rewritten: c.cards.listReferences,
		Drain: func() bool {
			f.drain()
			f.charge()
			return true
		},
	})
	f.survivors.close()
	c.spareStack = f.stack
}

func (f *copyForward) scanCardObjects(onCards []heap.Ref) {
	for _, o := range onCards {
		size := bytesOnCard(f.heap, o)
		f.stats.CardCleaned.Objects += f.heap.Weight(o)
		f.stats.CardCleaned.Bytes += size
		f.rootCost += f.gc.vm.Costs.CardByte.Times(size)
		f.gc.vm.Inspect(o, vm.InspectCard)
		f.scan(o, 0)
		f.drainCopies()
	}
}

// visit returns where an object is from now on, copying or marking it if it is in the collection set.
//
// Upstream: MM_CopyForwardScheme::copy.
func (f *copyForward) visit(o heap.Ref) heap.Ref {
	h := f.heap
	if h.Is(o, heap.Forwarded) {
		return h.Forwardee(o)
	}
	r := f.regionOf(o)
	if !r.inCollectionSet() || h.Is(o, partialMarkBit) {
		return o
	}
	size := h.Footprint(o)
	r.survived += size
	if r.fate == evacuated && (!f.stats.Aborted || f.depth == 0) {
		return f.copy(o, r, size)
	}
	f.markInPlace(o)
	return o
}

func (f *copyForward) regionOf(o heap.Ref) *region { return f.gc.regions.at(f.heap.Address(o)) }

// copy moves an object to a region of its own age. If there is no room, it is marked in place.
func (f *copyForward) copy(o heap.Ref, from *region, size uint64) heap.Ref {
	to := &f.survivors.byAge[from.age]
	weight := f.heap.Weight(o)
	resizable := weight > 1 && size < heap.LargeObjectSize && !f.heap.Is(o, heap.Split)
	if resizable {
		size = f.survivors.fit(to, weight, size)
	}
	buffer := to.cache
	if buffer.Room() < size {
		buffer = f.survivors.refill(to, size)
		if buffer == nil {
			f.abort(size)
			f.markInPlace(o)
			return o
		}
	}
	to.copiedBytes += size
	counts := &f.stats.Other
	if from.eden {
		counts = &f.stats.Eden
	}
	counts.Objects += weight
	counts.Bytes += size
	f.farCopied += f.gc.vm.ReachMany(f.heap.Address(o), weight)

	if resizable {
		f.gc.bytesOwed += int64(f.heap.Size(o)) - int64(size)
		f.heap.Resize(o, size)
	}
	o = buffer.Copy(o)
	f.heap.Set(o, heap.Old)
	if f.heap.Is(o, globalMarkBit|heap.Reference) {
		f.noteFlaggedCopy(o)
	}
	if f.heap.NumSlots(o) > 0 {
		f.stack = append(f.stack, greyObject{o, f.depth})
	} else {
		f.heap.Scanned(o)
	}
	return o
}

// noteFlaggedCopy does the extra work for the copy of a java.lang.ref object, or of one that the
// global mark has reached.
func (f *copyForward) noteFlaggedCopy(o heap.Ref) {
	if f.heap.Is(o, heap.Reference) {
		f.copiedReferences.Add(o)
	}
	// A store may have dirtied the card that it left, so the global mark must look at it again.
	if f.heap.Is(o, globalMarkBit) {
		f.gc.cards.dirtyFor(forGlobalMark, f.heap.Address(o))
	}
}

// markInPlace leaves a survivor where it is, and puts it in a work packet.
func (f *copyForward) markInPlace(o heap.Ref) {
	f.heap.Set(o, heap.Old)
	if f.heap.NumSlots(o) > 0 {
		f.inPlace.Push(o, f.depth)
		return
	}
	f.heap.Mark(o, partialMarkBit)
	f.scanInPlace(o)
}

// scanInPlace scans an object that was marked in place, and counts it. After an overflow of the work
// packets, it can get an object more than once.
//
// Upstream: MM_CopyForwardScheme::updateScanStats.
func (f *copyForward) scanInPlace(o heap.Ref) {
	traced := &f.stats.TracedOther
	if f.regionOf(o).eden {
		traced = &f.stats.TracedEden
	}
	weight := f.heap.Weight(o)
	traced.Objects += weight
	traced.Bytes += f.heap.Footprint(o)
	f.farMarked += f.gc.vm.ReachMany(f.heap.Address(o), weight)
	f.scan(o, f.trace.FirstSlot(o))
	f.heap.Scanned(o)
}

// abort gives up on emptying the regions. Nothing is undone. Upstream goes on through the roots and
// the cards, so what those point at is still copied if its age has room. The rest is marked where it lies.
//
// Upstream: MM_CopyForwardScheme::raiseAbortFlag.
func (f *copyForward) abort(size uint64) {
	if f.stats.Aborted {
		return
	}
	f.charge()
	f.stats.Aborted = true
	f.gc.vm.Explain(vm.Decide(methodTopic, "abort",
		"After {copied} of copying, no region has room for a survivor of {size} and the heap cannot grow, "+
			"so most of the rest are marked in place.",
		vm.Bytes("copied", totalCopied(f.stats).Bytes), vm.Bytes("size", size)))
	f.gc.hooks.CopyForwardAbort.Fire(hooks.CopyForwardAbort{})
}

// drain scans until no grey object is left.
//
// Upstream: MM_CopyForwardScheme::completeScan.
func (f *copyForward) drain() {
	for more := true; more; {
		f.drainCopies()
		for o := f.inPlace.Pop(); o != heap.Null; o = f.inPlace.Pop() {
			f.descendFrom(f.inPlace.Depth())
			f.scanInPlace(o)
			f.drainCopies()
		}
		more = f.gc.rescanOverflowed(partialMarkBit, f.scanInPlace)
	}
}

// descendFrom notes that the objects now being found lie below one at that depth.
func (f *copyForward) descendFrom(depth uint32) {
	f.depth = depth + 1
	f.greatestDepth = max(f.greatestDepth, f.depth)
}

// drainCopies scans depth first, which keeps a structure's objects together and so the card lists short.
func (f *copyForward) drainCopies() {
	for len(f.stack) > 0 {
		last := len(f.stack) - 1
		next := f.stack[last]
		f.stack = f.stack[:last]
		f.descendFrom(next.depth)
		f.scan(next.object, f.trace.FirstSlot(next.object))
		f.heap.Scanned(next.object)
	}
	f.depth = 0
}

// scan visits what the object points at, from firstSlot on.
func (f *copyForward) scan(o heap.Ref, firstSlot int) {
	h := f.heap
	from := h.Address(o)
	for i, n := firstSlot, h.NumSlots(o); i < n; i++ {
		if to := h.Slot(o, i); to != heap.Null {
			to = f.visit(to)
			h.SetSlot(o, i, to)
			f.gc.lists.remember(from, h.Address(to))
		}
	}
}

// survivor is where an object is now, or Null if it is in the collection set and was not reached.
func (f *copyForward) survivor(o heap.Ref) heap.Ref {
	switch {
	case f.heap.Is(o, heap.Forwarded):
		return f.heap.Forwardee(o)
	case f.heap.Is(o, partialMarkBit) || !f.regionOf(o).inCollectionSet():
		return o
	}
	return heap.Null
}

// collects reports whether this trace decides the object's life.
func (f *copyForward) collects(o heap.Ref) bool {
	return f.regionOf(o).inCollectionSet() || f.copiedReferences.Has(o)
}

// totalCopied is the survivors that were copied, from eden and from other regions.
func totalCopied(s *hooks.CopyForwardStats) heap.Tally {
	return heap.Tally{Objects: s.Eden.Objects + s.Other.Objects, Bytes: s.Eden.Bytes + s.Other.Bytes}
}

// totalMarked is the survivors that were marked in place.
func totalMarked(s *hooks.CopyForwardStats) heap.Tally {
	eden, other := s.TracedEden, s.TracedOther
	return heap.Tally{Objects: eden.Objects + other.Objects, Bytes: eden.Bytes + other.Bytes}
}
