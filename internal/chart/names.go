package chart

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/heapsim/heapsim/internal/printable"
)

// fitNames sets the names of a horizontal axis of categories so that none is cut or touches the next.
// It returns the size that the plot then needs, given the one that it was to have.
func (a Axis) fitNames(to *plot.Axis, size vg.Point) vg.Point {
	const (
		besideAxis = 60  // points that the vertical axis takes
		gap        = 6   // points between two names
		mostGrowth = 1.6 // times the width, before the names stand upright
	)
	if len(a.Names) == 0 {
		return size
	}
	style := &to.Tick.Label
	widthFor := func(each vg.Length) vg.Length { return besideAxis + vg.Length(vg.Length(len(a.Names))*(each+gap)) }
	var plain, stacked []string
	for _, name := range a.Names {
		plain = append(plain, printable.Line(name))
		stacked = append(stacked, strings.ReplaceAll(printable.Line(name), " ", "\n"))
	}
	lineHeight := style.Height("x")
	switch {
	case widthFor(largest(plain, style.Width)) <= size.X:
		a.Names = plain
	case widthFor(largest(stacked, style.Width)) <= mostGrowth*size.X:
		a.Names = stacked
		size.X = max(size.X, widthFor(largest(stacked, style.Width)))
		size.Y += largest(stacked, style.Height) - lineHeight
	default:
		a.Names = plain
		size.X = max(size.X, widthFor(lineHeight))
		size.Y += largest(plain, style.Width) - lineHeight
		style.Rotation = math.Pi / 2
		style.XAlign = draw.XRight
		style.YAlign = draw.YCenter
	}
	to.Tick.Marker = a
	return size
}

func largest(names []string, measure func(string) vg.Length) vg.Length {
	var sizes []vg.Length
	for _, name := range names {
		sizes = append(sizes, measure(name))
	}
	return slices.Max(sizes)
}
