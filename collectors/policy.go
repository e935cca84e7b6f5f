// Package collectors says what a collector is to the rest of the simulator.
//
// Each package below it owns one collector, and describes it in one [Policy]: its name, its
// properties, its options, and how to make it. Package option declares and reads the options.
package collectors

import (
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/vm"
)

// Policy describes a built-in collector. A collector of your own is a heapsim.Collector, which has
// the same fields and explains them.
type Policy struct {
	Name    string
	Summary string
	New     func(*Setup) (vm.Collector, error)

	Options      []*option.Group
	Search       []string
	Generational bool
	SmallHeap    uint64
	Baseline     bool
}

// Setup is what a built-in collector is made from. It is heapsim.Setup, which explains the fields.
type Setup struct {
	vm.Settings
	InitialHeap                    uint64
	InitialHeapGiven, MaxHeapGiven bool
	Options                        *option.Set
	InitialHeapSuggested           bool
	Granule                        uint64
}
