package optavgpause_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// haltAfter defines classes, waits for a concurrent mark's first pause, pays that many more times, and
// calls System.gc(). It returns the halt, or nil if the cycle was aborted.
func haltAfter(t *testing.T, payments int, options string) (halt *hooks.ConcurrentHalted) {
	t.Helper()
	started := false
	_, err := heapsim.Run(t.Context(), heapsim.Config{
		Collector: "optavgpause", Verify: true,
		Options: strings.Fields("-Xms8m -Xmx8m -Xnoloa -Xconcurrentbackground0 -Xconcurrentslack4m -Xgc:tlhMaximumSize=4096 " + options),
		Subscribe: func(h *hooks.Hooks) {
			h.ConcurrentPhaseStart.Subscribe(func(*hooks.ConcurrentPhaseStart) { started = true })
			h.ConcurrentHalted.Subscribe(func(e *hooks.ConcurrentHalted) { halt = new(*e) })
		},
		Program: func(thread *vm.Thread) error {
			loader := thread.Hold(thread.NewClassLoader())
			for range 3 {
				thread.DefineClass(thread.Get(loader), 0)
			}
			pay := func() { thread.New(vm.Array(0, 32<<10)) } // too large for a TLH
			for !started {
				pay()
			}
			for range payments {
				pay()
			}
			thread.SystemGC()
			return nil
		},
	})
	require.NoError(t, err)
	return halt
}

func TestClassesAreScannedUntilNoLoaderIsNew(t *testing.T) {
	assert.Nil(t, haltAfter(t, 2, ""), "the global roots, then the finalizer's")
	for payments, want := range map[int]hooks.ScanClassesMode{3: hooks.ScanClassesPending, 4: hooks.ScanClassesComplete} {
		halt := haltAfter(t, payments, "")
		require.NotNil(t, halt)
		assert.Equal(t, want, halt.ScanClassesMode, "after %d payments", payments)
	}
}

func TestClassesThatAreNeverUnloadedAreRoots(t *testing.T) {
	assert.Nil(t, haltAfter(t, 3, "-Xnoclassgc"), "they take a payment of their own")
	halt := haltAfter(t, 4, "-Xnoclassgc")
	require.NotNil(t, halt)
	assert.Equal(t, hooks.ScanClassesDisabled, halt.ScanClassesMode)
}

func TestAnArrayOfPrimitivesIsMarkedButNotScanned(t *testing.T) {
	var mark hooks.MarkEnd
	_, err := heapsim.Run(t.Context(), heapsim.Config{
		Collector: "optavgpause", Options: []string{"-Xmx8m"},
		Subscribe: func(h *hooks.Hooks) { h.MarkEnd.Subscribe(func(e *hooks.MarkEnd) { mark = *e }) },
		Program: func(thread *vm.Thread) error {
			thread.Hold(thread.New(vm.Object(1, 16), thread.New(vm.Array(0, 8192))))
			thread.SystemGC()
			return nil
		},
	})
	require.NoError(t, err)
	assert.EqualValues(t, 16+8192, mark.LiveBytes)
	assert.EqualValues(t, 16, mark.MarkStats.BytesScanned)
}

func TestPayloadsFollowTheJavaVM(t *testing.T) {
	var description hooks.Initialized
	var beforeCompaction []hooks.HeapStats
	_, err := heapsim.Run(t.Context(), heapsim.Config{
		Collector: "optavgpause", Workload: "mixed:threads=1,live=256k,total=2m,finalizable=0.1",
		Options: []string{"-Xmx2m", "-Xcompactgc"},
		Subscribe: func(h *hooks.Hooks) {
			h.Initialized.Subscribe(func(e *hooks.Initialized) { description = *e })
			h.CompactStart.Subscribe(func(e *hooks.CompactStart) { beforeCompaction = append(beforeCompaction, e.Stats) })
		},
	})
	require.NoError(t, err)
	assert.Zero(t, description.RegionCount)
	assert.Equal(t, uint64(math.MaxUint64), description.ArrayletLeafSize)
	require.NotEmpty(t, beforeCompaction)
	assert.NotZero(t, beforeCompaction[0].PendingFinalizers)
	assert.False(t, beforeCompaction[0].MacroFragmentation, "a concurrent sweep allows no estimate")
}
