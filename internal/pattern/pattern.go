// Package pattern is a small language for sequences of events, and a streaming matcher for it.
//
//	pattern = step {"then" step}
//	step    = (test | name ["(" "length" comparison {"," …} ")"]) {"during" span | "without" test | "times" N}
//	span    = test ".." test | a name such as concurrent-mark
//	test    = (hook ["(" condition {"," condition} ")"] | "log(" regexp ")") {"|" test}
package pattern

import (
	"slices"

	"github.com/heapsim/heapsim/hooks"
)

// Test picks out single events.
type Test struct {
	Text  string
	Hooks []hooks.ID // the only hooks whose events can pass
	Match func(hooks.Event) bool
}

// Step is one event of a pattern.
type Step struct {
	Test
	// During lists spans that must all be open.
	During []Span
	// Without lists events that must not have come since the step before.
	Without []Test

	readsLog bool
}

// Span is the stretch from one event to the next of another kind, both included.
type Span struct {
	From, To Test
	// bounds, if set, limit the time from its start to an event that counts as inside it.
	bounds []bound
}

// Pattern is a sequence of events, with any others between them.
type Pattern []Step

// Hooks lists the hooks that a matcher must be shown, in order of ID.
func (p Pattern) Hooks() []hooks.ID {
	var ids []hooks.ID
	for _, step := range p {
		ids = append(ids, step.Hooks...)
		for _, span := range step.During {
			ids = slices.Concat(ids, span.From.Hooks, span.To.Hooks)
		}
		for _, test := range step.Without {
			ids = append(ids, test.Hooks...)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// ReadsLog reports whether the pattern has a test of the log's text. A log must then go to the hook VERBOSE_GC_OUTPUT.
func (p Pattern) ReadsLog() bool {
	return slices.ContainsFunc(p, func(s Step) bool { return s.readsLog })
}

// BoundsLengths reports whether the pattern asks for a span of some length.
func (p Pattern) BoundsLengths() bool {
	return slices.ContainsFunc(p, func(step Step) bool {
		return slices.ContainsFunc(step.During, func(s Span) bool { return s.bounds != nil })
	})
}

// Matcher finds the match of a pattern that ends first in a stream.
type Matcher struct {
	pattern Pattern
	spans   [][]spanState // by step and span
	misses  []Miss        // the closest, by step
	// partial[i] holds events that match the first i steps, or nil. Of several such matches it
	// holds the latest: an event that a "without" forbids after that one also follows the earlier ones.
	partial [][]hooks.Event
	best    []hooks.Event
}

type spanState struct {
	open  bool
	since int64
}

// NewMatcher returns a matcher that has seen nothing.
func (p Pattern) NewMatcher() *Matcher {
	m := &Matcher{pattern: p, partial: make([][]hooks.Event, len(p)+1), misses: make([]Miss, len(p))}
	m.partial[0] = []hooks.Event{}
	for _, step := range p {
		m.spans = append(m.spans, make([]spanState, len(step.During)))
	}
	return m
}

// Add shows the matcher the next event, and reports whether the pattern has been matched.
func (m *Matcher) Add(e hooks.Event) bool {
	if m.Done() {
		return true
	}
	// From the last step to the first, so that one event serves for only one step of a match.
	for i, step := range slices.Backward(m.pattern) {
		inside := m.trackSpans(i, e)
		if m.partial[i] != nil && inside && step.Match(e) && m.lengthsSuit(i, e) {
			m.partial[i+1] = append(slices.Clone(m.partial[i]), hooks.Clone(e))
			if i >= len(m.best) {
				m.best = m.partial[i+1]
			}
		}
		if slices.ContainsFunc(step.Without, func(t Test) bool { return t.Match(e) }) {
			m.partial[i] = nil
		}
	}
	return m.Done()
}

// trackSpans opens and closes a step's spans, and reports whether the event lies in them all.
func (m *Matcher) trackSpans(step int, e hooks.Event) bool {
	inside := true
	for i, span := range m.pattern[step].During {
		state := &m.spans[step][i]
		if state.open {
			state.open = !span.To.Match(e) // the event that ends a span is still inside it
			continue
		}
		*state = spanState{open: span.From.Match(e), since: e.At().Time}
		inside = inside && state.open
	}
	return inside
}

// lengthsSuit reports whether a step's spans have lasted as it asks, and notes a near miss.
func (m *Matcher) lengthsSuit(step int, e hooks.Event) bool {
	for i, span := range m.pattern[step].During {
		miss, missed := span.miss(e.At().Time - m.spans[step][i].since)
		if miss.Closeness() > m.misses[step].Closeness() {
			m.misses[step] = miss
		}
		if missed {
			return false
		}
	}
	return true
}

// ClosestMiss returns the span that came closest to the length that the next step asks for, if any did.
func (m *Matcher) ClosestMiss() Miss {
	if m.Done() {
		return Miss{}
	}
	return m.misses[len(m.best)]
}

// Done reports whether the whole pattern has been matched.
func (m *Matcher) Done() bool { return len(m.best) == len(m.pattern) }

// Matched returns an event for each step of the longest match so far.
func (m *Matcher) Matched() []hooks.Event { return m.best }
