package vm

import (
	"fmt"
	"iter"
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// LostObjectError says that verification found the heap broken: most often, that the collector
// freed an object which the program can still reach.
type LostObjectError struct {
	Time    time.Duration
	Problem string
	// Holder is the object that has lost a slot's target or its monitor, and Lost is that target. Each is 0 if
	// the Problem names none: a root has no address, and nor has an object that is already freed.
	Holder, Lost hooks.Address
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
	unfreed, err := v.Heap.Census()
	walk := verification{vm: v, heap: v.Heap, unfreed: unfreed}
	if err != nil {
		walk.fail(LostObjectError{Problem: err.Error()})
	}
	monitored, problem := v.language.checkTables(v.Heap, unfreed)
	if problem != "" {
		walk.fail(LostObjectError{Problem: problem})
	}
	walk.monitored = monitored
	v.visitStrongRoots(func(o heap.Ref) heap.Ref {
		walk.follow(heap.Null, 0, o)
		return o
	})
	walk.finish()
}

// verification is a walk over all that the roots reach. A verified run spends most of its time in
// one, so it does without the callbacks of [heap.Heap.Reach].
type verification struct {
	vm                 *VM
	heap               *heap.Heap
	unfreed            *heap.RefSet
	monitored, reached heap.RefSet
	waiting            []heap.Ref // reached, with slots yet to be followed
}

func (w *verification) finish() {
	for len(w.waiting) > 0 {
		last := len(w.waiting) - 1
		o := w.waiting[last]
		w.waiting = w.waiting[:last]
		for slot, to := range w.heap.Slots(o) {
			if to != heap.Null && !w.reached.Has(to) {
				w.follow(o, slot, to)
			}
		}
	}
}

// follow checks what a slot of holder points at, or with a Null holder what a root does.
func (w *verification) follow(holder heap.Ref, slot int, to heap.Ref) {
	v, h := w.vm, w.heap
	if !w.unfreed.Has(to) || !w.unfreed.Has(h.Resolve(to)) {
		w.failSlot(holder, slot, 0, "memory that has been freed")
	}
	to = h.Resolve(to)
	isNew := w.reached.Add(to)
	if !isNew {
		return
	}
	if v.traits.Check != nil {
		if err := v.traits.Check(to); err != nil {
			lost := v.AddressOf(to)
			w.failSlot(holder, slot, lost, fmt.Sprintf("%v: %v", lost, err))
		}
	}
	if h.Is(to, heap.Inflated) && !w.monitored.Has(to) {
		at := v.AddressOf(to)
		w.fail(LostObjectError{Holder: at, Problem: fmt.Sprintf("the object at %v has lost its monitor", at)})
	}
	if h.NumSlots(to) > 0 {
		w.waiting = append(w.waiting, to)
	}
}

// failSlot ends the run over a slot of holder, or with a Null holder a root. Target describes what it points at.
func (w *verification) failSlot(holder heap.Ref, slot int, lost hooks.Address, target string) {
	e := LostObjectError{Lost: lost}
	source := "a root"
	if holder != heap.Null {
		e.Holder = w.vm.AddressOf(holder)
		source = fmt.Sprintf("slot %d of the object at %v", slot, e.Holder)
	}
	e.Problem = fmt.Sprintf("lost object: %s points at %s", source, target)
	w.fail(e)
}

func (w *verification) fail(e LostObjectError) {
	e.Time = w.vm.Now()
	w.vm.Fail(&e)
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
func (v *VM) Live(visit func(heap.Ref)) heap.Tally { return v.reachable(v.visitProgramRoots, visit) }

// reachable is Live for any roots.
func (v *VM) reachable(visitRoots func(Visitor), visit func(heap.Ref)) heap.Tally {
	h := v.Heap
	var live heap.Tally
	h.Reach(rootsOf(visitRoots), func(holder heap.Ref, slot int, to heap.Ref) heap.Ref {
		if slot == referentSlot && h.Is(holder, heap.Reference) {
			return heap.Null
		}
		return h.Resolve(to)
	}, func(o heap.Ref) {
		live.AddMany(h.Weight(o), h.Size(o))
		if visit != nil {
			visit(o)
		}
	})
	return live
}
