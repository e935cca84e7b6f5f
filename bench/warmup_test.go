package bench_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/bench"
	"github.com/heapsim/heapsim/vm"
)

// hardStart marks a long list in its first second, drops it, and from 2 s on makes only garbage.
func hardStart(t *vm.Thread) error {
	list := t.Hold(vm.Ref{})
	for range 40_000 {
		t.Set(list, t.New(vm.Object(1, 32), t.Get(list)))
	}
	t.SystemGC()
	t.Set(list, vm.Ref{})
	t.SystemGC()
	t.Sleep(2*time.Second - t.Now())
	t.SystemGC()
	for range 20_000 {
		t.New(vm.Object(0, kib))
	}
	return nil
}

func TestAWarmUpIsLeftOutAndChangesNoRun(t *testing.T) {
	for _, collector := range []string{"gencon", "balanced", "metronome"} {
		config := heapsim.Config{Collector: collector, Options: []string{"-Xms8m", "-Xmx8m"}, Program: hardStart}
		whole, err := bench.Measure(t.Context(), config, bench.Options{Oracle: true})
		require.NoError(t, err)
		config.KeepPauses = true
		run, err := heapsim.Run(t.Context(), config)
		require.NoError(t, err)
		var early uint64
		var pausedLater time.Duration
		for _, pause := range run.Stats.Pauses {
			if pause.Start < time.Second {
				early++
			} else {
				pausedLater += pause.Length
			}
		}

		m, err := bench.Measure(t.Context(), config, bench.Options{Oracle: true, WarmUp: time.Second})
		require.NoError(t, err)
		assert.Equal(t, whole.Summary, m.Summary, collector)
		assert.Equal(t, early, m.WarmUpPauses, collector)
		assert.Equal(t, whole.WorkloadNs, m.WarmUpNs+m.WorkloadNs, collector)
		assert.EqualValues(t, pausedLater, m.WorkloadNs-m.DistilledNs+*m.ShutdownNs, collector)
		assert.Less(t, m.PauseP100Ns, whole.PauseP100Ns, collector)
		assert.Less(t, m.GCCPUNs, whole.GCCPUNs, collector)
		assert.Less(t, m.MarkCons, whole.MarkCons/10, collector)
		assert.Less(t, m.PeakLiveBytes, whole.PeakLiveBytes/10, collector)
		assert.Nil(t, m.TrueOverhead, "a free collector is elsewhere in the program by then")
		assert.GreaterOrEqual(t, m.MMUStartNs, m.WarmUpNs, collector)

		const bytes = 6 << 20
		m, err = bench.Measure(t.Context(), config, bench.Options{Oracle: true, WarmUpAllocated: bytes})
		require.NoError(t, err)
		assert.InDelta(t, bytes+64*kib, m.WarmUpBytes, 64*kib, "it ends within one TLH under %s", collector)
		assert.InDelta(t, 1.5, *m.TrueOverhead*m.Throughput, 0.5, "the free run leaves out the same work as %s", collector)
	}
}

func TestAWarmUpLeavesOutItsRequests(t *testing.T) {
	config := heapsim.Config{Workload: "splay:keys=20,runs=20"}
	whole, err := bench.Measure(t.Context(), config, bench.Options{})
	require.NoError(t, err)
	half, err := bench.Measure(t.Context(), config, bench.Options{WarmUpAllocated: whole.AllocatedBytes / 2})
	require.NoError(t, err)
	assert.InDelta(t, 10, half.Requests, 1)
}

func TestARunThatIsAllWarmUpIsRefusedUnlessItRanOutOfMemory(t *testing.T) {
	config := heapsim.Config{Collector: "nogc", Program: allocateALittle}
	_, err := bench.Measure(t.Context(), config, bench.Options{WarmUp: time.Hour})
	assert.ErrorContains(t, err, "-warm-up: the workload ends within its warm-up")
	_, err = bench.Measure(t.Context(), config, bench.Options{WarmUpAllocated: 1 << 30})
	assert.ErrorContains(t, err, "-warm-up-allocated: the workload ends within its warm-up")

	config.Options = []string{"-Xmx1m"}
	m, err := bench.Measure(t.Context(), config, bench.Options{WarmUp: time.Hour})
	require.NoError(t, err)
	assert.Equal(t, heapsim.OutOfMemory, m.Outcome)
}
