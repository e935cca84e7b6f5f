package optthruput_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/collectors/collectortest"
	"github.com/heapsim/heapsim/collectors/optthruput"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

func TestRandomPrograms(t *testing.T) {
	for seed, options := range []string{
		"-Xmx4m",
		"-Xms1m -Xmx8m -Xcompactgc -Xgcworkpackets1",
		"-Xms1m -Xmx6m -Xnocompactgc -Xgc:fvtest=forceTenureResize -Xloainitial0.3",
		"-Xms2m -Xmx6m -Xgc:concurrentSweep -Xnoloa -Xalwaysclassgc",
	} {
		t.Run(options, func(t *testing.T) {
			collectortest.Check(t, heapsim.Config{Collector: "optthruput", Options: strings.Fields(options), Seed: uint64(seed)})
		})
	}
}

// hostBytes is the most host memory that the objects took after any collection.
func hostBytes(t *testing.T, total string) (most uint64) {
	t.Helper()
	var machine *vm.VM
	result, err := heapsim.Run(t.Context(), heapsim.Config{
		Collector: "optthruput", Workload: "fragmenter:live=2m,max-size=256,large=0,old=0.05,total=" + total,
		Options:  []string{"-Xmx16m", "-Xnocompactgc"},
		Observer: vm.Observer{Start: func(v *vm.VM) { machine = v }},
		Subscribe: func(h *hooks.Hooks) {
			h.GlobalGCStart.Subscribe(func(*hooks.GlobalGCStart) { most = max(most, machine.Heap.HostBytes()) })
		},
	})
	require.NoError(t, err)
	require.NotEqual(t, heapsim.OutOfMemory, result.Outcome)
	return most
}

func TestFragmentationDoesNotGrowHostMemory(t *testing.T) {
	short := hostBytes(t, "48m")
	assert.Positive(t, short)
	assert.LessOrEqual(t, hostBytes(t, "480m"), short*11/10)
}

func TestDeletedAndMovedObjectsAddUp(t *testing.T) {
	var deleted, marked, movedInRuns, moved uint64
	result, err := heapsim.Run(t.Context(), heapsim.Config{
		Collector: "optthruput", Options: []string{"-Xmx1m", "-Xcompactgc"},
		Program: func(t *vm.Thread) error {
			for i := range 50_000 {
				if o := t.New(vm.Object(1, 64)); i%100 < 2 {
					t.Hold(o)
				}
			}
			t.SystemGC()
			return nil
		},
		Subscribe: func(h *hooks.Hooks) {
			h.ObjectDelete.Subscribe(func(*hooks.ObjectDelete) { deleted++ })
			h.MarkEnd.Subscribe(func(e *hooks.MarkEnd) { marked = e.MarkStats.ObjectsMarked })
			h.CompactEnd.Subscribe(func(e *hooks.CompactEnd) { moved += e.CompactStats.MovedBytes })
			h.MoveObjects.Subscribe(func(e *hooks.MoveObjects) {
				assert.Less(t, e.DestinationBase, e.SourceBase)
				movedInRuns += e.Size
			})
		},
	})
	require.NoError(t, err)
	assert.EqualValues(t, 1000, marked)
	assert.Equal(t, result.AllocatedObjects, deleted+marked)
	assert.Positive(t, moved)
	assert.Equal(t, moved, movedInRuns)
}

func TestSettingsThatMakeNoSenseAreRefused(t *testing.T) {
	for name, spoil := range map[string]func(*optthruput.Settings){
		"initial":  func(s *optthruput.Settings) { s.Initial = 1 << 40 },
		"free":     func(s *optthruput.Settings) { s.Sizing.MinFree = 99 },
		"loa":      func(s *optthruput.Settings) { s.LOA.Initial = 2 },
		"packets":  func(s *optthruput.Settings) { s.WorkPackets = -1 },
		"cleaning": func(s *optthruput.Settings) { s.ConcurrentMark.CardPasses = 3 },
	} {
		settings := optthruput.DefaultSettings()
		spoil(&settings)
		machine, err := vm.New(vm.DefaultSettings(), optthruput.New(settings), hooks.New())
		require.NoError(t, err)
		_, err = machine.Run(t.Context(), func(*vm.Thread) error { return nil })
		assert.Error(t, err, name)
	}
}
