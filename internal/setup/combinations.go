package setup

import (
	"slices"

	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/vmdefault"
	"github.com/heapsim/heapsim/verbose"
)

// disregardShared takes back the reading of those shared options that a collector makes no use of.
func disregardShared(o *option.Set, collector string) {
	type shared interface{ Disregard(*option.Set) }
	var (
		threads         = []shared{option.Xgcthreads, option.Xgcmaxthreads}
		tlh             = []shared{tlhInitialOption, tlhMinimumOption, tlhMaximumOption, tlhIncrementOption}
		excessiveTuning = []shared{excessiveRatioOption, excessiveWeightOption, forceExcessiveOption}
		unloading       = []shared{unloadOption, neverUnloadOption, alwaysUnloadOption, unloadThresholdOption}
		kickoff         = []shared{kickoffThresholdOption}
	)
	unused := map[string][]shared{
		"optthruput":  kickoff,
		"optavgpause": kickoff,
		"balanced":    slices.Concat(kickoff, unloading),
		"metronome":   slices.Concat(kickoff, tlh),
		"nogc":        slices.Concat(kickoff, unloading, excessiveTuning, []shared{excessiveOption, explicitGCOption, softAgeOption}),
		"semispace":   slices.Concat(kickoff, unloading, threads),
		"refcount":    slices.Concat(kickoff, unloading, threads),
	}[collector]
	isMetronome := collector == "metronome"
	if !isMetronome {
		unused = append(unused, heartbeatOption)
	}
	if !excessiveOption.Or(o, !isMetronome) {
		unused = append(unused, excessiveTuning...)
	}
	for _, one := range unused {
		one.Disregard(o)
	}
}

// warnOfCombinations is about options that are sound alone, and that a real VM ignores or refuses
// beside the others.
func warnOfCombinations(o *option.Set, collector string) {
	set := (*jvmopt.Set)(o)
	if !vmdefault.CollectsWhenIdle(collector) && idleOption.Get(o) {
		set.Warn(idleOption.Typed(o) + " has no effect under " + collector + ": only gencon collects when idle")
	}
	target, _ := verbose.ParseTarget(targetOption.Get(o), verbose.Tokens{}) // ReadLogging reports a bad one
	if target.Stream == "hook" && formatOption.Get(o) == "deprecated" {
		set.Warn(targetOption.Typed(o) + " works here with the old format, but a real VM refuses that")
	}
}
