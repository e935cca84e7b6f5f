// Package gencon is OpenJ9's default policy: generational and concurrent.
//
// Most objects die young. So new ones go in a nursery, which a scavenge empties often and cheaply by
// copying the few survivors. Those that keep surviving are moved to tenure. Only when tenure fills
// does the global collector run, and it does most of its marking beside the program.
//
// When an allocation fails:
//
//  1. Scavenge, or "percolate" to a global collection if a scavenge would not succeed.
//  2. Try the object alone, in the nursery and then in tenure.
//  3. Collect globally, and then once more aggressively, before giving up.
//
// docs/collectors/gencon.md has the rules, and the differences from the real VM.
package gencon

import (
	"github.com/heapsim/heapsim/collectors/internal/global"
	"github.com/heapsim/heapsim/collectors/internal/scavenge"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// New returns a collector for one run.
func New(settings Settings) vm.Collector { return &collector{settings: settings} }

type collector struct {
	settings Settings
	vm       *vm.VM
	nursery  *scavenge.Scavenger
	tenure   *global.Collector
}

func (c *collector) Start(v *vm.VM) (traits vm.Traits, err error) {
	if c.nursery, err = scavenge.New(v, c.settings.Nursery, c.settings.Tenure); err != nil {
		return traits, err
	}
	c.vm, c.tenure = v, c.nursery.Global()
	traits = c.nursery.Traits()
	traits.Policy, traits.MemorySpace = name, "Generational"
	traits.FullGrown = c.fullGrown
	return traits, nil
}

// fullGrown allows for one region, since the nursery grows by pairs of them.
func (c *collector) fullGrown() bool {
	usage := c.Usage()
	return usage.NurseryTotalBytes+usage.TenureTotalBytes+heap.RegionSize >= c.vm.MaxHeap()
}

func (c *collector) Allocate(r *vm.Request) bool { return c.nursery.Allocate(r) }

func (c *collector) AllocationFailed(r *vm.Request) (ok bool) {
	// Upstream's retry of a TLH always comes back empty, and the vm then asks for the object alone.
	retry := func() bool { return !r.TLH && c.allocateAnywhere(r) }
	c.vm.StartAllocationCycle(r, hooks.SubSpaceNew)
	c.nursery.Collect(func() { ok = retry() })
	c.vm.EndAllocationCycle(hooks.SubSpaceNew)
	return ok || !r.TLH && c.tenure.AllocationFailure(r, retry)
}

func (c *collector) allocateAnywhere(r *vm.Request) bool {
	return c.nursery.Allocate(r) || !c.nursery.Jammed() && c.tenure.Allocate(r, heap.Old)
}

func (c *collector) Collect(code hooks.GCCode) { c.tenure.Collect(code, 0, nil) }

func (c *collector) Usage() hooks.CommonData { return c.nursery.Usage() }

func (c *collector) Areas() []vm.Area { return append(c.tenure.Areas(), c.nursery.Areas()...) }
