//go:build unix

package heapsim_test

import (
	"fmt"
	"os"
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
	path := workloadFile(t, fmt.Sprintf("workload: mixed:total=1m\noptions: [-Xoptionsfile=/dev/fd/%d]\n", in.Fd()))

	sim, err := heapsim.Prepare(heapsim.Config{Workload: path})
	require.NoError(t, err)
	require.Equal(t, uint64(9<<20), sim.MaxHeap)
}
