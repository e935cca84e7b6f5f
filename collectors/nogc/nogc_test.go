package nogc_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/collectors/collectortest"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

func TestRandomPrograms(t *testing.T) {
	collectortest.Check(t, heapsim.Config{Collector: "nogc", Options: []string{"-Xms1m", "-Xmx32m"}})
}

func TestTheHeapGrowsToItsMaximumAndNothingIsFreed(t *testing.T) {
	var started, ended, marks int
	result, err := heapsim.Run(t.Context(), heapsim.Config{
		Collector: "nogc", Options: []string{"-Xms1m", "-Xmx4m"}, Verify: true,
		Program: func(t *vm.Thread) error {
			for {
				t.New(vm.Object(0, 1024))
				t.SystemGC()
			}
		},
		Subscribe: func(h *hooks.Hooks) {
			h.AllocationFailureCycleStart.Subscribe(func(*hooks.AllocationFailureCycleStart) { started++ })
			h.AllocationFailureCycleEnd.Subscribe(func(*hooks.AllocationFailureCycleEnd) { ended++ })
			h.MarkStart.Subscribe(func(*hooks.MarkStart) { marks++ })
		},
	})
	require.NoError(t, err)
	assert.Equal(t, heapsim.OutOfMemory, result.Outcome)
	assert.EqualValues(t, 4<<20, result.AllocatedBytes)
	assert.Zero(t, marks)
	assert.Equal(t, 2, started-ended, "the TLH and then the object fail")
}
