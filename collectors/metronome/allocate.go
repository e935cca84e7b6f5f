package metronome

import (
	"github.com/heapsim/heapsim/collectors/internal/arraylet"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// allocator serves the requests that the threads' caches cannot.
type allocator struct {
	gc      *collector
	refills map[*vm.Thread]threadRefills
}

// allocate grants a request if the heap has room for it.
func (a *allocator) allocate(r *vm.Request) bool {
	var memory heap.Range
	var found bool
	var flags heap.Flags
	switch {
	case r.Cell != 0:
		memory, found = a.refillCache(r.Thread, r.Cell)
	case r.Array:
		memory, found = a.allocateArraylet(a.gc.split(r.Size))
		flags = heap.Split
	default:
		memory, found = a.allocateLarge(r.Size)
	}
	if !found {
		return false
	}
	return r.Grant(memory, flags)
}

// refillCache takes cells of one size for a thread's cache.
func (a *allocator) refillCache(t *vm.Thread, cellSize uint64) (heap.Range, bool) {
	class := a.gc.space.classOf(cellSize)
	refill := a.refillOf(t, class)
	cells, found := a.allocateCells(class, refill.size)
	if found {
		refill.took(cells.Size())
	}
	return cells, found
}

// allocateCells takes up to wanted bytes of one class. It tests the trigger only when the class has
// no region to allocate from.
//
// Upstream: MM_AllocationContextSegregated::preAllocateSmall and
// MM_AllocationContextRealtime::signalSmallRegionDepleted.
func (a *allocator) allocateCells(class int, wanted uint64) (heap.Range, bool) {
	space := &a.gc.space
	sizeClass := &space.classes[class]
	if !sizeClass.hasCurrent {
		a.gc.trigger.check()
		space.openRegion(class)
	}
	if !sizeClass.hasCurrent {
		return heap.Range{}, false
	}
	cells := space.takeCells(class, wanted)
	if !sizeClass.hasCurrent {
		a.gc.trigger.check()
	}
	return cells, true
}

// allocateLarge takes a run of adjacent regions.
//
// Upstream: MM_AllocationContextRealtime::allocateLarge.
func (a *allocator) allocateLarge(size uint64) (heap.Range, bool) {
	a.gc.trigger.check()
	regions := exact.RoundUp(size, a.gc.space.regionSize) / a.gc.space.regionSize
	first, found := a.gc.space.take(regions, large)
	return a.gc.space.span(first, regions), found
}

// allocateArraylet returns the spine. The leaves need not be adjacent, and never test the trigger.
//
// Upstream: MM_AllocationContextSegregated::allocateArraylet.
func (a *allocator) allocateArraylet(parts arraylet.Parts) (spine heap.Range, found bool) {
	space := &a.gc.space
	if space.freeRegions() < parts.Leaves {
		return heap.Range{}, false
	}
	if parts.Spine > a.gc.space.regionSize {
		spine, found = a.allocateLarge(parts.Spine)
	} else {
		spine, found = a.allocateCells(space.classOf(parts.Spine), parts.Spine)
	}
	// If the spine took a region that a leaf needed, it holds no object and the sweep frees it.
	if !found || space.freeRegions() < parts.Leaves {
		return heap.Range{}, false
	}
	for range parts.Leaves {
		id, _ := space.take(1, leaf)
		space.regions[id].spine = spine.Start
	}
	return spine, true
}

// allocateByCollecting asks for up to three collections. The first finishes any cycle under way, the
// second takes a fresh snapshot, and the third also clears soft references.
//
// Upstream: MM_MemorySubSpaceMetronome::allocateMixedObjectOrArraylet.
func (a *allocator) allocateByCollecting(r *vm.Request) bool {
	c := a.gc
	for i, code := range [...]hooks.GCCode{hooks.GCDefault, hooks.GCDefault, hooks.GCAggressive} {
		c.vm.Explain(explainExhaustion(i+1, c.settings.SynchronousOnExhaustion, r.Size, c.space.free()))
		c.scheduler.demandQuantum(code, hooks.MetronomeOutOfMemory, r.Size)
		granted := a.allocate(r)
		if granted {
			return true
		}
	}
	c.vm.Explain(vm.Decide(exhaustionTopic, "out of memory",
		"Three tries made no room for {size}. There is {free} free, but objects never move, "+
			"and a free cell serves only its own size class.",
		vm.Bytes("size", r.Size), vm.Bytes("free", c.space.free())))
	return false
}

const exhaustionTopic = "exhaustion"

// explainExhaustion explains an attempt, counted from 1, to make room for an allocation.
func explainExhaustion(attempt int, synchronous bool, size, free uint64) vm.Decision {
	decide := func(outcome, rule string) vm.Decision {
		return vm.Decide(exhaustionTopic, outcome, "Nothing in the {free} free can hold {size}, "+rule,
			vm.Bytes("size", size), vm.Bytes("free", free), vm.Count("attempt", attempt))
	}
	switch {
	case !synchronous:
		return decide("quantum",
			"and synchronous collection is off, so one ordinary quantum runs at once (try {attempt} of 3).")
	case attempt == 1:
		return decide("synchronous", "so the application stops until a cycle has finished.")
	case attempt == 2:
		return decide("synchronous",
			"even after a cycle, so another runs in one pause, to find what died since that one began.")
	}
	return decide("aggressive", "even after two cycles, so a last one also clears soft references.")
}
