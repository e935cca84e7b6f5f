package verbose

import (
	"math"

	"github.com/heapsim/heapsim/hooks"
)

func (o *old) chainCollections(h *hooks.Hooks) {
	chain(o, standard, &h.GlobalGCIncrementStart, joins, func(e *hooks.GlobalGCIncrementStart, _ place) output {
		return o.collectionStart("global", globalGCs, e.Timestamp, e.GlobalGCCount, o.scavengeCount(e))
	})
	chain(o, standard, &h.GlobalGCIncrementEnd, joins, o.globalEnd)
	chain(o, standard, &h.GlobalGCEnd, joins, nil)
	chain(o, standard, &h.MarkStart, joins, nil)
	chain(o, standard, &h.MarkEnd, joins, nil)
	chain(o, standard, &h.SweepStart, joins, nil)
	chain(o, standard, &h.SweepEnd, joins, nil)
	chain(o, standard, &h.CompactStart, joins, nil)
	chain(o, pausing, &h.CompactEnd, joins, plain(o.compactEnd))
	chain(o, pausing, &h.ClassUnloadingStart, joins, nil)
	chain(o, pausing, &h.ClassUnloadingEnd, joins, o.classUnloadingEnd)

	chain(o, standard, &h.LocalGCStart, joins, func(e *hooks.LocalGCStart, _ place) output {
		return o.collectionStart("scavenger", scavenges, e.Timestamp, e.LocalGCCount, e.GlobalGCCount)
	})
	chain(o, standard, &h.ScavengeEnd, joins, nil)
	chain(o, standard, &h.LocalGCEnd, joins, o.scavengeEnd)
	// Upstream: MM_VerboseEventPercolateCollect::formattedOutput.
	chain(o, standard, &h.PercolateCollect, joins, plain(func(e *hooks.PercolateCollect) {
		o.line(`<percolating_collect reason="$" />`, e.Reason.String())
	}))

	chain(o, pausing, &h.HeapResize, joins, o.heapResize)
	// Upstream: MM_VerboseEventExcessiveGCRaised::formattedOutput.
	chain(o, pausing, &h.ExcessiveGCRaised, joins, plain(func(e *hooks.ExcessiveGCRaised) {
		o.warning(excessiveWarning(e))
	}))
}

// scavengeCount is all ones where there is no scavenger, so that totalid is one less than id.
func (o *old) scavengeCount(e *hooks.GlobalGCIncrementStart) uint64 {
	if policy := hooks.FamilyOf(o.vm.GCPolicy); policy == hooks.FamilyFlat || policy == hooks.FamilyNoGC {
		return math.MaxUint64
	}
	return e.LocalGCCount
}

// Upstream: MM_VerboseEventGlobalGCStart::formattedOutput, MM_VerboseEventLocalGCStart::formattedOutput.
func (o *old) collectionStart(label string, kind stanzaKind, clock int64, count, otherCount uint64) output {
	_, interval := o.begin(kind, clock)
	return func() {
		o.line(`<gc type="$" id="$" totalid="$" intervalms="$">`, label, count, count+otherCount, interval)
		o.owe(`</gc>`)
	}
}

func (o *old) collectionEnd(kind stanzaKind, clock int64, lastLines func()) output {
	o.tallies[kind].end = clock
	return func() { o.closing(`</gc>`, lastLines) }
}

// globalPhases is what the end of a global collection consumes.
type globalPhases struct {
	mark, sweep, compact, total span
	marked                      hooks.MarkEnd
	fixup                       hooks.GlobalGCEnd
}

// findPhases looks no further back than the collection's start, at the head of
// the view: an epsilon cycle has no phases, and most collections do not compact.
// Upstream: MM_VerboseEventGlobalGCEnd::consumeEvents.
func findPhases(at place) (p globalPhases) {
	markStart, _ := before[hooks.MarkStart](at)
	if end, _ := before[hooks.MarkEnd](at); markStart != nil && end != nil {
		p.mark = between(markStart.Timestamp, end.Timestamp)
		p.marked = *end
	}
	sweepStart, _ := before[hooks.SweepStart](at)
	if end, _ := before[hooks.SweepEnd](at); sweepStart != nil && end != nil {
		p.sweep = between(sweepStart.Timestamp, end.Timestamp)
	}
	compactStart, _ := before[hooks.CompactStart](at)
	if end, _ := before[hooks.CompactEnd](at); compactStart != nil && end != nil {
		p.compact = between(compactStart.Timestamp, end.Timestamp)
	}
	for _, l := range at.later() {
		if end, ok := l.event.(*hooks.GlobalGCEnd); ok {
			p.fixup = *end
			break
		}
	}
	return p
}

// Upstream: MM_VerboseEventGlobalGCEnd::formattedOutput.
func (o *old) globalEnd(e *hooks.GlobalGCIncrementEnd, at place) output {
	start, from := before[hooks.GlobalGCIncrementStart](at)
	if start == nil {
		return nil
	}
	p := findPhases(at.since(from))
	p.total = between(start.Timestamp, e.Timestamp)
	adaptSoftThreshold(&p.marked.MarkStats.References, &e.CommonData)
	return o.collectionEnd(globalGCs, e.Timestamp, func() {
		if packets := &p.marked.WorkPacketStats; packets.OverflowCount != 0 {
			oldOverflowForm.write(&o.printer, packets)
		}
		o.finalization(&p.marked.MarkStats.References)
		if o.opts.Extensions && p.fixup.FixHeapForWalkReason != hooks.FixHeapNone {
			o.line(`<fixup reason="$" timems="$" />`,
				p.fixup.FixHeapForWalkReason.String(), millis(p.fixup.FixHeapForWalkTime))
		}
		mark := o.checked("timems mark", p.mark)
		sweep := o.checked("timems sweep", p.sweep)
		total := o.checked("timems total", p.total)
		compact := o.checked("timems compact", p.compact)
		o.line(`<timesms mark="$" sweep="$" compact="$" total="$" />`, mark, sweep, compact, total)
		o.referencesCleared(&p.marked.MarkStats.References)
		o.nursery(&e.CommonData)
		o.tenured(&e.CommonData, false, nil)
	})
}

func (o *old) finalization(r *hooks.ReferenceStats) {
	if r.FinalizableEnqueued != 0 {
		o.line(`<finalization objectsqueued="$" />`, r.FinalizableEnqueued)
	}
}

func anyCleared(r *hooks.ReferenceStats) bool {
	return r.Soft.Cleared != 0 || r.Weak.Cleared != 0 || r.Phantom.Cleared != 0
}

func (o *old) referencesCleared(r *hooks.ReferenceStats) {
	if anyCleared(r) {
		oldClearedForm.write(&o.printer, r, r.DynamicSoftThreshold)
	}
}

// Upstream: MM_VerboseEventCompactEnd::formattedOutput.
func (o *old) compactEnd(e *hooks.CompactEnd) {
	stats := e.CompactStats
	if o.family == balanced {
		stats = hooks.CompactStats{} // upstream reads the standard collector's statistics, which stay empty
	}
	if stats.Prevented != hooks.PreventedNone {
		o.compactionPrevented(stats.Prevented)
		return
	}
	oldCompactionForm.write(&o.printer, &stats, stats.Reason.String())
}

// Upstream: MM_VerboseEventClassUnloadingEnd::formattedOutput.
func (o *old) classUnloadingEnd(e *hooks.ClassUnloadingEnd, at place) output {
	var took span
	if start, _ := before[hooks.ClassUnloadingStart](at); start != nil {
		took = between(start.Timestamp, e.Timestamp)
	}
	return func() {
		total := o.checked("classloadersunloaded timetakenms", took)
		o.start(`<classunloading classloaders="$" classes="$" timevmquiescems="$"`,
			e.ClassLoaderCount, e.ClassesCount, millis(e.QuiesceTime))
		if o.opts.Extensions {
			o.add(` setup="$" scan="$" post="$" totalms="$"`,
				fromNanos(e.CleanUpClassLoadersStartTime), fromNanos(e.CleanUpClassLoaders),
				fromNanos(e.CleanUpClassLoadersEndTime), total)
		} else {
			o.add(` timetakenms="$"`, total)
		}
		o.finish(` />`)
	}
}

// Upstream: MM_VerboseEventLocalGCEnd::formattedOutput.
func (o *old) scavengeEnd(e *hooks.LocalGCEnd, at place) output {
	start, from := before[hooks.LocalGCStart](at)
	if start == nil {
		return nil
	}
	var references hooks.ReferenceStats
	if copied, _ := before[hooks.ScavengeEnd](at.since(from)); copied != nil {
		references = copied.Stats.References
	}
	return o.collectionEnd(scavenges, e.Timestamp, func() {
		o.scavengeTroubles(e)
		oldCopiedForm.write(&o.printer, &hooks.CopyCounts{Objects: e.FlipCount, Bytes: e.FlipBytes}, "flipped")
		oldCopiedForm.write(&o.printer, &hooks.CopyCounts{Objects: e.TenureCount, Bytes: e.TenureBytes}, "tenured")
		o.finalization(&references)
		o.referencesCleared(&references)
		if e.Tilted {
			o.line(`<scavenger tiltratio="$" />`, percent(e.NurseryTotalBytes, e.TotalMemorySize-e.TenureTotalBytes))
		}
		o.startSpace("nursery", e.NurseryFreeBytes, e.NurseryTotalBytes)
		o.finish(` tenureage="0" />`) // upstream reads statistics that never get the age
		o.tenured(&hooks.CommonData{
			TenureFreeBytes: e.TenureFreeBytes, TenureTotalBytes: e.TenureTotalBytes,
			LOAEnabled: e.LOAEnabled, TenureLOAFreeBytes: e.TenureLOAFreeBytes, TenureLOATotalBytes: e.TenureLOATotalBytes,
		}, false, nil)
		o.totalTime(between(start.Timestamp, e.Timestamp))
	})
}

func (o *old) scavengeTroubles(e *hooks.LocalGCEnd) {
	o.rememberedSetWarnings(bool(e.RememberedSetOverflowed), bool(e.CausedRememberedSetOverflow))
	if e.ScanCacheOverflow {
		o.warning("scan cache overflow detected")
	}
	if e.FailedFlipCount != 0 {
		oldFailedForm.write(&o.printer, &hooks.Volume{Objects: e.FailedFlipCount, Bytes: e.FailedFlipBytes}, "flipped")
	}
	if e.FailedTenureCount != 0 {
		oldFailedForm.write(&o.printer, &hooks.Volume{Objects: e.FailedTenureCount, Bytes: e.FailedTenureBytes}, "tenured")
	}
	if e.Backout {
		o.warning("aborted collection")
	}
}

// heapResize prints one line for a resize and the later ones of its kind in the same collection.
// Upstream: MM_VerboseEventHeapResize::formattedOutput, MM_VerboseEventHeapResize::consumeEvents.
func (o *old) heapResize(e *hooks.HeapResize, at place) output {
	var tag string
	switch e.ResizeType {
	case hooks.ResizeExpand:
		tag = "expansion"
	case hooks.ResizeContract:
		tag = "contraction"
	default:
		return nil
	}
	absorbResizes(e, at.later())
	return func() {
		o.start(`<$ type="$"`, tag, oldSpaceName(e.SubSpaceType))
		if e.Amount == 0 {
			o.finish(` result="failed" />`)
			return
		}
		// Upstream takes these microseconds for nanoseconds, so the time is nearly always 0.000.
		o.add(` amount="$" newsize="$" timetaken="$" reason="$"`,
			e.Amount, e.NewHeapSize, fromNanos(e.TimeTaken), e.Reason.Text(e.ResizeType))
		if e.Ratio != 0 {
			o.add(` gctimepercent="$"`, e.Ratio)
		}
		o.finish(` />`)
	}
}

func absorbResizes(e *hooks.HeapResize, later []link) {
	for i := range later {
		switch next := later[i].event.(type) {
		case *hooks.LocalGCEnd, *hooks.GlobalGCIncrementEnd, *hooks.ConcurrentCollectionEnd, *hooks.AllocationFailureEnd:
			return
		case *hooks.HeapResize:
			if next.ResizeType == e.ResizeType && next.SubSpaceType == e.SubSpaceType && next.Reason == e.Reason {
				e.Amount += next.Amount
				e.TimeTaken += next.TimeTaken
				e.NewHeapSize = next.NewHeapSize
				later[i].consume = nil
			}
		}
	}
}
