// Package setup turns a run's JVM options into what its collector is made from: the choice of
// collector, the heap's size, the settings of the machine, and those of the log.
package setup

//go:generate go test -run TestReferencePage -update

import (
	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/balanced"
	"github.com/heapsim/heapsim/collectors/gencon"
	"github.com/heapsim/heapsim/collectors/metronome"
	"github.com/heapsim/heapsim/collectors/nogc"
	"github.com/heapsim/heapsim/collectors/optavgpause"
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/collectors/optthruput"
	"github.com/heapsim/heapsim/collectors/refcount"
	"github.com/heapsim/heapsim/collectors/semispace"
	"github.com/heapsim/heapsim/internal/jvmopt"
)

// Policies lists the built-in collectors. The first is the default.
func Policies() []collectors.Policy {
	return []collectors.Policy{
		gencon.Policy(), optthruput.Policy(), optavgpause.Policy(), nogc.Policy(),
		balanced.Policy(), metronome.Policy(), semispace.Policy(), refcount.Policy(),
	}
}

var (
	policyOptions = option.NewGroup("Policy and heap size")
	policyOption  = policyOptions.Text(jvmopt.PolicyPrefix, "The collector, as `-collector`").
			Default(Policies()[0].Name).Shorthand("-XX:+UseNoGC", nogc.Policy().Name)
)

// Table is every option that the simulator models, and those of the given groups. It holds every
// collector's options, since one that belongs to another collector is no error.
func Table(own ...*option.Group) jvmopt.Table {
	groups := append([]*option.Group{policyOptions}, option.Standard()...)
	groups = append(groups, containerOptions, allocationOptions, javaOptions, logOptions)
	for _, policy := range Policies() {
		groups = append(groups, policy.Options...)
	}
	var table jvmopt.Table
	for _, group := range append(groups, own...) {
		table = table.With((*jvmopt.Section)(group))
	}
	return table
}

// Parse reads a command line against the [Table].
func Parse(args []string, own ...*option.Group) (*option.Set, error) {
	set, err := Table(own...).Parse(args)
	return (*option.Set)(set), err
}

// Collector returns the name of the collector that the options choose. The real VM's come in lower case.
func Collector(o *option.Set) string { return vmSpelling(policyOption.Get(o)) }
