package heapsim

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/costfile"
	"github.com/heapsim/heapsim/internal/jvmline"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/setup"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads"
)

// Config describes one run. The zero value runs the demonstration workload under gencon.
//
// What is set here overrides the workload file, which overrides the scenario.
// Errors name each field by its flag in the sim command.
type Config struct {
	// Scenario names one of [Scenarios], which supplies whatever is left unset here.
	Scenario string
	// Collector names one of [Collectors], or of Config.Collectors. An -Xgcpolicy in Options overrides it.
	Collector string
	// Options are JVM options, one to a string, such as "-Xmx64m". They can be a whole java command
	// line, and can name files of options with "@" or "-Xoptionsfile=".
	Options []string
	// FreshOptions leaves out the workload file's collector and JVM options. Without it, only those of its
	// options are left out that conflict with the ones here.
	FreshOptions bool
	// StrictOptions refuses every line that the real VM refuses. Without it, some only get a warning.
	StrictOptions bool

	// Workload is NAME[:key=value,…] or the path of a YAML file, or a lesson's file as in
	// "lesson:fifo.yaml". With Program or Loaded it is only a label.
	Workload string
	// Loaded is a workload that is already parsed, or was built in Go.
	Loaded *workloads.Workload
	// Program is a workload of the caller's own, run on the main thread.
	Program func(*vm.Thread) error
	// Trace is the path of a GarCoSim trace to replay, or "-" to read it from Stdin.
	Trace string
	Stdin io.Reader
	// SystemGCBefore lists the lines of the trace, counted from 1, before each of which to collect once.
	SystemGCBefore []uint64

	// BootHeap begins the run with what a JDK has before main: about 0.4 MiB of classes, strings and other objects.
	BootHeap bool

	// Scale, from 1 to 1024, has one simulated object stand for that many. Options, events and the Result keep the
	// real program's sizes, counts and times. It needs threads that a workload file describes, or a built-in workload like them.
	Scale int

	// Seed seeds the workload. Zero gives way to a scenario's or a file's seed, unless ForceSeed is set.
	Seed      uint64
	ForceSeed bool
	// CPUs and Memory describe the simulated machine. It has 4 CPUs and 2 GiB unless they are set.
	CPUs   int
	Memory uint64
	// Container takes Memory for a container's limit. The heap then has the VM's defaults for that,
	// and not the workload's suggestion.
	Container bool
	// Costs replaces [vm.DefaultCosts]. A constant that it leaves at its default gives way to a workload file's.
	Costs *vm.Costs
	// GCSpeed divides every collector cost.
	GCSpeed float64
	// StartDate, in its own time zone, is when the logs begin. It is fixed unless set.
	StartDate time.Time
	// StopAfter ends the workload after this much virtual time, even in the middle of a cycle.
	StopAfter time.Duration
	// ClockFaults step back the clock that stamps the payloads.
	ClockFaults []vm.ClockFault
	// BreakBarrier leaves a barrier out, to show the object that is then lost.
	BreakBarrier vm.Barrier
	// UpstreamOnly silences the hooks that upstream defines and never fires.
	UpstreamOnly bool

	// Verify checks the heap after every collection, and the order of the events.
	Verify bool
	// HostMemoryLimit bounds the real memory that the simulated objects and their tables take. It is 8 GiB unless set.
	HostMemoryLimit uint64
	// KeepPauses lists every pause in the Result. Without it, memory does not grow with the run.
	KeepPauses bool

	// Collectors are the caller's own. One with the name of a built-in collector replaces it.
	Collectors []Collector
	// Subscribe attaches listeners before the first event. A listener's panic reaches the caller of Run.
	Subscribe func(*hooks.Hooks)
	// Observer receives the collector's decisions, and can read the heap.
	Observer vm.Observer
}

// UsageError reports a fault in what was asked for: a bad setting, option, workload or trace line.
// Any other error from a run is a failure to read, a failed check or a cancelled context.
type UsageError struct{ Err error }

func (e *UsageError) Error() string { return e.Err.Error() }

func (e *UsageError) Unwrap() error { return e.Err }

func usagef(format string, args ...any) error { return &UsageError{fmt.Errorf(format, args...)} }

// classify marks the errors that the caller can mend by asking for something else.
func classify(err error) error {
	if _, full := errors.AsType[*vm.HostLimitError](err); full {
		return usagef("%w: raise -host-memory, or lower -Xmx or the number of live objects", err)
	}
	_, tooLong := errors.AsType[*vm.TimeLimitError](err)
	if _, bad := errors.AsType[*workloads.InputError](err); bad || tooLong {
		return &UsageError{err}
	}
	return err
}

// check refuses settings that are out of range, or that contradict each other.
func (c *Config) check() error {
	switch {
	case c.Trace != "" && (c.Workload != "" || c.Program != nil || c.Loaded != nil):
		return usagef("-trace and -workload cannot be given together")
	case c.Program != nil && c.Loaded != nil:
		return usagef("Config.Program and Config.Loaded cannot be set together")
	case c.Trace == "" && len(c.SystemGCBefore) > 0:
		return usagef("-system-gc-before counts the lines of a trace, so it needs -trace")
	}
	if err := parameters.Check(c); err != nil {
		return &UsageError{err}
	}
	return nil
}

// resolved is a Config laid over its workload file and its scenario, with the workload loaded and the options parsed.
type resolved struct {
	Config
	workload *workloads.Workload
	options  *option.Set
	// optionFiles are the files of options that the workload's file names.
	optionFiles []string
	// passedOver warns of the files of options that were not read, and of the options that gave way.
	passedOver []string
}

func (c Config) resolve() (r resolved, err error) {
	line, err := jvmline.Expand(c.Options)
	if err != nil {
		return r, &UsageError{err}
	}
	c.Options = line.Options
	var scenario Config
	if c.Scenario != "" {
		found, err := FindScenario(c.Scenario)
		if err != nil {
			return r, err
		}
		scenario = found.Config()
	}
	r.Config = c.over(scenario)
	r.options, err = c.parseOptions(r.Options)
	if err != nil {
		return r, err
	}
	r.workload, err = r.loadWorkload()
	if err != nil {
		return r, err
	}
	if r.FreshOptions {
		r.workload.Collector = ""
		r.workload.Options = nil
	}
	ownLine, err := c.checkFile(*r.workload, scenario)
	if err != nil {
		return r, err
	}
	r, err = c.overFile(r.workload, ownLine, scenario)
	r.passedOver = append(r.passedOver, line.Warnings...)
	return r, err
}

// overFile lays c over the workload's own settings, and those over the scenario.
func (c Config) overFile(w *workloads.Workload, line jvmline.Line, scenario Config) (r resolved, err error) {
	file := fileConfig(w, line)
	if c.Costs != nil && w.Costs != nil {
		c.Costs = new(costfile.Over(*w.Costs, *c.Costs))
	}
	r = resolved{Config: c.over(file).over(scenario), workload: w, optionFiles: line.Files, passedOver: line.Warnings}
	r.options, err = c.parseOptions(r.Options)
	return r, err
}

// fileConfig is what a workload's file asks for, given its options as they were expanded.
func fileConfig(w *workloads.Workload, line jvmline.Line) Config {
	file := Config{Collector: w.Collector, Options: line.Options, CPUs: w.CPUs, Scale: w.Scale}
	file.Memory, file.Container, file.Costs = w.Memory, w.Container, w.Costs
	if w.Seed != nil {
		file.Seed, file.ForceSeed = *w.Seed, true
	}
	return file
}

// loadWorkload fits the workload to the heap that the options allow.
func (r *resolved) loadWorkload() (*workloads.Workload, error) {
	maxHeap, err := setup.GivenMaxHeap(r.options, parameters.Machine(&r.Config).PhysicalMemory)
	if err != nil {
		return nil, &UsageError{err}
	}
	var workload *workloads.Workload
	switch {
	case r.Program != nil:
		workload = &workloads.Workload{Name: cmp.Or(r.Workload, "program")}
	case r.Trace != "":
		workload, err = workloads.Trace(r.Trace, workloads.TraceOptions{Stdin: r.Stdin, SystemGCBefore: r.SystemGCBefore})
	case r.Loaded != nil:
		workload, err = r.Loaded.Within(maxHeap)
		if err == nil {
			workload.Name = cmp.Or(r.Workload, workload.Name)
		}
	default:
		workload, err = workloads.Parse(r.Workload, maxHeap)
	}
	return workload, classify(err)
}

// over returns c with what it leaves unset taken from base, and with base's options before its own.
func (c Config) over(base Config) Config {
	if c.Trace != "" || c.Program != nil || c.Loaded != nil {
		base.Workload = ""
	}
	options := slices.Concat(base.allOptions(), c.allOptions())
	parameters.Inherit(&c, &base)
	c.Options = options
	c.Collector = "" // it is among the options now
	return c
}

// allOptions returns the options, with the collector as the first of them.
func (c Config) allOptions() []string {
	if c.Collector == "" {
		return c.Options
	}
	return append([]string{setup.PolicyOption(c.Collector)}, c.Options...)
}

// parseOptions knows the options of the caller's own collectors too.
func (c Config) parseOptions(args []string) (*option.Set, error) {
	var own []*option.Group
	for _, collector := range c.Collectors {
		own = append(own, collector.Options...)
	}
	options, err := setup.Parse(args, own...)
	if err != nil {
		_, unknownCollector := c.findCollector(options)
		return nil, &UsageError{setup.WithSizeRefusal(jvmopt.Join(err, unknownCollector), parameters.Machine(&c), options)}
	}
	return options, nil
}
