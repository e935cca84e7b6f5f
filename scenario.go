package heapsim

import (
	"cmp"
	"slices"
	"time"

	"github.com/heapsim/heapsim/vm"
)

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
}

// Scenarios lists the named scenarios. Their slices are shared, and must not be changed.
func Scenarios() []Scenario {
	return slices.Concat(genconScenarios, standardScenarios, balancedScenarios, metronomeScenarios, textbookScenarios, commonScenarios)
}

// FindScenario returns the scenario of that name, or a [*UsageError] with the nearest spelling.
func FindScenario(name string) (Scenario, error) {
	return find("scenario", name, Scenarios(), func(s Scenario) string { return s.Name })
}

// Config spells the scenario out, as a start for a run that differs from it.
func (s Scenario) Config() Config {
	return Config{
		Collector: s.Collector, Workload: s.Workload, Options: slices.Clone(s.Options), Seed: s.Seed,
		CPUs: s.CPUs, GCSpeed: s.GCSpeed, StartDate: s.StartDate,
		StopAfter: s.StopAfter, ClockFaults: slices.Clone(s.ClockFaults),
	}
}

// over returns c with what it leaves unset taken from base, and with base's options before its own.
func (c Config) over(base Config) Config {
	if c.Workload == "" && c.Trace == "" && c.Program == nil {
		c.Workload = base.Workload
	}
	if c.Seed == 0 && !c.ForceSeed {
		c.Seed, c.ForceSeed = base.Seed, base.ForceSeed
	}
	if c.StartDate.IsZero() {
		c.StartDate = base.StartDate
	}
	c.Options, c.Collector = slices.Concat(base.allOptions(), c.allOptions()), ""
	c.CPUs = cmp.Or(c.CPUs, base.CPUs)
	c.GCSpeed = cmp.Or(c.GCSpeed, base.GCSpeed)
	c.StopAfter = cmp.Or(c.StopAfter, base.StopAfter)
	c.ClockFaults = slices.Concat(base.ClockFaults, c.ClockFaults)
	return c
}

// allOptions returns the options, with the collector as the first of them.
func (c Config) allOptions() []string {
	if c.Collector == "" {
		return c.Options
	}
	return append([]string{policyOption + c.Collector}, c.Options...)
}
