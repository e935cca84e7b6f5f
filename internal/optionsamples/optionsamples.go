// Package optionsamples gives each option of the manual values from the edges and the middle of
// its range, for checks that draw random command lines.
package optionsamples

import (
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/internal/jvmopt"
)

// Option is an option with the values to try.
type Option struct {
	// Name is the option as it is typed, up to where the value starts.
	Name      string
	Values    []string
	TakesSize bool
	Opposites []string
}

// WithValues spells the option once with each value.
func (o Option) WithValues() (forms []string) {
	for _, value := range o.Values {
		forms = append(forms, o.Name+value)
	}
	return forms
}

// Of returns the options that have an effect, but not the one that chooses the collector.
// An option that takes any size gets the given sizes.
func Of(table jvmopt.Table, sizes []string) (options []Option) {
	for _, chapter := range table.Manual() {
		if chapter.Ignored {
			continue
		}
		for _, entry := range chapter.Options {
			name, placeholder, _ := strings.Cut(strings.TrimSuffix(entry.Usage, "[:…]"), "<")
			if name == jvmopt.PolicyPrefix {
				continue
			}
			values, takesSize := valuesFor(strings.TrimSuffix(placeholder, ">"), sizes)
			options = append(options, Option{Name: name, Values: values, TakesSize: takesSize, Opposites: entry.Opposites})
		}
	}
	return options
}

func valuesFor(placeholder string, sizes []string) (values []string, areSizes bool) {
	least, most, isRange := strings.Cut(placeholder, "..")
	low, _ := strconv.ParseFloat(least, 64)
	high, err := strconv.ParseFloat(most, 64)
	switch {
	case placeholder == "size":
		return sizes, true
	case placeholder == "n":
		return strings.Fields("0 1 2 5 100 60000 2147483647"), false
	case isRange && err != nil:
		return []string{least, most, "64k"}, true
	case isRange && high <= 1:
		return []string{least, most, "0.05", "0.3", "0.7"}, false
	case isRange:
		return []string{least, most, strconv.Itoa(int(low) + 1), strconv.Itoa(int(low+high) / 2)}, false
	}
	return append(strings.FieldsFunc(placeholder, func(r rune) bool { return r == '|' || r == '+' }), placeholder), false
}
