package vm_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/collectors/semispace"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

func TestWeakClearsBeforeTheFinalizerAndPhantomAfterTheSecondDeath(t *testing.T) {
	newMachine().run(t, func(main *vm.Thread) {
		finalized, revived := 0, main.Hold(vm.Ref{})
		main.Push(main.New(cell))
		main.SetFinalizer(main.Peek(0), func(t *vm.Thread, object vm.Ref) {
			finalized++
			t.Set(revived, object)
		})
		weak := main.Hold(main.NewReference(vm.Weak, main.Peek(0), true))
		phantom := main.Hold(main.NewReference(vm.Phantom, main.Pop(), true))
		collect := func() {
			main.RequestGC(hooks.GCSystemGC)
			main.RunFinalization()
		}

		collect()
		assert.True(t, main.Referent(main.Get(weak)).IsNull())
		assert.Equal(t, main.Get(weak), main.PollReference())
		assert.False(t, main.Get(revived).IsNull())

		collect()
		assert.True(t, main.PollReference().IsNull(), "the object is alive again")

		main.Drop(revived)
		collect()
		assert.Equal(t, main.Get(phantom), main.PollReference())
		assert.Equal(t, 1, finalized)
	})
}

func TestSoftReferentsAgeUnlessUsed(t *testing.T) {
	m := newMachine()
	m.MaxSoftAge = 4
	m.run(t, func(main *vm.Thread) {
		used := main.Hold(main.NewReference(vm.Soft, main.New(cell), false))
		main.Hold(main.NewReference(vm.Soft, main.New(cell), true))
		marks := 0
		for ; main.PollReference().IsNull(); marks++ {
			main.RequestGC(hooks.GCSystemGC)
			main.RunFinalization()
			assert.False(t, main.Referent(main.Get(used)).IsNull())
		}
		// The heap is not quite empty, so the threshold is 3, and the fourth mark clears.
		assert.Equal(t, 4, marks)
	})
}

func TestSoftReferentsGoBeforeMemoryRunsOut(t *testing.T) {
	result := newMachine().run(t, func(t *vm.Thread) {
		for range 100 {
			t.Hold(t.NewReference(vm.Soft, t.New(vm.Array(0, 400<<10)), false))
		}
	})
	assert.False(t, result.OutOfMemory)
}

func TestASamplingListenerCanReplaceTheObject(t *testing.T) {
	m := newMachine()
	m.SamplingInterval = 100 * cell.Size()
	var replaced []int
	m.run(t, func(main *vm.Thread) {
		stand := main.Hold(main.New(cell))
		m.ObjectAllocationSampling.Subscribe(func(e *hooks.ObjectAllocationSampling) {
			main.RequestGC(hooks.GCSystemGC)
			e.Object = main.Address(main.Get(stand))
		})
		for i := 2; i <= 350; i++ {
			if main.New(cell) == main.Get(stand) {
				replaced = append(replaced, i)
			}
		}
	})
	assert.Equal(t, []int{100, 200, 300}, replaced)
}

func TestASampledObjectThatMovedMustBeNamedAgain(t *testing.T) {
	m := newMachine()
	m.SamplingInterval = 1
	_, err := m.try(t, func(main *vm.Thread) error {
		m.ObjectAllocationSampling.Subscribe(func(*hooks.ObjectAllocationSampling) { main.RequestGC(hooks.GCSystemGC) })
		main.New(cell)
		return nil
	})
	assert.ErrorContains(t, err, "no object lies at")
}

func TestAnInstanceKeepsItsClassLoaderAndSiblingClasses(t *testing.T) {
	result := newMachine().run(t, func(t *vm.Thread) {
		t.Push(t.NewClassLoader())
		t.Push(t.DefineClass(t.Peek(0), 1))
		static := t.New(vm.Array(0, 100_000))
		t.Store(t.Pop(), 0, static)
		t.Hold(t.NewInstance(t.DefineClass(t.Pop(), 0), cell))
		t.StartCompilation(time.Second)
		t.SystemGC()
	})
	assert.Greater(t, result.Live.Bytes, uint64(100_000))
}

// unloader is a collector whose explicit collection is only a class-unloading phase, with nothing dead.
type unloader struct {
	vm.Collector
	vm   *vm.VM
	kind vm.Trace
}

func (u *unloader) Start(v *vm.VM) (vm.Traits, error) {
	u.vm = v
	return u.Collector.Start(v)
}

func (u *unloader) Collect(hooks.GCCode) { u.vm.NewTrace(u.kind).UnloadClasses() }

func TestATraceSaysHowUnloadingLocksAndIsTimed(t *testing.T) {
	for name, c := range map[string]struct {
		kind              vm.Trace
		locks, timesSteps bool
	}{
		"plain":               {vm.Trace{}, false, true},
		"AlwaysLockUnloading": {vm.Trace{AlwaysLockUnloading: true}, true, true},
		"TimeUnloadingWhole":  {vm.Trace{TimeUnloadingWhole: true}, false, false},
		"InQuanta":            {vm.Trace{InQuanta: true}, true, false},
	} {
		m := newMachine()
		locked := false
		m.InterruptCompilation.Subscribe(func(*hooks.InterruptCompilation) { locked = true })
		var end hooks.ClassUnloadingEnd
		m.ClassUnloadingEnd.Subscribe(func(e *hooks.ClassUnloadingEnd) { end = *e })
		v, err := vm.New(m.Settings, &unloader{Collector: semispace.New(), kind: c.kind}, m.Hooks)
		require.NoError(t, err)
		_, err = v.Run(t.Context(), func(t *vm.Thread) error {
			t.StartCompilation(time.Second)
			t.RequestGC(hooks.GCSystemGC)
			return nil
		})
		require.NoError(t, err)
		assert.Equal(t, c.locks, locked, name)
		assert.Equal(t, c.timesSteps, end.CleanUpClassLoadersStartTime > 0, name)
		assert.Zero(t, end.CleanUpClassLoaders+end.CleanUpClassLoadersEndTime, "%s: nothing died", name)
		assert.EqualValues(t, 4, end.ClassLoaderCandidates, "%s: the VM's own loaders", name)
		assert.Equal(t, c.locks && c.timesSteps, end.QuiesceTime > 0, name)
		assert.Positive(t, end.Duration, name)
	}
}

func TestSystemGCCollectsTwiceAndWaitsASecondAtMostForFinalizers(t *testing.T) {
	for name, c := range map[string]struct {
		finalizer   func(*vm.Thread)
		least, most time.Duration
		finished    bool
	}{
		"quick":   {func(t *vm.Thread) { t.Compute(20 * time.Millisecond) }, 20 * time.Millisecond, 25 * time.Millisecond, true},
		"slow":    {func(t *vm.Thread) { t.Sleep(time.Minute) }, time.Second, 1005 * time.Millisecond, false},
		"blocked": {(*vm.Thread).Park, time.Second, 1005 * time.Millisecond, false},
	} {
		m := newMachine()
		collections, finished := 0, false
		m.SystemGCStart.Subscribe(func(*hooks.SystemGCStart) { collections++ })
		m.run(t, func(main *vm.Thread) {
			main.SetFinalizer(main.New(cell), func(t *vm.Thread, _ vm.Ref) {
				c.finalizer(t)
				finished = true
			})
			main.SystemGC()
			assert.Equal(t, c.finished, finished, name)
			assert.GreaterOrEqual(t, main.Now(), c.least, name)
			assert.Less(t, main.Now(), c.most, name)
		})
		assert.Equal(t, 2, collections, name)
	}
}

func TestAnIntervalOfZeroSamplesEveryAllocation(t *testing.T) {
	m := newMachine()
	samples := 0
	m.ObjectAllocationSampling.Subscribe(func(*hooks.ObjectAllocationSampling) { samples++ })
	m.run(t, func(main *vm.Thread) {
		for _, interval := range []uint64{0, vm.NoSampling} {
			main.SetSamplingInterval(interval)
			for range 10 {
				main.New(cell)
			}
		}
	})
	assert.Equal(t, 10, samples)
}
