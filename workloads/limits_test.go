package workloads_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads"
)

func TestALongComputationIsNotCutShort(t *testing.T) {
	o := machine{heap: 4096 * mib}.run(t, "lifetimes:size=1g,total=2g,mean=0,rate=1")
	assert.InEpsilon(t, 2048*mib*time.Second, o.Elapsed, 1e-9)

	w, err := workloads.Parse("lifetimes:size=1g,total=8g,mean=0,rate=1", 0)
	require.NoError(t, err)
	_, err = machine{heap: 4096 * mib}.try(t, w)
	var limit *vm.TimeLimitError
	assert.ErrorAs(t, err, &limit)
}

func TestAPhaseInWhichNoTimePassesIsRefused(t *testing.T) {
	const text = "version: 1\nthreads:\n- phases:\n  - {duration: 1s, objects: [{cluster: 100}]}\n"
	w, err := workloads.Parse(writeFile(t, "free.yaml", text), 0)
	require.NoError(t, err)
	for _, costs := range []vm.Costs{{}, {PauseFixed: vm.Nanosecond}} {
		_, err = machine{costs: &costs}.try(t, w)
		var refusal *workloads.InputError
		require.ErrorAs(t, err, &refusal)
		assert.ErrorContains(t, err, "free.yaml: virtual time stands still")
	}
}
