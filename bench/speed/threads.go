package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// The goals for threads.
const (
	tenfoldThreads = 12
	// sameTime allows for the noise in a CPU time of a few tenths of a second.
	sameTime = 1.5
)

var collectingPolicies = []string{"gencon", "optthruput", "optavgpause", "balanced", "metronome"}

var threadCounts = []int{10, 100, 1000, 10000}

// checkThreads divides one piece of work among ever more threads.
func checkThreads(ctx context.Context, b *bench) error {
	for _, collector := range collectingPolicies {
		var commands []command
		for _, threads := range threadCounts {
			workload := fmt.Sprintf("demo:live=4m,total=64m,threads=%d", threads)
			commands = append(commands, b.simulation("-collector", collector, "-workload", workload, "-Xmx64m", "-cpus", "2"))
		}
		took, err := b.least(ctx, commands...)
		if err != nil {
			return err
		}
		for i := 1; i < len(took); i++ {
			what := fmt.Sprintf("%s, %d / %d", collector, threadCounts[i], threadCounts[i-1])
			b.compareTime(what, took[i].cpu, took[i-1].cpu, tenfoldThreads)
		}
	}
	return nil
}

// computing is threads that make the same objects whatever the rate, and compute after each.
func (b *bench) computing(threads, cpus int, rate string) (command, error) {
	const text = `
		version: 1
		threads:
		- count: %d
		  phases:
		  - {allocate: 16m, rate: %s, objects: [{size: 32, max-size: 96}]}
	`
	path := filepath.Join(b.scratch, fmt.Sprintf("computing-%d-%s.yaml", threads, rate))
	err := os.WriteFile(path, fmt.Appendf(nil, strings.ReplaceAll(text, "\t", ""), threads, rate), 0o600)
	return b.simulation("-workload", path, "-Xmx256m", "-cpus", fmt.Sprint(cpus)), err
}

// checkComputing has the same threads compute a thousand times as long.
func checkComputing(ctx context.Context, b *bench) error {
	for _, machine := range []struct{ threads, cpus int }{{8, 8}, {8, 4}, {1000, 4}, {10000, 4}} {
		var commands []command
		for _, rate := range []string{"128", "128k"} {
			c, err := b.computing(machine.threads, machine.cpus, rate)
			if err != nil {
				return err
			}
			commands = append(commands, c)
		}
		took, err := b.least(ctx, commands...)
		if err != nil {
			return err
		}
		b.compareTime(fmt.Sprintf("%d threads, %d CPUs: long / short", machine.threads, machine.cpus), took[0].cpu, took[1].cpu, sameTime)
	}
	return nil
}
