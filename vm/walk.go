package vm

import (
	"fmt"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// WalkHeap stops the world and walks the heap, as a heap dump does, which costs a concurrent cycle
// its work. It returns what it passed, dead or alive. It is a safepoint.
func (t *Thread) WalkHeap() (passed heap.Tally) {
	v := t.vm
	t.whileStopped("WalkHeap", func() {
		if v.traits.PrepareForWalk != nil {
			v.traits.PrepareForWalk()
		}
		v.FlushCaches()
		passed = v.walk()
	})
	return passed
}

// CheckHeap asks for a GC check, which ends the run if the heap is broken. The options only label
// its INVOKE_GC_CHECK event. It is a safepoint.
func (t *Thread) CheckHeap(options string) {
	v := t.vm
	t.whileStopped("CheckHeap", func() {
		v.run.heapChecks++
		v.Hooks.InvokeGCCheck.Fire(hooks.InvokeGCCheck{Options: options, InvocationNumber: v.run.heapChecks})
		v.check()
	})
}

// whileStopped runs f in a pause of the kind that the collector uses.
func (t *Thread) whileStopped(call string, f func()) {
	v := t.vm
	t.mustRun(call)
	t.safepoint()
	if v.traits.OwnPauses {
		v.StopWorld()
		f()
		v.ResumeWorld()
	} else {
		v.AcquireExclusive()
		f()
		v.ReleaseExclusive()
	}
	t.renew()
}

// checkEachCycle is -Xcheck:gc, which in the real VM too is a listener and no part of the collector.
func (v *VM) checkEachCycle() error {
	check := func(hooks.Event) { v.check() }
	listener := v.Hooks.SubscribeAs(hooks.AgentLast, check, hooks.IDGCCycleStart, hooks.IDGCCycleEnd)
	if listener.Err() != nil {
		return fmt.Errorf("-Xcheck:gc listens to %w", listener.Err())
	}
	return nil
}

func (v *VM) check() {
	v.walk()
	v.verify()
}

func (v *VM) walk() (passed heap.Tally) {
	v.Hooks.WalkHeapStart.Fire(hooks.WalkHeapStart{})
	v.flushThreads()
	for o := range v.Heap.Objects(heap.Everything()) {
		if !v.Heap.Is(o, heap.Forwarded) {
			passed.AddMany(v.Heap.Weight(o), v.Heap.Size(o))
		}
	}
	v.Work(v.Costs.WalkObject.Times(passed.Objects))
	v.Hooks.WalkHeapEnd.Fire(hooks.WalkHeapEnd{})
	return passed
}
