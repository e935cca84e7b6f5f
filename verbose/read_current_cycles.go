package verbose

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/stanza"
)

func cycleTypeOf(e *stanza.Element) hooks.CycleType {
	cycle, _ := findWord(e.Value("type"), hooks.CycleType.String)
	return cycle
}

func (c *currentReader) cycleStart(s *stanza.Element) {
	kind := start{hooks.IDGCCycleStart, cycleTypeOf(s)}
	var clock int64
	if c.family == metronome {
		clock = c.lead(kind, s)
		c.cycleEnded = false
	} else {
		clock = c.follow(kind, s)
	}
	e := add[hooks.GCCycleStart](c.builder)
	set(e, &e.Timestamp, clock)
	getWord(c.builder, e, &e.CycleType, s, "type")
}

func (c *currentReader) cycleContinue(s *stanza.Element) {
	e := add[hooks.GCCycleContinue](c.builder)
	set(e, &e.Timestamp, c.clock())
	getWord(c.builder, e, &e.OldCycleType, s, "oldtype")
	getWord(c.builder, e, &e.NewCycleType, s, "newtype")
}

// cycleEnd stands for GC_POST_CYCLE_END. GC_CYCLE_END came inside the increment, unless the cycle was aborted.
func (c *currentReader) cycleEnd(s *stanza.Element) {
	cycle := cycleTypeOf(s)
	aborted := c.follows(hooks.IDConcurrentAborted)
	if c.family == metronome && !c.cycleEnded {
		c.endCycle(len(c.pending), cycle)
	}
	last := c.incrementEnd
	if aborted || c.lastIndex(hooks.IDGCIncrementEnd) < 0 {
		last = nil
	}
	if last != nil {
		c.endCycleWithin(last, cycle, cycle == hooks.CycleScavenge && c.scavenged != nil && c.scavenged.Stats.Backout)
	}
	e := add[hooks.GCPostCycleEnd](c.builder)
	set(e, &e.Timestamp, c.clock())
	getWord(c.builder, e, &e.CycleType, s, "type")
	if last != nil {
		carryHeap(e, &e.CommonData, last, &last.Stats.CommonData)
	}
	if c.family == metronome {
		c.flush()
	}
}

func (b *builder) endCycle(index int, cycle hooks.CycleType) *hooks.GCCycleEnd {
	e := insert[hooks.GCCycleEnd](b, index)
	set(e, &e.Timestamp, e.Time+b.skew)
	set(e, &e.CycleType, cycle)
	return e
}

// endCycleWithin puts the end of a cycle before those of its last increment.
func (b *builder) endCycleWithin(last *hooks.GCIncrementEnd, cycle hooks.CycleType, backedOut bool) {
	index := b.lastIndex(hooks.IDGCIncrementEnd)
	if index > 0 && b.lastIndex(hooks.IDGlobalGCIncrementEnd) == index-1 {
		index--
	}
	if backedOut {
		cycle |= hooks.CycleFailed
	}
	e := b.endCycle(index, cycle)
	carryHeap(e, &e.CommonData, last, &last.Stats.CommonData)
}

func (c *currentReader) heapFixup(s *stanza.Element) {
	e := latest[hooks.GCPostCycleEnd](c.builder)
	if e == nil {
		s.Read = false
		return
	}
	c.get(e, (*micros)(&e.FixHeapForWalkTime), s, "timems")
	getWord(c.builder, e, &e.FixHeapForWalkReason, s, "reason")
	if end := latest[hooks.GlobalGCEnd](c.builder); end != nil {
		carry(end, &end.FixHeapForWalkTime, e, &e.FixHeapForWalkTime)
		carry(end, &end.FixHeapForWalkReason, e, &e.FixHeapForWalkReason)
	}
}

func (c *currentReader) gcStart(s *stanza.Element) {
	if c.pause == nil && c.pauseTag == nil {
		c.remark(s, "this collection lies in no pause with an exclusive-start")
	}
	c.scavenged = nil
	c.increment = c.beginIncrement(cycleTypeOf(s))
	e := c.increment
	getWord(c.builder, e, &e.CycleType, s, "type")
	c.memoryInfo(e, &e.Stats, s.Child("mem-info"))
	c.carryHeapBack(e)
}

// beginIncrement makes the events with which a collector opens its work in a pause.
func (b *builder) beginIncrement(cycle hooks.CycleType) *hooks.GCIncrementStart {
	if cycle == hooks.CycleScavenge {
		local := add[hooks.LocalGCStart](b)
		set(local, &local.Timestamp, b.clock())
	} else {
		global := add[hooks.GlobalGCStart](b)
		set(global, &global.Timestamp, b.clock())
	}
	e := add[hooks.GCIncrementStart](b)
	set(e, &e.Timestamp, b.clock())
	if cycle == hooks.CycleScavenge {
		// It comes now, since what happens inside a scavenge is logged before its operation.
		scavenge := add[hooks.ScavengeStart](b)
		set(scavenge, &scavenge.Timestamp, b.clock())
	} else if b.family == standard {
		global := add[hooks.GlobalGCIncrementStart](b)
		set(global, &global.Timestamp, b.clock())
	}
	return e
}

// carryHeapBack gives an increment's heap to the start of its cycle, if that came right before it.
func (b *builder) carryHeapBack(increment *hooks.GCIncrementStart) {
	const eventsBetween = 1 // LOCAL_GC_START or GLOBAL_GC_START
	index := b.lastIndex(hooks.IDGCCycleStart)
	if index >= 0 && index+1+eventsBetween == b.lastIndex(hooks.IDGCIncrementStart) {
		e := b.pending[index].event.(*hooks.GCCycleStart)
		carryHeap(e, &e.CommonData, increment, &increment.Stats.CommonData)
	}
}

func (c *currentReader) gcEnd(s *stanza.Element) {
	cycle := cycleTypeOf(s)
	began := c.clock()
	if c.increment != nil {
		began = c.increment.Timestamp
	}
	e := c.endIncrement(cycle, c.finishSpan(began, c.span(s, "durationms")))
	getWord(c.builder, e, &e.CycleType, s, "type")
	c.get(e, (*nanos)(&e.UserTime), s, "usertimems")
	c.get(e, (*nanos)(&e.SystemTime), s, "systemtimems")
	c.get(e, (*nanos)(&e.StallTime), s, "stalltimems")
	c.get(e, &e.ActiveThreads, s, "activeThreads")
	c.memoryInfo(e, &e.Stats, s.Child("mem-info"))
	if local := c.closeIncrement(e); local != nil && c.scavenged != nil {
		carryScavenge(local, c.scavenged)
	}
	c.increment = nil
	c.incrementEnd = e
	c.resizedSince = false
	c.owedDue = c.owed != nothingOwed && cycle != hooks.CycleScavenge
}

// endIncrement makes the first events with which a collector closes its work. Once the caller has
// filled in the heap, closeIncrement makes the last.
func (b *builder) endIncrement(cycle hooks.CycleType, clock int64) *hooks.GCIncrementEnd {
	if cycle != hooks.CycleScavenge && b.family == standard {
		global := add[hooks.GlobalGCIncrementEnd](b)
		set(global, &global.Timestamp, clock)
	}
	e := add[hooks.GCIncrementEnd](b)
	set(e, &e.Timestamp, clock)
	return e
}

// closeIncrement returns the last event if it is a scavenge's, or else nil.
func (b *builder) closeIncrement(end *hooks.GCIncrementEnd) *hooks.LocalGCEnd {
	heap := spacesOf(&end.Stats.CommonData)
	if end.CycleType == hooks.CycleScavenge {
		e := add[hooks.LocalGCEnd](b)
		set(e, &e.Timestamp, end.Timestamp)
		carrySpaces(e, spaces{[...]*uint64{
			&e.NurseryFreeBytes, &e.NurseryTotalBytes, &e.TenureFreeBytes, &e.TenureTotalBytes,
			&e.TenureLOAFreeBytes, &e.TenureLOATotalBytes,
		}, &e.LOAEnabled}, end, heap)
		return e
	}
	if inner := latest[hooks.GlobalGCIncrementEnd](b); inner != nil {
		carrySpaces(inner, spacesOf(&inner.CommonData), end, heap)
	}
	e := add[hooks.GlobalGCEnd](b)
	set(e, &e.Timestamp, end.Timestamp)
	carrySpaces(e, spaces{[...]*uint64{
		&e.NurseryFreeBytes, &e.NurseryTotalBytes, &e.TenureFreeBytes, &e.TenureTotalBytes,
		&e.TenureLOAFreeBytes, &e.TenureLOATotalBytes,
	}, &e.LOAEnabled}, end, heap)
	return nil
}

// carryScavenge copies the counts that the two ends of a scavenge share.
func carryScavenge(e *hooks.LocalGCEnd, from *hooks.ScavengeEnd) {
	stats := &from.Stats
	carry(e, &e.FlipCount, from, &stats.Flipped.Objects)
	carry(e, &e.FlipBytes, from, &stats.Flipped.Bytes)
	carry(e, &e.TenureCount, from, &stats.Tenured.Objects)
	carry(e, &e.TenureBytes, from, &stats.Tenured.Bytes)
	carry(e, &e.FailedFlipCount, from, &stats.FailedFlip.Objects)
	carry(e, &e.FailedFlipBytes, from, &stats.FailedFlip.Bytes)
	carry(e, &e.FailedTenureCount, from, &stats.FailedTenure.Objects)
	carry(e, &e.FailedTenureBytes, from, &stats.FailedTenure.Bytes)
	carry(e, (*bool)(&e.RememberedSetOverflowed), from, &stats.RememberedSetOverflow)
	carry(e, (*bool)(&e.CausedRememberedSetOverflow), from, &stats.CausedRememberedSetOverflow)
	carry(e, (*bool)(&e.ScanCacheOverflow), from, &stats.ScanCacheOverflow)
	carry(e, (*bool)(&e.Backout), from, &stats.Backout)
}

func (c *currentReader) percolate(s *stanza.Element) { c.addPercolate(s) }

func (b *builder) addPercolate(s *stanza.Element) {
	e := add[hooks.PercolateCollect](b)
	set(e, &e.Timestamp, b.clock())
	getWord(b, e, &e.Reason, s, "reason")
}
