package main

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/tracegen"
)

func TestTheGoProgramMakesTheSameNodes(t *testing.T) {
	for _, depth := range []int{4, 7, 10} {
		result, err := runLogged(t.Context(), heapsim.Config{Workload: treesWorkload(depth)})
		require.NoError(t, err)
		assert.Equal(t, result.AllocatedObjects, goTrees(depth), "depth %d", depth)
	}
}

func TestNoCollectorAllocatesForEachObject(t *testing.T) {
	for _, c := range heapsim.Collectors() {
		allocations, objects, err := countAllocations(c.Name, 14)
		require.NoError(t, err)
		assert.Less(t, 1000*allocations, mostAllocations*objects, c.Name)
	}
}

func TestAFigureAboveItsGoalIsMissed(t *testing.T) {
	var out strings.Builder
	b := &bench{out: &out}
	b.compareTime("even", cost{cpu: 1}, cost{cpu: 2}, 0.5)
	b.compareMemory("unknown", cost{}, cost{}, 1)
	assert.Zero(t, b.goalsMissed)
	b.compareMemory("over", cost{peak: 3 * mib}, cost{peak: 2 * mib}, sameMemory)
	assert.Equal(t, 1, b.goalsMissed)
	assert.Regexp(t, `even +0.5 .* met .*\n +unknown +skipped.*\n +over +1.5 .* MISSED +3 MiB / 2 MiB`, out.String())
}

func TestChoosingChecks(t *testing.T) {
	chosen, err := choose([]string{"replay"})
	require.NoError(t, err)
	require.Len(t, chosen, 1)
	assert.Equal(t, "replay", chosen[0].name)
	_, err = choose([]string{"tress"})
	assert.ErrorContains(t, err, "trees")
}

func benchmark(b *testing.B, config heapsim.Config) {
	b.ReportAllocs()
	var objects uint64
	for b.Loop() {
		result, err := runLogged(b.Context(), config)
		require.NoError(b, err)
		objects += result.AllocatedObjects
	}
	b.ReportMetric(float64(b.Elapsed())/float64(objects), "ns/object")
}

func BenchmarkTrees(b *testing.B) {
	for _, c := range heapsim.Collectors() {
		b.Run(c.Name, func(b *testing.B) {
			benchmark(b, heapsim.Config{Collector: c.Name, Workload: treesWorkload(treeDepth), Options: treesHeap(c.Name)})
		})
	}
}

func BenchmarkGoTrees(b *testing.B) {
	var nodes uint64
	for b.Loop() {
		nodes += goTrees(treeDepth)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(nodes), "ns/object")
}

func BenchmarkWorkloads(b *testing.B) {
	for _, name := range []string{"demo", "gcbench", "splay", "lru", "lifetimes", "mixed", "fragmenter"} {
		b.Run(name, func(b *testing.B) { benchmark(b, heapsim.Config{Workload: name}) })
	}
}

func BenchmarkReplay(b *testing.B) {
	trace, err := tracegen.File(b.Context(), "../../../shared", replayTrace...)
	if errors.Is(err, tracegen.ErrUnavailable) {
		b.Skip(err)
	}
	require.NoError(b, err)
	benchmark(b, heapsim.Config{Trace: trace, Options: replayOptions})
}
