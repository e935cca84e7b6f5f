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

const year = 365 * 24 * time.Hour

func TestComputingTakesNoTurnsHoweverLongItLasts(t *testing.T) {
	for _, threads := range []int{2, 8, 1000} {
		m := newMachine()
		slices := 0
		m.Observer.Slice = func(*vm.Thread, time.Duration, time.Duration) { slices++ }
		var total time.Duration
		result := m.run(t, func(t *vm.Thread) {
			for i := range threads {
				d := time.Hour + time.Duration(i)*time.Millisecond
				total += d
				spawn(t, fmt.Sprint(i), func(t *vm.Thread) { t.Compute(d) })
			}
		})
		assert.Equal(t, threads, slices)
		assert.Equal(t, total, result.CPU.Application)
		assert.InEpsilon(t, total/time.Duration(min(threads, m.CPUs)), result.Elapsed, 1e-6)
	}
}

func TestLongComputationsAndShortSlicesGetEvenShares(t *testing.T) {
	for _, c := range []struct{ cpus, long, short int }{{1, 1, 1}, {4, 8, 1}, {4, 8, 8}, {4, 1, 6}, {4, 2, 2}, {2, 3, 20}} {
		m := newMachine()
		m.CPUs = c.cpus
		const work = time.Second
		var ends []time.Duration
		result := m.run(t, func(t *vm.Thread) {
			start := func(threads int, steps time.Duration) {
				for range threads {
					spawn(t, "worker", func(t *vm.Thread) {
						for range steps {
							t.Compute(work / steps)
						}
						ends = append(ends, t.Now())
					})
				}
			}
			start(c.long, 1)
			start(c.short, 2000)
		})
		threads := c.long + c.short
		fair := work * time.Duration(max(threads, c.cpus)) / time.Duration(c.cpus)
		assert.InEpsilon(t, fair, ends[0], 0.2, "the first to end of %+v", c)
		assert.InEpsilon(t, fair, result.Elapsed, 0.2, "the last to end of %+v", c)
		assert.Equal(t, work*time.Duration(threads), result.CPU.Application)
	}
}

func TestStoppingEndsEveryComputation(t *testing.T) {
	m := newMachine()
	m.StopAt = time.Minute
	result := m.run(t, func(t *vm.Thread) {
		for range 8 {
			spawn(t, "worker", func(t *vm.Thread) { t.Compute(200 * year) })
		}
	})
	assert.True(t, result.Stopped)
	assert.Equal(t, time.Minute, result.Elapsed)
	assert.Equal(t, 4*time.Minute, result.CPU.Application)
}

func TestARunTooLongToCountIsRefusedWithTheLimit(t *testing.T) {
	several := func(threads int, each time.Duration) func(*vm.Thread) {
		return func(t *vm.Thread) {
			for range threads {
				spawn(t, "worker", func(t *vm.Thread) { t.Compute(each) })
			}
		}
	}
	for name, program := range map[string]func(*vm.Thread){
		"one computation":    func(t *vm.Thread) { t.Compute(150 * year) },
		"a sleep and a spin": func(t *vm.Thread) { t.Sleep(100 * year); t.Spin(100 * year) },
		"sharing CPUs":       several(1000, 140*year),
		"the sum over CPUs":  several(4, 100*year),
	} {
		_, err := newMachine().try(t, func(t *vm.Thread) error { program(t); return nil })
		var limit *vm.TimeLimitError
		require.ErrorAs(t, err, &limit, name)
		assert.ErrorContains(t, err, "limit of 146 years", name)
	}
}

func TestOnlyOneCollectionMeetsACriticalRegion(t *testing.T) {
	m := newMachine()
	var pauses []time.Duration
	var left time.Duration
	m.ExclusiveAccessAcquire.Subscribe(func(e *hooks.ExclusiveAccessAcquire) { pauses = append(pauses, time.Duration(e.Time)) })
	m.run(t, func(t *vm.Thread) {
		spawn(t, "native", func(t *vm.Thread) {
			t.EnterCritical(t.New(cell))
			t.Compute(time.Second)
			t.ExitCritical()
			left = t.Now()
		})
		churn(t, 100_000)
	})
	require.Greater(t, len(pauses), 2)
	assert.Less(t, pauses[0], left)
	assert.Greater(t, pauses[1], left)
}
