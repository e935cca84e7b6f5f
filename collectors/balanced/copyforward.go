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

	// The grey objects are on stack, or in marker if nothing is to be copied. Otherwise marker is nil.
	stack  []greyObject
	marker *mark.Marker
	// copiedReferences is the copies of java.lang.ref objects. They have left the collection set, but
	// their referents are still to be judged.
	copiedReferences heap.RefSet

	// depth is that of the objects now being found. The greatest since time was last charged is the
	// chain that the GC threads cannot share.
	depth, greatestDepth uint32
	// rootCost is the cost so far of the roots and the cards. chargedCost is the part of the whole
	// cost that virtual time has passed for.
	rootCost, chargedCost vm.Cost
	far                   uint64 // survivors that lay far from those before them
}

func newCopyForward(c *collector, set []*region, stats *hooks.CopyForwardStats) *copyForward {
	return &copyForward{
		gc: c, heap: c.heap, stats: stats,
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
	f.chargeStart()

	// The cards are read before anything is copied, since copies may land among their objects.
	onCards, cardCost := c.cards.clean(forPartial, func(r *region) bool { return !r.inCollectionSet() })
	rootCost := f.trace.Roots(f.visit)
	f.rootCost += cardCost + rootCost
	f.drain()
	f.scanCardObjects(onCards)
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
		size := f.heap.Size(o)
		f.stats.CardCleaned.Objects++
		f.stats.CardCleaned.Bytes += size
		f.rootCost += f.gc.vm.Costs.CardByte.Times(size)
		f.scan(o, 0)
		f.drain()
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
	if f.marker != nil {
		return f.marker.Mark(o)
	}
	size := h.Footprint(o)
	r.survived += size
	f.far += f.gc.vm.Reach(h.Address(o))
	if r.fate == evacuated && !f.stats.Aborted {
		o = f.copy(o, r, size)
	} else {
		f.markInPlace(o, r, size)
	}
	h.Set(o, heap.Old)
	if h.NumSlots(o) > 0 {
		f.stack = append(f.stack, greyObject{o, f.depth})
	} else {
		h.Scanned(o)
	}
	return o
}

func (f *copyForward) regionOf(o heap.Ref) *region { return f.gc.regions.at(f.heap.Address(o)) }

// copy moves an object to a region of its own age. If there is no room, it aborts the copying.
func (f *copyForward) copy(o heap.Ref, from *region, size uint64) heap.Ref {
	to := &f.survivors.byAge[from.age]
	buffer := to.cache
	if buffer.Room() < size {
		buffer = f.survivors.refill(to, size)
		if buffer == nil {
			f.abort(size)
			f.markInPlace(o, from, size)
			return o
		}
	}
	to.copiedBytes += size
	to.counts.Objects++
	to.counts.Bytes += size
	o = buffer.Copy(o)
	if f.heap.Is(o, globalMarkBit|heap.Reference) {
		f.noteFlaggedCopy(o)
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

func (f *copyForward) markInPlace(o heap.Ref, r *region, size uint64) {
	f.heap.Mark(o, partialMarkBit)
	traced := &f.stats.TracedOther
	if r.isEden() {
		traced = &f.stats.TracedEden
	}
	traced.Objects++
	traced.Bytes += size
}

// useMarker hands a trace that copies nothing to a marker, whose work packets can overflow.
func (f *copyForward) useMarker() {
	f.marker = mark.New(f.gc.vm, mark.Config{
		Bit: partialMarkBit, OverflowBit: heap.SpareB, Packets: f.gc.settings.MarkPhase.WorkPackets,
		AfterScan: f.afterMarkerScan,
	})
	f.marker.Scope = f.collects
	f.marker.Begin(f.trace)
}

// afterMarkerScan does for the marker's objects what visit and scan do for the others.
func (f *copyForward) afterMarkerScan(o heap.Ref) {
	r := f.regionOf(o)
	size := f.heap.Footprint(o)
	r.survived += size
	f.markInPlace(o, r, size)
	f.heap.Set(o, heap.Old)
	f.gc.cards.listReferences(o)
}

// abort stops the copying. Nothing is undone: the remaining survivors are marked where they lie.
//
// Upstream: MM_CopyForwardScheme::raiseAbortFlag.
func (f *copyForward) abort(size uint64) {
	f.charge()
	f.stats.Aborted = true
	f.gc.vm.Explain(vm.Decide(methodTopic, "abort",
		"After {copied} of copying, no region has room for a survivor of {size} and the heap cannot grow, "+
			"so the rest are marked in place.",
		vm.Bytes("copied", totalCopied(f.stats).Bytes), vm.Bytes("size", size)))
	f.gc.hooks.CopyForwardAbort.Fire(hooks.CopyForwardAbort{})
}

// drain scans depth first, which keeps a structure's objects together and so the card lists short.
func (f *copyForward) drain() {
	if f.marker != nil {
		f.marker.Complete()
	}
	for len(f.stack) > 0 {
		last := len(f.stack) - 1
		next := f.stack[last]
		f.stack = f.stack[:last]
		f.depth = next.depth + 1
		f.greatestDepth = max(f.greatestDepth, f.depth)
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
