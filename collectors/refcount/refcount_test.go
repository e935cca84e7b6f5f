package refcount_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/collectors/collectortest"
	"github.com/heapsim/heapsim/vm"
)

func TestRandomPrograms(t *testing.T) {
	collectortest.Check(t, heapsim.Config{Collector: "refcount", Options: []string{"-Xmx5m"}})
}

// pairs drops pair after pair of objects. The first points at the second, and perhaps back.
func pairs(t *testing.T, collector string, cyclic bool) heapsim.Result {
	t.Helper()
	result, err := heapsim.Run(t.Context(), heapsim.Config{
		Collector: collector, Options: []string{"-Xmx1m"}, Verify: true,
		Program: func(t *vm.Thread) error {
			cell := vm.Object(1, 64)
			for range 50_000 {
				first := t.New(cell, t.New(cell))
				if cyclic {
					t.Store(t.Load(first, 0), 0, first)
				}
			}
			return nil
		},
	})
	require.NoError(t, err)
	return result
}

func TestOnlyCyclesLeak(t *testing.T) {
	assert.Equal(t, heapsim.Completed, pairs(t, "refcount", false).Outcome)
	assert.Equal(t, heapsim.Completed, pairs(t, "semispace", true).Outcome)

	leaked := pairs(t, "refcount", true)
	assert.Equal(t, heapsim.OutOfMemory, leaked.Outcome)
	assert.LessOrEqual(t, leaked.LiveObjects, uint64(1))
}

func TestACountMayOutgrowTheHeader(t *testing.T) {
	program := func(main *vm.Thread) error {
		const holders = 100
		directory := main.NewDirectory()
		main.Push(main.New(vm.Object(holders, 0)))
		shared := main.New(vm.Object(0, 16))
		directory.Put(main, 1, shared)
		for slot := range holders {
			main.Store(main.Peek(0), slot, shared)
		}
		for slot := range holders {
			main.Store(main.Peek(0), slot, vm.Ref{})
			main.SystemGC()
			require.Equal(t, slot == holders-1, directory.Get(main, 1).IsNull())
		}
		return nil
	}
	_, err := heapsim.Run(t.Context(), heapsim.Config{Collector: "refcount", Verify: true, Program: program})
	require.NoError(t, err)
}
