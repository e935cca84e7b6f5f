package hooktest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/lifecycle"
	"github.com/heapsim/heapsim/internal/pattern"
)

const (
	nearMisses = 3   // events shown for a step that none matched
	lineRunes  = 240 // of each event shown
)

// Step is one event that [InOrder] looks for. [Any] and [Where] make them.
type Step struct{ test pattern.Test }

// Any is a step that every event of a type matches, as in Any[hooks.CompactStart]().
func Any[E any, P event[E]]() Step {
	step := Where(func(P) bool { return true })
	step.test.Text = P(nil).ID().Info().Short
	return step
}

// Where is a step that an event matches if the condition holds of it.
func Where[E any, P event[E]](condition func(P) bool) Step {
	id := P(nil).ID()
	return Step{pattern.Test{
		Text:  id.Info().Short + " where the condition holds",
		Hooks: []hooks.ID{id},
		Match: func(e hooks.Event) bool { return e.ID() == id && condition(e.(P)) },
	}}
}

// InOrder asserts that the events hold a match for each step, in that order, with any others between.
func InOrder(t testing.TB, events []hooks.Event, steps ...Step) bool {
	t.Helper()
	var p pattern.Pattern
	for _, step := range steps {
		p = append(p, pattern.Step{Test: step.test})
	}
	return assertMatch(t, events, p)
}

// Match asserts that the events hold a pattern in the language of "sim find", such as
// "PERCOLATE_COLLECT(reason=8) during concurrent-mark then COMPACT_START".
func Match(t testing.TB, events []hooks.Event, text string) bool {
	t.Helper()
	p, err := pattern.Parse(text)
	must(t, err)
	return assertMatch(t, events, p)
}

// NoMatch asserts the opposite of [Match].
func NoMatch(t testing.TB, events []hooks.Event, text string) bool {
	t.Helper()
	p, err := pattern.Parse(text)
	must(t, err)
	matched, _ := longestMatch(events, p)
	if len(matched) == len(p) {
		t.Errorf("hooktest: the events hold %s%s", text, list("found", matched))
	}
	return len(matched) < len(p)
}

// longestMatch returns the events that match the most steps, and those that come after them.
func longestMatch(events []hooks.Event, p pattern.Pattern) (matched, rest []hooks.Event) {
	m := p.NewMatcher()
	rest = events
	for i, e := range events {
		m.Add(e)
		if len(m.Matched()) > len(matched) {
			matched = m.Matched()
			rest = events[i+1:]
		}
	}
	return matched, rest
}

func assertMatch(t testing.TB, events []hooks.Event, p pattern.Pattern) bool {
	t.Helper()
	matched, rest := longestMatch(events, p)
	if len(matched) == len(p) {
		return true
	}
	step := p[len(matched)]
	others := func(e hooks.Event) bool { return !slices.Contains(step.Hooks, e.ID()) }
	misses := slices.DeleteFunc(slices.Clone(rest), others)
	var why string
	switch {
	case len(misses) > 0:
		why = list("not matching", misses)
	case slices.ContainsFunc(events, func(e hooks.Event) bool { return !others(e) }):
		why = "\n  that hook fired only earlier"
	case step.Hooks[0].Info().Chatty:
		why = "\n  that hook is not among the events; Record keeps it only on request"
	default:
		why = "\n  that hook is not among the events"
	}
	t.Errorf("hooktest: no event matches step %d of %d: %s%s%s",
		len(matched)+1, len(p), step.Text, list("after", matched[max(0, len(matched)-nearMisses):]), why)
	return false
}

func list(label string, events []hooks.Event) string {
	var text strings.Builder
	for _, e := range events[:min(len(events), nearMisses)] {
		fmt.Fprintf(&text, "\n  %s: %.*s", label, lineRunes, e)
	}
	if more := len(events) - nearMisses; more > 0 {
		fmt.Fprintf(&text, "\n  and %d more", more)
	}
	return text.String()
}

// Valid asserts that the named collector, or any that is "generic", could fire exactly these
// hand-built events. They begin and end between pauses, and need no start-up or shut-down.
func Valid(t testing.TB, collector string, events ...hooks.Event) bool {
	t.Helper()
	return assertValid(t, lifecycle.Options{Collector: collector, Fragment: true}, events)
}

// ValidSubset is [Valid] for what a listener of only some hooks would hear: a hook that the
// events never use may be left out, unless it is the other half of a pair.
func ValidSubset(t testing.TB, collector string, events ...hooks.Event) bool {
	t.Helper()
	var used []hooks.ID
	for _, e := range events {
		used = append(append(used, e.ID()), partners(e.ID())...)
	}
	return assertValid(t, lifecycle.Options{Collector: collector, Fragment: true, Omitted: hooksBut(used)}, events)
}

func assertValid(t testing.TB, options lifecycle.Options, events []hooks.Event) bool {
	t.Helper()
	if options.Collector != lifecycle.Generic {
		// A misspelt name would get the generic rules, and so pass for the wrong reason.
		_, err := heapsim.Prepare(heapsim.Config{Collector: options.Collector})
		must(t, err)
	}
	err := lifecycle.Check(options, events...)
	if err != nil {
		t.Errorf("hooktest: %v", err)
	}
	return err == nil
}

// partners returns the start that a hook closes, or the end that closes it. A cycle has two
// ends, of which a listener may hear either.
func partners(id hooks.ID) (ids []hooks.ID) {
	if start, ok := hooks.Lookup(id.Info().Closes); ok {
		return []hooks.ID{start}
	}
	for _, info := range hooks.Catalogue() {
		if info.Closes == id.String() && id != hooks.IDGCCycleStart {
			ids = append(ids, info.ID)
		}
	}
	return ids
}
