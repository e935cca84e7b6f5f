package vm

import (
	"errors"
	"iter"
	"time"
)

// This file passes control from task to task, in the order that the scheduler gives.

// reschedule ends the running slice. The task goes into the state given, for at least the delay, and
// the call returns when its turn has come again.
func (v *VM) reschedule(state taskState, delay time.Duration) {
	t := v.current
	k := t.task
	v.endSlice(t)
	k.state = state
	k.clock.total += delay
	if state != waiting {
		if k.clock.total < v.scheduler.othersAt() && v.scheduler.sharing.empty() {
			v.scheduler.startSlice(k)
			t.renew()
			return
		}
		v.scheduler.enqueue(k)
	}
	v.awaitTurn(t)
}

// letOthersCatchUp ends the running slice but keeps its CPU. It returns when no other task can start earlier.
func (v *VM) letOthersCatchUp() {
	k := v.current.task
	k.keepsCPU = true
	v.reschedule(running, 0)
	k.keepsCPU = false
}

// shareCPUs has the running task compute for d beside the others, and returns when it is done.
func (v *VM) shareCPUs(d time.Duration) {
	t := v.current
	v.letOthersCatchUp()
	v.endSlice(t)
	v.scheduler.share(t.task, d)
	v.awaitTurn(t)
}

// awaitTurn returns when the scheduler has picked the thread's task again.
func (v *VM) awaitTurn(t *Thread) {
	k := t.task
	t.retire()
	if k.suspend == nil {
		v.runOthers(k)
	} else {
		resumed := k.suspend(struct{}{})
		if !resumed {
			panic(unwind{})
		}
	}
	v.current = t
	t.renew()
}

func (v *VM) endSlice(t *Thread) {
	if v.pause.stopped {
		v.Fail(errors.New("the collector let a thread wait while the world was stopped"))
	}
	now := t.Now()
	v.allocation.beforeSlice = v.allocation.total.Bytes
	v.scheduler.endSlice(t.task, now)
	v.observeSlice(t, now)
}

// runOthers is the main task's way of waiting.
func (v *VM) runOthers(main *task) {
	for {
		k := v.scheduler.pick()
		if k == main {
			return
		}
		if k == nil {
			v.Fail(errDeadlock)
		}
		v.current = k.thread
		k.resume()
		if v.run.ended {
			panic(unwind{})
		}
	}
}

// wake lets a waiting task run again, from the running thread's present.
func (v *VM) wake(k *task) {
	if k.state != waiting {
		return
	}
	k.state = sleeping
	k.clock.total = max(k.clock.total, v.current.Now())
	v.scheduler.enqueue(k)
	v.current.rebudget()
}

// launch gives a thread a task of its own that will run body.
func (v *VM) launch(t *Thread, urgent bool, body func()) {
	k := &task{thread: t, state: waiting, urgent: urgent}
	t.task = k
	k.resume, k.cancel = iter.Pull(func(suspend func(struct{}) bool) {
		defer v.catch(true)
		k.suspend = suspend
		t.renew()
		body()
		v.endSlice(v.current)
		k.state = finished
		v.current.retire()
	})
	v.wake(k)
}
