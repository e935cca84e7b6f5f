package pattern

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/units"
)

// This file reads what is not a hook's own: the length of a span, and the text of the log.

// spanEnd reads a step such as pause(length>=5ms), which is the event that ends a span of that length.
func (p *parser) spanEnd(named NamedSpan) (Step, error) {
	p.take()
	span, err := newParser(named.Means).span()
	if err != nil {
		return Step{}, err
	}
	clauses, err := p.clauses()
	if err != nil {
		return Step{}, err
	}
	for _, c := range clauses {
		if c.field != "length" {
			return Step{}, fmt.Errorf("%s has only the field length, as in %[1]s(length>=5ms)", named.Name)
		}
		limit, err := units.ParseDuration(c.value)
		if err != nil {
			return Step{}, fmt.Errorf("%s: length: %w", named.Name, err)
		}
		span.bounds = append(span.bounds, bound{limit, comparisonOf(c.operator)})
	}
	return Step{Test: span.To, During: []Span{span}}, nil
}

// bound is a condition on the time since a span began.
type bound struct {
	ns       int64
	accepted []int // orders, as cmp.Compare gives them
}

// Miss is a span that had the wrong length, in ns. The zero value is no miss.
type Miss struct{ Length, Wanted int64 }

// Closeness is the shorter of the two lengths over the longer, or 0 for no miss.
func (m Miss) Closeness() float64 {
	return float64(min(m.Length, m.Wanted)) / float64(max(m.Length, m.Wanted, 1))
}

// miss reports whether a length is outside the span's bounds, and how.
func (s Span) miss(length int64) (Miss, bool) {
	for _, b := range s.bounds {
		if !slices.Contains(b.accepted, cmp.Compare(length, b.ns)) {
			return Miss{length, b.ns}, true
		}
	}
	return Miss{}, false
}

// logText reads the rest of a test such as log('<percolate-collect').
func (p *parser) logText() (condition, error) {
	const form = `a regular expression in quotes and brackets, as in log('<percolate-collect')`
	if !p.accept("(") || !isQuoted(p.peek()) {
		return nil, p.wanted(form)
	}
	expression, err := regexp.Compile(unquote(p.take()))
	if err != nil {
		return nil, fmt.Errorf("log: %w", err)
	}
	if !p.accept(")") {
		return nil, p.wanted(`")"`)
	}
	p.readsLog = true
	return func(e hooks.Event) bool { return expression.MatchString(e.(*hooks.VerboseGCOutput).Text) }, nil
}

func isQuoted(text string) bool { return len(text) > 1 && (text[0] == '"' || text[0] == '\'') }

func unquote(text string) string {
	if isQuoted(text) {
		return text[1 : len(text)-1]
	}
	return text
}
