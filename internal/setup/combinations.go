package setup

import (
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

// combinationWarnings are about options that are sound alone, and that a real VM ignores or refuses
// beside the others.
func combinationWarnings(o *option.Set, collector string) (warnings []string) {
	family := hooks.FamilyOf(collector)
	if idleOption.Get(o) && family != hooks.FamilyGenerational && family != hooks.FamilyOther {
		warnings = append(warnings, idleOption.Typed(o)+" has no effect under "+collector+": only gencon collects when idle")
	}
	target, _ := verbose.ParseTarget(targetOption.Get(o), verbose.Tokens{}) // ReadLogging reports a bad one
	if target.Stream == "hook" && formatOption.Get(o) == "deprecated" {
		warnings = append(warnings, targetOption.Typed(o)+" works here with the old format, but a real VM refuses that")
	}
	return warnings
}
