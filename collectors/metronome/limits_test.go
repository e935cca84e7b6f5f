package metronome_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

const microsecond = float64(time.Microsecond)

// passTheTrigger starts a cycle under -XXgc:trigger=1.
func passTheTrigger(t *vm.Thread) {
	t.New(vm.Object(0, 2*region))
	t.New(vm.Object(0, 2*region))
}

func TestShutdownForcesItsQuantumWhenTheClockHasStopped(t *testing.T) {
	for beat, want := range map[string]time.Duration{
		"-Xgc:targetPauseTime=3":   66 * ms, // a window and two beats
		"-Xgc:targetPauseTime=100": time.Second,
	} {
		var programEnd time.Duration
		config := program([]string{"-XXgc:trigger=1", beat}, func(t *vm.Thread) {
			passTheTrigger(t)
			programEnd = t.Now()
		})
		config.ClockFaults = []vm.ClockFault{{By: time.Hour, Hook: hooks.IDMetronomeTriggerStart, Nth: 1}}
		r := simulate(t, config)
		require.Len(t, r.Stats.Pauses, 1)
		assert.InDelta(t, want, r.Stats.Pauses[0].Start-programEnd, 100*microsecond, beat)
	}
}

func TestFreeRegionsAreNotJoinedAtTheVeryEndOfABeat(t *testing.T) {
	var latest time.Duration // the furthest into a quantum that a sweep has ended
	for sweep := 2700 * time.Microsecond; sweep < 3*ms; sweep += 10 * time.Microsecond {
		config := program([]string{"-XXgc:trigger=1", "-Xgcthreads1"}, func(t *vm.Thread) {
			passTheTrigger(t)
			t.Sleep(100 * ms)
		})
		costs := vm.DefaultCosts()
		costs.SweepFixed = vm.Cost(sweep) * vm.Nanosecond
		config.Costs = &costs
		config.Subscribe = func(h *hooks.Hooks) {
			var start time.Duration
			h.MetronomeIncrementStart.Subscribe(func(e *hooks.MetronomeIncrementStart) { start = time.Duration(e.Time) })
			h.SweepEnd.Subscribe(func(e *hooks.SweepEnd) { latest = max(latest, time.Duration(e.Time)-start) })
		}
		simulate(t, config)
	}
	assert.InDelta(t, 2895*time.Microsecond, latest, 5*microsecond)
}

func TestTheFirstSweepPassesOverSmallHoles(t *testing.T) {
	const cell = 16
	usedWithHolesOf := func(holeBytes int) uint64 {
		r := simulate(t, program(nil, func(t *vm.Thread) {
			for i := range region / cell {
				o := t.New(vm.Object(0, cell))
				if i%(holeBytes/cell+1) == 0 {
					t.Push(o)
				}
			}
			t.RequestGC(hooks.GCSystemGC)
		}))
		return r.Stats.Pauses[0].After.Used
	}
	assert.EqualValues(t, region, usedWithHolesOf(48))
	assert.InDelta(t, region/5, usedWithHolesOf(64), cell)
}

func TestOneNewClassLoaderMakesAScheduledCycleUnloadClasses(t *testing.T) {
	for loaders := range 2 {
		r := simulate(t, program([]string{"-XXgc:trigger=1"}, func(t *vm.Thread) {
			for range loaders {
				t.NewClassLoader()
			}
			passTheTrigger(t)
			t.Sleep(100 * ms)
		}))
		require.EqualValues(t, 1, r.Globals)
		assert.Equal(t, loaders, r.fired[hooks.IDClassUnloadingStart])
	}
}
