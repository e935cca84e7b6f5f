package heapsim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/vm"
)

func TestCriticalRegionsDoNotPercolateForEver(t *testing.T) {
	result := runLine(t, "-workload=mixed:live=330k,total=3m,threads=7,lifetime=254k,critical=186k,critical-time=20ms -Xms1m -Xmx1g")
	assert.Equal(t, heapsim.Completed, result.Outcome)
	assert.Less(t, result.Globals, uint64(100))
}

// The records of each workload fit the limit. Its tables do not.
func TestTheHostLimitCountsTheTablesBesideTheHeap(t *testing.T) {
	for name, workload := range map[string]string{
		"roots":      "lifetimes:model=forever,size=16,total=4m",
		"the wheel":  "lifetimes:model=fixed,mean=2m,size=16,total=6m",
		"cells":      "mixed:threads=1,live=4m,size=16,cluster=1,total=1",
		"finalizers": "mixed:threads=1,live=0,lifetime=0,finalizable=1,size=16,cluster=1,total=4m",
		"strings":    "mixed:threads=1,live=0,interned=1,texts=1000000000,table-lifetime=0,size=16,cluster=1,total=1m",
		"threads":    "demo:threads=1000,live=0,total=1m",
		"latencies":  "lru:capacity=10,temporaries=0,puts=0,keys=20,requests=400000",
	} {
		config := heapsim.Config{Collector: "nogc", Workload: workload, Options: []string{"-Xmx1g"}, HostMemoryLimit: 16 << 20}
		_, err := heapsim.Run(t.Context(), config)
		var limit *vm.HostLimitError
		var usage *heapsim.UsageError
		if assert.ErrorAs(t, err, &usage, name) {
			assert.ErrorContains(t, err, "-host-memory", name)
			require.ErrorAs(t, err, &limit, name)
		}
	}
}

func TestAHeapThatIsHeldBelowItsMaximumFailsAndDoesNotThrash(t *testing.T) {
	const full = " -workload=leak:live=4m,total=400m -Xgc:excessiveGCratio=50 -Xgc:excessiveGCnewRatioWeight=50"
	for _, limited := range []string{
		"-collector=optthruput -Xms1m -Xmx1g -Xsoftmx1m", "-Xms1m -Xmx1g -Xmox512k -Xmnx512k", "-collector=semispace -Xmx1m",
	} {
		assert.Contains(t, runLine(t, limited+full+" -gc-speed=0.1").Shortage.Cause, "Collecting took over 50%", limited)
	}
}

func TestASoftLimitJustUnderAnOddMaximumIsTaken(t *testing.T) {
	for _, collector := range []string{"gencon", "balanced"} {
		result := runLine(t, "-workload=mixed:live=20k,total=1m,softmx=3468k -Xmx3500k -collector="+collector)
		assert.Equal(t, heapsim.Completed, result.Outcome, collector)
	}
}
