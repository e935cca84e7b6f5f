//go:build unix

package heapsim_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
)

func TestAWorkloadFileTakesItsOptionsFromAPipe(t *testing.T) {
	in, out, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, in.Close()) })
	_, err = out.WriteString("-Xmx9m")
	require.NoError(t, err)
	require.NoError(t, out.Close())
	path := filepath.Join(t.TempDir(), "piped.yaml")
	text := fmt.Sprintf("version: 1\nworkload: mixed:total=1m\noptions: [-Xoptionsfile=/dev/fd/%d]\n", in.Fd())
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))

	sim, err := heapsim.Prepare(heapsim.Config{Workload: path})
	require.NoError(t, err)
	require.Equal(t, uint64(9<<20), sim.MaxHeap)
}
