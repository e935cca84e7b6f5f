package bench

import (
	"math"
	"strconv"

	"github.com/heapsim/heapsim/internal/units"
)

// figure is one thing that the summary averages. It is NaN for a run to which it does not apply.
type figure struct {
	name, heading string // in CSV, and for people
	format        func(float64) string
	of            func(sample) float64
}

var (
	elapsed    = &figure{"workloadNs", "elapsed", asTime, func(s sample) float64 { return float64(s.WorkloadNs) }}
	throughput = &figure{"throughput", "throughput", asPercent, func(s sample) float64 { return s.Throughput }}
	lbo        = &figure{"lbo", "LBO", asRatio, func(s sample) float64 { return ratio(s.WorkloadNs, s.leastNs) }}
	cpuLBO     = &figure{"cpuLbo", "CPU LBO", asRatio, func(s sample) float64 { return ratio(s.CPUNs, s.leastCPUNs) }}
	markCons   = &figure{"markCons", "mark/cons", asRatio, func(s sample) float64 { return s.MarkCons }}
	fragmented = &figure{"fragmentation", "fragmentation", asPercent,
		func(s sample) float64 { return orNaN(s.Fragmentation) }}

	collections = &figure{"collections", "collections", asCount, func(s sample) float64 { return float64(s.collections()) }}
	maxPause    = &figure{"pauseP100Ns", "max pause", asTime, func(s sample) float64 { return float64(s.PauseP100Ns) }}
	p99Latency  = &figure{"latencyP99Ns", "p99 latency", asTime, latency(func(l *Latency) int64 { return l.LatencyP99Ns })}

	// Tables show these two only if some run has a shutdown.
	maxWorkloadPause = &figure{"maxWorkloadPauseNs", "max before shutdown", asTime,
		func(s sample) float64 { return float64(*s.MaxWorkloadPauseNs) }}
	shutdown = &figure{"shutdownNs", "shutdown", asTime, func(s sample) float64 { return float64(*s.ShutdownNs) }}
)

// A section is figures that are shown together.
type section struct {
	title   string
	figures []*figure
}

var sections = []section{
	{"Cost", []*figure{
		elapsed, throughput,
		{"gcCpuNs", "GC CPU", asTime, func(s sample) float64 { return float64(s.GCCPUNs) }},
		lbo, cpuLBO, markCons, fragmented,
	}},
	{"Pauses", []*figure{
		collections,
		{"pauses", "pauses", asCount, func(s sample) float64 { return float64(s.measuredPauses()) }},
		{"pauseP50Ns", "median pause", asTime, func(s sample) float64 { return float64(s.PauseP50Ns) }},
		{"pauseP99Ns", "p99 pause", asTime, func(s sample) float64 { return float64(s.PauseP99Ns) }},
		maxPause, maxWorkloadPause, shutdown,
		{"mmu", "MMU", asPercent, func(s sample) float64 { return s.MMU }},
		{"bmu", "BMU", asPercent, func(s sample) float64 { return s.BMU }},
	}},
	{"Request latency", []*figure{
		{"latencyP50Ns", "median latency", asTime, latency(func(l *Latency) int64 { return l.LatencyP50Ns })},
		p99Latency,
		{"latencyP999Ns", "p99.9 latency", asTime, latency(func(l *Latency) int64 { return l.LatencyP999Ns })},
		{"maxLatencyNs", "max latency", asTime, latency(func(l *Latency) int64 { return l.MaxLatencyNs })},
	}},
	{"Oracle", oracleFigures},
}

func allFigures() (figures []*figure) {
	for _, s := range sections {
		figures = append(figures, s.figures...)
	}
	return figures
}

var oracleFigures = []*figure{
	{"peakLiveBytes", "peak live", asSize, oracleBytes(func(t *Truth) uint64 { return t.PeakLiveBytes })},
	{"meanFloatingBytes", "mean floating", asSize, oracleBytes(func(t *Truth) uint64 { return t.MeanFloatingBytes })},
	{"nepotismBytes", "nepotism", asSize, oracleBytes(func(t *Truth) uint64 { return t.NepotismBytes })},
	{"promotedBytes", "promoted", asSize, oracleBytes(func(t *Truth) uint64 { return t.PromotedBytes })},
	{"prematureBytes", "premature", asSize, oracleBytes(func(t *Truth) uint64 { return t.PrematureBytes })},
	{"trueOverhead", "true overhead", asRatio, fromOracle(func(t *Truth) *float64 { return t.TrueOverhead })},
	{"trueCpuOverhead", "true CPU overhead", asRatio, fromOracle(func(t *Truth) *float64 { return t.TrueCPUOverhead })},
}

func latency(get func(*Latency) int64) func(sample) float64 {
	return func(s sample) float64 {
		if s.Latency == nil {
			return math.NaN()
		}
		return float64(get(s.Latency))
	}
}

func oracleBytes(get func(*Truth) uint64) func(sample) float64 {
	return fromOracle(func(t *Truth) *float64 { return new(float64(get(t))) })
}

func fromOracle(get func(*Truth) *float64) func(sample) float64 {
	return func(s sample) float64 {
		if s.Truth == nil {
			return math.NaN()
		}
		return orNaN(get(s.Truth))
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
