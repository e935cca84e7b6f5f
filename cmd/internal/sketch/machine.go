package sketch

import (
	"slices"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/vm"
)

// sharedOptions keep the TLHs too small for any object here, so that the collector sees each allocation.
var sharedOptions = []string{"-Xgcthreads1", "-Xdisableexcessivegc", "-Xgc:tlhInitialSize=1024", "-Xgc:tlhMaximumSize=1024"}

// config is the run, without its program.
func (c *collector) config(barrier bool) heapsim.Config {
	config := heapsim.Config{
		Collector: c.policy, Options: slices.Concat(sharedOptions, c.options), Verify: true,
		Collectors: []heapsim.Collector{{Name: c.policy, New: c.create}},
	}
	if !barrier {
		config.BreakBarrier = c.Barrier
	}
	return config
}

// create makes the built-in collector.
func (c *collector) create(setup *heapsim.Setup) (vm.Collector, error) {
	if c.costs != nil {
		c.costs(&setup.Costs)
	}
	all := heapsim.Collectors()
	builtIn := all[slices.IndexFunc(all, func(each heapsim.Collector) bool { return each.Name == c.policy })]
	made, err := builtIn.New(setup)
	return unwarned{made}, err
}

// unwarned is a collector that does not tell verification what it is going to free. A run that loses an
// object then ends after the sweep and not before it, so that the student sees the loss itself.
type unwarned struct{ vm.Collector }

func (u unwarned) Start(v *vm.VM) (vm.Traits, error) {
	traits, err := u.Collector.Start(v)
	traits.Check = nil
	return traits, err
}
