// Package chart draws the line charts of experiments and lessons.
package chart

import (
	"bytes"
	"fmt"
	"image/color"
	"io"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/heapsim/heapsim/internal/chart/curve"
	"github.com/heapsim/heapsim/internal/printable"
)

// Chart is some lines over two axes.
type Chart struct {
	Title string
	// Subtitle, if set, stands under the title, cut short if it is long.
	Subtitle string
	X, Y     Axis
	Series   []Series
}

// Series is one line. It is in the legend if it has a name.
type Series struct {
	Name   string
	Points []Point
	// Marked puts a symbol on each point. Margins, if set, draws a bar of so much above and below each.
	Marked  bool
	Margins []float64
	// Labels, if set, has a short text to put beside each point, or "".
	Labels []string
	// Loose leaves out the line between the points.
	Loose bool
	// Guide makes it a thin grey line, for a bound that is not itself a result.
	Guide bool
}

// Point is a place in a chart.
type Point = curve.Point

// palette is Okabe and Ito's, which people with any common colour blindness can tell apart.
var palette = []color.RGBA{
	{0x00, 0x72, 0xb2, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
	{0xd5, 0x5e, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x66, 0x66, 0x66, 0xff},
}

const fontVariant = "Sans"

var gridColour = color.Gray{Y: 0xdd}

// plot returns the legend apart, so that it can stand beside the lines and hide none.
func (c Chart) plot() (*plot.Plot, plot.Legend, error) {
	p := plot.New()
	p.Title.Text = printable.Line(c.Title)
	if c.Subtitle != "" {
		p.Title.Text += "\n" + shortened(printable.Line(c.Subtitle))
	}
	p.Title.TextStyle.Font.Variant = fontVariant
	legend := plot.NewLegend()
	legend.Top = true
	legend.Left = true
	legend.Padding = 3
	legend.TextStyle.Font.Variant = fontVariant
	legend.TextStyle.Font.Size = 10
	grid := plotter.NewGrid()
	grid.Vertical.Color = gridColour
	grid.Horizontal.Color = gridColour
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
			legend.Add(printable.Line(s.Name), key...)
		}
	}
	p.Add(c.labels())
	c.X.apply(&p.X)
	c.Y.apply(&p.Y)
	return p, legend, nil
}

func shortened(line string) string {
	const mostLetters = 60
	if letters := []rune(line); len(letters) > mostLetters {
		return string(letters[:mostLetters-1]) + "…"
	}
	return line
}

// Write draws the chart as "svg" or "png", at a size in points. A legend and long names add to that.
func (c Chart) Write(w io.Writer, format string, width, height float64) error {
	const gap, belowTitle = 10, 20
	p, legend, err := c.plot()
	if err != nil {
		return err
	}
	size := c.X.fitNames(&p.X, vg.Point{X: vg.Length(width), Y: vg.Length(height)})
	needs := legend.Rectangle(draw.Canvas{}).Size()
	var beside vg.Length
	if needs.X > 0 {
		beside = needs.X + 2*gap
	}
	tall := max(size.Y, needs.Y+2*belowTitle)
	picture, err := draw.NewFormattedCanvas(size.X+beside, tall, format)
	if err != nil {
		return err
	}
	whole := draw.New(picture)
	if beside > 0 {
		whole.SetColor(color.White)
		whole.Fill(whole.Path())
		legend.Draw(draw.Crop(whole, size.X+gap, 0, 0, -belowTitle))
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
		"fill:#FFFFFF", "fill:none", "#000000", "currentColor",
		"stroke:#DDDDDD", "stroke:currentColor;stroke-opacity:0.2",
		"font-family:Liberation Sans", "font-family:Liberation Sans,Arial,Helvetica,sans-serif",
	).Replace(element), nil
}
