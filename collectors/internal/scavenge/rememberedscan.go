package scavenge

import (
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// rememberedCursor is the next entry of the remembered set to scan. The scan goes from the last puddle
// to the first, and forward in each.
type rememberedCursor struct{ puddle, entry int }

// openRemembered readies the remembered set's entries for scanning.
func (s *Scavenger) openRemembered() {
	set := &s.remembered
	if set.overflowed {
		s.scanOverflowedRemembered()
	}
	// Upstream drops the unused entries as it scans, which brings later ones forward.
	set.retain(func(*entry) bool { return true })
	// It takes the puddles first to last, and leaves them in the opposite order.
	slices.Reverse(set.puddles)
	s.cycle.remembered = rememberedCursor{puddle: len(set.puddles) - 1}
}

// scanRememberedEntries goes on through the set for that many entries, and reports whether it got
// to the end.
//
// Upstream: MM_Scavenger::scavengeRememberedSetList.
func (s *Scavenger) scanRememberedEntries(most uint64) (finished bool) {
	next := &s.cycle.remembered
	for next.puddle >= 0 {
		p := s.remembered.puddles[next.puddle]
		for ; next.entry < len(p.entries); next.entry++ {
			if most == 0 {
				return false
			}
			most--
			if e := &p.entries[next.entry]; e.object != heap.Null {
				refersToNursery := s.copier.scanRemembered(e.object)
				e.stale = !refersToNursery
			}
		}
		*next = rememberedCursor{puddle: next.puddle - 1}
	}
	return true
}

// scanOverflowedRemembered scans the remembered objects when the set's entries cannot be trusted.
//
// Upstream: MM_Scavenger::scavengeRememberedSetOverflow.
func (s *Scavenger) scanOverflowedRemembered() {
	s.vm.Explain(vm.Decide("remembered set", "walk tenure",
		"The remembered set outgrew its limit of {limit}, "+
			"so the scavenge has to search all of tenure for objects that refer to the nursery.",
		vm.Bytes("limit", s.settings.RememberedLimit)))
	s.remembered.discard()
	s.global.Abort(hooks.AbortScavengeRememberedSetOverflow)
	for _, o := range s.findRemembered() {
		s.copier.scanRemembered(o)
	}
}

// findRemembered walks tenure, and returns the objects flagged Remembered. One thread walks while
// the others wait.
func (s *Scavenger) findRemembered() (flagged []heap.Ref) {
	var passed uint64
	for o := range s.heap.Objects(s.global.Pool().Extent()) {
		passed += s.heap.Weight(o)
		if s.heap.Is(o, heap.Remembered) {
			flagged = append(flagged, o)
		}
	}
	s.vm.Work(s.vm.Costs.WalkObject.Times(passed))
	return flagged
}

// pruneRemembered forgets the objects that no longer refer to the nursery.
//
// Upstream: MM_Scavenger::pruneRememberedSet.
// Upstream: MM_Scavenger::pruneRememberedSetList.
func (s *Scavenger) pruneRemembered() {
	if s.remembered.overflowed {
		s.rebuildRemembered()
		return
	}
	s.remembered.retain(func(e *entry) bool {
		// During a concurrent scavenge the program may have stored into it since its scan.
		keep := !e.stale || s.settings.Concurrent && s.refersToNursery(e.object)
		e.stale = false
		if !keep {
			s.forget(e.object)
		}
		return keep
	})
}

// rebuildRemembered lists the remembered objects afresh after an overflow, which may recur.
func (s *Scavenger) rebuildRemembered() {
	s.remembered.discard()
	s.remembered.overflowed = false
	for _, o := range s.findRemembered() {
		if s.refersToNursery(o) {
			s.copier.listRemembered(o)
		} else {
			s.forget(o)
		}
	}
}

// forget unflags an object whose young targets have been tenured, and tells a concurrent mark of them.
func (s *Scavenger) forget(o heap.Ref) {
	s.heap.Clear(o, heap.Remembered)
	s.global.OldToOld(o)
}

func (s *Scavenger) refersToNursery(o heap.Ref) bool {
	isYoung := func(target heap.Ref) bool { return s.heap.Address(target) >= s.copier.nurseryStart }
	return slices.ContainsFunc(s.heap.Slots(o), isYoung)
}
