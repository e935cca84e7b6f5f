package lifecycle

import (
	"encoding/binary"
	"slices"
)

// An automaton follows one rule through a stream. The rule is a nondeterministic automaton,
// and the deterministic one is built as the stream needs it, so a step is one table look-up.
type automaton struct {
	nodes    []node
	watched  []bool // by symbol: the rule has an opinion on it
	optional []bool // by symbol: the stream may leave it out
	states   map[string]*state
	start    *state
}

// A node moves to next on its symbol, or to any of its free nodes on no input.
type node struct {
	on    symbol
	next  int
	free  []int
	scope *scope
}

const noSymbol symbol = -1

// finalNode is where a rule is complete.
const finalNode = 0

// A state is the set of nodes that the stream so far can have reached.
type state struct {
	nodes []int
	next  []*state // by symbol; nil until first needed
}

func (s *state) dead() bool  { return len(s.nodes) == 0 }
func (s *state) final() bool { return !s.dead() && s.nodes[0] == finalNode }

func (a *automaton) add(n node) int {
	a.nodes = append(a.nodes, n)
	return len(a.nodes) - 1
}

func (a *automaton) fork(to ...int) int { return a.add(node{on: noSymbol, free: to}) }

// step returns the state after a symbol, which is dead if the rule forbids the symbol there.
func (a *automaton) step(from *state, on symbol) *state {
	if !a.watched[on] {
		return from
	}
	if from.next[on] == nil {
		var reached []int
		for _, i := range from.nodes {
			if a.nodes[i].on == on {
				reached = append(reached, a.nodes[i].next)
			}
		}
		from.next[on] = a.stateOf(reached)
	}
	return from.next[on]
}

// anywhere is the state of a stream whose past is not known.
func (a *automaton) anywhere() *state {
	all := make([]int, len(a.nodes))
	for i := range all {
		all[i] = i
	}
	return a.stateOf(all)
}

// stateOf follows every move that needs no input, or only a symbol that may be left out.
func (a *automaton) stateOf(pending []int) *state {
	seen := make([]bool, len(a.nodes))
	var nodes []int
	for len(pending) > 0 {
		i := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[i] {
			continue
		}
		seen[i] = true
		n := a.nodes[i]
		pending = append(pending, n.free...)
		if n.on != noSymbol || i == finalNode {
			nodes = append(nodes, i)
		}
		if n.on != noSymbol && a.optional[n.on] {
			pending = append(pending, n.next)
		}
	}
	slices.Sort(nodes)
	var key []byte
	for _, i := range nodes {
		key = binary.AppendUvarint(key, uint64(i))
	}
	if a.states[string(key)] == nil {
		a.states[string(key)] = &state{nodes: nodes, next: make([]*state, len(a.watched))}
	}
	return a.states[string(key)]
}

// innermost returns the innermost production that holds every move open in the state, or nil if
// the rule is over.
func (a *automaton) innermost(at *state) *production {
	var common *scope
	for _, i := range at.nodes {
		if i == finalNode {
			continue
		}
		if common == nil {
			common = a.nodes[i].scope
		}
		for !a.nodes[i].scope.within(common.production) {
			common = common.outer
		}
	}
	if common == nil {
		return nil
	}
	return common.production
}
