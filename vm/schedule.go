package vm

import (
	"container/heap"
	"errors"
	"fmt"
	"iter"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"time"
)

// The scheduler runs one task at a time, always the one that can start earliest. A task runs a
// slice, from one safepoint to the next, on the CPU that was free first, and its clock moves on by
// what the slice cost. Slices that overlap in virtual time are how several CPUs are simulated.
//
// The main thread runs on the caller's goroutine, and runs the other tasks as coroutines whenever
// it has to wait. So a run with one thread never switches stacks.

const never = time.Duration(math.MaxInt64)

type taskState uint8

const (
	running  taskState = iota // or on its way to a safepoint, which it reaches at its clock
	sleeping                  // until its clock, on no CPU
	waiting                   // until it is woken
	finished
)

// A task is a flow of control. Its threads, usually one, take turns in it.
type task struct {
	thread  *Thread
	speaker *Thread // named in its events instead, if not nil
	clock   meter
	state   taskState
	// pollsUntil ends the first part of its latest slice, in which it can be stopped at any moment.
	pollsUntil time.Duration
	urgent     bool   // runs on time, without waiting for a CPU
	cpu        int    // of its latest slice
	ticket     uint64 // breaks ties in the order of arrival
	place      int    // in its queue

	resume  func() (struct{}, bool)
	suspend func(struct{}) bool
	cancel  func()
}

// queue is a heap of tasks, earliest first.
type queue []*task

func (q queue) Len() int { return len(q) }

func (q queue) Less(i, j int) bool {
	if a, b := q[i].clock.total, q[j].clock.total; a != b {
		return a < b
	}
	return q[i].ticket < q[j].ticket
}

func (q queue) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].place, q[j].place = i, j
}

func (q *queue) Push(x any) {
	added, _ := x.(*task)
	added.place = len(*q)
	*q = append(*q, added)
}

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

func (q queue) earliest() time.Duration {
	if len(q) == 0 {
		return never
	}
	return q[0].clock.total
}

type scheduler struct {
	ready, urgent queue
	cpuFreeAt     []time.Duration
	sliceStart    time.Duration
	tickets       uint64
}

func (s *scheduler) queueOf(k *task) *queue {
	if k.urgent {
		return &s.urgent
	}
	return &s.ready
}

func (s *scheduler) enqueue(k *task) {
	s.tickets++
	k.ticket = s.tickets
	heap.Push(s.queueOf(k), k)
}

// dequeue takes a task out of its queue, if it is in one.
func (s *scheduler) dequeue(k *task) {
	if q := s.queueOf(k); k.place < len(*q) && (*q)[k.place] == k {
		heap.Remove(q, k.place)
	}
}

// othersAt is the earliest clock of the tasks that are queued.
func (s *scheduler) othersAt() time.Duration { return min(s.ready.earliest(), s.urgent.earliest()) }

// pick takes the task that can start first, and gives it a CPU. It is nil if every task waits.
func (s *scheduler) pick() *task {
	if s.othersAt() == never {
		return nil
	}
	free := slices.Min(s.cpuFreeAt)
	from := &s.urgent
	if s.urgent.earliest() > max(s.ready.earliest(), free) {
		from = &s.ready
	}
	k, _ := heap.Pop(from).(*task)
	if !k.urgent {
		k.cpu = slices.Index(s.cpuFreeAt, free)
		k.clock.total = max(k.clock.total, free)
	}
	k.clock.total = max(k.clock.total, s.sliceStart)
	k.state, s.sliceStart = running, k.clock.total
	return k
}

// Now is the virtual time since the run began. It never falls: a thread that has run ahead of
// others sees the time that they have reached.
func (v *VM) Now() time.Duration {
	now := v.current.Now()
	if v.stopped {
		return now
	}
	return max(v.sliceStart, min(now, v.othersAt()))
}

// reschedule ends the running slice. The task goes into the state given, for at least nap, and
// the call returns when its turn has come again.
func (v *VM) reschedule(state taskState, nap time.Duration) {
	t := v.current
	k := t.task
	v.endSlice(t)
	k.state = state
	k.clock.total += nap
	if state != waiting {
		if k.clock.total < v.othersAt() {
			k.state, v.sliceStart = running, k.clock.total
			t.renew()
			return
		}
		v.enqueue(k)
	}
	t.retire()
	if k.suspend == nil {
		v.runOthers(k)
	} else if !k.suspend(struct{}{}) {
		panic(unwind{})
	}
	v.current = t
	t.renew()
}

func (v *VM) endSlice(t *Thread) {
	if v.stopped {
		v.Fail(errors.New("the collector let a thread wait while the world was stopped"))
	}
	now := t.Now()
	if !t.task.urgent {
		v.cpuFreeAt[t.task.cpu] = now
	}
	v.observeSlice(t, now)
}

// runOthers is the main task's way of waiting.
func (v *VM) runOthers(main *task) {
	for {
		k := v.pick()
		if k == main {
			return
		}
		if k == nil {
			v.Fail(errDeadlock)
		}
		v.current = k.thread
		k.resume()
		if v.ended {
			panic(unwind{})
		}
	}
}

// wake lets a waiting task run again, from the running thread's present.
func (v *VM) wake(k *task) {
	if k.state != waiting {
		return
	}
	k.state, k.clock.total = sleeping, max(k.clock.total, v.current.Now())
	v.enqueue(k)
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

// unwind is the panic that takes a thread out of the workload's code once the run has ended.
type unwind struct{}

// catch is deferred at the base of each task. Panics that are not the vm's own go on.
func (v *VM) catch(coroutine bool) {
	switch cause := recover().(type) {
	case nil, unwind:
	case callError:
		v.end(cause.usage())
	case *HostLimitError:
		v.ended, v.err = true, cause
	case runtime.Error:
		if coroutine { // iter.Pull carries a panic across, but not its stack
			panic(fmt.Errorf("%w\n\n%s", cause, debug.Stack()))
		}
		panic(cause)
	default:
		panic(cause)
	}
}
