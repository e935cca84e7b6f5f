package vm

import (
	containers "container/heap"
	"math"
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
	firesAs *Thread // if not nil, the thread that its events name; see VM.As
	clock   meter
	state   taskState
	// pollsUntil ends the first part of its latest slice, in which it can be stopped at any moment.
	pollsUntil time.Duration
	urgent     bool   // runs on time, without waiting for a CPU
	cpu        int    // the CPU of its latest slice
	ticket     uint64 // breaks ties in the order of arrival
	place      int    // its index in its queue

	// These drive its coroutine. They are nil for the main task.
	resume  func() (struct{}, bool)
	suspend func(struct{}) bool
	cancel  func()
}

// deferredBy is the part of the task's slice that a pause at that time interrupts, and that the task
// does after the pause.
func (k *task) deferredBy(pauseAt time.Duration) time.Duration {
	if k.state != running {
		return 0
	}
	return max(k.pollsUntil-pauseAt, 0)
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

// scheduler orders the tasks, and hands out the simulated CPUs.
type scheduler struct {
	ready, urgent queue
	cpuFreeAt     []time.Duration
	sliceStart    time.Duration // of the running task; it never falls
	tickets       uint64
}

func newScheduler(cpus int) scheduler { return scheduler{cpuFreeAt: make([]time.Duration, cpus)} }

func (s *scheduler) queueOf(k *task) *queue {
	if k.urgent {
		return &s.urgent
	}
	return &s.ready
}

func (s *scheduler) enqueue(k *task) {
	s.tickets++
	k.ticket = s.tickets
	containers.Push(s.queueOf(k), k)
}

// dequeue takes a task out of its queue, if it is in one.
func (s *scheduler) dequeue(k *task) {
	if q := s.queueOf(k); k.place < len(*q) && (*q)[k.place] == k {
		containers.Remove(q, k.place)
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
	k, _ := containers.Pop(from).(*task)
	if !k.urgent {
		k.cpu = slices.Index(s.cpuFreeAt, free)
		k.clock.total = max(k.clock.total, free)
	}
	k.clock.total = max(k.clock.total, s.sliceStart)
	s.startSlice(k)
	return k
}

func (s *scheduler) startSlice(k *task) {
	k.state = running
	s.sliceStart = k.clock.total
}

// endSlice frees the task's CPU from that time on.
func (s *scheduler) endSlice(k *task, now time.Duration) {
	if !k.urgent {
		s.cpuFreeAt[k.cpu] = now
	}
}

// present is the time that every task has reached, given the running one's own.
func (s *scheduler) present(own time.Duration) time.Duration {
	return max(s.sliceStart, min(own, s.othersAt()))
}

// halt works out how the other tasks answer a request to stop. A running one takes replyTime more
// once it has reached a safepoint.
func (s *scheduler) halt(requester *Thread, requestedAt, replyTime time.Duration) Response {
	r := Response{Last: requester}
	var total time.Duration
	for _, k := range s.ready {
		if k.state == sleeping || k.clock.total < requestedAt {
			continue // it has no CPU, so it is at a safepoint already
		}
		reply := replyTime + k.clock.total - requestedAt - k.deferredBy(requestedAt)
		if reply > r.Time || reply == r.Time && k.thread.id > r.Last.id {
			r.Time = reply
			r.Last = k.thread
		}
		r.Halted++
		total += reply
	}
	r.MeanIdle = r.Time - total/time.Duration(r.Halted+1)
	return r
}

// resume moves every task past a pause that was requested at the first time and ends at the second.
func (s *scheduler) resume(requestedAt, now time.Duration) {
	for cpu := range s.cpuFreeAt {
		s.cpuFreeAt[cpu] = now
	}
	for _, k := range s.ready {
		if left := k.deferredBy(requestedAt); left > 0 {
			k.clock.total = now + left
			k.pollsUntil = k.clock.total
			s.cpuFreeAt[k.cpu] = k.clock.total
		}
	}
	for _, k := range slices.Concat(s.ready, s.urgent) {
		k.clock.total = max(k.clock.total, now)
	}
	containers.Init(&s.ready)
	containers.Init(&s.urgent)
	s.sliceStart = now
}

// takeOver makes k the running task from that time on, whatever it was waiting for.
func (s *scheduler) takeOver(k *task, at time.Duration) {
	s.dequeue(k)
	k.state = running
	k.clock.total = max(at, s.sliceStart)
	s.sliceStart = s.present(k.clock.total)
}

// cancel unwinds a task's coroutine for good. It does nothing to the main task.
func (s *scheduler) cancel(k *task) {
	if k.cancel != nil {
		s.dequeue(k)
		k.cancel()
		k.state = finished
	}
}

// clear forgets every queued task.
func (s *scheduler) clear() {
	s.ready = nil
	s.urgent = nil
}
