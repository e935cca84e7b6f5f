package chart

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"gonum.org/v1/plot"

	"github.com/heapsim/heapsim/internal/printable"
)

// Tick is a value that an axis marks, with its text.
type Tick struct {
	Value float64
	Label string
}

// AxisThrough is a horizontal axis that marks just these values, of which it needs two or more.
// It is logarithmic if that spaces them more evenly, as it does 1, 2, 4 and 8.
func AxisThrough(label string, ticks []Tick) Axis {
	byValue := func(a, b Tick) int { return cmp.Compare(a.Value, b.Value) }
	linear := Axis{Label: label, Roomy: true, given: slices.SortedStableFunc(slices.Values(ticks), byValue)}
	for _, tick := range linear.given {
		linear.Include = append(linear.Include, tick.Value)
	}
	logarithmic := linear
	logarithmic.Log = true
	logarithmic.Label += " (log scale)"
	const clearGain = 1.5
	if linear.given[0].Value > 0 && logarithmic.narrowestGap() > clearGain*linear.narrowestGap() {
		return logarithmic
	}
	return linear
}

// narrowestGap is between two of the given ticks, as a share of the span of all.
func (a Axis) narrowestGap() float64 {
	span := a.place(a.given[len(a.given)-1].Value) - a.place(a.given[0].Value)
	narrowest := span
	for i := 1; i < len(a.given); i++ {
		narrowest = min(narrowest, a.place(a.given[i].Value)-a.place(a.given[i-1].Value))
	}
	return narrowest / span
}

// givenTicks leaves out a label that would touch the one before it.
func (a Axis) givenTicks(low, high float64) (ticks []plot.Tick) {
	const lettersAcross = 55 // that fit along an axis of the usual length
	letter := (high - low) / lettersAcross
	var freeFrom float64
	for i, given := range a.given {
		tick := plot.Tick{Value: a.place(given.Value)}
		text := printable.Line(given.Label)
		reach := float64(letter * float64(utf8.RuneCountInString(text)+1) / 2)
		if i == 0 || tick.Value-reach >= freeFrom {
			tick.Label = text
			freeFrom = tick.Value + reach
		}
		ticks = append(ticks, tick)
	}
	return ticks
}
