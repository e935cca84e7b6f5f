package vm

import (
	containers "container/heap"
	"math/bits"
	"time"
)

// Long computations do not take turns, which would cost the host a switch for each virtual
// millisecond. They share evenly the CPUs on which no slice is running, and the scheduler works out
// when the first of them will end.

// computation is a task that only computes, until sharing.served reaches doneAt.
type computation struct {
	task   *task
	doneAt time.Duration
	ticket uint64        // breaks ties in the order of arrival
	since  time.Duration // the start of the stretch that the observer has yet to see
}

// computations is a heap, with the first to end on top.
type computations []computation

func (c computations) Len() int { return len(c) }

func (c computations) Less(i, j int) bool {
	if c[i].doneAt != c[j].doneAt {
		return c[i].doneAt < c[j].doneAt
	}
	return c[i].ticket < c[j].ticket
}

func (c computations) Swap(i, j int) { c[i], c[j] = c[j], c[i] }

func (c *computations) Push(x any) {
	added, _ := x.(computation)
	*c = append(*c, added)
}

func (c *computations) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}

// sharing is the long computations that are under way, and how far they have got.
type sharing struct {
	members computations
	asOf    time.Duration // the time that the figures below hold for
	served  time.Duration // the CPU time of a member that had been there from the start
	spare   uint64        // ns of CPU time that have not yet gone round all the members
	used    time.Duration // the CPU time of all members, up to longestRun

	stopAt  time.Duration // when the run ends, and with it every computation
	observe func(t *Thread, start, end time.Duration)
}

func (s *sharing) empty() bool { return len(s.members) == 0 }

// join begins a computation of length d. No slice may start before now any more.
func (s *sharing) join(k *task, ticket uint64, now, d time.Duration) {
	if s.empty() {
		s.served = 0
		s.spare = 0
	}
	s.asOf = now
	containers.Push(&s.members, computation{task: k, doneAt: s.served + d, ticket: ticket, since: now})
}

// soonestEnd is a time before which no computation ends.
func (s *sharing) soonestEnd() time.Duration {
	if s.empty() {
		return never
	}
	return min(s.asOf+max(s.members[0].doneAt-s.served, 0), s.stopAt)
}

// advance moves time on to until, or to the end of a computation if that comes first. It then returns
// that task, with its clock set. Each CPU runs a slice until its time in busyUntil.
func (s *sharing) advance(until time.Duration, busyUntil []time.Duration) *task {
	for !s.empty() {
		if s.members[0].doneAt <= s.served || s.asOf >= s.stopAt {
			return s.leave()
		}
		if s.asOf >= until {
			return nil
		}
		cpus, changeAt := s.cpusInUse(busyUntil)
		s.serve(min(min(until, changeAt, s.stopAt)-s.asOf, s.timeToFirstEnd(cpus)), cpus)
	}
	return nil
}

// cpusInUse is how many CPUs the members have, and when the next slice ends and frees another.
func (s *sharing) cpusInUse(busyUntil []time.Duration) (cpus uint64, changeAt time.Duration) {
	changeAt = never
	for _, end := range busyUntil {
		if end <= s.asOf {
			cpus++
		} else {
			changeAt = min(changeAt, end)
		}
	}
	return min(cpus, uint64(len(s.members))), changeAt
}

// timeToFirstEnd is how long the first computation has to go on that many CPUs, or never.
func (s *sharing) timeToFirstEnd(cpus uint64) time.Duration {
	// The product can pass 64 bits, with thousands of threads that compute for years.
	high, low := bits.Mul64(uint64(s.members[0].doneAt-s.served), uint64(len(s.members)))
	if high >= cpus {
		return never
	}
	span, remainder := bits.Div64(high, low, cpus)
	if span >= uint64(longestRun) {
		return never
	}
	return time.Duration(span + min(remainder, 1))
}

// serve divides a span of time on that many CPUs among the members.
func (s *sharing) serve(span time.Duration, cpus uint64) {
	members := uint64(len(s.members))
	high, low := bits.Mul64(uint64(span), cpus)
	low, carry := bits.Add64(low, s.spare, 0)
	each, _ := bits.Div64(high+carry, low, members)
	each = min(each, uint64(s.members[0].doneAt-s.served))
	s.spare = low - each*members
	s.served += time.Duration(each)
	if each > uint64(longestRun-s.used)/members {
		s.used = longestRun
	} else {
		s.used += time.Duration(each * members)
	}
	s.asOf += span
}

// leave takes out the computation that ends first.
func (s *sharing) leave() *task {
	first, _ := containers.Pop(&s.members).(computation)
	s.show(first)
	first.task.clock.total = s.asOf
	return first.task
}

// skipTo passes over a pause, in which nothing computes.
func (s *sharing) skipTo(now time.Duration) {
	if s.observe != nil {
		for i, member := range s.members {
			s.show(member)
			s.members[i].since = now
		}
	}
	s.asOf = now
}

// show tells the observer of a computation's latest stretch.
func (s *sharing) show(c computation) {
	if s.observe != nil && s.asOf > c.since {
		s.observe(c.task.thread, c.since, s.asOf)
	}
}
