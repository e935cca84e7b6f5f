package vm

import (
	"cmp"
	"errors"
	"slices"
)

// MaxThreads is the most threads that may be alive at once.
const MaxThreads = 100_000

var errDeadlock = errors.New("deadlock: every thread of the workload waits for another")

// threadRegistry lists the threads, and counts those that keep the run going.
type threadRegistry struct {
	main     *Thread
	mutators []*Thread // the threads that can hold objects, oldest first
	daemons  []*Thread // the collector's threads

	applications int // threads that keep the run going: main and those spawned
	parked       int // those of them that wait for another

	lastID    uint64
	lastEpoch uint32
}

func (r *threadRegistry) nextID() uint64 {
	r.lastID++
	return r.lastID
}

// nextEpoch gives a number that no Ref of any thread is likely to have still. It is never 0 or noEpoch.
func (r *threadRegistry) nextEpoch() uint32 {
	r.lastEpoch++
	if r.lastEpoch == noEpoch {
		r.lastEpoch = 1
	}
	return r.lastEpoch
}

func (r *threadRegistry) all() []*Thread { return slices.Concat(r.mutators, r.daemons) }

// remove forgets a spawned thread that has returned.
func (r *threadRegistry) remove(t *Thread) {
	i, _ := slices.BinarySearchFunc(r.mutators, t.id, func(other *Thread, id uint64) int { return cmp.Compare(other.id, id) })
	r.mutators = slices.Delete(r.mutators, i, i+1)
	r.applications--
}

func (r *threadRegistry) onlyMainLeft() bool { return r.applications == 1 }

func (r *threadRegistry) park(t *Thread) {
	t.parked = true
	if !t.daemon {
		r.parked++
	}
}

func (r *threadRegistry) unpark(t *Thread) {
	t.parked = false
	if !t.daemon {
		r.parked--
	}
}

func (r *threadRegistry) allParked() bool { return r.parked == r.applications }

func (v *VM) newThread(name string) *Thread {
	t := &Thread{vm: v, heap: v.Heap, name: name, id: v.threads.nextID(), strict: v.settings.Verify}
	t.tlh = v.Heap.NewBuffer()
	t.direct = v.Heap.NewBuffer()
	t.refreshSize = v.settings.TLH.Initial
	t.colour = v.allocation.colour
	t.retire()
	v.threads.mutators = append(v.threads.mutators, t)
	return t
}

func (t *Thread) newSibling(call, name string) *Thread {
	t.mustRun(call)
	if len(t.vm.threads.mutators) >= MaxThreads {
		t.misuse(call, "more than %d threads", MaxThreads)
	}
	return t.vm.newThread(name)
}

// Spawn starts an application thread. An error from body ends the run, and the run lasts until
// every such thread has returned. Pass objects between threads as a [Root].
func (t *Thread) Spawn(name string, body func(*Thread) error) *Thread {
	v := t.vm
	child := t.newSibling("Spawn", name)
	v.threads.applications++
	v.launch(child, false, func() {
		if err := body(child); err != nil {
			v.Fail(err)
		}
		child.exit()
	})
	return child
}

func (t *Thread) exit() {
	v := t.vm
	t.flush()
	t.direct.Close()
	t.tlh.Close()
	t.stack = nil
	t.pinned = nil
	t.exited = true
	v.threads.remove(t)
	for _, joiner := range t.joiners {
		v.rouse(joiner)
	}
	if v.threads.onlyMainLeft() {
		v.rouse(v.threads.main)
	}
	v.checkDeadlock()
}

// Follower makes a thread that has a name, a TLH and a stack, but no code of its own: t drives it
// after HandOver. This replays several threads in a recorded order.
func (t *Thread) Follower(name string) *Thread {
	follower := t.newSibling("Follower", name)
	follower.task = t.task
	return follower
}

// HandOver makes next, which is t's follower or leader, the running thread. Refs held are stale.
func (t *Thread) HandOver(next *Thread) {
	t.mustRun("HandOver")
	if next.task != t.task {
		t.misuse("HandOver", "%q runs code of its own", next.name)
	}
	t.settle()
	t.retire()
	t.task.thread = next
	t.vm.current = next
	next.renew()
}

// SetName changes the thread's name.
func (t *Thread) SetName(name string) { t.name = name }

// Join waits until a spawned thread has returned. It is a safepoint.
func (t *Thread) Join(other *Thread) {
	t.mustRun("Join")
	other.joiners = append(other.joiners, t)
	t.waitUntil(func() bool { return other.exited })
}

// Park waits for Unpark, or returns at once if one came since the last Park. It is a safepoint.
func (t *Thread) Park() {
	t.mustRun("Park")
	t.waitUntil(func() bool { return t.permit })
	t.permit = false
}

// Unpark lets other's present or next Park return.
func (t *Thread) Unpark(other *Thread) {
	t.mustRun("Unpark")
	other.permit = true
	t.vm.rouse(other)
}

// waitUntil blocks the workload's thread, which tests done each time it is roused.
func (t *Thread) waitUntil(done func() bool) {
	v := t.vm
	t.safepoint()
	for !done() {
		v.threads.park(t)
		v.checkDeadlock()
		v.reschedule(waiting, 0)
	}
}

// rouse lets a thread that is in waitUntil test its condition again.
func (v *VM) rouse(t *Thread) {
	if t.parked {
		v.threads.unpark(t)
		v.wake(t.task)
	}
}

// checkDeadlock ends the run if no thread is left to rouse the others. An empty scheduler queue would
// not show that, since a collector's timer may tick for ever.
func (v *VM) checkDeadlock() {
	if v.threads.allParked() && v.language.finalization.asleep() {
		v.Fail(errDeadlock)
	}
}

// Current is the running thread.
func (v *VM) Current() *Thread { return v.current }

// Threads lists the threads that can hold objects, oldest first. Do not change the slice, or keep it.
func (v *VM) Threads() []*Thread { return v.threads.mutators }
