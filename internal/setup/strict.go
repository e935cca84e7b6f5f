package setup

import (
	"slices"
	"strings"

	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/internal/jvmopt"
)

// vmPolicies are the names that the real VM takes after -Xgcpolicy:, in this case only.
var vmPolicies = []string{"gencon", "optthruput", "optavgpause", "nogc", "balanced", "metronome"}

// IsVMPolicy reports whether the real VM has a collector of that name.
func IsVMPolicy(name string) bool { return slices.Contains(vmPolicies, strings.ToLower(name)) }

// PolicyOption is the option that chooses a collector. It spells the real VM's as the VM wants them.
func PolicyOption(collector string) string { return jvmopt.PolicyPrefix + vmSpelling(collector) }

func vmSpelling(collector string) string {
	if IsVMPolicy(collector) {
		return strings.ToLower(collector)
	}
	return collector
}

// toleratePolicies notes each -Xgcpolicy in a case that the real VM does not take. A collector that
// the VM does not have needs no warning, as whoever chose it knows that.
func toleratePolicies(o *jvmopt.Set) {
	for _, typed := range o.Typed() {
		name, choosesPolicy := strings.CutPrefix(typed, jvmopt.PolicyPrefix)
		if choosesPolicy && IsVMPolicy(name) && name != strings.ToLower(name) {
			o.Tolerate(jvmopt.Refuse(jvmopt.Unrecognised, "%s must be in lower case", typed))
		}
	}
}

// Strictly returns an error if the real VM would not start with the options. Call it after [Judge].
func Strictly(o *option.Set) error {
	set := (*jvmopt.Set)(o)
	builtIn := Table()
	for _, typed := range set.Typed() {
		name, choosesPolicy := strings.CutPrefix(typed, jvmopt.PolicyPrefix)
		if choosesPolicy && !IsVMPolicy(name) || !builtIn.Knows(typed) {
			set.Tolerate(jvmopt.RefuseUnknown(typed))
		}
	}
	return set.Tolerated()
}
