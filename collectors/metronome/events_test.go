package metronome_test

import (
	"cmp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

func TestOverflowFlushesCachesOnlyWhileMarkingAndLeavesTheWorkStackFieldsZero(t *testing.T) {
	var marking bool
	flushes := map[bool]int{} // by marking
	r := simulate(t, heapsim.Config{Scenario: "metronome-work-packet-overflow", Subscribe: func(h *hooks.Hooks) {
		h.MarkStart.Subscribe(func(*hooks.MarkStart) { marking = true })
		h.MarkEnd.Subscribe(func(*hooks.MarkEnd) { marking = false })
		h.FlushCachesForGC.Subscribe(func(*hooks.FlushCachesForGC) { flushes[marking]++ })
		h.GlobalGCEnd.Subscribe(func(e *hooks.GlobalGCEnd) {
			assert.False(t, bool(e.WorkStackOverflowOccured))
			assert.Zero(t, e.WorkStackOverflowCount+e.WorkpacketCount)
		})
		h.GCPostCycleEnd.Subscribe(func(e *hooks.GCPostCycleEnd) {
			assert.False(t, bool(e.WorkStackOverflowOccured))
			assert.Zero(t, e.WorkStackOverflowCount+e.WorkpacketCount)
		})
	}})
	assert.Positive(t, flushes[true])
	assert.Equal(t, r.fired[hooks.IDSweepStart], flushes[false])
}

func TestASynchronousEndGivesTheNextCyclesSoftThreshold(t *testing.T) {
	var reported, used []uint64
	config := program([]string{"-Xmx4m", "-XXgc:trigger=4m"}, func(t *vm.Thread) {
		for range 3 {
			t.Push(t.New(vm.Object(0, 1<<20)))
			t.RequestGC(hooks.GCSystemGC)
		}
	})
	config.Subscribe = func(h *hooks.Hooks) {
		h.MarkEnd.Subscribe(func(e *hooks.MarkEnd) { used = append(used, e.MarkStats.References.DynamicSoftThreshold) })
		h.MetronomeSynchronousGCEnd.Subscribe(func(e *hooks.MetronomeSynchronousGCEnd) {
			reported = append(reported, e.DynamicSoftReferenceThreshold)
		})
	}
	simulate(t, config)
	assert.Equal(t, []uint64{32, 24, 16}, used)
	assert.Equal(t, []uint64{24, 16, 8}, reported)
}

func TestTrackerOverflowNamesTheMainGCThreadWhoeverFiresIt(t *testing.T) {
	var main hooks.ThreadID
	firedBy := map[string]bool{}
	longWindow := []string{"-Xmx8m", "-XXgc:trigger=1", "-XXgc:headroom=1", "-XXgc:timeInterval=10000000"}
	config := program(longWindow, func(t *vm.Thread) {
		for range 200 {
			t.New(vm.Object(0, region))
			t.Sleep(5 * ms)
		}
	})
	config.Subscribe = func(h *hooks.Hooks) {
		h.MarkStart.Subscribe(func(e *hooks.MarkStart) { main = e.CurrentThread })
		h.UtilizationTrackerOverflow.Subscribe(func(e *hooks.UtilizationTrackerOverflow) {
			firedBy[e.Thread] = true
			assert.Equal(t, main, e.CurrentThread)
		})
	}
	simulate(t, config)
	assert.Contains(t, firedBy, "GC Alarm")
}

func TestHeapSizesThatAreIgnoredEarnAWarning(t *testing.T) {
	for option, ignored := range map[string]bool{
		"-Xms8m": true, "-Xsoftmx8m": true, "-XX:InitialHeapSize=8m": true, "-XX:InitialRAMPercentage=0.01": true,
		"-Xms64m": false, "-Xsoftmx64m": false,
	} {
		sim, err := heapsim.Prepare(heapsim.Config{Collector: "metronome", Options: []string{"-Xmx64m", option}})
		require.NoError(t, err)
		if ignored {
			assert.Contains(t, sim.Warnings, option+" is ignored: it has no effect in this run of metronome")
		} else {
			assert.Empty(t, sim.Warnings, option)
		}
	}
}

// The census is of the heap's objects, so it does not rest on the allocator's own lists.
func TestALeakRunsOutOfMemoryOnlyWhenEveryRegionIsPinnedAndItsClassIsFull(t *testing.T) {
	var machine *vm.VM
	var wanted uint64
	var size, objects [256]uint64
	config := heapsim.Config{Workload: "class-churn:leak=true", Options: []string{"-Xmx16m"}}
	config.Observer.Start = func(v *vm.VM) { machine = v }
	config.Subscribe = func(h *hooks.Hooks) {
		h.MetronomeSynchronousGCStart.Subscribe(func(e *hooks.MetronomeSynchronousGCStart) { wanted = e.ReasonParameter })
		h.OutOfMemory.Subscribe(func(*hooks.OutOfMemory) {
			for o := range machine.Heap.Objects(heap.Range{End: 16 << 20}) {
				i := machine.Heap.Address(o) / region
				size[i] = machine.Heap.Size(o)
				objects[i]++
			}
		})
	}
	r := simulate(t, config)
	require.Equal(t, heapsim.OutOfMemory, r.Outcome)
	assert.Less(t, r.LiveBytes, r.MaxHeapBytes/3)
	assert.NotContains(t, objects, uint64(0))
	assert.Contains(t, size, wanted)
	for i := range size {
		if size[i] == wanted {
			assert.Equal(t, region/wanted, objects[i], "region %d", i)
		}
	}
}

func TestUnloadingAlwaysTakesTheLockAndTimesOnlyTheWholePhase(t *testing.T) {
	var ends []hooks.ClassUnloadingEnd
	config := program(nil, func(t *vm.Thread) {
		t.Push(t.NewClassLoader())
		t.StartCompilation(100 * ms)
		t.RequestGC(hooks.GCSystemGC)
	})
	config.Subscribe = func(h *hooks.Hooks) {
		h.ClassUnloadingEnd.Subscribe(func(e *hooks.ClassUnloadingEnd) { ends = append(ends, *e) })
	}
	assert.Equal(t, 1, simulate(t, config).fired[hooks.IDInterruptCompilation])
	require.Len(t, ends, 1)
	e := ends[0]
	assert.Positive(t, e.Duration)
	assert.Zero(t, e.QuiesceTime+e.CleanUpClassLoadersStartTime+e.CleanUpClassLoaders+e.CleanUpClassLoadersEndTime)
}

func TestASynchronousCollectionReportsNoClassesAndNoFinalizers(t *testing.T) {
	var unloaded uint64
	var ends []hooks.MetronomeSynchronousGCEnd
	config := program(nil, func(t *vm.Thread) {
		t.DefineClass(t.NewClassLoader(), 0)
		t.SetFinalizer(t.New(vm.Object(0, 16)), func(*vm.Thread, vm.Ref) {})
		t.RequestGC(hooks.GCSystemGC)
	})
	config.Subscribe = func(h *hooks.Hooks) {
		h.ClassUnloadingEnd.Subscribe(func(e *hooks.ClassUnloadingEnd) { unloaded += e.ClassesCount })
		h.MetronomeSynchronousGCEnd.Subscribe(func(e *hooks.MetronomeSynchronousGCEnd) { ends = append(ends, *e) })
	}
	simulate(t, config)
	assert.EqualValues(t, 1, unloaded)
	require.Len(t, ends, 1)
	assert.Equal(t, "GC Worker", ends[0].Thread)
	assert.Zero(t, ends[0].ClassLoadersUnloaded+ends[0].ClassesUnloaded+ends[0].FinalizableCount)
}

func TestFreeingManyDeadClassesLeavesTheEndOfTheCycleToAnotherQuantum(t *testing.T) {
	for classes, want := range map[int]bool{1000: false, 1100: true} {
		config := program([]string{"-XXgc:trigger=1m", "-Xgcthreads1"}, func(t *vm.Thread) {
			t.Push(t.NewClassLoader())
			for range classes {
				t.DefineClass(t.Peek(0), 0)
			}
			t.Pop()
			t.New(vm.Object(0, 1<<20))
			t.New(vm.Object(0, 1<<20))
			t.Sleep(time.Second)
		})
		costs := vm.DefaultCosts()
		costs.UnloadClass = 20_000 * vm.Nanosecond // so that freeing outlasts a beat
		config.Costs = &costs
		r := simulate(t, config)
		last := r.Stats.Pauses[len(r.Stats.Pauses)-1]
		assert.Equal(t, want, last.Start > time.Duration(r.firstAt[hooks.IDSweepEnd]), "%d classes", classes)
	}
}

// The program takes a string from the table after the snapshot, in which nothing held it.
func TestAStringInternedDuringMarkingSurvivesAndDeadEntriesGo(t *testing.T) {
	marking := false
	var first *hooks.ReferenceStats
	config := program([]string{"-Xmx8m", "-XXgc:trigger=1m", "-Xgcthreads1"}, func(t *vm.Thread) {
		t.InflateMonitor(t.Intern("revived"))
		t.InflateMonitor(t.Intern("dead"))
		t.Push(vm.Ref{})
		for range 20_000 { // a list so long that marking takes several quanta
			t.Push(t.New(vm.Object(1, 16), t.Pop()))
		}
		t.New(vm.Object(0, 1<<20))
		t.New(vm.Object(0, 1<<20))
		for !marking {
			t.Sleep(ms)
		}
		t.Push(t.Intern("revived"))
		t.Sleep(10 * time.Second)
	})
	config.GCSpeed = 0.2
	config.Subscribe = func(h *hooks.Hooks) {
		h.MarkStart.Subscribe(func(*hooks.MarkStart) { marking = true })
		h.MarkEnd.Subscribe(func(e *hooks.MarkEnd) { first = cmp.Or(first, new(e.MarkStats.References)) })
	}
	simulate(t, config)
	require.NotNil(t, first)
	assert.Equal(t, hooks.TableCounts{Candidates: 2, Cleared: 1}, first.Strings)
	assert.Equal(t, hooks.TableCounts{Candidates: 2, Cleared: 1}, first.Monitors)
}
