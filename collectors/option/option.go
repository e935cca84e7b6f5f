package option

import (
	"fmt"
	"strconv"

	"github.com/heapsim/heapsim/internal/jvmopt"
)

// Value is a type that an option can have.
type Value interface {
	bool | int | uint64 | float64 | string
}

// Option is one JVM option. The methods that return the option again complete its declaration, and
// those that take a [Set] read it.
type Option[T Value] struct {
	row      *jvmopt.Row
	fallback T
}

// Default sets what [Option.Get] returns when the option is not given, and shows it in the manual.
func (o *Option[T]) Default(value T) *Option[T] {
	o.fallback = value
	return o.DefaultText(o.format(value))
}

// DefaultText gives the manual a default in words, for one that follows from other settings.
func (o *Option[T]) DefaultText(text string) *Option[T] {
	o.row.Default = text
	return o
}

// DefaultFor returns the same option with one collector's own default. The manual shows that
// wherever the collector's group is listed.
func (o *Option[T]) DefaultFor(collector string, g *Group, value T) *Option[T] {
	g.section().AddDefault(o.row, collector, o.format(value))
	return &Option[T]{row: o.row, fallback: value}
}

func (o *Option[T]) format(value T) string {
	switch value := any(value).(type) {
	case bool:
		if value {
			return "on"
		}
		return "off"
	case int:
		return o.row.Format(uint64(value))
	case uint64:
		return o.row.Format(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return fmt.Sprint(value)
	}
}

// Within bounds a number.
func (o *Option[T]) Within(least, most uint64) *Option[T] {
	o.row.Min = least
	o.row.Max = most
	return o
}

// AtLeast bounds a number from below.
func (o *Option[T]) AtLeast(least uint64) *Option[T] { return o.Within(least, o.row.Max) }

// Also gives the option other names.
func (o *Option[T]) Also(names ...string) *Option[T] {
	o.row.Aliases = append(o.row.Aliases, names...)
	return o
}

// UndoneBy gives a switch the names that turn it off.
func (o *Option[T]) UndoneBy(names ...string) *Option[T] {
	o.row.Opposites = append(o.row.Opposites, names...)
	return o
}

// Shorthand adds a name that stands for the option with a value.
func (o *Option[T]) Shorthand(name, value string) *Option[T] {
	o.row.Shorthands = append(o.row.Shorthands, jvmopt.Shorthand{Spelling: name, Value: value})
	return o
}

// NotWith refuses a command line that has both options, whatever the collector.
func (o *Option[T]) NotWith(other *Option[T]) *Option[T] {
	return o.refuse("%s cannot be given with %s", other, o, func(_, _ uint64) bool { return true })
}

// NotAbove refuses a command line on which this number is above the other, whatever the collector.
func (o *Option[T]) NotAbove(other *Option[T]) *Option[T] {
	return o.refuse("%s is above %s", o, other, isAbove)
}

// NotBelow is the converse of [Option.NotAbove].
func (o *Option[T]) NotBelow(other *Option[T]) *Option[T] {
	return o.refuse("%s is above %s", other, o, isAbove)
}

func isAbove(first, second uint64) bool { return first > second }

// refuse adds a rule about two options that are both given.
func (o *Option[T]) refuse(message string, first, second *Option[T], wrong func(first, second uint64) bool) *Option[T] {
	o.row.Rules = append(o.row.Rules, func(s *jvmopt.Set) error {
		a, b := s.Value(first.row), s.Value(second.row)
		if a != nil && b != nil && wrong(a.Number, b.Number) {
			return fmt.Errorf(message, a.Typed(), b.Typed())
		}
		return nil
	})
	return o
}
