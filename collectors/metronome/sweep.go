package metronome

import (
	"slices"
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

const (
	// sweepSlack must be left of a beat for it to sweep another small region.
	// Upstream: MM_SweepSchemeRealtime::resetSweepSmallRegionCount.
	sweepSlack = 50 * time.Microsecond
	// coalesceSlack must be left of a beat for it to join the free regions.
	// Upstream: MM_SweepSchemeRealtime::resetCoalesceFreeRegionCount.
	coalesceSlack = 100 * time.Microsecond
)

// unsweptRegions is the regions that were in use when a sweep began, in address order.
type unsweptRegions struct {
	leaves, large []regionID
	small         [][]regionID // by class
}

// sweep frees what is unmarked, and sets the next trigger.
//
// Upstream: MM_SweepSchemeSegregated::sweep.
func (cy *cycle) sweep() {
	c := cy.gc
	c.hooks.SweepStart.Fire(hooks.SweepStart{})
	unswept := cy.startSweep()

	// Leaves come first, while their spines still have their marks.
	perRegion := regionCost(&c.vm.Costs, c.space.regionSize)
	for _, id := range unswept.leaves {
		c.space.sweepLeaf(c.heap, id)
		c.quantum.pay(perRegion, 0)
	}
	for _, id := range unswept.large {
		c.space.sweepLarge(c.heap, id)
		c.quantum.pay(perRegion, 0)
	}
	cy.sweepClasses(unswept.small)
	c.quantum.yieldUnlessLeft(coalesceSlack)
	c.space.coalesce()

	c.trigger.setNext()
	c.hooks.SweepEnd.Fire(hooks.SweepEnd{})
}

// startSweep takes the regions and the caches away from the threads, whose new objects are unmarked
// from now on. That cannot be interrupted, so it waits for a fresh beat.
//
// Upstream: MM_SweepSchemeRealtime::preSweep.
func (cy *cycle) startSweep() *unsweptRegions {
	c := cy.gc
	c.quantum.yieldUnlessLeft(c.scheduler.pacing.beat)
	unswept := c.space.withdraw()
	cy.phase = sweeping
	c.vm.FlushCaches()
	c.vm.SetColour(0)
	c.quantum.pay(c.vm.Costs.SweepFixed, c.vm.Costs.SweepFixed)
	return unswept
}

// sweepClasses keeps the size classes abreast, so that each soon has regions to allocate from.
//
// Upstream: MM_SweepSchemeSegregated::incrementalSweepSmall.
func (cy *cycle) sweepClasses(unswept [][]regionID) {
	var total, swept int64
	sweptOfClass := make([]int64, len(unswept))
	for _, ids := range unswept {
		total += int64(len(ids))
	}
	// A class is swept while it is no further through its regions than the whole sweep is.
	hasTurn := func(class int) bool {
		done, all := sweptOfClass[class], int64(len(unswept[class]))
		return done < all && done*total <= swept*all
	}
	for swept < total {
		for class, ids := range unswept {
			for hasTurn(class) {
				cy.sweepSmallAndPay(class, ids[sweptOfClass[class]])
				sweptOfClass[class]++
				swept++
			}
		}
	}
}

func (cy *cycle) sweepSmallAndPay(class int, id regionID) {
	c := cy.gc
	liveBytes := c.space.sweepSmall(c.heap, id, c.holes.minBytes)
	cells := c.space.classes[class].cellsPerRegion * c.space.classes[class].weight
	c.quantum.pay(smallRegionCost(&c.vm.Costs, c.space.regionSize, liveBytes, cells), 0)
	c.quantum.yieldUnlessLeft(sweepSlack)
}

// withdraw takes every region that is in use away from the allocator, until it has been swept.
//
// Upstream: MM_RegionPoolSegregated::moveInUseToSweep.
func (s *space) withdraw() *unsweptRegions {
	unswept := unsweptRegions{small: make([][]regionID, len(s.classes))}
	for i := range s.classes {
		s.classes[i].hasCurrent = false
		clear(s.classes[i].available[:])
	}
	for i := range s.regions {
		r, id := &s.regions[i], regionID(i)
		switch r.use {
		case leaf:
			unswept.leaves = append(unswept.leaves, id)
		case large:
			unswept.large = append(unswept.large, id)
		case small:
			unswept.small[r.class] = append(unswept.small[r.class], id)
		case unused, continued:
			continue
		}
		r.unswept = true
	}
	return &unswept
}

// sweepLeaf frees a leaf unless its spine is marked.
//
// Upstream: MM_SweepSchemeSegregated::sweepArrayletRegion.
func (s *space) sweepLeaf(h *heap.Heap, id regionID) {
	r := &s.regions[id]
	r.unswept = false
	for spine := range h.Objects(heap.Range{Start: r.spine, End: r.spine + 1}) {
		if h.Is(spine, heap.Marked) {
			return
		}
	}
	s.release(id)
}

// sweepLarge frees a run of regions unless its object is marked.
//
// Upstream: MM_SweepSchemeSegregated::sweepLargeRegion.
func (s *space) sweepLarge(h *heap.Heap, id regionID) {
	s.regions[id].unswept = false
	live := h.Sweep(s.span(id, 1), heap.Marked, heap.Marked, nil)
	if live.Objects == 0 {
		s.release(id)
	}
}

// sweepSmall lists a region's holes of at least minHoleBytes, or frees it if nothing in it is marked.
//
// Upstream: MM_SweepSchemeSegregated::sweepSmallRegion.
func (s *space) sweepSmall(h *heap.Heap, id regionID, minHoleBytes uint64) (liveBytes uint64) {
	r := &s.regions[id]
	class := &s.classes[r.class]
	s.inUse += r.freeBytes() // the old holes are forgotten
	r.holes = r.holes[:0]
	r.unswept = false

	var holeStart uint64
	endHole := func(end uint64) {
		if end-holeStart >= max(minHoleBytes*class.weight, class.cellSize) {
			r.holes = append(r.holes, hole{uint32(holeStart), uint32(end)})
		}
	}
	live := h.Sweep(s.span(id, 1), heap.Marked, heap.Marked, func(kept heap.Range) {
		endHole(kept.Start - s.start(id))
		holeStart = exact.RoundUp(kept.End-s.start(id), class.cellSize)
	})
	if live.Objects == 0 {
		s.release(id)
		return 0
	}
	endHole(class.cellBytesPerRegion())
	if len(r.holes) > 0 {
		slices.Reverse(r.holes)
		s.inUse -= r.freeBytes()
		class.makeAvailable(id, live.Objects)
	}
	return live.Bytes
}
