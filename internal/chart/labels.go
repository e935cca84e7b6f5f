package chart

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/heapsim/heapsim/internal/printable"
)

// Distances in points.
const (
	markRadius = 3.5
	// A label is tried in rings around its point. One beyond the first ring gets a line to the point.
	firstRing, ringStep, lastRing = 5, 7, 75
)

// label is the text of one point.
type label struct {
	at     plotter.XY
	text   string
	colour color.Color
}

// labels is a [plot.Plotter] that puts each text near its point, clear of the others, the lines and the edges.
type labels struct {
	texts    []label
	segments [][2]plotter.XY
}

func (c Chart) labels() (all labels) {
	for nth, s := range c.Series {
		at := func(i int) plotter.XY { return plotter.XY{X: c.X.place(s.Points[i].X), Y: c.Y.place(s.Points[i].Y)} }
		for i, text := range s.Labels {
			if text != "" {
				all.texts = append(all.texts, label{at(i), printable.Line(text), palette[nth%len(palette)]})
			}
		}
		for i := 1; i < len(s.Points) && !s.Loose; i++ {
			all.segments = append(all.segments, [2]plotter.XY{at(i - 1), at(i)})
		}
	}
	return all
}

// covering returns small boxes that lie along a line.
func covering(from, to vg.Point) (boxes []vg.Rectangle) {
	const step = 4
	corner := vg.Point{X: 1.5, Y: 1.5}
	way := to.Sub(from)
	steps := 1 + int(max(way.X, -way.X, way.Y, -way.Y)/step)
	for i := range steps + 1 {
		at := vg.Point{X: from.X + way.X*vg.Length(i)/vg.Length(steps), Y: from.Y + way.Y*vg.Length(i)/vg.Length(steps)}
		boxes = append(boxes, vg.Rectangle{Min: at.Sub(corner), Max: at.Add(corner)})
	}
	return boxes
}

func (all labels) Plot(canvas draw.Canvas, p *plot.Plot) {
	style := p.X.Tick.Label
	style.Font.Size = 8
	style.Rotation = 0
	style.XAlign = text.XLeft
	style.YAlign = text.YBottom
	toX, toY := p.Transforms(&canvas)
	onCanvas := func(at plotter.XY) vg.Point { return vg.Point{X: toX(at.X), Y: toY(at.Y)} }
	var points, sizes []vg.Point
	for _, l := range all.texts {
		points = append(points, onCanvas(l.at))
		sizes = append(sizes, style.Rectangle(l.text).Size())
	}
	var lines []vg.Rectangle
	for _, segment := range all.segments {
		lines = append(lines, covering(onCanvas(segment[0]), onCanvas(segment[1]))...)
	}
	for i, box := range arrange(points, sizes, canvas.Rectangle, lines) {
		style.Color = all.texts[i].colour
		canvas.FillText(style, box.Min, all.texts[i].text)
		near := nearestIn(box, points[i])
		if max(near.X-points[i].X, points[i].X-near.X, near.Y-points[i].Y, points[i].Y-near.Y) >= firstRing+ringStep/2 {
			canvas.StrokeLine2(draw.LineStyle{Color: style.Color, Width: 0.4}, points[i].X, points[i].Y, near.X, near.Y)
		}
	}
}

// arrange gives each point the nearest box of its size that is free, or if none is the nearest of all.
func arrange(points, sizes []vg.Point, frame vg.Rectangle, obstacles []vg.Rectangle) []vg.Rectangle {
	taken := slices.Clone(obstacles)
	for _, point := range points {
		corner := vg.Point{X: markRadius, Y: markRadius}
		taken = append(taken, vg.Rectangle{Min: point.Sub(corner), Max: point.Add(corner)})
	}
	for i, point := range points {
		boxes := boxesAround(point, sizes[i], frame)
		free := slices.IndexFunc(boxes, func(box vg.Rectangle) bool {
			return !slices.ContainsFunc(taken, func(other vg.Rectangle) bool { return overlap(box, other) })
		})
		taken = append(taken, boxes[max(free, 0)])
	}
	return taken[len(obstacles)+len(points):]
}

// boxesAround lists the places for a label, from near to far, each pushed inside the frame.
func boxesAround(point, size vg.Point, frame vg.Rectangle) (boxes []vg.Rectangle) {
	corners := vg.Rectangle{Min: frame.Min, Max: frame.Max.Sub(size)}
	for ring := vg.Length(firstRing); ring <= lastRing; ring += ringStep {
		right, centre, left := point.X+ring, point.X-vg.Length(size.X/2), point.X-ring-size.X
		above, level, below := point.Y+ring, point.Y-vg.Length(size.Y/2), point.Y-ring-size.Y
		for _, corner := range []vg.Point{
			{X: right, Y: level}, {X: left, Y: level}, {X: centre, Y: above}, {X: centre, Y: below},
			{X: right, Y: above}, {X: left, Y: above}, {X: right, Y: below}, {X: left, Y: below},
		} {
			inside := nearestIn(corners, corner)
			boxes = append(boxes, vg.Rectangle{Min: inside, Max: inside.Add(size)})
		}
	}
	return boxes
}

func nearestIn(box vg.Rectangle, to vg.Point) vg.Point {
	return vg.Point{X: min(max(to.X, box.Min.X), box.Max.X), Y: min(max(to.Y, box.Min.Y), box.Max.Y)}
}

func overlap(a, b vg.Rectangle) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}
