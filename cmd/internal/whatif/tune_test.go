package whatif

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/workloads"
)

// cramped has a nursery far too small for its objects to die in. Its alternative keeps four times as much alive.
func cramped(t *testing.T) *Program {
	t.Helper()
	program, err := NewProgram("cramped", &workloads.Plan{
		Collector: "gencon", Options: []string{"-Xms32m", "-Xmx32m", "-Xmn1m"},
		Threads: []workloads.ThreadGroup{{Phases: []workloads.Phase{
			{Allocate: 2 << 20, Objects: []workloads.Item{{Size: 1024, Model: "forever"}}},
			{Allocate: 64 << 20, Pace: 100 << 20, Objects: []workloads.Item{{Size: 1024, Lifetime: 256 << 10}}},
		}}},
		Alternatives: []workloads.Alternative{{Name: "more stays", Set: []string{"threads.0.phases.0.allocate=8m"}}},
	})
	require.NoError(t, err)
	return program
}

func TestARangeSpansTheModels(t *testing.T) {
	p, err := cramped(t).Predict(t.Context(), heapsim.Config{}, 2)
	require.NoError(t, err)
	require.Equal(t, 2, p.Models)
	assert.Zero(t, p.OutOfMemory)
	assert.Greater(t, p.runs[1].moved, p.runs[0].moved)
	assert.Equal(t, p.runs[0].moved, p.MovedBytes.Best)
	assert.Less(t, p.MovedBytes.Low, p.runs[0].moved)
	assert.Greater(t, p.MovedBytes.High, p.runs[1].moved)
}

func TestAModelThatRunsOutIsCountedAndLeftOutOfTheRanges(t *testing.T) {
	p, err := cramped(t).Predict(t.Context(), heapsim.Config{Options: []string{"-Xms6m", "-Xmx6m"}}, 2)
	require.NoError(t, err)
	assert.Equal(t, 1, p.OutOfMemory)
	assert.InEpsilon(t, p.runs[0].collections, p.Collections.Low, 0.1)
	assert.InEpsilon(t, p.runs[0].collections, p.Collections.High, 0.1)
}

func TestTuningFindsALargerNurseryHoweverManyJobs(t *testing.T) {
	advice, err := cramped(t).Tune(t.Context(), Throughput, Limits{}, 1)
	require.NoError(t, err)
	require.True(t, advice.Improves)
	assert.Less(t, advice.Best[0].LostNs.High, advice.Today.LostNs.Low)
	for _, line := range advice.Best {
		assert.LessOrEqual(t, line.MaxHeapBytes, advice.Today.MaxHeapBytes)
		assert.NotEmpty(t, line.Why)
	}
	again, err := cramped(t).Tune(t.Context(), Throughput, Limits{}, 4)
	require.NoError(t, err)
	assert.Equal(t, advice, again)
}

func TestTheBestSettingsCannotBeBeaten(t *testing.T) {
	program := cramped(t)
	advice, err := program.Tune(t.Context(), Throughput, Limits{}, 2)
	require.NoError(t, err)
	program.Plan.Collector, program.Plan.Options = advice.Best[0].Collector, advice.Best[0].Options
	program, err = NewProgram("tuned", program.Plan)
	require.NoError(t, err)
	advice, err = program.Tune(t.Context(), Throughput, Limits{}, 2)
	require.NoError(t, err)
	assert.False(t, advice.Improves)
}

func TestASmallerHeapHoldsTheGreediestModelWithAMargin(t *testing.T) {
	advice, err := cramped(t).Tune(t.Context(), Footprint, Limits{MaxLoss: 0.5}, 2)
	require.NoError(t, err)
	require.NotEmpty(t, advice.Best)
	best := advice.Best[0]
	assert.Less(t, best.MaxHeapBytes, uint64(20<<20))
	assert.Greater(t, best.LeastHeapBytes, uint64(8<<20))
	assert.GreaterOrEqual(t, best.Margin(), leastMargin)
}

func TestALimitThatNothingKeepsGivesNoLine(t *testing.T) {
	advice, err := cramped(t).Tune(t.Context(), Pause, Limits{MaxPause: time.Nanosecond}, 2)
	require.NoError(t, err)
	assert.Empty(t, advice.Best)
	assert.Positive(t, advice.Tried)
}
