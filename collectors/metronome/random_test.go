package metronome_test

import (
	"errors"
	"flag"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/collectors/collectortest"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

var randomRuns = flag.Uint64("runs", 30, "how many random programs to run under random options")

func TestConformance(t *testing.T) {
	collectortest.Check(t, heapsim.Config{Collector: "metronome", Options: []string{"-Xmx8m"}})
}

// slowed is the costs of a program that allocates that many times more slowly.
func slowed(times vm.Cost) *vm.Costs {
	costs := vm.DefaultCosts()
	costs.AllocateObject *= times
	return &costs
}

// randomRun draws a machine, options and a program. Program and collector are slowed, so that
// even a small heap takes many quanta to mark and to sweep. The heap is often too small.
func randomRun(seed uint64) (heapsim.Config, collectortest.Program) {
	rand := exact.NewRand(seed)
	config := heapsim.Config{
		Collector: "metronome", Costs: slowed([]vm.Cost{10, 1000, 4000}[rand.IntN(3)]),
		CPUs: 1 + rand.IntN(4), GCSpeed: []float64{1, 0.1, 0.03, 0.01}[rand.IntN(4)],
	}
	for _, choices := range [][]string{
		{"-Xmx1m", "-Xmx3m", "-Xmx6m", "-Xmx16m", "-Xmx16m"},
		{"", "-Xgc:targetPauseTime=1", "-Xgc:targetPauseTime=1", "-Xgc:targetPauseTime=5"},
		{
			"", "-Xgc:targetUtilization=10", "-Xgc:targetUtilization=40", "-Xgc:targetUtilization=50",
			"-Xgc:targetUtilization=97",
		},
		{"", "-XXgc:trigger=1,headroom=64k", "-XXgc:trigger=256k", "-XXgc:trigger=256k,headroom=0"},
		{"", "", "", "-XXgc:timeInterval=1", "-XXgc:timeInterval=2000000"},
		{"", "", "", "-Xgc:nosynchronousGCOnOOM"},
		{"", "", "-Xgcworkpackets1", "-Xgcthreads1"},
		{"", "", "-Xnoclassgc", "-Xalwaysclassgc", "-Xsoftrefthreshold1"},
		{"", "", "", "", "-Xenableexcessivegc", "-Xcheck:gc"},
	} {
		option := choices[rand.IntN(len(choices))]
		if option != "" {
			config.Options = append(config.Options, option)
		}
	}
	if rand.Chance(0.15) {
		by := []time.Duration{time.Microsecond, 2 * time.Millisecond, 1000 * time.Hour}[rand.IntN(3)]
		config.ClockFaults = []vm.ClockFault{{By: by, Hook: hooks.IDMetronomeIncrementStart, Nth: 1 + rand.IntN(4)}}
	}
	if rand.Chance(0.1) {
		config.StopAfter = time.Duration(1+rand.IntN(200_000)) * time.Microsecond
	}
	return config, collectortest.Program{
		Seed: seed, Threads: []int{1, 1, 3, 30}[rand.IntN(4)], Live: 64 << 10, Total: 1 << 20, Largest: 300 << 10,
		Plain: rand.Chance(0.3), NoSystemGC: rand.Chance(0.7),
	}
}

func TestRandomProgramsUnderRandomOptions(t *testing.T) {
	outcomes := map[heapsim.Outcome]int{}
	var quanta, cycles uint64
	for seed := range *randomRuns {
		config, program := randomRun(seed)
		result, err := collectortest.Try(t.Context(), config, program)
		assert.NoError(t, err, "%+v under %v", program, config.CommandLine())
		outcomes[result.Outcome]++
		quanta += result.Pauses
		cycles += result.Globals
	}
	t.Log(outcomes, quanta, "quanta in", cycles, "cycles")
	assert.Positive(t, outcomes[heapsim.OutOfMemory])
	assert.Greater(t, outcomes[heapsim.Completed], outcomes[heapsim.OutOfMemory])
	assert.Greater(t, quanta, 2*cycles, "the cycles should be interrupted")
}

func TestWithoutTheSnapshotBarrierObjectsAreLost(t *testing.T) {
	lost := map[vm.Barrier]int{}
	costs := slowed(40)
	costs.MetronomeMarkObject = 3000 * vm.Nanosecond // so that the program runs often during marking
	for _, broken := range []vm.Barrier{"", vm.SnapshotBarrier} {
		for seed := range uint64(5) {
			_, err := collectortest.Try(t.Context(), heapsim.Config{
				Collector: "metronome", Costs: costs, BreakBarrier: broken,
				Options: []string{"-Xmx32m", "-Xgcthreads1", "-XXgc:trigger=256k,headroom=0", "-Xgc:targetPauseTime=1"},
			}, collectortest.Program{Seed: seed, Plain: true, NoSystemGC: true, Total: 2 << 20})
			if _, is := errors.AsType[*vm.LostObjectError](err); is {
				lost[broken]++
			} else {
				require.NoError(t, err)
			}
		}
	}
	t.Log(lost)
	assert.Zero(t, lost[""])
	assert.Positive(t, lost[vm.SnapshotBarrier])
}
