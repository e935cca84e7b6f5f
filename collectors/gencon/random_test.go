package gencon_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/collectors/collectortest"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

var (
	firstSeed = flag.Uint64("first-seed", 1, "the first seed of TestRandomOptions")
	seeds     = flag.Uint64("seeds", 60, "how many seeds TestRandomOptions tries")
)

func TestRandomPrograms(t *testing.T) {
	for _, options := range []string{
		"",
		"-Xgc:concurrentScavenge",
		"-Xgc:fvtest=forceScavengerBackout",
		"-Xgc:concurrentScavenge,fvtest=forceScavengerBackout",
		"-Xmr64 -Xmrx128",
		"-Xms1m -Xmnx2m -Xgc:fvtest=forceNurseryResize",
	} {
		t.Run(options, func(t *testing.T) {
			collectortest.Check(t, heapsim.Config{Collector: "gencon", Options: strings.Fields(options)})
		})
	}
}

// Each run takes one choice from each row. The first row's heaps go from roomy to too small.
var optionChoices = [][]string{
	{"-Xmx4m", "-Xmx4m -Xms1m -Xmnx2m", "-Xmx8m -Xms1m -Xmnx5m", "-Xmx2m -Xmn1m", "-Xmx1m", "-Xmx1536k -Xms1m", "-Xmx6m -Xms2m -Xsoftmx3m -Xmnx3m"},
	{"", "-Xgc:concurrentScavenge", "-Xgc:concurrentScavenge,concurrentScavengeBackground=3"},
	{"", "", "-Xgc:noConcurrentMark", "-Xconcurrentbackground0", "-Xconcurrentlevel1", "-Xconcurrentslack1m"},
	{"", "", "-Xgc:fvtest=forceScavengerBackout"},
	{"", "", "-Xgc:fvtest=forceNurseryResize", "-Xgc:dnssExpectedTimeRatioMinimum=30,dnssExpectedTimeRatioMaximum=35", "-Xgc:noDynamicNewSpaceSizing"},
	{"", "", "-Xmr8 -Xmrx8", "-Xmr64 -Xmrx256", "-Xmr40"},
	{"", "-Xgc:scvTenureAge=1,scvNoAdaptiveTenure", "-Xgc:scvNoAdaptiveTenure", "-Xgc:scvTenureStrategy=history"},
	{"", "", "-Xgc:scvNoTiltedNursery", "-Xgc:scvTiltRatioMin=90"},
	{"", "", "-Xnocompactgc", "-Xcompactgc", "-Xnoloa", "-Xloainitial0.3", "-Xgc:fvtest=forceTenureResize"},
	{"", "", "-Xgcthreads1", "-Xgc:maxScavengeBeforeGlobal=3", "-Xgc:classUnloadingKickoffThreshold=2", "-Xcheck:gc", "-Xgc:tlhMinimumSize=8192", "-Xgcworkpackets20"},
}

// A run may end out of memory, but never with a wrong graph, a broken heap or events out of order.
func TestRandomOptions(t *testing.T) {
	var completed uint64
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		random := exact.NewRand(seed)
		config := heapsim.Config{Collector: "gencon", CPUs: 1 + random.IntN(4), GCSpeed: []float64{0.1, 1, 30}[random.IntN(3)]}
		for _, row := range optionChoices {
			config.Options = append(config.Options, strings.Fields(row[random.IntN(len(row))])...)
		}
		program := collectortest.Program{
			Seed: seed, Threads: 1 + random.IntN(4), Live: 128 << 10 << random.IntN(3), Total: 4 << 20,
			Plain: random.Chance(0.3), NoSystemGC: random.Chance(0.7),
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			result, err := collectortest.Try(t.Context(), config, program)
			require.NoError(t, err, "%+v on %d CPUs with %v", program, config.CPUs, config.Options)
			if result.Outcome == heapsim.Completed {
				completed++
			}
		})
	}
	require.Greater(t, completed, *seeds/2)
}

func TestABrokenBarrierLosesAnObject(t *testing.T) {
	for barrier, options := range map[vm.Barrier]string{
		vm.RememberedSetBarrier: "",
		vm.ReadBarrier:          "-Xgc:concurrentScavenge",
		vm.CardBarrier:          "-Xconcurrentlevel1 -Xconcurrentbackground0 -Xconcurrentslack32m",
	} {
		t.Run(string(barrier), func(t *testing.T) {
			config := heapsim.Config{
				Collector: "gencon", Workload: "mixed:live=1m,total=16m,threads=1,old=0.2,mutation=1", Verify: true,
				Options: strings.Fields("-Xms4m -Xmx4m -Xmn1m " + options),
			}
			_, err := heapsim.Run(t.Context(), config)
			require.NoError(t, err)

			config.BreakBarrier = barrier
			_, err = heapsim.Run(t.Context(), config)
			require.ErrorAs(t, err, new(*vm.LostObjectError))
		})
	}
}
