package chart

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Symbols and dashes tell series apart without colour, and when the colours have run out.
var (
	symbols = []draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{},
		draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{},
	}
	dashes = [][]vg.Length{nil, {6, 3}, {2, 2}, {8, 2, 2, 2}}
)

// draw adds the nth series to the plot, and returns what stands for it in the legend.
func (c Chart) draw(p *plot.Plot, s Series, nth int) (key []plot.Thumbnailer, err error) {
	places := make(plotter.XYs, len(s.Points))
	for i, point := range s.Points {
		places[i] = plotter.XY{X: c.X.place(point.X), Y: c.Y.place(point.Y)}
	}
	line, marks, err := plotter.NewLinePoints(places)
	if err != nil {
		return nil, err
	}
	colour := palette[nth%len(palette)]
	line.LineStyle = draw.LineStyle{Color: colour, Width: 2, Dashes: dashes[nth/len(palette)%len(dashes)]}
	marks.GlyphStyle = draw.GlyphStyle{Color: colour, Radius: markRadius, Shape: symbols[nth%len(symbols)]}
	if s.Guide {
		line.LineStyle = draw.LineStyle{Color: color.Gray{Y: 0x88}, Width: 1, Dashes: dashes[1]}
	}
	if !s.Loose {
		p.Add(line)
		key = append(key, line)
	}
	if s.Marked {
		p.Add(marks)
		key = append(key, marks)
	}
	if s.Margins != nil {
		bars, err := c.bars(s, places)
		if err != nil {
			return nil, err
		}
		bars.Color = colour
		p.Add(bars)
	}
	return key, nil
}

func (c Chart) bars(s Series, places plotter.XYs) (*plotter.YErrorBars, error) {
	reach := make(plotter.YErrors, len(places))
	for i, point := range s.Points {
		reach[i].Low = places[i].Y - c.Y.place(point.Y-s.Margins[i])
		reach[i].High = c.Y.place(point.Y+s.Margins[i]) - places[i].Y
	}
	return plotter.NewYErrorBars(struct {
		plotter.XYs
		plotter.YErrors
	}{places, reach})
}
