package collectortest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/collectors/collectortest"
)

func TestEveryCollectorHoldsWithBothSizesOfReference(t *testing.T) {
	for i, options := range []string{
		"-Xgcpolicy:gencon -Xmx3m", "-Xgcpolicy:gencon -Xmx3m -Xgc:concurrentScavenge",
		"-Xgcpolicy:optthruput -Xmx2m", "-Xgcpolicy:optavgpause -Xmx2m",
		"-Xgcpolicy:balanced -Xmx6m", "-Xgcpolicy:metronome -Xmx8m",
		"-Xgcpolicy:semispace -Xmx3m", "-Xgcpolicy:refcount -Xmx4m", "-Xgcpolicy:nogc -Xmx16m",
	} {
		for j, references := range []string{"-Xcompressedrefs", "-Xnocompressedrefs"} {
			t.Run(options+" "+references, func(t *testing.T) {
				t.Parallel()
				config := heapsim.Config{Options: append(strings.Fields(options), references), BootHeap: true}
				program := collectortest.Program{Seed: uint64(2*i + j), Threads: 3, Live: 128 << 10, Total: 6 << 20}
				result, err := collectortest.Try(t.Context(), config, program)
				require.NoError(t, err)
				assert.Equal(t, heapsim.Completed, result.Outcome)
				assert.Equal(t, result.Collector != "nogc", result.Scavenges+result.Partials+result.Globals > 0)
			})
		}
	}
}
