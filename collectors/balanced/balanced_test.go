package balanced_test

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/collectors/collectortest"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

var (
	runs      = flag.Uint64("runs", 16, "random programs to run under random options")
	firstSeed = flag.Uint64("first", 0, "the seed of the first of them")
)

// choices are groups of options, of which a random run takes at most one each.
var choices = [][]string{
	{"-Xmn2m", "-Xmn2m", "-Xmn3m", "-Xmnx4m"},
	{
		"-XXgc:tarokGMPIntermission=0", "-XXgc:tarokGMPIntermission=0", "-XXgc:tarokGMPIntermission=2",
		"-XXgc:tarokDisableIncrementalGMP",
	},
	{
		"-XXgc:tarokRegionMaxAge=1", "-XXgc:tarokRegionMaxAge=2", "-XXgc:tarokRegionMaxAge=4",
		"-XXgc:tarokNurseryMaxAge=0",
	},
	{"-XXgc:tarokPGCOnlyMarkCompact", "-XXgc:fvtest_forceCopyForwardHybridMarkCompactRatio=40"},
	{"-XXgc:tarokRememberedSetCardListSize=32", "-XXgc:tarokRememberedSetCardListMaxSize=256"},
	{"-XXgc:tarokDefragmentEmptinessThreshold=30", "-XXgc:tarokDisableStableRegionDetection"},
	{"-XXgc:tarokGlobalMarkIncrementTimeMillis=1"},
	{"-XXgc:tarokDisableConcurrentGMP", "-XXgc:tarokMinimumGMPWorkTargetBytes=1k"},
	{"-XXgc:tarokDisableCardScrubbing", "-XXgc:tarokDisableIncrementalClassGC"},
	{"-XXgc:disableVirtualLargeObjectHeap"},
	{"-Xgcworkpackets1", "-Xgcthreads1", "-Xgc:fvtest=forceTenureResize", "-Xcheck:gc"},
}

func pick[T any](r *exact.Rand, from ...T) T { return from[r.IntN(len(from))] }

// randomRun draws a heap that is often too small, and collectors so slow that marks span many pauses.
func randomRun(seed uint64) (heapsim.Config, collectortest.Program) {
	r := exact.NewRand(seed)
	size := pick(r, 4, 6, 8, 12, 20)
	config := heapsim.Config{
		Collector: "balanced", GCSpeed: pick(r, 1, 0.02, 0.004), CPUs: pick(r, 1, 4),
		Options: []string{fmt.Sprintf("-Xmx%dm", size), fmt.Sprintf("-Xms%dm", pick(r, 3, size))},
	}
	for _, group := range choices {
		if r.Chance(0.6) {
			config.Options = append(config.Options, pick(r, group...))
		}
	}
	return config, collectortest.Program{
		Seed: seed, Threads: pick(r, 1, 1, 5), Live: pick[uint64](r, 256<<10, 1<<20, 2<<20), Total: 16 << 20,
		Largest: pick[uint64](r, 16<<10, 16<<10, 300<<10, 3<<20), Plain: r.Chance(0.3), NoSystemGC: r.Chance(0.7),
	}
}

func TestRandomProgramsKeepTheirGraphs(t *testing.T) {
	completed := uint64(0)
	for seed := *firstSeed; seed < *firstSeed+*runs; seed++ {
		config, program := randomRun(seed)
		result, err := collectortest.Try(t.Context(), config, program)
		assert.NoError(t, err, "seed %d: %+v with %v", seed, program, config.Options)
		if result.Outcome == heapsim.Completed {
			completed++
		}
	}
	t.Logf("%d of %d completed, and the others ran out of memory", completed, *runs)
	assert.GreaterOrEqual(t, 2*completed, *runs)
}

func TestConformance(t *testing.T) {
	collectortest.Check(t, heapsim.Config{Collector: "balanced", Options: []string{"-Xmx12m", "-Xmn2m"}})
}

func TestABrokenBarrierLosesAnObject(t *testing.T) {
	for _, barrier := range []vm.Barrier{vm.CardListBarrier, vm.CardBarrier} {
		config := heapsim.Config{Collector: "balanced", Options: []string{"-Xms24m", "-Xmx24m", "-Xmn2m"}}
		program := collectortest.Program{
			Seed: 1, Live: 1 << 20, Total: 12 << 20, Largest: 16 << 10, Plain: true, NoSystemGC: true,
		}
		_, err := collectortest.Try(t.Context(), config, program)
		require.NoError(t, err)

		config.BreakBarrier = barrier
		_, err = collectortest.Try(t.Context(), config, program)
		var lost *vm.LostObjectError
		assert.ErrorAs(t, err, &lost, barrier)
	}
}

func run(t *testing.T, config heapsim.Config) heapsim.Result {
	t.Helper()
	if config.Scenario == "" && config.Collector == "" {
		config.Collector = "balanced"
	}
	result, err := heapsim.Run(t.Context(), config)
	require.NoError(t, err)
	return result
}

func TestAHeapThatIsTooSmallRunsOutOfMemory(t *testing.T) {
	for _, c := range []struct{ workload, heap string }{
		{"mixed:live=4m,size=1k", "1m"},
		{"mixed:live=4m,size=1k", "2m"},
		{"mixed:live=2m,size=1k,leak=0.5", "8m"},
		{"mixed:live=64k,size=1k,large=0.01,large-size=9m", "8m"},
		{"mixed:live=6m,size=600k,cluster=1", "8m"}, // only one fits in a region
	} {
		result := run(t, heapsim.Config{Workload: c.workload, Options: []string{"-Xmx" + c.heap}, Verify: true})
		assert.Equal(t, heapsim.OutOfMemory, result.Outcome, "%+v", c)
	}
}

func TestPartialPausesIgnoreTheSizeOfTheOldData(t *testing.T) {
	// The mean is over the pauses that come after the old data has been built.
	meanPause := func(collector string, liveMiB int) float64 {
		result := run(t, heapsim.Config{
			Collector: collector, KeepPauses: true, Options: []string{"-Xms96m", "-Xmx96m", "-Xmn8m"},
			Workload: fmt.Sprintf("mixed:threads=1,size=64,live=%dm,total=120m,old=0,lifetime=128k,mutation=0", liveMiB),
		})
		var sum, count time.Duration
		for _, pause := range result.Stats.Pauses {
			if pause.Allocated > uint64(liveMiB+24)<<20 && (collector != "balanced" || pause.Kind == "partial") {
				sum += pause.Length
				count++
			}
		}
		require.NotZero(t, count)
		return float64(sum / count)
	}
	regional := meanPause("balanced", 40) / meanPause("balanced", 4)
	flat := meanPause("optthruput", 40) / meanPause("optthruput", 4)
	t.Logf("with ten times the old data, balanced pauses %.2f times as long, and optthruput %.2f", regional, flat)
	assert.Less(t, regional, 1.5)
	assert.InDelta(t, 5, flat, 2, "less than ten times, as a pause also has fixed work")
}
