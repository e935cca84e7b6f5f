//go:build unix

package cli_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// start starts sim with its events in a file, and returns once it has written its first line of log.
func start(t *testing.T, args ...string) (sim *exec.Cmd, log io.ReadCloser, events string) {
	t.Helper()
	events = filepath.Join(t.TempDir(), "events.jsonl")
	sim = exec.CommandContext(t.Context(), "sim", append(args, "-log-format", "xml", "-events", events)...)
	_, err := sim.StdinPipe()
	require.NoError(t, err)
	log, err = sim.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, sim.Start())
	_, err = bufio.NewReader(log).ReadString('\n')
	require.NoError(t, err)
	return sim, log, events
}

func assertEnd(t *testing.T, sim *exec.Cmd, events string, status int) {
	t.Helper()
	require.Error(t, sim.Wait())
	assert.Equal(t, status, sim.ProcessState.ExitCode())
	recording, err := os.ReadFile(events)
	require.NoError(t, err)
	assert.Regexp(t, `\n\{"end":true,.*"outcome":"interrupted"\}\n$`, string(recording))
}

const endless = "mixed:total=1t"

func TestCtrlCClosesTheLogsWhole(t *testing.T) {
	for name, args := range map[string][]string{"busy": {"-workload", endless}, "waiting for input": {"-trace", "-"}} {
		t.Run(name, func(t *testing.T) {
			sim, log, events := start(t, args...)
			require.NoError(t, sim.Process.Signal(os.Interrupt))
			rest, err := io.ReadAll(log)
			require.NoError(t, err)
			assert.Regexp(t, `</verbosegc>\s*$`, string(rest))
			assertEnd(t, sim, events, 130)
		})
	}
}

func TestAClosedPipeStopsTheRun(t *testing.T) {
	sim, log, events := start(t, "-workload", endless)
	require.NoError(t, log.Close())
	assertEnd(t, sim, events, 1)
}
