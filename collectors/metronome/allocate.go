package metronome

import (
	"github.com/heapsim/heapsim/collectors/internal/arraylet"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// Allocate grants cells for a thread's cache, an arraylet, or a run of regions.
func (c *collector) Allocate(r *vm.Request) bool {
	switch {
	case r.Cell != 0:
		class := c.space.classOf(r.Cell)
		refill := c.refillOf(r.Thread, class)
		cells, ok := c.allocateCells(class, refill.size)
		if ok {
			refill.took(cells.Size())
		}
		return ok && r.Grant(cells, 0)
	case r.Array:
		spine, ok := c.allocateArraylet(arraylet.Layout(r.Size, regionSize))
		return ok && r.Grant(spine, heap.Split)
	default:
		run, ok := c.allocateLarge(r.Size)
		return ok && r.Grant(run, 0)
	}
}

// allocateCells tests the trigger only when the class has used up a region.
func (c *collector) allocateCells(class int, want uint64) (heap.Range, bool) {
	k := &c.space.classes[class]
	if !k.open {
		c.checkTrigger()
		if !c.space.openRegion(class) {
			return heap.Range{}, false
		}
	}
	cells := c.space.takeCells(class, want)
	if !k.open {
		c.checkTrigger()
	}
	return cells, true
}

func (c *collector) allocateLarge(size uint64) (heap.Range, bool) {
	c.checkTrigger()
	n := exact.RoundUp(size, regionSize) / regionSize
	id, ok := c.space.take(n, large)
	return id.span(n), ok
}

// allocateArraylet returns the spine. The leaves need not be adjacent, and never test the trigger.
func (c *collector) allocateArraylet(parts arraylet.Parts) (spine heap.Range, ok bool) {
	s := &c.space
	if s.freeRegions() < parts.Leaves {
		return heap.Range{}, false
	}
	if parts.Spine > regionSize {
		spine, ok = c.allocateLarge(parts.Spine)
	} else {
		spine, ok = c.allocateCells(s.classOf(parts.Spine), parts.Spine)
	}
	// If the spine took a region that a leaf needed, it holds no object and the sweep frees it.
	if !ok || s.freeRegions() < parts.Leaves {
		return heap.Range{}, false
	}
	for range parts.Leaves {
		id, _ := s.take(1, leaf)
		s.regions[id].spine = spine.Start
	}
	return spine, true
}
