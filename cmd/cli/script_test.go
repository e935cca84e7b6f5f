package cli_test

import (
	"errors"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/cli"
	"github.com/heapsim/heapsim/collectors/semispace"
	"github.com/heapsim/heapsim/vm"
)

func TestMain(m *testing.M) {
	own := heapsim.Collector{
		Name: "homemade", Summary: "Comes from another module",
		New: func(*heapsim.Setup) (vm.Collector, error) { return semispace.New(), nil },
	}
	testscript.Main(m, map[string]func(){
		"sim":    func() { cli.Main() },
		"ownsim": func() { cli.Main(own) },
	})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"status": status},
	})
}

// status runs a program and checks how it exits, as in: status 2 sim -bogus
func status(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status CODE PROGRAM [ARG...]")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit status %d, want %s", code, args[0])
	}
}
