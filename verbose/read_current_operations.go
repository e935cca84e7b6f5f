package verbose

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/stanza"
)

// An operation is a gc-op being read. Its stanza comes at its end, and stands for its start too.
type operation struct {
	*currentReader
	*stanza.Element
	length int64
}

var operations = map[string]func(operation){
	"scavenge":       operation.scavenge,
	"copy forward":   operation.copyForward,
	"mark":           operation.mark,
	"mark increment": operation.mark,
	"global mark":    operation.mark,
	"sweep":          operation.sweep,
	"compact":        operation.compact,
	"classunload":    operation.classUnloading,
	"tracing":        operation.tracing,
	"rs-scan":        operation.rememberedSetScan,
	"card-cleaning":  operation.cardCleaning,
	"heartbeat":      operation.heartbeat,
	"syncgc":         operation.synchronous,
}

func (c *currentReader) operation(s *stanza.Element) {
	read := operations[s.Value("type")]
	if read == nil {
		s.Read = false
		return
	}
	o := operation{c, s, c.span(s, "timems")}
	c.rewind(o.length)
	read(o)
}

// end moves on to the operation's end, and returns its timestamp.
func (o operation) end(start int64) int64 { return o.finishSpan(start, o.length) }

func (o operation) mark() {
	b := o.builder
	start := add[hooks.MarkStart](b)
	set(start, &start.Timestamp, b.clock())
	kind := o.Value("type")
	switch {
	case o.family != balanced:
	case kind == "mark increment":
		add[hooks.GMPMarkStart](b)
	case kind == "global mark":
		add[hooks.VLHGCGlobalGCMarkStart](b)
	default:
		add[hooks.PGCMarkStart](b)
	}
	clock := o.end(start.Timestamp)
	end := add[hooks.MarkEnd](b)
	set(end, &end.Timestamp, clock)
	o.markStats(end, &end.MarkStats, &end.WorkPacketStats)
	switch {
	case o.family != balanced:
	case kind == "mark increment":
		e := add[hooks.GMPMarkEnd](b)
		o.markStats(e, &e.MarkStats, &e.WorkPacketStats)
	case kind == "global mark":
		e := add[hooks.VLHGCGlobalGCMarkEnd](b)
		o.markStats(e, &e.MarkStats, &e.WorkPacketStats)
	default:
		e := add[hooks.PGCMarkEnd](b)
		o.markStats(e, &e.MarkStats, &e.WorkPacketStats)
		cardsClearedForm.readIn(b, e, &e.IRRSStats, o.Element)
	}
}

func (o operation) markStats(e hooks.Event, stats *hooks.MarkStats, packets *hooks.WorkPacketStats) {
	traceInfoForm.readIn(o.builder, e, stats, o.Element)
	cardCleanInfoForm.readIn(o.builder, e, stats, o.Element)
	o.cleared(e, &stats.References)
	o.packetOverflow(e, packets)
}

func (o operation) packetOverflow(e hooks.Event, packets *hooks.WorkPacketStats) {
	if !packetOverflowForm.read(o.builder, e, packets, warningIn(o.Element, "work packet overflow")) {
		know(e, &packets.OverflowCount)
	}
}

// cleared reads all that the operation let go of once it had traced.
func (o operation) cleared(e hooks.Event, r *hooks.ReferenceStats) {
	b := o.builder
	offHeapForm.readIn(b, e, &r.OffHeap, o.Element)
	stringsForm.readIn(b, e, &r.Strings, o.Element)
	monitorsForm.readIn(b, e, &r.Monitors, o.Element)
	finalizationForm.readOrZero(b, e, r, o.Child(finalizationForm.element))
	for i, counts := range referenceCounts(r) {
		line := o.ChildWith(referencesForm.element, "type", referenceKinds[i])
		referencesForm.readOrZero(b, e, counts, line)
		b.get(e, &r.DynamicSoftThreshold, line, "dynamicThreshold")
		b.get(e, &r.MaxSoftThreshold, line, "maxThreshold")
	}
}

func (o operation) sweep() {
	b := o.builder
	start := add[hooks.SweepStart](b)
	set(start, &start.Timestamp, b.clock())
	if o.family == balanced {
		add[hooks.ReclaimSweepStart](b)
	}
	clock := o.end(start.Timestamp)
	end := add[hooks.SweepEnd](b)
	set(end, &end.Timestamp, clock)
	if o.family == balanced {
		add[hooks.ReclaimSweepEnd](b)
	}
}

func (o operation) compact() {
	b := o.builder
	if !b.follows(hooks.IDCompactStart) {
		add[hooks.CompactStart](b)
	}
	start := latest[hooks.CompactStart](b)
	set(start, &start.Timestamp, b.clock())
	if o.family == balanced {
		add[hooks.ReclaimCompactStart](b)
	}
	clock := o.end(start.Timestamp)
	end := add[hooks.CompactEnd](b)
	set(end, &end.Timestamp, clock)
	info := o.Child(compactForm.element)
	compactForm.read(b, end, &end.CompactStats, info)
	getWord(b, end, &end.CompactStats.Reason, info, "reason")
	readPrevented(end, warningIn(o.Element, preventedPrefix))
	if o.family == balanced {
		e := add[hooks.ReclaimCompactEnd](b)
		compactForm.read(b, e, &e.CompactStats, info)
		cardsClearedForm.readIn(b, e, &e.IRRSStats, o.Element)
	}
}

const preventedPrefix = "compaction prevented due to "

// readPrevented takes the warning that a compaction did not happen, or nil. Upstream has one reason only.
func readPrevented(e *hooks.CompactEnd, warning *stanza.Element) {
	why := hooks.PreventedNone
	if warning != nil {
		why = hooks.PreventedCriticalRegions
	}
	set(e, &e.CompactStats.Prevented, why)
}

func (o operation) classUnloading() {
	start := add[hooks.ClassUnloadingStart](o.builder)
	set(start, &start.Timestamp, o.clock())
	clock := o.end(start.Timestamp)
	e := add[hooks.ClassUnloadingEnd](o.builder)
	set(e, &e.Timestamp, clock)
	unloadForm.readIn(o.builder, e, e, o.Element)
}

func (o operation) scavenge() {
	b := o.builder
	if b.lastIndex(hooks.IDScavengeStart) <= b.lastIndex(hooks.IDScavengeEnd) {
		add[hooks.ScavengeStart](b)
	}
	start := latest[hooks.ScavengeStart](b)
	if !hooks.Knows(start, &start.Timestamp) {
		set(start, &start.Timestamp, b.clock())
	}
	clock := o.end(start.Timestamp)
	e := add[hooks.ScavengeEnd](b)
	set(e, &e.Timestamp, clock)
	set(e, &e.CycleEnd, scavengerForm.readIn(b, e, &e.Stats, o.Element))
	o.scavengeStats(e, &e.Stats)
	if e.CycleEnd {
		o.cleared(e, &e.Stats.References)
	}
	o.scavenged = e
}

func (o operation) scavengeStats(e hooks.Event, stats *hooks.ScavengeStats) {
	o.copied(e, &stats.Flipped, "nursery")
	o.copied(e, &stats.Tenured, "tenure")
	copyFailedForm.readOrZero(o.builder, e, &stats.FailedFlip, o.ChildWith(copyFailedForm.element, "type", "nursery"))
	copyFailedForm.readOrZero(o.builder, e, &stats.FailedTenure, o.ChildWith(copyFailedForm.element, "type", "tenure"))
	expansionForm.readOrZero(o.builder, e, &stats.Expansion, o.Child(expansionForm.element))
	readScavengeWarnings(e, stats, o.Element)
}

// readScavengeWarnings serves both formats, whose warnings begin alike.
func readScavengeWarnings(e hooks.Event, stats *hooks.ScavengeStats, parent *stanza.Element) {
	set(e, &stats.RememberedSetOverflow, warningIn(parent, "remembered set overflow detected") != nil)
	if stats.RememberedSetOverflow {
		set(e, &stats.CausedRememberedSetOverflow, warningIn(parent, "remembered set overflow triggered") != nil)
	}
	set(e, &stats.ScanCacheOverflow, warningIn(parent, "scan cache overflow") != nil)
	set(e, &stats.Backout, warningIn(parent, "aborted collection") != nil)
}

func (o operation) copied(e hooks.Event, counts *hooks.CopyCounts, space string) {
	if !copiedForm.read(o.builder, e, counts, o.ChildWith(copiedForm.element, "type", space)) {
		know(e, &counts.Objects, &counts.Bytes)
	}
}

func (o operation) copyForward() {
	b := o.builder
	start := add[hooks.CopyForwardStart](b)
	set(start, &start.Timestamp, b.clock())
	clock := o.end(start.Timestamp)
	e := add[hooks.CopyForwardEnd](b)
	set(e, &e.Timestamp, clock)
	stats := &e.CopyForwardStats
	o.copied(e, &stats.Eden, "eden")
	o.copied(e, &stats.Other, "other")
	cardCleanForm.readIn(b, e, &stats.CardCleaned, o.Element)
	tracedForm.readOrZero(b, e, &stats.TracedEden, o.ChildWith(tracedForm.element, "type", "eden"))
	tracedForm.readOrZero(b, e, &stats.TracedOther, o.ChildWith(tracedForm.element, "type", "other"))
	regions := o.Child("regions")
	b.get(e, &stats.EdenRegions, regions, "eden")
	b.get(e, &stats.OtherRegions, regions, "other")
	if !b.get(e, &stats.MarkedRegions, regions, "marked") && regions != nil {
		know(e, &stats.MarkedRegions)
	}
	cardsClearedForm.readIn(b, e, &e.IRRSStats, o.Element)
	o.cleared(e, &stats.References)
	expansionForm.readOrZero(b, e, &stats.Expansion, o.Child(expansionForm.element))
	set(e, &stats.ScanCacheOverflow, warningIn(o.Element, "scan cache overflow") != nil)
	set(e, &stats.Aborted, warningIn(o.Element, "operation aborted") != nil)
	o.packetOverflow(e, &e.WorkPacketStats)
}
