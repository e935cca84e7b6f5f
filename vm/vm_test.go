package vm_test

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/collectors/semispace"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/lifecycle"
	"github.com/heapsim/heapsim/vm"
)

var cell = vm.Object(2, 32)

// machine is a small VM under the simplest collector.
type machine struct {
	vm.Settings
	*hooks.Hooks
}

func newMachine() *machine {
	m := &machine{vm.DefaultSettings(), hooks.New()}
	m.MaxHeap = 2 << 20
	return m
}

func (m *machine) try(t *testing.T, program func(*vm.Thread) error) (vm.Result, error) {
	t.Helper()
	order := lifecycle.New(lifecycle.Options{})
	order.Subscribe(m.Hooks)
	var last int64
	m.SubscribeAll(func(e hooks.Event) {
		require.GreaterOrEqual(t, e.At().Time, last, "time fell at %v", e)
		last = e.At().Time
	})
	v, err := vm.New(m.Settings, semispace.New(), m.Hooks)
	require.NoError(t, err)
	result, err := v.Run(t.Context(), program)
	require.NoError(t, order.Finish())
	return result, err
}

func (m *machine) run(t *testing.T, program func(*vm.Thread)) vm.Result {
	t.Helper()
	result, err := m.try(t, func(main *vm.Thread) error { program(main); return nil })
	require.NoError(t, err)
	return result
}

func spawn(t *vm.Thread, name string, body func(*vm.Thread)) *vm.Thread {
	return t.Spawn(name, func(t *vm.Thread) error { body(t); return nil })
}

func churn(t *vm.Thread, objects int) {
	for range objects {
		t.New(cell)
	}
}

func TestTimeIsCountedWork(t *testing.T) {
	m := newMachine()
	m.Costs = vm.Costs{AllocateObject: 1500 * vm.Picosecond, AllocateByte: vm.Nanosecond}
	result := m.run(t, func(t *vm.Thread) {
		churn(t, 100_000)
		t.Compute(time.Second)
	})
	assert.Equal(t, time.Second+150_000+3_200_000, result.Elapsed)
	assert.Equal(t, heap.Tally{Objects: 100_000, Bytes: 3_200_000}, result.Allocated)
}

func TestMisuseNamesTheCall(t *testing.T) {
	for want, program := range map[string]func(*vm.Thread){
		`Load on thread "main": the reference is stale`: func(t *vm.Thread) {
			old := t.New(cell)
			t.SystemGC()
			t.Load(old, 0)
		},
		`Push on thread "main": the reference is stale`: func(t *vm.Thread) {
			old := t.New(cell)
			t.Yield()
			t.Push(old)
		},
		`New on thread "main": the reference is stale`: func(t *vm.Thread) {
			old := t.New(cell)
			t.Yield()
			t.New(cell, old)
		},
		`Store on thread "main": no slot 2 in an object`: func(t *vm.Thread) { t.Store(t.New(cell), 2, vm.Ref{}) },
		`Load on thread "main": no slot -1`:              func(t *vm.Thread) { t.Load(t.New(cell), -1) },
		`Load on thread "main": the reference is null`:   func(t *vm.Thread) { t.Load(vm.Ref{}, 0) },
		`Pop on thread "main": the stack is not`:         func(t *vm.Thread) { t.Pop() },
		`New on thread "main": the shape is empty`:       func(t *vm.Thread) { t.New(vm.Object(-1, 0)) },
		`New on thread "main": 1 fields for an object`:   func(t *vm.Thread) { t.New(vm.Object(0, 0), vm.Ref{}) },
		`use Referent`: func(t *vm.Thread) { t.Load(t.NewReference(vm.Weak, vm.Ref{}, false), 0) },
		`DefineClass on thread "main": the object is not a class loader`: func(t *vm.Thread) {
			t.DefineClass(t.New(cell), 0)
		},
		`ExitCritical on thread "main"`: func(t *vm.Thread) { t.ExitCritical() },
		`Sleep on thread "main"`:        func(t *vm.Thread) { t.Sleep(-1) },
		`NewInstance on thread "main": the shape is empty`: func(t *vm.Thread) {
			t.NewInstance(t.DefineClass(t.NewClassLoader(), 0), vm.Shape{})
		},
		`Drop on thread "main": the root was dropped already`: func(t *vm.Thread) {
			root := t.Hold(t.New(cell))
			t.Drop(root)
			t.Hold(vm.Ref{}) // takes the same cell
			t.Drop(root)
		},
		`New on thread "main": the thread is not the one that is running`: func(t *vm.Thread) {
			t.Join(spawn(t, "other", func(*vm.Thread) { t.New(cell) }))
		},
	} {
		_, err := newMachine().try(t, func(main *vm.Thread) error { program(main); return nil })
		var usage *vm.UsageError
		if assert.ErrorAs(t, err, &usage, want) {
			assert.ErrorContains(t, usage, want)
		}
	}
}

func TestVerifyCatchesAStaleRefWithNoCollection(t *testing.T) {
	m := newMachine()
	m.Verify = true
	_, err := m.try(t, func(t *vm.Thread) error {
		churn(t, 3)
		old := t.New(cell)
		t.Store(t.New(cell), 0, old)
		return nil
	})
	assert.ErrorContains(t, err, "stale")
}

func TestOutOfMemoryIsAResultWithTheRootsAsTheyWere(t *testing.T) {
	result := newMachine().run(t, func(t *vm.Thread) {
		list := t.Hold(vm.Ref{})
		defer t.Drop(list)
		for {
			t.Set(list, t.New(cell, t.Get(list)))
		}
	})
	assert.True(t, result.OutOfMemory)
	assert.Equal(t, heap.Tally{Objects: 1 << 15, Bytes: 1 << 20}, result.Live)
	assert.Equal(t, result.Live, result.Allocated)
}

func TestEveryEndingLeavesNoGoroutine(t *testing.T) {
	failure := errors.New("gave up")
	before := runtime.NumGoroutine()
	for want, returned := range map[error]error{failure: failure, context.Canceled: nil} {
		ctx, cancel := context.WithCancel(t.Context())
		v, err := vm.New(newMachine().Settings, semispace.New(), hooks.New())
		require.NoError(t, err)
		_, err = v.Run(ctx, func(t *vm.Thread) error {
			spawn(t, "endless", func(t *vm.Thread) { churn(t, 1<<60) })
			t.Spawn("ending", func(t *vm.Thread) error { t.Sleep(time.Millisecond); cancel(); return returned })
			return nil
		})
		cancel()
		require.ErrorIs(t, err, want)
	}
	assert.LessOrEqual(t, runtime.NumGoroutine(), before)
}

func TestAListenersPanicPassesThroughAnyThread(t *testing.T) {
	m := newMachine()
	m.MarkStart.Subscribe(func(*hooks.MarkStart) { panic("listener") })
	assert.PanicsWithValue(t, "listener", func() {
		m.run(t, func(t *vm.Thread) { spawn(t, "other", (*vm.Thread).SystemGC) })
	})
}

func TestStopAtEndsAnEndlessProgram(t *testing.T) {
	for name, program := range map[string]func(*vm.Thread){
		"allocating": func(t *vm.Thread) { churn(t, 1<<60) },
		"computing":  func(t *vm.Thread) { t.Compute(time.Hour) },
		"sleeping":   func(t *vm.Thread) { t.Sleep(time.Hour) },
	} {
		m := newMachine()
		m.StopAt = 5 * time.Millisecond
		result := m.run(t, program)
		assert.True(t, result.Stopped, name)
		assert.InDelta(t, 5*time.Millisecond, result.Elapsed, float64(100*time.Microsecond), name)
	}
}

func TestTheHostLimitIsAnError(t *testing.T) {
	m := newMachine()
	m.MaxHeap, m.HostMemory = 1<<30, 2<<20
	_, err := m.try(t, func(t *vm.Thread) error { churn(t, 1<<20); return nil })
	var limit *vm.HostLimitError
	assert.ErrorAs(t, err, &limit)
}

func TestAClockFaultShowsOnlyInPayloads(t *testing.T) {
	m := newMachine()
	m.ClockFaults = []vm.ClockFault{{Hook: hooks.IDMarkEnd, Nth: 2, By: time.Millisecond}}
	var behind []int64
	m.GlobalGCEnd.Subscribe(func(e *hooks.GlobalGCEnd) { behind = append(behind, e.Time-e.Timestamp) })
	m.run(t, func(t *vm.Thread) {
		for range 3 {
			t.Compute(time.Second)
			t.RequestGC(hooks.GCSystemGC)
		}
	})
	assert.Equal(t, []int64{0, 1e6, 1e6}, behind)
}

func TestADirectoryForgetsOnlyTheDead(t *testing.T) {
	ids := []uint64{5, 6, 7, 1 << 63, 2, 1<<64 - 1, 9}
	newMachine().run(t, func(main *vm.Thread) {
		d := main.NewDirectory()
		for i, id := range ids {
			object := main.New(vm.Object(0, uint64(16+8*i)))
			require.True(t, d.Put(main, id, object))
			require.False(t, d.Put(main, id, object))
			if i%2 == 0 {
				main.Hold(object)
			}
		}
		main.SystemGC()
		for i, id := range ids {
			if found := d.Get(main, id); i%2 == 0 {
				assert.Equal(t, uint64(16+8*i), main.Size(found))
			} else {
				assert.True(t, found.IsNull())
			}
		}
	})
}

func TestOnlyZeroRemovesTheSoftLimit(t *testing.T) {
	v, err := vm.New(newMachine().Settings, semispace.New(), hooks.New())
	require.NoError(t, err)
	for asked, want := range map[uint64]uint64{0: 0, 1 << 10: heap.RegionSize, 1<<20 + 1: 1 << 20} {
		require.NoError(t, v.SetSoftMx(asked))
		assert.Equal(t, want, v.SoftMx(), "asked for %d", asked)
	}
}
