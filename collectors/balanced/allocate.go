package balanced

import (
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// allocator serves the program from the eden regions that it has taken since the last pause.
type allocator struct {
	gc      *collector
	current *region // nil until the first allocation after a pause
	// unfilled is the regions that an object did not fit in, and that have room for smaller ones.
	unfilled []*region
}

// freeBytes is the memory that the program can allocate in: the free regions, and the rest of the
// allocator's own. The gaps in other regions do not count.
//
// Upstream: MM_AllocationContextBalanced::getFreeMemorySize.
func (a *allocator) freeBytes() uint64 {
	free := a.gc.regions.freeRegionBytes()
	if a.current != nil {
		free += a.current.free.Free()
	}
	for _, r := range a.unfilled {
		free += r.free.Free()
	}
	return free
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

// allocateInEden grants a TLH, or size bytes, from one of the allocator's regions or from a new one.
//
// Upstream: MM_AllocationContextBalanced::internalReplenishActiveRegion.
func (a *allocator) allocateInEden(r *vm.Request, size uint64, flags heap.Flags) bool {
	if own := a.regionWithRoom(r, size); own != nil {
		return a.grant(own, r, size, flags)
	}
	paid := a.gc.taxation.pay(a.gc.regions.size)
	if !paid {
		return false
	}
	next := a.gc.takeRegion(0)
	if next == nil {
		return false
	}
	next.eden = true
	a.setAsideCurrent()
	a.current = next
	return a.grant(next, r, size, flags)
}

// regionWithRoom is the current region, or else the newest unfilled one, that can serve the request.
// It is nil if none can.
//
// Upstream: MM_AllocationContextBalanced::lockedAllocateObject and
// MM_AllocationContextBalanced::lockedAllocateTLH.
func (a *allocator) regionWithRoom(r *vm.Request, size uint64) *region {
	if r.TLH {
		size = minFreeEntryBytes
	}
	// An eden region's free memory is all in one piece.
	if a.current != nil && a.current.free.Free() >= size {
		return a.current
	}
	for _, each := range slices.Backward(a.unfilled) {
		if each.free.Free() >= size {
			return each
		}
	}
	return nil
}

// setAsideCurrent keeps what is left of the current region for later, and forgets the full regions.
func (a *allocator) setAsideCurrent() {
	if a.current != nil {
		a.unfilled = append(a.unfilled, a.current)
	}
	a.unfilled = slices.DeleteFunc(a.unfilled, func(r *region) bool { return r.free.Free() == 0 })
}

// grant serves the request from an eden region, if that has room.
func (a *allocator) grant(from *region, r *vm.Request, size uint64, flags heap.Flags) bool {
	var memory heap.Range
	var found bool
	if r.TLH {
		memory, found = from.free.AllocateUpTo(max(r.TLHSize(), minFreeEntryBytes))
	} else {
		memory.Start, found = from.free.Allocate(size)
		memory.End = memory.Start + size
	}
	if !found {
		return false
	}
	from.occupied += memory.Size()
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

// flush takes the threads' TLHs and the allocator's regions away, so that whatever is allocated after
// this pause lies in regions that the pause has not seen.
func (a *allocator) flush() {
	a.gc.vm.FlushCaches()
	a.current = nil
	a.unfilled = nil
}
