package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/internal/jvmline"
	"github.com/heapsim/heapsim/internal/params"
	"github.com/heapsim/heapsim/internal/printable"
	"github.com/heapsim/heapsim/internal/units"
)

const runDetails = `
  sim                                    a short demonstration of gencon
  sim -collector balanced -workload gcbench -Xmx64m -report run.html
  sim -scenario scavenger-back-out -log gc.xml -events gc.jsonl
  sim -trace app.trace.gz -Xmx64m -Xmn16m -json
  sim -container -memory 1g java -Xmn16m @jvm.options -jar app.jar

OpenJ9's options, such as -Xmx64m and -Xgc:scvTenureAge=4, may stand anywhere: see sim options.
Flags take one dash or two. Sizes take k, m, g or t.`

// runOutput is one more thing that a run can write, such as a report.
type runOutput interface {
	// declare declares its flags. A file is named through [flags.output].
	declare(a *app, f *flags)
	// attach listens to the run, if the flags ask for that. It may refuse them, since no file has
	// been opened yet, and so must write nothing before the run starts.
	attach(sim *heapsim.Simulation) error
	// finish writes what is left, after the summary. It is also called for a run that runErr cut short.
	finish(result heapsim.Result, runErr error) error
}

// runner is the command without a subcommand, which runs one simulation.
type runner struct {
	*app
	files    *files
	run      *runFlags
	logs     *logFlags
	events   *output
	hooks    []hooks.ID
	json     bool
	profiler profiler
	extras   []runOutput
}

func runCommand() subcommand {
	return subcommand{
		usage: "[flags] [JVM options]", details: runDetails,
		summary: "Simulate a garbage-collected heap in the style of Eclipse OpenJ9",
		declare: func(a *app, f *flags) func([]string) error {
			r := &runner{app: a, files: &f.files, run: declareRunFlags(a, f)}
			r.declareOutputs(f)
			return r.execute
		},
	}
}

func (r *runner) declareOutputs(f *flags) {
	r.logs = declareLogFlags(r.app, f)
	r.events = f.output("events", "Record the events as JSON Lines in this `FILE`, or -")
	f.Func("hooks", "The `LIST` of hooks to record: all, default, names and globs. The default is all but the per-cache and per-object ones", func(list string) error {
		ids, err := matchHooks(params.SplitList(list))
		r.hooks = slices.Compact(slices.Sorted(slices.Values(append(r.hooks, ids...))))
		return err
	})
	f.BoolVar(&r.json, "json", false, "Print the summary as one JSON object, and nothing else, on standard output")
	r.profiler.declare(f)
	r.extras = slices.Concat(teachingOutputs(), experimentOutputs())
	for _, extra := range r.extras {
		extra.declare(r.app, f)
	}
	f.heading("Outputs")
}

func (r *runner) execute(args []string) error {
	defer r.profiler.cleanUp()
	sim, err := r.prepare(args)
	if err != nil {
		return err
	}
	r.logs.attach()
	endRecording := r.record(sim)
	r.status.follow(sim.Hooks)

	r.profiler.start()
	result, runErr := sim.Run(r.ctx)
	profileErr := r.profiler.stop(r.stderr)
	r.status.clear()
	for _, warning := range result.Reported.Warnings {
		r.warn(warning)
	}
	err = cmp.Or(r.logs.close(), endRecording(result, runErr))
	if err == nil {
		err = r.summarise(result, runErr)
	}
	for _, extra := range r.extras {
		err = cmp.Or(err, extra.finish(result, runErr))
	}
	err = cmp.Or(err, profileErr, runErr)
	if err == nil && result.Outcome == heapsim.OutOfMemory {
		return r.outOfMemory(result)
	}
	return err
}

// outOfMemory gives the reason too, unless its reader has just seen that in the summary.
func (r *runner) outOfMemory(result heapsim.Result) error {
	err := fmt.Errorf("%w with %s live, in a heap of at most %s", errOutOfMemory,
		units.FormatSize(result.LiveBytes), units.FormatSize(result.MaxHeapBytes))
	seen := !r.json && (r.prose == r.stderr || r.prose.isTerminal())
	if !seen {
		return fmt.Errorf("%w. %s", err, result.Shortage)
	}
	return err
}

// prepare checks all that can be known at the start, and only then opens the files.
func (r *runner) prepare(args []string) (*heapsim.Simulation, error) {
	sim, err := r.prepareOneRun(r.run)
	if err = cmp.Or(err, noArguments(args)); err != nil {
		return nil, err
	}
	if r.json {
		r.files.add("-json", standardStream)
	}
	if err := r.profiler.plan(r.files); err != nil {
		return nil, err
	}
	r.logs.pasted = jvmline.Pasted(sim.Options)
	r.logs.plan(sim.Hooks, sim.Logging)
	if !r.logs.readable() {
		r.prose = r.stderr
	}
	for _, extra := range r.extras {
		if err := extra.attach(sim); err != nil {
			return nil, err
		}
	}
	for _, warning := range sim.Warnings {
		r.warn(warning)
	}
	fmt.Fprint(r.stderr, sim.Logging.Sizes)
	if r.hooks != nil && !r.events.wanted() {
		r.warn("-hooks is ignored without -events")
	}
	r.logs.warnOfUnusedFormat()
	return sim, r.files.open(r.run.inputs(sim)...)
}

// record starts the recording, if one is wanted, and returns the function that ends it.
func (r *runner) record(sim *heapsim.Simulation) func(heapsim.Result, error) error {
	if !r.events.wanted() {
		return func(heapsim.Result, error) error { return nil }
	}
	w := record.NewWriter(r.events, sim.Header(r.logs.version), r.hooks...)
	w.Subscribe(sim.Hooks)
	return func(result heapsim.Result, runErr error) error {
		switch {
		case errors.Is(runErr, context.Canceled):
			return w.Close(record.Trailer{Outcome: "interrupted"})
		case runErr != nil:
			return w.Close(record.Trailer{Outcome: "failed"})
		default:
			return w.Close(result.Trailer())
		}
	}
}

// summarise prints the summary of a whole run, and for people also that of an interrupted one.
func (r *runner) summarise(result heapsim.Result, runErr error) error {
	switch interrupted := errors.Is(runErr, context.Canceled); {
	case r.json && runErr == nil:
		return printJSON(r.stdout, result.Summary)
	case !r.json && (runErr == nil || interrupted):
		if r.logs.log != nil && r.logs.out.stream == r.prose {
			fmt.Fprintln(r.prose)
		}
		printSummary(printable.Writer{To: r.prose}, result, interrupted)
	}
	return nil
}

// printJSON prints a value on one line.
func printJSON(w io.Writer, value any) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	return out.Encode(value)
}

// strayHint guesses which flag an argument has lost, to end an error with.
func strayHint(arg string) string {
	switch extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(arg), ".gz")); {
	case extension == ".trace":
		return "; did you mean -trace " + arg + "?"
	case extension == ".jsonl":
		return "; did you mean sim replay " + arg + "?"
	case extension == ".log" || extension == ".xml":
		return "; did you mean sim read " + arg + "?"
	case extension == ".yaml" || extension == ".yml":
		return "; did you mean -workload " + arg + "?"
	case strings.HasPrefix(arg, "–") || strings.HasPrefix(arg, "—"):
		return "; it starts with a typographic dash, not with -"
	}
	if slices.ContainsFunc(subcommands(), func(c subcommand) bool { return c.name == arg }) {
		return "; a subcommand comes first, before its flags"
	}
	for _, guess := range []heapsim.Config{{Collector: arg}, {Scenario: arg}, {Workload: arg}} {
		if _, err := heapsim.Prepare(guess); err == nil && arg != "" {
			return "; did you mean " + strings.Join(guess.Args(), " ") + "?"
		}
	}
	return ""
}
