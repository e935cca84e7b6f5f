package heapsim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/workloads"
)

func TestTenuredItemsSkipTheNursery(t *testing.T) {
	for _, collector := range []string{"gencon", "optthruput", "optavgpause", "balanced", "metronome"} {
		for _, scale := range []int{1, 8} {
			plan := workloads.Plan{Scale: scale, Threads: []workloads.ThreadGroup{{Phases: []workloads.Phase{
				{Allocate: 4 << 20, Objects: []workloads.Item{{Size: 256, Cluster: 3, Model: "forever", Tenured: true}}},
				{Allocate: 4 << 20, Objects: []workloads.Item{{Size: 256}}},
			}}}}
			workload, err := plan.Workload("old data")
			require.NoError(t, err)
			result, err := heapsim.Run(t.Context(), heapsim.Config{
				Loaded: workload, Collector: collector, Verify: true, Options: []string{"-Xms32m", "-Xmx32m", "-Xmn1m"},
			})
			require.NoError(t, err, collector)
			assert.InEpsilon(t, 4<<20, result.LiveBytes, 0.05, collector)
			if collector == "gencon" {
				assert.NotZero(t, result.Scavenges)
				assert.Less(t, result.CopiedBytes+result.TenuredBytes, uint64(1<<19))
			}
		}
	}
}
