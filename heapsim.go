// Package heapsim simulates a garbage-collected heap in the style of Eclipse OpenJ9 and OMR.
//
// Describe a run in a [Config] and call [Run]. The same Config gives the same events and
// the same [Result] on every machine, and any number of runs can go on side by side.
package heapsim

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/lifecycle"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/setup"
	"github.com/heapsim/heapsim/internal/textfile"
	"github.com/heapsim/heapsim/verbose"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads"
)

// Run runs one simulation. A heap that fills up is an [Outcome], and not an error.
// If the run is cut short, as when ctx ends, the Result covers the part that ran.
func Run(ctx context.Context, config Config) (Result, error) {
	s, err := Prepare(config)
	if err != nil {
		return Result{}, err
	}
	return s.Run(ctx)
}

// Simulation is a run that has been checked and has not begun. Its fields are for reading.
type Simulation struct {
	// Config is what was asked for. The fields below say what that came to.
	Config    Config
	Collector string
	Workload  string
	// Options are the scenario's, the workload file's and the Config's, without the choice of collector.
	Options []string
	Seed    uint64
	MaxHeap uint64
	Costs   vm.Costs
	Logging Logging
	// Inputs are the files on a disk that the workload or trace comes from, with the files of options that it names.
	Inputs []string
	// Warnings names the options that have no effect or that the real VM refuses, the defaults that shrank to fit
	// the heap, and the rates and paces that the machine cannot reach.
	Warnings []string
	// Hooks takes listeners until Run is called.
	Hooks *hooks.Hooks

	settings  vm.Settings
	collector vm.Collector
	program   func(*vm.Thread) error
	reported  workloads.Results
	tally     *tally
	started   bool
}

// Prepare checks a Config and sets the run up, so that a caller can find every mistake
// before it opens an output. It fires no event.
func Prepare(config Config) (*Simulation, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	r, err := config.resolve()
	if err != nil {
		return nil, err
	}
	s := &Simulation{
		Config: config, Workload: r.workload.Name, Seed: r.Seed,
		Inputs:  slices.DeleteFunc(slices.Concat(r.workload.Inputs, r.optionFiles), textfile.IsLesson),
		Options: slices.DeleteFunc(r.Options, jvmopt.ChoosesPolicy), Hooks: hooks.New(), program: r.Program,
	}
	if err := s.setUp(&r); err != nil {
		return nil, &UsageError{err}
	}
	if s.program == nil {
		s.program = func(t *vm.Thread) error { return r.workload.Run(t, s.Seed, &s.reported) }
	}
	s.Observe(r.Observer)
	if r.UpstreamOnly {
		s.Hooks.UpstreamOnly()
	}
	s.holdHooks()
	if r.Subscribe != nil {
		r.Subscribe(s.Hooks)
	}
	return s, nil
}

// setUp gives the options their effect: on the machine, the log and the collector.
func (s *Simulation) setUp(r *resolved) error {
	choice, err := r.findCollector(r.options)
	if err != nil {
		return err
	}
	suggestion := r.workload.Heap
	if r.Container {
		suggestion = 0 // the point of a container is to see what the VM makes of it
	}
	common, err := setup.New(parameters.Machine(&r.Config), r.options, suggestion)
	if err == nil {
		s.collector, err = choice.New((*Setup)(common))
	}
	if err := setup.Judge(common, err); err != nil {
		return err
	}
	lowered, err := r.settleScale(&common.Settings, choice.Name)
	if err != nil {
		return err
	}
	logging, err := setup.ReadLogging(r.options, common.StartDate)
	if err != nil {
		return err
	}
	logging.Sizes = setup.VerboseSizes(common)
	if r.StrictOptions {
		if err := setup.Strictly(r.options); err != nil {
			return err
		}
	}

	s.Collector = choice.Name
	s.MaxHeap = common.MaxHeap
	s.Costs = common.Costs
	s.Logging = Logging(logging)
	s.Warnings = slices.Concat(r.passedOver, setup.Warnings(r.options, choice.Name), r.workload.Notes, lowered,
		r.workload.Warnings(&common.Settings))
	s.settings = common.Settings
	s.settings.Policy = choice.Name
	s.settings.Arguments = slices.Concat(
		[]string{jvmopt.PolicyPrefix + choice.Name}, setup.SuggestedOptions(common, suggestion), s.Options)
	return nil
}

// holdHooks subscribes to the hooks that the result depends on, before a caller can disable them.
func (s *Simulation) holdHooks() {
	s.tally = newTally(s.Hooks, s.Config.KeepPauses)
	for _, fault := range s.settings.ClockFaults {
		if fault.Nth > 0 {
			s.Hooks.SubscribeIDs(func(hooks.Event) {}, fault.Hook)
		}
	}
}

// Observe adds an observer to those that the run already has.
func (s *Simulation) Observe(more vm.Observer) {
	s.settings.Observer = setup.JoinObservers(s.settings.Observer, more)
}

// Run is the second half of the function [Run]. A Simulation runs only once.
func (s *Simulation) Run(ctx context.Context) (Result, error) {
	if s.started {
		return Result{}, errors.New("a simulation runs only once")
	}
	s.started = true
	machine, err := vm.New(s.settings, s.collector, s.Hooks)
	if err != nil {
		return Result{}, &UsageError{err}
	}
	checkOrder := s.watchOrder()
	if s.Logging.ToHook() {
		verbose.AttachHook(s.Hooks, s.Logging.Options) // it has no footer to write, and cannot fail
	}
	ran, err := machine.Run(ctx, s.program)
	if err == nil {
		err = checkOrder()
	}
	return s.result(ran, s.tally), classify(err)
}

// watchOrder returns the verdict on the order of the events, if the run is to be verified.
func (s *Simulation) watchOrder() func() error {
	if !s.settings.Verify {
		return func() error { return nil }
	}
	var options lifecycle.Options
	for id := range hooks.ID(hooks.Count) {
		if s.Hooks.Muted(id) || !s.Hooks.Enabled(id) {
			options.Omitted = append(options.Omitted, id)
		}
	}
	validator := lifecycle.New(options)
	validator.Subscribe(s.Hooks)
	return func() error {
		if err := validator.Finish(); err != nil {
			return fmt.Errorf("the events are out of order: %w", err)
		}
		return nil
	}
}

// Header returns the first line for a recording of the run, with all that is needed to run it
// again. The version is that of the run's verbose log, or "" for the default.
func (s *Simulation) Header(logVersion string) record.Header {
	return record.Header{
		Scenario: s.Config.Scenario, Collector: s.Collector, Workload: s.Workload, Options: s.Options,
		Seed: s.Seed, Args: s.Config.Args(), LogVersion: logVersion,
	}
}

// Trailer returns the last line for a recording of the run.
func (r Result) Trailer() record.Trailer {
	summary, _ := json.Marshal(r.Summary) // numbers and strings cannot fail
	return record.Trailer{Outcome: string(r.Outcome), Summary: summary}
}

// Logging is what JVM options ask of the verbose log. The library writes no file and no
// stream of its own accord: pass these to the package verbose, as the sim command does.
type Logging struct {
	// Options have the format XML, unless FormatGiven says that an option chose it.
	Options     verbose.Options
	FormatGiven bool
	// Target is where -Xverbosegclog sends the log, or nil.
	Target *verbose.Target
	// Verbose says that -verbose:gc was given.
	Verbose bool
	// Sizes is the text that -verbose:sizes asks for.
	Sizes string
}

// ParseLogging reads the log's settings from JVM options. The date fills the tokens in a file's name.
func ParseLogging(options []string, start time.Time) (Logging, error) {
	set, err := Config{}.parseOptions(options)
	if err != nil {
		return Logging{}, err
	}
	logging, err := setup.ReadLogging(set, start)
	if err != nil {
		return Logging(logging), &UsageError{err}
	}
	return Logging(logging), nil
}

// ToHook reports whether the log goes to the VERBOSE_GC_OUTPUT hook, which a run sees to by itself.
func (l Logging) ToHook() bool { return l.Target != nil && l.Target.Stream == "hook" }
