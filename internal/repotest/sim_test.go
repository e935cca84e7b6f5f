package repotest

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/cmd/cli"
)

const (
	root   = "../.."
	module = "github.com/heapsim/heapsim"
	// release is the commit whose promises the tests keep. What it wrote is in testdata, under this name.
	release = "3f427e9"
	// beSim is the variable that makes the test binary act as the command.
	beSim = "REPOTEST_BE_SIM"
)

var otherSim = flag.String("sim", "", "run this build of the command, and not the present source")

func TestMain(m *testing.M) {
	if os.Getenv(beSim) != "" {
		cli.Main()
	}
	os.Exit(m.Run())
}

func simCommand(t *testing.T, args ...string) *exec.Cmd {
	if *otherSim != "" {
		return exec.CommandContext(t.Context(), *otherSim, args...)
	}
	self, err := os.Executable()
	require.NoError(t, err)
	command := exec.CommandContext(t.Context(), self, args...)
	command.Env = append(os.Environ(), beSim+"=1")
	return command
}

// sim runs the command, which must succeed, and returns its standard output.
func sim(t *testing.T, args ...string) string {
	t.Helper()
	var problems bytes.Buffer
	command := simCommand(t, args...)
	command.Stderr = &problems
	out, err := command.Output()
	require.NoError(t, err, "sim %s: %s", strings.Join(args, " "), &problems)
	return string(out)
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}
