package chart

import (
	"math"
	"strconv"
	"time"

	"gonum.org/v1/plot"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/printable"
)

// Axis is one of a chart's two.
type Axis struct {
	Label string
	// Log spaces the values by their logarithms. They must then be above 0.
	Log bool
	// Include are values that the axis is to reach even if no point does.
	Include []float64
	// Format, if set, labels a tick.
	Format func(float64) string
	// Names, if set, are the ticks at 0, 1, 2 and so on, for a horizontal axis of categories.
	Names []string
	// Roomy leaves some space beyond the outermost points.
	Roomy bool

	given []Tick // in rising order
}

// TimeAxis is a logarithmic axis of nanoseconds.
func TimeAxis(label string) Axis {
	return Axis{Label: label, Log: true, Format: func(ns float64) string { return time.Duration(ns + 0.5).String() }}
}

// PercentAxis is an axis from 0 to 100.
func PercentAxis(label string) Axis {
	format := func(percent float64) string { return strconv.FormatFloat(percent, 'g', 4, 64) + "%" }
	return Axis{Label: label, Include: []float64{0, 100}, Format: format}
}

// place is where a value lies along the axis. The library's own log scale would use math.Log,
// which differs between CPUs.
func (a Axis) place(value float64) float64 {
	if a.Log {
		return exact.Log(value) / math.Ln10
	}
	return value
}

// Ticks implements [plot.Ticker], over places.
func (a Axis) Ticks(low, high float64) []plot.Tick {
	if a.given != nil {
		return a.givenTicks(low, high)
	}
	format := a.Format
	if format == nil {
		format = func(value float64) string { return strconv.FormatFloat(value, 'g', 4, 64) }
	}
	var ticks []plot.Tick
	for i, name := range a.Names {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: name})
	}
	if ticks != nil {
		return ticks
	}
	for _, value := range a.tickValues(low, high) {
		const slack = 1e-9 // for a tick at the very end, whose place is rounded
		at := a.place(value)
		if at >= low-slack && at <= high+slack {
			ticks = append(ticks, plot.Tick{Value: min(max(at, low), high), Label: format(value)})
		}
	}
	return ticks
}

// tickValues are round numbers that cover the places from low to high.
func (a Axis) tickValues(low, high float64) (values []float64) {
	const most = 6
	if a.Log {
		multiples := []float64{1}
		if high-low < 2 {
			multiples = []float64{1, 2, 5}
		}
		for power := math.Floor(low); power <= high; power += math.Ceil((high - low) / most) {
			for _, m := range multiples {
				values = append(values, m*math.Pow10(int(power)))
			}
		}
		return values
	}
	unit := math.Pow10(int(math.Floor(Axis{Log: true}.place((high - low) / most))))
	step := unit
	for _, m := range []float64{2, 5, 10} {
		if (high-low)/step > most {
			step = m * unit
		}
	}
	for n := math.Floor(low / step); n <= high/step+1; n++ {
		values = append(values, n*step)
	}
	return values
}

func (a Axis) apply(to *plot.Axis) {
	to.Label.Text = printable.Line(a.Label)
	to.Tick.Marker = a
	for _, value := range a.Include {
		to.Min = min(to.Min, a.place(value))
		to.Max = max(to.Max, a.place(value))
	}
	if a.Names != nil {
		to.Min = -0.5
		to.Max = float64(len(a.Names)) - 0.5
	} else if a.Roomy {
		room := (to.Max - to.Min) / 20
		if a.Log && a.given == nil {
			room = max(room, (0.8-(to.Max-to.Min))/2) // enough for two ticks
		}
		to.Min -= room
		to.Max += room
	}
	to.Label.TextStyle.Font.Variant = fontVariant
	to.Tick.Label.Font.Variant = fontVariant
}
