package heapsim_test

import (
	"bytes"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
	"github.com/heapsim/heapsim/vm"
)

// logOf runs with the heap verified, and returns the XML log.
func logOf(t *testing.T, c heapsim.Config) string {
	t.Helper()
	var text bytes.Buffer
	var log *verbose.Log
	c.Verify = true
	c.Subscribe = func(h *hooks.Hooks) { log = verbose.Attach(h, &text, verbose.Options{Format: verbose.XML}) }
	require.Equal(t, heapsim.Completed, run(t, c).Outcome)
	require.NoError(t, log.Close())
	return text.String()
}

func TestTableEntriesFollowTheirObjectsAndDieWithThem(t *testing.T) {
	program := func(main *vm.Thread) error {
		var kept []vm.Root
		for i := range 10 {
			text := main.Intern(strconv.Itoa(i))
			if i%3 == 0 {
				kept = append(kept, main.Hold(text))
			}
			locked := main.New(main.Layout().Object(0, 8))
			main.InflateMonitor(locked)
			main.InflateMonitor(locked)
			if i < 3 {
				main.Hold(locked)
			}
		}
		main.SystemGC()
		for i, root := range kept {
			again := main.Intern(strconv.Itoa(3 * i))
			assert.Equal(t, main.Get(root), again)
		}
		assert.EqualValues(t, 24, main.Size(main.Intern("1")), "a dead string is made again")
		return nil
	}
	for _, collector := range []string{"gencon", "optthruput", "optavgpause", "balanced", "semispace", "refcount"} {
		log := logOf(t, heapsim.Config{Collector: collector, Options: []string{"-Xmx8m", "-Xcompactexplicitgc"}, Program: program})
		for _, line := range []string{
			`<stringconstants candidates="10" cleared="6"  />`, `<object-monitors candidates="10" cleared="7"  />`,
			`<stringconstants candidates="4" cleared="0"  />`, `<object-monitors candidates="3" cleared="0"  />`,
		} {
			assert.Equal(t, 1, strings.Count(log, line), "%s: %s", collector, line)
		}
	}
}

func TestAScavengeEndsMonitorsAndLeavesStringsAlone(t *testing.T) {
	var scavenges []hooks.ReferenceStats
	run(t, heapsim.Config{
		Options: []string{"-Xmx8m"}, Verify: true,
		Subscribe: func(h *hooks.Hooks) {
			h.ScavengeEnd.Subscribe(func(e *hooks.ScavengeEnd) { scavenges = append(scavenges, e.Stats.References) })
		},
		Program: func(main *vm.Thread) error {
			dropped := main.Intern("dropped")
			address := main.Address(dropped)
			main.InflateMonitor(dropped)
			main.InflateMonitor(main.New(vm.Object(0, 16)))
			for len(scavenges) == 0 {
				main.New(vm.Object(0, 1024))
			}
			assert.Equal(t, address, main.Address(main.Intern("dropped")), "the string is in tenure")
			return nil
		},
	})
	assert.Equal(t, hooks.TableCounts{Candidates: 2, Cleared: 1}, scavenges[0].Monitors)
	assert.Zero(t, scavenges[0].Strings)
}

func TestStringsThatFillTenureNeedNoScavenge(t *testing.T) {
	log := logOf(t, heapsim.Config{Options: []string{"-Xmx2m", "-Xgc:noConcurrentMark"}, Program: func(main *vm.Thread) error {
		for i := range 4000 {
			main.Intern(strings.Repeat("x", 1000) + strconv.Itoa(i))
		}
		return nil
	}})
	assert.Regexp(t, `<af-start .* type="tenure" />`, log)
	assert.NotContains(t, log, `type="scavenge"`)
}

// The figures are those of the first collections of GCBench on a real VM.
func TestTheBootHeapIsWhatARealLogShows(t *testing.T) {
	log := logOf(t, heapsim.Config{BootHeap: true, Options: []string{"-Xms8m", "-Xmx8m"}, Program: func(main *vm.Thread) error {
		main.SystemGC()
		assert.True(t, main.PollReference().IsNull(), "the JDK's references are not the program's")
		return nil
	}})
	for _, line := range []string{
		`<references type="soft" candidates="8" cleared="0" enqueued="0"`,
		`<references type="weak" candidates="30" cleared="26" enqueued="26" />`,
		`<references type="weak" candidates="4" cleared="0" enqueued="0" />`,
		`<references type="phantom" candidates="2" cleared="0" enqueued="0" />`,
		`<stringconstants candidates="1138" cleared="0"  />`,
		`<object-monitors candidates="1" cleared="0"  />`,
		`classloadercandidates="4" classloadersunloaded="0" classesunloaded="0"`,
	} {
		assert.Contains(t, log, line)
	}
}

func TestTheBootHeapFitsSmallHeapsAndTraces(t *testing.T) {
	for _, collector := range heapsim.Collectors() {
		c := heapsim.Config{
			Collector: collector.Name, Options: []string{"-Xmx1m"}, BootHeap: true, Verify: true,
			Trace: "-", Stdin: strings.NewReader("a T1 O1 S40 N2\n+ T1 O1\n"),
		}
		if collector.Name == "metronome" { // each size of cell takes a region of its own
			assert.Equal(t, heapsim.OutOfMemory, run(t, c).Outcome)
			c.Options = []string{"-Xmx2m"}
		}
		result := run(t, c)
		assert.Equal(t, heapsim.Completed, result.Outcome, collector.Name)
		assert.InDelta(t, 0.4, float64(result.AllocatedBytes)/(1<<20), 0.03, collector.Name)
		assert.InDelta(t, 0.31, float64(result.LiveBytes)/(1<<20), 0.02, collector.Name)
	}
}
