package vm

import (
	"slices"
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// Finalizer runs once, on the finalizer thread, after its object has been found dead. It may
// resurrect the object.
type Finalizer func(t *Thread, object Ref)

// finalization is the finalizer thread and its work.
type finalization struct {
	unfinalized weakList[Finalizer] // objects with a finalizer, not yet found dead

	// The objects in these four lists are roots. The first three are the thread's jobs.
	cleared        []heap.Ref // references to put on the queue
	ofUserLoaders  finalizable
	ofSystemLoader finalizable
	queue          []heap.Ref // references that the workload has yet to poll

	thread  *Thread   // nil until there is a job
	busy    bool      // the thread is in the middle of a job
	waiters []*Thread // in RunFinalization
	dozers  []dozer   // in awaitFinalizers
}

// finalizerPatience is the longest that System.gc() waits for the finalizer thread.
const finalizerPatience = time.Second

// A dozer is a task that sleeps until the finalizer thread is done, or its patience ends.
type dozer struct {
	task  *task
	since time.Duration
}

// finalizable is dead objects whose finalizers have yet to run.
type finalizable struct {
	objects    []heap.Ref
	finalizers []Finalizer
}

func (f *finalization) hasJobs() bool {
	return len(f.cleared)+len(f.ofUserLoaders.objects)+len(f.ofSystemLoader.objects) > 0
}

// needsNoWait reports whether t has nothing to wait for: the work is done, or is its own.
func (f *finalization) needsNoWait(t *Thread) bool { return !f.hasJobs() && !f.busy || t == f.thread }

func (f *finalization) hasRoots() bool { return f.hasJobs() || len(f.queue) > 0 }

// asleep reports whether the thread will do nothing until a collection wakes it.
func (f *finalization) asleep() bool { return f.thread == nil || f.thread.parked }

func (f *finalization) pending() hooks.PendingFinalizers {
	return hooks.PendingFinalizers{
		System:    uint64(len(f.ofSystemLoader.objects)),
		Default:   uint64(len(f.ofUserLoaders.objects)),
		Reference: uint64(len(f.cleared)),
	}
}

// visitRoots visits the objects that wait for the thread or on the queue, and counts them.
func (f *finalization) visitRoots(visit Visitor) uint64 {
	count := visit.all(f.cleared)
	count += visit.all(f.ofUserLoaders.objects)
	count += visit.all(f.ofSystemLoader.objects)
	count += visit.all(f.queue)
	return count
}

// addDead makes a job of a dead object. One that has no class of the workload's is the system loader's.
func (f *finalization) addDead(h *heap.Heap, o heap.Ref, finalizer Finalizer) {
	list := &f.ofSystemLoader
	if h.Is(o, heap.Instance) {
		list = &f.ofUserLoaders
	}
	list.objects = append(list.objects, o)
	list.finalizers = append(list.finalizers, finalizer)
}

// addCleared makes a job of a cleared reference that has a queue.
func (f *finalization) addCleared(reference heap.Ref) { f.cleared = append(f.cleared, reference) }

// SetFinalizer gives a new object a finalizer.
func (t *Thread) SetFinalizer(object Ref, f Finalizer) {
	o := t.objectOf("SetFinalizer", object)
	if f == nil {
		t.misuse("SetFinalizer", "the finalizer is nil")
	}
	t.vm.language.finalization.unfinalized.add(o, f)
}

// RunFinalization waits until the finalizer thread has nothing left to do. It is a safepoint.
func (t *Thread) RunFinalization() {
	f := &t.vm.language.finalization
	t.mustRun("RunFinalization")
	t.waitUntil(func() bool {
		done := f.needsNoWait(t)
		if !done {
			f.waiters = append(f.waiters, t)
		}
		return done
	})
}

// awaitFinalizers is RunFinalization with a limit, so that a finalizer which is slow, or waits for
// this thread, cannot hold it up for good.
//
// Upstream: runFinalization.
func (t *Thread) awaitFinalizers() {
	f := &t.vm.language.finalization
	if f.needsNoWait(t) {
		return
	}
	self := dozer{t.task, t.Now()}
	f.dozers = append(f.dozers, self)
	t.Sleep(finalizerPatience)
	f.dozers = slices.DeleteFunc(f.dozers, func(d dozer) bool { return d == self })
}

// releaseFinalizerWaiters lets every thread go on that waits for the finalizer thread.
func (v *VM) releaseFinalizerWaiters() {
	f := &v.language.finalization
	for _, waiter := range f.waiters {
		v.rouse(waiter)
	}
	for _, d := range f.dozers {
		if k := d.task; k.state == sleeping && k.clock.total > v.Now() {
			v.scheduler.dequeue(k)
			k.state = waiting
			k.clock.total = d.since
			v.wake(k)
		}
	}
	f.waiters = nil
	f.dozers = nil
}

// PendingFinalizers is how many dead objects wait for their finalizers.
func (t *Thread) PendingFinalizers() int {
	pending := t.vm.language.finalization.pending()
	return int(pending.System + pending.Default)
}

// PendingFinalizers counts the finalizer thread's backlog, for an event's heap statistics.
func (v *VM) PendingFinalizers() hooks.PendingFinalizers { return v.language.finalization.pending() }

// HasFinalizerRoots reports whether any object waits for the finalizer thread or on its queue.
func (v *VM) HasFinalizerRoots() bool { return v.language.finalization.hasRoots() }

// takeRoot removes the oldest of a list of roots.
func (v *VM) takeRoot(list *[]heap.Ref) heap.Ref {
	o := (*list)[0]
	*list = (*list)[1:]
	v.rootChanged(o, heap.Null)
	return o
}

// wakeFinalizer sets the finalizer thread going, after the pause, if there is work for it.
func (v *VM) wakeFinalizer() {
	f := &v.language.finalization
	if !f.hasJobs() || v.run.closing {
		return
	}
	if f.thread != nil {
		v.rouse(f.thread)
		return
	}
	f.thread = v.newThread("Finalizer thread")
	f.thread.daemon = true
	v.launch(f.thread, false, v.runFinalizerThread)
}

func (v *VM) runFinalizerThread() {
	f := &v.language.finalization
	t := f.thread
	for {
		t.waitUntil(f.hasJobs)
		f.busy = true
		v.applicationWork(v.Costs.FinalizerJob)
		switch {
		case len(f.cleared) > 0:
			reference := v.takeRoot(&f.cleared)
			v.enqueue(reference)
		case len(f.ofUserLoaders.objects) > 0:
			t.finalize(&f.ofUserLoaders)
		default:
			t.finalize(&f.ofSystemLoader)
		}
		f.busy = false
		if !f.hasJobs() {
			v.releaseFinalizerWaiters()
		}
	}
}

// finalize runs the oldest finalizer of the list.
func (t *Thread) finalize(list *finalizable) {
	finalizer := list.finalizers[0]
	list.finalizers = list.finalizers[1:]
	object := t.vm.takeRoot(&list.objects)
	t.stack = append(t.stack, object)
	finalizer(t, t.Peek(0))
	t.stack = t.stack[:0]
}
