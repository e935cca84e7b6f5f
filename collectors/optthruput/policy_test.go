package optthruput_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// globalHappenings runs config, and lists the reasons that the global collector's events gave.
func globalHappenings(t *testing.T, config heapsim.Config) (seen []string) {
	t.Helper()
	note := func(format string, args ...any) { seen = append(seen, fmt.Sprintf(format, args...)) }
	config.Observer.Decision = func(d vm.Decision) {
		assert.NotContains(t, d.String(), "{", "a number is missing")
		assert.True(t, strings.HasSuffix(d.String(), "."), "%q is no sentence", d)
	}
	config.Subscribe = func(h *hooks.Hooks) {
		h.CompactEnd.Subscribe(func(e *hooks.CompactEnd) { note("%v, %v", e.CompactStats.Reason, e.CompactStats.Prevented) })
		h.HeapResize.Subscribe(func(e *hooks.HeapResize) { note("%v: %s", e.ResizeType, e.Reason.Text(e.ResizeType)) })
		h.ConcurrentAborted.Subscribe(func(e *hooks.ConcurrentAborted) { note("aborted: %v", e.Reason) })
		h.ConcurrentHalted.Subscribe(func(e *hooks.ConcurrentHalted) { note("halted, overflow %v", bool(e.WorkStackOverflowOccured)) })
		h.ConcurrentCollectionStart.Subscribe(func(e *hooks.ConcurrentCollectionStart) {
			note("finished, overflow %v, mostly helped %v", bool(e.WorkStackOverflowOccured), e.TracedByHelpers > e.TracedByMutators)
		})
		h.ConcurrentCollectionCardCleaningEnd.Subscribe(func(e *hooks.ConcurrentCollectionCardCleaningEnd) {
			note("cards cleaned, overflow %v", e.WorkStackOverflowCount > 0)
		})
		h.GlobalGCEnd.Subscribe(func(e *hooks.GlobalGCEnd) { note("global, overflow %v", bool(e.WorkStackOverflowOccured)) })
		h.ExcessiveGCRaised.Subscribe(func(e *hooks.ExcessiveGCRaised) { note("excessive %d", e.ExcessiveLevel) })
	}
	_, err := heapsim.Run(t.Context(), config)
	require.NoError(t, err)
	slices.Sort(seen)
	return slices.Compact(seen)
}

func TestStandardScenariosShowWhatTheySay(t *testing.T) {
	for name, want := range map[string][]string{
		"system-gc":                        {"compact on aggressive collection"},
		"work-stack-overflow":              {"global, overflow true"},
		"excessive-gc":                     {"excessive 1", "excessive 2"},
		"compact-to-allocate":              {"compact to meet allocation"},
		"compact-micro-fragmentation":      {"micro fragmentation"},
		"compact-small-tlhs":               {"heap fragmented"},
		"compact-when-idle":                {"page granularity fragmentation", "release free pages"},
		"compact-prevented":                {"active JNI critical regions"},
		"heap-expansion":                   {"expand: insufficient free space", "expand: excessive time"},
		"heap-contraction":                 {"expand: satisfy allocation", "compact to aid heap contraction", "contract: excess free space"},
		"softmx":                           {"contract: satisfy softmx"},
		"forced-tenure-resize":             {"expand: forced", "contract: forced"},
		"loa-growth":                       {"expand on failed allocate"},
		"loa-shrinking":                    {"contract to meet minimum soa"},
		"concurrent-background":            {"mostly helped true"},
		"concurrent-aborted":               {"aborted: insufficient progress"},
		"concurrent-aborted-by-walk":       {"aborted: prepare heap for walk"},
		"concurrent-overflow":              {"finished, overflow true"},
		"concurrent-overflow-halted":       {"halted, overflow true"},
		"concurrent-overflow-with-nursery": {"cards cleaned, overflow true"},
	} {
		t.Run(name, func(t *testing.T) {
			seen := strings.Join(globalHappenings(t, heapsim.Config{Scenario: name}), "\n")
			for _, text := range want {
				assert.Contains(t, seen, text)
			}
		})
	}
}

func TestStandardOptionsThatConflictAreRefused(t *testing.T) {
	for options, want := range map[string]string{
		"-Xminf0.6":                        "-Xmaxf",
		"-Xloainitial0.3 -Xloamaximum0.2":  "-Xloainitial",
		"-Xloainitial0.1 -Xloaminimum0.2":  "-Xloaminimum",
		"-Xmo4m -Xmos2m":                   "-Xmos2m",
		"-Xmox16m":                         "-Xmox16m",
		"-Xmos4m -Xmox2m":                  "-Xmos4m",
		"-Xms2m -Xmos4m":                   "-Xmos4m",
		"-Xgcpolicy:nogc -Xms4m -Xmox2m":   "-Xmox2m",
		"-Xgcpolicy:gencon -Xmaxf0.2":      "-Xminf",
		"-Xgcpolicy:optavgpause -Xmaxf0.1": "-Xminf",
	} {
		_, err := heapsim.Prepare(heapsim.Config{Collector: "optthruput", Options: strings.Fields("-Xmx8m " + options)})
		var usage *heapsim.UsageError
		require.ErrorAs(t, err, &usage, options)
		assert.ErrorContains(t, err, want, options)
	}
}

func TestAListenerCanRaiseTheSoftLimit(t *testing.T) {
	var machine *vm.VM
	result, err := heapsim.Run(t.Context(), heapsim.Config{
		Scenario: "softmx-out-of-memory", Observer: vm.Observer{Start: func(v *vm.VM) { machine = v }},
		Subscribe: func(h *hooks.Hooks) {
			h.OOMDueToSoftMx.Subscribe(func(e *hooks.OOMDueToSoftMx) { require.NoError(t, machine.SetSoftMx(e.MaxHeapSize)) })
		},
	})
	require.NoError(t, err)
	assert.NotEqual(t, heapsim.OutOfMemory, result.Outcome)
}

// explanations runs config, and returns the sentences of its decisions on a topic, one a line.
func explanations(t *testing.T, config heapsim.Config, topic string) string {
	t.Helper()
	var lines strings.Builder
	config.Observer.Decision = func(d vm.Decision) {
		if d.Topic == topic {
			fmt.Fprintln(&lines, d)
		}
	}
	_, err := heapsim.Run(t.Context(), config)
	require.NoError(t, err)
	return lines.String()
}

func TestExplanationsNameTheSpaceThatTheyAreAbout(t *testing.T) {
	for collector, names := range map[string]struct{ right, wrong string }{
		"optthruput": {"The heap has", "(?i)tenure"},
		"gencon":     {"Tenure has", "(?i)the heap"},
	} {
		config := heapsim.Config{
			Collector: collector, Workload: "mixed:threads=1,live=1m,total=4m", Options: []string{"-Xms2m", "-Xmx4m"},
		}
		said := explanations(t, config, "resize") + explanations(t, config, "compact")
		assert.Contains(t, said, names.right)
		assert.NotRegexp(t, names.wrong, said)
	}
}

// A sweep plans the heap's size before and after it rebuilds the free list, and each plan can meet the soft limit.
func TestTheSoftLimitCanBeMetTwiceInOneSweep(t *testing.T) {
	var inSweep, most int
	_, err := heapsim.Run(t.Context(), heapsim.Config{
		Collector: "optavgpause", Workload: "mixed:threads=1,live=512k,total=4m,leak=0.6", Verify: true,
		Options: []string{"-Xmx8m", "-Xms2m", "-Xsoftmx2m", "-Xnocompactgc"},
		Subscribe: func(h *hooks.Hooks) {
			h.SweepStart.Subscribe(func(*hooks.SweepStart) { inSweep = 0 })
			h.OOMDueToSoftMx.Subscribe(func(*hooks.OOMDueToSoftMx) { inSweep++ })
			h.SweepEnd.Subscribe(func(*hooks.SweepEnd) { most = max(most, inSweep) })
		},
	})
	require.NoError(t, err)
	assert.Equal(t, 2, most)
}
