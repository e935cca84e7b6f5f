package report

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/workloads"
)

// BenchmarkQuick sets each workload's run beside the same run with the report that a page waits for.
func BenchmarkQuick(b *testing.B) {
	for _, workload := range workloads.All() {
		config := heapsim.Config{Workload: workload.Name, StopAfter: 100 * time.Millisecond}
		b.Run(workload.Name+"/bare", func(b *testing.B) {
			for b.Loop() {
				_, err := heapsim.Run(b.Context(), config)
				require.NoError(b, err)
			}
		})
		b.Run(workload.Name+"/reported", func(b *testing.B) {
			for b.Loop() {
				data := reportWith(b, config, Quick)
				text, err := json.Marshal(data)
				require.NoError(b, err)
				b.ReportMetric(float64(len(text))/1000, "kB")
				b.ReportMetric(float64(len(data.Pauses)), "pauses")
				b.ReportMetric(float64(len(mappedPauses(data))), "mapped")
			}
		})
	}
}
