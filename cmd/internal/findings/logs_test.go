package findings_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/findings"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/hooktest"
)

// These tests go through the logs, which tell less than the events that rules_test.go makes up.

func TestALogTellsHowLongUnloadingTook(t *testing.T) {
	config := heapsim.Config{Scenario: "class-unloading"}
	var total, longest time.Duration
	for _, e := range hooktest.All[hooks.ClassUnloadingEnd](hooktest.Record(t, config).Events) {
		took := time.Duration(e.Duration).Truncate(time.Microsecond)
		total += took
		longest = max(longest, took)
	}
	require.Positive(t, longest)

	run := simulate(t, config)
	for _, found := range [][]findings.Finding{run.current, run.old} {
		figures := find(found, "class-unloading").Figures
		assert.EqualValues(t, total, figures["unloadingNs"])
		assert.EqualValues(t, longest, figures["longestNs"])
	}
}

func TestBothFormatsShowTheSameSlowSafepoints(t *testing.T) {
	for _, policy := range []string{"gencon", "balanced"} {
		run := simulate(t, heapsim.Config{Scenario: "slow-safepoint", Collector: policy})
		figures := find(run.current, "slow-safepoint").Figures
		assert.Positive(t, figures["pauses"], policy)
		assert.Equal(t, figures, find(run.old, "slow-safepoint").Figures, policy)
	}
}

func TestAVMThatBelievesInMoreCPUsIsShortOfThem(t *testing.T) {
	run := simulate(t, heapsim.Config{Scenario: "scavenge", CPUs: 2, Options: []string{"-XX:ActiveProcessorCount=16"}})
	assert.Contains(t, find(run.current, "cpu-shortage").Summary, "on 2 CPUs")
}
