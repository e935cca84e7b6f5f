package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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
	return command{path: b.sim, args: append(args, "-json", "-log", filepath.Join(b.scratch, "gc.xml"))}
}

// cost is what a command took, and what it printed.
type cost struct {
	cpu    time.Duration // user and system, on all threads
	peak   uint64        // resident bytes, or 0 where the system does not say
	output []byte
}

func (c cost) summary() (s heapsim.Summary, err error) {
	err = json.Unmarshal(c.output, &s)
	return s, err
}

func (c command) measure(ctx context.Context) (cost, error) {
	var complaints bytes.Buffer
	child := exec.CommandContext(ctx, c.path, c.args...)
	child.Env, child.Stderr = append(os.Environ(), c.env...), &complaints
	output, err := child.Output()
	if err != nil {
		return cost{}, fmt.Errorf("%v: %w\n%s", child, err, &complaints)
	}
	state := child.ProcessState
	return cost{state.UserTime() + state.SystemTime(), peakResident(state), output}, nil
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
				took.cpu, took.peak = min(took.cpu, costs[i].cpu), min(took.peak, costs[i].peak)
			}
			costs[i] = took
		}
	}
	return costs, nil
}

func (b *bench) compareTime(what string, ours, base cost, most float64) {
	b.judge(what, float64(ours.cpu)/float64(base.cpu), most, fmt.Sprintf("%.2f s / %.2f s", ours.cpu.Seconds(), base.cpu.Seconds()))
}

const noPeak = "this system does not report a child's peak memory"

func (b *bench) compareMemory(what string, ours, base cost, most float64) {
	if base.peak == 0 {
		b.skip(what, noPeak)
		return
	}
	b.judge(what, float64(ours.peak)/float64(base.peak), most, fmt.Sprintf("%d MiB / %d MiB", ours.peak/mib, base.peak/mib))
}
