package balanced_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/hooktest"
	"github.com/heapsim/heapsim/vm"
)

// These tests hold the collector to what recordings of a real OpenJ9 VM show.

const mib = 1 << 20

func scenarioEvents(t *testing.T, name string) []hooks.Event {
	t.Helper()
	return hooktest.Record(t, heapsim.Config{Scenario: name}).Events
}

// only keeps the events of one type, and requires some.
func only[E hooks.Event](t *testing.T, events []hooks.Event) (found []E) {
	t.Helper()
	for _, e := range events {
		if typed, ok := e.(E); ok {
			found = append(found, typed)
		}
	}
	require.NotEmpty(t, found)
	return found
}

func TestFreeMemoryAfterACollectionIsWholeRegions(t *testing.T) {
	for _, e := range only[*hooks.GlobalGCEnd](t, scenarioEvents(t, "copy-forward-abort")) {
		assert.Zero(t, e.TenureFreeBytes%mib)
	}
	ends := only[*hooks.GlobalGCEnd](t, scenarioEvents(t, "balanced-out-of-memory"))
	assert.Zero(t, ends[len(ends)-1].TenureFreeBytes)
}

func TestSmallObjectsFillARegionThatALargeOneDidNotFit(t *testing.T) {
	var machine *vm.VM
	run(t, heapsim.Config{
		Options:  []string{"-Xms16m", "-Xmx16m", "-Xmn8m"},
		Observer: vm.Observer{Start: func(v *vm.VM) { machine = v }},
		Program: func(thread *vm.Thread) error {
			for _, size := range []uint64{600 << 10, 600 << 10, 400 << 10, 400 << 10} {
				thread.New(vm.Array(0, size))
			}
			eden := slices.DeleteFunc(machine.Areas(), func(a vm.Area) bool { return a.Space != vm.SpaceEden })
			assert.Len(t, eden, 2)
			return nil
		},
	})
}

func TestAConcurrentPhaseStartsInsideThePause(t *testing.T) {
	events := scenarioEvents(t, "concurrent-global-mark-interrupted")
	for _, start := range only[*hooks.ConcurrentPhaseStart](t, events) {
		i := slices.Index(events, hooks.Event(start))
		assert.Equal(t, hooks.IDExcessiveGCCheckGCActivity, events[i-1].ID())
		assert.Equal(t, hooks.IDTarokIncrementEnd, events[i+1].ID())
		assert.Equal(t, "Dedicated GC Main", start.At().Thread)
	}
	assert.True(t, slices.ContainsFunc(only[*hooks.ConcurrentPhaseEnd](t, events), func(e *hooks.ConcurrentPhaseEnd) bool {
		return e.ConcurrentStats.Termination == hooks.TerminationByGC
	}))
}

func TestAnAbortInAFixedHeapFollowsOneVainAttemptToGrow(t *testing.T) {
	events := scenarioEvents(t, "copy-forward-abort")
	only[*hooks.CopyForwardAbort](t, events)
	for _, e := range only[*hooks.CopyForwardEnd](t, events) {
		var want hooks.ExpansionStats
		if e.CopyForwardStats.Aborted {
			want.Count = 1
		}
		assert.Equal(t, want, e.CopyForwardStats.Expansion)
	}
}

func TestWorkPacketsCanOverflowAfterAnAbort(t *testing.T) {
	events := hooktest.Record(t, heapsim.Config{
		Collector: "balanced", Workload: "mixed:threads=1,size=32,cluster=1,live=5m,total=2m", Verify: true,
		Options: []string{"-Xms9m", "-Xmx9m", "-Xmn3m", "-Xgcworkpackets1", "-XXgc:tarokDisableIncrementalGMP"},
	}).Events
	second := only[*hooks.CopyForwardEnd](t, events)[1]
	assert.True(t, second.CopyForwardStats.Aborted)
	assert.Positive(t, second.WorkPacketStats.OverflowCount)
	assert.Equal(t, second.WorkPacketStats.OverflowCount, only[*hooks.GlobalGCEnd](t, events)[1].WorkStackOverflowCount)
}

func TestWhatAMarkPhaseHasMeasuredIsNoLongerEden(t *testing.T) {
	var regions []uint64
	phaseEnded := false
	for _, e := range scenarioEvents(t, "global-mark-phase") {
		switch e := e.(type) {
		case *hooks.GCCycleEnd:
			phaseEnded = e.CycleType == hooks.CycleGlobalMarkPhase
		case *hooks.CopyForwardEnd:
			if phaseEnded {
				regions = append(regions, e.CopyForwardStats.EdenRegions)
			}
		}
	}
	require.NotEmpty(t, regions)
	assert.EqualValues(t, 4, regions[0], "of an eden of 8")
}

// twoArraysOfWhichOneDies runs until a global mark phase has found that, and the next partial collection has begun.
func twoArraysOfWhichOneDies(t *testing.T, option string) []hooks.Event {
	t.Helper()
	return hooktest.Record(t, heapsim.Config{
		Collector: "balanced", Verify: true,
		Options: []string{"-Xms32m", "-Xmx32m", "-Xmn4m", "-XXgc:tarokGMPIntermission=4", option},
		Program: func(thread *vm.Thread) error {
			churn := func(bytes int) {
				for range bytes / 1024 {
					thread.New(vm.Object(0, 1024))
				}
			}
			thread.Push(thread.New(vm.Array(0, 2*mib+mib/2)))
			thread.Push(thread.New(vm.Array(0, 2*mib+mib/2)))
			churn(10 * mib)
			thread.Pop()
			churn(16 * mib)
			return nil
		},
	}).Events
}

func TestOffHeapArraysAreCountedAndFreedByTheMarkThatFindsThemDead(t *testing.T) {
	events := twoArraysOfWhichOneDies(t, "-XXgc:enableVirtualLargeObjectHeap")
	assert.EqualValues(t, 96*mib, only[*hooks.Initialized](t, events)[0].VirtualLargeObjectHeapSize)
	assert.Equal(t, hooks.TableCounts{Candidates: 2},
		only[*hooks.CopyForwardEnd](t, events)[2].CopyForwardStats.References.OffHeap)
	marks := only[*hooks.GMPMarkEnd](t, events)
	assert.Equal(t, hooks.TableCounts{Candidates: 2, Cleared: 1}, marks[len(marks)-1].MarkStats.References.OffHeap)

	var volumes []hooks.Volume
	for _, e := range only[*hooks.GCIncrementEnd](t, events) {
		if e.CycleType == hooks.CycleGlobalMarkPhase {
			volumes = append(volumes, e.Stats.OffHeap)
		}
	}
	assert.Equal(t, []hooks.Volume{{Objects: 2, Bytes: 6 * mib}, {Objects: 1, Bytes: 3 * mib}}, volumes)
}

func TestADeadArrayletIsUnknownUntilTheSweep(t *testing.T) {
	events := twoArraysOfWhichOneDies(t, "-XXgc:disableVirtualLargeObjectHeap")
	assert.Zero(t, only[*hooks.Initialized](t, events)[0].VirtualLargeObjectHeapSize)
	var unknown []hooks.ArrayletStats
	for _, e := range only[*hooks.GCIncrementStart](t, events) {
		if e.Stats.UnknownArraylets.Objects > 0 {
			unknown = append(unknown, e.Stats.UnknownArraylets)
			assert.Equal(t, hooks.ArrayletStats{Objects: 1, Leaves: 2, Largest: 2}, e.Stats.PrimitiveArraylets)
		}
	}
	assert.Equal(t, []hooks.ArrayletStats{{Objects: 1, Leaves: 2}}, unknown)
}

func TestAGrowingHeapOfLiveDataNeedsNoMarkPhase(t *testing.T) {
	events := hooktest.Record(t, heapsim.Config{
		Collector: "balanced", Options: []string{"-Xms8m", "-Xmx256m"},
		Workload: "mixed:threads=1,size=256,live=16m,total=40m,old=0,mutation=0",
	}).Events
	for _, e := range only[*hooks.GCCycleStart](t, events) {
		assert.Equal(t, hooks.CyclePartial, e.CycleType)
	}
}

func TestOldRegionsThatLookFullAreStableAgainWhenAMarkPhaseEnds(t *testing.T) {
	events := hooktest.Record(t, heapsim.Config{
		Collector: "balanced", Workload: "mixed:threads=1,size=256,live=8m,total=24m,old=0.1",
		Options: []string{
			"-Xms48m", "-Xmx48m", "-Xmn4m", "-XXgc:tarokRegionMaxAge=2", "-XXgc:tarokGMPIntermission=4",
			"-XXgc:tarokDefragmentEmptinessThreshold=5", "-XXgc:tarokGlobalMarkIncrementTimeMillis=100",
		},
	}).Events
	var lists []hooks.CardListStats
	for _, e := range only[*hooks.GCIncrementEnd](t, events) {
		if e.CycleType == hooks.CycleGlobalMarkPhase {
			lists = append(lists, e.Stats.CardLists)
		}
	}
	require.Len(t, lists, 2)
	assert.Positive(t, lists[0].RegionsRebuilding)
	assert.GreaterOrEqual(t, lists[1].RegionsStable, lists[0].RegionsRebuilding)
}
