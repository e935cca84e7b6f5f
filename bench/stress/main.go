// Stress looks for runs that fail a check, never end, or cost far too much. It draws random
// workloads, collectors, machines and options from a seed, and runs each with -verify:
//
//	go run ./bench/stress                     # runs 0 to 4999
//	go run ./bench/stress -first 812 -runs 1  # one of them again
//
// It prints each fault with the command that repeats it, and exits 1 if there is one. The rules and
// the latest figures are in docs/performance.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"time"

	"github.com/heapsim/heapsim/bench/internal/simbuild"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

// sweep is one use of the command.
type sweep struct {
	out               io.Writer
	seed, first, runs uint64
	patience          time.Duration
	sim               string // the executable
	scratch           string // the folder in which it runs
}

func main() {
	s := &sweep{out: os.Stdout}
	flag.Uint64Var(&s.runs, "runs", 5000, "how many runs to make")
	flag.Uint64Var(&s.first, "first", 0, "the number of the first run")
	flag.Uint64Var(&s.seed, "seed", 1, "chooses the runs")
	flag.DurationVar(&s.patience, "patience", time.Minute, "the CPU time after which a run is cut off")
	flag.StringVar(&s.sim, "sim", "", "the sim command to run (default: build it)")
	flag.Parse()
	if flag.NArg() > 0 || s.runs == 0 || s.patience <= 0 {
		fmt.Fprintln(os.Stderr, "stress: -runs and -patience must be above 0, and there are no arguments")
		os.Exit(exitUsage)
	}
	if err := s.run(); err != nil {
		fmt.Fprintln(os.Stderr, "stress:", err)
		os.Exit(exitFailed)
	}
}

func (s *sweep) run() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	s.scratch, err = os.MkdirTemp("", "heapsim-stress")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.scratch)) }()
	if err := s.findSim(ctx); err != nil {
		return err
	}
	options := optionSpellings()
	var seen tally
	for i := range s.runs {
		each := drawTrial(s.seed, s.first+i, options)
		found, err := s.try(ctx, each)
		if err != nil {
			return fmt.Errorf("run %d: %w", each.number, err)
		}
		seen.add(each, found)
		if found.verdict != passed && found.verdict != outOfMemory {
			fmt.Fprintf(s.out, "run %d %s\n%s\n", each.number, found, each)
		}
	}
	fmt.Fprint(s.out, seen.String())
	if seen.faults() > 0 {
		return fmt.Errorf("faults: %d", seen.faults())
	}
	return nil
}

// findSim makes the path of the command absolute, and builds the command unless one was given.
func (s *sweep) findSim(ctx context.Context) (err error) {
	if s.sim == "" {
		s.sim, err = simbuild.Into(ctx, s.scratch)
		return err
	}
	found, err := exec.LookPath(s.sim)
	if err != nil {
		return fmt.Errorf("-sim: %w", err)
	}
	s.sim, err = filepath.Abs(found)
	return err
}
