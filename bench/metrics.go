// Package bench runs experiments: many simulations that answer one question.
//
// [Measure] gives the metrics of one run, and [MinHeap] the least heap that it fits in.
// An [Experiment] is a grid of runs. It runs in memory, or as a sweep into a folder,
// which can be resumed, split into shards and joined again by [Merge].
package bench

import (
	"cmp"
	"time"

	"github.com/heapsim/heapsim"
)

// DefaultWindow is the window of MMU and BMU unless another is asked for.
const DefaultWindow = 50 * time.Millisecond

// Options say what to measure.
type Options struct {
	// Window is the window of MMU and BMU. Zero is [DefaultWindow].
	Window time.Duration `json:"windowNs"`
	// Oracle adds what only a simulator knows. It slows a run down, and does not change it.
	Oracle bool `json:"oracle"`
	// WarmUp and WarmUpAllocated leave the start of the run out of the metrics: until that much virtual
	// time has passed, and that many bytes have been allocated.
	WarmUp          time.Duration `json:"warmUpNs,omitempty"`
	WarmUpAllocated uint64        `json:"warmUpAllocatedBytes,omitempty"`
}

// Metrics are the figures of one run. A nil field does not apply to it.
//
// Metronome finishes an open cycle after the workload has ended. That shutdown counts in the Summary and
// the pause percentiles. Throughput, MMU, BMU and the CPU times cover only the time that the workload ran.
//
// A warm-up counts only in the Summary and in PeakUsedBytes.
type Metrics struct {
	heapsim.Summary
	CPUs uint64 `json:"cpus"`
	// WorkloadNs is the time for which the workload ran, and DistilledNs the part of it outside pauses.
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
	*WarmUp
}

// measuredPauses and collections count those after the warm-up.
func (m *Metrics) measuredPauses() uint64 { return m.Pauses - cmp.Or(m.WarmUp, &WarmUp{}).WarmUpPauses }

func (m *Metrics) collections() uint64 {
	return m.Scavenges + m.Partials + m.Globals - cmp.Or(m.WarmUp, &WarmUp{}).WarmUpCollections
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
