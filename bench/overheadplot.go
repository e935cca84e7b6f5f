package bench

import (
	"cmp"
	"slices"
	"strings"

	"github.com/heapsim/heapsim/internal/chart"
	"github.com/heapsim/heapsim/internal/units"
)

// layout says what an overhead plot goes along, and where each group lies in it.
type layout struct {
	axis   chart.Axis
	series []chart.Series
	// place gives two values of x for a group that is a level across the plot.
	place func(*group) (series int, xs []float64)
}

// layout goes along the heap's size, or if there is only one along the variants, or else the collectors.
func (d *drawing) layout() layout {
	if len(d.heaps) > 1 {
		return layout{
			axis:   chart.Axis{Label: "heap, MiB", Roomy: true},
			series: seriesFor(d.names, chart.Series{Marked: true}),
			place: func(g *group) (int, []float64) {
				return slices.Index(d.names, g.name()), []float64{float64(g.first.MaxHeapBytes) / units.MiB}
			},
		}
	}
	if d.scale != nil {
		return d.layoutAlong(d.scale)
	}
	if len(d.variants) > 1 {
		return layout{
			axis:   chart.Axis{Names: d.variants},
			series: seriesFor(d.collectors, chart.Series{Marked: true, Loose: true}),
			place: func(g *group) (int, []float64) {
				return slices.Index(d.collectors, g.first.Collector), []float64{float64(slices.Index(d.variants, g.variant()))}
			},
		}
	}
	return layout{
		axis:   chart.Axis{Names: d.collectors},
		series: seriesFor(d.names, chart.Series{Marked: true, Loose: true}),
		place: func(g *group) (int, []float64) {
			i := slices.Index(d.names, g.name())
			return i, []float64{float64(i)}
		},
	}
}

// layoutAlong has a line for each collector with each choice of the other settings.
// A group that leaves the scale's setting alone is a level, to compare the line with.
func (d *drawing) layoutAlong(s *scale) layout {
	axis := s.axis()
	locate := func(g *group) (name string, xs []float64) {
		value, rest := s.split(g.first.Variant)
		name = strings.Join(slices.Concat([]string{g.first.Collector}, rest), " ")
		if value == "" {
			return name + ", default " + s.name, []float64{slices.Min(axis.Include), slices.Max(axis.Include)}
		}
		return name, []float64{s.values[value]}
	}
	var names []string
	var series []chart.Series
	for _, g := range d.all {
		if name, xs := locate(g); !slices.Contains(names, name) {
			names = append(names, name)
			series = append(series, chart.Series{Name: name, Marked: len(xs) == 1})
		}
	}
	return layout{axis, series, func(g *group) (int, []float64) {
		name, xs := locate(g)
		return slices.Index(names, name), xs
	}}
}

func (d *drawing) overhead(f *figure, what string) plot {
	l := d.layout()
	type spot struct {
		*group
		series int
		x      float64
	}
	var spots []spot
	for _, g := range d.groups {
		series, xs := l.place(g)
		for _, x := range xs {
			spots = append(spots, spot{g, series, x})
		}
	}
	slices.SortStableFunc(spots, func(a, b spot) int { return cmp.Compare(a.x, b.x) })
	for _, s := range spots {
		line := &l.series[s.series]
		e := s.estimate(f)
		line.Points = append(line.Points, chart.Point{X: s.x, Y: e.mean})
		line.Labels = append(line.Labels, s.fewLabel())
		if e.n > 1 {
			line.Margins = append(line.Margins, e.margin)
		}
	}
	c := chart.Chart{
		Title: what + ": lower-bound overhead",
		X:     l.axis, Series: l.series,
		Y: chart.Axis{Label: "times the least", Include: []float64{1}, Roomy: true},
	}
	return plot{Chart: c, caption: "Lower is better. Bars are 95% intervals over seeds. A missing point ran out of memory."}
}

func (g *group) fewLabel() string {
	if g.hasFewCollections() {
		return "few GCs"
	}
	return ""
}
