package balanced

import (
	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// waiting is a survivor that has yet to be scanned, and the length of the path that reached it.
type waiting struct {
	object heap.Ref
	depth  uint32
}

// scratch is host memory that one collection leaves to the next.
type scratch struct {
	carded []heap.Ref
	stack  []waiting
}

// copyForward is the trace of one partial collection. It follows references only into the
// collection set, and lists those that it sees between regions.
type copyForward struct {
	survivorSpace
	trace *vm.Trace
	// marker does the work if nothing is to be copied. Otherwise it is nil, and the work is on stack.
	marker *mark.Marker
	stack  []waiting
	// depth is that of the objects now being found, and deepest the most since time was last charged.
	depth, deepest uint32
	// charged is the part of cost that virtual time has passed for, and fixed the part that is not
	// for survivors.
	charged, fixed vm.Cost
	// collected is the copies of reference objects, whose referents are judged afterwards.
	collected heap.RefSet
}

// run traces from the roots and the dirty cards.
func (f *copyForward) run() {
	v := f.vm
	f.stack = f.scratch.stack[:0]
	v.ParallelWork(v.Costs.ScavengeFixed, 0)
	// The cards are read before anything is copied, since copies may land among their objects.
	carded, cost := f.cleanCards(forPartial, func(r *region) bool { return r.fate == spared })
	f.fixed += cost + f.trace.Roots(f.visit)
	f.drain()
	for _, o := range carded {
		size := f.heap.Size(o)
		f.stats.CardCleaned.Objects++
		f.stats.CardCleaned.Bytes += size
		f.fixed += v.Costs.CardByte.Times(size)
		f.scan(o, 0)
		f.drain()
	}
	f.charge()
	f.stats.References, _ = f.trace.Finish(vm.Tracer{
		Survivor: f.survivor, Keep: f.visit, Collects: f.collects, Rewritten: f.listReferences,
		Drain: func() bool {
			f.drain()
			f.charge()
			return true
		},
	})
	f.close()
	f.scratch.stack = f.stack
}

// visit returns where an object is from now on, copying or marking it if it is in the collection set.
func (f *copyForward) visit(o heap.Ref) heap.Ref {
	h := f.heap
	if h.Is(o, heap.Forwarded) {
		return h.Forwardee(o)
	}
	r := f.regionOf(o)
	if r.fate == spared || h.Is(o, partialMark) {
		return o
	}
	if f.marker != nil {
		return f.marker.Mark(o)
	}
	size := h.Footprint(o)
	r.survived += size
	if r.fate == evacuated && !f.stats.Aborted {
		o = f.copy(o, r, size)
	} else {
		f.markInPlace(o, r, size)
	}
	h.Set(o, heap.Old)
	if h.NumSlots(o) > 0 {
		f.stack = append(f.stack, waiting{o, f.depth})
	} else {
		h.Scanned(o)
	}
	return o
}

func (f *copyForward) copy(o heap.Ref, from *region, size uint64) heap.Ref {
	d := &f.ages[from.age]
	buffer := d.cache
	if buffer.Room() < size {
		if buffer = f.refill(from.age, size); buffer == nil {
			f.abort(size)
			f.markInPlace(o, from, size)
			return o
		}
	}
	d.copied += size
	counts := f.counts(from.age)
	counts.Objects++
	counts.Bytes += size
	o = buffer.Copy(o)
	if f.heap.Is(o, globalMark|heap.Reference) {
		f.copiedUnusual(o)
	}
	return o
}

func (f *copyForward) copiedUnusual(o heap.Ref) {
	if f.heap.Is(o, heap.Reference) {
		f.collected.Add(o)
	}
	// A store may have dirtied the card that it left, so the global mark phase must look again.
	if f.heap.Is(o, globalMark) {
		f.flagCard(f.heap.Address(o), forMark)
	}
}

func (f *copyForward) markInPlace(o heap.Ref, r *region, size uint64) {
	f.heap.Mark(o, partialMark)
	traced := &f.stats.TracedOther
	if r.isEden() {
		traced = &f.stats.TracedEden
	}
	traced.Objects++
	traced.Bytes += size
}

// useMarker hands a trace that copies nothing to a marker, whose work packets can overflow.
func (f *copyForward) useMarker() {
	f.marker = mark.New(f.vm, mark.Config{
		Bit: partialMark, OverflowBit: heap.SpareB, Packets: f.settings.MarkPhase.WorkPackets,
		AfterScan: func(o heap.Ref) {
			r, size := f.regionOf(o), f.heap.Footprint(o)
			r.survived += size
			f.markInPlace(o, r, size)
			f.heap.Set(o, heap.Old)
			f.listReferences(o)
		},
	})
	f.marker.Scope = f.collects
	f.marker.Begin(f.trace)
}

// abort stops the copying. Nothing is undone: the remaining survivors are marked where they lie.
func (f *copyForward) abort(size uint64) {
	f.charge()
	f.stats.Aborted = true
	f.vm.Explain(vm.Decide("partial method", "abort",
		"After {copied} of copying, no region has room for a survivor of {size} and the heap cannot grow, so the rest are marked in place.",
		vm.Bytes("copied", f.stats.Eden.Bytes+f.stats.Other.Bytes), vm.Bytes("size", size)))
	f.hooks.CopyForwardAbort.Fire(hooks.CopyForwardAbort{})
}

// drain scans depth first, which keeps a structure's objects together and so the card lists short.
func (f *copyForward) drain() {
	if f.marker != nil {
		f.marker.Complete()
	}
	for last := len(f.stack) - 1; last >= 0; last = len(f.stack) - 1 {
		next := f.stack[last]
		f.stack = f.stack[:last]
		f.depth = next.depth + 1
		f.deepest = max(f.deepest, f.depth)
		f.scan(next.object, f.trace.FirstSlot(next.object))
		f.heap.Scanned(next.object)
	}
	f.depth = 0
}

func (f *copyForward) scan(o heap.Ref, first int) {
	h := f.heap
	from := h.Address(o)
	for i, n := first, h.NumSlots(o); i < n; i++ {
		if to := h.Slot(o, i); to != heap.Null {
			to = f.visit(to)
			h.SetSlot(o, i, to)
			f.lists.remember(from, h.Address(to))
		}
	}
}

// survivor is where an object is now, or Null if it is in the collection set and was not reached.
func (f *copyForward) survivor(o heap.Ref) heap.Ref {
	switch h := f.heap; {
	case h.Is(o, heap.Forwarded):
		return h.Forwardee(o)
	case h.Is(o, partialMark) || f.regionOf(o).fate == spared:
		return o
	}
	return heap.Null
}

func (f *copyForward) collects(o heap.Ref) bool {
	return f.regionOf(o).fate != spared || f.collected.Has(o)
}

// charge lets virtual time pass for the work done so far.
func (f *copyForward) charge() {
	if f.marker != nil {
		work, chain := f.marker.Cost()
		f.vm.SharedWork(f.fixed-f.charged+work, chain)
		f.charged = f.fixed
		return
	}
	costs, s := &f.vm.Costs, f.stats
	copies, marks := s.Eden.Objects+s.Other.Objects, s.TracedEden.Objects+s.TracedOther.Objects
	total := f.fixed + costs.ScavengeObject.Times(copies) + costs.ScavengeByte.Times(s.Eden.Bytes+s.Other.Bytes) +
		costs.MarkObject.Times(marks) + costs.MarkByte.Times(s.TracedEden.Bytes+s.TracedOther.Bytes)
	f.vm.SharedWork(total-f.charged, costs.ScavengeObject.Times(uint64(f.deepest)))
	f.charged, f.deepest = total, 0
}
