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

	vm       *VM
	unloaded Unloaded
	examined uint64 // classes and loaders
}

// NewTrace opens a trace with the given exported fields.
func (v *VM) NewTrace(kind Trace) *Trace {
	if kind.vm = v; kind.Pay == nil {
		kind.Pay = v.SharedWork
	}
	return &kind
}

// Roots visits every root, and returns the cost of that for the collector to charge.
func (tr *Trace) Roots(visit Visitor) Cost {
	var cost Cost
	for _, t := range tr.vm.threads {
		cost += tr.ThreadRoots(t, visit)
	}
	return cost + tr.HeldRoots(visit) + tr.ClassRoots(visit) + tr.FinalizerRoots(visit)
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
	list := &tr.vm.classes
	var count uint64
	for i := list.start(tr.Young); i < len(list.objects); i++ {
		if o := list.objects[i]; !tr.Young || !tr.vm.Heap.Is(o, heap.Old) {
			list.objects[i] = visit(o)
			count++
		}
	}
	return tr.vm.Costs.RootSlot.Times(count)
}

// FinalizerRoots visits the objects that wait for the finalizer thread, and returns the cost.
func (tr *Trace) FinalizerRoots(visit Visitor) Cost {
	return tr.vm.Costs.RootSlot.Times(tr.vm.visitJobs(visit))
}

// HasClasses reports whether the program has any class or loader.
func (v *VM) HasClasses() bool { return len(v.classes.objects) > 0 }

// HasFinalizerRoots reports whether any object waits for the finalizer thread or on its queue.
func (v *VM) HasFinalizerRoots() bool { return v.hasJobs() || len(v.queue) > 0 }

// FirstSlot is the first of an object's slots that keeps its target alive: 1 for a reference
// object whose referent Finish will judge, and otherwise 0.
func (tr *Trace) FirstSlot(o heap.Ref) int {
	if tr.vm.Heap.Is(o, heap.Reference) {
		return tr.firstSlotOfReference(o)
	}
	return 0
}

func (tr *Trace) firstSlotOfReference(o heap.Ref) int {
	v := tr.vm
	young := int(v.Heap.Tag(o)&softAgeMask) < v.softAge
	if tr.Young && v.Heap.Is(o, heap.Old) || v.strength(o) == Soft && young && !tr.Code.ClearsSoft() {
		return 0
	}
	return referentSlot + 1
}

// Tracer is what Finish needs to know of, and to ask of, the collector.
type Tracer struct {
	// Survivor is where an object is now, or Null if the trace has not reached it. For an object
	// that is not being collected, or is already a copy, it is the object itself. It only reads.
	Survivor func(heap.Ref) heap.Ref
	// Keep treats an object as a root: it marks or copies it, and returns where it is now.
	Keep Visitor
	// Drain scans all that Keep has queued. It reports false if the collection has to back out.
	Drain func() bool
	// Collects, unless nil, says whether an object is in the part being collected, or is a copy of
	// one that is. A reference object that is not must have had its referent traced as strong.
	Collects func(heap.Ref) bool
	// Rewritten, unless nil, is told of each reference object that still has its referent.
	Rewritten func(reference heap.Ref)
}

// Finish clears soft and weak references, keeps and queues dead finalizable objects, clears phantom
// references, and forgets dead classes and directory entries. It charges for its own work. If Drain
// fails, it reports false and has changed nothing.
func (tr *Trace) Finish(c Tracer) (hooks.ReferenceStats, bool) {
	v := tr.vm
	if c.Collects == nil {
		c.Collects = func(o heap.Ref) bool { return !tr.Young || !v.Heap.Is(o, heap.Old) }
	}
	stats := hooks.ReferenceStats{DynamicSoftThreshold: uint64(v.softAge), MaxSoftThreshold: uint64(v.settings.MaxSoftAge)}
	// Everything is judged before anything is kept for finalization, and changed only after that.
	doomed := tr.judgeReferences(c, &stats)
	dead := tr.judgeFinalizable(c, &stats)
	for _, i := range dead {
		c.Keep(v.unfinalized.objects[i])
	}
	if len(dead) > 0 && !c.Drain() {
		return stats, false
	}
	for _, i := range doomed {
		tr.clear(c.Survivor(v.references.objects[i]), v.references.values[i], &stats)
	}
	tr.settleReferences(c, &stats)
	for _, i := range dead {
		v.queueFinalizable(c.Survivor(v.unfinalized.objects[i]), v.unfinalized.values[i])
		v.unfinalized.objects[i] = heap.Null
	}
	v.unfinalized.filter(v.Heap, tr.Young, c.Survivor)
	tr.forgetClasses(c)
	for _, d := range v.directories {
		d.filter(v.Heap, tr.Young, c.Survivor)
	}
	judged := stats.FinalizableCandidates + stats.Soft.Candidates + stats.Weak.Candidates + stats.Phantom.Candidates
	v.wakeFinalizer()
	tr.Pay(v.Costs.Clearable.Times(judged), 0)
	return stats, true
}

// candidate is where a listed reference object is now, if the trace has reached it, collects it,
// and it has a referent; otherwise Null.
func (tr *Trace) candidate(c Tracer, listed heap.Ref) heap.Ref {
	o := c.Survivor(listed)
	if o == heap.Null || !c.Collects(o) || tr.vm.Heap.Slot(o, referentSlot) == heap.Null {
		return heap.Null
	}
	return o
}

func (tr *Trace) counts(reference heap.Ref, stats *hooks.ReferenceStats) *hooks.ReferenceCounts {
	return [...]*hooks.ReferenceCounts{Soft: &stats.Soft, Weak: &stats.Weak, Phantom: &stats.Phantom}[tr.vm.strength(reference)]
}

// judgeReferences lists, by index, the soft and weak references whose referents are dead.
func (tr *Trace) judgeReferences(c Tracer, stats *hooks.ReferenceStats) (doomed []int) {
	v := tr.vm
	for i := v.references.start(tr.Young); i < len(v.references.objects); i++ {
		o := tr.candidate(c, v.references.objects[i])
		if o == heap.Null || v.strength(o) == Phantom {
			continue
		}
		tr.counts(o, stats).Candidates++
		if c.Survivor(v.Heap.Slot(o, referentSlot)) == heap.Null {
			doomed = append(doomed, i)
		}
	}
	return doomed
}

// judgeFinalizable lists, by index, the unfinalized objects that are dead.
func (tr *Trace) judgeFinalizable(c Tracer, stats *hooks.ReferenceStats) (dead []int) {
	list := &tr.vm.unfinalized
	for i := list.start(tr.Young); i < len(list.objects); i++ {
		if o := list.objects[i]; c.Collects(o) {
			stats.FinalizableCandidates++
			if c.Survivor(o) == heap.Null {
				dead = append(dead, i)
			}
		}
	}
	stats.FinalizableEnqueued = uint64(len(dead))
	return dead
}

// settleReferences judges the phantom references, and those that only a finalizable object
// reaches. It points the rest at where their referents are now.
func (tr *Trace) settleReferences(c Tracer, stats *hooks.ReferenceStats) {
	v, h := tr.vm, tr.vm.Heap
	for i := v.references.start(tr.Young); i < len(v.references.objects); i++ {
		o := tr.candidate(c, v.references.objects[i])
		if o == heap.Null {
			continue
		}
		referent, strength := c.Survivor(h.Slot(o, referentSlot)), v.strength(o)
		if strength == Phantom {
			stats.Phantom.Candidates++
		}
		h.SetSlot(o, referentSlot, referent)
		switch {
		case referent == heap.Null && strength == Phantom:
			tr.clear(o, v.references.values[i], stats)
		case referent == heap.Null:
		case c.Rewritten != nil:
			c.Rewritten(o)
		}
		if tr.Global && strength == Soft && int(h.Tag(o)&softAgeMask) < v.settings.MaxSoftAge {
			h.SetTag(o, h.Tag(o)+1)
		}
	}
	v.references.filter(h, tr.Young, func(listed heap.Ref) heap.Ref {
		if o := c.Survivor(listed); o != heap.Null && h.Slot(o, referentSlot) != heap.Null {
			return o
		}
		return heap.Null
	})
}

func (tr *Trace) clear(reference heap.Ref, queued bool, stats *hooks.ReferenceStats) {
	v, counts := tr.vm, tr.counts(reference, stats)
	v.Heap.SetSlot(reference, referentSlot, heap.Null)
	counts.Cleared++
	if queued {
		counts.Enqueued++
		v.cleared = append(v.cleared, reference)
		v.announceJob(reference)
	}
}

func (v *VM) queueFinalizable(o heap.Ref, f Finalizer) {
	list := &v.ofSystemLoader
	if v.Heap.Is(o, heap.Instance) {
		list = &v.ofUserLoaders
	}
	list.objects, list.finalizers = append(list.objects, o), append(list.finalizers, f)
	v.announceJob(o)
}

func (v *VM) announceJob(o heap.Ref) {
	v.Hooks.ObjectEnqueuedForFinalization.Fire(hooks.ObjectEnqueuedForFinalization{Job: v.AddressOf(o)})
}

func (v *VM) pendingFinalizers() hooks.PendingFinalizers {
	return hooks.PendingFinalizers{
		System: uint64(len(v.ofSystemLoader.objects)), Default: uint64(len(v.ofUserLoaders.objects)), Reference: uint64(len(v.cleared)),
	}
}
