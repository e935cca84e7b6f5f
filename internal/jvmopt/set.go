package jvmopt

import (
	"fmt"
	"slices"
)

// Set holds the options of one run. Where an option is repeated, the rightmost counts.
//
// Each getter returns its fallback when the option was not given. It panics on a name that
// the table lacks, or has with another type, as that is a fault in the program.
type Set struct {
	given map[string]*setting
	order []*setting
	idle  []string
}

// setting is one option as it was given.
type setting struct {
	typed    string
	position int
	on       bool
	number   uint64
	decimal  float64
	text     string
	used     bool
}

// Has reports whether the option was given, in any spelling, its opposite included.
func (s *Set) Has(name string) bool { return s.use(name) != nil }

// Switch reports whether an option without a value is on: false if its opposite came last.
func (s *Set) Switch(name string, fallback bool) bool {
	if v := s.use(name, toggleKind); v != nil {
		return v.on
	}
	return fallback
}

// Size returns a size in bytes.
func (s *Set) Size(name string, fallback uint64) uint64 {
	if v := s.use(name, sizeKind); v != nil {
		return v.number
	}
	return fallback
}

// Glance is Size, with 0 for a fallback, for a caller that does not itself give the option its effect.
func (s *Set) Glance(name string) uint64 {
	if v := s.peek(name, sizeKind); v != nil {
		return v.number
	}
	return 0
}

// Int returns a count, or a fraction as a whole percent: 30 for -Xminf0.3.
func (s *Set) Int(name string, fallback int) int {
	if v := s.use(name, countKind, fractionKind); v != nil {
		return int(v.number)
	}
	return fallback
}

// Float returns a value that may have decimals.
func (s *Set) Float(name string, fallback float64) float64 {
	if v := s.use(name, decimalKind); v != nil {
		return v.decimal
	}
	return fallback
}

// Text returns any other value. Words from a fixed list come in lower case.
func (s *Set) Text(name, fallback string) string {
	if v := s.use(name, wordKind, wordsKind, textKind, suffixKind); v != nil {
		return v.text
	}
	return fallback
}

// Last returns whichever of the names was given furthest to the right, or "".
func (s *Set) Last(names ...string) string {
	last, position := "", -1
	for _, name := range names {
		if v := s.use(name); v != nil && v.position > position {
			last, position = name, v.position
		}
	}
	return last
}

// Typed returns the option as the user wrote it, for an error message; or its name if it was not given.
func (s *Set) Typed(name string) string {
	if v := s.peek(name); v != nil {
		return v.typed
	}
	return name
}

// Warnings names the options that changed nothing: those with no meaning in a simulator,
// and those that no getter has asked for while setting up the given collector.
func (s *Set) Warnings(collector string) []string {
	var warnings []string
	for _, item := range s.idle {
		warnings = append(warnings, clip(item)+" is ignored: the simulator does not model what it sets")
	}
	if check := s.peek("-Xcheck:gc"); check != nil && check.text != "" && check.text != "all" {
		warnings = append(warnings, clip(check.typed)+" is taken as plain -Xcheck:gc: its sub-options are not modelled")
	}
	for _, v := range s.order {
		if !v.used && !s.overridden(v) {
			warnings = append(warnings, fmt.Sprintf("%s is ignored: it has no effect in this run of %s", clip(v.typed), collector))
		}
	}
	return warnings
}

func (s *Set) overridden(v *setting) bool {
	for _, last := range s.given {
		if last == v {
			return false
		}
	}
	return true
}

// use is peek, and notes that the option has had its effect.
func (s *Set) use(name string, kinds ...kind) *setting {
	v := s.peek(name, kinds...)
	if v != nil {
		v.used = true
	}
	return v
}

// peek returns the named option's setting, or nil.
func (s *Set) peek(name string, kinds ...kind) *setting {
	for o := range options {
		if o.key() == name && (len(kinds) == 0 || slices.Contains(kinds, o.kind)) {
			return s.given[name]
		}
	}
	panic("jvmopt: the table has no option " + name + " of that type")
}
