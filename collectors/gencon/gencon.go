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

func (c *collector) Start(v *vm.VM) (vm.Traits, error) {
	nursery, err := scavenge.New(v, c.settings.Nursery, c.settings.Tenure)
	if err != nil {
		return vm.Traits{}, err
	}
	c.vm = v
	c.nursery = nursery
	c.tenure = nursery.Global()
	traits := nursery.Traits()
	traits.Policy = name
	traits.MemorySpace = "Generational"
	traits.FullGrown = c.fullGrown
	return traits, nil
}

// fullGrown allows for one region, since the nursery grows by pairs of them. The nursery grows only
// after a scavenge, so a heap whose tenure is at its limit can be held below -Xmx for good.
func (c *collector) fullGrown() bool {
	usage := c.Usage()
	return c.tenure.Room() == 0 || usage.NurseryTotalBytes+usage.TenureTotalBytes+heap.RegionSize >= c.vm.MaxHeap()
}

func (c *collector) Allocate(r *vm.Request) bool {
	if r.Tenured {
		return c.allocateTenured(r)
	}
	return c.nursery.Allocate(r)
}

// AllocationFailed scavenges. For an object that still does not fit, it then collects globally.
//
// Upstream: MM_MemorySubSpaceSemiSpace::allocationRequestFailed.
// Upstream: MM_MemorySubSpaceGenerational::allocationRequestFailed.
func (c *collector) AllocationFailed(r *vm.Request) bool {
	if r.Tenured {
		return c.tenuredAllocationFailed(r)
	}
	granted := false
	c.vm.StartAllocationCycle(r, hooks.SubSpaceNew)
	c.nursery.Collect(func() { granted = c.retry(r) })
	c.vm.EndAllocationCycle(hooks.SubSpaceNew)
	if granted || r.TLH {
		return granted
	}
	return c.tenure.AllocationFailure(r, func() bool { return c.retry(r) })
}

// retry tries the nursery and then tenure, after a collection.
func (c *collector) retry(r *vm.Request) bool {
	if r.TLH {
		return false // as upstream's retry of a TLH always does; the vm then asks for the object alone
	}
	granted := c.nursery.Allocate(r)
	if granted {
		return true
	}
	return c.allocateTenured(r)
}

func (c *collector) Collect(code hooks.GCCode) { c.tenure.Collect(code, 0, nil) }

func (c *collector) Usage() hooks.CommonData { return c.nursery.Usage() }

func (c *collector) Areas() []vm.Area { return append(c.tenure.Areas(), c.nursery.Areas()...) }
