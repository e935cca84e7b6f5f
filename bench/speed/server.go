package main

import (
	"context"
	_ "embed"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/heapsim/heapsim"
)

//go:embed server.yaml
var serverFile []byte

const (
	serverScale = "256"
	// serverSpan is short enough to run unscaled, and has some twenty collections under every policy.
	serverSpan = "120s"
)

// The goals for the scaled server.
const (
	percentOfUnscaled = 1
	serverMiB         = 256
	percentOff        = 5
)

// serverRun is what a run of the server took, and what it found.
type serverRun struct {
	cost
	heapsim.Summary
	movedBytes uint64
}

// movedInLog finds the bytes that were copied, tenured or compacted. The summary lacks the last.
var movedInLog = regexp.MustCompile(`(?:<memory-copied [^>]*? bytes|movebytes)="(\d+)"`)

func (b *bench) runServer(ctx context.Context, args ...string) (run serverRun, err error) {
	path := filepath.Join(b.scratch, "server.yaml")
	if err := os.WriteFile(path, serverFile, 0o600); err != nil {
		return run, err
	}
	run.cost, err = b.simulation(append([]string{"-workload", path}, args...)...).measure(ctx)
	if err != nil {
		return run, err
	}
	run.Summary, err = run.summary()
	return run, err
}

// runSpan runs the first part of the hour, and adds up the bytes moved from its log.
func (b *bench) runSpan(ctx context.Context, collector, scale string) (serverRun, error) {
	run, err := b.runServer(ctx, "-collector", collector, "-scale", scale, "-stop-after", serverSpan)
	if err != nil {
		return run, err
	}
	err = eachLine(b.logPath(), func(line []byte) {
		if match := movedInLog.FindSubmatch(line); match != nil {
			bytes, _ := strconv.ParseUint(string(match[1]), 10, 64) // the pattern has only digits
			run.movedBytes += bytes
		}
	})
	return run, err
}

func checkServer(ctx context.Context, b *bench) error {
	for _, collector := range collectingPolicies {
		unscaled, err := b.runSpan(ctx, collector, "1")
		if err != nil {
			return err
		}
		scaled, err := b.runSpan(ctx, collector, serverScale)
		if err != nil {
			return err
		}
		hour, err := b.runServer(ctx, "-collector", collector, "-scale", serverScale)
		if err != nil {
			return err
		}
		b.judgeHour(collector, hour, unscaled)
		b.judgeError(collector+", collections", scaled.collections(), unscaled.collections(), "")
		b.judgeError(collector+", bytes moved", scaled.movedBytes/mib, unscaled.movedBytes/mib, " MiB")
		b.judgeError(collector+", total pause", uint64(scaled.PausedNs/1e6), uint64(unscaled.PausedNs/1e6), " ms")
	}
	return nil
}

func (r serverRun) collections() uint64 { return r.Scavenges + r.Partials + r.Globals }

// judgeHour extrapolates the unscaled span by the bytes allocated.
func (b *bench) judgeHour(collector string, hour, span serverRun) {
	unscaled := span.cpu.Seconds() * float64(hour.AllocatedBytes) / float64(span.AllocatedBytes)
	from := fmt.Sprintf("%.1f s / %.0f s", hour.cpu.Seconds(), unscaled)
	b.judge(collector+", the hour's CPU time in %", 100*hour.cpu.Seconds()/unscaled, percentOfUnscaled, from)
	b.judgeMiB(collector+", the hour's peak in MiB", hour.peak, serverMiB, fmt.Sprintf("%d MiB unscaled", span.peak/mib))
}

func (b *bench) judgeError(what string, scaled, unscaled uint64, unit string) {
	off := 100 * math.Abs(float64(scaled)-float64(unscaled)) / float64(max(unscaled, 1))
	b.judge(what+" off by %", off, percentOff, fmt.Sprintf("%d%s / %d%[2]s", scaled, unit, unscaled))
}
