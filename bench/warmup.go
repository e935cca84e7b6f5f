package bench

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
)

// WarmUp is the start of a run that its metrics leave out.
type WarmUp struct {
	WarmUpNs          int64  `json:"warmUpNs"`
	WarmUpBytes       uint64 `json:"warmUpBytes"`
	WarmUpPauses      uint64 `json:"warmUpPauses"`
	WarmUpCollections uint64 `json:"warmUpCollections"`
}

var errOnlyWarmUp = errors.New("the workload ends within its warm-up")

// warmUpWatch finds the end of a warm-up, and keeps the run's counters as they stood then.
// With no warm-up they stay zero, so the whole run is measured.
type warmUpWatch struct {
	leastTime  time.Duration
	leastBytes uint64
	// onEnd, if set, is called as the warm-up ends.
	onEnd func()

	ended     bool
	end       time.Duration
	allocated uint64
	totals    stats.Totals
	cpu       vm.CPUTime
}

func (w *warmUpWatch) wanted() bool { return w.leastTime > 0 || w.leastBytes > 0 }

// watch ends the warm-up at a slow allocation or at the start of a pause, so that it splits no pause.
func (w *warmUpWatch) watch(v *vm.VM) {
	if !w.wanted() {
		return
	}
	var seen *stats.Stats
	// This listener comes first, so it meets a pause's start before that counts as in the pause.
	v.Hooks.SubscribeIDs(func(e hooks.Event) {
		now := time.Duration(e.At().Time)
		if w.ended || seen.InPause() || now < w.leastTime || e.At().Allocated < w.leastBytes {
			return
		}
		w.ended = true
		w.end = now
		w.allocated = e.At().Allocated
		w.totals = seen.Totals
		w.cpu = v.CPUTime()
		if w.onEnd != nil {
			w.onEnd()
		}
	}, hooks.IDCacheRefreshed, hooks.IDNonTLHAllocation, hooks.IDExclusiveAccessAcquire, hooks.IDMetronomeIncrementStart)
	seen = stats.New(v.Hooks, stats.Options{Bounded: true})
}

// check refuses a run that left nothing to measure. One that ran out of memory is a result anyway.
func (w *warmUpWatch) check(r heapsim.Result) error {
	if !w.wanted() || r.Outcome != heapsim.Completed || w.ended && w.end < r.WorkloadEnd {
		return nil
	}
	flag := "-warm-up"
	if w.leastTime == 0 || w.leastBytes >= r.AllocatedBytes {
		flag = "-warm-up-allocated"
	}
	return &heapsim.UsageError{Err: fmt.Errorf("%s: %w, having allocated %s in %s",
		flag, errOnlyWarmUp, units.FormatSize(r.AllocatedBytes), units.FormatDuration(r.WorkloadEnd))}
}

func (w *warmUpWatch) leftOut() *WarmUp {
	if !w.ended {
		return nil
	}
	return &WarmUp{
		WarmUpNs: int64(w.end), WarmUpBytes: w.allocated, WarmUpPauses: w.totals.PauseCount,
		WarmUpCollections: w.totals.Scavenges + w.totals.Partials + w.totals.Globals,
	}
}

// pausesAfter has the lengths of the later pauses, the shutdown among them.
func (w *warmUpWatch) pausesAfter(r heapsim.Result) *stats.Distribution {
	var lengths stats.Distribution
	for _, pause := range r.Stats.Pauses[w.totals.PauseCount:] {
		lengths.Add(pause.Length)
	}
	return &lengths
}

// workloadAfter describes the rest of the workload's time, on a clock that starts as the warm-up ends.
func (w *warmUpWatch) workloadAfter(r heapsim.Result) (stats.Workload, *stats.Timeline) {
	whole := r.Stats.Workload(r.WorkloadEnd)
	rest := stats.Workload{Elapsed: whole.Elapsed - w.end, Paused: whole.Paused - w.totals.Paused, Shutdown: whole.Shutdown}
	pauses := slices.Clone(r.Stats.Pauses[w.totals.PauseCount:])
	if shutdown := slices.IndexFunc(pauses, func(p stats.Pause) bool { return p.Cause == stats.CauseShutdown }); shutdown >= 0 {
		pauses = pauses[:shutdown]
	}
	for i := range pauses {
		pauses[i].Start -= w.end
		rest.MaxPause = max(rest.MaxPause, pauses[i].Length)
	}
	return rest, stats.NewTimeline(pauses, rest.Elapsed)
}

func (w *warmUpWatch) cpuAfter(whole vm.CPUTime) vm.CPUTime {
	return vm.CPUTime{
		Application: whole.Application - w.cpu.Application, Assist: whole.Assist - w.cpu.Assist,
		Background: whole.Background - w.cpu.Background, Paused: whole.Paused - w.cpu.Paused,
	}
}

func (w *warmUpWatch) markConsAfter(r heapsim.Result) float64 {
	traced := r.MarkedBytes + r.CopiedBytes + r.TenuredBytes
	tracedBefore := w.totals.MarkedBytes + w.totals.CopiedBytes + w.totals.TenuredBytes
	return ratio(traced-tracedBefore, r.AllocatedBytes-w.allocated)
}
