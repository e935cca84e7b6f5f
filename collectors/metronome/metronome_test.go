package metronome_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/figures"
	"github.com/heapsim/heapsim/vm"
)

const (
	ms     = time.Millisecond
	region = 64 << 10
)

// run is a finished run, with the events and decisions that the tests ask about.
type run struct {
	heapsim.Result
	synchronous []hooks.MetronomeSynchronousGCStart
	quanta      []hooks.GlobalGCStart
	fired       map[hooks.ID]int
	firstAt     map[hooks.ID]int64 // virtual time
	decisions   map[string]int     // by "topic: outcome"
}

func simulate(t *testing.T, config heapsim.Config) *run {
	t.Helper()
	r := &run{fired: map[hooks.ID]int{}, firstAt: map[hooks.ID]int64{}, decisions: map[string]int{}}
	config.Collector = "metronome"
	config.KeepPauses = true
	config.Observer.Decision = func(d vm.Decision) {
		assert.NotContains(t, d.String(), "{")
		r.decisions[d.Topic+": "+d.Outcome]++
	}
	sim, err := heapsim.Prepare(config)
	require.NoError(t, err)
	sim.Hooks.SubscribeAll(func(e hooks.Event) {
		r.fired[e.ID()]++
		if r.fired[e.ID()] == 1 {
			r.firstAt[e.ID()] = e.At().Time
		}
	})
	sim.Hooks.GlobalGCStart.Subscribe(func(e *hooks.GlobalGCStart) { r.quanta = append(r.quanta, *e) })
	sim.Hooks.MetronomeSynchronousGCStart.Subscribe(func(e *hooks.MetronomeSynchronousGCStart) {
		r.synchronous = append(r.synchronous, *e)
	})
	r.Result, err = sim.Run(t.Context())
	require.NoError(t, err)
	return r
}

func program(options []string, body func(*vm.Thread)) heapsim.Config {
	return heapsim.Config{Options: options, Verify: true, Program: func(t *vm.Thread) error {
		body(t)
		return nil
	}}
}

// scheduled is the run's ordinary quanta, and the longest of them.
func (r *run) scheduled() (pauses []stats.Pause, longest time.Duration) {
	for _, p := range r.Stats.Pauses {
		if p.Kind == stats.KindQuantum {
			pauses = append(pauses, p)
			longest = max(longest, p.Length)
		}
	}
	return pauses, longest
}

// paced runs a workload whose cycles outlast the window, and checks that it keeps to the beat and the
// target. It returns the least percent of a window that the application had, and the longest quantum.
func paced(t *testing.T, workload string, target int) (least float64, longest time.Duration) {
	t.Helper()
	r := simulate(t, heapsim.Config{Workload: workload, GCSpeed: 0.1, Options: []string{
		"-Xmx64m", "-XXgc:trigger=8m", fmt.Sprint("-Xgc:targetUtilization=", target),
	}})
	for _, e := range r.synchronous {
		require.Equal(t, hooks.MetronomeShutdown, e.Reason)
	}
	pauses, longest := r.scheduled()
	require.Greater(t, len(pauses), 10*int(r.Globals), "a cycle must outlast the window")
	assert.InEpsilon(t, 3*ms, longest, 0.1, workload)
	least = 100 * stats.NewTimeline(pauses, time.Duration(r.ElapsedNs)).MMU(60*ms).Utilisation()
	assert.GreaterOrEqual(t, least, float64(target-2), workload)
	assert.LessOrEqual(t, least, float64(target+6), workload)
	return least, longest
}

func TestQuantaKeepToTheBeatAndTheTarget(t *testing.T) {
	const (
		tablesAndThreads = "mixed:live=4m,total=16m,rate=20m,soft=0.01,weak=0.01,finalizable=0.01,loaders=0.001"
		globalRoots      = "lifetimes:model=exponential,mean=4m,size=48,total=20m,rate=20m"
	)
	table := figures.NewTable(0,
		"Target", "Least utilisation, `mixed`", "Least utilisation, `lifetimes`", "Longest quantum")
	for _, target := range []int{60, 70, 85} {
		mixed, longestMixed := paced(t, tablesAndThreads, target)
		lifetimes, longestLifetimes := paced(t, globalRoots, target)
		longest := float64(max(longestMixed, longestLifetimes)) / float64(ms)
		table.Add(fmt.Sprintf("%d%%", target), fmt.Sprintf("%.1f%%", mixed), fmt.Sprintf("%.1f%%", lifetimes),
			fmt.Sprintf("%.2f ms", longest))
	}
	figures.Block("docs/collectors/metronome.md", "utilisation").Check(t, table.String())
}

func TestStarvedOfRoomItGoesSynchronousAndThenRunsOutOfMemory(t *testing.T) {
	starve := func(heap string) *run {
		return simulate(t, heapsim.Config{
			Workload: "mixed:live=4m,total=16m,threads=1", Options: []string{heap, "-Xgcthreads1"},
		})
	}
	tight := starve("-Xmx6m")
	assert.Equal(t, heapsim.Completed, tight.Outcome)
	assert.Equal(t, hooks.MetronomeOutOfMemory, tight.synchronous[0].Reason)
	assert.Equal(t, heapsim.OutOfMemory, starve("-Xmx4m").Outcome)
}

func TestAFailingAllocationGetsThreeCyclesAndTheLastClearsSoftReferences(t *testing.T) {
	kept := true
	r := simulate(t, program([]string{"-Xmx4m"}, func(t *vm.Thread) {
		t.Push(t.NewReference(vm.Soft, t.New(vm.Array(0, 3<<20)), false))
		t.New(vm.Array(0, 2<<20))
		kept = !t.Referent(t.Pop()).IsNull()
	}))
	assert.Equal(t, heapsim.Completed, r.Outcome)
	assert.False(t, kept)
	require.GreaterOrEqual(t, len(r.synchronous), 3)
	for i, aggressive := range []hooks.Flag{false, false, true} {
		assert.Equal(t, aggressive, r.quanta[i].Aggressive)
		assert.EqualValues(t, 2<<20, r.synchronous[i].ReasonParameter)
	}
}

// No workload may be left to hang by a request that can never be met, or by a target that never
// lets a quantum start.
func TestHopelessRunsEnd(t *testing.T) {
	for _, options := range [][]string{
		{}, {"-Xgc:noSynchronousGCOnOOM"}, {"-Xgc:targetUtilization=99"}, {"-XXgc:timeInterval=1"},
	} {
		for _, shape := range []vm.Shape{vm.Object(0, 16<<30), vm.Array(0, 16<<30), vm.Array(0, 1<<20), vm.Object(1, 16)} {
			r := simulate(t, program(append(options, "-Xmx1m", "-Xgc:targetPauseTime=1"), func(t *vm.Thread) {
				for {
					t.Push(t.New(shape))
				}
			}))
			assert.Equal(t, heapsim.OutOfMemory, r.Outcome, options)
		}
	}
	r := simulate(t, program([]string{"-XXgc:trigger=1", "-Xgc:targetUtilization=99"}, func(t *vm.Thread) {
		t.New(vm.Object(0, region))
		t.Sleep(10_000 * time.Hour)
	}))
	assert.Equal(t, hooks.MetronomeShutdown, r.synchronous[0].Reason)
}

// checkerboard fills a heap of that many regions, and frees every other one.
func checkerboard(t *vm.Thread, regions int) {
	var roots []vm.Root
	for range regions {
		roots = append(roots, t.Hold(t.New(vm.Object(0, region))))
	}
	for i := 0; i < regions; i += 2 {
		t.Drop(roots[i])
	}
	t.RequestGC(hooks.GCSystemGC)
}

func TestAnArrayFitsInScatteredRegionsWhereAnObjectDoesNot(t *testing.T) {
	for shape, want := range map[vm.Shape]heapsim.Outcome{
		vm.Array(0, 31*region): heapsim.Completed, vm.Array(0, 32*region): heapsim.OutOfMemory,
		vm.Object(0, region+8): heapsim.OutOfMemory,
	} {
		r := simulate(t, program([]string{"-Xmx4m"}, func(t *vm.Thread) {
			checkerboard(t, 64)
			t.New(shape)
		}))
		assert.Equal(t, want, r.Outcome, shape.Size())
	}
}

func TestAllMemoryComesBack(t *testing.T) {
	var machine *vm.VM
	spaces := map[string]uint64{}
	config := program([]string{"-Xmx2g"}, func(t *vm.Thread) {
		for _, shape := range []vm.Shape{
			vm.Object(0, 100), vm.Object(0, 3*region), vm.Array(0, 5*region), vm.Array(0, 18000*region),
		} {
			t.Push(t.New(shape))
		}
		t.RequestGC(hooks.GCSystemGC)
		for _, area := range machine.Areas() {
			spaces[area.Space] += area.Size() / region
		}
		for range 4 {
			t.Pop()
		}
		t.RequestGC(hooks.GCSystemGC)
		t.New(vm.Object(0, 2<<30))
	})
	config.Observer.Start = func(v *vm.VM) { machine = v }
	r := simulate(t, config)
	assert.Equal(t, map[string]uint64{
		vm.SpaceSmall: 2, vm.SpaceLarge: 3 + 2, vm.SpaceArraylet: 5 + 18000, vm.SpaceFree: 32768 - 18012,
	}, spaces)
	assert.Zero(t, r.Stats.Pauses[1].After.Used)
	assert.Equal(t, heapsim.Completed, r.Outcome)
}

// A thread that has not been scanned moves the only reference to an object from its stack into an
// object that has been. The overwritten value is null, so only the double barrier sees the move.
func TestTheDoubleBarrierCatchesAMoveFromAnUnscannedStack(t *testing.T) {
	marking := false
	config := program([]string{"-Xmx8m", "-XXgc:trigger=1", "-Xgcthreads1"}, func(t *vm.Thread) {
		var black vm.Root
		mover := t.Spawn("mover", func(t *vm.Thread) error {
			t.Push(t.New(vm.Object(0, 16)))
			t.Park()
			t.Store(t.Get(black), 0, t.Pop())
			return nil
		})
		filler := t.New(vm.Object(0, 16))
		for range 10_000 { // a stack so deep that the first quantum ends before the mover's scan
			t.Push(filler)
		}
		t.New(vm.Object(0, region))
		for !marking {
			t.Sleep(ms)
		}
		black = t.Hold(t.New(vm.Object(1, 16)))
		t.Unpark(mover)
		t.Sleep(time.Second)
	})
	config.Costs = new(vm.DefaultCosts())
	config.Costs.RootSlot = 500 * vm.Nanosecond
	config.Subscribe = func(h *hooks.Hooks) { h.MarkStart.Subscribe(func(*hooks.MarkStart) { marking = true }) }
	assert.Positive(t, simulate(t, config).Globals)

	marking = false
	config.Collector = "metronome"
	config.BreakBarrier = vm.SnapshotBarrier
	_, err := heapsim.Run(t.Context(), config)
	assert.ErrorContains(t, err, "lost object")
}

func TestScenariosShowWhatTheySay(t *testing.T) {
	reason := func(want hooks.MetronomeReason) func(*testing.T, *run) {
		return func(t *testing.T, r *run) {
			assert.Equal(t, want, r.synchronous[0].Reason)
			assert.Equal(t, want == hooks.MetronomeSystemGC, r.Stats.Pauses[0].Kind == stats.KindSynchronous)
		}
	}
	for name, check := range map[string]func(*testing.T, *run){
		"synchronous-gc": reason(hooks.MetronomeOutOfMemory),
		"system-gc":      reason(hooks.MetronomeSystemGC),
		"shutdown":       reason(hooks.MetronomeShutdown),
		"quanta": func(t *testing.T, r *run) {
			assert.Empty(t, r.synchronous)
			assert.EqualValues(t, r.Globals, r.fired[hooks.IDMetronomeTriggerEnd])
			assert.Greater(t, r.Pauses, 2*r.Globals)
		},
		"continuous": func(t *testing.T, r *run) {
			assert.Equal(t, 1, r.fired[hooks.IDMetronomeTriggerStart])
			assert.Zero(t, r.fired[hooks.IDMetronomeTriggerEnd])
			assert.Greater(t, r.decisions["trigger: raise"], 3)
		},
		"high-utilization": func(t *testing.T, r *run) { assert.Positive(t, r.decisions["quantum: wait"]) },
		"double-beat": func(t *testing.T, r *run) {
			assert.Positive(t, r.decisions["quantum: go on"])
			assert.Less(t, time.Duration(r.MaxPauseNs), ms+ms/5)
		},
		"no-synchronous-gc": func(t *testing.T, r *run) {
			require.Len(t, r.synchronous, 1)
			assert.Equal(t, hooks.MetronomeShutdown, r.synchronous[0].Reason)
		},
		"size-class-fragmentation": func(t *testing.T, r *run) { assert.Less(t, r.LiveBytes, r.MaxHeapBytes/2) },
		"class-unloading": func(t *testing.T, r *run) {
			assert.Greater(t, r.fired[hooks.IDInterruptCompilation], r.fired[hooks.IDClassUnloadingStart])
			assert.Empty(t, r.synchronous)
			assert.Greater(t, time.Duration(r.MaxPauseNs), ms+ms/5)
		},
		"late-trigger": func(t *testing.T, r *run) {
			assert.Positive(t, r.fired[hooks.IDClassUnloadingEnd])
			assert.Less(t, r.firstAt[hooks.IDClassUnloadingEnd], r.firstAt[hooks.IDMetronomeSynchronousGCStart])
		},
		"work-packet-overflow": func(t *testing.T, r *run) {
			assert.Greater(t, r.fired[hooks.IDFlushCachesForGC], r.fired[hooks.IDSweepStart])
		},
		"clock-step": func(t *testing.T, r *run) {
			assert.Equal(t, 1, r.fired[hooks.IDNonMonotonicTime])
			assert.Greater(t, r.Stats.Pauses[2].Start-r.Stats.Pauses[1].Start, 40*ms)
		},
	} {
		t.Run(name, func(t *testing.T) { check(t, simulate(t, heapsim.Config{Scenario: "metronome-" + name})) })
	}
}

func TestBadOptionsAreRefusedByName(t *testing.T) {
	for _, option := range []string{
		"-Xgcthreads5", "-XX:+EnableCRIUSupport", "-Xgc:targetPauseTime=3600001", "-Xgc:targetUtilization=100",
	} {
		_, err := heapsim.Prepare(heapsim.Config{Collector: "metronome", Options: []string{option}})
		assert.ErrorContains(t, err, option)
	}
}
