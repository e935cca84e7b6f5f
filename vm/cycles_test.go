package vm_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/collectors/collectortest"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/verbose"
	"github.com/heapsim/heapsim/vm"
)

// underGenerational has a nursery of two halves of 256 KiB each.
func underGenerational() heapsim.Config {
	return heapsim.Config{
		Collector: "generational", Options: []string{"-Xmx4m"}, Verify: true, KeepPauses: true,
		Collectors: []heapsim.Collector{{
			Name: "generational",
			New:  func(*heapsim.Setup) (vm.Collector, error) { return &generational{}, nil },
		}},
	}
}

// runLogged runs a program under the generational collector, and returns its log in each format.
func runLogged(t *testing.T, program func(*vm.Thread)) (heapsim.Result, map[verbose.Format]string) {
	t.Helper()
	config := underGenerational()
	config.Program = func(main *vm.Thread) error {
		program(main)
		return nil
	}
	written := map[verbose.Format]*strings.Builder{verbose.XML: {}, verbose.Old: {}, verbose.Text: {}}
	var logs []*verbose.Log
	config.Subscribe = func(h *hooks.Hooks) {
		for format, w := range written {
			logs = append(logs, verbose.Attach(h, w, verbose.Options{Format: format}))
		}
	}
	result, err := heapsim.Run(t.Context(), config)
	require.NoError(t, err)
	require.Equal(t, heapsim.Completed, result.Outcome)
	for _, log := range logs {
		require.NoError(t, log.Close())
	}
	texts := map[verbose.Format]string{}
	for format, w := range written {
		texts[format] = w.String()
	}
	return result, texts
}

func TestAGenerationalCollectorPassesTheRandomPrograms(t *testing.T) {
	collectortest.Check(t, underGenerational())
}

func TestAGenerationalCollectorNeedsItsWriteBarrier(t *testing.T) {
	config := underGenerational()
	config.BreakBarrier = vm.RememberedSetBarrier
	_, err := collectortest.Try(t.Context(), config, collectortest.Program{Seed: 1, Plain: true})
	var lost *vm.LostObjectError
	assert.ErrorAs(t, err, &lost)
}

func TestYoungCyclesShowInTheSummaryAndTheLogs(t *testing.T) {
	const kept, keptBytes = 100, 3200
	result, logs := runLogged(t, func(t *vm.Thread) {
		for range kept {
			t.Hold(t.New(cell))
		}
		churn(t, 28_000) // three and a half times what allocate space holds
		t.RequestGC(hooks.GCSystemGC)
	})

	// The first scavenge copies what is kept, the second tenures it, and the third finds nothing.
	assert.EqualValues(t, 3, result.Scavenges)
	assert.EqualValues(t, 1, result.Globals)
	assert.EqualValues(t, keptBytes, result.CopiedBytes)
	assert.EqualValues(t, keptBytes, result.TenuredBytes)
	var kinds []stats.Kind
	for _, pause := range result.Stats.Pauses {
		kinds = append(kinds, pause.Kind)
		assert.EqualValues(t, keptBytes, pause.After.Used, "survivor space does not count as used")
	}
	assert.Equal(t, []stats.Kind{stats.KindScavenge, stats.KindScavenge, stats.KindScavenge, stats.KindGlobal}, kinds)

	for _, want := range []struct {
		format verbose.Format
		text   string
		times  int
	}{
		{verbose.XML, `type="scavenge" timems=`, 3},
		{verbose.XML, `<memory-copied type="nursery" objects="100" bytes="3200"`, 1},
		{verbose.XML, `<memory-copied type="tenure" objects="100" bytes="3200"`, 1},
		{verbose.Old, `<gc type="scavenger"`, 3},
		{verbose.Old, `<flipped objectcount="100" bytes="3200" />`, 1},
		{verbose.Old, `<tenured objectcount="100" bytes="3200" />`, 1},
		{verbose.Old, `<gc type="scavenger" id="3" totalid="3"`, 1},
		{verbose.Old, `<gc type="global" id="1" totalid="4"`, 1},
		{verbose.Text, " scavenge ", 3},
		{verbose.Text, ", tenured ", 1},
	} {
		times := strings.Count(logs[want.format], want.text)
		assert.Equal(t, want.times, times, "%s in the %v log", want.text, want.format)
	}
}

func TestAYoungCycleCanBackOut(t *testing.T) {
	result, logs := runLogged(t, func(t *vm.Thread) {
		t.New(vm.Array(0, 1400<<10)) // dead, but it leaves tenure too little room for a scavenge
		churn(t, 10_000)
	})
	assert.EqualValues(t, 1, result.Scavenges)
	assert.EqualValues(t, 1, result.Globals)
	assert.Contains(t, logs[verbose.XML], "aborted collection")
	assert.Contains(t, logs[verbose.Old], "aborted collection")
	assert.Contains(t, logs[verbose.Text], "scavenge backed out")
}
