package heapsim

import (
	"slices"
	"strings"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/jvmopt"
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
	// Pauses counts spans of exclusive access, and metronome's quanta. Like the times above, it
	// includes a collection that metronome finishes after the workload has stopped.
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

	// Shortage says why the run ran out of memory. JSON has it only if it did.
	Shortage vm.Shortage `json:"outOfMemory,omitzero"`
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
	// Stats.Workload(WorkloadEnd) gives throughput, MMU and BMU.
	Stats *stats.Stats
	// Reported is what the workload itself measured.
	Reported workloads.Results
	// Warnings are those of the [Simulation], and then those that the workload reported.
	Warnings []string
}

// Reported returns what the workload has measured so far, for a listener to read during the run.
func (s *Simulation) Reported() workloads.Results { return s.reported }

// Summarise listens to the events of a run, live or replayed, and returns a function that gives
// their Summary so far. The run is taken to end with its latest event.
//
// Events do not tell Workload, Seed, AllocatedObjects, LiveObjects, LiveBytes or Shortage, which stay zero.
// The Outcome is Completed unless an event says that memory ran out.
func Summarise(h *hooks.Hooks) func() Summary {
	seen := newTally(h, false)
	outcome := Completed
	h.OutOfMemory.Subscribe(func(*hooks.OutOfMemory) { outcome = OutOfMemory })
	var latest hooks.Stamp
	for _, info := range hooks.Catalogue() {
		if !info.Chatty {
			h.SubscribeIDs(func(e hooks.Event) { latest = *e.At() }, info.ID)
		}
	}
	return func() Summary { return seen.summary(outcome, time.Duration(latest.Time), latest.Allocated) }
}

// tally is what a run learns from its own events.
type tally struct {
	*stats.Stats
	policy       string
	maxHeapBytes uint64
	lastPause    stats.Pause
}

func newTally(h *hooks.Hooks, keepPauses bool) *tally {
	t := &tally{}
	t.Stats = stats.New(h, stats.Options{Bounded: !keepPauses, OnPause: func(p stats.Pause) { t.lastPause = p }})
	h.Initialized.Subscribe(func(e *hooks.Initialized) {
		t.policy = strings.TrimPrefix(e.GCPolicy, jvmopt.PolicyPrefix)
		t.maxHeapBytes = e.MaxHeapSize
	})
	return t
}

// summary has what the events tell of a run that ended as the arguments say.
func (t *tally) summary(outcome Outcome, elapsed time.Duration, allocatedBytes uint64) Summary {
	return Summary{
		Version: summaryVersion, Collector: t.policy, Outcome: outcome, MaxHeapBytes: t.maxHeapBytes,
		ElapsedNs: int64(elapsed), AllocatedBytes: allocatedBytes,
		Pauses: t.PauseCount, PausedNs: int64(t.Paused), MaxPauseNs: int64(t.MaxPause),
		Scavenges: t.Scavenges, Partials: t.Partials, Globals: t.Globals,
		Compactions: t.Compactions, Percolates: t.Percolates,
		CopiedBytes: t.CopiedBytes, TenuredBytes: t.TenuredBytes, MarkedBytes: t.MarkedBytes,
	}
}

// peakUsed also counts the run's end, when the heap holds what the last pause left and all allocated since.
func (t *tally) peakUsed(allocatedBytes uint64) uint64 {
	sinceLastPause := allocatedBytes - min(t.lastPause.Allocated, allocatedBytes)
	usedAtEnd := min(t.lastPause.After.Used+sinceLastPause, t.PeakSize)
	return max(t.PeakUsed, usedAtEnd)
}

// result adds what only the VM knows. That includes the ending, since a run that fails in a pause fires no last event.
func (s *Simulation) result(ran vm.Result, seen *tally) Result {
	outcome := Completed
	if ran.OutOfMemory {
		outcome = OutOfMemory
	}
	summary := seen.summary(outcome, ran.Elapsed, ran.Allocated.Bytes)
	summary.Collector = s.Collector
	summary.Workload = s.Workload
	summary.Seed = s.Seed
	summary.MaxHeapBytes = s.MaxHeap
	summary.AllocatedObjects = ran.Allocated.Objects
	summary.LiveObjects = ran.Live.Objects
	summary.LiveBytes = ran.Live.Bytes
	summary.Shortage = ran.Shortage
	return Result{
		Summary: summary, Stopped: ran.Stopped, WorkloadEnd: ran.WorkloadEnd, CPU: ran.CPU,
		PeakUsedBytes: seen.peakUsed(ran.Allocated.Bytes), PeakHeapBytes: seen.PeakSize,
		Stats: seen.Stats, Reported: s.reported, Warnings: slices.Concat(s.Warnings, s.reported.Warnings),
	}
}
