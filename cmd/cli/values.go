package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/internal/units"
)

// text declares a flag whose value cannot be empty, as it is when a script's variable is unset.
func (f *flags) text(to *string, name, help string) {
	f.Func(name, help, func(value string) error {
		*to = value
		return notEmpty(value)
	})
}

func notEmpty(value string) error {
	if value == "" {
		return errors.New("the value is empty")
	}
	return nil
}

// choice declares a flag whose value is one of a few words, in any case.
func (f *flags) choice(to *string, name, help string, words ...string) {
	f.Func(name, help, func(value string) error {
		if *to = strings.ToLower(value); !slices.Contains(words, *to) {
			return suggest.Unknown("value", value, words)
		}
		return nil
	})
}

// count declares a flag for a decimal number from least to most.
func (f *flags) count(to *int, name, help string, least, most int) {
	f.Func(name, help, func(value string) (err error) {
		if *to, err = strconv.Atoi(value); err != nil || *to < least || *to > most {
			return fmt.Errorf("%q is not a whole number from %d to %d", value, least, most)
		}
		return nil
	})
}

// size declares a flag for a number of bytes above zero, such as 64m.
func (f *flags) size(to *uint64, name, help string) { positive(f, to, name, help, units.ParseSize) }

// duration declares a flag for a time above zero, such as 1.5ms, kept in nanoseconds.
func (f *flags) duration(to *int64, name, help string) {
	positive(f, to, name, help, units.ParseDuration)
}

func positive[T int64 | uint64 | float64](f *flags, to *T, name, help string, parse func(string) (T, error)) {
	f.Func(name, help, func(value string) (err error) {
		if *to, err = parse(value); err == nil && *to <= 0 {
			return fmt.Errorf("%q is not above zero", value)
		}
		return err
	})
}

// splitList returns the items of a list with commas, without the spaces round them.
func splitList(list string) []string {
	items := strings.Split(list, ",")
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return items
}
