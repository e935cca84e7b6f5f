package fit

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/workloads"
)

const lifetimesWorkload = "lifetimes:mean=300k,size=64,total=24m"

var smallHeap = []string{"-Xms8m", "-Xmx8m", "-Xmn2m"}

func historyOf(t *testing.T, config heapsim.Config) (history *History) {
	t.Helper()
	config.Subscribe = func(h *hooks.Hooks) { history = Watch("gc.xml", h) }
	_, err := heapsim.Run(t.Context(), config)
	require.NoError(t, err)
	return history
}

func TestAFitMatchesItsLogAndPredictsAnotherNursery(t *testing.T) {
	t.Parallel()
	log := historyOf(t, heapsim.Config{Workload: lifetimesWorkload, Collector: "gencon", Options: smallHeap})
	result, err := Fit(t.Context(), log)
	require.NoError(t, err)
	assert.True(t, result.Completed)
	assert.InEpsilon(t, result.Real[0].Collections, result.Simulated[0].Collections, 0.05)
	assert.InEpsilon(t, result.Real[0].Moved(), result.Simulated[0].Moved(), 0.1)
	assert.InEpsilon(t, result.Real[0].Paused, result.Simulated[0].Paused, 0.1)

	model, err := result.Plan.Workload("model")
	require.NoError(t, err)
	larger := []string{"-Xms8m", "-Xmx8m", "-Xmn4m"}
	want := historyOf(t, heapsim.Config{Workload: lifetimesWorkload, Collector: "gencon", Options: larger}).Figures()
	got := historyOf(t, heapsim.Config{Loaded: model, Options: larger}).Figures()
	assert.InDelta(t, want.Collections, got.Collections, 1)
	assert.InEpsilon(t, want.Moved(), got.Moved(), 0.3)

	again, err := Fit(t.Context(), log)
	require.NoError(t, err)
	var first, second bytes.Buffer
	require.NoError(t, result.Plan.Write(&first))
	require.NoError(t, again.Plan.Write(&second))
	assert.Equal(t, first.String(), second.String())
}

func TestEachLogIsMatchedUnderItsOwnSettings(t *testing.T) {
	t.Parallel()
	flat := historyOf(t, heapsim.Config{Workload: lifetimesWorkload, Collector: "optthruput", Options: []string{"-Xms2m", "-Xmx2m"}})
	young := historyOf(t, heapsim.Config{Workload: lifetimesWorkload, Collector: "gencon", Options: smallHeap})
	result, err := Fit(t.Context(), flat, young)
	require.NoError(t, err)
	assert.Equal(t, "optthruput", result.Plan.Collector)
	for i := range result.Real {
		assert.InDelta(t, result.Real[i].Collections, result.Simulated[i].Collections, 3)
	}
}

func TestALogThatTellsTooLittleIsRefused(t *testing.T) {
	for collector, why := range map[string]string{
		"gencon": "too short", "metronome": "how much was allocated", "nogc": "how long objects live",
	} {
		_, err := Fit(t.Context(), historyOf(t, heapsim.Config{Workload: "lifetimes:total=4m", Collector: collector, Options: []string{"-Xms32m", "-Xmx32m"}}))
		var unfit *UnfitError
		require.ErrorAs(t, err, &unfit, collector)
		assert.Contains(t, unfit.Error(), why)
		assert.Equal(t, "gc.xml", unfit.Log)
	}
}

func TestOnlyAQueueIsEstimatedToBeOne(t *testing.T) {
	t.Parallel()
	for model, queued := range map[string]bool{"fixed": true, "exponential": false} {
		log := historyOf(t, heapsim.Config{
			Workload: "lifetimes:mean=1200k,size=256,total=64m,model=" + model, Collector: "gencon", Options: []string{"-Xms16m", "-Xmx16m", "-Xmn2m"},
		})
		assert.Equal(t, queued, estimate([]*History{log}).queued, model)
	}
}

func TestALogWhoseTimeBeginsAtACollectionHasNoEndlessPace(t *testing.T) {
	log := historyOf(t, heapsim.Config{Workload: lifetimesWorkload + ",rate=10m", Collector: "gencon", Options: smallHeap})
	began := log.collections[0].time
	for i := range log.collections {
		log.collections[i].time -= began
	}
	first := findPhases(log)[0]
	assert.InEpsilon(t, 10<<20, first.to/first.length.Seconds(), 0.2)
}

func TestAChangeOfPaceBeginsAPhase(t *testing.T) {
	garbage := []workloads.Item{{Size: 64}}
	plan := workloads.Plan{Threads: []workloads.ThreadGroup{{Phases: []workloads.Phase{
		{Allocate: 16 << 20, Pace: 100 << 20, Objects: garbage},
		{Allocate: 16 << 20, Pace: 1 << 20, Objects: garbage},
	}}}}
	workload, err := plan.Workload("two paces")
	require.NoError(t, err)
	phases := findPhases(historyOf(t, heapsim.Config{Loaded: workload, Collector: "gencon", Options: smallHeap}))
	pace := func(s span) float64 { return (s.to - s.from) / s.length.Seconds() }
	assert.InEpsilon(t, 100<<20, pace(phases[0]), 0.1)
	assert.InEpsilon(t, 1<<20, pace(phases[len(phases)-1]), 0.1)
	assert.InEpsilon(t, 16<<20, phases[0].to, 0.15)
}
