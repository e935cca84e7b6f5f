package bench

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim/internal/chart"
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
		d.pauses(),
		d.tail("Request latency", "latency", func(c curves) []float64 { return c.Latencies }),
		d.frontier(),
	}
	for i := range plots {
		plots[i].name = plotNames[i]
		plots[i].Subtitle = strings.TrimSpace(groups[0].first.GivenWorkload + " " + plots[i].Subtitle)
	}
	return slices.DeleteFunc(plots, func(p plot) bool {
		return !slices.ContainsFunc(p.Series, func(s chart.Series) bool { return len(s.Points) > 0 })
	})
}

// drawing is the groups to draw, and what they range over.
type drawing struct {
	// groups are those of all in which every seed completed.
	all, groups                        []*group
	names, collectors, variants, heaps []string
	// The curves are drawn for one heap: of those that the most groups complete in, the middle one.
	heap string
	// scale is nil unless the variants give some setting as numbers.
	scale *scale
}

func newDrawing(groups []*group) *drawing {
	d := &drawing{all: groups}
	completed := map[string]int{}
	for _, g := range groups {
		d.names = including(d.names, g.name())
		d.collectors = including(d.collectors, g.first.Collector)
		d.variants = including(d.variants, g.variant())
		d.heaps = including(d.heaps, g.first.Heap)
		if len(g.completed) == g.runs {
			d.groups = append(d.groups, g)
			completed[g.first.Heap]++
		}
	}
	slices.SortStableFunc(d.groups, func(a, b *group) int {
		return cmp.Compare(a.first.MaxHeapBytes, b.first.MaxHeapBytes)
	})
	best := slices.MaxFunc(d.heaps, func(a, b string) int { return completed[a] - completed[b] })
	fullest := slices.DeleteFunc(slices.Clone(d.heaps), func(h string) bool { return completed[h] < completed[best] })
	d.heap = fullest[len(fullest)/2]
	d.scale = scaleOf(d.variants)
	return d
}

func (g *group) variant() string { return cmp.Or(g.first.Variant, unchanged) }

func including(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func seriesFor(names []string, like chart.Series) []chart.Series {
	series := make([]chart.Series, len(names))
	for i, name := range names {
		series[i] = like
		series[i].Name = name
	}
	return series
}

// curveOf picks one of a run's curves.
type curveOf func(curves) []float64

// meanCurve averages a curve over the seeds that have one.
func (g *group) meanCurve(of curveOf) []float64 {
	var sums []float64
	seeds := 0.0
	for _, s := range g.completed {
		curve := of(s.curves)
		if len(curve) > 0 {
			seeds++
		}
		for i, value := range curve {
			if i == len(sums) {
				sums = append(sums, 0)
			}
			sums[i] += value
		}
	}
	for i := range sums {
		sums[i] /= seeds
	}
	return sums
}

// curves has a line for each group in the chosen heap.
func (d *drawing) curves(title string, of curveOf, point func(i int, mean float64) chart.Point) chart.Chart {
	if len(d.heaps) > 1 {
		title += ", heap " + d.heap
	}
	series := seriesFor(d.names, chart.Series{})
	for _, g := range d.groups {
		if g.first.Heap != d.heap {
			continue
		}
		line := &series[slices.Index(d.names, g.name())]
		for i, mean := range g.meanCurve(of) {
			line.Points = append(line.Points, point(i, mean))
		}
	}
	return chart.Chart{Title: title, Series: series}
}

func (d *drawing) mmu() plot {
	c := d.curves("Minimum mutator utilisation", func(c curves) []float64 { return c.MMU },
		func(i int, mean float64) chart.Point { return chart.Point{X: windowAt(i), Y: 100 * mean} })
	c.X = chart.TimeAxis("window")
	c.Y = chart.PercentAxis("utilisation")
	// Every curve is 0 below the least of the longest pauses, and flat beyond the longest run.
	var from, to int64
	for _, g := range d.groups {
		if g.first.Heap != d.heap {
			continue
		}
		pause := *g.first.MaxWorkloadPauseNs
		if pause > 0 && (from == 0 || pause < from) {
			from = pause
		}
		to = max(to, g.first.WorkloadNs)
	}
	for i := range c.Series {
		c.Series[i].Points = slices.DeleteFunc(c.Series[i].Points, func(p chart.Point) bool {
			return p.X < float64(from)/3 || p.X > 1.5*float64(to)
		})
	}
	return plot{Chart: c, caption: "The share of the worst window of each length that the program gets. " +
		"Higher, and further left, is better."}
}

func (d *drawing) pauses() plot {
	p := d.tail("Pauses", "pause", func(c curves) []float64 { return c.Pauses })
	if anySample(d.groups, func(s sample) bool { return s.Heap == d.heap && shutdownIsLongest(s) }) {
		p.X.Label += " (metronome's tail may be its shutdown)"
	}
	return p
}

func (d *drawing) tail(title, what string, of curveOf) plot {
	c := d.curves(title, of, func(i int, mean float64) chart.Point { return chart.Point{X: decades(i), Y: max(mean, 1)} })
	c.X = chart.Axis{Label: "percentile", Log: true, Format: func(oneIn float64) string {
		return strconv.FormatFloat(percentileOf(oneIn), 'g', 4, 64) + "%"
	}}
	c.Y = chart.TimeAxis(what)
	c.Y.Roomy = true
	return plot{Chart: c, caption: "The " + what + " at each percentile, with the tail stretched. Lower is better."}
}

// frontierNames returns a group's series in the frontier, and the label that tells it from the others there.
func (d *drawing) frontierNames(g *group) (series, label string) {
	switch {
	case len(d.heaps) > 1:
		return g.name(), g.first.Heap
	case d.scale != nil:
		value, rest := d.scale.split(g.first.Variant)
		return strings.Join(slices.Concat([]string{g.first.Collector}, rest), " "), cmp.Or(value, unchanged)
	}
	return g.name(), ""
}

// frontier weighs the two things that a running program feels, so neither axis counts the shutdown.
func (d *drawing) frontier() plot {
	var names []string
	for _, g := range d.all {
		name, _ := d.frontierNames(g)
		names = including(names, name)
	}
	c := chart.Chart{
		Title:  "Throughput against the longest pause",
		X:      chart.TimeAxis("longest pause while the workload ran"),
		Y:      chart.PercentAxis("throughput"),
		Series: seriesFor(names, chart.Series{Marked: true, Loose: true}),
	}
	if len(d.heaps) == 1 && d.scale != nil {
		c.Subtitle = "by " + d.scale.name
	}
	c.X.Roomy = true
	c.Y.Roomy = true
	c.Y.Include = []float64{100}
	var all []chart.Point
	for _, g := range d.groups {
		point := chart.Point{X: g.estimate(maxWorkloadPause).mean, Y: 100 * g.estimate(throughput).mean}
		if point.X > 0 {
			name, label := d.frontierNames(g)
			line := &c.Series[slices.Index(names, name)]
			line.Points = append(line.Points, point)
			line.Labels = append(line.Labels, label)
			all = append(all, point)
		}
	}
	best := unbeaten(all)
	if len(best) > 1 {
		c.Series = append(c.Series, chart.Series{Name: "frontier", Points: best, Guide: true})
	}
	return plot{Chart: c, caption: "A label gives the point's heap, or the number that was varied. " +
		"The frontier joins the points that nothing beats on both counts. Concurrent work does not lower throughput."}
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
