package option

import (
	"strings"

	"github.com/heapsim/heapsim/internal/jvmopt"
)

// Set is the options of one run. Where one is repeated, the rightmost counts. A nil Set is empty.
type Set jvmopt.Set

// given returns the option's value, or nil.
func (o *Option[T]) given(s *Set) *jvmopt.Value { return (*jvmopt.Set)(s).Value(o.row) }

// use is given, and notes that the option has an effect. One that asks for its default counts as not given.
func (o *Option[T]) use(s *Set) *jvmopt.Value {
	value := o.given(s)
	if value == nil {
		return nil
	}
	value.SetUsed(true)
	if value.Automatic {
		return nil
	}
	return value
}

// Given reports whether the option was given under any of its names, even one that turns it off.
func (o *Option[T]) Given(s *Set) bool { return o.use(s) != nil }

// Get returns the option's value, or its default if it was not given.
func (o *Option[T]) Get(s *Set) T { return o.Or(s, o.fallback) }

// Or returns the option's value, or the fallback if it was not given.
func (o *Option[T]) Or(s *Set, fallback T) T {
	o.Fill(s, &fallback)
	return fallback
}

// Fill puts the option's value in a setting, if it was given.
func (o *Option[T]) Fill(s *Set, setting *T) {
	value := o.use(s)
	if value == nil {
		return
	}
	switch setting := any(setting).(type) {
	case *bool:
		*setting = value.On
	case *int:
		*setting = int(value.Number)
	case *uint64:
		*setting = value.Number
	case *float64:
		*setting = value.Decimal
	case *string:
		*setting = value.Text
	}
}

// Typed returns the option as the user wrote it, for an error message, or its name if it was not given.
func (o *Option[T]) Typed(s *Set) string {
	if value := o.given(s); value != nil {
		return value.Typed()
	}
	return strings.TrimRight(o.row.Name, "=:")
}

// Disregard says that the option has no effect although it has been read, so that it earns a warning after all.
func (o *Option[T]) Disregard(s *Set) {
	if value := o.given(s); value != nil {
		value.SetUsed(false)
	}
}

// Wins reports whether the option was given, and read after each of its rivals. The VM reads from left to
// right, but leaves the lists of -XXgc: and then -Xgc: for last.
func (o *Option[T]) Wins(s *Set, rivals ...Any) bool {
	own := o.use(s)
	wins := own != nil
	for _, rival := range rivals {
		other := rival.use(s)
		if wins && other != nil && other.After(own) {
			wins = false
		}
	}
	return wins
}

// Any is an [Option] of any type.
type Any interface{ use(*Set) *jvmopt.Value }
