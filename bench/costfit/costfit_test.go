package main

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/price"
	"github.com/heapsim/heapsim/verbose"
	"github.com/heapsim/heapsim/vm"
)

func TestTheFitFindsTheConstantsBehindNoisyTimes(t *testing.T) {
	names := []string{"MarkFixed", "MarkObject", "CacheMiss", contentionName}
	truth := &model{names: names, picoseconds: []float64{300e6, 90e3, 50e3, 0}, contention: 0.2}
	random := rand.New(rand.NewPCG(1, 2))
	var equations []equation
	for i := range 400 {
		s := sampler{threads: float64(int(1) << (i % 4))}
		objects := tracedIn(0, 100<<random.IntN(12), 0)
		s.addTrace("mark", 1, random.Float64(), price.Mark, objects, func(c *vm.Costs) vm.Cost { return c.MarkFixed })
		e := newEquation(s.samples[0], "", 1, names)
		e.realMs = truth.predictMs(&e) * (0.9 + 0.2*random.Float64())
		equations = append(equations, e)
	}
	m, err := fit(equations, names)
	require.NoError(t, err)
	assert.InEpsilonSlice(t, truth.picoseconds[:3], m.picoseconds[:3], 0.05)
	assert.InEpsilon(t, truth.contention, m.contention, 0.05)
}

// The fit is worth something only if it prices a log's counts as the collectors price their work.
func TestTheDefaultCostsExplainTheSimulatorsOwnLogs(t *testing.T) {
	names := fittedNames()
	defaults := vm.DefaultCosts()
	m := &model{names: names}
	for _, name := range names {
		m.picoseconds = append(m.picoseconds, float64(*constant(&defaults, name)))
	}
	for collector, phases := range map[string][]string{
		"gencon": {"scavenge", "fixed work"}, "optthruput": {"mark", "sweep", "compaction"}, "balanced": {"copy-forward", "fixed work"},
	} {
		args := []string{"-collector=" + collector, "-workload=mixed:threads=1,live=4m,total=120m", "-Xms24m", "-Xmx24m", "-Xgcthreads1", "-Xcompactgc"}
		twin, err := runTwin(args)
		require.NoError(t, err)
		ratios := map[string]float64{}
		for _, s := range seriesOf(run{}, samplesOf(simulatedLog(t, args), twin), names) {
			ratios[s.phase] = s.ratio(m)
		}
		for _, phase := range phases {
			assert.InDelta(t, 1, ratios[phase], 0.15, "%s under %s", phase, collector)
		}
	}
}

func simulatedLog(t *testing.T, args []string) *element {
	config, err := heapsim.Config{BootHeap: true}.With(args...)
	require.NoError(t, err)
	var text strings.Builder
	var writer *verbose.Log
	config.Subscribe = func(h *hooks.Hooks) { writer = verbose.Attach(h, &text, verbose.Options{Format: verbose.XML}) }
	_, err = heapsim.Run(t.Context(), config)
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	log, err := parseLog(strings.NewReader(text.String()))
	require.NoError(t, err)
	return log
}

func TestDriftNamesTheConstant(t *testing.T) {
	fitted := vm.DefaultCosts()
	require.NoError(t, checkDrift(vm.DefaultCosts(), fitted, fittedNames()))
	fitted.CacheMiss *= 2
	assert.ErrorContains(t, checkDrift(vm.DefaultCosts(), fitted, fittedNames()), "CacheMiss")
}
