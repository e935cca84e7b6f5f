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

// Clamped is [Option.Within] for bounds that only the simulator has. The nearer one stands in, with a
// warning, for any other number but 0.
func (o *Option[T]) Clamped(least, most uint64) *Option[T] {
	o.row.Clamps = true
	return o.Within(least, most)
}

// PlainBytes says that the real VM takes no unit after this size, where it is an item of a list.
func (o *Option[T]) PlainBytes() *Option[T] {
	o.row.PlainInList = true
	return o
}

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

// Shorthand adds a name that stands for the option with a value, or with "" for its default.
func (o *Option[T]) Shorthand(name, value string) *Option[T] {
	o.row.Shorthands = append(o.row.Shorthands, jvmopt.Shorthand{Spelling: name, Value: value})
	return o
}

// NotWith refuses a command line that has both options, whatever the collector.
func (o *Option[T]) NotWith(other *Option[T]) *Option[T] {
	return o.refuse(jvmopt.Exclusive, "%s cannot be given with %s", other, o, func(_, _ uint64) bool { return true })
}

// NotAbove refuses a command line on which this number is above the other, whatever the collector.
func (o *Option[T]) NotAbove(other *Option[T]) *Option[T] {
	return o.refuse("", aboveMessage, o, other, func(own, limit uint64) bool { return own > limit })
}

const aboveMessage = "%s is above %s"

// refuse adds a rule about two options that are both given. The id is "" for a rule that is not the real VM's.
func (o *Option[T]) refuse(id jvmopt.MessageID, message string, first, second *Option[T], wrong func(first, second uint64) bool) *Option[T] {
	o.row.Rules = append(o.row.Rules, func(s *jvmopt.Set) error {
		a, b := s.Value(first.row), s.Value(second.row)
		switch {
		case a == nil || b == nil || !wrong(a.Number, b.Number):
			return nil
		case id == "":
			return fmt.Errorf(message, a.Typed(), b.Typed())
		default:
			return jvmopt.Refuse(id, message, a.Typed(), b.Typed())
		}
	})
	return o
}
