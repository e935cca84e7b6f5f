package verbose

import (
	"cmp"
	"strconv"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/stanza"
)

// beginCollection opens an increment, and its cycle unless that began earlier.
func (o *oldReader) beginCollection(cycle hooks.CycleType, newCycle bool) {
	if newCycle {
		start := add[hooks.GCCycleStart](o.builder)
		set(start, &start.Timestamp, o.clock())
		set(start, &start.CycleType, cycle)
	}
	e := o.beginIncrement(cycle)
	if cycle != hooks.CycleDefault {
		set(e, &e.CycleType, cycle)
	}
	if o.heapIsFresh {
		carryHeap(e, &e.Stats.CommonData, o.heap, &o.heap.Stats.CommonData)
	}
	o.carryHeapBack(e)
}

// endCollection closes an increment. It returns the last event if it is a scavenge's, or else nil.
func (o *oldReader) endCollection(cycle hooks.CycleType, heap *hooks.GCIncrementEnd) *hooks.LocalGCEnd {
	e := o.endIncrement(cycle, o.clock())
	if cycle != hooks.CycleDefault {
		set(e, &e.CycleType, cycle)
	}
	carryHeap(e, &e.Stats.CommonData, heap, &heap.Stats.CommonData)
	o.heap = heap
	o.heapIsFresh = true
	return o.closeIncrement(e)
}

func (o *oldReader) endWholeCycle(cycle hooks.CycleType, backedOut bool) {
	last := latest[hooks.GCIncrementEnd](o.builder)
	o.endCycleWithin(last, cycle, backedOut)
	e := o.postCycleEnd(cycle)
	carryHeap(e, &e.CommonData, last, &last.Stats.CommonData)
}

func (o *oldReader) postCycleEnd(cycle hooks.CycleType) *hooks.GCPostCycleEnd {
	e := add[hooks.GCPostCycleEnd](o.builder)
	set(e, &e.Timestamp, o.clock())
	set(e, &e.CycleType, cycle)
	return e
}

func (o *oldReader) countCollection(s *stanza.Element) (id uint64) {
	o.collections, _ = strconv.ParseUint(s.Value("totalid"), 10, 64)
	return idOf(s)
}

func (o *oldReader) scavenge(s *stanza.Element) {
	b := o.builder
	// A concurrent scavenge has two such elements, and nothing tells the first from the second.
	whole := !o.run.head.scavengesConcurrently()
	o.beginCollection(hooks.CycleScavenge, whole)
	start := latest[hooks.LocalGCStart](b)
	set(start, &start.LocalGCCount, o.countCollection(s))
	var resizes []*stanza.Element
	for line := range s.Children() {
		switch {
		case line.Name == "contraction" || line.Name == "expansion" && line.Value("type") == "nursery":
			resizes = append(resizes, line) // the nursery is resized once the copying is over
		case line.Name != "gc" && o.inner(line):
			line.Read = true
		}
	}
	// Today's VMs print the machine's uptime here.
	if length, _ := parseSpan(lineWith(s, "time", "totalms").Value("totalms")); o.now+length <= o.end {
		o.advance(o.now + length)
	}
	e := add[hooks.ScavengeEnd](b)
	set(e, &e.Timestamp, o.clock())
	if whole {
		set(e, &e.CycleEnd, true)
	}
	o.scavengeStats(e, s)
	for _, line := range resizes {
		line.Read = true
		o.resize(line)
	}
	heap, _ := o.heapsOf(s)
	end := o.endCollection(hooks.CycleScavenge, heap)
	carry(end, &end.LocalGCCount, start, &start.LocalGCCount)
	carryScavenge(end, e)
	if whole {
		o.endWholeCycle(hooks.CycleScavenge, e.Stats.Backout)
	}
}

func (o *oldReader) scavengeStats(e *hooks.ScavengeEnd, s *stanza.Element) {
	b, stats := o.builder, &e.Stats
	oldCopiedForm.read(b, e, &stats.Flipped, s.Child("flipped"))
	oldCopiedForm.read(b, e, &stats.Tenured, lineWith(s, "tenured", "objectcount"))
	oldFailedForm.readOrZero(b, e, &stats.FailedFlip, s.ChildWith("failed", "type", "flipped"))
	oldFailedForm.readOrZero(b, e, &stats.FailedTenure, s.ChildWith("failed", "type", "tenured"))
	readScavengeWarnings(e, stats, s)
	o.cleared(e, &stats.References, s)
	// Today's VMs print constants for both.
	if tilt := s.Child("scavenger"); tilt.Value("tiltratio") != "100" {
		b.get(e, &stats.TiltRatio, tilt, "tiltratio")
	}
	if nursery := s.Child("nursery"); nursery.Value("tenureage") != "0" {
		b.get(e, &stats.TenureAge, nursery, "tenureage")
	}
}

func (o *oldReader) cleared(e hooks.Event, r *hooks.ReferenceStats, collection *stanza.Element) {
	oldClearedForm.readIn(o.builder, e, r, collection)
	if !o.get(e, &r.FinalizableEnqueued, collection.Child("finalization"), "objectsqueued") {
		know(e, &r.FinalizableEnqueued)
	}
}

func (o *oldReader) global(s *stanza.Element) {
	b := o.builder
	cycle := hooks.CycleGlobal
	if hooks.FamilyOf(o.run.Policy) == hooks.FamilyNoGC {
		cycle = hooks.CycleEpsilon
	}
	for line := range s.Children() {
		if line.Name == "con" && isFinalStep(line) {
			o.steps = append(o.steps, line)
		}
	}
	// Only the last pause of a concurrent cycle has such steps, and that cycle began in a pause that is not logged.
	o.beginCollection(cycle, len(o.steps) == 0)
	count := o.countCollection(s)
	start := latest[hooks.GlobalGCIncrementStart](b)
	if start != nil {
		set(start, &start.GlobalGCCount, count)
	}
	o.finalSteps()
	times := s.Child("timesms")
	began := o.now
	if cycle == hooks.CycleGlobal {
		o.globalPhases(s, times)
	}
	for line := range s.Children() {
		if !line.Read && line.Name != "gc" && o.inner(line) {
			line.Read = true
		}
	}
	o.advance(began + o.span(times, "total"))
	heap, _ := o.heapsOf(s)
	o.endCollection(cycle, heap)
	o.endWholeCycle(cycle, false)
	if end, fixup := latest[hooks.GlobalGCEnd](b), s.Child("fixup"); fixup != nil {
		getWord(b, end, &end.FixHeapForWalkReason, fixup, "reason")
		b.get(end, (*micros)(&end.FixHeapForWalkTime), fixup, "timems")
	}
}

// globalPhases makes the phases in the order in which they ran, which is not that of their lines.
func (o *oldReader) globalPhases(s, times *stanza.Element) {
	b := o.builder
	markStart := add[hooks.MarkStart](b)
	b.spend(markStart, &markStart.Timestamp, o.span(times, "mark"))
	marked := add[hooks.MarkEnd](b)
	set(marked, &marked.Timestamp, b.clock())
	o.cleared(marked, &marked.MarkStats.References, s)
	if !oldOverflowForm.read(b, marked, &marked.WorkPacketStats, warningIn(s, "work stack overflow")) {
		know(marked, &marked.WorkPacketStats.OverflowCount)
	}
	if line := cmp.Or(s.Child("classunloading"), s.Child("classloadersunloaded")); line != nil {
		o.classUnloading(line)
	}
	sweepStart := add[hooks.SweepStart](b)
	b.spend(sweepStart, &sweepStart.Timestamp, o.span(times, "sweep"))
	if line := warningIn(s, "completed sweep"); line != nil {
		o.sweepCompletedEarly(line.Value("details"))
	}
	swept := add[hooks.SweepEnd](b)
	set(swept, &swept.Timestamp, b.clock())
	if line, prevented := s.Child("compaction"), warningIn(s, preventedPrefix); line != nil || prevented != nil {
		e := o.addCompaction(o.span(times, "compact"))
		oldCompactionForm.read(b, e, &e.CompactStats, line)
		getWord(b, e, &e.CompactStats.Reason, line, "reason")
		readPrevented(e, prevented)
	}
}

func (o *oldReader) addCompaction(length int64) *hooks.CompactEnd {
	start := add[hooks.CompactStart](o.builder)
	o.spend(start, &start.Timestamp, length)
	e := add[hooks.CompactEnd](o.builder)
	set(e, &e.Timestamp, o.clock())
	return e
}

func (o *oldReader) classUnloading(line *stanza.Element) {
	start := add[hooks.ClassUnloadingStart](o.builder)
	o.spend(start, &start.Timestamp, o.span(line, "timetakenms")+o.span(line, "totalms"))
	e := add[hooks.ClassUnloadingEnd](o.builder)
	set(e, &e.Timestamp, o.clock())
	o.get(e, &e.ClassLoaderCount, line, "count")
	o.get(e, &e.ClassLoaderCount, line, "classloaders")
	o.get(e, &e.ClassesCount, line, "classes")
	o.get(e, (*micros)(&e.QuiesceTime), line, "timevmquiescems")
	o.get(e, (*nanos)(&e.CleanUpClassLoadersStartTime), line, "setup")
	o.get(e, (*nanos)(&e.CleanUpClassLoaders), line, "scan")
	o.get(e, (*nanos)(&e.CleanUpClassLoadersEndTime), line, "post")
}

// regionWork reads the inside of a balanced stanza, which does not show the collections themselves.
// A taxation point has one increment, of a kind that the log does not tell. The other requests
// have a global collection for each compaction.
func (o *oldReader) regionWork(s *stanza.Element, after *hooks.GCIncrementEnd) {
	taxation := s.Name == "increment"
	cycle := hooks.CycleGlobalCollect
	if taxation {
		cycle = hooks.CycleDefault
	}
	open := false
	begin := func() {
		if !open {
			o.beginCollection(cycle, false)
		}
		open = true
	}
	end := func(heap *hooks.GCIncrementEnd) {
		if open {
			o.endCollection(cycle, heap)
		}
		open = false
	}
	if taxation {
		begin()
	}
	compacted := false
	for line := range s.Children() {
		work := line.Name == "classunloading" || line.Name == "compaction"
		if line.Name == "increment" || work && compacted && !taxation {
			end(newHeap())
			compacted = false
		}
		if work {
			begin()
			line.Read = true
		}
		switch line.Name {
		case "classunloading":
			o.classUnloading(line)
		case "compaction":
			readPrevented(o.addCompaction(0), nil) // the line's own figures are another collector's
			compacted = true
		default:
			if line.Name == "warning" && !line.Read {
				end(newHeap())
			}
			if o.inner(line) {
				line.Read = true
			}
		}
	}
	if s.Name == "af" {
		after = newHeap() // the sizes at its end are those after the allocation
	}
	end(after)
}
