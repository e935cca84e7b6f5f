package scavenge

import (
	"slices"
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// forcedBackOutPeriod is how many scavenges there are to each that the fault switch undoes.
const forcedBackOutPeriod = 3

// pause runs a whole scavenge, or the first or last pause of a concurrent one, with its events.
func (s *Scavenger) pause() {
	v, h := s.vm, s.vm.Hooks
	first := !s.background.active
	v.FlushCaches()
	s.pauses++
	s.cycle.resizing = 0
	if first {
		s.begin()
	}
	h.LocalGCStart.Fire(hooks.LocalGCStart{GlobalGCCount: s.global.Count(), LocalGCCount: s.pauses})
	v.StartIncrement(hooks.CycleScavenge, s.heapStats())
	h.ScavengeStart.Fire(hooks.ScavengeStart{})
	start := int64(v.Clock())
	last := s.copyInPause(first)
	end, stats := int64(v.Clock()), s.takeStats(last)
	h.ScavengeEnd.Fire(hooks.ScavengeEnd{SubSpace: hooks.SubSpaceNew, CycleEnd: last, Stats: stats})
	var cycleEnd int64
	if last {
		cycleEnd = s.end()
	}
	v.EndIncrement(hooks.CycleScavenge, s.heapStats(), s.cycle.resizing)
	s.reportPauseEnd(&stats, start, end)
	if last {
		s.global.PostCycleEnd(hooks.CycleScavenge, cycleEnd)
	}
	s.restartAllocation(first)
}

// restartAllocation clears the threads' figures, and once in each cycle halves their TLHs. The
// global collection that follows a back-out still names the thread that allocated most.
func (s *Scavenger) restartAllocation(first bool) {
	if first {
		s.vm.HalveTLHSizes()
	}
	if s.backedOut && !s.concurrent {
		s.vm.ResetAllocationCounts()
	} else {
		s.vm.ResetAllocation()
	}
}

func (s *Scavenger) begin() {
	v := s.vm
	s.cycles++
	v.CountCycle()
	s.cycle = cycle{start: v.Now()}
	v.Hooks.GCCycleStart.Fire(hooks.GCCycleStart{CommonData: s.Usage(), CycleType: hooks.CycleScavenge})
	s.setBackedOut(false)

	s.tenuring.history.advance()
	var decision vm.Decision
	s.tenured, decision = s.tenuring.choose()
	v.Explain(decision)
	s.evacuate, s.nurseryStart = s.nursery.allocate.Range, s.nursery.extent().Start
	s.trace = v.NewTrace(vm.Trace{Code: v.Escalate(hooks.GCDefault), Young: true})
	s.done, s.charged = work{}, work{}
	s.survivor.refused, s.tenure.refused, s.tenure.largestFailed = unlimited, unlimited, 0
	s.promoted, s.promotedToLOA = s.promoted[:0], 0
	s.beganOverflown, s.outlook.willPercolate = s.remembered.overflowed, false
}

// copyInPause does the copying of one pause, and reports whether the scavenge is over.
func (s *Scavenger) copyInPause(first bool) (last bool) {
	v := s.vm
	cost := v.Costs.ScavengeFixed
	if first {
		s.openRemembered()
		if !s.concurrent {
			s.scanRememberedEntries(unlimited)
		}
		cost += s.trace.Roots(s.forward)
	}
	if last = !s.concurrent || !first || s.backedOut; last {
		s.scanRememberedEntries(unlimited)
		s.drain(unlimited)
	}
	copying, chain := s.takeCost()
	v.ParallelWork(cost+copying, chain)
	if last {
		s.complete()
	} else {
		s.releaseCaches()
		s.startBackground()
	}
	s.remembered.flush()
	return last
}

// openRemembered readies the remembered set's entries for scanning. After an overflow there are
// none to trust, so it walks tenure for the flags and scans those objects at once.
func (s *Scavenger) openRemembered() {
	set := &s.remembered
	if set.overflowed {
		s.vm.Explain(vm.Decide("remembered set", "walk tenure",
			"The remembered set outgrew its limit of {limit}, so the scavenge has to search all of tenure for objects that refer to the nursery.",
			vm.Bytes("limit", s.settings.RememberedLimit)))
		set.discard()
		s.global.Abort(hooks.AbortScavengeRememberedSetOverflow)
		for _, o := range s.findRemembered() {
			s.scanRemembered(o)
		}
	}
	// Upstream drops the unused entries as it scans, which brings later ones forward.
	set.retain(func(*entry) bool { return true })
	slices.Reverse(set.puddles)
	s.cycle.puddle = len(set.puddles) - 1
}

// findRemembered walks tenure, and returns the objects flagged Remembered. One thread walks while
// the others wait.
func (s *Scavenger) findRemembered() (flagged []heap.Ref) {
	var passed uint64
	for o := range s.heap.Objects(s.global.Pool().Extent()) {
		passed++
		if s.heap.Is(o, heap.Remembered) {
			flagged = append(flagged, o)
		}
	}
	s.vm.Work(s.vm.Costs.WalkObject.Times(passed))
	return flagged
}

// scanRememberedEntries goes on through the set for that many entries, and reports whether it got
// to the end.
func (s *Scavenger) scanRememberedEntries(most uint64) bool {
	for c := &s.cycle; c.puddle >= 0; c.puddle, c.entry = c.puddle-1, 0 {
		for p := s.remembered.puddles[c.puddle]; c.entry < len(p.entries); c.entry++ {
			if most == 0 {
				return false
			}
			most--
			if e := &p.entries[c.entry]; e.object != heap.Null {
				e.stale = !s.scanRemembered(e.object)
			}
		}
	}
	return true
}

// complete follows the last scan: it judges references, and then tidies up or backs out.
func (s *Scavenger) complete() {
	v := s.vm
	forced := s.settings.ForceBackOut && s.cycles%forcedBackOutPeriod == 0
	if !s.backedOut && !forced {
		s.cycle.refs, _ = s.trace.Finish(vm.Tracer{
			Survivor: s.survivorOf, Keep: s.forward,
			Drain: func() bool { return s.drain(unlimited) && !s.backedOut },
		})
		v.SharedWork(s.takeCost())
	}
	s.releaseCaches()
	s.remembered.flush()
	if forced && !s.backedOut {
		v.Explain(vm.Decide("back-out", "back out", "The scavenge gives up after copying {copied}, because a fault switch forces every third one to.",
			vm.Bytes("copied", s.done.copied.Bytes)))
		s.setBackedOut(true)
	}
	switch {
	case !s.backedOut:
		s.pruneRemembered()
	case s.concurrent:
		s.abandon()
	default:
		s.undo()
	}
}

// pruneRemembered forgets the objects that no longer refer to the nursery. Their new targets in
// tenure are news to a concurrent mark.
func (s *Scavenger) pruneRemembered() {
	set := &s.remembered
	forget := func(o heap.Ref) {
		s.heap.Clear(o, heap.Remembered)
		s.oldToOld(o)
	}
	if !set.overflowed {
		set.retain(func(e *entry) bool {
			// During a concurrent scavenge the program may have stored into it since its scan.
			keep := !e.stale || s.concurrent && s.refersToNursery(e.object)
			if e.stale = false; !keep {
				forget(e.object)
			}
			return keep
		})
		return
	}
	set.discard()
	set.overflowed = false
	for _, o := range s.findRemembered() {
		if s.refersToNursery(o) {
			s.list(o)
		} else {
			forget(o)
		}
	}
}

func (s *Scavenger) refersToNursery(o heap.Ref) bool {
	return slices.ContainsFunc(s.heap.Slots(o), func(target heap.Ref) bool { return s.heap.Address(target) >= s.nurseryStart })
}

// takeStats returns the figures of the increment that is ending, and adds them to the cycle's.
func (s *Scavenger) takeStats(last bool) hooks.ScavengeStats {
	c := &s.cycle
	stats := hooks.ScavengeStats{
		Flipped: s.survivor.copied, Tenured: s.tenure.copied, FailedFlip: s.survivor.failed, FailedTenure: s.tenure.failed,
		References: c.refs, Expansion: c.expansion, ScanCacheOverflow: s.caches.overflowed,
		RememberedSetOverflow: s.beganOverflown, CausedRememberedSetOverflow: s.causedOverflow,
	}
	if last {
		stats.TenureAge, stats.TenureMask = uint64(s.tenured.youngest()), uint64(s.tenured)
		stats.TiltRatio = s.nursery.allocate.Size() / (s.nursery.size() / 100)
		stats.Backout = s.backedOut
	}
	c.total.Flipped.Bytes += stats.Flipped.Bytes
	c.total.Tenured.Bytes += stats.Tenured.Bytes
	c.total.FailedFlip.Bytes += stats.FailedFlip.Bytes
	for _, d := range [...]*destination{&s.survivor, &s.tenure} {
		d.copied, d.failed = hooks.CopyCounts{}, hooks.Volume{}
	}
	c.expansion, s.caches.overflowed, s.causedOverflow = hooks.ExpansionStats{}, false, false
	return stats
}

// end frees evacuate space and sizes the nursery for next time, unless the scavenge backed out. It
// returns the timestamp of GC_CYCLE_END.
func (s *Scavenger) end() int64 {
	v, n := s.vm, &s.nursery
	kind := hooks.CycleScavenge
	s.background.active, s.closed, s.evacuate = false, false, heap.Range{}
	s.setBarriers()
	switch {
	case !s.backedOut:
		s.remembered.compact()
		s.reportFates()
		s.free(n.allocate)
		n.flip()
		s.adapt(v.Now())
	case s.concurrent:
		kind |= hooks.CycleFailed
		s.unmerged, s.closed, s.jammed = min(n.allocate.Size(), n.survivor.Size()), true, true
		n.merge()
	default:
		kind |= hooks.CycleFailed
		s.free(n.survivor)
	}
	s.tenuring.history[1].flipped[0], s.allocated = s.allocated, 0
	if largest := s.tenure.largestFailed; largest > 0 {
		s.outlook.failedTenure = largest
	}
	now := int64(v.Clock())
	v.Hooks.GCCycleEnd.Fire(hooks.GCCycleEnd{Timestamp: now, CommonData: s.Usage(), CycleType: kind})
	return now
}

func (s *Scavenger) free(space *semispace) {
	s.heap.Free(space.Range)
	space.empty(space.Range)
	s.vm.Hooks.RebuildFreeList.Fire(hooks.RebuildFreeList{RangeBase: vm.Address(space.Start), RangeTop: vm.Address(space.End)})
}

// reportFates tells listeners, if there are any, what became of each object in evacuate space.
func (s *Scavenger) reportFates() {
	v, h := s.vm, s.vm.Hooks
	if !h.ObjectRename.Hooked() && !h.ObjectDelete.Hooked() {
		return
	}
	for o := range s.heap.Objects(s.nursery.allocate.Range) {
		if s.heap.Is(o, heap.Forwarded) {
			h.ObjectRename.Fire(hooks.ObjectRename{OldObject: v.AddressOf(o), NewObject: v.AddressOf(s.heap.Forwardee(o))})
		} else if !h.IsUpstreamOnly() {
			h.ObjectDelete.Fire(hooks.ObjectDelete{Object: v.AddressOf(o), Heap: hooks.SubSpaceNew})
		}
	}
}

// adapt applies what a successful scavenge taught to the tilt, the size and the tenure age.
func (s *Scavenger) adapt(now time.Duration) {
	v, n, total := s.vm, &s.nursery, &s.cycle.total
	if s.concurrent {
		s.tilt.observeCycle(v.Allocation().Bytes())
	}
	size := n.size() / 2 // even without tilting, a concurrent back-out leaves the halves uneven
	if s.settings.Tilted {
		s.tilt.observe(total.Flipped.Bytes+total.FailedFlip.Bytes, total.FailedFlip.Bytes > 0)
		var decision vm.Decision
		size, decision = s.tilt.choose(n.size(), n.allocate.Size(), v.GCThreads())
		v.Explain(decision)
	}
	if size < n.survivor.Size() {
		n.tilt(size)
	}
	if s.settings.Resizable {
		s.resize(now)
	}
	if s.settings.Strategies&Adaptive != 0 {
		v.Explain(s.tenuring.adapt(total.Flipped.Bytes, n.allocate.Size()))
	}
}

func (s *Scavenger) heapStats() hooks.HeapStats {
	return hooks.HeapStats{SurvivorTotalBytes: s.nursery.survivor.Size(), Scavenging: s.background.active}
}

func (s *Scavenger) reportPauseEnd(stats *hooks.ScavengeStats, start, end int64) {
	usage := s.Usage()
	s.vm.Hooks.LocalGCEnd.Fire(hooks.LocalGCEnd{
		SubSpace: hooks.SubSpaceNew, GlobalGCCount: s.global.Count(), LocalGCCount: s.pauses,
		RememberedSetOverflowed:     hooks.Flag(stats.RememberedSetOverflow),
		CausedRememberedSetOverflow: hooks.Flag(stats.CausedRememberedSetOverflow),
		ScanCacheOverflow:           hooks.Flag(stats.ScanCacheOverflow), Backout: hooks.Flag(stats.Backout),
		FailedFlipCount: stats.FailedFlip.Objects, FailedFlipBytes: stats.FailedFlip.Bytes,
		FailedTenureCount: stats.FailedTenure.Objects, FailedTenureBytes: stats.FailedTenure.Bytes,
		FlipCount: stats.Flipped.Objects, FlipBytes: stats.Flipped.Bytes,
		TenureCount: stats.Tenured.Objects, TenureBytes: stats.Tenured.Bytes,
		Tilted: hooks.Flag(s.settings.Tilted), TenureAge: stats.TenureAge,
		NurseryFreeBytes: usage.NurseryFreeBytes, NurseryTotalBytes: usage.NurseryTotalBytes,
		TenureFreeBytes: usage.TenureFreeBytes, TenureTotalBytes: usage.TenureTotalBytes, LOAEnabled: usage.LOAEnabled,
		TenureLOAFreeBytes: usage.TenureLOAFreeBytes, TenureLOATotalBytes: usage.TenureLOATotalBytes,
		TotalMemorySize:    usage.NurseryTotalBytes + usage.TenureTotalBytes,
		IncrementStartTime: start, IncrementEndTime: end,
	})
}
