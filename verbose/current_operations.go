package verbose

import "github.com/heapsim/heapsim/hooks"

func (c *current) listenToOperations(h *hooks.Hooks) {
	noteStart := func(e hooks.Event, clock int64) { c.starts[start{hook: e.ID()}] = clock }
	listen(c.Log, pausing, &h.MarkStart, func(e *hooks.MarkStart) { noteStart(e, e.Timestamp) })
	listen(c.Log, pausing, &h.SweepStart, func(e *hooks.SweepStart) { noteStart(e, e.Timestamp) })
	listen(c.Log, pausing, &h.CompactStart, func(e *hooks.CompactStart) { noteStart(e, e.Timestamp) })
	listen(c.Log, pausing, &h.ClassUnloadingStart, func(e *hooks.ClassUnloadingStart) { noteStart(e, e.Timestamp) })
	listen(c.Log, standard, &h.ScavengeStart, func(e *hooks.ScavengeStart) { noteStart(e, e.Timestamp) })
	listen(c.Log, balanced, &h.CopyForwardStart, func(e *hooks.CopyForwardStart) { noteStart(e, e.Timestamp) })

	listen(c.Log, standard, &h.MarkEnd, func(e *hooks.MarkEnd) {
		c.markOperation("mark", c.since(hooks.IDMarkStart, e.Timestamp), &e.MarkStats, &e.WorkPacketStats)
	})
	listen(c.Log, standard, &h.SweepEnd, func(e *hooks.SweepEnd) { c.sweep(c.since(hooks.IDSweepStart, e.Timestamp)) })
	// Upstream: MM_VerboseHandlerOutputStandard::handleCompactStart.
	listen(c.Log, standard, &h.CompactStart, func(e *hooks.CompactStart) {
		if e.Stats.MicroFragmentation || e.Stats.MacroFragmentation {
			c.memoryInfo(&e.Stats)
		}
	})
	listen(c.Log, standard, &h.CompactEnd, c.compact)
	listen(c.Log, pausing, &h.ClassUnloadingEnd, c.classUnloading)
	listen(c.Log, standard, &h.ScavengeEnd, func(e *hooks.ScavengeEnd) {
		c.scavenge(c.since(hooks.IDScavengeStart, e.Timestamp), &e.Stats, e.CycleEnd)
	})
	// Upstream: MM_VerboseHandlerOutputStandard::handleScavengePercolate.
	listen(c.Log, standard, &h.PercolateCollect, func(e *hooks.PercolateCollect) {
		c.line(`<percolate-collect id="$" from="nursery" to="global" reason="$" timestamp="$"/>`,
			c.nextID(), e.Reason.String(), c.date())
	})
}

// startOperation begins the tag of a gc-op that belongs to the given cycle.
func (c *current) startOperation(kind string, cycle hooks.CycleType, took span) {
	duration := c.checked(took)
	c.start(`<gc-op id="$" type="$" timems="$" contextid="$" timestamp="$"`,
		c.nextID(), kind, duration, c.contexts[cycle], c.date())
}

// operation prints a gc-op around what body prints.
// Upstream: MM_VerboseHandlerOutput::handleGCOPOuterStanzaStart.
func (c *current) operation(kind string, cycle hooks.CycleType, took span, body func()) {
	c.startOperation(kind, cycle, took)
	c.finish(`>`)
	body()
	c.line(`</gc-op>`)
}

// Upstream: MM_VerboseHandlerOutputStandard::handleMarkEnd,
// MM_VerboseHandlerOutputStandardJava::handleMarkEndInternal, MM_VerboseHandlerOutputVLHGC::outputMarkSummary.
func (c *current) markOperation(kind string, took span, stats *hooks.MarkStats, packets *hooks.WorkPacketStats) {
	c.operation(kind, c.cycle, took, func() {
		c.traceInfo(stats)
		c.cleared(&stats.References)
		c.packetOverflow(packets)
	})
}

func (c *current) traceInfo(stats *hooks.MarkStats) {
	traceInfoForm.write(&c.printer, stats)
	if c.family == balanced && stats.ObjectsCardCleaned != 0 {
		cardCleanInfoForm.write(&c.printer, stats)
	}
}

// cleared prints all that a mark or a copy-forward let go of once it had traced.
// Upstream: MM_VerboseHandlerOutputVLHGC::outputOffHeapInfo.
func (c *current) cleared(r *hooks.ReferenceStats) {
	c.weakTable(offHeapForm, &r.OffHeap)
	c.references(r)
	c.weakTable(stringsForm, &r.Strings)
	c.weakTable(monitorsForm, &r.Monitors)
}

// Upstream: MM_VerboseHandlerOutput::outputStringConstantInfo, MM_VerboseHandlerOutput::outputMonitorReferenceInfo.
func (c *current) weakTable(line *form[hooks.TableCounts], counts *hooks.TableCounts) {
	if counts.Candidates != 0 {
		line.write(&c.printer, counts)
	}
}

// Upstream: MM_VerboseHandlerOutputStandardJava::outputUnfinalizedInfo,
// MM_VerboseHandlerOutputStandardJava::outputReferenceInfo.
func (c *current) references(r *hooks.ReferenceStats) {
	if r.FinalizableCandidates != 0 {
		finalizationForm.write(&c.printer, r)
	}
	for i, counts := range referenceCounts(r) {
		if counts.Candidates == 0 {
			continue
		}
		kind := referenceKinds[i]
		referencesForm.start(&c.printer, counts, kind)
		if kind == "soft" && r.MaxSoftThreshold != 0 {
			c.add(` dynamicThreshold="$" maxThreshold="$"`, r.DynamicSoftThreshold, r.MaxSoftThreshold)
		}
		c.finish(` />`)
	}
}

var referenceKinds = [...]string{"soft", "weak", "phantom"}

// referenceCounts is in the order of referenceKinds.
func referenceCounts(r *hooks.ReferenceStats) [len(referenceKinds)]*hooks.ReferenceCounts {
	return [...]*hooks.ReferenceCounts{&r.Soft, &r.Weak, &r.Phantom}
}

func (c *current) packetOverflow(packets *hooks.WorkPacketStats) {
	if packets.OverflowCount != 0 {
		packetOverflowForm.write(&c.printer, packets)
	}
}

// Upstream: MM_VerboseHandlerOutputStandard::handleSweepEnd.
func (c *current) sweep(took span) {
	c.startOperation("sweep", c.cycle, took)
	c.finish(` />`)
}

// Upstream: MM_VerboseHandlerOutputStandard::handleCompactEnd.
func (c *current) compact(e *hooks.CompactEnd) {
	stats := &e.CompactStats
	c.operation("compact", c.cycle, c.since(hooks.IDCompactStart, e.Timestamp), func() {
		if stats.Prevented == hooks.PreventedNone {
			compactForm.start(&c.printer, stats)
			c.add(` reason="$"`, stats.Reason.String())
			c.finish(` />`)
			return
		}
		c.line(`<compact-info reason="$" />`, stats.Reason.String())
		c.compactionPrevented(stats.Prevented)
	})
}

func (p *printer) compactionPrevented(why hooks.CompactPrevented) {
	p.line(`<warning details="compaction prevented due to $" />`, why.String())
}

// Upstream: MM_VerboseHandlerOutputStandardJava::handleClassUnloadEnd,
// MM_VerboseHandlerOutputVLHGC::handleClassUnloadEnd.
func (c *current) classUnloading(e *hooks.ClassUnloadingEnd) {
	c.operation("classunload", c.cycle, c.since(hooks.IDClassUnloadingStart, e.Timestamp), func() {
		unloadForm.write(&c.printer, e)
	})
}

// Upstream: MM_VerboseHandlerOutputStandard::handleScavengeEndNoLock,
// MM_VerboseHandlerOutputStandardJava::handleScavengeEndInternal.
func (c *current) scavenge(took span, stats *hooks.ScavengeStats, cycleEnd bool) {
	c.operation("scavenge", hooks.CycleScavenge, took, func() {
		if cycleEnd {
			scavengerForm.write(&c.printer, stats)
		}
		if stats.Flipped.Objects != 0 {
			copiedForm.write(&c.printer, &stats.Flipped, "nursery")
		}
		if stats.Tenured.Objects != 0 {
			copiedForm.write(&c.printer, &stats.Tenured, "tenure")
		}
		c.copyFailed("nursery", &stats.FailedFlip)
		c.copyFailed("tenure", &stats.FailedTenure)
		if cycleEnd {
			c.references(&stats.References)
			c.weakTable(monitorsForm, &stats.References.Monitors)
		}
		c.collectorExpansion(&stats.Expansion)
		c.rememberedSetWarnings(stats.RememberedSetOverflow, stats.CausedRememberedSetOverflow)
		if stats.ScanCacheOverflow {
			// The cost model charges nothing for the new chunk.
			c.warning("scan cache overflow (new chunk allocation acquired durationms=0, fromHeap=false)")
		}
		if stats.Backout {
			c.warning("aborted collection due to insufficient free space")
		}
	})
}

func (c *current) copyFailed(space string, failed *hooks.Volume) {
	if failed.Objects != 0 {
		copyFailedForm.write(&c.printer, failed, space)
	}
}

func (p *printer) rememberedSetWarnings(overflowed, caused bool) {
	if overflowed {
		p.warning("remembered set overflow detected")
	}
	if overflowed && caused {
		p.warning("remembered set overflow triggered")
	}
}
