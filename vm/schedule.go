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
	running   taskState = iota // or on its way to a safepoint, which it reaches at its clock
	sleeping                   // until its clock, on no CPU
	computing                  // beside other long computations; see sharing.go
	waiting                    // until it is woken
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
	keepsCPU   bool   // while others catch up, so it goes on without waiting for one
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

// delayUntil moves on the clocks that are behind now.
func (q *queue) delayUntil(now time.Duration) {
	for _, k := range *q {
		k.clock.total = max(k.clock.total, now)
	}
	containers.Init(q)
}

// scheduler orders the tasks, and hands out the simulated CPUs.
type scheduler struct {
	ready      queue // tasks that need a CPU
	urgent     queue // tasks that need none, or have kept theirs
	contenders int   // the ready tasks that are not asleep
	sharing    sharing

	// Each CPU runs a slice until its time in busyUntil, and can start the next at its time in
	// cpuFreeAt. In between, it is kept for the long computations.
	busyUntil, cpuFreeAt []time.Duration
	sliceStart           time.Duration // of the running task; it never falls
	tickets              uint64
}

func newScheduler(settings *Settings) scheduler {
	return scheduler{
		sharing:   sharing{stopAt: min(settings.StopAt, longestRun), observe: settings.Observer.Slice},
		busyUntil: make([]time.Duration, settings.CPUs), cpuFreeAt: make([]time.Duration, settings.CPUs),
	}
}

func (s *scheduler) queueOf(k *task) *queue {
	if k.urgent || k.keepsCPU {
		return &s.urgent
	}
	return &s.ready
}

func (s *scheduler) enqueue(k *task) {
	s.tickets++
	k.ticket = s.tickets
	containers.Push(s.queueOf(k), k)
	if s.contends(k) {
		s.contenders++
	}
}

// dequeue takes a task out of its queue, if it is in one.
func (s *scheduler) dequeue(k *task) {
	if q := s.queueOf(k); k.place < len(*q) && (*q)[k.place] == k {
		containers.Remove(q, k.place)
		if s.contends(k) {
			s.contenders--
		}
	}
}

func (s *scheduler) contends(k *task) bool { return k.state == running && s.queueOf(k) == &s.ready }

// othersAt is a time before which no other task is due.
func (s *scheduler) othersAt() time.Duration {
	return min(s.ready.earliest(), s.urgent.earliest(), s.sharing.soonestEnd())
}

// aloneUntil reports whether the running task has the machine to itself until then.
func (s *scheduler) aloneUntil(end time.Duration) bool {
	return s.sharing.empty() && s.othersAt() >= end
}

// next is the queued task that can start first, and when. It is nil if none is queued.
func (s *scheduler) next() (k *task, start time.Duration) {
	start = max(s.ready.earliest(), slices.Min(s.cpuFreeAt))
	switch {
	case len(s.urgent) > 0 && s.urgent.earliest() <= start:
		return s.urgent[0], max(s.urgent.earliest(), s.sliceStart)
	case len(s.ready) > 0:
		return s.ready[0], max(start, s.sliceStart)
	}
	return nil, never
}

// pick takes the task that can start first, and gives it a CPU. It is nil if every task waits.
func (s *scheduler) pick() *task {
	k, start := s.next()
	for s.endComputationBy(start) {
		k, start = s.next()
	}
	if k == nil {
		return nil
	}
	s.dequeue(k)
	if s.queueOf(k) == &s.ready {
		k.cpu = slices.Index(s.cpuFreeAt, slices.Min(s.cpuFreeAt))
	}
	k.clock.total = start
	s.startSlice(k)
	return k
}

// share makes a long computation of a task whose slice has ended.
func (s *scheduler) share(k *task, d time.Duration) {
	k.state = computing
	s.tickets++
	s.sharing.join(k, s.tickets, k.clock.total, d)
}

// endComputationBy lets the long computations run until that time, or until one ends. It queues that
// one's task, and reports whether there was one.
func (s *scheduler) endComputationBy(until time.Duration) bool {
	k := s.sharing.advance(until, s.busyUntil)
	if k == nil {
		return false
	}
	k.state = sleeping
	s.enqueue(k)
	if len(s.sharing.members) < len(s.cpuFreeAt) {
		copy(s.cpuFreeAt, s.busyUntil) // the others might not fill the CPUs that were kept for them
	}
	return true
}

// computeUntil lets the long computations run until that time.
func (s *scheduler) computeUntil(until time.Duration) {
	for more := true; more; {
		more = s.endComputationBy(until)
	}
}

// endComputations cuts the long computations short, as the workload ends at that time.
func (s *scheduler) endComputations(now time.Duration) {
	s.sharing.stopAt = min(s.sharing.stopAt, now)
	s.computeUntil(now)
}

func (s *scheduler) startSlice(k *task) {
	k.state = running
	s.sliceStart = k.clock.total
}

// endSlice frees the task's CPU from that time on.
func (s *scheduler) endSlice(k *task, now time.Duration) {
	if k.urgent {
		return
	}
	s.occupy(k.cpu, now)
	if s.mayKeepCPU(now) {
		// Each long computation is due as much time as each task that runs in slices.
		slice := min(now-s.sliceStart, computeQuantum)
		s.cpuFreeAt[k.cpu] += slice * time.Duration(len(s.sharing.members)) / time.Duration(s.contenders+1)
	}
}

// occupy notes that a CPU runs a slice until that time.
func (s *scheduler) occupy(cpu int, until time.Duration) {
	s.busyUntil[cpu] = until
	s.cpuFreeAt[cpu] = until
}

// mayKeepCPU reports whether the long computations could use one more CPU than is kept for them.
func (s *scheduler) mayKeepCPU(now time.Duration) bool {
	if s.sharing.empty() {
		return false
	}
	kept := 0
	for cpu, free := range s.cpuFreeAt {
		if free > max(now, s.busyUntil[cpu]) {
			kept++
		}
	}
	return kept < len(s.sharing.members)
}

// present is the time that every task has reached, given the running one's own.
func (s *scheduler) present(own time.Duration) time.Duration {
	return max(s.sliceStart, min(own, s.othersAt()))
}

// halt works out how the other tasks answer a request to stop. A running one takes replyTime more
// once it has reached a safepoint.
func (s *scheduler) halt(requester *Thread, requestedAt, replyTime time.Duration) Response {
	s.endSlice(requester.task, requestedAt)
	s.computeUntil(requestedAt)
	r := Response{Last: requester}
	var total time.Duration
	answer := func(t *Thread, reply time.Duration) {
		if reply > r.Time || reply == r.Time && t.id > r.Last.id {
			r.Time = reply
			r.Last = t
		}
		r.Halted++
		total += reply
	}
	for _, q := range [...]queue{s.ready, s.urgent} {
		for _, k := range q {
			// A task that has no CPU is at a safepoint already.
			if !k.urgent && k.state == running && k.clock.total >= requestedAt {
				answer(k.thread, replyTime+k.clock.total-requestedAt-k.deferredBy(requestedAt))
			}
		}
	}
	for _, c := range s.sharing.members[:s.computationsOnCPUs(requester.task)] {
		answer(c.task.thread, replyTime)
	}
	r.MeanIdle = r.Time - total/time.Duration(r.Halted+1)
	return r
}

// computationsOnCPUs is how many of the long computations have a CPU, beside the task that is running.
func (s *scheduler) computationsOnCPUs(running *task) int {
	others := len(s.busyUntil)
	for cpu, end := range s.busyUntil {
		if end > s.sharing.asOf || cpu == running.cpu && !running.urgent {
			others--
		}
	}
	return min(others, len(s.sharing.members))
}

// resume moves every task past a pause that was requested at the first time and ends at the second.
func (s *scheduler) resume(requestedAt, now time.Duration) {
	for cpu := range s.cpuFreeAt {
		s.occupy(cpu, now)
	}
	s.sharing.skipTo(now)
	for _, k := range s.ready {
		if left := k.deferredBy(requestedAt); left > 0 {
			k.clock.total = now + left
			k.pollsUntil = k.clock.total
			s.occupy(k.cpu, k.clock.total)
		}
	}
	s.ready.delayUntil(now)
	s.urgent.delayUntil(now)
	s.sliceStart = now
}

// takeOver makes k the running task from that time on, whatever it was waiting for.
func (s *scheduler) takeOver(k *task, at time.Duration) {
	s.dequeue(k)
	k.state = running
	k.keepsCPU = false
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
	s.contenders = 0
}
