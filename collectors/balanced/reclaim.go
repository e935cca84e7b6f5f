package balanced

import (
	"slices"

	"github.com/heapsim/heapsim/collectors/internal/compact"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

// sweepRegion frees the objects that lack the mark, takes it off the others, and lists the gaps.
func (c *collector) sweepRegion(r *region, mark heap.Flags) {
	r.free.Clear()
	gapStart := r.Start
	live := c.heap.Sweep(r.Range, mark, mark, func(kept heap.Range) {
		r.free.Insert(heap.Range{Start: gapStart, End: kept.Start})
		gapStart = kept.End
	})
	r.free.Insert(heap.Range{Start: gapStart, End: r.End})
	r.occupied, r.projected, r.unswept = live.Bytes, live.Bytes, false
}

// sweep sweeps the regions, and frees those that are left empty and those of dead arrays.
func (c *collector) sweep(regions []*region, mark heap.Flags) {
	c.hooks.SweepStart.Fire(hooks.SweepStart{})
	c.hooks.ReclaimSweepStart.Fire(hooks.ReclaimSweepStart{})
	costs, before := &c.vm.Costs, c.regions.freeBytes()
	var live uint64
	for _, r := range regions {
		c.sweepRegion(r, mark)
		live += r.occupied
	}
	for _, r := range regions {
		if r.occupied == 0 {
			c.recycle(r)
		}
	}
	c.freeDeadArrays()
	c.vm.ParallelWork(costs.SweepFixed+costs.SweepHeapMiB.PerMiB(c.regions.bytes(len(regions)))+costs.SweepLiveMiB.PerMiB(live), 0)
	c.hooks.SweepEnd.Fire(hooks.SweepEnd{})
	c.hooks.ReclaimSweepEnd.Fire(hooks.ReclaimSweepEnd{
		SweepStats: hooks.SweepStats{RegionsSwept: uint64(len(regions)), BytesFreed: exact.Excess(c.regions.freeBytes(), before)},
	})
}

// sweepGlobally sweeps every region that the latest global mark covered.
func (c *collector) sweepGlobally() {
	regions := c.regions.where(func(r *region) bool { return r.unswept })
	samples := c.sampleBefore(regions)
	c.sweep(regions, globalMark)
	for _, r := range regions {
		samples[r.age].after += r.occupied // nothing, if it has been freed
	}
	c.survival.learn(samples)
}

// compact packs the objects of the regions, which are swept and in address order, into as few as it
// can without mixing ages. In a partial collection the card lists tell what points at them. A global
// one has no need of the lists, and makes them all anew.
func (c *collector) compact(regions []*region, global bool) {
	v := c.vm
	c.hooks.CompactStart.Fire(hooks.CompactStart{GCCount: c.cycles})
	c.hooks.ReclaimCompactStart.Fire(hooks.ReclaimCompactStart{})
	cleared := c.flushLists(regions)
	groups := make([][]*region, len(c.survival))
	for _, r := range regions {
		groups[r.age] = append(groups[r.age], r)
	}
	var work compact.Work
	for _, group := range groups {
		c.pack(group, &work)
	}
	carded, cardCost := c.cleanCards(forPartial, func(*region) bool { return true })
	if global {
		carded, regions = nil, slices.Collect(c.regions.withObjects())
		for _, r := range regions {
			c.lists.reset(r)
		}
	}
	for _, o := range carded {
		c.listReferences(o)
	}
	for _, r := range regions {
		c.relist(r)
	}
	v.ParallelWork(work.Cost(&v.Costs)+cardCost, 0)
	stats := hooks.CompactStats{MovedObjects: work.Moved.Objects, MovedBytes: work.Moved.Bytes}
	c.hooks.CompactEnd.Fire(hooks.CompactEnd{CompactStats: stats})
	c.hooks.ReclaimCompactEnd.Fire(hooks.ReclaimCompactEnd{CompactStats: stats, IRRSStats: cleared})
	c.hooks.GlobalGCCollectComplete.Fire(hooks.GlobalGCCollectComplete{})
}

// pack slides the objects of one age toward the first of its regions, and frees those left empty.
func (c *collector) pack(group []*region, work *compact.Work) {
	var occupied, projected uint64
	for _, r := range group {
		occupied, projected = occupied+r.occupied, projected+r.projected
		r.occupied = 0
	}
	filling := 0
	for _, r := range group {
		work.Move(c.vm, r.Range, func(_ heap.Ref, size uint64) heap.Address {
			if group[filling].vacant() < size {
				filling++
			}
			to := group[filling]
			to.occupied += size
			return to.Start + to.occupied - size
		})
	}
	for _, r := range group {
		if r.occupied == 0 {
			c.recycle(r)
			continue
		}
		r.projected, r.target = uint64(float64(r.occupied)*ratio(projected, occupied)), false
		r.free.Clear()
		r.free.Insert(heap.Range{Start: r.Start + r.occupied, End: r.End})
	}
}

// relist makes the cards and the card lists true again for a region whose objects may have moved.
func (c *collector) relist(r *region) {
	c.cards.Clear(r.Range)
	for o := range c.heap.Objects(r.Range) {
		c.listReferences(o)
		if c.heap.Is(o, globalMark) {
			c.flagCard(c.heap.Address(o), forMark)
		}
	}
}
