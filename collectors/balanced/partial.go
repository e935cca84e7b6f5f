package balanced

import (
	"slices"

	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// partialCollection collects one collection set, in one pause.
type partialCollection struct {
	gc *collector

	// The plan.
	set            []*region // in address order
	inPlaceRegions int       // of the set: marked and not copied
	// copying is false if the whole set is marked in place, for the reason given.
	copying bool
	reason  hooks.MarkCompactReason
	// defragmentGoal is the live bytes to move out of targets. If sliding is set, those are compacted
	// after the trace. Otherwise they are in the set.
	defragmentGoal uint64
	sliding        bool

	// What the trace leaves.
	kept     []*region // those of the set whose survivors are still in them
	stats    hooks.CopyForwardStats
	clearing hooks.CardClearingStats
	packets  hooks.WorkPacketStats
	// filledRegions is those that the collection has copied into afresh, or compacted into.
	filledRegions int
}

// collectPartially runs one partial collection. The request is the allocation that waits.
//
// Upstream: MM_IncrementalGenerationalGC::runPartialGarbageCollect.
func collectPartially(c *collector, request *vm.Request) {
	const cycle = hooks.CyclePartial
	p := &partialCollection{gc: c}
	h := &c.history
	c.events.startCycle(cycle)
	c.events.startIncrement(cycle, hooks.GCDefault, 0)
	c.notePinned()
	if h.markPhase.needsSweep {
		start := c.vm.Now()
		c.reclaimer.sweepAfterGlobalMark()
		h.markPhase.work += c.vm.Now() - start
	}

	c.sizer.freeTenure = c.regions.freeRegionBytes()
	p.plan()
	h.partials.started(c.vm.Now())
	p.trace()
	p.reclaimInPlace()
	if len(p.kept) > 0 || h.markPhase.needsSweep {
		c.repack()
	}

	p.planAhead()
	c.hooks.VLHGCGarbageCollectCompleted.Fire(hooks.VLHGCGarbageCollectCompleted{})
	c.sizer.resize(cycle, hooks.GCDefault, request)
	h.markPhase.needsSweep = false
	h.markPhase.justEnded = false
	c.ageRegions()
	c.events.endCycle(cycle, p.packets)
	c.vm.RestartCaches()
}

// plan chooses the method and the collection set.
//
// Upstream: MM_IncrementalGenerationalGC::preProcessPGCUsingCopyForward.
func (p *partialCollection) plan() {
	c := p.gc
	var decision vm.Decision
	p.copying, p.reason, decision = chooseMethod(
		c.settings.MarkCompactOnly, c.history.scanRate.known(), c.regions.freeCount())
	c.vm.Explain(decision)

	set := c.selector.selectByAge(p.copying)
	p.defragmentGoal = c.defragmenter.goal()
	survivors := c.survival.expectedSurvivors(set.regions...)
	p.sliding, decision = chooseSliding(survivors, p.defragmentGoal, c.regions.freeRegionBytes())
	if p.copying || p.sliding { // room to copy into means nothing to a collection that does not copy
		c.vm.Explain(decision)
	}
	if !p.sliding {
		set.targets = set.add(c.defragmenter.bestTargets(p.defragmentGoal, p.copying))
	}
	slices.SortFunc(set.regions, byAddress)
	c.vm.Explain(set.decision())

	p.set = set.regions
	p.inPlaceRegions = c.selector.keepInPlace(p.set, p.copying)
}

// trace finds the set's survivors, frees the regions that they have all left, and unloads classes.
func (p *partialCollection) trace() {
	c := p.gc
	samples := c.survival.sampleBefore(&c.regions, p.set, c.heap.Scale() > 1)
	c.survival.decayProjections(&c.regions)
	p.countRegions()
	f := newCopyForward(c, p.set, &p.stats)

	c.hooks.CopyForwardStart.Fire(hooks.CopyForwardStart{})
	if p.copying {
		p.runTrace(f)
	} else {
		p.markOnly(f)
	}
	p.stats.References.OffHeap = c.arrays.judge(f.survivor)
	c.globalMark.rename(f.survivor)
	for _, r := range p.set {
		samples[r.age].survivedBytes += r.survived
	}
	p.freeEvacuated()
	if !c.history.markPhase.needsSweep { // one sample counts for each collection, and the sweep has given it
		c.survival.learn(samples)
	}
	c.hooks.CopyForwardEnd.Fire(hooks.CopyForwardEnd{
		CopyForwardStats: p.stats, WorkPacketStats: p.packets, IRRSStats: p.clearing,
	})
	if f.trace.Unload {
		f.trace.UnloadClasses()
	}

	p.filledRegions = f.survivors.freshRegions
	survivorRegions := f.survivors.freshRegions + c.regions.spanned(totalMarked(&p.stats).Bytes)
	c.history.copying.traced(&p.stats, survivorRegions)
	if p.copying {
		c.history.copying.edenCopied(&p.stats, c.regions.size)
	}
	if p.stats.Aborted && c.taxation.intermission == 0 {
		c.history.markPhase.copyAborted = true
	}
}

func (p *partialCollection) countRegions() {
	p.stats.MarkedRegions = uint64(p.inPlaceRegions)
	for _, r := range p.set {
		if r.eden {
			p.stats.EdenRegions++
		} else {
			p.stats.OtherRegions++
		}
	}
}

func (p *partialCollection) runTrace(f *copyForward) {
	p.clearing = p.gc.cards.flushLists(p.set)
	f.run()
	p.packets = f.inPlace.PacketStats(mark.Counts{})
}

// markOnly runs a trace that copies nothing. It has events of its own, and measures the speed of marking.
func (p *partialCollection) markOnly(f *copyForward) {
	c := p.gc
	c.hooks.PGCMarkStart.Fire(hooks.PGCMarkStart{})
	start := c.vm.Now()
	p.runTrace(f)

	marked, onCards := totalMarked(&p.stats), p.stats.CardCleaned
	c.history.scanRate.measure(marked.Bytes+onCards.Bytes, c.vm.Now()-start, partialScanWeight)
	c.hooks.PGCMarkEnd.Fire(hooks.PGCMarkEnd{
		WorkPacketStats: p.packets, IRRSStats: p.clearing, Reason: p.reason,
		MarkStats: hooks.MarkStats{
			ObjectsMarked: marked.Objects, ObjectsScanned: marked.Objects, BytesScanned: marked.Bytes,
			ObjectsCardCleaned: onCards.Objects, BytesCardCleaned: onCards.Bytes, References: p.stats.References,
		},
	})
}

// freeEvacuated frees the regions of dead arrays, and those that every survivor has left. After an
// abort, any region of the set may still hold survivors.
func (p *partialCollection) freeEvacuated() {
	for _, r := range p.set {
		if r.fate == evacuated && !p.stats.Aborted {
			p.gc.recycle(r)
		} else {
			r.eden = false
			p.kept = append(p.kept, r)
		}
	}
	p.gc.arrays.freeDead()
}

// reclaimInPlace sweeps and compacts the regions whose survivors were not copied out. One that is
// pinned, or whose card list has just overflowed, can only be swept.
//
// Upstream: MM_IncrementalGenerationalGC::postProcessPGCUsingCopyForward.
func (p *partialCollection) reclaimInPlace() {
	switch {
	case p.sliding:
		p.slideKeptAndTargets()
	case len(p.kept) > 0:
		p.sweepAndCompactKept()
	}
	for _, r := range p.kept {
		r.fate = notCollected
	}
}

// sweepAndCompactKept reclaims after an abort, or after a trace that marked some regions in place.
//
// Upstream: MM_ReclaimDelegate::runReclaimForAbortedCopyForward.
func (p *partialCollection) sweepAndCompactKept() {
	p.gc.reclaimer.sweep(p.kept, partialMarkBit)
	movable := slices.DeleteFunc(slices.Clone(p.kept), func(r *region) bool { return !r.movable() })
	p.filledRegions += p.gc.reclaimer.compact(movable, hooks.CyclePartial)
}

// slideKeptAndTargets compacts the kept regions together with the best targets. Upstream's compactor
// reads the marks itself, so only the regions that it skips get a sweep with events and a cost.
//
// Upstream: MM_ReclaimDelegate::runCompact.
func (p *partialCollection) slideKeptAndTargets() {
	c := p.gc
	moving := c.defragmenter.bestTargets(p.defragmentGoal, p.copying)
	var skipped []*region
	for _, r := range p.kept {
		if r.movable() {
			c.reclaimer.sweepRegion(r, partialMarkBit)
			moving = append(moving, r)
		} else {
			skipped = append(skipped, r)
		}
	}
	slices.SortFunc(moving, byAddress)
	p.filledRegions += c.reclaimer.compact(moving, hooks.CyclePartial)
	if len(skipped) > 0 {
		c.reclaimer.sweep(skipped, partialMarkBit)
	}
}

// planAhead updates the history, sizes eden and times the next global mark phase.
//
// Upstream: MM_SchedulingDelegate::partialGarbageCollectCompleted.
func (p *partialCollection) planAhead() {
	c, h := p.gc, &p.gc.history
	if h.markPhase.justEnded {
		c.defragmenter.chooseTargets()
		h.liveSet.measureReferenceShare(&c.regions, c.heap)
	}
	// Targets that were compacted in place count as filled and never as emptied, as they do upstream.
	consumed := p.filledRegions - int(p.stats.OtherRegions)
	h.consumption.partialEnded(consumed, c.defragmenter.reclaimable(p.copying))
	h.markPhase.partialsSince++
	c.eden.resize()
	if h.markPhase.needsSweep {
		h.markPhase.partialsSince = 0
	}
	h.liveSet.measure(&c.regions, &c.arrays)
	c.kickoff.plan(p.copying)
	h.partials.ended(c.vm.Now())
	c.eden.fitPauseCurve()
	c.defragmenter.averageNewlyOld()
}
