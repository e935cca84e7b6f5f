package bench

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/heapsim/heapsim/internal/chart"
	"github.com/heapsim/heapsim/internal/units"
)

// The size of a plot without its legend, in points.
const plotWidth, plotHeight = 420, 260

// plotNames are the plots' files, in the order in which plotsOf draws them.
var plotNames = []string{"overhead", "cpu-overhead", "mmu", "pauses", "latency", "frontier"}

type plot struct {
	chart.Chart
	name, caption string
}

// plotsOf draws the groups in which every seed completed. It leaves out a plot that would be empty.
func plotsOf(groups []*group) []plot {
	d := newDrawing(groups)
	plots := []plot{
		d.overhead(lbo, "Elapsed time"), d.overhead(cpuLBO, "CPU time"), d.mmu(),
		d.tail("Pauses", "pause", func(c curves) []float64 { return c.Pauses }),
		d.tail("Request latency", "latency", func(c curves) []float64 { return c.Latencies }),
		d.frontier(),
	}
	for i := range plots {
		plots[i].name = plotNames[i]
	}
	return slices.DeleteFunc(plots, func(p plot) bool {
		return !slices.ContainsFunc(p.Series, func(s chart.Series) bool { return len(s.Points) > 0 })
	})
}

// drawing is the groups to draw, and what they range over.
type drawing struct {
	groups                             []*group
	names, collectors, variants, heaps []string
	// The curves are drawn for one heap: of those that the most groups complete in, the middle one.
	heap string
}

func newDrawing(groups []*group) *drawing {
	d := &drawing{}
	completed := map[string]int{}
	for _, g := range groups {
		d.names, d.collectors = including(d.names, g.name()), including(d.collectors, g.first.Collector)
		d.variants, d.heaps = including(d.variants, cmp.Or(g.first.Variant, unchanged)), including(d.heaps, g.first.Heap)
		if len(g.completed) == g.runs {
			d.groups = append(d.groups, g)
			completed[g.first.Heap]++
		}
	}
	slices.SortStableFunc(d.groups, func(a, b *group) int { return cmp.Compare(a.first.MaxHeapBytes, b.first.MaxHeapBytes) })
	best := slices.MaxFunc(d.heaps, func(a, b string) int { return completed[a] - completed[b] })
	fullest := slices.DeleteFunc(slices.Clone(d.heaps), func(h string) bool { return completed[h] < completed[best] })
	d.heap = fullest[len(fullest)/2]
	return d
}

func including(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func seriesFor(names []string, like chart.Series) []chart.Series {
	series := make([]chart.Series, len(names))
	for i, name := range names {
		series[i], series[i].Name = like, name
	}
	return series
}

// overhead is drawn against the heap's size, or if there is only one against the variants or else the collectors.
func (d *drawing) overhead(f *figure, what string) plot {
	c := chart.Chart{Title: what + ": lower-bound overhead", Y: chart.Axis{Label: "times the least", Include: []float64{1}, Roomy: true}}
	var place func(*group) (series int, x float64)
	switch {
	case len(d.heaps) > 1:
		c.X, c.Series = chart.Axis{Label: "heap, MiB", Roomy: true}, seriesFor(d.names, chart.Series{Marked: true})
		place = func(g *group) (int, float64) {
			return slices.Index(d.names, g.name()), float64(g.first.MaxHeapBytes) / units.MiB
		}
	case len(d.variants) > 1:
		c.X, c.Series = chart.Axis{Names: d.variants}, seriesFor(d.collectors, chart.Series{Marked: true, Loose: true})
		place = func(g *group) (int, float64) {
			return slices.Index(d.collectors, g.first.Collector), float64(slices.Index(d.variants, cmp.Or(g.first.Variant, unchanged)))
		}
	default:
		c.X, c.Series = chart.Axis{Names: d.collectors}, seriesFor(d.names, chart.Series{Marked: true, Loose: true})
		place = func(g *group) (int, float64) { i := slices.Index(d.names, g.name()); return i, float64(i) }
	}
	for _, g := range d.groups {
		i, x := place(g)
		s, e := &c.Series[i], g.estimate(f)
		if s.Points = append(s.Points, chart.Point{X: x, Y: e.mean}); e.n > 1 {
			s.Margins = append(s.Margins, e.margin)
		}
	}
	return plot{Chart: c, caption: "Lower is better. Bars are 95% intervals over seeds. A missing point ran out of memory."}
}

// curves has a line for each group in the chosen heap, which is the mean of its seeds' curves.
func (d *drawing) curves(title string, of func(curves) []float64, point func(i int, mean float64) chart.Point) chart.Chart {
	if len(d.heaps) > 1 {
		title += ", heap " + d.heap
	}
	series := seriesFor(d.names, chart.Series{})
	for _, g := range d.groups {
		if g.first.Heap != d.heap {
			continue
		}
		var sums []float64
		seeds := 0.0
		for _, s := range g.completed {
			if curve := of(s.curves); len(curve) > 0 {
				sums, seeds = append(sums, make([]float64, max(len(curve)-len(sums), 0))...), seeds+1
				for i, value := range curve {
					sums[i] += value
				}
			}
		}
		line := &series[slices.Index(d.names, g.name())]
		for i, sum := range sums {
			line.Points = append(line.Points, point(i, sum/seeds))
		}
	}
	return chart.Chart{Title: title, Series: series}
}

func (d *drawing) mmu() plot {
	c := d.curves("Minimum mutator utilisation", func(c curves) []float64 { return c.MMU },
		func(i int, mean float64) chart.Point { return chart.Point{X: windowAt(i), Y: 100 * mean} })
	c.X, c.Y = chart.TimeAxis("window"), chart.PercentAxis("utilisation")
	// Every curve is 0 below the least of the longest pauses, and flat beyond the longest run.
	var from, to int64
	for _, g := range d.groups {
		if r := g.first; r.Heap == d.heap {
			from, to = min(cmp.Or(from, r.PauseP100Ns), cmp.Or(r.PauseP100Ns, from)), max(to, r.WorkloadNs)
		}
	}
	for i := range c.Series {
		c.Series[i].Points = slices.DeleteFunc(c.Series[i].Points, func(p chart.Point) bool {
			return p.X < float64(from)/3 || p.X > 1.5*float64(to)
		})
	}
	return plot{Chart: c, caption: "The share of the worst window of each length that the program gets. Higher, and further left, is better."}
}

func (d *drawing) tail(title, what string, of func(curves) []float64) plot {
	c := d.curves(title, of, func(i int, mean float64) chart.Point { return chart.Point{X: decades(i), Y: max(mean, 1)} })
	c.X = chart.Axis{Label: "percentile", Log: true, Format: func(oneIn float64) string {
		return strconv.FormatFloat(percentileOf(oneIn), 'g', 4, 64) + "%"
	}}
	c.Y = chart.TimeAxis(what)
	c.Y.Roomy = true
	return plot{Chart: c, caption: "The " + what + " at each percentile, with the tail stretched. Lower is better."}
}

func (d *drawing) frontier() plot {
	c := chart.Chart{
		Title: "Throughput against the longest pause", X: chart.TimeAxis("longest pause"), Y: chart.PercentAxis("throughput"),
		Series: seriesFor(d.names, chart.Series{Marked: true, Loose: true}),
	}
	c.X.Roomy, c.Y.Roomy, c.Y.Include = true, true, []float64{100}
	var all []chart.Point
	for _, g := range d.groups {
		if pause := g.estimate(maxPause).mean; pause > 0 {
			s, point := &c.Series[slices.Index(d.names, g.name())], chart.Point{X: pause, Y: 100 * g.estimate(throughput).mean}
			s.Points, all = append(s.Points, point), append(all, point)
		}
	}
	if best := unbeaten(all); len(best) > 1 {
		c.Series = append(c.Series, chart.Series{Name: "frontier", Points: best, Guide: true})
	}
	return plot{Chart: c, caption: "A point for each heap. The frontier joins those that nothing beats on both counts. Concurrent work does not lower throughput."}
}

// unbeaten returns, from left to right, the points that have no other both left of and above them.
func unbeaten(points []chart.Point) (best []chart.Point) {
	slices.SortFunc(points, func(a, b chart.Point) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(b.Y, a.Y)) })
	for _, p := range points {
		if len(best) == 0 || p.Y > best[len(best)-1].Y {
			best = append(best, p)
		}
	}
	return best
}
