package vm

import (
	"fmt"

	"github.com/heapsim/heapsim/heap"
)

// UsageError says that a workload misused the thread API.
type UsageError struct {
	Thread, Call, Problem string
}

func (e *UsageError) Error() string {
	return fmt.Sprintf("%s on thread %q: %s", e.Call, e.Thread, e.Problem)
}

const (
	staleProblem = "the reference is stale: it was kept across an allocation or a wait without Push or Hold, " +
		"or is another thread's"
	notRunningProblem = "the thread is not the one that is running"
)

// callError is the panic by which Push, Pop and Peek refuse a call. A panic, unlike a call to
// misuse, leaves them small enough to be inlined.
type callError struct {
	thread *Thread
	call   string
}

func (e callError) usage() *UsageError {
	problem := "the stack is not that deep"
	if e.thread != e.thread.vm.current {
		problem = notRunningProblem
	} else if e.call == "Push" {
		problem = staleProblem
	}
	return &UsageError{Thread: e.thread.name, Call: e.call, Problem: problem}
}

func (t *Thread) misuse(call, format string, args ...any) {
	t.vm.Fail(&UsageError{Thread: t.name, Call: call, Problem: fmt.Sprintf(format, args...)})
}

// mustRun checks that the workload may call this thread now.
func (t *Thread) mustRun(call string) {
	if t.vm.run.ended {
		panic(unwind{})
	}
	if t != t.vm.current {
		t.misuse(call, notRunningProblem)
	}
	if t.vm.pause.stopped {
		t.misuse(call, "the world is stopped")
	}
}

// valueOf checks a Ref that may be null.
func (t *Thread) valueOf(call string, r Ref) heap.Ref {
	if t.epoch == noEpoch || t.stale(r) {
		t.mustRun(call)
		t.misuse(call, staleProblem)
	}
	return r.at
}

// objectOf checks a Ref that must not be null.
func (t *Thread) objectOf(call string, r Ref) heap.Ref {
	if t.valueOf(call, r) == heap.Null {
		t.misuse(call, "the reference is null")
	}
	return r.at
}

// slotOf checks that the object has such a slot, and that the workload may touch it.
func (t *Thread) slotOf(call string, r Ref, slot int) heap.Ref {
	o := t.objectOf(call, r)
	if slots := t.Slots(r); slot < 0 || slot >= slots {
		t.misuse(call, "no slot %d in an object with %d slots", slot, slots)
	}
	if slot == referentSlot && t.heap.Is(o, heap.Reference) {
		t.misuse(call, "slot %d of a reference object is its referent: use Referent", referentSlot)
	}
	return o
}
