package heapsim

import (
	"fmt"
	"strings"
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/params"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
)

type row[T any] = params.Row[Config, T]

// The headings of the command's help.
const (
	whatToRun  = "What to run"
	theMachine = "The simulated machine"
	faults     = "Faults and checks"
)

// collectorNames stands in a help text for the names of the collectors, which a caller can add to.
const collectorNames = "{collectors}"

var defaults = vm.DefaultSettings()

// parameters has a row for each field of a Config that a flag can set. A row is all that it takes to
// get the flag and its help, the printed command, a setting for scenarios, and an axis for sweeps.
// The limits are far beyond real use, and keep virtual time from overflowing.
var parameters = params.Table[Config]{
	row[string]{
		Flag: "scenario", Group: whatToRun, Kind: params.Text(), ChoosesProgram: true,
		Help:  "The `NAME` of a ready-made collector, workload and options. See sim scenarios",
		Field: func(c *Config) *string { return &c.Scenario },
	},
	row[string]{
		Flag: "collector", Group: whatToRun, Kind: params.Text(), ChoosesProgram: true,
		Help:      "The collector's `NAME`: " + collectorNames + " (default " + DefaultCollector + ")",
		Field:     func(c *Config) *string { return &c.Collector },
		Overrides: jvmopt.ChoosesPolicy,
	},
	row[string]{
		Flag: "workload", Group: whatToRun, Kind: params.Text(), ChoosesProgram: true,
		Help:  "A built-in workload's `NAME`, NAME:key=value,… or a FILE.yaml. See sim workloads",
		Field: func(c *Config) *string { return &c.Workload },
	},
	row[string]{
		Flag: "trace", Group: whatToRun, Kind: params.Text(), ChoosesProgram: true, Input: true,
		Help:    "Replay this GarCoSim trace `FILE`, gzipped or not, or - for standard input",
		Field:   func(c *Config) *string { return &c.Trace },
		Machine: func(s *vm.Settings, path string) { s.PlainObjects = path != "" },
	},
	row[[]uint64]{
		Flag: "system-gc-before", Group: whatToRun, Kind: params.LineNumbers(),
		Help:  "Run one system collection before each of these lines `N,N…` of the trace",
		Field: func(c *Config) *[]uint64 { return &c.SystemGCBefore },
	},
	row[bool]{
		Flag: "boot-heap", Group: whatToRun, Kind: params.Switch(),
		Help:    "Begin with what a JDK has before main: 0.4 MiB of classes, strings and other objects",
		Field:   func(c *Config) *bool { return &c.BootHeap },
		Machine: func(s *vm.Settings, on bool) { s.BootHeap = on },
	},
	row[bool]{
		Flag: "fresh-options", Group: whatToRun, Kind: params.Switch(),
		Help:  "Leave out the workload file's collector and JVM options",
		Field: func(c *Config) *bool { return &c.FreshOptions },
	},
	row[int]{
		Flag: "scale", Group: whatToRun, Kind: params.Count(1, heap.MaxScale),
		Help:    "Let one simulated object stand for `N`, to run a large program quickly. All figures stay the real program's",
		Field:   func(c *Config) *int { return &c.Scale },
		Machine: func(s *vm.Settings, scale int) { s.Scale = scale },
	},
	row[uint64]{
		Flag: "seed", Group: whatToRun, Kind: params.Seed(),
		Help:  "The workload's random seed `N` (default 0)",
		Field: func(c *Config) *uint64 { return &c.Seed },
		Given: func(c *Config) *bool { return &c.ForceSeed },
	},
	row[int]{
		Flag: "cpus", Group: theMachine, Kind: params.Count(1, vm.MaxCPUs),
		Help:    fmt.Sprintf("It has `N` CPUs (default %d)", defaults.CPUs),
		Field:   func(c *Config) *int { return &c.CPUs },
		Machine: func(s *vm.Settings, cpus int) { s.CPUs = cpus },
	},
	row[uint64]{
		Flag: "memory", Group: theMachine, Kind: params.SizeWithin(units.MiB, 64*units.TiB),
		Help:    "Its memory's `SIZE`, for default heap sizes (default " + units.OptionSize(defaults.PhysicalMemory) + ")",
		Field:   func(c *Config) *uint64 { return &c.Memory },
		Machine: func(s *vm.Settings, bytes uint64) { s.PhysicalMemory = bytes },
	},
	row[bool]{
		Flag: "container", Group: theMachine, Kind: params.Switch(),
		Help:    "Take -memory for a container's limit, and use the VM's defaults for that, not the workload's heap",
		Field:   func(c *Config) *bool { return &c.Container },
		Machine: func(s *vm.Settings, on bool) { s.Container = on },
	},
	row[float64]{
		Flag: "gc-speed", Group: theMachine, Kind: params.Factor(1e-3, 1e9),
		Help:    "Divide every collector cost by `F`",
		Field:   func(c *Config) *float64 { return &c.GCSpeed },
		Machine: func(s *vm.Settings, speed float64) { s.GCSpeed = speed },
	},
	row[*vm.Costs]{
		Flag: "costs", Group: theMachine, Kind: params.CostFile(), Input: true, Unprinted: true,
		Help:  "Read the cost model from this `FILE`, or take a preset: openj9 or omr. See sim costs",
		Field: func(c *Config) **vm.Costs { return &c.Costs },
	},
	row[*vm.Costs]{
		Flag: "cost", Group: theMachine, Kind: params.CostChanges(),
		Help:    "Set costs as `NAME=TIME,…`, over the file's",
		Field:   func(c *Config) **vm.Costs { return &c.Costs },
		Machine: func(s *vm.Settings, costs *vm.Costs) { s.Costs = *costs },
	},
	row[time.Time]{
		Flag: "time-zone", Group: theMachine, Kind: params.Zone(), Unprinted: true,
		Help:  "The logs' `ZONE`, such as +05:30 or Europe/Paris (default UTC)",
		Field: func(c *Config) *time.Time { return &c.StartDate },
	},
	row[time.Time]{
		Flag: "start-date", Group: theMachine, Kind: params.Date(),
		Help: "The `DATE` when the logs begin, such as 2025-03-30T01:59:59 or with +01:00 (default " +
			defaults.StartDate.Format(time.DateOnly) + ")",
		Field:   func(c *Config) *time.Time { return &c.StartDate },
		Machine: func(s *vm.Settings, date time.Time) { s.StartDate = date.Truncate(time.Millisecond) },
	},
	row[time.Duration]{
		Flag: "stop-after", Group: whatToRun, Kind: params.Duration(),
		Help:    "End the workload after this much virtual `TIME`, such as 250ms",
		Field:   func(c *Config) *time.Duration { return &c.StopAfter },
		Machine: func(s *vm.Settings, after time.Duration) { s.StopAt = after },
	},
	row[[]vm.ClockFault]{
		Flag: "clock-fault", Group: faults, Kind: params.ClockFaults(),
		Help:    "Step the clock back: `STEP@WHEN`, as in 5ms@1.5s, or 5ms@SCAVENGE_END:3 for that hook's third event",
		Field:   func(c *Config) *[]vm.ClockFault { return &c.ClockFaults },
		Machine: func(s *vm.Settings, steps []vm.ClockFault) { s.ClockFaults = steps },
	},
	row[vm.Barrier]{
		Flag: "break-barrier", Group: faults, Kind: params.Choice(Barriers()...),
		Help:    "Leave out this `BARRIER`, to lose an object: " + params.Names(Barriers()),
		Field:   func(c *Config) *vm.Barrier { return &c.BreakBarrier },
		Machine: func(s *vm.Settings, barrier vm.Barrier) { s.Broken = barrier },
	},
	row[bool]{
		Flag: "upstream-only", Group: faults, Kind: params.Switch(),
		Help:  "Fire only the hooks that upstream fires",
		Field: func(c *Config) *bool { return &c.UpstreamOnly },
	},
	row[bool]{
		Flag: "strict-options", Group: faults, Kind: params.Switch(), Unprinted: true,
		Help:  "Refuse every line of JVM options that the real VM refuses, and not only warn of it",
		Field: func(c *Config) *bool { return &c.StrictOptions },
	},
	row[bool]{
		Flag: "verify", Group: faults, Kind: params.Switch(), Unprinted: true,
		Help:    "Check the heap after every collection, and the order of the events",
		Field:   func(c *Config) *bool { return &c.Verify },
		Machine: func(s *vm.Settings, on bool) { s.Verify = on },
	},
	row[uint64]{
		Flag: "host-memory", Group: faults, Kind: params.SizeAtLeast(units.MiB), Unprinted: true,
		Help: "Stop if the simulated objects and their tables take more real memory than this `SIZE` (default " +
			units.OptionSize(defaults.HostMemory) + ")",
		Field:   func(c *Config) *uint64 { return &c.HostMemoryLimit },
		Machine: func(s *vm.Settings, bytes uint64) { s.HostMemory = bytes },
	},
}

// Barriers lists what Config.BreakBarrier can leave out.
func Barriers() []vm.Barrier {
	return []vm.Barrier{vm.RememberedSetBarrier, vm.CardBarrier, vm.ReadBarrier, vm.SnapshotBarrier, vm.CardListBarrier}
}

// Parameter describes one of the flags that [Config.With] takes.
type Parameter struct {
	// Name has no dash. Group is its heading in a help text, and a `backquoted` word in Help names its value.
	Name, Group, Help string
	// Switch says that it needs no value, and Input that its value names a file to read.
	Switch, Input bool
	// ChoosesProgram says that it picks the program or the collector, and not how they run.
	ChoosesProgram bool
}

// Parameters lists the flags that describe a run. The help names the given collectors with the built-in ones.
func Parameters(own ...Collector) []Parameter {
	var names []string
	for _, collector := range Collectors(own...) {
		names = append(names, collector.Name)
	}
	var all []Parameter
	for _, about := range parameters.About() {
		about.Help = strings.Replace(about.Help, collectorNames, params.Names(names), 1)
		all = append(all, Parameter(about))
	}
	return all
}

// With returns the Config with arguments of the sim command applied: any of the [Parameters], as in
// "-cpus=2" or "-cpus", "2". Every other argument joins the JVM options. It is the converse of [Config.Args].
func (c Config) With(args ...string) (Config, error) {
	options, err := parameters.Set(&c, c.Options, args)
	if err != nil {
		return c, &UsageError{err}
	}
	c.Options = options
	return c, nil
}

// Args returns the arguments with which the sim command makes the same run.
// They leave out what cannot change a result, and what a flag cannot say, such as Program.
func (c Config) Args() []string { return append(parameters.Args(&c), c.Options...) }

// CommandLine returns "sim" and [Config.Args] as one line, quoted for a POSIX shell.
func (c Config) CommandLine() string { return params.Quote(append([]string{"sim"}, c.Args()...)) }
