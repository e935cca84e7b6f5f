package heapsim

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads"
)

const policyOption = "-Xgcpolicy:"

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
	Logging Logging
	// Inputs are the files that the run reads.
	Inputs []string
	// Warnings names the options that have no effect, and the defaults that shrank to fit the heap.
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
	c, load, err := config.resolve()
	if err != nil {
		return nil, err
	}
	setup, choice, err := c.setUp(load.Heap)
	if err != nil {
		return nil, err
	}
	logging, err := readLogging(setup.options, setup.StartDate)
	if err != nil {
		return nil, err
	}
	collector, err := choice.New(setup)
	if err != nil {
		return nil, &UsageError{err}
	}
	s := &Simulation{
		Config: config, Collector: choice.Name, Workload: load.Name, Seed: c.Seed, MaxHeap: setup.MaxHeap,
		Logging: logging, Inputs: load.Inputs, Hooks: hooks.New(),
		Options:  slices.DeleteFunc(c.Options, func(o string) bool { return strings.HasPrefix(o, policyOption) }),
		settings: setup.Settings, collector: collector, program: c.Program,
	}
	s.settings.Arguments = slices.Concat([]string{policyOption + s.Collector}, setup.suggested(load.Heap), s.Options)
	if s.program == nil {
		s.program = func(t *vm.Thread) error { return load.Run(t, s.Seed, &s.reported) }
	}
	s.Warnings = slices.Concat(setup.options.Warnings(s.Collector), load.Notes)
	s.Observe(c.Observer)
	if c.UpstreamOnly {
		s.Hooks.UpstreamOnly()
	}
	s.holdHooks()
	if c.Subscribe != nil {
		c.Subscribe(s.Hooks)
	}
	return s, nil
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

// resolve loads the workload, and lays the Config over its file and its scenario.
func (c Config) resolve() (Config, *workloads.Workload, error) {
	var scenario Config
	if c.Scenario != "" {
		found, err := FindScenario(c.Scenario)
		if err != nil {
			return c, nil, err
		}
		scenario = found.Config()
	}
	load, err := c.over(scenario).load()
	if err != nil {
		return c, nil, classify(err)
	}
	file := Config{Collector: load.Collector, Options: load.Options, CPUs: load.CPUs}
	if load.Seed != nil {
		file.Seed, file.ForceSeed = *load.Seed, true
	}
	if err := file.checkOptions(c.Collectors); err != nil {
		return c, nil, usagef("%s: %w", load.Name, err)
	}
	return c.over(file).over(scenario), load, nil
}

// checkOptions finds a workload file's own mistakes while it is still known that they are the file's.
func (c Config) checkOptions(own []Collector) error {
	options, err := jvmopt.Parse(c.allOptions())
	if err == nil {
		_, err = findCollector(options.Text("-Xgcpolicy", DefaultCollector), own)
	}
	return err
}

func (c Config) load() (*workloads.Workload, error) {
	switch {
	case c.Program != nil:
		return &workloads.Workload{Name: cmp.Or(c.Workload, "program")}, nil
	case c.Trace != "":
		return workloads.Trace(c.Trace, workloads.TraceOptions{Stdin: c.Stdin, SystemGCBefore: c.SystemGCBefore})
	}
	options, err := jvmopt.Parse(c.Options)
	if err != nil {
		return nil, &UsageError{err}
	}
	maxHeap, err := givenMaxHeap(options, c.machine().PhysicalMemory)
	if err != nil {
		return nil, err
	}
	return workloads.Parse(c.Workload, maxHeap)
}

// setUp reads the options of a resolved Config, and finds its collector.
func (c Config) setUp(suggestedHeap uint64) (*Setup, Collector, error) {
	options, err := jvmopt.Parse(c.Options)
	if err != nil {
		return nil, Collector{}, &UsageError{err}
	}
	choice, err := findCollector(options.Text("-Xgcpolicy", DefaultCollector), c.Collectors)
	if err != nil {
		return nil, choice, err
	}
	setup := &Setup{Settings: c.machine(), options: options}
	setup.readCommonOptions()
	return setup, choice, setup.sizeHeap(suggestedHeap)
}

// suggested spells out the sizes that the workload's suggestion set, for the log's list of arguments.
func (s *Setup) suggested(suggestion uint64) (options []string) {
	if suggestion != 0 && !s.InitialHeapGiven {
		options = append(options, "-Xms"+units.OptionSize(s.InitialHeap))
	}
	if suggestion != 0 && !s.MaxHeapGiven {
		options = append(options, "-Xmx"+units.OptionSize(s.MaxHeap))
	}
	return options
}

// classify marks the errors that the caller can mend by asking for something else.
func classify(err error) error {
	if _, full := errors.AsType[*vm.HostLimitError](err); full {
		return usagef("%w: raise -host-memory, or lower -Xmx or the number of live objects", err)
	}
	if _, bad := errors.AsType[*workloads.InputError](err); bad {
		return &UsageError{err}
	}
	return err
}
