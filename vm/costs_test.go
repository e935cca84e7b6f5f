package vm_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// activeThreads lists the GC threads that each increment used.
func activeThreads(t *testing.T, line string) (counts []uint64) {
	t.Helper()
	config, err := heapsim.Config{}.With(strings.Fields(line)...)
	require.NoError(t, err)
	config.Subscribe = func(h *hooks.Hooks) {
		h.GCIncrementEnd.Subscribe(func(e *hooks.GCIncrementEnd) { counts = append(counts, e.ActiveThreads) })
	}
	_, err = heapsim.Run(t.Context(), config)
	require.NoError(t, err)
	return counts
}

func TestAPauseUsesOneGCThreadForEachTwoMiBUnlessTheCountIsForced(t *testing.T) {
	const run = "-workload lifetimes:mean=64k,total=40m -cpus 32 "
	for options, want := range map[string]uint64{
		"-collector optthruput -Xmx1m":                                             1,
		"-collector optthruput -Xmx8m":                                             4,
		"-collector balanced -Xms16m -Xmx16m":                                      8,
		"-collector optthruput -Xmx8m -Xgcmaxthreads3":                             3,
		"-collector optthruput -Xmx8m -Xgcmaxthreads12":                            4,
		"-collector optthruput -Xmx8m -Xgcmaxthreads12 -XX:ActiveProcessorCount=2": 2,
		"-collector optthruput -Xmx8m -Xgcthreads12":                               12,
		"-collector gencon -Xms8m -Xmx8m -Xgcthreads12":                            12,
		"-Xms8m -Xmx8m -XX:-AdaptiveGCThreading -Xmn1024k":                         4,
	} {
		assert.Equal(t, []uint64{want}, slices.Compact(activeThreads(t, run+options)), options)
	}
}

func TestScavengesShedTheThreadsThatOnlyWait(t *testing.T) {
	const machine = " -cpus 16 -Xms64m -Xmx64m -Xmn16m"
	// Little survives, so the threads mostly wait for the fixed work.
	idle := activeThreads(t, "-workload lifetimes:mean=4k,total=100m"+machine)
	assert.EqualValues(t, 16, idle[0])
	assert.EqualValues(t, 4, idle[len(idle)-1])
	busy := activeThreads(t, "-workload lifetimes:mean=4m,total=60m"+machine)
	assert.EqualValues(t, 16, busy[len(busy)-1])
}

// markTime is how long it takes to mark an array of leaves, which it holds in that order.
func markTime(t *testing.T, order []int, options ...string) time.Duration {
	t.Helper()
	var start, took int64
	_, err := heapsim.Run(t.Context(), heapsim.Config{
		Collector: "optthruput", Options: append(options, "-Xms64m", "-Xmx64m", "-Xnocompactgc", "-Xgcworkpackets2000"),
		Subscribe: func(h *hooks.Hooks) {
			h.MarkStart.Subscribe(func(e *hooks.MarkStart) { start = e.At().Time })
			h.MarkEnd.Subscribe(func(e *hooks.MarkEnd) { took = e.At().Time - start })
		},
		Program: func(t *vm.Thread) error {
			array := t.Hold(t.New(vm.Object(len(order), 0)))
			for _, slot := range order {
				leaf := t.New(cell)
				t.Store(t.Get(array), slot, leaf)
			}
			t.SystemGC()
			return nil
		},
	})
	require.NoError(t, err)
	return time.Duration(took)
}

func TestScatteredObjectsTakeLongerToMark(t *testing.T) {
	scattered := rand.New(rand.NewPCG(1, 1)).Perm(200_000)
	inOrder := slices.Sorted(slices.Values(scattered))
	assert.Greater(t, markTime(t, scattered, "-Xgcthreads1"), 3*markTime(t, inOrder, "-Xgcthreads1"))
}

func TestFourGCThreadsAreFasterThanOneButNotFourTimes(t *testing.T) {
	order := rand.New(rand.NewPCG(1, 1)).Perm(200_000)
	speedUp := float64(markTime(t, order, "-Xgcthreads1")) / float64(markTime(t, order, "-Xgcthreads4"))
	assert.Greater(t, speedUp, 1.5)
	assert.Less(t, speedUp, 3.0)
}

func TestOnlyCollectorsWithABarrierPayForItsFastPath(t *testing.T) {
	const accesses = 1000
	costs := vm.Costs{StoreCheck: vm.Nanosecond, LoadCheck: 10 * vm.Nanosecond}
	for option, want := range map[string]int64{
		"-Xgcpolicy:optthruput": 0, "-Xgcpolicy:nogc": 0, "-Xgcpolicy:optavgpause": accesses, "-Xgcpolicy:gencon": accesses,
		"-Xgcpolicy:balanced": accesses, "-Xgcpolicy:metronome": accesses, "-Xgc:concurrentScavenge": 11 * accesses,
	} {
		var took time.Duration
		_, err := heapsim.Run(t.Context(), heapsim.Config{Options: []string{option}, Costs: &costs, Program: func(t *vm.Thread) error {
			o := t.New(cell)
			start := t.Now()
			for range accesses {
				t.Store(o, 0, t.Load(o, 1))
			}
			took = t.Now() - start
			return nil
		}})
		require.NoError(t, err)
		assert.EqualValues(t, want, took, option)
	}
}

func TestAPauseWithOneThreadStillHasATimeToSafepoint(t *testing.T) {
	m := newMachine()
	var times []int64
	m.ExclusiveAccessAcquire.Subscribe(func(e *hooks.ExclusiveAccessAcquire) { times = append(times, e.ExclusiveAccessTime) })
	m.run(t, func(t *vm.Thread) { churn(t, 100_000) })
	assert.Equal(t, []int64{int64(m.Costs.SafepointFixed / vm.Nanosecond)}, slices.Compact(times))
	assert.Positive(t, m.Costs.SafepointFixed)
}
