package vm

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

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
// references, and forgets dead classes, strings, monitors and directory entries. It charges for its own
// work. If Drain fails, it reports false and has changed nothing.
//
// Upstream: MM_RootScanner::scanClearable.
func (tr *Trace) Finish(c Tracer) (hooks.ReferenceStats, bool) {
	v := tr.vm
	references := &v.language.references
	if c.Collects == nil {
		c.Collects = tr.collects
	}
	stats := hooks.ReferenceStats{
		DynamicSoftThreshold: uint64(references.softAge), MaxSoftThreshold: uint64(references.maxSoftAge),
	}
	// Judge first, since keeping an object for its finalizer makes more objects look alive. Change
	// nothing until that has succeeded, so that the collection can still back out.
	toClear := tr.judgeReferences(c, &stats)
	toFinalize := tr.judgeFinalizable(c, &stats)
	kept := tr.keepFinalizable(c, toFinalize)
	if !kept {
		return stats, false
	}
	for _, i := range toClear {
		tr.clear(c.Survivor(references.uncleared.objects[i]), references.uncleared.values[i], &stats)
	}
	tr.settleReferences(c, &stats)
	tr.queueFinalizable(c, toFinalize)
	tr.forgetClasses(c)
	stats.Strings = tr.sweepStrings(c)
	stats.Monitors = tr.sweepMonitors(c)
	for _, d := range v.language.directories {
		d.filter(v.Heap, tr.Young, c.Survivor)
	}
	v.wakeFinalizer()
	judged := stats.FinalizableCandidates + stats.Soft.Candidates + stats.Weak.Candidates + stats.Phantom.Candidates
	entries := stats.Strings.Candidates + stats.Monitors.Candidates
	tr.Pay(v.Costs.Clearable.Times(judged)+v.Costs.RootSlot.Times(entries), 0)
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

// countsOf is the part of stats that counts references of that strength.
func countsOf(stats *hooks.ReferenceStats, strength Strength) *hooks.ReferenceCounts {
	switch strength {
	case Soft:
		return &stats.Soft
	case Weak:
		return &stats.Weak
	}
	return &stats.Phantom
}

// judgeReferences lists, by index, the soft and weak references whose referents are dead.
func (tr *Trace) judgeReferences(c Tracer, stats *hooks.ReferenceStats) (toClear []int) {
	h, list := tr.vm.Heap, &tr.vm.language.references.uncleared
	for i := list.start(tr.Young); i < len(list.objects); i++ {
		o := tr.candidate(c, list.objects[i])
		if o == heap.Null || strengthOf(h, o) == Phantom {
			continue
		}
		countsOf(stats, strengthOf(h, o)).Candidates++
		if c.Survivor(h.Slot(o, referentSlot)) == heap.Null {
			toClear = append(toClear, i)
		}
	}
	return toClear
}

// judgeFinalizable lists, by index, the unfinalized objects that are dead.
func (tr *Trace) judgeFinalizable(c Tracer, stats *hooks.ReferenceStats) (dead []int) {
	list := &tr.vm.language.finalization.unfinalized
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

// keepFinalizable traces from the dead finalizable objects, and reports whether the collector could.
func (tr *Trace) keepFinalizable(c Tracer, dead []int) bool {
	if len(dead) == 0 {
		return true
	}
	for _, i := range dead {
		c.Keep(tr.vm.language.finalization.unfinalized.objects[i])
	}
	return c.Drain()
}

// queueFinalizable hands the dead finalizable objects to the finalizer thread.
func (tr *Trace) queueFinalizable(c Tracer, dead []int) {
	v := tr.vm
	list := &v.language.finalization.unfinalized
	for _, i := range dead {
		o := c.Survivor(list.objects[i])
		v.language.finalization.addDead(v.Heap, o, list.values[i])
		v.announceJob(o)
		list.objects[i] = heap.Null
	}
	list.filter(v.Heap, tr.Young, c.Survivor)
}

// settleReferences judges the phantom references, and those that only a finalizable object
// reaches. It points the rest at where their referents are now.
//
// Upstream: MM_MarkingDelegate::processReferenceList.
func (tr *Trace) settleReferences(c Tracer, stats *hooks.ReferenceStats) {
	h, references := tr.vm.Heap, &tr.vm.language.references
	list := &references.uncleared
	for i := list.start(tr.Young); i < len(list.objects); i++ {
		o := tr.candidate(c, list.objects[i])
		if o == heap.Null {
			continue
		}
		strength := strengthOf(h, o)
		if strength == Phantom {
			stats.Phantom.Candidates++
		}
		referent := c.Survivor(h.Slot(o, referentSlot))
		h.SetSlot(o, referentSlot, referent)
		if referent == heap.Null && strength == Phantom {
			tr.clear(o, list.values[i], stats)
		}
		if referent != heap.Null && c.Rewritten != nil {
			c.Rewritten(o)
		}
		if tr.Global && strength == Soft {
			references.age(h, o)
		}
	}
	list.filter(h, tr.Young, func(listed heap.Ref) heap.Ref {
		if o := c.Survivor(listed); o != heap.Null && h.Slot(o, referentSlot) != heap.Null {
			return o
		}
		return heap.Null
	})
}

// clear empties a reference, and hands it to the finalizer thread if it has a queue.
func (tr *Trace) clear(reference heap.Ref, queued bool, stats *hooks.ReferenceStats) {
	v := tr.vm
	v.Heap.SetSlot(reference, referentSlot, heap.Null)
	counts := countsOf(stats, strengthOf(v.Heap, reference))
	counts.Cleared++
	if queued {
		counts.Enqueued++
		v.language.finalization.addCleared(reference)
		v.announceJob(reference)
	}
}

func (v *VM) announceJob(o heap.Ref) {
	v.Hooks.ObjectEnqueuedForFinalization.Fire(hooks.ObjectEnqueuedForFinalization{Job: v.AddressOf(o)})
}

// forgetClasses takes the dead classes and loaders off the list, and counts them if the trace unloads.
func (tr *Trace) forgetClasses(c Tracer) {
	classes := &tr.vm.language.classes
	if tr.Unload {
		tr.loadersJudged += classes.countDead(tr.Young, c.Survivor, &tr.unloaded)
	}
	classes.loaded.filter(tr.vm.Heap, tr.Young, c.Survivor)
}
