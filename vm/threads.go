package vm

import (
	"errors"
	"slices"
	"time"
)

// MaxThreads is the most threads that may be alive at once.
const MaxThreads = 100_000

// computeQuantum is how long a computing thread keeps its CPU while others want one.
const computeQuantum = time.Millisecond

// longestRun (about 146 years) keeps sums of virtual times from overflowing.
const longestRun = never / 2

var errDeadlock = errors.New("deadlock: every thread of the workload waits for another")

func (v *VM) newThread(name string) *Thread {
	v.lastThreadID++
	t := &Thread{vm: v, heap: v.Heap, name: name, id: v.lastThreadID, strict: v.settings.Verify}
	t.tlh, t.direct = v.Heap.NewBuffer(), v.Heap.NewBuffer()
	t.refreshSize = v.settings.TLH.Initial
	t.colour = v.colour
	t.retire()
	v.threads = append(v.threads, t)
	return t
}

func (t *Thread) newSibling(call, name string) *Thread {
	t.mustRun(call)
	if len(t.vm.threads) >= MaxThreads {
		t.misuse(call, "more than %d threads", MaxThreads)
	}
	return t.vm.newThread(name)
}

// Spawn starts an application thread. An error from body ends the run, and the run lasts until
// every such thread has returned. Pass objects between threads as a [Root].
func (t *Thread) Spawn(name string, body func(*Thread) error) *Thread {
	v := t.vm
	child := t.newSibling("Spawn", name)
	v.applications++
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
	t.stack, t.pinned, t.exited = nil, nil, true
	v.threads = slices.DeleteFunc(v.threads, func(other *Thread) bool { return other == t })
	v.applications--
	for _, joiner := range t.joiners {
		v.rouse(joiner)
	}
	if v.applications == 1 {
		v.rouse(v.main)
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
	t.task.thread, t.vm.current = next, next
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
		t.parked = true
		if !t.daemon {
			v.parked++
		}
		v.checkDeadlock()
		v.reschedule(waiting, 0)
	}
}

func (v *VM) rouse(t *Thread) {
	if t.parked {
		t.parked = false
		if !t.daemon {
			v.parked--
		}
		v.wake(t.task)
	}
}

// checkDeadlock cannot wait for an empty queue, since a collector's timer may tick for ever.
func (v *VM) checkDeadlock() {
	if v.parked == v.applications && (v.finalizer == nil || v.finalizer.parked) {
		v.Fail(errDeadlock)
	}
}

// Compute uses a CPU for d, during which a pause can begin at any moment. It is a safepoint.
func (t *Thread) Compute(d time.Duration) {
	v := t.vm
	t.checkSpan("Compute", d)
	for done := false; !done; done = d == 0 {
		now := t.Now()
		part := min(d, max(computeQuantum, min(v.othersAt(), v.settings.StopAt)-now))
		t.use(part)
		d -= part
		t.task.pollsUntil = t.Now()
		t.safepoint()
	}
}

// Spin is Compute with no safepoint until its end, like a counted loop: a pause has to wait for it.
func (t *Thread) Spin(d time.Duration) {
	t.checkSpan("Spin", d)
	t.use(d)
	t.safepoint()
}

func (t *Thread) use(d time.Duration) {
	t.task.clock.total += d
	t.vm.applicationCPU.total += d
}

// Sleep leaves the CPU for d. It is a safepoint.
func (t *Thread) Sleep(d time.Duration) {
	t.checkSpan("Sleep", d)
	if !t.collects && !t.vm.closing {
		d = min(d, max(t.vm.settings.StopAt-t.Now(), 0))
	}
	t.vm.reschedule(sleeping, d)
	t.vm.poll()
}

// Yield is a safepoint and nothing else: other threads may run, and a cancelled run ends.
func (t *Thread) Yield() {
	t.mustRun("Yield")
	t.safepoint()
}

func (t *Thread) checkSpan(call string, d time.Duration) {
	t.mustRun(call)
	if d < 0 || d > longestRun-t.Now() {
		t.misuse(call, "the duration %v is negative or too long", d)
	}
}

func (t *Thread) safepoint() {
	t.vm.reschedule(running, 0)
	t.vm.poll()
}

// StartDaemon starts a collector thread, which competes for the CPUs and does not keep the run
// going. It works in short slices: some [VM.Work], then Yield, Sleep or [VM.Block].
func (v *VM) StartDaemon(name string, body func(*Thread)) *Thread {
	return v.startDaemon(name, false, body)
}

// StartUrgentDaemon is StartDaemon for a real-time thread, which never waits for a CPU.
func (v *VM) StartUrgentDaemon(name string, body func(*Thread)) *Thread {
	return v.startDaemon(name, true, body)
}

func (v *VM) startDaemon(name string, urgent bool, body func(*Thread)) *Thread {
	v.lastThreadID++
	t := &Thread{vm: v, heap: v.Heap, tlh: v.Heap.NewBuffer(), name: name, id: v.lastThreadID, daemon: true, collects: true}
	v.daemons = append(v.daemons, t)
	v.launch(t, urgent, func() { body(t) })
	return t
}

// As runs f with its events fired in the name of another thread.
func (v *VM) As(t *Thread, f func()) {
	k := v.current.task
	before := k.speaker
	k.speaker = t
	f()
	k.speaker = before
}

// Block makes the running thread wait for [VM.Wake]. Call it in a loop on the condition awaited.
func (v *VM) Block() { v.reschedule(waiting, 0) }

// Wake ends a thread's Block, and does nothing to a thread that is not in one.
func (v *VM) Wake(t *Thread) {
	if !t.parked {
		v.wake(t.task)
	}
}

// Current is the running thread.
func (v *VM) Current() *Thread { return v.current }

// Threads lists the threads that can hold objects, oldest first. Do not change the slice, or keep it.
func (v *VM) Threads() []*Thread { return v.threads }
