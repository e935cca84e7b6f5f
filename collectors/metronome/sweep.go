package metronome

import (
	"slices"
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// The time that must be left of a quantum for it to sweep more small regions, or to coalesce.
const (
	sweepSlack    = 50 * time.Microsecond
	coalesceSlack = 100 * time.Microsecond
)

// unswept is the regions that were in use when a sweep began, in address order.
type unswept struct {
	leaves, large []regionID
	small         [classCount][]regionID
}

func (c *collector) sweep() {
	v := c.vm
	c.hooks.SweepStart.Fire(hooks.SweepStart{})
	c.yieldWithin(c.pacing.beat) // what follows cannot be interrupted, so it gets a fresh quantum
	work := c.space.withdraw()
	c.cycle.phase = sweeping
	v.FlushCaches()
	v.SetColour(0)
	c.pay(v.Costs.SweepFixed, v.Costs.SweepFixed)

	// Leaves come first, while their spines still have their marks.
	for _, id := range work.leaves {
		c.sweepLeaf(id)
		c.pay(v.Costs.SweepHeapMiB.PerMiB(regionSize), 0)
	}
	for _, id := range work.large {
		c.sweepLarge(id)
		c.pay(v.Costs.SweepHeapMiB.PerMiB(regionSize), 0)
	}
	c.sweepClasses(&work.small)
	c.yieldWithin(coalesceSlack)
	c.space.coalesce()

	level, why := c.trigger.next(c.space.inUse)
	c.trigger.current = level
	v.Explain(why)
	c.hooks.SweepEnd.Fire(hooks.SweepEnd{})
}

// withdraw takes every region that is in use away from the allocator, until it has been swept.
func (s *space) withdraw() *unswept {
	var work unswept
	for i := range s.classes {
		s.classes[i] = sizeClass{cell: s.classes[i].cell}
	}
	for i := range s.regions {
		g, id := &s.regions[i], regionID(i)
		switch g.use {
		case leaf:
			work.leaves = append(work.leaves, id)
		case large:
			work.large = append(work.large, id)
		case small:
			work.small[g.class] = append(work.small[g.class], id)
		case unused, continued:
			continue
		}
		g.unswept = true
	}
	return &work
}

func (c *collector) sweepLeaf(id regionID) {
	g := &c.space.regions[id]
	g.unswept = false
	for spine := range c.heap.Objects(heap.Range{Start: g.spine, End: g.spine + 1}) {
		if c.heap.Is(spine, heap.Marked) {
			return
		}
	}
	c.space.release(id)
}

func (c *collector) sweepLarge(id regionID) {
	c.space.regions[id].unswept = false
	if c.heap.Sweep(id.span(1), heap.Marked, heap.Marked, nil).Objects == 0 {
		c.space.release(id)
	}
}

// sweepClasses keeps the size classes abreast, so that each soon has regions to allocate from.
func (c *collector) sweepClasses(work *[classCount][]regionID) {
	costs := &c.vm.Costs
	var done [classCount]int
	total := 0
	for _, ids := range work {
		total += len(ids)
	}
	for swept := 0; swept < total; {
		for class := range work {
			ids := work[class]
			// A class goes on while it is no further through its regions than the whole sweep is.
			for ; done[class] < len(ids) && int64(done[class])*int64(total) <= int64(swept)*int64(len(ids)); swept++ {
				c.sweepSmall(ids[done[class]])
				done[class]++
				cells := c.space.classes[class].cells()
				c.pay(costs.SweepCell.Times(cells)+(costs.SweepHeapMiB+costs.MarkHeapMiB).PerMiB(regionSize), 0)
				c.yieldWithin(sweepSlack)
			}
		}
	}
}

// sweepSmall lists a region's holes afresh, or frees the region if nothing in it is marked.
func (c *collector) sweepSmall(id regionID) {
	s := &c.space
	g := &s.regions[id]
	k := &s.classes[g.class]
	s.inUse += g.freeBytes()
	g.unswept, g.holes = false, g.holes[:0]
	var from uint64
	freeUpTo := func(end uint64) {
		if end-from >= max(c.holes.least, k.cell) {
			g.holes = append(g.holes, hole{uint32(from), uint32(end)})
		}
	}
	live := c.heap.Sweep(id.span(1), heap.Marked, heap.Marked, func(kept heap.Range) {
		freeUpTo(kept.Start - id.start())
		from = exact.RoundUp(kept.End-id.start(), k.cell)
	})
	if live.Objects == 0 {
		s.release(id)
		return
	}
	freeUpTo(k.cells() * k.cell)
	if len(g.holes) > 0 {
		slices.Reverse(g.holes)
		s.inUse -= g.freeBytes()
		k.offer(id, live.Objects)
	}
}

// firstLeastHole is the smallest hole, in bytes, that the first sweep lists.
const firstLeastHole = 64

// holePolicy sets the smallest hole that a sweep lists. A hole costs a slow allocation to fill, so
// small ones are worth having only when memory is scarce.
type holePolicy struct {
	least       uint64  // bytes
	averageFree float32 // percent of the heap, after a cycle
}

// afterCycle doubles the smallest hole for each tenth of the heap that is usually free. Within a
// point of a whole tenth it stays as it is, so that it does not flap.
func (p holePolicy) afterCycle(free, size uint64) (holePolicy, vm.Decision) {
	const history = 0.8
	p.averageFree = exact.Average32(p.averageFree, float32(100*float64(free)/float64(size)), history)
	percent := uint64(p.averageFree)
	if digit := percent % 10; digit >= 1 && digit < 9 {
		p.least = max(uint64(2)<<(percent/10), heap.MinObjectSize)
	}
	return p, vm.Decide("smallest hole", "resize",
		"On average cycles leave {free} of the heap free, so the next sweep passes over holes of less than {least}.",
		vm.Percent("free", p.averageFree), vm.Bytes("least", p.least))
}
