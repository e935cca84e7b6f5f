package bench

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/internal/chart"
	"github.com/heapsim/heapsim/internal/units"
)

// scale is a setting that the variants give as numbers, such as -Xmn or threads, so that a plot can go along it.
type scale struct {
	name string
	// values has the number for each way in which one was written.
	values map[string]float64
}

// A setting's value follows its last =, or is glued to a JVM option.
var settingPatterns = []*regexp.Regexp{regexp.MustCompile(`^(.+)=([^=]+)$`), regexp.MustCompile(`^(-X[A-Za-z]+)([0-9.].*)$`)}

func splitSetting(word string) (name, value string) {
	for _, pattern := range settingPatterns {
		if match := pattern.FindStringSubmatch(word); match != nil {
			return match[1], match[2]
		}
	}
	return word, ""
}

// scaleOf finds the setting that has the most different numbers. It is nil if none has two.
func scaleOf(variants []string) (best *scale) {
	var names []string
	texts := map[string][]string{}
	for word := range strings.FieldsSeq(strings.Join(variants, " ")) {
		name, value := splitSetting(word)
		names = including(names, name)
		texts[name] = including(texts[name], value)
	}
	for _, name := range names {
		values := numbersOf(texts[name])
		if len(values) > 1 && (best == nil || len(values) > len(best.values)) {
			best = &scale{name, values}
		}
	}
	return best
}

// numbersOf reads the texts as numbers, sizes or times, whichever suits them all. That 5m can be a size
// or a time does no harm, since the axis shows each value as it was written.
func numbersOf(texts []string) map[string]float64 {
	for _, parse := range []func(string) (float64, error){parseNumber, parseSize, parseTime} {
		values := map[string]float64{}
		for _, text := range texts {
			if value, err := parse(text); err == nil {
				values[text] = value
			}
		}
		if len(values) == len(texts) {
			return values
		}
	}
	return nil
}

func parseNumber(text string) (float64, error) {
	digits, isPercent := strings.CutSuffix(text, "%")
	value, err := strconv.ParseFloat(digits, 64)
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, strconv.ErrRange
	}
	if isPercent {
		value /= 100
	}
	return value, err
}

func parseSize(text string) (float64, error) {
	bytes, err := units.ParseSize(strings.TrimSuffix(text, "/s"))
	return float64(bytes), err
}

func parseTime(text string) (float64, error) {
	// A cost can be in picoseconds, which a duration cannot.
	if digits, found := strings.CutSuffix(text, "ps"); found {
		ps, err := parseNumber(digits)
		return ps / 1000, err
	}
	ns, err := units.ParseDuration(text)
	return float64(ns), err
}

// split returns a variant's value as it was written, or "" if it leaves the setting alone, and its other words.
func (s *scale) split(variant string) (value string, rest []string) {
	for word := range strings.FieldsSeq(variant) {
		if name, text := splitSetting(word); name == s.name {
			value = text
		} else {
			rest = append(rest, word)
		}
	}
	return value, rest
}

func (s *scale) axis() chart.Axis {
	var ticks []chart.Tick
	for _, text := range slices.Sorted(maps.Keys(s.values)) {
		ticks = append(ticks, chart.Tick{Value: s.values[text], Label: text})
	}
	return chart.AxisThrough(s.name, ticks)
}
