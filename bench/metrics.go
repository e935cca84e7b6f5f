// Package bench runs experiments: many simulations that answer one question.
//
// [Measure] gives the metrics of one run, and [MinHeap] the least heap that it fits in.
// An [Experiment] is a grid of runs. It runs in memory, or as a sweep into a folder,
// which can be resumed, split into shards and joined again by [Merge].
package bench

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/bench/internal/oracle"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/latemark"
	"github.com/heapsim/heapsim/vm"
)

// DefaultWindow is the window of MMU and BMU unless another is asked for.
const DefaultWindow = 50 * time.Millisecond

// Options say what to measure.
type Options struct {
	// Window is the window of MMU and BMU. Zero is [DefaultWindow].
	Window time.Duration `json:"windowNs"`
	// Oracle adds what only a simulator knows. It slows a run down, and does not change it.
	Oracle bool `json:"oracle"`
}

// Metrics are the figures of one run. A nil field does not apply to it.
//
// Metronome finishes an open cycle after the workload has ended. That shutdown counts in the Summary and
// the pause percentiles. Throughput, MMU, BMU and the CPU times cover only the time that the workload ran.
type Metrics struct {
	heapsim.Summary
	CPUs uint64 `json:"cpus"`
	// WorkloadNs is the elapsed time when the workload ended, and DistilledNs the part of it outside pauses.
	WorkloadNs  int64 `json:"workloadNs"`
	DistilledNs int64 `json:"distilledNs"`
	// Throughput is the share of the workload's time that lies outside pauses.
	Throughput  float64 `json:"throughput"`
	PauseP50Ns  int64   `json:"pauseP50Ns"`
	PauseP90Ns  int64   `json:"pauseP90Ns"`
	PauseP99Ns  int64   `json:"pauseP99Ns"`
	PauseP100Ns int64   `json:"pauseP100Ns"`
	// MaxWorkloadPauseNs is the longest pause while the workload ran, and ShutdownNs the time in pauses
	// after it ended. They are nil only in a run that a sweep saved before they existed.
	MaxWorkloadPauseNs *int64 `json:"maxWorkloadPauseNs,omitempty"`
	ShutdownNs         *int64 `json:"shutdownNs,omitempty"`

	PeakUsedBytes uint64 `json:"peakUsedBytes"`

	// MMU is the utilisation of the worst window of WindowNs, and BMU of the worst that is at least so long.
	WindowNs    int64   `json:"windowNs"`
	MMU         float64 `json:"mmu"`
	MMUStartNs  int64   `json:"mmuStartNs"`
	BMU         float64 `json:"bmu"`
	BMUStartNs  int64   `json:"bmuStartNs"`
	BMULengthNs int64   `json:"bmuLengthNs"`

	// MarkCons is the bytes marked or copied for each byte allocated.
	MarkCons float64 `json:"markCons"`
	// Fragmentation is 1 - largest free block / free bytes, averaged over all cycles but scavenges.
	Fragmentation *float64 `json:"fragmentation"`
	// LateMarks counts the collections that came before a concurrent mark could finish, while most of the
	// free memory lay in the large object area. It is nil if there were none.
	LateMarks *uint64 `json:"lateMarks,omitempty"`
	// GCCPUNs is the part of CPUNs that went to pauses, collector threads, barriers and allocation tax.
	CPUNs   int64 `json:"cpuNs"`
	GCCPUNs int64 `json:"gcCpuNs"`
	// DistilledCPUNs is CPUNs without pauses and collector threads, which is all that a real VM could take out.
	DistilledCPUNs int64 `json:"distilledCpuNs"`

	*Latency
	*Truth
}

// withShutdown works out the shutdown's figures for a run that was saved without them. Such a run
// left the shutdown out of its percentiles, of which only the longest can be put right.
func (m Metrics) withShutdown() Metrics {
	if m.ShutdownNs == nil || m.MaxWorkloadPauseNs == nil {
		pausedWhileRunning := m.WorkloadNs - m.DistilledNs
		m.ShutdownNs = new(m.PausedNs - pausedWhileRunning)
		m.MaxWorkloadPauseNs = new(m.PauseP100Ns)
		m.PauseP100Ns = m.MaxPauseNs
	}
	return m
}

// Latency describes the requests of a workload that serves some, from arrival to end.
type Latency struct {
	Requests      uint64 `json:"requests"`
	LatencyP50Ns  int64  `json:"latencyP50Ns"`
	LatencyP99Ns  int64  `json:"latencyP99Ns"`
	LatencyP999Ns int64  `json:"latencyP999Ns"`
	MaxLatencyNs  int64  `json:"maxLatencyNs"`
}

// Truth is what only a simulator knows. Peaks and means are over the ends of the cycles.
type Truth struct {
	// PeakLiveBytes and MeanLiveBytes are what the roots strongly reach. The peak counts the run's end too.
	PeakLiveBytes uint64 `json:"peakLiveBytes"`
	MeanLiveBytes uint64 `json:"meanLiveBytes"`
	// PeakFloatingBytes and MeanFloatingBytes are unreachable, and still in the heap.
	PeakFloatingBytes uint64 `json:"peakFloatingBytes"`
	MeanFloatingBytes uint64 `json:"meanFloatingBytes"`
	// NepotismBytes were dead, and young collections copied them for the sake of dead objects that they left alone.
	NepotismBytes uint64 `json:"nepotismBytes"`
	// PromotedBytes went from young space to old. PrematureBytes of them were dead by the next young collection.
	PromotedBytes  uint64 `json:"promotedBytes"`
	PrematureBytes uint64 `json:"prematureBytes"`
	// TrueOverhead and TrueCPUOverhead divide the elapsed and the CPU time by those under a collector that costs nothing.
	TrueOverhead    *float64 `json:"trueOverhead"`
	TrueCPUOverhead *float64 `json:"trueCpuOverhead"`
}

// Measure runs one simulation, and with Options.Oracle a second one under a free collector.
func Measure(ctx context.Context, config heapsim.Config, options Options) (Metrics, error) {
	m, _, err := measure(ctx, config, options)
	return m, err
}

func measure(ctx context.Context, config heapsim.Config, options Options) (m Metrics, c curves, err error) {
	config.KeepPauses = true
	prepare := heapsim.Prepare
	if options.Oracle {
		prepare = prepareOneOfMany
	}
	sim, err := prepare(config)
	if err != nil {
		return m, c, err
	}
	sim.Hooks.Initialized.Subscribe(func(e *hooks.Initialized) { m.CPUs = e.NumCPUs })
	var lateMarks uint64
	latemark.Watch(sim.Hooks, func(hooks.Stamp, uint64) {
		lateMarks++
		m.LateMarks = &lateMarks
	})
	var holes fragmentation
	var cpu workloadCPU
	sim.Observe(vm.Observer{Start: holes.watch})
	sim.Observe(vm.Observer{Start: cpu.watch})
	var seen oracle.Oracle
	if options.Oracle {
		sim.Observe(vm.Observer{Start: seen.Watch})
	}
	result, err := sim.Run(ctx)
	if err != nil {
		return m, c, err
	}
	workload := result.Stats.Workload(result.WorkloadEnd)
	timeline := workload.Timeline()
	latencies := &stats.Distribution{Bounded: true}
	for _, ns := range result.Reported.Latencies {
		latencies.Add(time.Duration(ns))
	}
	m.readResult(result)
	m.readWorkload(workload)
	m.readTimeline(timeline, cmp.Or(options.Window, DefaultWindow))
	m.readCPU(cpu.of(result))
	m.Fragmentation = holes.mean()
	m.Latency = latencyOf(latencies)
	if options.Oracle {
		seen.Finish()
		m.Truth = truthOf(&seen, result)
		err = m.compareWithFree(ctx, sim)
	}
	return m, curvesOf(timeline, result.Stats.Lengths(), latencies), err
}

// workloadCPU reads the CPU time before the shutdown adds to it.
type workloadCPU struct{ atShutdown *vm.CPUTime }

func (w *workloadCPU) watch(v *vm.VM) {
	v.Hooks.MetronomeSynchronousGCStart.Subscribe(func(e *hooks.MetronomeSynchronousGCStart) {
		if e.Reason == hooks.MetronomeShutdown && w.atShutdown == nil {
			w.atShutdown = new(v.CPUTime())
		}
	})
}

func (w *workloadCPU) of(r heapsim.Result) vm.CPUTime { return *cmp.Or(w.atShutdown, &r.CPU) }

func (m *Metrics) readResult(r heapsim.Result) {
	m.Summary = r.Summary
	m.PeakUsedBytes = r.PeakUsedBytes
	m.MarkCons = ratio(r.MarkedBytes+r.CopiedBytes+r.TenuredBytes, r.AllocatedBytes)
	pauses := r.Stats.Lengths()
	m.PauseP50Ns = int64(pauses.Percentile(50))
	m.PauseP90Ns = int64(pauses.Percentile(90))
	m.PauseP99Ns = int64(pauses.Percentile(99))
	m.PauseP100Ns = int64(pauses.Max())
}

func (m *Metrics) readWorkload(w stats.Workload) {
	m.WorkloadNs = int64(w.Elapsed)
	m.DistilledNs = int64(w.Elapsed - w.Paused)
	m.Throughput = w.Throughput()
	m.MaxWorkloadPauseNs = new(int64(w.MaxPause))
	m.ShutdownNs = new(int64(w.Shutdown))
}

func (m *Metrics) readTimeline(timeline *stats.Timeline, window time.Duration) {
	m.WindowNs = int64(window)
	worst := timeline.MMU(window)
	m.MMU = worst.Utilisation()
	m.MMUStartNs = int64(worst.Start)
	bounded := timeline.BMU(window)
	m.BMU = bounded.Utilisation()
	m.BMUStartNs = int64(bounded.Start)
	m.BMULengthNs = int64(bounded.Length)
}

func (m *Metrics) readCPU(cpu vm.CPUTime) {
	m.CPUNs = int64(cpu.Total())
	m.GCCPUNs = int64(cpu.Total() - cpu.Application)
	m.DistilledCPUNs = int64(cpu.Application + cpu.Assist)
}

func latencyOf(d *stats.Distribution) *Latency {
	if d.Count() == 0 {
		return nil
	}
	return &Latency{
		Requests: d.Count(), LatencyP50Ns: int64(d.Percentile(50)), LatencyP99Ns: int64(d.Percentile(99)),
		LatencyP999Ns: int64(d.Percentile(99.9)), MaxLatencyNs: int64(d.Max()),
	}
}

func truthOf(o *oracle.Oracle, r heapsim.Result) *Truth {
	return &Truth{
		PeakLiveBytes: max(o.Live.Peak, r.LiveBytes), MeanLiveBytes: cmp.Or(o.Live.Mean(), r.LiveBytes),
		PeakFloatingBytes: o.Floating.Peak, MeanFloatingBytes: o.Floating.Mean(),
		NepotismBytes: o.Nepotism, PromotedBytes: o.Promoted, PrematureBytes: o.Premature,
	}
}

// compareWithFree runs the program again under a collector that has no barrier and takes no time.
// Runs that do not get equally far cannot be compared.
func (m *Metrics) compareWithFree(ctx context.Context, sim *heapsim.Simulation) error {
	const instant = 1e9 // a GC speed at which every cost comes to nothing
	if m.Outcome != heapsim.Completed || sim.Config.StopAfter != 0 {
		return nil
	}
	costs := vm.DefaultCosts()
	if sim.Config.Costs != nil {
		costs = *sim.Config.Costs
	}
	costs.AllocateSlow = 0
	config := sim.Config
	config.Options = append(slices.Clone(config.Options), policyOption+"optthruput", "-Xdisableexcessivegc")
	config.Costs = &costs
	config.GCSpeed = instant
	// Nothing that watched the first run may see this one.
	config.Verify = false
	config.KeepPauses = false
	config.Collectors = nil
	config.Subscribe = nil
	config.Observer = vm.Observer{}
	free, err := heapsim.Prepare(config)
	if err != nil {
		return nil //nolint:nilerr // the options suit only the collector that they were given for
	}
	result, err := free.Run(ctx)
	if err == nil && result.Outcome == heapsim.Completed && !result.Stopped {
		m.TrueOverhead = new(ratio(m.WorkloadNs, int64(result.WorkloadEnd)))
		m.TrueCPUOverhead = new(ratio(m.CPUNs, int64(result.CPU.Total())))
	}
	return err
}

// ratio is 0 where there is nothing to divide by.
func ratio[T int64 | uint64](part, whole T) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
