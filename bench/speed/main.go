// Speed measures the simulator's CPU time and host memory. Run it from the root of the repository:
//
//	go run ./bench/speed                    # every check, against its goal
//	go run ./bench/speed trees replay       # only these
//	go run ./bench/speed -update            # also rewrite the tables of docs/performance.md
//	go run ./bench/speed -against OTHER_SIM # compare this build with another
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

	"github.com/heapsim/heapsim/bench/internal/simbuild"
	"github.com/heapsim/heapsim/internal/figures"
	"github.com/heapsim/heapsim/internal/suggest"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

func main() {
	if job := os.Getenv(childVariable); job != "" {
		exitOn(doJob(job, os.Args[1:]), exitFailed)
		return
	}
	b := &bench{out: os.Stdout}
	flag.IntVar(&b.repeats, "repeats", 5, "runs of each command, of which the least counts")
	flag.StringVar(&b.shared, "shared", filepath.Join("..", "shared"), "the folder that holds tools/gentrace.py")
	flag.StringVar(&b.sim, "sim", "", "the sim command to measure (default: build it)")
	flag.StringVar(&b.otherSim, "against", "", "make the comparisons with this `OTHER_SIM`, in place of the checks")
	flag.StringVar(&b.otherReader, "reader", "", "the `COMMAND` of another reader of logs, with LOG for the file")
	flag.Usage = usage
	flag.Parse()
	b.update = *figures.Update
	chosen, err := b.plan(flag.Args())
	exitOn(err, exitUsage)
	exitOn(b.runAll(chosen), exitFailed)
}

func exitOn(err error, status int) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(status)
	}
}

func usage() {
	list := func(heading string, checks []check) {
		fmt.Fprintf(os.Stderr, "\n%s:\n", heading)
		for _, c := range checks {
			fmt.Fprintf(os.Stderr, "  %-12s %s\n", c.name, c.about)
		}
	}
	fmt.Fprintln(os.Stderr, "Usage: go run ./bench/speed [flags] [NAME…]")
	list("Checks, all by default", goalChecks)
	list("Comparisons for -against, all by default", comparisons)
	fmt.Fprintln(os.Stderr, "\nFlags:")
	flag.PrintDefaults()
}

// check measures one table of figures.
type check struct {
	name, about string
	run         func(context.Context, *bench) error
}

// bench is one run of the checks.
type bench struct {
	out         io.Writer
	repeats     int
	shared      string
	update      bool
	sim         string // the executable to measure
	otherSim    string // the one to compare it with, if any
	otherReader string // the command line of another reader of logs, if any
	self        string // this program's
	scratch     string // a folder for logs

	table       *figures.Table // of the check under way
	goalsMissed int
}

// plan returns the checks that the arguments name. It refuses what it can before minutes are spent.
func (b *bench) plan(names []string) ([]check, error) {
	if b.repeats < 1 {
		return nil, errors.New("-repeats must be at least 1")
	}
	if b.sim != "" {
		if _, err := exec.LookPath(b.sim); err != nil {
			return nil, fmt.Errorf("-sim: %w", err)
		}
	}
	if b.otherSim == "" {
		chosen, err := choose("check", names, goalChecks)
		if err == nil && b.update {
			err = canPublish(chosen, describeMachine())
		}
		return chosen, err
	}
	if b.update {
		return nil, errors.New("-update cannot be given with -against, whose figures are not published")
	}
	if _, err := exec.LookPath(b.otherSim); err != nil {
		return nil, fmt.Errorf("-against: %w", err)
	}
	return choose("comparison", names, comparisons)
}

func choose(kind string, names []string, all []check) ([]check, error) {
	if len(names) == 0 {
		return all, nil
	}
	var chosen []check
	for _, name := range names {
		c, err := suggest.Find(kind, name, all, func(c check) string { return c.name })
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, c)
	}
	return chosen, nil
}

func (b *bench) runAll(chosen []check) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b.scratch, err = os.MkdirTemp("", "heapsim-speed")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	if err := b.findExecutables(ctx); err != nil {
		return err
	}
	machine := describeMachine()
	fmt.Fprint(b.out, machine)
	if b.otherSim != "" {
		fmt.Fprintf(b.out, "Ratios are this build / %s, so under 1 is better.\n", b.otherSim)
	}
	tables := map[string]*figures.Table{}
	for _, c := range chosen {
		fmt.Fprintf(b.out, "%s: %s\n", c.name, c.about)
		b.table = newTable()
		if err := c.run(ctx, b); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		tables[c.name] = b.table
	}
	if b.update {
		if err := publish(tables, machine); err != nil {
			return err
		}
	}
	if b.goalsMissed > 0 {
		return fmt.Errorf("goals missed: %d", b.goalsMissed)
	}
	return nil
}

// findExecutables finds this program, and builds sim unless one was given.
func (b *bench) findExecutables(ctx context.Context) (err error) {
	b.self, err = os.Executable()
	if err != nil || b.sim != "" {
		return err
	}
	b.sim, err = simbuild.Into(ctx, b.scratch)
	return err
}
