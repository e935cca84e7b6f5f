package balanced_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// story is a run's decisions, a line each.
func story(t *testing.T, config heapsim.Config) string {
	t.Helper()
	var lines strings.Builder
	config.Observer.Decision = func(d vm.Decision) {
		lines.WriteString(d.Topic + "/" + d.Outcome + ": " + d.String() + "\n")
	}
	run(t, config)
	return lines.String()
}

func TestScenariosShowWhatTheySay(t *testing.T) {
	for scenario, pattern := range map[string]string{
		"partial-gc":               `speed of marking is not known(?s:.*)partial method/copy forward`,
		"copy-forward-abort":       `partial method/abort`,
		"collection-set-selection": `[1-9] where much has probably died, [1-9] to measure`,
		"global-mark-phase":        `kickoff/wait(?s:.*)kickoff/start(?s:.*)choose targets(?s:.*)[1-9] to defragment`,
		"concurrent-global-mark":   `mark increment/skip`,
		"card-list-overflow":       `card list/overflow`,
		"stable-regions":           `card list/stable`,
		"eden-resize":              `eden size/grow`,
		"balanced-out-of-memory":   `nowhere to copy to(?s:.*)defragmentation/slide`,
	} {
		told := story(t, heapsim.Config{Scenario: scenario})
		assert.Regexp(t, pattern, told, scenario)
		assert.NotRegexp(t, `[{}]|NaN|Inf`, told, scenario)
	}
}

func TestAPartialCollectionLeavesOldObjectsAlone(t *testing.T) {
	var last hooks.CopyForwardStats
	result := run(t, heapsim.Config{
		Workload: "mixed:threads=1,size=256,live=16m,total=24m,old=0,mutation=0",
		Options:  []string{"-Xms48m", "-Xmx48m", "-Xmn4m"},
		Subscribe: func(h *hooks.Hooks) {
			h.CopyForwardEnd.Subscribe(func(e *hooks.CopyForwardEnd) { last = e.CopyForwardStats })
		},
	})
	assert.Positive(t, last.Eden.Bytes)
	assert.Less(t, last.Eden.Bytes+last.Other.Bytes+last.CardCleaned.Bytes, result.LiveBytes/20)
}

func TestAMarkPhaseRebuildsOverflowedLists(t *testing.T) {
	var states []hooks.CardListStats
	run(t, heapsim.Config{Scenario: "card-list-overflow", Subscribe: func(h *hooks.Hooks) {
		h.GCIncrementStart.Subscribe(func(e *hooks.GCIncrementStart) {
			if e.CycleType == hooks.CycleGlobalMarkPhase && states == nil {
				states = append(states, e.Stats.CardLists)
			}
		})
		h.GCIncrementEnd.Subscribe(func(e *hooks.GCIncrementEnd) {
			if e.CycleType == hooks.CycleGlobalMarkPhase {
				states = append(states, e.Stats.CardLists)
			}
		})
	}})
	require.Greater(t, len(states), 2)
	assert.Positive(t, states[0].RegionsOverflowed)
	assert.Equal(t, states[0].RegionsOverflowed+states[0].RegionsStable, states[1].RegionsRebuilding)
	assert.Zero(t, states[len(states)-1].RegionsRebuilding)
}

func TestAPinnedObjectStaysWhereItIs(t *testing.T) {
	var machine *vm.VM
	result := run(t, heapsim.Config{
		Options: []string{"-Xms16m", "-Xmx16m", "-Xmn2m"}, Verify: true,
		Observer: vm.Observer{Start: func(v *vm.VM) { machine = v }},
		Program: func(thread *vm.Thread) error {
			churn := func() {
				for range 6000 {
					thread.New(vm.Object(0, 1024))
				}
			}
			address := func() hooks.Address { return machine.AddressOf(machine.Pinned()[0]) }
			churn()
			thread.EnterCritical(thread.New(vm.Object(0, 64)))
			before := address()
			churn()
			thread.SystemGC()
			assert.Equal(t, before, address())
			return nil
		},
	})
	assert.GreaterOrEqual(t, result.Partials, uint64(4))
}

func TestLargeArraysTakeRegionsUntilTheyDie(t *testing.T) {
	const size, count = 2<<20 + 256<<10, 4
	for option, regions := range map[string]int{
		"-XXgc:enableVirtualLargeObjectHeap":  count*2 + 1, // the quarters share a region
		"-XXgc:disableVirtualLargeObjectHeap": count * 2,   // the quarters lie in the spines
	} {
		var machine *vm.VM
		taken := func() (n int) {
			for _, area := range machine.Areas() {
				if area.Space == vm.SpaceArraylet {
					n++
				}
			}
			return n
		}
		result := run(t, heapsim.Config{
			Options: []string{"-Xms16m", "-Xmx16m", "-Xmn2m", option}, Verify: true,
			Observer: vm.Observer{Start: func(v *vm.VM) { machine = v }},
			Program: func(thread *vm.Thread) error {
				for range count {
					thread.Push(thread.New(vm.Array(0, size)))
				}
				assert.Equal(t, regions, taken(), option)
				for range count {
					thread.Pop()
				}
				thread.SystemGC()
				assert.Zero(t, taken(), option)
				return nil
			},
		})
		assert.Positive(t, result.Partials, "a collection runs in the middle of an array")
	}
}

func TestTheHeapGrowsAndShrinksWithinItsLimits(t *testing.T) {
	reasons := map[string]bool{}
	var size uint64
	run(t, heapsim.Config{
		Workload: "mixed:threads=1,size=1k,live=8m,total=400m,softmx=24m",
		Options:  []string{"-Xms8m", "-Xmx64m"},
		Subscribe: func(h *hooks.Hooks) {
			h.HeapResize.Subscribe(func(e *hooks.HeapResize) {
				reasons[e.Reason.Text(e.ResizeType)] = true
				size = e.NewHeapSize
				assert.InDelta(t, 36<<20, size, 28<<20)
			})
		},
	})
	assert.Subset(t, reasons, map[string]bool{"gc overhead too high": true, "satisfy softmx": true})
	assert.LessOrEqual(t, size, uint64(24<<20))
}

func TestOptionsThatCannotWorkAreRefusedByName(t *testing.T) {
	for _, option := range []string{
		"-Xgc:regionSize=512k", "-Xgc:regionSize=128m", "-Xmn65m", "-Xmns33m",
	} {
		_, err := heapsim.Prepare(heapsim.Config{Collector: "balanced", Options: []string{"-Xms32m", "-Xmx64m", option}})
		var usage *heapsim.UsageError
		require.ErrorAs(t, err, &usage, option)
		assert.ErrorContains(t, err, option)
	}
}
