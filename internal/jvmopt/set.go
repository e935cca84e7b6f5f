package jvmopt

import "fmt"

// Set holds the options of one run. Where an option is repeated, the rightmost counts.
// A nil Set holds none.
type Set struct {
	given     map[*Row]*Value
	arguments []*argument
	idle      []string
	warnings  []string
}

// argument is one option as the user typed it.
type argument struct {
	typed    string
	position int
	// used says that the option has had an effect, so that it needs no warning.
	used bool
}

// Value is what an option was set to. Its row's Kind says which field holds it.
type Value struct {
	On      bool
	Number  uint64
	Decimal float64
	Text    string

	source *argument
}

// Typed is the option as the user wrote it.
func (v *Value) Typed() string { return v.source.typed }

// After reports whether the option stood to the right of another.
func (v *Value) After(other *Value) bool { return v.source.position > other.source.position }

// SetUsed says whether the option has had an effect.
func (v *Value) SetUsed(used bool) { v.source.used = used }

// Value returns what an option was set to, or nil if it was not given.
func (s *Set) Value(row *Row) *Value {
	if s == nil {
		return nil
	}
	return s.given[row]
}

// Warn adds to the Warnings.
func (s *Set) Warn(message string) { s.warnings = append(s.warnings, message) }

// Warnings names the options that changed nothing: those with no meaning in a simulator,
// and those that nothing read while the given collector was set up.
func (s *Set) Warnings(collector string) []string {
	var warnings []string
	for _, item := range s.idle {
		warnings = append(warnings, Clip(item)+" is ignored: the simulator does not model what it sets")
	}
	warnings = append(warnings, s.warnings...)
	for _, arg := range s.arguments {
		if !arg.used && !s.overridden(arg) {
			warnings = append(warnings, fmt.Sprintf("%s is ignored: it has no effect in this run of %s", Clip(arg.typed), collector))
		}
	}
	return warnings
}

func (s *Set) overridden(arg *argument) bool {
	for _, last := range s.given {
		if last.source == arg {
			return false
		}
	}
	return true
}
