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

// sample is a completed run, with the overheads that only the other runs can give it.
type sample struct {
	Row
	lbo, cpuLBO float64
}

// group is the runs that differ only in their seeds.
type group struct {
	first     Row
	runs      int
	completed []sample
}

func (g *group) name() string { return g.first.name() }

func (r *Row) name() string { return printable.Line(strings.TrimSpace(r.Collector + " " + r.Variant)) }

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
		if g == nil || g.first.Collector != r.Collector || g.first.Variant != r.Variant || g.first.Heap != r.Heap {
			g = &group{first: r}
			groups = append(groups, g)
		}
		g.runs++
		if r.Outcome == heapsim.Completed {
			g.completed = append(g.completed, sample{
				Row: r, lbo: ratio(r.WorkloadNs, leastElapsed[r.program()]), cpuLBO: ratio(r.CPUNs, leastCPU[r.program()]),
			})
		}
	}
	return groups
}

// anySample reports whether something holds for a completed run of any group.
func anySample(groups []*group, holds func(sample) bool) bool {
	return slices.ContainsFunc(groups, func(g *group) bool { return slices.ContainsFunc(g.completed, holds) })
}

func hasShutdown(s sample) bool       { return *s.ShutdownNs > 0 }
func shutdownIsLongest(s sample) bool { return s.MaxPauseNs > *s.MaxWorkloadPauseNs }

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
	var figures []*figure
	for _, s := range sections {
		for _, f := range s.figures {
			figures = append(figures, f)
			header = append(header, f.name, f.name+"SeedCI95")
		}
	}
	lines := [][]string{append(header, "formatVersion")}
	for _, g := range groupsOf(r.Rows) {
		line := []string{
			plainText(g.first.Collector), plainText(g.first.Workload), plainText(g.first.Variant), g.first.Heap,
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
		lines = append(lines, append(line, strconv.Itoa(formatVersion)))
	}
	return csv.NewWriter(w).WriteAll(lines)
}
