// Package scenarios holds the named runs as data. Its tests pin what each of them writes.
package scenarios

import "slices"

// Scenario is a named run that shows one behaviour.
type Scenario struct {
	Name string
	// Summary is one sentence on what the run shows.
	Summary   string
	Collector string
	Workload  string
	// Options are JVM options, and Flags any of the flags that describe a run, as -name=value.
	Options, Flags []string
	// Hooks are the short names of hooks that the run must fire.
	Hooks []string
	// Log, if set, is a regular expression that the run's XML log must match. It pins what no hook's firing proves.
	Log string
	// OutOfMemory says that the run ends so.
	OutOfMemory bool
}

// All lists the scenarios, by collector.
func All() []Scenario {
	return slices.Concat(
		genconScenarios, standardScenarios, balancedScenarios, metronomeScenarios, textbookScenarios, commonScenarios)
}
