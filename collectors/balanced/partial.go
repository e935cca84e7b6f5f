package balanced

import (
	"cmp"
	"slices"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// plan is what one partial collection is going to do.
type plan struct {
	set []*region
	// copying is false if every region is marked in place, for the reason given.
	copying bool
	reason  hooks.MarkCompactReason
	inPlace int // regions
	// sliding says that goal bytes of targets are compacted afterwards, and not copied with the set.
	sliding bool
	goal    uint64
}

// collectPartially runs one partial collection. The request is the allocation that waits.
func (c *collector) collectPartially(r *vm.Request) {
	const cycle = hooks.CyclePartial
	h := &c.history
	c.startCycle(cycle)
	c.startIncrement(cycle, hooks.GCDefault, 0)
	c.notePinned()
	if h.justMarked {
		start := c.vm.Now()
		c.sweepGlobally()
		h.phaseWork += c.vm.Now() - start
	}
	oldRegions := len(c.regions.where(func(r *region) bool { return !r.isEden() }))
	p := c.planPartial()
	h.copying = p.copying
	h.partialStarted(c.vm.Now())

	kept, packets := c.traceSet(p)
	c.reclaimInPlace(p, kept)
	if len(kept) > 0 || h.justMarked {
		c.repack()
	}

	c.reviewPartial(len(slices.Collect(c.regions.withObjects())) - oldRegions)
	c.hooks.VLHGCGarbageCollectCompleted.Fire(hooks.VLHGCGarbageCollectCompleted{})
	c.resize(cycle, hooks.GCDefault, r)
	h.justMarked = false
	c.ageRegions()
	c.endCycle(cycle, packets)
	c.vm.RestartCaches()
}

func (c *collector) planPartial() (p plan) {
	var decision vm.Decision
	p.copying, p.reason, decision = chooseMethod(c.settings.MarkCompactOnly, c.history.calibrated(), c.regions.freeCount())
	c.vm.Explain(decision)
	set := c.selectByAge(p.copying)
	p.goal = c.defragmentGoal()
	p.sliding, decision = chooseSliding(c.survival.expected(set.regions), p.goal, c.regions.freeBytes())
	c.vm.Explain(decision)
	if !p.sliding {
		set.defragments = set.add(c.bestTargets(p.goal, p.copying))
	}
	slices.SortFunc(set.regions, byAddress)
	c.vm.Explain(set.decision())
	p.set, p.inPlace = set.regions, c.keepInPlace(set, p.copying)
	return p
}

func byAddress(a, b *region) int { return cmp.Compare(a.Start, b.Start) }

// traceSet finds the survivors of the collection set, frees the regions that they have all left,
// and unloads classes. It returns the other regions of the set.
func (c *collector) traceSet(p plan) (kept []*region, packets hooks.WorkPacketStats) {
	v, samples := c.vm, c.sampleBefore(p.set)
	for r := range c.regions.withObjects() {
		r.projected = c.survival.projectedLive(r)
	}
	stats := hooks.CopyForwardStats{MarkedRegions: uint64(p.inPlace)}
	for _, r := range p.set {
		if r.isEden() {
			stats.EdenRegions++
		}
	}
	stats.OtherRegions = uint64(len(p.set)) - stats.EdenRegions
	f := &copyForward{survivorSpace: c.newSurvivorSpace(p.set, &stats), trace: v.NewTrace(vm.Trace{Unload: c.settings.PartialUnloading})}

	c.hooks.CopyForwardStart.Fire(hooks.CopyForwardStart{})
	cleared, packets := c.runTrace(f, p)
	c.arrays.rename(f.survivor)
	c.phase.rename(f.survivor)
	for _, r := range p.set {
		samples[r.age].after += r.survived
		if r.fate == evacuated && !stats.Aborted {
			c.recycle(r)
		} else {
			kept = append(kept, r)
		}
	}
	c.freeDeadArrays()
	c.survival.learn(samples)
	c.hooks.CopyForwardEnd.Fire(hooks.CopyForwardEnd{CopyForwardStats: stats, WorkPacketStats: packets, IRRSStats: cleared})
	if f.trace.Unload {
		f.trace.UnloadClasses()
	}

	h := &c.history
	h.traced(&stats, f.fresh+c.regions.spanned(stats.TracedEden.Bytes+stats.TracedOther.Bytes), c.regions.size)
	h.abortedInPhase = h.abortedInPhase || stats.Aborted && c.tax.intermission == 0
	return kept, packets
}

// runTrace flushes the set's card lists and traces. A trace that only marks has events of its own,
// and measures the speed of marking.
func (c *collector) runTrace(f *copyForward, p plan) (hooks.CardClearingStats, hooks.WorkPacketStats) {
	if !p.copying {
		c.hooks.PGCMarkStart.Fire(hooks.PGCMarkStart{})
		f.useMarker()
	}
	start := c.vm.Now()
	cleared := c.flushLists(p.set)
	f.run()
	if p.copying {
		return cleared, hooks.WorkPacketStats{}
	}
	s, packets := f.stats, overflowsOf(f.marker, 0)
	objects, bytes := s.TracedEden.Objects+s.TracedOther.Objects, s.TracedEden.Bytes+s.TracedOther.Bytes
	c.history.scanned(bytes+s.CardCleaned.Bytes, c.vm.Now()-start, verySlow)
	c.hooks.PGCMarkEnd.Fire(hooks.PGCMarkEnd{
		WorkPacketStats: packets, IRRSStats: cleared, Reason: p.reason,
		MarkStats: hooks.MarkStats{
			ObjectsMarked: objects, ObjectsScanned: objects, BytesScanned: bytes,
			ObjectsCardCleaned: s.CardCleaned.Objects, BytesCardCleaned: s.CardCleaned.Bytes, References: s.References,
		},
	})
	return cleared, packets
}

// reclaimInPlace sweeps and compacts the regions whose survivors were not copied out. One that is
// pinned, or whose card list has just overflowed, can only be swept.
func (c *collector) reclaimInPlace(p plan, kept []*region) {
	movable := func(r *region) bool { return r.use == objects && !r.pinned && r.cards.accurate() }
	switch {
	case p.sliding:
		// The compactor reads the marks itself, so only what it skips gets a sweep of its own.
		moving := c.bestTargets(p.goal, p.copying)
		var skipped []*region
		for _, r := range kept {
			if movable(r) {
				c.sweepRegion(r, partialMark)
				moving = append(moving, r)
			} else {
				skipped = append(skipped, r)
			}
		}
		slices.SortFunc(moving, byAddress)
		c.compact(moving, false)
		if len(skipped) > 0 {
			c.sweep(skipped, partialMark)
		}
	case len(kept) > 0:
		c.sweep(kept, partialMark)
		c.compact(slices.DeleteFunc(slices.Clone(kept), func(r *region) bool { return !movable(r) }), false)
	}
	for _, r := range kept {
		r.fate = spared
	}
}

// reviewPartial plans ahead from a partial collection that left so many more regions holding
// objects than there were old ones before it.
func (c *collector) reviewPartial(consumed int) {
	h := &c.history
	c.measureLive()
	if h.justMarked {
		c.chooseTargets()
		h.swept(h.live)
	}
	if h.steady {
		h.consumption = exact.Average(h.consumption, float64(consumed), slow)
	}
	h.reclaimable, h.steady = c.reclaimable(h.copying), true
	h.partials++
	c.resizeEden()
	if h.justMarked {
		h.partials = 0
	}
	c.planKickoff()
	h.partialEnded(c.vm.Now())
}

func (c *collector) measureLive() {
	c.history.live = c.referenceBytes()
	for r := range c.regions.withObjects() {
		c.history.live += r.occupied
	}
}
