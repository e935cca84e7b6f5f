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
	"github.com/heapsim/heapsim/internal/units"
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

func (g *group) name() string { return strings.TrimSpace(g.first.Collector + " " + g.first.Variant) }

// groupsOf gathers the seeds, and works out each run's lower-bound overhead: its cost over
// the least distilled cost of any run of the same program on the same machine.
func groupsOf(rows []Row) (groups []*group) {
	type program struct {
		workload   string
		seed, cpus uint64
	}
	elapsed, cpu := map[program]int64{}, map[program]int64{}
	for _, r := range rows {
		if p, distilled := (program{r.Workload, r.Seed, r.CPUs}), r.DistilledNs; r.Outcome == heapsim.Completed {
			elapsed[p], cpu[p] = min(cmp.Or(elapsed[p], distilled), distilled), min(cmp.Or(cpu[p], r.DistilledCPUNs), r.DistilledCPUNs)
		}
	}
	var g *group
	for _, r := range rows {
		if g == nil || g.first.Collector != r.Collector || g.first.Variant != r.Variant || g.first.Heap != r.Heap {
			g = &group{first: r}
			groups = append(groups, g)
		}
		g.runs++
		if p := (program{r.Workload, r.Seed, r.CPUs}); r.Outcome == heapsim.Completed {
			g.completed = append(g.completed, sample{r, ratio(r.WorkloadNs, elapsed[p]), ratio(r.CPUNs, cpu[p])})
		}
	}
	return groups
}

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

func (g *group) estimate(m *figure) estimate {
	var values []float64
	for _, s := range g.completed {
		if value := m.of(s); !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	return estimateOf(values)
}

// figure is one thing that the summary averages. It is NaN for a run to which it does not apply.
type figure struct {
	name, heading string // in CSV, and for people
	format        func(float64) string
	of            func(sample) float64
}

var (
	throughput = &figure{"throughput", "throughput", asPercent, func(s sample) float64 { return s.Throughput }}
	maxPause   = &figure{"pauseP100Ns", "max pause", asTime, func(s sample) float64 { return float64(s.PauseP100Ns) }}
	lbo        = &figure{"lbo", "LBO", asRatio, func(s sample) float64 { return s.lbo }}
	cpuLBO     = &figure{"cpuLbo", "CPU LBO", asRatio, func(s sample) float64 { return s.cpuLBO }}
	markCons   = &figure{"markCons", "mark/cons", asRatio, func(s sample) float64 { return s.MarkCons }}
	fragmented = &figure{"fragmentation", "fragmentation", asPercent, func(s sample) float64 { return orNaN(s.Fragmentation) }}
)

// A section is figures that are shown together.
type section struct {
	title   string
	figures []*figure
}

var sections = []section{
	{"Cost", []*figure{
		{"workloadNs", "elapsed", asTime, func(s sample) float64 { return float64(s.WorkloadNs) }},
		throughput,
		{"gcCpuNs", "GC CPU", asTime, func(s sample) float64 { return float64(s.GCCPUNs) }},
		lbo, cpuLBO, markCons, fragmented,
	}},
	{"Pauses", []*figure{
		{"pauses", "pauses", asCount, func(s sample) float64 { return float64(s.Pauses) }},
		{"pauseP50Ns", "median pause", asTime, func(s sample) float64 { return float64(s.PauseP50Ns) }},
		{"pauseP99Ns", "p99 pause", asTime, func(s sample) float64 { return float64(s.PauseP99Ns) }},
		maxPause,
		{"mmu", "MMU", asPercent, func(s sample) float64 { return s.MMU }},
		{"bmu", "BMU", asPercent, func(s sample) float64 { return s.BMU }},
	}},
	{"Request latency", []*figure{
		{"latencyP50Ns", "median latency", asTime, latency(func(l *Latency) int64 { return l.LatencyP50Ns })},
		{"latencyP99Ns", "p99 latency", asTime, latency(func(l *Latency) int64 { return l.LatencyP99Ns })},
		{"latencyP999Ns", "p99.9 latency", asTime, latency(func(l *Latency) int64 { return l.LatencyP999Ns })},
		{"maxLatencyNs", "max latency", asTime, latency(func(l *Latency) int64 { return l.MaxLatencyNs })},
	}},
	{"Oracle", []*figure{
		{"peakLiveBytes", "peak live", asSize, truth(func(t *Truth) float64 { return float64(t.PeakLiveBytes) })},
		{"meanFloatingBytes", "mean floating", asSize, truth(func(t *Truth) float64 { return float64(t.MeanFloatingBytes) })},
		{"nepotismBytes", "nepotism", asSize, truth(func(t *Truth) float64 { return float64(t.NepotismBytes) })},
		{"promotedBytes", "promoted", asSize, truth(func(t *Truth) float64 { return float64(t.PromotedBytes) })},
		{"prematureBytes", "premature", asSize, truth(func(t *Truth) float64 { return float64(t.PrematureBytes) })},
		{"trueOverhead", "true overhead", asRatio, truth(func(t *Truth) float64 { return orNaN(t.TrueOverhead) })},
		{"trueCpuOverhead", "true CPU overhead", asRatio, truth(func(t *Truth) float64 { return orNaN(t.TrueCPUOverhead) })},
	}},
}

func latency(get func(*Latency) int64) func(sample) float64 {
	return func(s sample) float64 {
		if s.Latency == nil {
			return math.NaN()
		}
		return float64(get(s.Latency))
	}
}

func truth(get func(*Truth) float64) func(sample) float64 {
	return func(s sample) float64 {
		if s.Truth == nil {
			return math.NaN()
		}
		return get(s.Truth)
	}
}

func orNaN(value *float64) float64 {
	if value == nil {
		return math.NaN()
	}
	return *value
}

func asTime(ns float64) string       { return units.FormatDuration(int64(math.Round(ns))) }
func asSize(bytes float64) string    { return units.FormatSize(uint64(math.Round(bytes))) }
func asCount(n float64) string       { return units.FormatCount(uint64(math.Round(n))) }
func asPercent(share float64) string { return strconv.FormatFloat(100*share, 'f', 1, 64) + "%" }
func asRatio(x float64) string       { return strconv.FormatFloat(x, 'f', 3, 64) }

// writeSummaryCSV writes a line for each group, with each figure's mean and the margin over seeds.
func (r *Results) writeSummaryCSV(w io.Writer) error {
	header := []string{"collector", "workload", "variant", "heap", "maxHeapBytes", "runs", "completed"}
	var figures []*figure
	for _, s := range sections {
		for _, f := range s.figures {
			figures, header = append(figures, f), append(header, f.name, f.name+"SeedCI95")
		}
	}
	lines := [][]string{append(header, "formatVersion")}
	for _, g := range groupsOf(r.Rows) {
		line := []string{
			plainText(g.first.Collector), plainText(g.first.Workload), plainText(g.first.Variant), g.first.Heap,
			strconv.FormatUint(g.first.MaxHeapBytes, 10), strconv.Itoa(g.runs), strconv.Itoa(len(g.completed)),
		}
		for _, f := range figures {
			switch e := g.estimate(f); e.n {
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
