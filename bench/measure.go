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
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/latemark"
	"github.com/heapsim/heapsim/vm"
)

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
	latemark.Watch(sim.Hooks, func(hooks.Stamp, uint64) { lateMarks++ })
	var holes fragmentation
	var cpu workloadCPU
	sim.Observe(vm.Observer{Start: holes.watch})
	sim.Observe(vm.Observer{Start: cpu.watch})
	var seen oracle.Oracle
	if options.Oracle {
		sim.Observe(vm.Observer{Start: seen.Watch})
	}
	var warmUpRequests int
	warmUp := warmUpWatch{leastTime: options.WarmUp, leastBytes: options.WarmUpAllocated, onEnd: func() {
		lateMarks = 0
		warmUpRequests = len(sim.Reported().Latencies)
		holes.restart()
		seen.Restart()
	}}
	sim.Observe(vm.Observer{Start: warmUp.watch})
	result, err := sim.Run(ctx)
	if err = cmp.Or(err, warmUp.check(result)); err != nil {
		return m, c, err
	}
	workload, timeline := warmUp.workloadAfter(result)
	pauses := warmUp.pausesAfter(result)
	latencies := &stats.Distribution{Bounded: true}
	for _, ns := range result.Reported.Latencies[warmUpRequests:] {
		latencies.Add(time.Duration(ns))
	}
	m.Summary = result.Summary
	m.PeakUsedBytes = result.PeakUsedBytes
	m.WarmUp = warmUp.leftOut()
	m.MarkCons = warmUp.markConsAfter(result)
	m.readPauses(pauses)
	m.readWorkload(workload)
	m.readTimeline(timeline, warmUp.end, cmp.Or(options.Window, DefaultWindow))
	m.readCPU(warmUp.cpuAfter(cpu.of(result)))
	m.Fragmentation = holes.mean()
	m.Latency = latencyOf(latencies)
	if lateMarks > 0 {
		m.LateMarks = &lateMarks
	}
	if options.Oracle {
		seen.Finish()
		m.Truth = truthOf(&seen, result)
		err = m.compareWithFree(ctx, sim, options)
	}
	return m, curvesOf(timeline, pauses, latencies), err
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

func (m *Metrics) readPauses(pauses *stats.Distribution) {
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

func (m *Metrics) readTimeline(timeline *stats.Timeline, start, window time.Duration) {
	m.WindowNs = int64(window)
	worst := timeline.MMU(window)
	m.MMU = worst.Utilisation()
	m.MMUStartNs = int64(start + worst.Start)
	bounded := timeline.BMU(window)
	m.BMU = bounded.Utilisation()
	m.BMUStartNs = int64(start + bounded.Start)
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
// Runs that do not start and end at the same work cannot be compared.
func (m *Metrics) compareWithFree(ctx context.Context, sim *heapsim.Simulation, options Options) error {
	const instant = 1e9 // a GC speed at which every cost comes to nothing
	if m.Outcome != heapsim.Completed || sim.Config.StopAfter != 0 || options.WarmUp != 0 {
		return nil
	}
	costs := sim.Costs
	costs.AllocateSlow = 0
	config := sim.Config
	config.Options = append(slices.Clone(config.Options), jvmopt.PolicyPrefix+"optthruput", "-Xdisableexcessivegc")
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
	warmUp := warmUpWatch{leastBytes: options.WarmUpAllocated}
	free.Observe(vm.Observer{Start: warmUp.watch})
	result, err := free.Run(ctx)
	if err == nil && result.Outcome == heapsim.Completed && !result.Stopped && warmUp.check(result) == nil {
		m.TrueOverhead = new(ratio(m.WorkloadNs, int64(result.WorkloadEnd-warmUp.end)))
		m.TrueCPUOverhead = new(ratio(m.CPUNs, int64(warmUp.cpuAfter(result.CPU).Total())))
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
