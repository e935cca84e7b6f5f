package vm_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// idleCollections returns the second in which each idle collection began, and the bytes that they gave back.
func idleCollections(t *testing.T, options string, program func(*vm.Thread)) (seconds []int, released uint64) {
	t.Helper()
	var machine *vm.VM
	config, err := heapsim.Config{
		Verify: true, Observer: vm.Observer{Start: func(v *vm.VM) { machine = v }},
		Program: func(t *vm.Thread) error {
			program(t)
			return nil
		},
		Subscribe: func(h *hooks.Hooks) {
			h.SystemGCStart.Subscribe(func(e *hooks.SystemGCStart) {
				assert.Equal(t, hooks.GCIdle, e.GCCode)
				seconds = append(seconds, int(machine.Now().Seconds()))
			})
			h.HeapResize.Subscribe(func(e *hooks.HeapResize) {
				if e.ResizeType == hooks.ResizeReleaseFreePages {
					released += e.Amount
				}
			})
		},
	}.With(strings.Fields(options)...)
	require.NoError(t, err)
	_, err = heapsim.Run(t.Context(), config)
	require.NoError(t, err)
	return seconds, released
}

func sleepTenMinutes(t *vm.Thread) { t.Sleep(10 * time.Minute) }

func TestTheVMNoticesThatItIsIdle(t *testing.T) {
	for options, want := range map[string][]int{
		"":                        nil,
		"-XX:+IdleTuningGcOnIdle": {185},
		"-container":              {185},
		"-Xtune:virtualized":      {185},
		"-container -XX:IdleTuningMinIdleWaitTime=10":  {55},
		"-container -XX:IdleTuningMinIdleWaitTime=300": {305},
		"-container -XX:IdleTuningMinIdleWaitTime=0":   nil,
		"-container -XX:-IdleTuningGcOnIdle":           nil,
		"-container -collector optthruput":             nil,
		"-container -stop-after 3m":                    nil,
	} {
		seconds, released := idleCollections(t, options, sleepTenMinutes)
		assert.Equal(t, want, seconds, options)
		assert.Equal(t, want != nil, released > 0, options)
	}
}

func TestEachSpellOfIdlenessHasOneCollection(t *testing.T) {
	const options = "-container -XX:IdleTuningMinIdleWaitTime=60"
	rounds := func(count int, work, rest time.Duration) func(*vm.Thread) {
		return func(t *vm.Thread) {
			for range count {
				t.Compute(work)
				t.Sleep(rest)
			}
		}
	}
	for name, c := range map[string]struct {
		program func(*vm.Thread)
		want    int
	}{
		"three long rests":           {rounds(3, time.Second, 5*time.Minute), 3},
		"rests that are too short":   {rounds(10, time.Second, time.Minute), 0},
		"a heartbeat is no work":     {rounds(600, time.Millisecond, time.Second), 1},
		"a sleep of a hundred years": {rounds(1, 0, 100*365*24*time.Hour), 1},
		"work for a hundred years":   {rounds(2, 50*365*24*time.Hour, time.Second), 0},
		"the program has said so": {func(t *vm.Thread) {
			t.Idle(time.Minute)
			sleepTenMinutes(t)
		}, 1},
	} {
		seconds, _ := idleCollections(t, options, c.program)
		assert.Len(t, seconds, c.want, name)
	}
}

func TestAnIdleCollectionCanKeepSomePages(t *testing.T) {
	_, all := idleCollections(t, "-container", sleepTenMinutes)
	_, some := idleCollections(t, "-container -XX:IdleTuningMinFreeHeapOnIdle=25", sleepTenMinutes)
	assert.InDelta(t, 0.75, float64(some)/float64(all), 0.001)
}
