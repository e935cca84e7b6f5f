package setup_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/optionsamples"
	"github.com/heapsim/heapsim/internal/setup"
)

var randomRuns = flag.Int("runs", 80, "how many random sets of options to try")

// spellings returns each option of the manual with values from the edges and the middle of its range.
func spellings() (options [][]string) {
	sizes := strings.Fields("0 1 1000 64k 512k 1m 1500k 2m 4m 16m 1024t")
	for _, option := range optionsamples.Of(setup.Table(), sizes) {
		options = append(options, slices.Concat(option.WithValues(), option.Opposites))
	}
	return options
}

func TestEveryOptionHasAnEffectUnderSomeCollector(t *testing.T) {
	needs := map[string][]string{
		"-Xgc:concurrentScavengeBackground=1": {"-Xgc:concurrentScavenge"},
		"-Xgc:concurrentScavengeSlack=0":      {"-Xgc:concurrentScavenge"},
		"-XXgc:gcOnIdleCompactThreshold=0":    {"-container"},
		"-XX:IdleTuningMinFreeHeapOnIdle=0":   {"-container"},
		"-XX:+UseContainerSupport":            {"-container"},
		"-XX:IdleTuningMinIdleWaitTime=0":     {"-container"},
		"-XX:+IdleTuningCompactOnIdle":        {"-container"},
	}
	for _, forms := range spellings() {
		effective := slices.ContainsFunc(forms, func(option string) bool {
			return slices.ContainsFunc(heapsim.Collectors(), func(c heapsim.Collector) bool {
				config, err := heapsim.Config{Collector: c.Name, Workload: "gcbench"}.With(append(needs[forms[0]], option)...)
				require.NoError(t, err)
				sim, err := heapsim.Prepare(config)
				return err == nil && len(sim.Warnings) == 0
			})
		})
		assert.True(t, effective, "nothing reads %s", forms[0])
	}
}

func pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

func randomConfig(seed uint64, options [][]string) heapsim.Config {
	r := rand.New(rand.NewPCG(seed, 0))
	workload := fmt.Sprintf("mixed:total=8m,live=%s,threads=%d", pick(r, "64k", "512k", "1m", "3m"), pick(r, 1, 1, 2, 7))
	for _, keys := range []string{
		"large=0.2,large-size=200k", "leak=0.3", "mutation=0.5", "soft=0.02,weak=0.02,phantom=0.02", "finalizable=0.02,resurrect=0.3",
		"system-gc=2m", "heap-walk=3m", "critical=1m", "checkpoint=3m", "idle=3m", "sample=64k",
	} {
		if r.IntN(5) == 0 {
			workload += "," + keys
		}
	}
	c := heapsim.Config{
		Collector: pick(r, heapsim.Collectors()...).Name, Workload: workload, Seed: seed, Verify: true,
		CPUs: pick(r, 0, 1, 2, 16), GCSpeed: pick(r, 0, 0, 0, 0.1, 100), UpstreamOnly: r.IntN(8) == 0,
		Options: []string{pick(r, "-Xmx1m", "-Xmx2m", "-Xmx4m", "-Xmx8m", "-Xmx16m")},
	}
	for range r.IntN(12) {
		trial := c
		trial.Options = append(slices.Clone(c.Options), pick(r, pick(r, options...)...))
		if _, err := heapsim.Prepare(trial); err == nil {
			c = trial
		}
	}
	return c
}

// Whatever is accepted must run to its end in order, or run out of memory. Try more with -runs.
func TestRandomOptionsRunInOrder(t *testing.T) {
	const hung = 2 * time.Minute
	options := spellings()
	for seed := range uint64(*randomRuns) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			c := randomConfig(seed, options)
			sim, err := heapsim.Prepare(c)
			if _, refused := errors.AsType[*heapsim.UsageError](err); refused && len(c.Options) == 1 {
				return // the heap is too small for this collector
			}
			require.NoError(t, err)
			ctx, cancel := context.WithTimeout(t.Context(), hung)
			defer cancel()
			command := c.CommandLine() + " -verify"
			assert.NotPanics(t, func() { _, err = sim.Run(ctx) }, command)
			assert.NoError(t, err, command)
		})
	}
}
