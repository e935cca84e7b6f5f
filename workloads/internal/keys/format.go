package keys

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/internal/units"
)

// Format is how the values of a key are read, bounded and spelled.
type Format[T any] struct {
	// Spell writes a value so that it reads back exactly.
	Spell func(T) string

	key   Key // with its Kind, and its range or choices
	parse func(string) (T, error)
	clamp func(T) T // nil if there is no range
}

// bounded is the format of values from least to most.
func bounded[T cmp.Ordered](kind string, least, most T, parse func(string) (T, error), spell func(T) string) Format[T] {
	return Format[T]{
		Spell: spell,
		key:   Key{Kind: kind, Min: spell(least), Max: spell(most)},
		clamp: func(value T) T { return min(max(value, least), most) },
		parse: func(text string) (T, error) {
			value, err := parse(strings.TrimSpace(text))
			if err == nil && (value < least || value > most) {
				err = fmt.Errorf("%.40s is outside the range %s to %s", text, spell(least), spell(most))
			}
			return value, err
		},
	}
}

// Sizes are numbers of bytes, such as 64k.
func Sizes(least, most uint64) Format[uint64] {
	return bounded("size", least, most, units.ParseSize, units.OptionSize)
}

// Rates are bytes a second, such as 200m or 200m/s.
func Rates(least, most uint64) Format[uint64] {
	parse := func(text string) (uint64, error) { return units.ParseSize(strings.TrimSuffix(Normal(text), "/s")) }
	return bounded("size", least, most, parse, units.OptionSize)
}

// Times are durations, such as 5ms.
func Times(least, most time.Duration) Format[time.Duration] {
	parse := func(text string) (time.Duration, error) {
		ns, err := units.ParseDuration(strings.ReplaceAll(text, " ", ""))
		return time.Duration(ns), err
	}
	return bounded("time", least, most, parse, spellTime)
}

// timeUnits leave out minutes, since 5m looks like a size.
var timeUnits = []struct {
	name   string
	length time.Duration
}{{"h", time.Hour}, {"s", time.Second}, {"ms", time.Millisecond}, {"us", time.Microsecond}}

func spellTime(d time.Duration) string {
	if d == 0 {
		return "0"
	}
	for _, unit := range timeUnits {
		if d%unit.length == 0 {
			return fmt.Sprintf("%d%s", d/unit.length, unit.name)
		}
	}
	return fmt.Sprintf("%dns", d)
}

// Counts are whole numbers. The least is not negative.
func Counts(least, most int) Format[int] {
	parse := func(text string) (int, error) {
		value, err := parseNumber(text)
		if err != nil || value != math.Trunc(value) {
			return 0, fmt.Errorf("%.40q is not a whole number", text)
		}
		// A number too large for an int is brought to just outside the range.
		return int(min(max(value, -1), float64(most)+1)), nil
	}
	return bounded("count", least, most, parse, strconv.Itoa)
}

// Seeds are whole numbers of 64 bits.
func Seeds() Format[uint64] {
	return Format[uint64]{
		Spell: func(value uint64) string { return strconv.FormatUint(value, 10) },
		key:   Key{Kind: "count"},
		parse: func(text string) (uint64, error) {
			value, err := strconv.ParseUint(strings.TrimSpace(text), 10, 64)
			if err != nil {
				return 0, fmt.Errorf("%.40q is not a whole number from 0 to 2^64-1", text)
			}
			return value, nil
		},
	}
}

// Numbers are decimal numbers.
func Numbers(least, most float64) Format[float64] {
	return bounded("number", least, most, parseNumber, spellNumber)
}

// Shares are parts of a whole, as 0.05 or 5%.
func Shares() Format[float64] {
	parse := func(text string) (float64, error) {
		if percent, ok := strings.CutSuffix(text, "%"); ok {
			text = strings.TrimSpace(percent) + "e-2" // exact, where dividing by 100 is not
		}
		return parseNumber(text)
	}
	return bounded("share", 0, 1, parse, spellNumber)
}

// decimal leaves out the NaN, infinities and hexadecimal that strconv takes.
var decimal = regexp.MustCompile(`^[+-]?([0-9][0-9_]*\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$`)

func parseNumber(text string) (float64, error) {
	value, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if err != nil || !decimal.MatchString(text) {
		return 0, fmt.Errorf("%.40q is not a number such as 2 or 0.5", text)
	}
	return value, nil
}

func spellNumber(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// Switches are true or false, also spelled on and off, yes and no, or 1 and 0.
func Switches() Format[bool] {
	return Format[bool]{
		Spell: strconv.FormatBool,
		key:   Key{Kind: "switch"},
		parse: func(text string) (bool, error) {
			switch Normal(text) {
			case "true", "on", "yes", "1":
				return true, nil
			case "false", "off", "no", "0":
				return false, nil
			}
			return false, fmt.Errorf("%.40q is neither true nor false", text)
		},
	}
}

// Choices are the given words, in any case.
func Choices(words []string) Format[string] {
	return Format[string]{
		Spell: asItStands,
		key:   Key{Kind: "choice", Choices: words},
		parse: func(text string) (string, error) { return suggest.FindWord("value", strings.TrimSpace(text), words) },
	}
}

// maxText bounds a name, in bytes.
const maxText = 4096

// Texts are any text, as it stands.
func Texts() Format[string] {
	return Format[string]{
		Spell: asItStands,
		key:   Key{Kind: "text"},
		parse: func(text string) (string, error) {
			if len(text) > maxText {
				return "", fmt.Errorf("the text is longer than the limit of %d bytes", maxText)
			}
			return text, nil
		},
	}
}

func asItStands(text string) string { return text }
