package balanced

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

func (c *collector) Allocate(r *vm.Request) bool {
	return c.allocate(r, func(step func() bool) bool { return step() })
}

func (c *collector) AllocationFailed(r *vm.Request) bool {
	// The first step that is left has just failed. Later ones have not been tried.
	failed := true
	ok := c.allocate(r, func(step func() bool) bool {
		if !failed && step() {
			return true
		}
		failed = false
		return c.collectFor(r, step)
	})
	if !ok {
		c.abandonArray(r)
	}
	return ok
}

// allocate grants a request in steps that each need at most one region, and runs each through try.
// Only a large array has more than one, and keeps what it has got when one fails.
func (c *collector) allocate(r *vm.Request, try func(step func() bool) bool) bool {
	if r.TLH || !c.isLarge(r.Size) {
		return try(func() bool { return c.allocateInEden(r, r.Size, 0) })
	}
	a := c.arrayFor(r)
	for c.regionsLacking(a) > 0 {
		if !try(func() bool { return c.regionsLacking(a) == 0 || c.extend(a) }) {
			return false
		}
	}
	c.arrays.reserveFraction(a)
	return try(func() bool { return c.allocateInEden(r, a.spine, heap.Split) })
}

// allocateInEden grants a TLH, or size bytes, from the present eden region or from the next.
func (c *collector) allocateInEden(r *vm.Request, size uint64, flags heap.Flags) bool {
	if c.eden != nil && c.grant(r, size, flags) {
		return true
	}
	if !c.tax.pay(c.regions.size) {
		return false
	}
	next := c.takeRegion(0)
	if next == nil {
		return false
	}
	c.eden = next
	return c.grant(r, size, flags)
}

func (c *collector) grant(r *vm.Request, size uint64, flags heap.Flags) (ok bool) {
	var memory heap.Range
	if r.TLH {
		memory, ok = c.eden.free.AllocateUpTo(max(r.TLHSize(), minFreeEntry))
	} else if memory.Start, ok = c.eden.free.Allocate(size); ok {
		memory.End = memory.Start + size
	}
	if !ok {
		return false
	}
	c.eden.occupied += memory.Size()
	r.Placement = hooks.PlacedTenure
	return r.Grant(memory, flags)
}

// collectFor makes room for a step that has failed: by the taxation point if that is due, and
// failing that by global collections.
func (c *collector) collectFor(r *vm.Request, step func() bool) bool {
	if c.tax.remaining == 0 {
		c.taxationPoint(r)
		if step() {
			return true
		}
	}
	return c.vm.AllocationCycle(r, hooks.SubSpaceOld, func() bool {
		c.heapSizing.share.Begin(c.vm.Now())
		defer func() { c.heapSizing.share.Finish(c.vm.Now()) }()
		for _, code := range []hooks.GCCode{hooks.GCDefault, hooks.GCAggressive} {
			c.collectGlobally(code, r)
			if step() {
				return true
			}
		}
		return false
	})
}

// regionsNeeded is how many free regions a waiting request may still take. Nil needs none.
func (c *collector) regionsNeeded(r *vm.Request) int {
	switch {
	case r == nil:
		return 0
	case r.TLH || !c.isLarge(r.Size):
		return 1
	}
	return 1 + c.regionsLacking(c.arrayFor(r))
}

// flush takes the threads' TLHs and the eden region away, so that whatever is allocated after this
// pause lies in regions that the pause has not seen.
func (c *collector) flush() {
	c.vm.FlushCaches()
	c.eden = nil
}
