package plan

import (
	"math"
	"math/bits"
	"slices"
)

// notDue is later than every time and every count of bytes.
const notDue = math.MaxUint64

// agenda knows when each action is next due. An action is in one of the two schedules.
type agenda struct {
	actions         []Action
	byTime, byBytes schedule
}

func newAgenda(actions []Action) agenda {
	a := agenda{actions: actions, byTime: newSchedule(len(actions)), byBytes: newSchedule(len(actions))}
	for i, action := range actions {
		a.scheduleOf(i).set(i, action.First)
	}
	return a
}

func (a *agenda) scheduleOf(i int) schedule {
	if a.actions[i].ByBytes {
		return a.byBytes
	}
	return a.byTime
}

// takeDue finds the first action, from the index from on, that is due at that time in ns or that
// count of bytes. It moves the action on to its first turn after that, so turns that were missed, as
// in a long pause, are not made up.
func (a *agenda) takeDue(from int, ns, bytes uint64) (i int, found bool) {
	i = min(a.byTime.firstDue(from, ns), a.byBytes.firstDue(from, bytes))
	if i >= len(a.actions) {
		return 0, false
	}
	now := ns
	if a.actions[i].ByBytes {
		now = bytes
	}
	s := a.scheduleOf(i)
	next := uint64(notDue)
	if every := a.actions[i].Every; every > 0 {
		next = now + every - (now-s.due(i))%every
	}
	s.set(i, next)
	return i, true
}

// schedule is a binary tree, so that thousands of actions cost little more than one. Its second half
// is when each action is due. Each node n before those has the earlier of nodes 2n and 2n+1.
type schedule []uint64

func newSchedule(actions int) schedule {
	return slices.Repeat(schedule{notDue}, 2<<bits.Len(uint(actions)))
}

func (s schedule) leaves() int { return len(s) / 2 }

func (s schedule) earliest() uint64 { return s[1] }

func (s schedule) due(i int) uint64 { return s[s.leaves()+i] }

func (s schedule) set(i int, due uint64) {
	node := s.leaves() + i
	s[node] = due
	for node /= 2; node > 0; node /= 2 {
		s[node] = min(s[2*node], s[2*node+1])
	}
}

// firstDue is the lowest index, from that one on, that is due by now. It is past the last action if none is.
func (s schedule) firstDue(from int, now uint64) int {
	node := s.leaves() + from
	for s[node] > now {
		// Go to the largest subtree that begins just to the right of this one.
		node++
		node >>= bits.TrailingZeros(uint(node))
		if node == 1 {
			return s.leaves()
		}
	}
	for node < s.leaves() {
		node *= 2
		if s[node] > now {
			node++
		}
	}
	return node - s.leaves()
}
