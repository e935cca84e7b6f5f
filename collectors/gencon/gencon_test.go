package gencon_test

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/collectors/gencon"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

func run(t *testing.T, config heapsim.Config, options string) heapsim.Result {
	t.Helper()
	config.Collector, config.Options = "gencon", strings.Fields(options)
	result, err := heapsim.Run(t.Context(), config)
	require.NoError(t, err)
	require.Equal(t, heapsim.Completed, result.Outcome)
	return result
}

// stage runs a program that can bring on one scavenge at a time, and see its figures.
func stage(t *testing.T, options string, program func(t *vm.Thread, scavenge func() hooks.ScavengeStats)) {
	t.Helper()
	var last *hooks.ScavengeStats
	run(t, heapsim.Config{
		Verify: true,
		Subscribe: func(h *hooks.Hooks) {
			h.ScavengeEnd.Subscribe(func(e *hooks.ScavengeEnd) { last = new(e.Stats) })
		},
		Program: func(thread *vm.Thread) error {
			program(thread, func() hooks.ScavengeStats {
				for last = nil; last == nil; {
					thread.New(vm.Object(0, 512))
				}
				return *last
			})
			return nil
		},
	}, "-Xms8m -Xmx8m -Xmn1m -Xgc:scvNoAdaptiveTenure "+options)
}

var node = vm.Object(1, 32)

func TestAnObjectIsCopiedUntilItsTenureAge(t *testing.T) {
	stage(t, "-Xgc:scvTenureAge=3", func(thread *vm.Thread, scavenge func() hooks.ScavengeStats) {
		thread.Push(thread.New(node))
		for _, want := range [][2]uint64{{32, 0}, {32, 0}, {32, 0}, {0, 32}, {0, 0}} {
			stats := scavenge()
			assert.Equal(t, want, [2]uint64{stats.Flipped.Bytes, stats.Tenured.Bytes})
		}
	})
}

func TestADeadTenuredObjectKeepsItsChildUntilAGlobalCollection(t *testing.T) {
	stage(t, "-Xgc:scvTenureAge=2", func(thread *vm.Thread, scavenge func() hooks.ScavengeStats) {
		thread.Push(thread.New(node))
		scavenge()
		scavenge()
		require.EqualValues(t, 1, scavenge().Tenured.Objects)
		child := thread.New(node)
		thread.Store(thread.Pop(), 0, child)
		assert.EqualValues(t, 1, scavenge().Flipped.Objects)
		thread.SystemGC()
		assert.Zero(t, scavenge().Flipped.Objects)
	})
}

func TestAScavengeClearsOnlyYoungReferents(t *testing.T) {
	stage(t, "-Xgc:scvTenureAge=1", func(thread *vm.Thread, scavenge func() hooks.ScavengeStats) {
		thread.Push(thread.New(node))
		scavenge()
		require.EqualValues(t, 1, scavenge().Tenured.Objects)
		toOld := thread.Hold(thread.NewReference(vm.Weak, thread.Pop(), false))
		toYoung := thread.Hold(thread.NewReference(vm.Weak, thread.New(node), false))
		soft := thread.Hold(thread.NewReference(vm.Soft, thread.New(node), false))

		assert.Equal(t, hooks.ReferenceCounts{Candidates: 2, Cleared: 1}, scavenge().References.Weak)
		assert.True(t, thread.Referent(thread.Get(toYoung)).IsNull())
		assert.False(t, thread.Referent(thread.Get(toOld)).IsNull())
		assert.False(t, thread.Referent(thread.Get(soft)).IsNull())
	})
}

func TestAScavengeKeepsAndQueuesAFinalizableObject(t *testing.T) {
	stage(t, "", func(thread *vm.Thread, scavenge func() hooks.ScavengeStats) {
		finalized := 0
		thread.SetFinalizer(thread.New(node, thread.New(node)), func(*vm.Thread, vm.Ref) { finalized++ })
		stats := scavenge()
		assert.EqualValues(t, 1, stats.References.FinalizableEnqueued)
		assert.EqualValues(t, 2, stats.Flipped.Objects)
		thread.RunFinalization()
		assert.Zero(t, scavenge().Flipped.Objects)
		assert.Equal(t, 1, finalized)
	})
}

func TestEachObjectIsRenamedOrDeleted(t *testing.T) {
	for _, upstreamOnly := range []bool{false, true} {
		var renamed, copied, deleted, allocated uint64
		run(t, heapsim.Config{
			Workload: "lifetimes:model=fixed,mean=64k,size=1k,total=800k", UpstreamOnly: upstreamOnly,
			Subscribe: func(h *hooks.Hooks) {
				h.ObjectRename.Subscribe(func(*hooks.ObjectRename) { renamed++ })
				h.ObjectDelete.Subscribe(func(*hooks.ObjectDelete) { deleted++ })
				h.LocalGCEnd.Subscribe(func(e *hooks.LocalGCEnd) { copied, allocated = copied+e.FlipCount, e.Allocated/1024 })
			},
		}, "-Xms8m -Xmx8m -Xmn1m")
		require.EqualValues(t, 64, copied)
		if upstreamOnly {
			assert.Zero(t, renamed+deleted)
		} else {
			assert.Equal(t, [2]uint64{copied, allocated - copied}, [2]uint64{renamed, deleted})
		}
	}
}

func TestConcurrentScavengeHasShorterPauses(t *testing.T) {
	const options = "-Xms64m -Xmx64m -Xmn32m"
	config := heapsim.Config{Workload: "mixed:threads=1,live=0,old=0,total=96m,lifetime=4m"}
	plain, concurrent := run(t, config, options), run(t, config, options+" -Xgc:concurrentScavenge")
	assert.Less(t, concurrent.MaxPauseNs, plain.MaxPauseNs/4)
	assert.Less(t, concurrent.PausedNs, plain.PausedNs/2)
	assert.Positive(t, concurrent.CPU.Background)
	assert.Equal(t, plain.LiveBytes, concurrent.LiveBytes)
}

func TestMoreThreadsShortenTheScavengeOfATreeButNotOfAList(t *testing.T) {
	speedup := func(slots int) float64 {
		// Under these costs, threads neither hinder each other nor have much fixed work.
		config := heapsim.Config{Costs: new(vm.OMRCosts()), Program: func(thread *vm.Thread) error {
			const objects = 50_000
			roots := make([]vm.Root, objects)
			for i := objects - 1; i >= 0; i-- {
				roots[i] = thread.Hold(thread.New(vm.Object(slots, 32)))
				for child := i*slots + 1; child <= (i+1)*slots && child < objects; child++ {
					thread.Store(thread.Get(roots[i]), child-i*slots-1, thread.Get(roots[child]))
					thread.Drop(roots[child])
				}
			}
			thread.New(vm.Object(0, 3<<20))
			return nil
		}}
		const options = "-Xms32m -Xmx32m -Xmn8m -Xgcthreads"
		return float64(run(t, config, options+"1").MaxPauseNs) / float64(run(t, config, options+"4").MaxPauseNs)
	}
	assert.InDelta(t, 1, speedup(1), 0.05)
	assert.Greater(t, speedup(2), 3.0)
}

func TestHostCostsDoNotGrowWithTheRun(t *testing.T) {
	measure := func(megabytes int) (hostBytes, goObjects uint64) {
		var machine *vm.VM
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		result := run(t, heapsim.Config{
			Workload: fmt.Sprintf("fragmenter:live=2m,max-size=256,large=0,total=%dm", megabytes),
			Observer: vm.Observer{Start: func(v *vm.VM) { machine = v }},
			Subscribe: func(h *hooks.Hooks) {
				h.GCIncrementStart.Subscribe(func(*hooks.GCIncrementStart) { hostBytes = max(hostBytes, machine.Heap.HostBytes()) })
			},
		}, "-Xms8m -Xmx8m -Xnocompactgc")
		runtime.ReadMemStats(&after)
		assert.Greater(t, result.Globals, uint64(3))
		return hostBytes, (after.Mallocs - before.Mallocs) * 1000 / result.AllocatedObjects
	}
	short, _ := measure(48)
	long, perThousand := measure(480)
	assert.Less(t, float64(long), 1.2*float64(short))
	assert.Less(t, perThousand, uint64(10), "Go allocations for every thousand simulated objects")
}

func TestBadSettingsAreRefused(t *testing.T) {
	for name, spoil := range map[string]func(*gencon.Settings){
		"small nursery": func(s *gencon.Settings) { s.Nursery.Maximum = 256 << 10 },
		"no tenure":     func(s *gencon.Settings) { s.Nursery.Minimum = 1 << 30 },
		"large tenure":  func(s *gencon.Settings) { s.Tenure.Initial = 500 << 20 },
		"tilt":          func(s *gencon.Settings) { s.Nursery.TiltMax = 100 },
		"time":          func(s *gencon.Settings) { s.Nursery.TimeLow = 10 },
		"age":           func(s *gencon.Settings) { s.Nursery.TenureAge = 15 },
		"growth":        func(s *gencon.Settings) { s.Nursery.Growth.Most = -1 },
		"kept pages":    func(s *gencon.Settings) { s.Tenure.KeptPages = 101 },
		"sweep":         func(s *gencon.Settings) { s.Tenure.ConcurrentSweep = true },
		"":              func(*gencon.Settings) {},
	} {
		settings := gencon.DefaultSettings()
		spoil(&settings)
		machine, err := vm.New(vm.DefaultSettings(), gencon.New(settings), hooks.New())
		require.NoError(t, err)
		_, err = machine.Run(t.Context(), func(*vm.Thread) error { return nil })
		assert.Equal(t, name != "", err != nil, "%s: %v", name, err)
	}
}

func TestAScavengeEstimatesFragmentationFromWhatItTenures(t *testing.T) {
	// estimates lists the figure of each increment that has one.
	estimates := func(size, options string) (bytes []uint64, scavenges uint64) {
		result := run(t, heapsim.Config{
			Workload: "lifetimes:model=fixed,mean=2m,total=8m,size=" + size,
			Subscribe: func(h *hooks.Hooks) {
				h.GCIncrementEnd.Subscribe(func(e *hooks.GCIncrementEnd) {
					if e.Stats.MacroFragmentation {
						assert.LessOrEqual(t, e.Stats.MacroFragmentedBytes, e.Stats.CommonData.TenureFreeBytes)
						bytes = append(bytes, e.Stats.MacroFragmentedBytes)
					}
				})
			},
		}, "-Xms32m -Xmx32m -Xmn1m "+options)
		return bytes, result.Scavenges
	}
	large, scavenges := estimates("4k", "")
	assert.Len(t, large, int(scavenges))
	assert.Zero(t, large[0], "nothing has been tenured")
	assert.Positive(t, slices.Max(large))

	small, _ := estimates("512", "")
	assert.Zero(t, slices.Max(small), "these share copy caches")

	concurrent, scavenges := estimates("4k", "-Xgc:concurrentScavenge")
	assert.InDelta(t, scavenges, len(concurrent), 1, "only the last pause has one")

	disabled, _ := estimates("4k", "-Xgc:disableEstimateFragmentation")
	assert.Empty(t, disabled)
}

func TestUpstreamOnlyOverflowsTheRememberedSetSilently(t *testing.T) {
	var reported, found int
	_, err := heapsim.Run(t.Context(), heapsim.Config{
		Scenario: "remembered-set-overflow", UpstreamOnly: true,
		Subscribe: func(h *hooks.Hooks) {
			h.RememberedSetOverflow.Subscribe(func(*hooks.RememberedSetOverflow) { reported++ })
			h.ScavengeEnd.Subscribe(func(e *hooks.ScavengeEnd) {
				if e.Stats.RememberedSetOverflow {
					found++
				}
			})
		},
	})
	require.NoError(t, err)
	assert.Zero(t, reported)
	assert.Positive(t, found)
}

// A thread that pays tax works beside the background thread, so the phase lasts until both are done.
func TestAConcurrentPhaseLastsAsLongAsItsWork(t *testing.T) {
	var start, phases time.Duration
	result := run(t, heapsim.Config{
		Workload: "mixed:threads=1,live=2m,total=16m,lifetime=512k",
		Subscribe: func(h *hooks.Hooks) {
			h.ConcurrentPhaseStart.Subscribe(func(e *hooks.ConcurrentPhaseStart) { start = time.Duration(e.At().Time) })
			h.ConcurrentPhaseEnd.Subscribe(func(e *hooks.ConcurrentPhaseEnd) { phases += time.Duration(e.At().Time) - start })
		},
	}, "-Xms32m -Xmx32m -Xmn4m -Xgcthreads1 -Xgc:concurrentScavenge,noConcurrentMark")
	assert.Greater(t, result.CPU.Assist, phases/10, "the program helped")
	assert.Less(t, result.CPU.Assist, phases)
}

// Before its second concurrent scavenge, gencon cannot tell how much allocation is left.
func TestAnUnknownAmountIsNotExplainedAsASize(t *testing.T) {
	said := map[string]string{} // the first sentence on each topic
	run(t, heapsim.Config{
		Workload: "mixed:threads=1,live=64k,total=2m,loaders=0.1",
		Observer: vm.Observer{Decision: func(d vm.Decision) { said[d.Topic] = cmp.Or(said[d.Topic], d.String()) }},
	}, "-Xms2m -Xmx16m -Xgc:concurrentScavenge,classUnloadingKickoffThreshold=1")
	assert.Equal(t, "So many classes have been loaded that marking starts early, to unload some.", said["kickoff"])
	assert.Contains(t, said["card cleaning"], "of allocation left, the objects")
}
