package bench

import (
	"cmp"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/printable"
)

// sample is a completed run, with the least distilled times of its program, which its overheads are measured against.
type sample struct {
	Row
	leastNs, leastCPUNs int64
}

// group is the runs that differ only in their seeds.
type group struct {
	first     Row
	runs      int
	completed []sample
	// flips lists the figures in which it changes places with a rival, within the cost model's error.
	flips []*figure
}

// leastCollections is how many a run needs. With fewer, one more or less moves its cost by a quarter or more.
const leastCollections = 5

// hasFewCollections spares the two collectors that are meant to have none.
func (g *group) hasFewCollections() bool {
	if g.first.Collector == "nogc" || g.first.Collector == "refcount" {
		return false
	}
	return slices.ContainsFunc(g.completed, func(s sample) bool { return s.collections() < leastCollections })
}

func (g *group) name() string { return g.first.name() }

func (r *Row) name() string { return printable.Line(strings.TrimSpace(r.Collector + " " + r.Variant)) }

// cell is the run's place in the grid, but for its seed.
func (r *Row) cell() [4]string { return [4]string{r.GivenWorkload, r.Collector, r.Variant, r.Heap} }

// program is what runs must share for their costs to be compared: the workload, its seed and the machine.
type program struct {
	workload   string
	seed, cpus uint64
}

func (r *Row) program() program { return program{r.Workload, r.Seed, r.CPUs} }

// leastOf finds, for each program, the least of some time over its completed runs.
func leastOf(rows []Row, time func(Row) int64) map[program]int64 {
	least := map[program]int64{}
	for _, r := range rows {
		if r.Outcome == heapsim.Completed {
			least[r.program()] = min(cmp.Or(least[r.program()], time(r)), time(r))
		}
	}
	return least
}

// groupsOf gathers the seeds, and works out each run's lower-bound overhead: its cost over
// the least distilled cost of any run of the same program.
func groupsOf(rows []Row) (groups []*group) {
	leastElapsed := leastOf(rows, func(r Row) int64 { return r.DistilledNs })
	leastCPU := leastOf(rows, func(r Row) int64 { return r.DistilledCPUNs })
	var g *group
	for _, r := range rows {
		r.Metrics = r.withShutdown()
		if g == nil || g.first.cell() != r.cell() {
			g = &group{first: r}
			groups = append(groups, g)
		}
		g.runs++
		if r.Outcome == heapsim.Completed {
			g.completed = append(g.completed, sample{r, leastElapsed[r.program()], leastCPU[r.program()]})
		}
	}
	markFlips(groups)
	return groups
}

// anySample reports whether something holds for a completed run of any group.
func anySample(groups []*group, holds func(sample) bool) bool {
	return slices.ContainsFunc(groups, func(g *group) bool { return slices.ContainsFunc(g.completed, holds) })
}

func hasShutdown(s sample) bool       { return *s.ShutdownNs > 0 }
func shutdownIsLongest(s sample) bool { return s.PauseP100Ns > *s.MaxWorkloadPauseNs }

// estimate is a mean over n seeds, and half the width of its 95% confidence interval.
type estimate struct {
	mean, margin float64
	n            int
}

func estimateOf(values []float64) estimate {
	n := float64(len(values))
	switch {
	case n == 0:
		return estimate{}
	case slices.Min(values) == slices.Max(values):
		return estimate{rounded(values[0]), 0, len(values)}
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	t := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)
	return estimate{rounded(mean), rounded(t * stat.StdErr(deviation, n)), len(values)}
}

func (g *group) estimate(f *figure) estimate {
	var values []float64
	for _, s := range g.completed {
		value := f.of(s)
		if !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	return estimateOf(values)
}

// writeSummaryCSV writes a line for each group, with each figure's mean and the margin over seeds.
func (r *Results) writeSummaryCSV(w io.Writer) error {
	header := []string{"collector", "workload", "variant", "heap", "maxHeapBytes", "runs", "completed"}
	figures := allFigures()
	for _, f := range figures {
		header = append(header, f.name, f.name+"SeedCI95")
	}
	lines := [][]string{append(header, "givenWorkload", "fewCollections", "flipsWithinCostError", "formatVersion")}
	for _, g := range groupsOf(r.Rows) {
		line := []string{
			printable.Cell(g.first.Collector), printable.Cell(g.first.Workload), printable.Cell(g.first.Variant), g.first.Heap,
			strconv.FormatUint(g.first.MaxHeapBytes, 10), strconv.Itoa(g.runs), strconv.Itoa(len(g.completed)),
		}
		for _, f := range figures {
			e := g.estimate(f)
			switch e.n {
			case 0:
				line = append(line, "", "")
			case 1:
				line = append(line, number(e.mean), "")
			default:
				line = append(line, number(e.mean), number(e.margin))
			}
		}
		line = append(line, printable.Cell(g.first.GivenWorkload), strconv.FormatBool(g.hasFewCollections()), g.flipsCell())
		lines = append(lines, append(line, strconv.Itoa(formatVersion)))
	}
	return csv.NewWriter(w).WriteAll(lines)
}

// flipsCell tells an ordering that held from one that was not tested.
func (g *group) flipsCell() string {
	if !g.wasRerun() {
		return ""
	}
	var names []string
	for _, f := range g.flips {
		names = append(names, f.name)
	}
	return cmp.Or(strings.Join(names, " "), "none")
}
