package heap

import (
	"fmt"
	"iter"
)

// RefSet is a set of objects that leaves their headers alone. Its zero value is empty.
type RefSet struct{ bits []uint64 }

// Has reports whether r is in the set.
func (s *RefSet) Has(r Ref) bool { return int(r/64) < len(s.bits) && s.bits[r/64]>>(r%64)&1 != 0 }

// Add puts r in the set, and reports whether it is new there.
func (s *RefSet) Add(r Ref) bool {
	if s.Has(r) {
		return false
	}
	if missing := int(r/64) + 1 - len(s.bits); missing > 0 {
		s.bits = append(s.bits, make([]uint64, missing)...)
	}
	s.bits[r/64] |= 1 << (r % 64)
	return true
}

// Census returns the set of unfreed objects, or an error if two of them overlap.
func (h *Heap) Census() (*RefSet, error) {
	all := RefSet{bits: make([]uint64, h.budget.blocks*blockWords/64)}
	var previous Range
	// This goes over the runs itself, since -verify spends much of its time here and Objects is slower.
	for _, g := range h.regions(Everything()) {
		for _, each := range g.runs {
			for o := each.first; o < each.end; o = h.after(o) {
				a := h.Address(o)
				if a < previous.End {
					return nil, fmt.Errorf("the objects at offsets %#x and %#x overlap", previous.Start, a)
				}
				// A forwarded object's size is kept by its copy, which may be gone by now.
				previous = Range{a, a + MinObjectSize}
				if !h.Is(o, Forwarded) {
					previous.End = a + h.Footprint(o)
				}
				all.bits[o/64] |= 1 << (o % 64)
			}
		}
	}
	return &all, nil
}

// Reach walks the graph from the roots without changing it, and returns the set reached. It is for
// checks and measurements, never for a collector. Each root and slot that is not null goes through
// follow, with the object that holds it (Null for a root); follow returns the object to enter, or
// Null. The function visit gets each object entered, once.
func (h *Heap) Reach(roots iter.Seq[Ref], follow func(holder Ref, slot int, to Ref) Ref, visit func(Ref)) *RefSet {
	var seen RefSet
	var waiting []Ref
	reach := func(holder Ref, slot int, to Ref) {
		if to == Null {
			return
		}
		to = follow(holder, slot, to)
		if to != Null && !seen.Has(to) {
			seen.Add(to)
			waiting = append(waiting, to)
		}
	}
	for root := range roots {
		reach(Null, 0, root)
	}
	for len(waiting) > 0 {
		o := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		visit(o)
		for slot, to := range h.Slots(o) {
			reach(o, slot, to)
		}
	}
	return &seen
}
