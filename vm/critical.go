package vm

import (
	"slices"

	"github.com/heapsim/heapsim/heap"
)

// A real VM holds a pause back until each thread has left its JNI critical region, or has blocked in
// it. Here the first collection goes ahead, to show what a region does to it. A thread that needs
// another waits. Otherwise the pauses would leave the region next to no time in which to end.

// criticalRegions is the threads that compute in a region, and those that wait for them.
type criticalRegions struct {
	computing []*Thread
	waiters   []*task
}

// EnterCritical begins a JNI critical region on an object, which keeps it from being moved.
func (t *Thread) EnterCritical(object Ref) {
	if len(t.pinned) == 0 {
		t.pinnedSince = t.vm.collections.ended
	}
	t.pinned = append(t.pinned, t.objectOf("EnterCritical", object))
}

// ExitCritical ends the thread's newest critical region.
func (t *Thread) ExitCritical() {
	t.mustRun("ExitCritical")
	if len(t.pinned) == 0 {
		t.misuse("ExitCritical", "the thread is in no critical region")
	}
	t.pinned = t.pinned[:len(t.pinned)-1]
}

// Pinned lists the objects that JNI critical regions hold.
func (v *VM) Pinned() []heap.Ref {
	var pinned []heap.Ref
	for _, t := range v.threads.mutators {
		pinned = append(pinned, t.pinned...)
	}
	return pinned
}

// whileCritical runs a computation of a thread that is in a region.
func (t *Thread) whileCritical(compute func()) {
	v, regions := t.vm, &t.vm.critical
	regions.computing = append(regions.computing, t)
	compute()
	i := slices.Index(regions.computing, t)
	regions.computing = slices.Delete(regions.computing, i, i+1)
	if !v.regionOutlastsCollection() {
		for _, waiter := range regions.waiters {
			v.wake(waiter)
		}
		regions.waiters = nil
	}
}

// regionOutlastsCollection reports whether a thread computes in a region that a collection has met.
func (v *VM) regionOutlastsCollection() bool {
	return slices.ContainsFunc(v.critical.computing, func(t *Thread) bool { return t.pinnedSince != v.collections.ended })
}

// awaitCriticalRegions blocks the running thread until no such region is left.
//
// Upstream: acquireExclusiveVMAccess.
func (v *VM) awaitCriticalRegions() {
	for v.regionOutlastsCollection() {
		v.critical.waiters = append(v.critical.waiters, v.current.task)
		v.reschedule(waiting, 0)
	}
}
