package hooks_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
)

func TestEachInterfaceIsNumberedFromOne(t *testing.T) {
	counts := map[string]int{}
	for _, info := range hooks.Catalogue() {
		counts[info.Interface]++
		assert.Equal(t, counts[info.Interface], info.Number, info.Name)
	}
	assert.Equal(t, map[string]int{"j9mm": 3, "omrmm": 16, "omrmmprivate": 85}, counts)
}

func TestEveryHookCanBeFoundMadeAndHeard(t *testing.T) {
	h := hooks.New()
	var heard hooks.Event
	h.SubscribeAll(func(e hooks.Event) { heard = e })
	for _, info := range hooks.Catalogue() {
		for _, name := range []string{info.Name, info.Short, info.GoName} {
			id, ok := hooks.Lookup(name)
			assert.True(t, ok, name)
			assert.Equal(t, info.ID, id, name)
		}
		e := info.ID.New()
		h.Dispatch(e)
		assert.Same(t, e, heard)
		assert.Equal(t, info.ID, e.ID())
		assert.Equal(t, `0s "" `+info.Short, e.String())
		if info.Closes != "" {
			start, ok := hooks.Lookup(info.Closes)
			assert.True(t, ok, info.Closes)
			assert.Equal(t, start.Info().Policies, info.Policies, info.Name)
		}
	}
	assert.Nil(t, hooks.ID(hooks.Count).New())
}

func TestMatch(t *testing.T) {
	scavenge := []hooks.ID{hooks.IDScavengeStart, hooks.IDScavengeEnd}
	for _, patterns := range [][]string{
		{"scavenge_*"}, {"J9HOOK_MM_PRIVATE_SCAVENGE_*"}, {"private_scavenge_end", " ScavengeStart "},
		{"SCAVENGE_END", "scavenge_*"},
	} {
		got, err := hooks.Match(patterns...)
		assert.NoError(t, err)
		assert.Equal(t, scavenge, got, patterns)
	}
	all, err := hooks.Match("All")
	require.NoError(t, err)
	assert.Len(t, all, 104)

	for _, pattern := range []string{"scavange_end", "[", ""} {
		_, err := hooks.New().SubscribeNamed(func(hooks.Event) {}, "mark_end", pattern)
		assert.EqualError(t, err, fmt.Sprintf("no hook matches %q", pattern))
	}
}

func TestJSONUsesUpstreamsNamesAndNumbers(t *testing.T) {
	for want, e := range map[string]hooks.Event{
		`{"currentThread":1,"subSpace":2,"cacheBase":"0x1f40","cacheTop":"0x0"}`: &hooks.CacheRefreshed{
			CurrentThread: 1, SubSpace: hooks.SubSpaceNew, CacheBase: 0x1f40,
		},
		`{"omrVM":1,"value":1}`: &hooks.ScavengerBackOut{OMRVM: 1, Value: true},
		`{"omrVM":1,"value":0}`: &hooks.ScavengerBackOut{OMRVM: 1},
	} {
		got, err := json.Marshal(e)
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
		back := e.ID().New()
		require.NoError(t, json.Unmarshal(got, back))
		assert.Equal(t, e, back)
	}
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"cacheBase":"1f40"}`), &hooks.CacheRefreshed{}), "not an address")
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"value":2}`), &hooks.ScavengerBackOut{}), "not a flag")
}

func TestStringShowsWhatIsNotZeroOnOneLine(t *testing.T) {
	stamp := hooks.Stamp{Time: 1_500_000, Thread: "a\nb"}
	for want, e := range map[string]hooks.Event{
		`1.5ms "a\nb" HEAP_RESIZE resizeType="contract" amount=4096 reason="satisfy softmx"`: &hooks.HeapResize{
			Stamp: stamp, EventID: 33, ResizeType: hooks.ResizeContract, Amount: 4096, Reason: hooks.ContractSoftMx,
		},
		`1.5ms "a\nb" GC_CYCLE_END commonData={tenureFreeBytes=8 loaEnabled=true} cycleType="scavenge (failed)"`: &hooks.GCCycleEnd{
			Stamp: stamp, CommonData: hooks.CommonData{TenureFreeBytes: 8, LOAEnabled: true},
			CycleType: hooks.CycleScavenge | hooks.CycleFailed,
		},
		`1.5ms "a\nb" NON_TLH_ALLOCATION objectPtr=0xff`:  &hooks.NonTLHAllocation{Stamp: stamp, ObjectPtr: 255},
		`1.5ms "a\nb" PERCOLATE_COLLECT reason="unknown"`: &hooks.PercolateCollect{Stamp: stamp, Reason: 99},
	} {
		assert.Equal(t, want, e.String())
	}
}

func TestGCCodeFlags(t *testing.T) {
	want := []string{"", "E", "EA", "EA", "EAO", "AO", "P", "AOP", "AO", "P", "P", "P", "EA", "", "EA"}
	for number, flags := range want {
		code, got := hooks.GCCode(number), ""
		for i, set := range []bool{code.Explicit(), code.Aggressive(), code.ClearsSoft(), code.Percolate()} {
			if set {
				got += "EAOP"[i : i+1]
			}
		}
		assert.Equal(t, flags, got, "code %d", number)
	}
}

func Example() {
	h := hooks.New()
	h.PercolateCollect.Subscribe(func(e *hooks.PercolateCollect) { fmt.Println(e.Reason) })

	// In a run the collector does the firing.
	h.PercolateCollect.Fire(hooks.PercolateCollect{Reason: hooks.PercolateFailedTenure})
	// Output: failed tenure threshold reached
}
