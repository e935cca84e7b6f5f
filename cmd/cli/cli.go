// Package cli is the sim command: flags in, results out.
//
// A module with collectors of its own gets the whole command, subcommands included, by calling [Main].
package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/jvmline"
	"github.com/heapsim/heapsim/internal/printable"
	"github.com/heapsim/heapsim/internal/suggest"
)

// Exit statuses.
const (
	exitDone        = 0
	exitFailed      = 1 // an I/O error, or a failed check
	exitUsage       = 2 // bad usage, or bad input
	exitOutOfMemory = 3
	exitInterrupted = 130 // as a shell reports Ctrl-C
)

// errOutOfMemory ends a command whose simulated heap filled up, after its results are out.
var errOutOfMemory = errors.New("the simulated heap ran out of memory")

// app is what every subcommand has to work with.
type app struct {
	// ctx ends at Ctrl-C, or when an output cannot be written.
	ctx    context.Context
	cancel context.CancelCauseFunc
	// interrupt ends only at Ctrl-C.
	interrupt context.Context
	stdin     *os.File
	// A failed write to stdout fails the command, so subcommands need not check each one.
	stdout *stream
	stderr *stream
	// prose takes text for people. It is stdout, or stderr when a program reads stdout.
	prose *stream
	// status shows progress when stderr is a terminal, and is nil otherwise.
	status *statusLine
	// collectors are the caller's own, to go in every Config.
	collectors []heapsim.Collector
}

// subcommand is one verb of the command line.
type subcommand struct {
	name    string
	usage   string // what follows the name, such as "FILE [flags]"
	summary string // one line for the list of subcommands
	details string // more for its own help text, such as examples
	// declare declares the flags, and returns the function that acts on them and on the other arguments.
	declare func(a *app, f *flags) (run func(args []string) error)
}

// Main runs the command on the process's arguments, and exits.
// The given collectors join the built-in ones.
func Main(collectors ...heapsim.Collector) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	// A closed pipe then fails the write, and the other outputs are still closed whole.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	a := &app{interrupt: ctx, stdin: os.Stdin, collectors: collectors}
	a.ctx, a.cancel = context.WithCancelCause(ctx)
	a.stdout = a.newStream(os.Stdout)
	a.stderr = a.newStream(os.Stderr)
	a.prose = a.stdout
	a.findTerminal()
	err := a.dispatch(os.Args[1:])
	a.status.clear()
	err = cmp.Or(a.stdout.failure(), err, a.stderr.failure())
	os.Exit(a.conclude(err, ctx.Err() != nil))
}

func (a *app) dispatch(args []string) error {
	command := runCommand()
	if len(args) == 1 && strings.TrimLeft(args[0], "-") == "version" {
		args = []string{"version"}
	}
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") && !jvmline.Begins(args[0]) {
		var err error
		command, err = findSubcommand(args[0])
		if err != nil {
			return err
		}
		args = args[1:]
	}
	f := newFlags(a)
	run := command.declare(a, f)
	rest, err := f.parse(args)
	if errors.Is(err, flag.ErrHelp) {
		printHelp(a.stdout, command, f)
		return nil
	}
	if err != nil {
		return err
	}
	err = run(rest)
	if failed := f.files.close(); failed != nil {
		return failed
	}
	return err
}

func findSubcommand(name string) (subcommand, error) {
	command, err := suggest.Find("subcommand", name, subcommands(), func(c subcommand) string { return c.name })
	if err == nil {
		return command, nil
	}
	if hint := strayHint(name); hint != "" {
		return command, usagef("unknown subcommand %q%s", name, hint)
	}
	return command, &heapsim.UsageError{Err: err}
}

// conclude reports how the command ended, and returns its exit status.
func (a *app) conclude(err error, interrupted bool) int {
	var usage *heapsim.UsageError
	status := exitFailed
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, syscall.EPIPE):
		return exitFailed // the reader has seen enough, as head has
	case interrupted && (errors.Is(err, context.Canceled) || errors.Is(err, context.Cause(a.ctx))):
		status, err = exitInterrupted, errors.New("interrupted")
	case errors.As(err, &usage):
		status = exitUsage
	case errors.Is(err, errOutOfMemory):
		status = exitOutOfMemory
	}
	fmt.Fprintln(a.stderr, "sim:", printable.Lines(err.Error()))
	return status
}

// warn tells of something that does not stop the command.
func (a *app) warn(message string) {
	fmt.Fprintln(a.stderr, "sim: warning:", printable.Lines(message))
}

// usagef returns an error for bad usage or bad input, which exits with status 2.
func usagef(format string, args ...any) error {
	return &heapsim.UsageError{Err: fmt.Errorf(format, args...)}
}

// noArguments refuses what is left on the command line of a subcommand that takes only flags.
func noArguments(args []string) error {
	if len(args) > 0 {
		return usagef("unexpected argument %q%s", args[0], strayHint(args[0]))
	}
	return nil
}
