package params

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/internal/units"
)

// Kind is a type of value, with its text form and its limits.
type Kind[T any] struct {
	// Parse reads a flag's text. It gets the value so far, which a list adds to.
	Parse func(text string, before T) (T, error)
	// format returns the text of each flag that is needed to give the value back.
	format func(T) []string
	// check, if not nil, judges a value that is set, whether by a flag or from Go.
	check func(flag string, value T) error
	// join, if not nil, adds a run's own value to a scenario's, where otherwise it replaces that.
	join func(base, own T) T
	// onlyLast skips all but the last of a repeated flag.
	onlyLast bool
}

// single is a kind whose value is one flag's text.
func single[T any](parse func(string) (T, error), format func(T) string) Kind[T] {
	return Kind[T]{
		Parse:  func(text string, _ T) (T, error) { return parse(text) },
		format: func(value T) []string { return []string{format(value)} },
	}
}

// aboveZero is a kind that refuses zero, which would read as unset.
func aboveZero[T ~int64 | uint64 | float64](parse func(string) (T, error), format func(T) string) Kind[T] {
	return single(func(text string) (T, error) {
		value, err := parse(text)
		if err == nil && value <= 0 {
			return 0, fmt.Errorf("%q is not above zero", text)
		}
		return value, err
	}, format)
}

// within adds a range. The limits are as the error is to show them.
func within[T int | uint64 | float64](kind Kind[T], least, most T, limits string) Kind[T] {
	kind.check = func(flag string, value T) error {
		if value >= least && value <= most { // this way round, a NaN is refused
			return nil
		}
		return fmt.Errorf("%s must be %s", flag, limits)
	}
	return kind
}

// Switch is a flag that needs no value.
func Switch() Kind[bool] {
	return single(func(text string) (bool, error) {
		on, err := strconv.ParseBool(text)
		if err != nil {
			return false, fmt.Errorf("%q is neither true nor false", text)
		}
		return on, nil
	}, strconv.FormatBool)
}

// Text is any text but the empty one, which a script's unset variable gives.
func Text() Kind[string] {
	return single(func(text string) (string, error) {
		if text == "" {
			return "", errors.New("the value is empty")
		}
		return text, nil
	}, func(text string) string { return text })
}

// Choice is one of a few words, in any case.
func Choice[W ~string](words ...W) Kind[W] {
	kind := single(func(text string) (W, error) { return suggest.FindWord("value", text, words) }, func(w W) string { return string(w) })
	kind.check = func(flag string, word W) error {
		if !slices.Contains(words, word) {
			return fmt.Errorf("%s: %q is not one of %v", flag, word, words)
		}
		return nil
	}
	return kind
}

// Names lists words for a help text.
func Names[W ~string](words []W) string {
	var names []string
	for _, word := range words {
		names = append(names, string(word))
	}
	return strings.Join(names, ", ")
}

// Count is a decimal number from least to most.
func Count(least, most int) Kind[int] {
	limits := fmt.Sprintf("from %d to %d", least, most)
	return within(single(func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("%q is not a whole number %s", text, limits)
		}
		return n, nil
	}, strconv.Itoa), least, most, limits)
}

// Seed is any number that fits 64 bits.
func Seed() Kind[uint64] {
	return single(func(text string) (uint64, error) {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return 0, fmt.Errorf("%q is not a whole number from 0 to 2^64-1", text)
		}
		return seed, nil
	}, func(seed uint64) string { return strconv.FormatUint(seed, 10) })
}

// Size is a number of bytes above zero, such as 64m.
func Size() Kind[uint64] { return aboveZero(units.ParseSize, units.OptionSize) }

// SizeWithin is a Size from least to most.
func SizeWithin(least, most uint64) Kind[uint64] {
	return within(Size(), least, most, "from "+units.OptionSize(least)+" to "+units.OptionSize(most))
}

// SizeAtLeast is a Size with no upper limit.
func SizeAtLeast(least uint64) Kind[uint64] {
	return within(Size(), least, ^uint64(0), "at least "+units.OptionSize(least))
}

// Factor is a number from least to most that may have decimals.
func Factor(least, most float64) Kind[float64] {
	format := func(factor float64) string { return strconv.FormatFloat(factor, 'f', -1, 64) }
	return within(aboveZero(func(text string) (float64, error) {
		factor, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return 0, fmt.Errorf("%q is not a number", text)
		}
		return factor, nil
	}, format), least, most, "from "+format(least)+" to "+format(most))
}

// Duration is a time above zero, such as 1.5ms.
func Duration() Kind[time.Duration] {
	kind := aboveZero(parseDuration, formatDuration)
	kind.check = func(flag string, d time.Duration) error {
		if d < 0 {
			return fmt.Errorf("%s cannot be negative", flag)
		}
		return nil
	}
	return kind
}

func parseDuration(text string) (time.Duration, error) {
	ns, err := units.ParseDuration(text)
	return time.Duration(ns), err
}

// formatDuration keeps to ASCII, so that a shell needs no quotes.
func formatDuration(d time.Duration) string { return strings.ReplaceAll(d.String(), "µ", "u") }

// LineNumbers is a list of numbers from 1 up, with commas.
func LineNumbers() Kind[[]uint64] {
	return Kind[[]uint64]{
		Parse: func(list string, before []uint64) ([]uint64, error) {
			lines := slices.Clone(before)
			for _, item := range SplitList(list) {
				line, err := strconv.ParseUint(item, 10, 64)
				if err != nil || line == 0 {
					return nil, fmt.Errorf("%q is not a line number, counted from 1", item)
				}
				lines = append(lines, line)
			}
			return lines, nil
		},
		format: func(lines []uint64) []string {
			var items []string
			for _, line := range lines {
				items = append(items, strconv.FormatUint(line, 10))
			}
			return asList(items)
		},
	}
}

// SplitList returns the items of a list with commas, without the spaces round them.
func SplitList(list string) []string {
	items := strings.Split(list, ",")
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return items
}

// asList returns the text of one flag that lists the items, or of no flag if there are none.
func asList(items []string) []string {
	if len(items) == 0 {
		return nil
	}
	return []string{strings.Join(items, ",")}
}
