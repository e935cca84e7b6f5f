package find_test

import (
	"context"
	"flag"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/find"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/hooktest"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/pattern"
)

var (
	sweepRuns = flag.Uint64("runs", 24, "how many of the search's random runs to verify")
	thorough  = flag.Bool("thorough", false, "search for all five rare patterns, and check that no scenario holds them")
)

func query(t *testing.T, text string) find.Query {
	t.Helper()
	p, err := pattern.Parse(text)
	require.NoError(t, err)
	return find.NewQuery(p)
}

func TestFindsAndShrinksWhatNoScenarioHolds(t *testing.T) {
	patterns := []string{
		"PERCOLATE_COLLECT during concurrent-mark then INTERRUPT_COMPILATION without EXCLUSIVE_ACCESS_RELEASE",
		"CONCURRENT_HALTED then INTERRUPT_COMPILATION without EXCLUSIVE_ACCESS_RELEASE",
		"COMPACT_END(prevented=1) then OUT_OF_MEMORY",
		"CONCURRENT_ABORTED(reason=4) then PERCOLATE_COLLECT",
		"COPY_FORWARD_ABORT during global-mark-phase then SYSTEM_GC_START then GC_CYCLE_CONTINUE without SYSTEM_GC_END",
	}
	scenarios := heapsim.Scenarios()
	if !*thorough {
		patterns, scenarios = patterns[:2], nil
	}
	for _, scenario := range scenarios {
		events := hooktest.Record(t, scenario.Config()).Events
		for _, text := range patterns {
			assert.True(t, hooktest.NoMatch(t, events, text), scenario.Name)
		}
	}
	for _, text := range patterns {
		answer, err := find.Search(t.Context(), query(t, text))
		require.NoError(t, err, text)
		if !assert.True(t, answer.Found, text) {
			continue
		}
		t.Logf("%s\n%d+%d runs: %s", text, answer.Runs, answer.ShrinkRuns, answer.Config.CommandLine())
		run := hooktest.Record(t, answer.Config)
		hooktest.Match(t, run.Events, text)
		assert.Less(t, run.AllocatedBytes, uint64(32<<20), text)
		assert.LessOrEqual(t, answer.Events[len(answer.Events)-1].At().Allocated, answer.FirstBytes, text)
	}
}

func TestASearchRepeatsItself(t *testing.T) {
	q := query(t, "CONCURRENT_ABORTED(reason=4) times 2")
	first, err := find.Search(t.Context(), q)
	require.NoError(t, err)
	second, err := find.Search(t.Context(), q)
	require.NoError(t, err)
	assert.Equal(t, first, second)
}

func TestAMissSpendsItsBudgetAndNamesTheClosest(t *testing.T) {
	q := query(t, "SWEEP_START then MARK_END during SWEEP_START..SWEEP_END")
	q.Runs, q.Pauses = 10, 10
	answer, err := find.Search(t.Context(), q)
	require.NoError(t, err)
	assert.False(t, answer.Found)
	assert.Equal(t, 10, answer.Runs)
	require.Len(t, answer.Events, 1)
	hooktest.Match(t, hooktest.Record(t, answer.Config).Events, "SWEEP_START")
}

func TestASearchCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	q := query(t, "HEAP_NEW times 2")
	q.Progress = func(int) { cancel() }
	_, err := find.Search(ctx, q)
	require.ErrorIs(t, err, context.Canceled)
}

// A run that the search draws must be one that the simulator gets right, or a hit would mislead.
func TestRandomRunsVerify(t *testing.T) {
	const hung = 5 * time.Minute
	policies := hooks.IDInitialized.Info().Policies
	for seed := range *sweepRuns {
		space := find.Space{Fixed: heapsim.Config{Verify: true}, Collectors: policies[seed%6:][:1], Rand: exact.NewRand(seed)}
		config := space.Complete(space.Random())
		ctx, cancel := context.WithTimeout(t.Context(), hung)
		assert.NotPanics(t, func() {
			_, err := heapsim.Run(ctx, config)
			assert.NoError(t, err, "%s -verify", config.CommandLine())
		}, "%s -verify", config.CommandLine())
		cancel()
	}
}

func TestFindsAPauseOfSomeLength(t *testing.T) {
	q := query(t, "pause(length>=500ms, length<800ms)")
	q.Fixed = heapsim.Config{Collector: "gencon", Workload: "lifetimes:mean=64k,size=512,total=2m", Options: []string{"-Xmx2m"}}
	answer, err := find.Search(t.Context(), q)
	require.NoError(t, err)
	require.True(t, answer.Found)
	answer.Config.KeepPauses = true
	result, err := heapsim.Run(t.Context(), answer.Config)
	require.NoError(t, err)
	last := result.Stats.Pauses[len(result.Stats.Pauses)-1]
	assert.InDelta(t, 650*time.Millisecond, last.Length, float64(150*time.Millisecond))
}
