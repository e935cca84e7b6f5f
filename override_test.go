package heapsim_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
)

func prepareOver(t *testing.T, file, line string) (*heapsim.Simulation, error) {
	t.Helper()
	return heapsim.Prepare(withLine(t, heapsim.Config{Workload: workloadFile(t, "workload: demo\n"+file)}, line))
}

func TestTheCommandLineReplacesTheFileOptionsThatConflictWithIt(t *testing.T) {
	for _, c := range []struct{ file, line, kept, dropped string }{
		{"-Xms2g -Xmx2g -Xmn1g -Xgcthreads2", "-Xmx512m", "-Xmx2g -Xgcthreads2", "-Xms2g -Xmn1g"},
		{"-Xms2g -Xmx2g -Xmn256m", "-Xmx512m", "-Xmx2g -Xmn256m", "-Xms2g"},
		{"-Xms64m -Xmx64m", "-Xms128m", "-Xms64m", "-Xmx64m"},
		{"-Xms64m -Xmx1g", "-Xmn128m", "-Xmx1g", "-Xms64m"},
		{"-Xmn1g -Xsoftmx2g -Xmx4g", "-Xms3g", "-Xmn1g -Xmx4g", "-Xsoftmx2g"},
		{"-Xmx64m -Xmns8m -Xmnx16m", "-Xmn32m", "-Xmx64m", "-Xmns8m -Xmnx16m"},
		{"-Xmx64m", "-XX:MaxRAMPercentage=25", "", "-Xmx64m"},
		{"-Xgc:scvTenureAge=3,threads=3", "-Xgcthreads1", "-Xgc:scvTenureAge=3", "-Xgc:threads=3"},
		{"-Xgcpolicy:gencon -XX:+EnableCRIUSupport -Xmx64m", "-collector balanced", "-Xmx64m", "-XX:+EnableCRIUSupport"},
		{"-Xms64m -Xmx64m -Xmo48m -Xmn16m", "-Xgcpolicy:optthruput", "-Xms64m -Xmx64m -Xmn16m", "-Xmo48m"},
		{"-Xgc:scvTenureAge=3,threads=3 -Xmx64m", "-Xmx128m", "-Xgc:scvTenureAge=3,threads=3 -Xmx64m", ""},
	} {
		t.Run(c.file+" under "+c.line, func(t *testing.T) {
			sim, err := prepareOver(t, "options: "+c.file, c.line)
			require.NoError(t, err)
			own := strings.Fields(c.line)
			if strings.Contains(c.line, "collector") || strings.Contains(c.line, "policy") {
				own = nil
			}
			assert.Equal(t, append(strings.Fields(c.kept), own...), sim.Options)
			warnings := strings.Join(sim.Warnings, "\n")
			if c.dropped == "" {
				assert.NotContains(t, warnings, "conflict")
			} else {
				assert.Contains(t, warnings, "the workload file's "+c.dropped+", and")
				assert.NotContains(t, warnings, "JVM", "the real VM would start")
			}
		})
	}
}

func TestFreshOptionsKeepOnlyTheFilesMachine(t *testing.T) {
	const file = "collector: balanced\ncpus: 3\nseed: 7\noptions: -Xmx64m -Xgcthreads2"
	sim, err := prepareOver(t, file, "-fresh-options -Xmx32m -stop-after 1ms")
	require.NoError(t, err)
	assert.Equal(t, "gencon", sim.Collector)
	assert.Equal(t, []string{"-Xmx32m"}, sim.Options)
	assert.EqualValues(t, 7, sim.Seed)
	assert.Contains(t, sim.Header("").Args, "-fresh-options")
	var cpus uint64
	sim.Hooks.Initialized.Subscribe(func(e *hooks.Initialized) { cpus = e.NumCPUs })
	_, err = sim.Run(t.Context())
	require.NoError(t, err)
	assert.EqualValues(t, 3, cpus)
}
