package heapsim

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads"
)

// summaryVersion is the version of the summary's format.
const summaryVersion = 1

// Outcome is how a run ended.
type Outcome string

// The outcomes of a run.
const (
	Completed   Outcome = "completed"
	OutOfMemory Outcome = "out-of-memory"
)

// Summary is a run in figures, as "sim -json" prints it. All times are virtual.
type Summary struct {
	Version      int     `json:"version"`
	Collector    string  `json:"collector"`
	Workload     string  `json:"workload"`
	Seed         uint64  `json:"seed"`
	Outcome      Outcome `json:"outcome"`
	MaxHeapBytes uint64  `json:"maxHeapBytes"`

	ElapsedNs  int64 `json:"elapsedNs"`
	PausedNs   int64 `json:"pausedNs"`
	MaxPauseNs int64 `json:"maxPauseNs"`
	// Pauses counts spans of exclusive access, and metronome's quanta.
	Pauses uint64 `json:"pauses"`

	AllocatedObjects uint64 `json:"allocatedObjects"`
	AllocatedBytes   uint64 `json:"allocatedBytes"`
	// LiveObjects and LiveBytes are what the roots reach when the workload stops.
	LiveObjects uint64 `json:"liveObjects"`
	LiveBytes   uint64 `json:"liveBytes"`

	// Scavenges and Partials count cycles started, and Globals global cycles that were not aborted.
	Scavenges   uint64 `json:"scavenges"`
	Partials    uint64 `json:"partials"`
	Globals     uint64 `json:"globals"`
	Compactions uint64 `json:"compactions"`
	Percolates  uint64 `json:"percolates"`
	// CopiedBytes went to survivor space and TenuredBytes to tenure, in scavenges that backed out too.
	CopiedBytes  uint64 `json:"copiedBytes"`
	TenuredBytes uint64 `json:"tenuredBytes"`
	// MarkedBytes sums what global marks found live.
	MarkedBytes uint64 `json:"markedBytes"`
}

// Result is all that is known about a run.
type Result struct {
	Summary
	// Stopped says that Config.StopAfter ended the workload.
	Stopped bool
	// PeakUsedBytes and PeakHeapBytes are the most in use and the most committed, at any pause or at the end.
	PeakUsedBytes, PeakHeapBytes uint64
	// WorkloadEnd is when the workload stopped. ElapsedNs is later if metronome then had a cycle to finish.
	WorkloadEnd time.Duration
	// CPU is the simulated processor time, by who used it.
	CPU vm.CPUTime
	// Stats has the pause percentiles, and with Config.KeepPauses every pause.
	Stats *stats.Stats
	// Reported is what the workload itself measured.
	Reported workloads.Results
	// Warnings names the options that had no effect, and the defaults that shrank to fit the heap.
	Warnings []string
}

// tally is what a run learns from its own events.
type tally struct {
	*stats.Stats
	initialHeap uint64
	last        stats.Pause
}

func newTally(h *hooks.Hooks, keepPauses bool) *tally {
	t := &tally{}
	t.Stats = stats.New(h, stats.Options{Bounded: !keepPauses, OnPause: func(p stats.Pause) { t.last = p }})
	h.Initialized.Subscribe(func(e *hooks.Initialized) { t.initialHeap = e.InitialHeapSize })
	return t
}

func (s *Simulation) result(ran vm.Result, seen *tally) Result {
	outcome := Completed
	if ran.OutOfMemory {
		outcome = OutOfMemory
	}
	committed := max(seen.PeakSize, seen.initialHeap)
	usedAtEnd := min(seen.last.After.Used+ran.Allocated.Bytes-min(seen.last.Allocated, ran.Allocated.Bytes), committed)
	return Result{
		PeakUsedBytes: max(seen.PeakUsed, usedAtEnd), PeakHeapBytes: committed,
		Summary: Summary{
			Version: summaryVersion, Collector: s.Collector, Workload: s.Workload, Seed: s.Seed,
			Outcome: outcome, MaxHeapBytes: s.MaxHeap,
			ElapsedNs: int64(ran.Elapsed), PausedNs: int64(seen.Paused), MaxPauseNs: int64(seen.MaxPause), Pauses: seen.PauseCount,
			AllocatedObjects: ran.Allocated.Objects, AllocatedBytes: ran.Allocated.Bytes,
			LiveObjects: ran.Live.Objects, LiveBytes: ran.Live.Bytes,
			Scavenges: seen.Scavenges, Partials: seen.Partials, Globals: seen.Globals,
			Compactions: seen.Compactions, Percolates: seen.Percolates,
			CopiedBytes: seen.CopiedBytes, TenuredBytes: seen.TenuredBytes, MarkedBytes: seen.MarkedBytes,
		},
		Stopped: ran.Stopped, WorkloadEnd: ran.WorkloadEnd, CPU: ran.CPU, Stats: seen.Stats, Reported: s.reported, Warnings: s.Warnings,
	}
}
