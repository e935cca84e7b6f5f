package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAKilledSweepResumes(t *testing.T) {
	sweep := func(dir string) *exec.Cmd {
		return exec.CommandContext(t.Context(), "sim", "sweep", "-collectors", "gencon", "-heaps", "8m", "-seeds", "40", "-jobs", "2", "-out", dir,
			"-workload", "lifetimes:model=exponential,mean=512k,size=256,total=12m")
	}
	whole, killed := t.TempDir(), t.TempDir()
	require.NoError(t, sweep(whole).Run())
	for _, saved := range []string{"experiment.json", "runs/000005.json", "runs/000020.json", "results.csv"} {
		sim := sweep(killed)
		require.NoError(t, sim.Start())
		require.Eventually(t, func() bool { _, err := os.Stat(filepath.Join(killed, saved)); return err == nil }, time.Minute, time.Millisecond)
		_, _ = sim.Process.Kill(), sim.Wait() // it may just have finished
	}
	out, err := sweep(killed).Output()
	require.NoError(t, err)
	assert.Contains(t, string(out), "40 runs (40 done before)")
	for _, name := range []string{"results.csv", "summary.csv", "index.html", "mmu.png"} {
		want, err := os.ReadFile(filepath.Join(whole, name))
		require.NoError(t, err)
		got, err := os.ReadFile(filepath.Join(killed, name))
		require.NoError(t, err)
		assert.Equal(t, want, got, name)
	}
}
