//go:build unix

package cli_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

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

func TestOneSignalEndsARunWhoseReaderHasStalled(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "gc.xml")
	sim := exec.CommandContext(t.Context(), "sim", "-workload", endless, "-events", "-", "-hooks", "all", "-log", log)
	events, err := sim.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, sim.Start())
	fill(t, events)
	require.NoError(t, sim.Process.Signal(syscall.SIGTERM))
	require.Error(t, sim.Wait())
	assert.Equal(t, 130, sim.ProcessState.ExitCode())
	text, err := os.ReadFile(log)
	require.NoError(t, err)
	assert.Regexp(t, `</verbosegc>\s*$`, string(text))
}

// fill waits for sim's first write, and gives it a moment to fill the pipe. If it has not, the test only proves less.
func fill(t *testing.T, pipe io.Reader) {
	t.Helper()
	_, err := pipe.Read(make([]byte, 1))
	require.NoError(t, err)
	time.Sleep(200 * time.Millisecond)
}

func TestOneSignalEndsAWaitForAPipesWriter(t *testing.T) {
	t.Parallel()
	var sims []*exec.Cmd
	for _, command := range []string{"-trace", "-workload", "compare -costs", "replay", "damage cut-line", "hooks -check"} {
		pipe := filepath.Join(t.TempDir(), "pipe.yaml")
		require.NoError(t, syscall.Mkfifo(pipe, 0o600))
		sim := exec.CommandContext(t.Context(), "sim", append(strings.Fields(command), pipe)...)
		require.NoError(t, sim.Start())
		writer, err := os.OpenFile(pipe, os.O_WRONLY, 0) // it returns once sim has opened the other end
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, writer.Close()) })
		require.NoError(t, sim.Process.Signal(syscall.SIGTERM))
		sims = append(sims, sim)
	}
	for _, sim := range sims {
		require.Error(t, sim.Wait())
		assert.Equal(t, 130, sim.ProcessState.ExitCode(), sim.Args)
	}
}

func TestCtrlCLeavesTheOldMetrics(t *testing.T) {
	metrics := filepath.Join(t.TempDir(), "metrics.json")
	require.NoError(t, os.WriteFile(metrics, []byte("old"), 0o600))
	sim, log, events := start(t, "-workload", endless, "-metrics", metrics)
	require.NoError(t, sim.Process.Signal(os.Interrupt))
	_, err := io.ReadAll(log)
	require.NoError(t, err)
	assertEnd(t, sim, events, 130)
	text, err := os.ReadFile(metrics)
	require.NoError(t, err)
	assert.Equal(t, "old", string(text))
}
