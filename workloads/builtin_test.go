package workloads_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/workloads"
)

func TestGCBenchGivesThePublishedTotals(t *testing.T) {
	const array = 4000008
	o := machine{}.run(t, "gcbench")
	assert.EqualValues(t, 15333862+1, o.Allocated.Objects)
	assert.EqualValues(t, 490683584+array, o.Allocated.Bytes)
	assert.EqualValues(t, 131071+1, o.Live.Objects)
	for i, trees := range []int64{33824, 8256, 2052, 512, 128, 32, 8} {
		assert.Equal(t, trees, o.values[fmt.Sprintf("trees of depth %d built each way", 4+2*i)])
	}
}

func TestBinaryTreesGivesThePublishedChecks(t *testing.T) {
	o := machine{heap: mib, verify: true}.run(t, "binary-trees:depth=10")
	assert.Equal(t, []workloads.Value{
		{"nodes in the stretch tree", 4095},
		{"nodes in 1024 trees of depth 4", 31744},
		{"nodes in 256 trees of depth 6", 32512},
		{"nodes in 64 trees of depth 8", 32704},
		{"nodes in 16 trees of depth 10", 32752},
		{"nodes in the long-lived tree", 2047},
	}, o.Values)
	assert.EqualValues(t, 135854, o.Allocated.Objects)
	assert.EqualValues(t, 2047*24, o.Live.Bytes)
	assert.EqualValues(t, 14985902, machine{}.run(t, "binary-trees:depth=16").Allocated.Objects)
}

func TestGCOldKeepsItsTreesPerfect(t *testing.T) {
	const steps, nodes = 200, 76 * 16383
	o := machine{}.run(t, fmt.Sprintf("gcold:steps=%d", steps))
	assert.Equal(t, map[string]int64{"trees": 76, "nodes": nodes, "grafts": 4 * steps, "swaps": 3 * steps}, o.values)
	assert.EqualValues(t, 1+nodes+steps*(1250+1244), o.Allocated.Objects)
	assert.EqualValues(t, 8+76*4+nodes*24+800, o.Live.Bytes)
}

func TestSplayKeepsItsKeysInOrder(t *testing.T) {
	o := machine{}.run(t, "splay:runs=50")
	assert.EqualValues(t, 8000, o.values["keys in rising order"])
	assert.EqualValues(t, 1024000, o.Live.Objects)
	assert.EqualValues(t, 8000*(32+63*16+32*(48+56)), o.Live.Bytes)
	assert.Len(t, o.Latencies, 50)
}

func TestHyperAllocHoldsItsRateAndOccupancy(t *testing.T) {
	assert.EqualValues(t, 29127, machine{}.run(t, "hyperalloc:duration=1ms").values["items in each queue"])

	o := machine{}.run(t, "hyperalloc:live=8m,rate=200m,duration=1s,prune=1")
	assert.InEpsilon(t, 200*mib, o.values["bytes allocated per second"], 0.01)
	assert.InEpsilon(t, 4*mib, o.values["bytes in the store"], 0.01)
	assert.InEpsilon(t, 8*mib, o.Live.Bytes, 0.03)
	assert.InEpsilon(t, 4*mib/576/60, o.values["members replaced"], 0.25)
}

func TestLRULatencyCountsTheQueueThatAPauseBuilds(t *testing.T) {
	var pauses []time.Duration
	var start int64
	o := machine{subscribe: func(h *hooks.Hooks) {
		h.ExclusiveAccessAcquire.Subscribe(func(e *hooks.ExclusiveAccessAcquire) { start = e.Time })
		h.ExclusiveAccessRelease.Subscribe(func(e *hooks.ExclusiveAccessRelease) {
			pauses = append(pauses, time.Duration(e.Time-start))
		})
	}}.run(t, "lru:capacity=20000,requests=40000")
	require.Len(t, o.Latencies, 40000)
	assert.EqualValues(t, 20000, o.values["entries"])
	assert.EqualValues(t, 2+2*20000, o.Live.Objects)

	pause := int64(pauses[len(pauses)-1])
	slow := func(samples []int64) int {
		return len(slices.DeleteFunc(slices.Clone(samples), func(ns int64) bool { return ns < pause/2 }))
	}
	assert.GreaterOrEqual(t, slices.Min(o.Latencies), int64(100*time.Microsecond))
	assert.InEpsilon(t, pause, slices.Max(o.Latencies), 0.4)
	assert.Greater(t, slow(o.Latencies), 2*slow(o.ServiceTimes))
}

func TestLRUSaysThatItCannotHoldSoMuch(t *testing.T) {
	w, err := workloads.Parse("lru:live=20g", 0)
	require.NoError(t, err)
	assert.Equal(t, []string{"the cache holds 9.00 GiB, not 20.0 GiB, since it can have at most 16,777,216 entries"}, w.Notes)
}

func TestTheMeanLifetimeIsTheLiveSize(t *testing.T) {
	for keys, live := range map[string]float64{
		"model=fixed,mean=1m":          mib,
		"model=exponential,mean=1m":    mib,
		"model=weibull,mean=1m":        mib,
		"model=pareto,mean=1m,shape=3": mib,
		"model=mixture,mean=64k":       64 << 10,
		"model=decay,half-life=1m":     1.4427 * mib,
		"model=forever":                32 * mib,
	} {
		o := machine{}.run(t, "lifetimes:size=64,total=32m,"+keys)
		assert.InEpsilon(t, live, o.Live.Bytes, 0.08, keys)
		assert.EqualValues(t, 32*mib/64, o.Allocated.Objects)
	}
	assert.EqualValues(t, mib, machine{}.run(t, "lifetimes:model=fixed,mean=1m,total=4m").Live.Bytes)
}

func TestMixedHoldsItsLiveSizeAndRate(t *testing.T) {
	for _, threads := range []int{1, 4} {
		o := machine{}.run(t, fmt.Sprintf("mixed:live=2m,total=30m,old=0.3,mutation=0.5,rate=32m,threads=%d", threads))
		assert.InEpsilon(t, 2.2*mib, o.Live.Bytes, 0.1)
		assert.InEpsilon(t, 32*mib, o.Allocated.Bytes, 0.01)
		assert.InEpsilon(t, time.Second, o.Elapsed, 0.04)
	}
}

func TestTroublesShow(t *testing.T) {
	assert.InEpsilon(t, 2*mib, machine{}.run(t, "leak:live=2m").Live.Bytes, 0.12)
	assert.True(t, machine{heap: 2 * mib}.run(t, "leak").OutOfMemory)

	cache := machine{heap: 4 * mib}.run(t, "soft-cache:entries=1000,requests=5000")
	assert.False(t, cache.OutOfMemory)
	assert.Positive(t, cache.values["misses of a cleared value"])
	roomy := machine{heap: 32 * mib}.run(t, "soft-cache:entries=1000,requests=5000")
	assert.Zero(t, roomy.values["misses of a cleared value"])

	const churn = "class-churn:live=0,total=8m,class-lifetime=64k"
	assert.Greater(t, machine{}.run(t, churn+",leak=true").Live.Bytes, 5*machine{}.run(t, churn).Live.Bytes)

	backlog := func(cost string) int64 {
		o := machine{heap: 8 * mib}.run(t, "finalizer-backlog:live=256k,total=16m,finalize="+cost)
		return o.values["longest finalizer backlog"]
	}
	assert.Greater(t, backlog("20us"), 2*backlog("0"))
}

var smallRuns = map[string]string{
	"cycles":            "total=4m",
	"queue":             "wait=2m,total=4m",
	"demo":              "live=128k,total=2m",
	"gcbench":           "stretch=11,array=100",
	"binary-trees":      "depth=9",
	"gcold":             "live=700k,steps=4",
	"splay":             "keys=50,runs=10,depth=3",
	"hyperalloc":        "live=600k,duration=5ms,prune=1",
	"lru":               "capacity=300,requests=2000",
	"lifetimes":         "mean=128k,total=3m",
	"leak":              "live=256k,total=2m",
	"fragmenter":        "live=256k,total=4m,large=0.01",
	"class-churn":       "live=128k,total=2m,system-gc=1m,anonymous=1%",
	"soft-cache":        "entries=300,requests=2000",
	"finalizer-backlog": "live=128k,total=2m,resurrect=10%",
	"mixed": "live=128k,total=2m,threads=9,soft=1%,weak=1%,phantom=1%,finalizable=1%,loaders=1%," +
		"leak=1%,large=0.1%,large-size=9k,slots=1,system-gc=1m,heap-walk=1m,gc-check=1m,checkpoint=1m," +
		"idle=1m,compile=1m,critical=300k,spin=1m,sample=9k,softmx=2m",
}

// Under verification every allocation makes Refs stale, so this also finds any Ref kept too long.
func TestEveryWorkloadIsSoundAndRepeatable(t *testing.T) {
	for _, definition := range workloads.All() {
		t.Run(definition.Name, func(t *testing.T) {
			require.Contains(t, smallRuns, definition.Name)
			spec := definition.Name + ":" + smallRuns[definition.Name]
			first := machine{heap: 2 * mib, seed: 3, verify: true}.run(t, spec)
			assert.False(t, first.OutOfMemory)
			assert.Greater(t, first.Allocated.Bytes, uint64(mib))
			assert.Equal(t, first, machine{heap: 2 * mib, seed: 3}.run(t, spec))
		})
	}
	assert.NotEqual(t, machine{seed: 1}.run(t, "demo:live=64k"), machine{seed: 2}.run(t, "demo:live=64k"))
}

func TestDefaultsShrinkToFitTheHeap(t *testing.T) {
	w, err := workloads.Parse("", 4*mib)
	require.NoError(t, err)
	assert.Equal(t, "demo:live=1m", w.Name)
	assert.EqualValues(t, 4*mib, w.Heap)
	assert.Len(t, w.Notes, 1)

	for spec, pinned := range map[string]string{
		"": "demo:live=8m", "Demo: TOTAL = 1024KB , live=9M,": "demo:live=9m,total=1m", "gcbench": "gcbench",
	} {
		w, err = workloads.Parse(spec, 0)
		require.NoError(t, err)
		assert.Equal(t, pinned, w.Pinned)
		w, err = workloads.Parse(pinned, mib)
		require.NoError(t, err)
		assert.Equal(t, pinned, w.Name)
		assert.Empty(t, w.Notes)
	}
}

func TestWithinFitsACopyAsParseDoes(t *testing.T) {
	shown := func(w *workloads.Workload) []any {
		return []any{w.Name, w.Pinned, w.Heap, w.Notes, w.Inputs, w.Collector, w.Options, w.Seed, w.CPUs}
	}
	shrinkable := writeFile(t, "w.yaml", "version: 1\nworkload: demo:total=1m")
	for _, spec := range []string{"demo:total=1m", "demo:live=2m,total=1m", "binary-trees:depth=8", shrinkable} {
		whole, err := workloads.Parse(spec, 0)
		require.NoError(t, err)
		before := shown(whole)
		for _, maxHeap := range []uint64{0, 4 * mib, 1024 * mib} {
			want, err := workloads.Parse(spec, maxHeap)
			require.NoError(t, err)
			got, err := whole.Within(maxHeap)
			require.NoError(t, err)
			assert.Equal(t, shown(want), shown(got))
			assert.Equal(t, machine{heap: 32 * mib}.mustRun(t, want), machine{heap: 32 * mib}.mustRun(t, got))

			again, err := got.Within(2048 * mib)
			require.NoError(t, err)
			assert.Equal(t, shown(want), shown(again), "nothing grows back")
		}
		assert.Equal(t, before, shown(whole))
	}
}

func TestWithinKeepsWhatTheCallerSet(t *testing.T) {
	w, err := workloads.Parse("demo", 0)
	require.NoError(t, err)
	w.Options = []string{"-Xloa"}
	w.Memory = 512 * mib
	fitted, err := w.Within(4 * mib)
	require.NoError(t, err)
	assert.Equal(t, w.Memory, fitted.Memory)
	assert.Equal(t, []string{"-Xloa"}, fitted.Options)
	fitted.Options[0] = "-Xnoloa"
	assert.Equal(t, []string{"-Xloa"}, w.Options)
}

func TestWithKeys(t *testing.T) {
	for _, c := range []struct{ spec, keys, want, problem string }{
		{spec: "", want: "demo:live=8m"},
		{spec: "Demo: LIVE = 1M, total=2m", keys: "Live=2048k old=5%", want: "demo:live=2m,total=2m,old=0.05"},
		{spec: "mixed:max-size=80", keys: "size=40", want: "mixed:size=40,max-size=80,live=4m"},
		{spec: "app.yaml", want: "app.yaml"},
		{spec: "examples/server.yaml:seed=2,cpus=2", keys: "Seed=3", want: "examples/server.yaml:cpus=2,Seed=3"},
		{spec: "examples/server.yaml", keys: "live=1m", problem: `server.yaml: live=1m: unknown key "live"`},
		{spec: "gcbenc", problem: "did you mean gcbench?"},
		{spec: "demo", keys: "lve=1m", problem: `demo: unknown key "lve"; did you mean live?`},
		{spec: "demo", keys: "live=1m live=2m", problem: `"live" is given twice`},
		{spec: "demo:live=1m", keys: "live", problem: "not of the form key=value"},
	} {
		got, err := workloads.WithKeys(c.spec, strings.Fields(c.keys)...)
		assert.Equal(t, c.want, got)
		if c.problem == "" {
			assert.NoError(t, err)
			continue
		}
		var input *workloads.InputError
		assert.ErrorAs(t, err, &input)
		assert.ErrorContains(t, err, c.problem)
	}
}

func TestASoftLimitMustFitTheHeap(t *testing.T) {
	w, err := workloads.Parse("mixed:softmx=100m", 0)
	require.NoError(t, err)
	assert.EqualValues(t, 100*mib, w.Heap)
	for _, spec := range []string{"mixed:softmx=100m", "examples/java-layer.yaml"} {
		_, err = workloads.Parse(spec, 8*mib)
		assert.ErrorContains(t, err, "is above the maximum heap of 8.00 MiB")

		w, err = workloads.Parse(spec, 0)
		require.NoError(t, err)
		_, err = w.Within(8 * mib)
		assert.ErrorContains(t, err, "is above the maximum heap of 8.00 MiB")
	}
}

func TestBadKeysAreRefused(t *testing.T) {
	for spec, want := range map[string]string{
		"gcbenc":                         "did you mean gcbench?",
		"binary-trees:dept=4":            `binary-trees: unknown key "dept"; did you mean depth?`,
		"binary-trees:depth=99":          "depth: 99 is outside the range 0 to 30",
		"binary-trees:depth=-1":          "outside the range",
		"binary-trees:depth=1.5":         "not a whole number",
		"binary-trees:depth=":            "not a whole number",
		"binary-trees:18":                "not of the form key=value",
		"binary-trees:depth=4,depth=5":   "given twice",
		"lifetimes:model=wibull":         "did you mean weibull?",
		"lifetimes:model=pareto,shape=1": "no mean",
		"lifetimes:shape=2":              "only the weibull and pareto",
		"lifetimes:mean=lots":            "not a size",
		"mixed:old=NaN":                  "not a number",
		"mixed:old=101%":                 "outside the range 0 to 1",
		"mixed:size=16,slots=4":          "slots: 4 is outside the range 0 to 3",
		"mixed:idle-time=5":              "not a time",
		"splay:live=1m,keys=5":           "give either",
		"class-churn:leak=maybe":         "neither true nor false",
		"missing.yaml":                   "missing.yaml: ",
	} {
		_, err := workloads.Parse(spec, 0)
		var input *workloads.InputError
		assert.ErrorAs(t, err, &input, spec)
		assert.ErrorContains(t, err, want, spec)
	}
}

func TestEveryKeyTakesItsDefaultAndIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../docs/workloads.md")
	require.NoError(t, err)
	for _, definition := range workloads.All() {
		_, section, _ := strings.Cut(string(page), "\n### "+definition.Name+"\n")
		section, _, _ = strings.Cut(section, "\n#")
		for _, key := range definition.Keys {
			assert.Contains(t, section, "`"+key.Name+"`", definition.Name)
			if key.Name != "shape" { // the default model has none
				_, err := workloads.Parse(fmt.Sprintf("%s:%s=%s", definition.Name, key.Name, key.Default), 0)
				assert.NoError(t, err)
			}
		}
	}
}

func FuzzParseBuiltin(f *testing.F) {
	for name, keys := range smallRuns {
		f.Add(name+":"+keys, uint64(mib))
	}
	f.Fuzz(func(t *testing.T, spec string, maxHeap uint64) {
		if w, err := workloads.ParseBuiltin(spec, maxHeap); err == nil {
			again, err := workloads.ParseBuiltin(w.Pinned, 0)
			require.NoError(t, err)
			assert.Equal(t, again.Name, again.Pinned)
			assert.Positive(t, w.Heap)
		}
	})
}
