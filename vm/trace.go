package vm

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// Trace is the vm's side of one tracing of the heap. A collector visits its Roots, follows each
// object's slots from FirstSlot on, and calls Finish when it has nothing left to scan.
// Several may be open at once, as when scavenges run during a concurrent mark.
type Trace struct {
	// Code is the collection's GC code, which says whether soft references are weak.
	Code hooks.GCCode
	// Young says that objects flagged Old are left alone.
	Young bool
	// Global says that the whole heap is traced, which ages soft references.
	Global bool
	// Unload says that classes are not roots. It may be switched off until Finish, if ClassRoots
	// are then visited again. If it stays on, the collector calls UnloadClasses after Finish.
	Unload bool
	// Pay, if set, is given the cost of Finish and UnloadClasses in place of [VM.SharedWork]. An
	// incremental collector may let the program run in it.
	Pay func(work, chain Cost)
	// AlwaysLockUnloading has UnloadClasses take the unload lock even if nothing died.
	AlwaysLockUnloading bool
	// TimeUnloadingWhole has UnloadClasses report the time of the whole phase, and zero for its
	// steps and for the wait for the lock.
	TimeUnloadingWhole bool
	// InQuanta stands for both AlwaysLockUnloading and TimeUnloadingWhole.
	//
	// Deprecated: Set those two fields.
	InQuanta bool

	vm            *VM
	unloaded      Unloaded // what Finish found dead, for UnloadClasses
	loadersJudged uint64
}

// NewTrace opens a trace with the given exported fields.
func (v *VM) NewTrace(kind Trace) *Trace {
	kind.vm = v
	if kind.Pay == nil {
		kind.Pay = v.SharedWork
	}
	return &kind
}

// Roots visits every root, and returns the cost of that for the collector to charge.
func (tr *Trace) Roots(visit Visitor) Cost {
	var cost Cost
	for _, t := range tr.vm.threads.mutators {
		cost += tr.ThreadRoots(t, visit)
	}
	cost += tr.HeldRoots(visit)
	cost += tr.ClassRoots(visit)
	cost += tr.FinalizerRoots(visit)
	return cost
}

// ThreadRoots visits one thread's stack, and returns the cost.
func (tr *Trace) ThreadRoots(t *Thread, visit Visitor) Cost {
	return tr.vm.Costs.RootThread + tr.vm.Costs.RootSlot.Times(t.visitRoots(visit))
}

// HeldRoots visits what the workload holds by [Thread.Hold], oldest first, and returns the cost.
func (tr *Trace) HeldRoots(visit Visitor) Cost {
	return tr.vm.Costs.RootSlot.Times(tr.vm.roots.visit(visit))
}

// ClassRoots visits the classes and loaders, unless the trace unloads, and returns the cost.
func (tr *Trace) ClassRoots(visit Visitor) Cost {
	if tr.Unload {
		return 0
	}
	list := &tr.vm.language.classes.loaded
	var count uint64
	for i := list.start(tr.Young); i < len(list.objects); i++ {
		if o := list.objects[i]; tr.collects(o) {
			list.objects[i] = visit(o)
			count++
		}
	}
	return tr.vm.Costs.RootSlot.Times(count)
}

// FinalizerRoots visits the objects that wait for the finalizer thread, and returns the cost.
func (tr *Trace) FinalizerRoots(visit Visitor) Cost {
	return tr.vm.Costs.RootSlot.Times(tr.vm.language.finalization.visitRoots(visit))
}

// collects reports whether the trace is to judge an object, and not take it to be alive.
func (tr *Trace) collects(o heap.Ref) bool { return !tr.Young || !tr.vm.Heap.Is(o, heap.Old) }

// FirstSlot is the first of an object's slots that keeps its target alive: 1 for a reference
// object whose referent Finish will judge, and otherwise 0.
func (tr *Trace) FirstSlot(o heap.Ref) int {
	if tr.vm.Heap.Is(o, heap.Reference) {
		return tr.firstSlotOfReference(o)
	}
	return 0
}

func (tr *Trace) firstSlotOfReference(o heap.Ref) int {
	if !tr.collects(o) || tr.vm.language.references.keepsReferent(tr.vm.Heap, o, tr.Code) {
		return 0
	}
	return referentSlot + 1
}
