package balanced

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// allocator serves the program from one eden region at a time.
type allocator struct {
	gc      *collector
	current *region // nil until the first allocation after a pause
}

// allocationStep is a part of an allocation that needs at most one free region. It reports whether
// it succeeded. Only a large array has several steps, and it keeps the regions of those that did.
type allocationStep func() bool

// allocate grants a request if the budget and the free regions allow.
func (a *allocator) allocate(r *vm.Request) bool {
	return a.runSteps(r, func(step allocationStep) bool { return step() })
}

// allocateByCollecting goes on with a request that allocate has refused. It collects for each step
// that fails.
func (a *allocator) allocateByCollecting(r *vm.Request) bool {
	alreadyTried := true // the first step that is left is the one at which allocate stopped
	granted := a.runSteps(r, func(step allocationStep) bool {
		if !alreadyTried {
			done := step()
			if done {
				return true
			}
		}
		alreadyTried = false
		return a.collectAndRetry(r, step)
	})
	if !granted {
		a.gc.arrays.abandon(r)
	}
	return granted
}

// runSteps passes the request's remaining steps to run, until one fails.
func (a *allocator) runSteps(r *vm.Request, run func(allocationStep) bool) bool {
	arrays := &a.gc.arrays
	if !arrays.isLarge(r) {
		return run(func() bool { return a.allocateInEden(r, r.Size, 0) })
	}
	array := arrays.buildingFor(r)
	for arrays.regionsLacking(array) > 0 {
		extended := run(func() bool { return arrays.extend(array) })
		if !extended {
			return false
		}
	}
	arrays.reserveFraction(array)
	return run(func() bool { return a.allocateInEden(r, array.spineBytes, heap.Split) })
}

// allocateInEden grants a TLH, or size bytes, from the current eden region or from a new one.
//
// Upstream: MM_AllocationContextBalanced::internalReplenishActiveRegion.
func (a *allocator) allocateInEden(r *vm.Request, size uint64, flags heap.Flags) bool {
	if a.current != nil {
		granted := a.grant(r, size, flags)
		if granted {
			return true
		}
	}
	paid := a.gc.taxation.pay(a.gc.regions.size)
	if !paid {
		return false
	}
	next := a.gc.takeRegion(0)
	if next == nil {
		return false
	}
	a.current = next
	return a.grant(r, size, flags)
}

// grant serves the request from the current eden region, if that has room.
func (a *allocator) grant(r *vm.Request, size uint64, flags heap.Flags) bool {
	var memory heap.Range
	var found bool
	if r.TLH {
		memory, found = a.current.free.AllocateUpTo(max(r.TLHSize(), minFreeEntryBytes))
	} else {
		memory.Start, found = a.current.free.Allocate(size)
		memory.End = memory.Start + size
	}
	if !found {
		return false
	}
	a.current.occupied += memory.Size()
	r.Placement = hooks.PlacedTenure
	return r.Grant(memory, flags)
}

// collectAndRetry makes room for a step that has failed. It tries the taxation point if that is
// due, then a global collection, and then an aggressive one.
//
// Upstream: MM_MemorySubSpaceTarok::replenishAllocationContextFailed.
func (a *allocator) collectAndRetry(r *vm.Request, step allocationStep) bool {
	c := a.gc
	if c.taxation.due() {
		c.taxation.runPoint(r)
		done := step()
		if done {
			return true
		}
	}
	return c.vm.AllocationCycle(r, hooks.SubSpaceOld, func() bool {
		c.sizer.pauseShare.Begin(c.vm.Now())
		defer func() { c.sizer.pauseShare.Finish(c.vm.Now()) }()
		for _, code := range []hooks.GCCode{hooks.GCDefault, hooks.GCAggressive} {
			collectGlobally(c, code, r)
			done := step()
			if done {
				return true
			}
		}
		return false
	})
}

// regionsNeeded is how many free regions a waiting request may still take. A nil one needs none.
func (a *allocator) regionsNeeded(r *vm.Request) int {
	arrays := &a.gc.arrays
	switch {
	case r == nil:
		return 0
	case arrays.isLarge(r):
		return 1 + arrays.regionsLacking(arrays.buildingFor(r))
	}
	return 1
}

// flush takes the threads' TLHs and the current region away, so that whatever is allocated after
// this pause lies in regions that the pause has not seen.
func (a *allocator) flush() {
	a.gc.vm.FlushCaches()
	a.current = nil
}
