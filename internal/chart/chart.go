// Package chart draws the line charts of reports and experiments.
package chart

import (
	"bytes"
	"fmt"
	"image/color"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/heapsim/heapsim/internal/exact"
)

// Chart is some lines over two axes.
type Chart struct {
	Title  string
	X, Y   Axis
	Series []Series
}

// Axis is one of a chart's two.
type Axis struct {
	Label string
	// Log spaces the values by their logarithms. They must then be above 0.
	Log bool
	// Include are values that the axis is to reach even if no point does.
	Include []float64
	// Format, if set, labels a tick.
	Format func(float64) string
	// Names, if set, are the ticks at 0, 1, 2 and so on, for an axis of categories.
	Names []string
	// Roomy leaves some space beyond the outermost points.
	Roomy bool
}

// Series is one line. It is in the legend if it has a name.
type Series struct {
	Name   string
	Points []Point
	// Marked puts a symbol on each point. Margins, if set, draws a bar of so much above and below each.
	Marked  bool
	Margins []float64
	// Loose leaves out the line between the points.
	Loose bool
	// Guide makes it a thin grey line, for a bound that is not itself a result.
	Guide bool
}

// Point is a place in a chart.
type Point struct{ X, Y float64 }

// palette is Okabe and Ito's, which people with any common colour blindness can tell apart.
var palette = []color.RGBA{
	{0x00, 0x72, 0xb2, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
	{0xd5, 0x5e, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x66, 0x66, 0x66, 0xff},
}

// longestLevelNames is the most letters that fit along an axis without slanting.
const longestLevelNames = 70

var gridColour = color.Gray{Y: 0xdd}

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
		if at := a.place(value); at >= low-1e-9 && at <= high+1e-9 {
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
	to.Label.Text, to.Tick.Marker = a.Label, a
	for _, value := range a.Include {
		to.Min, to.Max = min(to.Min, a.place(value)), max(to.Max, a.place(value))
	}
	if a.Names != nil {
		to.Min, to.Max = -0.5, float64(len(a.Names))-0.5
	} else if a.Roomy {
		room := (to.Max - to.Min) / 20
		if a.Log {
			room = max(room, (0.8-(to.Max-to.Min))/2) // enough for two ticks
		}
		to.Min, to.Max = to.Min-room, to.Max+room
	}
	if utf8.RuneCountInString(strings.Join(a.Names, "  ")) > longestLevelNames {
		to.Tick.Label.Rotation, to.Tick.Label.XAlign, to.Tick.Label.YAlign = math.Pi/6, draw.XRight, draw.YCenter
	}
	to.Label.TextStyle.Font.Variant, to.Tick.Label.Font.Variant = "Sans", "Sans"
}

// plot returns the legend apart, so that it can stand beside the lines and hide none.
func (c Chart) plot() (*plot.Plot, plot.Legend, error) {
	p, legend := plot.New(), plot.NewLegend()
	p.Title.Text = c.Title
	p.Title.TextStyle.Font.Variant, legend.TextStyle.Font.Variant = "Sans", "Sans"
	legend.Top, legend.Left, legend.Padding, legend.TextStyle.Font.Size = true, true, 3, 10
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = gridColour, gridColour
	p.Add(grid)
	for i, s := range c.Series {
		if len(s.Points) == 0 {
			continue // and keeps its colour, so that charts of the same series agree
		}
		key, err := c.draw(p, s, i)
		if err != nil {
			return nil, legend, fmt.Errorf("chart %q: %w", c.Title, err)
		}
		if s.Name != "" {
			legend.Add(s.Name, key...)
		}
	}
	c.X.apply(&p.X)
	c.Y.apply(&p.Y)
	return p, legend, nil
}

// Write draws the chart as "svg" or "png", at a size in points. A legend adds to the width.
func (c Chart) Write(w io.Writer, format string, width, height float64) error {
	const gap, belowTitle = 10, 20
	p, legend, err := c.plot()
	if err != nil {
		return err
	}
	needs := legend.Rectangle(draw.Canvas{}).Size()
	var beside vg.Length
	if needs.X > 0 {
		beside = needs.X + 2*gap
	}
	picture, err := draw.NewFormattedCanvas(vg.Length(width)+beside, max(vg.Length(height), needs.Y+2*belowTitle), format)
	if err != nil {
		return err
	}
	whole := draw.New(picture)
	if beside > 0 {
		whole.SetColor(color.White)
		whole.Fill(whole.Path())
		legend.Draw(draw.Crop(whole, vg.Length(width)+gap, 0, 0, -belowTitle))
	}
	edge := min(beside, gap/2)
	p.Draw(draw.Crop(whole, edge, -beside, edge, -edge))
	_, err = picture.WriteTo(w)
	return err
}

// Inline is the chart as an SVG element for a web page. It has no background, and takes its ink
// from the page's text colour, so that it suits both light and dark.
func (c Chart) Inline(width, height float64) (string, error) {
	var svg bytes.Buffer
	if err := c.Write(&svg, "svg", width, height); err != nil {
		return "", err
	}
	_, element, _ := strings.Cut(svg.String(), "<svg")
	return `<svg fill="currentColor"` + strings.NewReplacer(
		"fill:#FFFFFF", "fill:none", "#000000", "currentColor", "stroke:#DDDDDD", "stroke:currentColor;stroke-opacity:0.2",
		"font-family:Liberation Sans", "font-family:Liberation Sans,Arial,Helvetica,sans-serif",
	).Replace(element), nil
}
