package vm_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

func TestThreadsShareTheCPUs(t *testing.T) {
	for cpus, want := range map[int]int64{1: 800, 2: 400, 4: 200, 8: 100, 16: 100} {
		m := newMachine()
		m.CPUs = cpus
		result := m.run(t, func(t *vm.Thread) {
			for i := range 8 {
				spawn(t, fmt.Sprint(i), func(t *vm.Thread) { t.Compute(100 * time.Millisecond) })
			}
		})
		assert.Equal(t, time.Duration(want)*time.Millisecond, result.Elapsed, "%d CPUs", cpus)
		assert.Equal(t, 800*time.Millisecond, result.CPU.Application)
	}
}

func TestAPauseWaitsForTheSlowestThread(t *testing.T) {
	m := newMachine()
	var got hooks.ExclusiveAccessAcquire
	m.ExclusiveAccessAcquire.Subscribe(func(e *hooks.ExclusiveAccessAcquire) { got = *e })
	m.run(t, func(t *vm.Thread) {
		spawn(t, "asleep", func(t *vm.Thread) { t.Sleep(time.Second) })
		spawn(t, "polling", func(t *vm.Thread) { t.Compute(time.Second) })
		spawn(t, "counted loop", func(t *vm.Thread) { t.Spin(30 * time.Millisecond) })
		t.Sleep(10500 * time.Microsecond)
		t.RequestGC(hooks.GCSystemGC)
	})
	assert.Equal(t, "counted loop", got.LastResponderName)
	assert.EqualValues(t, 2, got.HaltedThreads)
	fixed := time.Duration(m.Costs.SafepointFixed / vm.Nanosecond)
	assert.Equal(t, 19502*time.Microsecond+fixed, time.Duration(got.ExclusiveAccessTime))
}

func TestAPauseDelaysComputingButNotSleeping(t *testing.T) {
	m := newMachine()
	m.Costs = vm.Costs{PauseFixed: 7000 * vm.Microsecond}
	var computed, slept time.Duration
	m.run(t, func(t *vm.Thread) {
		spawn(t, "sleeper", func(t *vm.Thread) { t.Sleep(time.Second); slept = t.Now() })
		spawn(t, "computer", func(t *vm.Thread) { t.Compute(time.Second); computed = t.Now() })
		t.Sleep(10500 * time.Microsecond)
		t.RequestGC(hooks.GCSystemGC)
	})
	assert.Equal(t, time.Second, slept)
	assert.Equal(t, time.Second+7*time.Millisecond, computed)
}

// race has threads allocate at once. It counts the pauses in which nothing was collected,
// and the collections by a thread that had lost the race twice.
func race(t *testing.T, cpus, threads, objects int) (empty, beaten int) {
	t.Helper()
	m := newMachine()
	m.CPUs = cpus
	m.AcquiredExclusiveToSatisfyAllocation.Subscribe(func(*hooks.AcquiredExclusiveToSatisfyAllocation) { empty++ })
	m.AllocationFailureStart.Subscribe(func(e *hooks.AllocationFailureStart) {
		if e.GCStartData.BeatenByOtherThread {
			beaten++
		}
	})
	result := m.run(t, func(t *vm.Thread) {
		for i := range threads {
			spawn(t, fmt.Sprint(i), func(t *vm.Thread) { churn(t, objects) })
		}
	})
	assert.EqualValues(t, threads*objects, result.Allocated.Objects)
	return empty, beaten
}

func TestThousandsOfThreadsRaceToCollect(t *testing.T) {
	empty, beaten := race(t, 1024, 2000, 500)
	assert.Positive(t, empty)
	assert.Positive(t, beaten)
}

func TestThreadsThatWaitForACPUTakeNoPartInTheRace(t *testing.T) {
	empty, _ := race(t, 2, 3000, 300)
	assert.Zero(t, empty)
}

func TestDeadlockIsAnError(t *testing.T) {
	_, err := newMachine().try(t, func(t *vm.Thread) error {
		t.Join(spawn(t, "parked", (*vm.Thread).Park))
		return nil
	})
	require.ErrorContains(t, err, "deadlock")
}

func TestUnparkIsNotLost(t *testing.T) {
	var order []string
	newMachine().run(t, func(main *vm.Thread) {
		other := spawn(main, "other", func(t *vm.Thread) {
			t.Park()
			order = append(order, "early permit")
			t.Park()
			order = append(order, "late permit")
		})
		main.Unpark(other)
		main.Sleep(time.Second)
		order = append(order, "main")
		main.Unpark(other)
	})
	assert.Equal(t, []string{"early permit", "main", "late permit"}, order)
}

func TestFollowersHaveTheirOwnNamesAndTLHs(t *testing.T) {
	m := newMachine()
	var owners []string
	m.CacheRefreshed.Subscribe(func(e *hooks.CacheRefreshed) { owners = append(owners, e.Thread) })
	result := m.run(t, func(main *vm.Thread) {
		other := main.Follower("other")
		for range 3 {
			main.New(cell)
			main.HandOver(other)
			other.New(cell)
			other.HandOver(main)
		}
	})
	assert.Equal(t, []string{"main", "other"}, owners)
	assert.EqualValues(t, 6, result.Allocated.Objects)
}
