package vm

import (
	"fmt"
	"iter"
	"time"

	"github.com/heapsim/heapsim/heap"
)

// LostObjectError says that verification found the heap broken: most often, that the collector
// freed an object which the program can still reach.
type LostObjectError struct {
	Time    time.Duration
	Problem string
}

func (e *LostObjectError) Error() string {
	return fmt.Sprintf("heap verification failed at %v: %s", e.Time, e.Problem)
}

// Verify checks the heap if Settings.Verify is set, and ends the run if it is broken. The vm calls
// it after each collection and pause. It takes no virtual time.
func (v *VM) Verify() {
	if v.settings.Verify {
		v.verify()
		v.pause.verified = true
	}
}

func (v *VM) verify() {
	h := v.Heap
	broken := func(problem string) { v.Fail(&LostObjectError{Time: v.Now(), Problem: problem}) }
	unfreed, err := h.Census()
	if err != nil {
		broken(err.Error())
	}
	holderOf := func(holder heap.Ref, slot int) string {
		if holder == heap.Null {
			return "a root"
		}
		return fmt.Sprintf("slot %d of the object at %v", slot, v.AddressOf(holder))
	}
	roots := rootsOf(func(visit Visitor) {
		v.visitProgramRoots(visit)
		v.language.finalization.visitRoots(visit)
	})
	monitored, problem := v.language.checkTables(h, unfreed)
	if problem != "" {
		broken(problem)
	}
	h.Reach(roots, func(holder heap.Ref, slot int, to heap.Ref) heap.Ref {
		if !unfreed.Has(to) || !unfreed.Has(h.Resolve(to)) {
			broken("lost object: " + holderOf(holder, slot) + " points at memory that has been freed")
		}
		to = h.Resolve(to)
		if v.traits.Check != nil {
			if err := v.traits.Check(to); err != nil {
				broken(fmt.Sprintf("lost object: %s points at %v: %v", holderOf(holder, slot), v.AddressOf(to), err))
			}
		}
		return to
	}, func(o heap.Ref) {
		if h.Is(o, heap.Inflated) && !monitored.Has(o) {
			broken(fmt.Sprintf("the object at %v has lost its monitor", v.AddressOf(o)))
		}
	})
}

// checkTables looks for an entry of a weak table that has outlived its object, and says what it found.
// It returns the objects that the table of monitors lists.
func (l *language) checkTables(h *heap.Heap, unfreed *heap.RefSet) (monitored heap.RefSet, problem string) {
	freed := func(o heap.Ref) bool { return !unfreed.Has(o) || !unfreed.Has(h.Resolve(o)) }
	for _, entry := range l.strings.entries {
		if freed(entry.object) {
			return monitored, "lost object: the string table points at memory that has been freed"
		}
	}
	for _, o := range l.monitors.objects {
		if freed(o) {
			return monitored, "lost object: a monitor points at memory that has been freed"
		}
		monitored.Add(h.Resolve(o))
	}
	return monitored, ""
}

// rootsOf yields the roots that visitAll visits, and leaves them as they are.
func rootsOf(visitAll func(Visitor)) iter.Seq[heap.Ref] {
	return func(yield func(heap.Ref) bool) {
		more := true
		visitAll(func(o heap.Ref) heap.Ref {
			if more {
				more = yield(o)
			}
			return o
		})
	}
}

// Live walks what the workload's roots reach by strong references, changing nothing, and gives each
// object to visit unless that is nil. Only a simulator knows this; a collector must not ask.
func (v *VM) Live(visit func(heap.Ref)) heap.Tally {
	h := v.Heap
	var live heap.Tally
	h.Reach(rootsOf(v.visitProgramRoots), func(holder heap.Ref, slot int, to heap.Ref) heap.Ref {
		if slot == referentSlot && h.Is(holder, heap.Reference) {
			return heap.Null
		}
		return h.Resolve(to)
	}, func(o heap.Ref) {
		live.Add(h.Size(o))
		if visit != nil {
			visit(o)
		}
	})
	return live
}
