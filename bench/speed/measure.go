package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/heapsim/heapsim"
)

const (
	mib = 1 << 20
	gib = 1 << 30
)

// command is a child process to measure.
type command struct {
	path      string
	args, env []string
}

// simulation is a run of sim that writes the XML log to a file.
func (b *bench) simulation(args ...string) command {
	outputs := []string{"-json", "-log", b.logPath()}
	return command{path: b.sim, args: slices.Concat(args, outputs)}
}

func (b *bench) logPath() string { return filepath.Join(b.scratch, "gc.xml") }

// eachLine reads a log without holding it. Linux would count the whole log into the peak memory of every later child.
func eachLine(path string, use func(line []byte)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		use(lines.Bytes())
	}
	return errors.Join(lines.Err(), file.Close())
}

// cost is what a command took, and what it printed.
type cost struct {
	cpu    time.Duration // user and system, on all threads
	wall   time.Duration
	peak   uint64 // resident bytes, or 0 where the system does not say
	output []byte
}

func (c cost) summary() (s heapsim.Summary, err error) {
	err = json.Unmarshal(c.output, &s)
	return s, err
}

func (c command) measure(ctx context.Context) (cost, error) {
	var complaints bytes.Buffer
	child := exec.CommandContext(ctx, c.path, c.args...)
	child.Env = append(os.Environ(), c.env...)
	child.Stderr = &complaints
	began := time.Now()
	output, err := child.Output()
	if err != nil {
		return cost{}, fmt.Errorf("%v: %w\n%s", child, err, &complaints)
	}
	state := child.ProcessState
	return cost{
		cpu:    state.UserTime() + state.SystemTime(),
		wall:   time.Since(began),
		peak:   peakResident(state),
		output: output,
	}, nil
}

// least runs the commands in turn, several times over, and returns the least that each took.
// Taking turns exposes them all to the same spells of other load.
func (b *bench) least(ctx context.Context, commands ...command) ([]cost, error) {
	costs := make([]cost, len(commands))
	for round := range b.repeats {
		for i, c := range commands {
			took, err := c.measure(ctx)
			if err != nil {
				return nil, err
			}
			if round > 0 {
				took.cpu = min(took.cpu, costs[i].cpu)
				took.wall = min(took.wall, costs[i].wall)
				took.peak = min(took.peak, costs[i].peak)
			}
			costs[i] = took
		}
	}
	return costs, nil
}
