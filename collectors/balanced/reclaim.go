package balanced

import (
	"github.com/heapsim/heapsim/collectors/internal/compact"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

// reclaimer sweeps and compacts regions that were marked in place.
type reclaimer struct{ gc *collector }

// sweepRegion frees the objects that lack the mark bit, clears it in the others, and lists the gaps.
// It fires no event and takes no time.
func (rc reclaimer) sweepRegion(r *region, markBit heap.Flags) {
	r.free.Clear()
	r.occupied = 0
	gapStart, scale := r.Start, rc.gc.heap.Scale()
	live := rc.gc.heap.Sweep(r.Range, markBit, markBit, func(kept heap.Range) {
		r.noteGap(heap.Range{Start: gapStart, End: kept.Start}, scale)
		gapStart = kept.End
	})
	r.noteGap(heap.Range{Start: gapStart, End: r.End}, scale)
	r.occupied += live.Bytes
	r.projectedLive = r.occupied
	r.unswept = false
}

// sweep sweeps the regions, and frees those that are left empty and those of dead arrays.
//
// Upstream: MM_ReclaimDelegate::performAtomicSweep.
func (rc reclaimer) sweep(regions []*region, markBit heap.Flags) {
	c := rc.gc
	c.hooks.SweepStart.Fire(hooks.SweepStart{})
	c.hooks.ReclaimSweepStart.Fire(hooks.ReclaimSweepStart{})
	freeBefore := c.regions.listedBytes()
	var live uint64
	for _, r := range regions {
		rc.sweepRegion(r, markBit)
		live += r.occupied
	}
	for _, r := range regions {
		if r.occupied == 0 {
			c.recycle(r)
		}
	}
	c.arrays.freeDead()

	c.vm.ParallelWork(sweepCost(&c.vm.Costs, c.regions.bytes(len(regions)), live), 0)
	c.hooks.SweepEnd.Fire(hooks.SweepEnd{})
	c.hooks.ReclaimSweepEnd.Fire(hooks.ReclaimSweepEnd{SweepStats: hooks.SweepStats{
		RegionsSwept: uint64(len(regions)), BytesFreed: exact.Excess(c.regions.listedBytes(), freeBefore),
	}})
}

// sweepAfterGlobalMark sweeps every region that the latest global mark covered, and learns from it
// how each age survives.
//
// Upstream: MM_ReclaimDelegate::runGlobalSweepBeforePGC.
func (rc reclaimer) sweepAfterGlobalMark() {
	c := rc.gc
	regions := c.regions.where(func(r *region) bool { return r.unswept })
	samples := c.survival.sampleBefore(&c.regions, regions, c.heap.Scale() > 1)
	rc.sweep(regions, globalMarkBit)
	for _, r := range regions {
		samples[r.age].survivedBytes += r.occupied // nothing, if it has been freed
	}
	c.survival.learn(samples)
}

// compact packs the objects of the regions into as few as it can without mixing ages. The regions
// must be swept, and in address order. It returns how many of them still hold objects.
//
// Upstream: MM_ReclaimDelegate::compactAndCorrectStats.
func (rc reclaimer) compact(regions []*region, cycle hooks.CycleType) (filled int) {
	c := rc.gc
	c.hooks.CompactStart.Fire(hooks.CompactStart{GCCount: c.events.cycles})
	c.hooks.ReclaimCompactStart.Fire(hooks.ReclaimCompactStart{})
	clearing := c.cards.flushLists(regions)
	var work compact.Work
	for _, group := range groupByAge(regions, len(c.survival)) {
		filled += rc.slide(group, &work)
	}

	onCards, cardCost := c.cards.clean(forPartial, anyRegion)
	if cycle == hooks.CycleGlobalCollect {
		rc.relistAll()
	} else {
		// The card lists have told what points into the regions, so only that needs listing again.
		for _, o := range onCards {
			c.cards.listReferences(o)
		}
		rc.relist(regions)
		c.globalMark.forget(regions, onCards)
	}

	c.vm.ParallelWork(work.Cost(&c.vm.Costs)+cardCost, 0)
	stats := hooks.CompactStats{MovedObjects: work.Moved.Objects, MovedBytes: work.Moved.Bytes}
	c.hooks.CompactEnd.Fire(hooks.CompactEnd{CompactStats: stats})
	c.hooks.ReclaimCompactEnd.Fire(hooks.ReclaimCompactEnd{CompactStats: stats, IRRSStats: clearing})
	c.hooks.GlobalGCCollectComplete.Fire(hooks.GlobalGCCollectComplete{})
	return filled
}

// slide moves the objects of one age toward the first of its regions, and frees those left empty. It
// counts the others.
//
// Upstream: MM_WriteOnceCompactor::planCompaction.
func (rc reclaimer) slide(group []*region, work *compact.Work) (filled int) {
	var occupied, projectedLive uint64
	for _, r := range group {
		occupied += r.occupied
		projectedLive += r.projectedLive
		r.occupied = 0
	}
	filling := 0
	place := func(_ heap.Ref, size uint64) heap.Address {
		if group[filling].vacant() < size {
			filling++
		}
		to := group[filling]
		a := to.Start + to.occupied
		to.occupied += size
		return a
	}
	for _, r := range group {
		work.Move(rc.gc.vm, r.Range, place)
	}
	for _, r := range group {
		if r.occupied == 0 {
			rc.gc.recycle(r)
			continue
		}
		filled++
		r.projectedLive = uint64(float64(r.occupied) * shareOf(projectedLive, occupied))
		r.defragmentTarget = false
		r.free.Clear()
		r.free.Insert(heap.Range{Start: r.Start + r.occupied, End: r.End})
	}
	return filled
}

// relistAll makes every card list anew.
func (rc reclaimer) relistAll() {
	all := rc.gc.regions.where(anyRegion)
	for _, r := range all {
		rc.gc.lists.reset(r)
	}
	rc.relist(all)
}

// relist makes the cards and the card lists true again for regions whose objects may have moved.
func (rc reclaimer) relist(regions []*region) {
	h, cards := rc.gc.heap, &rc.gc.cards
	for _, r := range regions {
		cards.table.Clear(r.Range)
		for o := range h.Objects(r.Range) {
			cards.listReferences(o)
		}
	}
}
