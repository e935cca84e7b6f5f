package scavenge

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// stayed marks, for a moment, the objects that an abandoned scavenge left in evacuate space.
const stayed = heap.SpareA

// undo backs out of a stop-the-world scavenge. The originals were only read, so they are still
// good: what remains is to lead the roots and the remembered objects back to them.
//
// Upstream: MM_Scavenger::completeBackOut.
func (s *Scavenger) undo() {
	v, h := s.vm, s.heap
	s.copier.dropQueued()
	var passed uint64
	for o := range h.Objects(s.copier.evacuate) {
		passed += h.Weight(o)
		if h.Is(o, heap.Forwarded) {
			s.restore(o)
		}
	}
	v.Work(v.Costs.WalkObject.Times(passed))
	s.undoRemembered()
	v.Rename(h.Resolve)
	s.remembered.unsafeToWalk = true
	// The copies' memory stays lost until the next sweep, but nothing must ever follow their slots.
	for _, used := range s.copier.promoted.ranges {
		h.Free(used)
	}
}

// undoRemembered leads the remembered objects' slots back to the originals. It drops the entries of
// the copies in tenure, which by now are forwarded to their originals.
func (s *Scavenger) undoRemembered() {
	set := &s.remembered
	if set.overflowed {
		set.discard()
		s.global.Abort(hooks.AbortScavengeRememberedSetOverflow)
		for _, o := range s.findRemembered() {
			s.resolveSlots(o)
		}
	}
	set.retain(func(e *entry) bool {
		e.stale = false
		if s.heap.Is(e.object, heap.Forwarded) {
			return false
		}
		s.resolveSlots(e.object)
		return true
	})
}

// restore makes a copied object whole again. Upstream takes its header back from the copy, so it
// keeps the age that the copy had: one more, or for a tenured copy none. The age bits of a tenured
// object also say that it is remembered, which then reads as an age of 1.
//
// Upstream: MM_Scavenger::backoutFixupAndReverseForwardPointersInSurvivor.
func (s *Scavenger) restore(o heap.Ref) {
	h := s.heap
	abandoned := h.Unforward(o)
	age := h.Age(abandoned)
	if h.Is(abandoned, heap.Remembered) && !s.remembered.overflowed {
		age = 1
	}
	h.SetAge(o, age)
	h.Clear(abandoned, heap.Remembered)
}

// abandon backs out of a concurrent scavenge. The program has been writing to the copies, so they
// have to stay, and the objects that were not copied stay too. Each slot is led to the copy of
// its target, if there is one. A global collection then has to compact both halves of the nursery.
func (s *Scavenger) abandon() {
	v, h := s.vm, s.heap
	var passed uint64
	for o := range h.Objects(s.nursery.extent()) {
		passed += h.Weight(o)
		if !h.Is(o, heap.Forwarded) {
			h.Set(o, stayed)
			s.resolveSlots(o)
		}
	}
	v.Work(v.Costs.WalkObject.Times(passed))
	v.Rename(h.Resolve)
	h.Sweep(s.nursery.extent(), stayed, stayed, nil)
	s.pruneRemembered()
	s.remembered.unsafeToWalk = true
}

func (s *Scavenger) resolveSlots(o heap.Ref) {
	slots := s.heap.Slots(o)
	for i, target := range slots {
		slots[i] = s.heap.Resolve(target)
	}
}
