package heapsim_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
)

var collectingPolicies = []string{"gencon", "optthruput", "optavgpause", "balanced", "metronome"}

func runToEnd(t *testing.T, c heapsim.Config, line string) heapsim.Result {
	t.Helper()
	result := run(t, withLine(t, c, line))
	require.Equal(t, heapsim.Completed, result.Outcome)
	return result
}

// A small scale stands in for none, which would take ten times as long.
func TestTheFiguresOfARunDoNotDependOnItsScale(t *testing.T) {
	path := workloadFile(t, `
options: -Xms256m -Xmx256m -Xgc:scvTenureAge=2,scvNoAdaptiveTenure
threads:
  count: 4
  phases:
    - {allocate: 40m, objects: {size: 24, max-size: 88, cluster: 3, lifetime: 2g}}
    - duration: 8s
      pace: 100m
      mutation: 0.02
      objects:
        - {weight: 98, size: 24, max-size: 88, cluster: 3}
        - {weight: 2, size: 24, max-size: 88, cluster: 3, lifetime: 2g}`)
	for _, policy := range collectingPolicies {
		figures := func(scale string) map[string]float64 {
			var traced uint64
			r := runToEnd(t, heapsim.Config{Workload: path, Collector: policy, Subscribe: func(h *hooks.Hooks) {
				h.MarkEnd.Subscribe(func(e *hooks.MarkEnd) { traced += e.LiveBytes })
				h.ScavengeEnd.Subscribe(func(e *hooks.ScavengeEnd) { traced += e.Stats.Flipped.Objects })
				h.CopyForwardEnd.Subscribe(func(e *hooks.CopyForwardEnd) { traced += e.CopyForwardStats.Eden.Objects })
			}}, "-scale "+scale)
			return map[string]float64{
				"allocated objects": float64(r.AllocatedObjects), "allocated bytes": float64(r.AllocatedBytes),
				"live objects": float64(r.LiveObjects), "live bytes": float64(r.LiveBytes),
				"collections": float64(r.Scavenges + r.Partials + r.Globals), "traced": float64(traced),
				"paused": float64(r.PausedNs), "the program's CPU time": float64(r.CPU.Application),
			}
		}
		fine, coarse := figures("12"), figures("64")
		for name := range fine {
			assert.InEpsilon(t, fine[name], coarse[name], 0.08, "%s: %s", policy, name)
		}
	}
}

// Large arrays and the Java layer stand for fewer objects than small ones do, in the same heap.
func TestAScaledRunOfEveryKindOfItemIsSoundAndCountsRight(t *testing.T) {
	path := workloadFile(t, `
scale: 32
options: -Xms64m -Xmx64m
threads:
  count: 3
  phases:
    - allocate: 160m
      mutation: 0.1
      objects:
        - {weight: 20000, size: 64, cluster: 4, slots: 1, lifetime: 8m}
        - {weight: 100, size: 4k, lifetime: 8m}
        - {weight: 2, size: 256k, lifetime: 8m}
        - {weight: 20, type: weak, lifetime: 8m}
        - {weight: 2, type: class-loader, lifetime: 8m}`)
	const bytesPerObject = (20000*256 + 100<<12 + 2<<18) / (20000*4 + 150.0)
	for _, policy := range append(collectingPolicies, "gencon -Xgc:concurrentScavenge", "optavgpause -Xnocompressedrefs") {
		r := runToEnd(t, heapsim.Config{Workload: path}, "-verify -boot-heap -collector "+policy)
		assert.InEpsilon(t, bytesPerObject, float64(r.AllocatedBytes)/float64(r.AllocatedObjects), 0.05, policy)
		assert.InEpsilon(t, 9<<20, r.LiveBytes, 0.2, policy)
		assert.NotZero(t, r.Pauses, policy)
	}
}

func TestAScaledScavengeCanFillSurvivorSpace(t *testing.T) {
	r := runToEnd(t, heapsim.Config{}, "-workload fragmenter -Xmx64m -Xmn1m -Xgc:concurrentScavenge -scale 32 -stop-after 300ms")
	assert.NotZero(t, r.TenuredBytes)
}

func TestWhatCannotBeScaledIsRefused(t *testing.T) {
	file := workloadFile(t, "workload: gcbench\nscale: 8")
	for want, line := range map[string]string{
		`^-scale: this program cannot be scaled: .* mixed`:      "-scale 8 -workload binary-trees",
		`^-scale: this program cannot be scaled`:                "-scale 8 -trace docs/lessons/cycle.trace",
		`^-scale: the collector refcount cannot be scaled`:      "-scale 8 -collector refcount",
		`w.yaml: line 3: scale: this program cannot .*-scale 1`: "",
	} {
		c := withLine(t, heapsim.Config{}, line)
		if line == "" {
			c.Workload = file
		}
		_, err := heapsim.Prepare(c)
		var usage *heapsim.UsageError
		require.ErrorAs(t, err, &usage, line)
		assert.Regexp(t, want, err.Error())
	}
	_, err := heapsim.Prepare(heapsim.Config{Workload: file, Scale: 1})
	assert.NoError(t, err)
}

func TestAScaleTooCoarseForTheHeapIsLowered(t *testing.T) {
	const line = "-workload mixed:total=16m -Xmx32m -scale "
	lowered, asked := runToEnd(t, heapsim.Config{}, line+"1000"), runToEnd(t, heapsim.Config{}, line+"16")
	assert.Equal(t, asked.Summary, lowered.Summary)
	assert.Contains(t, strings.Join(lowered.Warnings, "\n"), "a scale of 16, not 1000")
}
