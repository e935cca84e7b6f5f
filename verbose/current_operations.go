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
		c.markOperation("mark", c.since(hooks.IDMarkStart, e.Timestamp), &e.MarkStats, e.WorkPacketStats)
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
func (c *current) markOperation(kind string, took span, stats *hooks.MarkStats, packets hooks.WorkPacketStats) {
	c.operation(kind, c.cycle, took, func() {
		c.traceInfo(stats)
		c.cleared(&stats.References)
		c.packetOverflow(packets)
	})
}

func (c *current) traceInfo(stats *hooks.MarkStats) {
	c.line(`<trace-info objectcount="$" scancount="$" scanbytes="$" />`,
		stats.ObjectsMarked, stats.ObjectsScanned, stats.BytesScanned)
	if c.family == balanced && stats.ObjectsCardCleaned != 0 {
		c.line(`<cardclean-info objects="$" bytes="$" />`, stats.ObjectsCardCleaned, stats.BytesCardCleaned)
	}
}

// cleared prints all that a mark or a copy-forward let go of once it had traced.
// Upstream: MM_VerboseHandlerOutputVLHGC::outputOffHeapInfo.
func (c *current) cleared(r *hooks.ReferenceStats) {
	if r.OffHeap.Candidates != 0 {
		c.line(`<offheap candidates="$" cleared="$" />`, r.OffHeap.Candidates, r.OffHeap.Cleared)
	}
	c.references(r)
	c.weakTable("stringconstants", r.Strings)
	c.weakTable("object-monitors", r.Monitors)
}

// Upstream: MM_VerboseHandlerOutput::outputStringConstantInfo, MM_VerboseHandlerOutput::outputMonitorReferenceInfo.
func (c *current) weakTable(element string, counts hooks.TableCounts) {
	if counts.Candidates != 0 {
		c.line(`<$ candidates="$" cleared="$"  />`, element, counts.Candidates, counts.Cleared)
	}
}

// Upstream: MM_VerboseHandlerOutputStandardJava::outputUnfinalizedInfo,
// MM_VerboseHandlerOutputStandardJava::outputReferenceInfo.
func (c *current) references(r *hooks.ReferenceStats) {
	if r.FinalizableCandidates != 0 {
		c.line(`<finalization candidates="$" enqueued="$" />`, r.FinalizableCandidates, r.FinalizableEnqueued)
	}
	for i, counts := range [...]hooks.ReferenceCounts{r.Soft, r.Weak, r.Phantom} {
		if counts.Candidates == 0 {
			continue
		}
		kind := [...]string{"soft", "weak", "phantom"}[i]
		c.start(`<references type="$" candidates="$" cleared="$" enqueued="$"`,
			kind, counts.Candidates, counts.Cleared, counts.Enqueued)
		if kind == "soft" && r.MaxSoftThreshold != 0 {
			c.add(` dynamicThreshold="$" maxThreshold="$"`, r.DynamicSoftThreshold, r.MaxSoftThreshold)
		}
		c.finish(` />`)
	}
}

func (c *current) packetOverflow(packets hooks.WorkPacketStats) {
	if packets.OverflowCount != 0 {
		c.line(`<warning details="work packet overflow" count="$" packetcount="$" />`,
			packets.OverflowCount, packets.PacketCount)
	}
}

// Upstream: MM_VerboseHandlerOutputStandard::handleSweepEnd.
func (c *current) sweep(took span) {
	c.startOperation("sweep", c.cycle, took)
	c.finish(` />`)
}

// Upstream: MM_VerboseHandlerOutputStandard::handleCompactEnd.
func (c *current) compact(e *hooks.CompactEnd) {
	stats := e.CompactStats
	c.operation("compact", c.cycle, c.since(hooks.IDCompactStart, e.Timestamp), func() {
		if stats.Prevented == hooks.PreventedNone {
			c.line(`<compact-info movecount="$" movebytes="$" reason="$" />`,
				stats.MovedObjects, stats.MovedBytes, stats.Reason.String())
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
		c.line(`<classunload-info classloadercandidates="$" classloadersunloaded="$" classesunloaded="$"`+
			` anonymousclassesunloaded="$" quiescems="$" setupms="$" scanms="$" postms="$" />`,
			e.ClassLoaderCandidates, e.ClassLoaderCount, e.ClassesCount, e.AnonymousClassesCount, millis(e.QuiesceTime),
			fromNanos(e.CleanUpClassLoadersStartTime), fromNanos(e.CleanUpClassLoaders),
			fromNanos(e.CleanUpClassLoadersEndTime))
	})
}

// Upstream: MM_VerboseHandlerOutputStandard::handleScavengeEndNoLock,
// MM_VerboseHandlerOutputStandardJava::handleScavengeEndInternal.
func (c *current) scavenge(took span, stats *hooks.ScavengeStats, cycleEnd bool) {
	c.operation("scavenge", hooks.CycleScavenge, took, func() {
		if cycleEnd {
			c.line(`<scavenger-info tenureage="$" tenuremask="$" tiltratio="$" />`,
				stats.TenureAge, mask(stats.TenureMask), stats.TiltRatio)
		}
		if stats.Flipped.Objects != 0 {
			c.copied("nursery", stats.Flipped)
		}
		if stats.Tenured.Objects != 0 {
			c.copied("tenure", stats.Tenured)
		}
		c.copyFailed("nursery", stats.FailedFlip)
		c.copyFailed("tenure", stats.FailedTenure)
		if cycleEnd {
			c.references(&stats.References)
			c.weakTable("object-monitors", stats.References.Monitors)
		}
		c.collectorExpansion(stats.Expansion)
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

func (c *current) copied(space string, counts hooks.CopyCounts) {
	c.line(`<memory-copied type="$" objects="$" bytes="$" bytesdiscarded="$" />`,
		space, counts.Objects, counts.Bytes, counts.DiscardedBytes)
}

func (c *current) copyFailed(space string, failed hooks.Volume) {
	if failed.Objects != 0 {
		c.line(`<copy-failed type="$" objects="$" bytes="$" />`, space, failed.Objects, failed.Bytes)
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
