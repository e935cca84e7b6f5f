package setup_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
)

func TestOfUpstreamsPoliciesOnlyGenconCollectsWhenIdle(t *testing.T) {
	for collector, collects := range map[string]bool{
		"gencon": true, "semispace": true, "optthruput": false, "optavgpause": false, "balanced": false, "metronome": false,
	} {
		sim, err := heapsim.Prepare(heapsim.Config{
			Collector: collector, Workload: "mixed:threads=1,live=64k,total=400k,idle=300k",
			Options: []string{"-Xmx16m", "-XX:+IdleTuningGcOnIdle"},
		})
		require.NoError(t, err)
		collected := false
		sim.Hooks.GCCycleStart.Subscribe(func(*hooks.GCCycleStart) { collected = true })
		_, err = sim.Run(t.Context())
		require.NoError(t, err)
		assert.Equal(t, collects, collected, collector)
		assert.Equal(t, !collects, strings.Contains(strings.Join(sim.Warnings, ""), "only gencon collects"), collector)
	}
}

func TestTheOldFormatToTheHookRunsWithAWarning(t *testing.T) {
	for format, warnings := range map[string]int{"default": 0, "deprecated": 1} {
		sim, err := heapsim.Prepare(heapsim.Config{Options: []string{"-Xverbosegclog:hook", "-Xgc:verboseFormat=" + format}})
		require.NoError(t, err)
		assert.Len(t, sim.Warnings, warnings, format)
		assert.True(t, sim.Logging.ToHook())
	}
}
