package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/heapsim/heapsim"
)

// The exit statuses of sim that are no fault.
const (
	statusDone        = 0
	statusOutOfMemory = 3
)

// ending is how a child process ended.
type ending struct {
	cpu    time.Duration // user and system, on all threads
	status int
	killed bool   // for taking too long
	said   string // on standard error
}

// try makes a run, and judges it. The base is measured only if the verdict depends on it.
func (s *sweep) try(ctx context.Context, t trial) (finding, error) {
	if err := os.WriteFile(filepath.Join(s.scratch, workloadFile), []byte(t.file), 0o600); err != nil {
		return finding{}, err
	}
	run, err := s.measure(ctx, t.config)
	if err != nil {
		return finding{}, err
	}
	var base ending
	if run.cpu > allowance {
		base, err = s.measure(ctx, t.base())
		if err != nil {
			return finding{}, err
		}
		if base.status != statusDone && base.status != statusOutOfMemory {
			return finding{verdict: failed, run: base}, nil
		}
	}
	return judge(run, base.cpu, t.checksExcess()), nil
}

func (s *sweep) measure(ctx context.Context, config heapsim.Config) (ending, error) {
	limited, cancel := context.WithTimeout(ctx, realTimeOverCPU*s.patience)
	defer cancel()
	var said bytes.Buffer
	words := s.limitCPU(slices.Concat([]string{s.sim}, config.Args(), []string{"-verify", "-json", "-log", "none"}))
	child := exec.CommandContext(limited, words[0], words[1:]...)
	child.Dir = s.scratch
	child.Stderr = &said
	err := child.Run()
	if ctx.Err() != nil {
		return ending{}, ctx.Err()
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return ending{}, fmt.Errorf("%v: %w", child, err)
	}
	state := child.ProcessState
	return ending{
		cpu: state.UserTime() + state.SystemTime(), status: state.ExitCode(),
		killed: !state.Exited() || err != nil && limited.Err() != nil, said: said.String(),
	}, nil
}

// realTimeOverCPU is how much longer than its CPU time a run may take, on a busy machine.
const realTimeOverCPU = 20

// limitCPU has the system kill a command that outlasts the patience, where a shell can ask for that.
func (s *sweep) limitCPU(command []string) []string {
	if runtime.GOOS == "windows" {
		return command
	}
	script := fmt.Sprintf(`ulimit -t %.0f; exec "$@"`, math.Ceil(s.patience.Seconds()))
	return append([]string{"sh", "-c", script, "sh"}, command...)
}
