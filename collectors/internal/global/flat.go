package global

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// Flat is a heap with no nursery: the global collector on its own, as a [vm.Collector].
type Flat struct {
	// Policy names the collector in events.
	Policy   string
	Settings Settings
	// Global exists from Start on.
	Global *Collector
}

// Start lays out the heap.
func (f *Flat) Start(v *vm.VM) (vm.Traits, error) {
	collector, err := New(v, f.Settings, nil)
	if err != nil {
		return vm.Traits{}, err
	}
	f.Global = collector
	traits := f.Global.Traits()
	traits.Policy = f.Policy
	if f.Global.concurrent != nil || f.Settings.ConcurrentSweep {
		traits.Allocated = f.Global.Tax
	}
	return traits, nil
}

// Allocate takes memory from the free lists.
func (f *Flat) Allocate(r *vm.Request) bool { return f.Global.Allocate(r, 0) }

// AllocationFailed collects, twice if need be.
func (f *Flat) AllocationFailed(r *vm.Request) bool {
	return f.Global.AllocationFailure(r, func() bool { return f.Allocate(r) })
}

// Collect runs a collection that the program asked for.
func (f *Flat) Collect(code hooks.GCCode) { f.Global.Collect(code, 0, nil) }

// Usage is the heap's occupancy.
func (f *Flat) Usage() hooks.CommonData { return f.Global.Usage() }

// Areas are the small and the large object area.
func (f *Flat) Areas() []vm.Area { return f.Global.Areas() }
