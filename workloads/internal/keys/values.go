package keys

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/internal/units"
)

// read declares key and returns its given value, or def.
func read[T any](s *Set, key Key, def T, parse func(string) (T, error), spell func(T) string) T {
	key.Default = spell(def)
	s.Declare(key)
	given := s.find(key.Name)
	if given == nil {
		return def
	}
	value, err := parse(given.text)
	if err != nil {
		s.Refuse(key.Name, "%v", err)
		return def
	}
	s.settled = append(s.settled, key.Name+"="+spell(value))
	return value
}

func readInRange[T cmp.Ordered](s *Set, key Key, def, least, most T, parse func(string) (T, error), spell func(T) string) T {
	key.Min, key.Max = spell(least), spell(most)
	// A default that follows from another key can fall outside the range.
	return read(s, key, min(max(def, least), most), func(text string) (T, error) {
		value, err := parse(strings.TrimSpace(text))
		if err == nil && (value < least || value > most) {
			err = fmt.Errorf("%.40s is outside the range %s to %s", text, key.Min, key.Max)
		}
		return value, err
	}, spell)
}

// Size reads a number of bytes, such as 64k.
func (s *Set) Size(name string, def, least, most uint64, help string) uint64 {
	return readInRange(s, Key{Name: name, Kind: "size", Help: help}, def, least, most, units.ParseSize, units.OptionSize)
}

// Rate reads bytes a second, such as 200m or 200m/s.
func (s *Set) Rate(name string, def, least, most uint64, help string) uint64 {
	parse := func(text string) (uint64, error) { return units.ParseSize(strings.TrimSuffix(Normal(text), "/s")) }
	return readInRange(s, Key{Name: name, Kind: "size", Help: help}, def, least, most, parse, units.OptionSize)
}

// Time reads a duration such as 5ms, and returns nanoseconds.
func (s *Set) Time(name string, def, least, most time.Duration, help string) int64 {
	parse := func(text string) (int64, error) { return units.ParseDuration(strings.ReplaceAll(text, " ", "")) }
	return readInRange(s, Key{Name: name, Kind: "time", Help: help}, int64(def), int64(least), int64(most), parse, spellTime)
}

func spellTime(ns int64) string {
	for _, unit := range []struct {
		name   string
		length time.Duration
	}{{"h", time.Hour}, {"s", time.Second}, {"ms", time.Millisecond}, {"us", time.Microsecond}} {
		if ns != 0 && ns%int64(unit.length) == 0 {
			return strconv.FormatInt(ns/int64(unit.length), 10) + unit.name
		}
	}
	if ns == 0 {
		return "0"
	}
	return strconv.FormatInt(ns, 10) + "ns"
}

// Count reads a whole number.
func (s *Set) Count(name string, def, least, most int, help string) int {
	return readInRange(s, Key{Name: name, Kind: "count", Help: help}, def, least, most, func(text string) (int, error) {
		value, err := parseNumber(text)
		if err != nil || value != math.Trunc(value) {
			return 0, fmt.Errorf("%.40q is not a whole number", text)
		}
		return int(min(max(value, -1), float64(most)+1)), nil
	}, strconv.Itoa)
}

// Seed reads a whole number of 64 bits.
func (s *Set) Seed(name, help string) uint64 {
	return read(s, Key{Name: name, Kind: "count", Help: help}, 0, func(text string) (uint64, error) {
		value, err := strconv.ParseUint(strings.TrimSpace(text), 10, 64)
		if err != nil {
			return 0, fmt.Errorf("%.40q is not a whole number from 0 to 2^64-1", text)
		}
		return value, nil
	}, func(value uint64) string { return strconv.FormatUint(value, 10) })
}

// Number reads a decimal number.
func (s *Set) Number(name string, def, least, most float64, help string) float64 {
	return readInRange(s, Key{Name: name, Kind: "number", Help: help}, def, least, most, parseNumber, spellNumber)
}

// Share reads a part of a whole, as 0.05 or 5%.
func (s *Set) Share(name string, def float64, help string) float64 {
	return readInRange(s, Key{Name: name, Kind: "share", Help: help}, def, 0, 1, func(text string) (float64, error) {
		if percent, ok := strings.CutSuffix(text, "%"); ok {
			text = strings.TrimSpace(percent) + "e-2"
		}
		return parseNumber(text)
	}, spellNumber)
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

// Switch reads true or false, also spelled on and off, yes and no, or 1 and 0.
func (s *Set) Switch(name string, def bool, help string) bool {
	return read(s, Key{Name: name, Kind: "switch", Help: help}, def, func(text string) (bool, error) {
		switch Normal(text) {
		case "true", "on", "yes", "1":
			return true, nil
		case "false", "off", "no", "0":
			return false, nil
		}
		return false, fmt.Errorf("%.40q is neither true nor false", text)
	}, strconv.FormatBool)
}

// Choice reads one of the choices, and returns its position.
func (s *Set) Choice(name string, def int, choices []string, help string) int {
	return read(s, Key{Name: name, Kind: "choice", Choices: choices, Help: help}, def, func(text string) (int, error) {
		if i := slices.Index(choices, Normal(text)); i >= 0 {
			return i, nil
		}
		return 0, suggest.Unknown("value", text, choices)
	}, func(i int) string { return choices[i] })
}

// maxText bounds a name, in bytes.
const maxText = 4096

// Text reads any text, as it stands.
func (s *Set) Text(name, def, help string) string {
	return read(s, Key{Name: name, Kind: "text", Help: help}, def, func(text string) (string, error) {
		if len(text) > maxText {
			return "", fmt.Errorf("the text is longer than the limit of %d bytes", maxText)
		}
		return text, nil
	}, func(text string) string { return text })
}
