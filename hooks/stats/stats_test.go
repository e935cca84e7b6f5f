package stats_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
)

// listen dispatches the events 10 ns apart.
func listen(options stats.Options, events ...hooks.Event) *stats.Stats {
	h := hooks.New()
	s := stats.New(h, options)
	for i, e := range events {
		*e.At() = hooks.Stamp{Time: int64(10 * i), Allocated: 777}
		h.Dispatch(e)
	}
	return s
}

func generational(nurseryFree, tenureFree uint64) hooks.HeapStats {
	return hooks.HeapStats{SurvivorTotalBytes: 100, CommonData: hooks.CommonData{
		NurseryFreeBytes: nurseryFree, NurseryTotalBytes: 400, TenureFreeBytes: tenureFree, TenureTotalBytes: 600,
	}}
}

func backOut() []hooks.Event {
	return []hooks.Event{
		&hooks.ExclusiveAccessAcquire{},
		&hooks.AllocationFailureStart{},
		&hooks.GCCycleStart{CycleType: hooks.CycleScavenge},
		&hooks.GCIncrementStart{CycleType: hooks.CycleScavenge, Stats: generational(0, 50)},
		&hooks.ScavengeEnd{Stats: hooks.ScavengeStats{
			Flipped: hooks.CopyCounts{Bytes: 100}, Tenured: hooks.CopyCounts{Bytes: 50},
		}},
		&hooks.GCCycleEnd{CycleType: hooks.CycleScavenge | hooks.CycleFailed},
		&hooks.GCIncrementEnd{Stats: generational(0, 50)},
		&hooks.PercolateCollect{Reason: 8},
		&hooks.GCCycleStart{CycleType: hooks.CycleGlobal},
		&hooks.GCIncrementStart{CycleType: hooks.CycleGlobal, Stats: generational(0, 50)},
		&hooks.MarkEnd{LiveBytes: 300},
		&hooks.CompactEnd{},
		&hooks.GCCycleEnd{CycleType: hooks.CycleGlobal},
		&hooks.GCIncrementEnd{Stats: generational(200, 400)},
		&hooks.ExclusiveAccessRelease{},
	}
}

func TestOnePauseCanHoldTwoCycles(t *testing.T) {
	s := listen(stats.Options{}, backOut()...)
	assert.Equal(t, []stats.Pause{{
		Length: 140, Kind: stats.KindGlobal, Cause: stats.CauseAllocationFailure, Reason: "previous scavenge aborted",
		Cycles: []string{"scavenge", "global"}, Compacted: true, Allocated: 777,
		Before: stats.Heap{Free: 50, Total: 1000, Used: 850}, After: stats.Heap{Free: 600, Total: 1000, Used: 300},
	}}, s.Pauses)
	assert.Equal(t, stats.Totals{
		PauseCount: 1, Paused: 140, MaxPause: 140, Scavenges: 1, Globals: 1, Compactions: 1, Percolates: 1,
		CopiedBytes: 100, TenuredBytes: 50, MarkedBytes: 300, PeakUsed: 850, PeakSize: 1000,
	}, s.Totals)
	assert.Equal(t, []stats.Kind{stats.KindGlobal}, s.Kinds())
	assert.Zero(t, s.LengthsOf(stats.KindScavenge).Count())
}

func TestQuantaArePauses(t *testing.T) {
	s := listen(stats.Options{},
		&hooks.Initialized{InitialHeapSize: 1000},
		&hooks.MetronomeIncrementStart{HeapFree: 400}, &hooks.MetronomeIncrementEnd{Stats: hooks.QuantumStats{HeapFree: 400}},
		&hooks.MetronomeSynchronousGCStart{Reason: hooks.MetronomeOutOfMemory},
		&hooks.MetronomeIncrementStart{HeapFree: 10}, &hooks.MetronomeIncrementEnd{Stats: hooks.QuantumStats{HeapFree: 700}},
	)
	require.Len(t, s.Pauses, 2)
	assert.Equal(t, stats.KindQuantum, s.Pauses[0].Kind)
	assert.Equal(t, stats.Pause{
		Start: 40, Length: 10, Kind: stats.KindSynchronous, Cause: stats.CauseAllocationFailure,
		Trigger: "out of memory", Reason: "out of memory",
		Cycles: []string{"global"}, Allocated: 777,
		Before: stats.Heap{Free: 10, Total: 1000, Used: 990}, After: stats.Heap{Free: 700, Total: 1000, Used: 300},
	}, s.Pauses[1])
}

func TestTheFirstCauseGivesTheTrigger(t *testing.T) {
	for _, c := range []struct {
		events  []hooks.Event
		cause   stats.Cause
		trigger stats.Trigger
	}{
		{nil, stats.CauseOther, ""},
		{[]hooks.Event{&hooks.WalkHeapStart{}}, stats.CauseOther, stats.TriggerHeapWalk},
		{[]hooks.Event{&hooks.AllocationFailureStart{}, &hooks.WalkHeapStart{}}, stats.CauseAllocationFailure, ""},
		{
			[]hooks.Event{&hooks.AcquiredExclusiveToSatisfyAllocation{}},
			stats.CauseAllocationFailure, stats.TriggerAllocationRace,
		},
		{
			[]hooks.Event{&hooks.SystemGCStart{GCCode: hooks.GCIdle}, &hooks.PercolateCollect{}},
			stats.CauseSystemGC, "vm idle",
		},
	} {
		events := append([]hooks.Event{&hooks.ExclusiveAccessAcquire{}}, c.events...)
		pause := listen(stats.Options{}, append(events, &hooks.ExclusiveAccessRelease{})...).Pauses[0]
		assert.Equal(t, c.cause, pause.Cause, "%v", c.events)
		assert.Equal(t, c.trigger, pause.Trigger, "%v", c.events)
	}
}

func TestTheShutdownIsAPauseThatLowersNoUtilisation(t *testing.T) {
	events := []hooks.Event{
		&hooks.Initialized{},
		&hooks.MetronomeIncrementStart{}, &hooks.MetronomeIncrementEnd{}, // from 10 to 20
		&hooks.Initialized{},
		&hooks.MetronomeSynchronousGCStart{Reason: hooks.MetronomeShutdown},
		&hooks.MetronomeIncrementStart{}, &hooks.MarkEnd{}, &hooks.SweepEnd{}, &hooks.MetronomeIncrementEnd{}, // 50 to 80
	}
	for _, bounded := range []bool{false, true} {
		s := listen(stats.Options{Bounded: bounded}, events...)
		assert.EqualValues(t, 2, s.PauseCount)
		assert.EqualValues(t, 40, s.Paused)
		assert.EqualValues(t, 30, s.Lengths().Percentile(100))

		workload := s.Workload(40)
		assert.EqualValues(t, 10, workload.MaxPause)
		assert.EqualValues(t, 30, workload.Shutdown)
		assert.Equal(t, 0.75, workload.Throughput())
		assert.EqualValues(t, 50, s.Workload(80).Elapsed, "given the end of the run, it stops at the shutdown")
	}
	assert.Equal(t, 0.5, listen(stats.Options{}, events...).Workload(40).Timeline().MMU(20).Utilisation())
}

func TestPhases(t *testing.T) {
	var phases []stats.Phase
	options := stats.Options{OnPhase: func(p stats.Phase) { phases = append(phases, p) }}
	mark := hooks.ConcurrentStats{CycleType: hooks.CycleGlobal}
	scavenge := hooks.ConcurrentStats{CycleType: hooks.CycleScavenge}
	listen(options,
		&hooks.ConcurrentPhaseStart{ConcurrentStats: mark},
		&hooks.ConcurrentPhaseStart{ConcurrentStats: scavenge}, &hooks.ConcurrentPhaseEnd{ConcurrentStats: scavenge},
		&hooks.ConcurrentAborted{},
		&hooks.MarkStart{}, &hooks.MarkEnd{}, // within a pause, so no phase
		&hooks.MetronomeIncrementStart{}, &hooks.MarkStart{}, &hooks.MarkEnd{}, &hooks.SweepStart{},
	).EndPhases(500)
	assert.Equal(t, []stats.Phase{
		{Kind: stats.PhaseConcurrentScavenge, Start: 10, End: 20},
		{Kind: stats.PhaseConcurrentMark, Start: 0, End: 30},
		{Kind: stats.PhaseIncrementalMark, Start: 70, End: 80},
		{Kind: stats.PhaseIncrementalSweep, Start: 90, End: 500},
	}, phases)
}

func TestUnsubscribeLeavesEveryHook(t *testing.T) {
	h := hooks.New()
	stats.New(h, stats.Options{OnPhase: func(stats.Phase) {}}).Unsubscribe()
	for _, info := range hooks.Catalogue() {
		assert.False(t, h.Hooked(info.ID), info.Short)
	}
}

func TestBoundedKeepsTotalsAndNoList(t *testing.T) {
	var seen []stats.Pause
	bounded := listen(stats.Options{Bounded: true, OnPause: func(p stats.Pause) { seen = append(seen, p) }}, backOut()...)
	exact := listen(stats.Options{}, backOut()...)
	assert.Empty(t, bounded.Pauses)
	assert.Equal(t, exact.Pauses, seen)
	assert.Equal(t, exact.Totals, bounded.Totals)
}

func TestChattyHooksStayUnhooked(t *testing.T) {
	h := hooks.New()
	stats.New(h, stats.Options{})
	for _, info := range hooks.Catalogue() {
		assert.False(t, info.Chatty && h.Hooked(info.ID), info.Short)
	}
}

func TestPercentilesAreNearestRank(t *testing.T) {
	var exact stats.Distribution
	bounded := stats.Distribution{Bounded: true}
	assert.Zero(t, exact.Percentile(50))
	const step = 12347 // ns
	for i := range 1000 {
		exact.Add(time.Duration((1000 - i) * step))
		bounded.Add(time.Duration((1000 - i) * step))
	}
	for p, rank := range map[float64]int{0: 1, 0.1: 1, 0.11: 2, 50: 500, 99: 990, 99.9: 999, 100: 1000} {
		assert.Equal(t, time.Duration(rank*step), exact.Percentile(p), "p%v", p)
		assert.InEpsilon(t, float64(rank*step), float64(bounded.Percentile(p)), 0.001, "p%v", p)
	}
	assert.Equal(t, time.Duration(1000*step), bounded.Max())
	assert.Equal(t, time.Duration(1001*step/2), bounded.Mean())
}
