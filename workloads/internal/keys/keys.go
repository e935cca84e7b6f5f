// Package keys reads named values: the key=value pairs of a built-in workload, or
// one mapping of a workload file. A key is declared by asking for its value, so
// its default, range and description are written once, where it is used.
package keys

import (
	"fmt"
	"slices"
	"strings"

	"github.com/heapsim/heapsim/internal/suggest"
)

// Key describes one setting. Default, Min and Max are spelled as a user would type them.
type Key struct {
	Name string `json:"name"`
	// Kind is size, time, count, number, share, switch, choice or text.
	Kind    string   `json:"kind"`
	Default string   `json:"default"`
	Min     string   `json:"min,omitempty"`
	Max     string   `json:"max,omitempty"`
	Choices []string `json:"choices,omitempty"`
	Help    string   `json:"help"`
}

// Error is a value or key that was refused.
type Error struct {
	Line    int    // 0 outside a file
	Path    string // of the mapping, as in threads[0].phases[1]; empty at the top
	Problem string
}

func (e *Error) Error() string { return e.Problem }

type entry struct {
	name, text string
	line       int
}

// Set holds the values given, the keys declared so far and the first error. A
// refused value reads as its default, so callers check once, with [Set.Err].
type Set struct {
	// Line is where an error about a key that was not given points.
	Line int

	given    []entry
	declared []Key
	settled  []string
	err      error
}

// maxGiven is far more keys than any set declares. It bounds the search for repeats.
const maxGiven = 200

// Normal returns a key or choice in the spelling under which it is declared.
func Normal(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// Give records the text of a value.
func (s *Set) Give(name, text string, line int) {
	name = Normal(name)
	switch {
	case s.Has(name):
		s.Keep(&Error{Line: line, Problem: fmt.Sprintf("%.40q is given twice", name)})
	case len(s.given) < maxGiven:
		s.given = append(s.given, entry{name, text, line})
	}
}

// Respell replaces the text of a value that was given.
func (s *Set) Respell(name, text string) {
	if given := s.find(name); given != nil {
		given.text = text
	}
}

// Has reports whether the key was given.
func (s *Set) Has(name string) bool { return s.find(name) != nil }

func (s *Set) find(name string) *entry {
	if i := slices.IndexFunc(s.given, func(e entry) bool { return e.name == name }); i >= 0 {
		return &s.given[i]
	}
	return nil
}

// Accepted reports whether the key was given, and its value has been read without fault.
func (s *Set) Accepted(name string) bool {
	return slices.ContainsFunc(s.settled, func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
}

// Declare makes a key known without reading it.
func (s *Set) Declare(key Key) { s.declared = append(s.declared, key) }

// Declared returns the keys in order of declaration.
func (s *Set) Declared() []Key { return s.declared }

// Settled returns the given values as name=value, in canonical spelling and order.
func (s *Set) Settled() []string { return s.settled }

// Refuse records a problem with the named key.
func (s *Set) Refuse(name, format string, args ...any) {
	line := s.Line
	if e := s.find(name); e != nil {
		line = e.line
	}
	s.Keep(&Error{Line: line, Problem: name + ": " + fmt.Sprintf(format, args...)})
}

// Keep records err unless an earlier error stands.
func (s *Set) Keep(err error) {
	if s.err == nil {
		s.err = err
	}
}

// Err returns the first problem. An unknown key comes before all else, since a
// misspelling is often the cause of the rest.
func (s *Set) Err() error {
	names := make([]string, len(s.declared))
	for i, key := range s.declared {
		names[i] = key.Name
	}
	for _, e := range s.given {
		if !slices.Contains(names, e.name) {
			return &Error{Line: e.line, Problem: suggest.Unknown("key", e.name, names).Error()}
		}
	}
	return s.err
}
