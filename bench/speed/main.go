// Speed measures the simulator against its goals for CPU time and host memory. Run it from the
// root of the repository:
//
//	go run ./bench/speed              # every check
//	go run ./bench/speed trees replay # only these
//
// It exits 1 if a goal is missed. The method and the latest figures are in docs/performance.md.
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
	"slices"

	"github.com/heapsim/heapsim/internal/suggest"
)

func main() {
	if job := os.Getenv(childVariable); job != "" {
		exitOn(doJob(job, os.Args[1:]), 1)
		return
	}
	b := &bench{out: os.Stdout}
	flag.IntVar(&b.repeats, "repeats", 5, "runs of each command, of which the least counts")
	flag.StringVar(&b.shared, "shared", filepath.Join("..", "shared"), "the folder that holds tools/gentrace.py")
	flag.StringVar(&b.sim, "sim", "", "the sim command to measure (default: build it)")
	flag.Usage = usage
	flag.Parse()
	chosen, err := choose(flag.Args())
	if b.repeats < 1 {
		err = errors.New("-repeats must be at least 1")
	}
	exitOn(err, 2)
	exitOn(b.runAll(chosen), 1)
}

func exitOn(err error, status int) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(status)
	}
}

func usage() {
	fmt.Fprintln(os.Stderr, "Usage: go run ./bench/speed [flags] [CHECK…]\n\nChecks, all by default:")
	for _, c := range checks {
		fmt.Fprintf(os.Stderr, "  %-12s %s\n", c.name, c.about)
	}
	fmt.Fprintln(os.Stderr, "\nFlags:")
	flag.PrintDefaults()
}

func choose(names []string) ([]check, error) {
	if len(names) == 0 {
		return checks, nil
	}
	var known []string
	for _, c := range checks {
		known = append(known, c.name)
	}
	var chosen []check
	for _, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, suggest.Unknown("check", name, known)
		}
		chosen = append(chosen, checks[i])
	}
	return chosen, nil
}

// bench is one run of the checks.
type bench struct {
	out         io.Writer
	repeats     int
	shared      string
	sim, self   string // executables
	scratch     string // a folder for logs
	goalsMissed int
}

func (b *bench) runAll(chosen []check) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if b.self, err = os.Executable(); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "heapsim-speed"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	if b.sim == "" {
		b.sim = filepath.Join(b.scratch, "sim.exe") // Windows needs the suffix, and others ignore it
		build := exec.CommandContext(ctx, "go", "build", "-o", b.sim, "github.com/heapsim/heapsim/cmd/sim")
		if said, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("building sim: %w\n%s", err, said)
		}
	}
	for _, c := range chosen {
		fmt.Fprintf(b.out, "%s: %s\n", c.name, c.about)
		if err := c.run(ctx, b); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	if b.goalsMissed > 0 {
		return fmt.Errorf("goals missed: %d", b.goalsMissed)
	}
	return nil
}

// judge prints one figure beside the most that its goal allows.
func (b *bench) judge(what string, figure, most float64, detail string) {
	verdict := "met"
	if figure > most {
		verdict = "MISSED"
		b.goalsMissed++
	}
	fmt.Fprintf(b.out, "  %-28s %8.3g  at most %-6g %-6s  %s\n", what, figure, most, verdict, detail)
}

func (b *bench) skip(what string, why any) { fmt.Fprintf(b.out, "  %-28s skipped: %v\n", what, why) }
