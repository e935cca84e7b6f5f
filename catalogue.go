package heapsim

import (
	"slices"
	"strings"
	"time"

	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/scenarios"
	"github.com/heapsim/heapsim/internal/setup"
	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/vm"
)

// DefaultCollector runs when no other is named.
const DefaultCollector = "gencon"

// Collector is a collector that can be chosen by name. Only Name and New are required.
type Collector struct {
	Name string `json:"name"`
	// Summary says in a line how it works.
	Summary string `json:"summary"`
	// New makes the collector for one run. An error means that the setup does not suit it.
	New func(*Setup) (vm.Collector, error) `json:"-"`

	// Options are the groups that hold its own JVM options. The standard ones need not be listed.
	Options []*option.Group `json:"-"`
	// Search lists the options that "sim find" should try, each with the values worth trying, as in
	// "-Xgc:scvTenureAge={1 2 14}". A value such as 25% is that share of the heap.
	Search []string `json:"-"`
	// Generational says that it has a nursery or an eden, which -Xmn sizes.
	Generational bool `json:"-"`
	// SmallHeap is about the least heap, in bytes, in which it behaves as usual. Zero means 2 MiB.
	SmallHeap uint64 `json:"-"`
	// Baseline says that it is only there to compare with or to learn from, so that an experiment
	// leaves it out unless it is named.
	Baseline bool `json:"-"`
}

// Setup is what a collector is made from.
type Setup struct {
	// Settings have every option that does not depend on the collector, MaxHeap and SoftMx among them.
	// New may change them, for example to round MaxHeap to its regions.
	vm.Settings
	// InitialHeap is -Xms in bytes. Like MaxHeap, it is a whole number of the heap's regions.
	InitialHeap uint64
	// InitialHeapGiven and MaxHeapGiven say that an option set the size, and not a default or a suggestion.
	InitialHeapGiven, MaxHeapGiven bool
	// Options are the run's JVM options. Read one as in option.Xmn.Get(setup.Options).
	Options *option.Set
	// InitialHeapSuggested says that the workload set InitialHeap, and neither an option nor the VM's default.
	InitialHeapSuggested bool
	// Granule is what the heap's sizes have been rounded down to, in bytes. -Xgc:regionSize can raise it.
	Granule uint64
}

// Collectors lists the built-in collectors, and after them the given ones.
func Collectors(own ...Collector) []Collector {
	var all []Collector
	for _, p := range setup.Policies() {
		if slices.ContainsFunc(own, func(c Collector) bool { return strings.EqualFold(c.Name, p.Name) }) {
			continue
		}
		all = append(all, Collector{
			Name: p.Name, Summary: p.Summary, Options: p.Options, Search: p.Search,
			Generational: p.Generational, SmallHeap: p.SmallHeap, Baseline: p.Baseline,
			New: func(s *Setup) (vm.Collector, error) { return p.New((*collectors.Setup)(s)) },
		})
	}
	return append(all, own...)
}

// findCollector returns the collector that the options choose.
func (c Config) findCollector(o *option.Set) (Collector, error) {
	found, err := suggest.Find("collector", setup.Collector(o), Collectors(c.Collectors...), func(c Collector) string { return c.Name })
	if err != nil {
		return found, jvmopt.Refuse(jvmopt.Unrecognised, "%v", err)
	}
	return found, nil
}

// Scenario is a named run that shows one behaviour. Its settings mean what they do in a [Config].
type Scenario struct {
	Name string `json:"name"`
	// Summary is one sentence on what the run shows.
	Summary   string   `json:"summary"`
	Collector string   `json:"collector"`
	Workload  string   `json:"workload"`
	Options   []string `json:"options"`
	// Hooks are the short names of hooks that the run must fire, such as SCAVENGER_BACK_OUT.
	Hooks []string `json:"hooks"`
	// OutOfMemory says that the run ends so.
	OutOfMemory bool `json:"outOfMemory"`

	Seed        uint64          `json:"-"`
	CPUs        int             `json:"-"`
	GCSpeed     float64         `json:"-"`
	StartDate   time.Time       `json:"-"`
	StopAfter   time.Duration   `json:"-"`
	ClockFaults []vm.ClockFault `json:"-"`

	// flagged has all that the scenario's flags set, so that a new parameter needs no field here.
	flagged Config
}

// Scenarios lists the named scenarios. Their slices are shared, and must not be changed.
func Scenarios() []Scenario {
	var all []Scenario
	for _, data := range scenarios.All() {
		all = append(all, newScenario(data))
	}
	return all
}

// FindScenario returns the scenario of that name, or a [*UsageError] with the nearest spelling.
func FindScenario(name string) (Scenario, error) {
	data, err := suggest.Find("scenario", name, scenarios.All(), func(s scenarios.Scenario) string { return s.Name })
	if err != nil {
		return Scenario{}, &UsageError{err}
	}
	return newScenario(data), nil
}

func newScenario(data scenarios.Scenario) Scenario {
	c, err := Config{}.With(data.Flags...)
	if err != nil || len(c.Options) > 0 {
		panic("heapsim: the flags of scenario " + data.Name + " are wrong") // they are constants, and a test reads them all
	}
	return Scenario{
		Name: data.Name, Summary: data.Summary, Hooks: data.Hooks, OutOfMemory: data.OutOfMemory,
		Collector: data.Collector, Workload: data.Workload, Options: data.Options,
		Seed: c.Seed, CPUs: c.CPUs, GCSpeed: c.GCSpeed, StartDate: c.StartDate, StopAfter: c.StopAfter,
		ClockFaults: c.ClockFaults, flagged: c,
	}
}

// Config spells the scenario out, as a start for a run that differs from it.
func (s Scenario) Config() Config {
	c := s.flagged
	c.Collector = s.Collector
	c.Workload = s.Workload
	c.Options = slices.Clone(s.Options)
	c.Seed = s.Seed
	c.CPUs = s.CPUs
	c.GCSpeed = s.GCSpeed
	c.StartDate = s.StartDate
	c.StopAfter = s.StopAfter
	c.ClockFaults = slices.Clone(s.ClockFaults)
	return c
}
