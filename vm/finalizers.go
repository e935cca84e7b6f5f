package vm

import "github.com/heapsim/heapsim/heap"

// Finalizer runs once, on the finalizer thread, after its object has been found dead. It may
// resurrect the object.
type Finalizer func(t *Thread, object Ref)

// finalizable is dead objects whose finalizers have yet to run.
type finalizable struct {
	objects    []heap.Ref
	finalizers []Finalizer
}

// jobs is the finalizer thread's work. All of its objects are roots.
type jobs struct {
	cleared         []heap.Ref // references to put on the queue
	queue           []heap.Ref // references that the workload has yet to poll
	ofUserLoaders   finalizable
	ofSystemLoader  finalizable
	finalizer       *Thread
	finalizerBusy   bool
	awaitFinalizers []*Thread
}

// SetFinalizer gives a new object a finalizer.
func (t *Thread) SetFinalizer(object Ref, f Finalizer) {
	o := t.objectOf("SetFinalizer", object)
	if f == nil {
		t.misuse("SetFinalizer", "the finalizer is nil")
	}
	t.vm.unfinalized.add(o, f)
}

// RunFinalization waits until the finalizer thread has nothing left to do. It is a safepoint.
func (t *Thread) RunFinalization() {
	v := t.vm
	t.mustRun("RunFinalization")
	t.waitUntil(func() bool {
		done := !v.hasJobs() && !v.finalizerBusy || t == v.finalizer
		if !done {
			v.awaitFinalizers = append(v.awaitFinalizers, t)
		}
		return done
	})
}

// PendingFinalizers is how many dead objects wait for their finalizers.
func (t *Thread) PendingFinalizers() int {
	return len(t.vm.ofUserLoaders.objects) + len(t.vm.ofSystemLoader.objects)
}

func (j *jobs) hasJobs() bool {
	return len(j.cleared)+len(j.ofUserLoaders.objects)+len(j.ofSystemLoader.objects) > 0
}

func (j *jobs) visitJobs(visit Visitor) uint64 {
	return visit.all(j.cleared) + visit.all(j.ofUserLoaders.objects) + visit.all(j.ofSystemLoader.objects) + visit.all(j.queue)
}

// takeRoot removes the oldest of a list of roots.
func (v *VM) takeRoot(list *[]heap.Ref) heap.Ref {
	o := (*list)[0]
	*list = (*list)[1:]
	v.rootChanged(o, heap.Null)
	return o
}

// wakeFinalizer sets the finalizer thread going, after the pause, if there is work for it.
func (v *VM) wakeFinalizer() {
	switch {
	case !v.hasJobs() || v.closing:
	case v.finalizer != nil:
		v.rouse(v.finalizer)
	default:
		v.finalizer = v.newThread("Finalizer thread")
		v.finalizer.daemon = true
		v.launch(v.finalizer, false, v.runFinalizerThread)
	}
}

func (v *VM) runFinalizerThread() {
	t := v.finalizer
	for {
		t.waitUntil(v.hasJobs)
		v.finalizerBusy = true
		v.applicationWork(v.Costs.FinalizerJob)
		switch {
		case len(v.cleared) > 0:
			v.queue = append(v.queue, v.takeRoot(&v.cleared))
		case len(v.ofUserLoaders.objects) > 0:
			t.finalize(&v.ofUserLoaders)
		default:
			t.finalize(&v.ofSystemLoader)
		}
		if v.finalizerBusy = false; !v.hasJobs() {
			for _, waiter := range v.awaitFinalizers {
				v.rouse(waiter)
			}
			v.awaitFinalizers = nil
		}
	}
}

func (t *Thread) finalize(list *finalizable) {
	f := list.finalizers[0]
	list.finalizers = list.finalizers[1:]
	t.stack = append(t.stack, t.vm.takeRoot(&list.objects))
	f(t, t.Peek(0))
	t.stack = t.stack[:0]
}
