package verbose

import "github.com/heapsim/heapsim/hooks"

// Balanced's own mark, sweep and compact events have no timestamp. Each directly
// follows the common event of its phase, which gives the time taken.
func (c *current) listenToBalanced(h *hooks.Hooks) {
	var took span
	listen(c.Log, balanced, &h.MarkEnd, func(e *hooks.MarkEnd) { took = c.since(hooks.IDMarkStart, e.Timestamp) })
	listen(c.Log, balanced, &h.SweepEnd, func(e *hooks.SweepEnd) { took = c.since(hooks.IDSweepStart, e.Timestamp) })
	listen(c.Log, balanced, &h.CompactEnd, func(e *hooks.CompactEnd) { took = c.since(hooks.IDCompactStart, e.Timestamp) })

	// Upstream: MM_VerboseHandlerOutputVLHGC::handleGMPMarkEnd, MM_VerboseHandlerOutputVLHGC::handleGlobalGCMarkEnd.
	listen(c.Log, balanced, &h.GMPMarkEnd, func(e *hooks.GMPMarkEnd) {
		c.markOperation("mark increment", took, &e.MarkStats, &e.WorkPacketStats)
	})
	listen(c.Log, balanced, &h.VLHGCGlobalGCMarkEnd, func(e *hooks.VLHGCGlobalGCMarkEnd) {
		c.markOperation("global mark", took, &e.MarkStats, &e.WorkPacketStats)
	})
	// Upstream: MM_VerboseHandlerOutputVLHGC::handleReclaimSweepEnd,
	// MM_VerboseHandlerOutputVLHGC::handleReclaimCompactEnd.
	listen(c.Log, balanced, &h.ReclaimSweepEnd, func(*hooks.ReclaimSweepEnd) { c.sweep(took) })
	listen(c.Log, balanced, &h.ReclaimCompactEnd, func(e *hooks.ReclaimCompactEnd) {
		c.operation("compact", c.cycle, took, func() {
			compactForm.start(&c.printer, &e.CompactStats)
			c.finish(` />`)
			cardsClearedForm.write(&c.printer, &e.IRRSStats)
		})
	})
	// Upstream: MM_VerboseHandlerOutputVLHGC::handleTaxationEntryPoint.
	listen(c.Log, balanced, &h.TarokIncrementStart, func(e *hooks.TarokIncrementStart) {
		interval := c.checked(c.interval(start{hook: e.ID()}, e.Timestamp))
		c.line(`<allocation-taxation id="$" taxation-threshold="$" timestamp="$" intervalms="$" />`,
			c.nextID(), e.TaxationThreshold, c.date(), interval)
	})
	listen(c.Log, balanced, &h.CopyForwardEnd, c.copyForward)
	// PGC_MARK_END writes nothing. No VM fires it, and the copy forward shows the same trace.
}

// Upstream: MM_VerboseHandlerOutputVLHGC::handleCopyForwardEnd.
func (c *current) copyForward(e *hooks.CopyForwardEnd) {
	stats := &e.CopyForwardStats
	c.operation("copy forward", hooks.CyclePartial, c.since(hooks.IDCopyForwardStart, e.Timestamp), func() {
		copiedForm.write(&c.printer, &stats.Eden, "eden")
		copiedForm.write(&c.printer, &stats.Other, "other")
		cardCleanForm.write(&c.printer, &stats.CardCleaned)
		if stats.Aborted || stats.MarkedRegions != 0 {
			tracedForm.write(&c.printer, &stats.TracedEden, "eden")
			tracedForm.write(&c.printer, &stats.TracedOther, "other")
		}
		c.start(`<regions eden="$" other="$"`, stats.EdenRegions, stats.OtherRegions)
		if stats.MarkedRegions != 0 {
			c.add(` evacuated="$" marked="$"`,
				stats.EdenRegions+stats.OtherRegions-stats.MarkedRegions, stats.MarkedRegions)
		}
		c.finish(` />`)
		cardsClearedForm.write(&c.printer, &e.IRRSStats)
		c.cleared(&stats.References)
		c.collectorExpansion(&stats.Expansion)
		if stats.ScanCacheOverflow {
			c.warning("scan cache overflow (storage acquired from heap)")
		}
		if stats.Aborted {
			c.warning("operation aborted due to insufficient free space")
		}
		c.packetOverflow(&e.WorkPacketStats)
	})
}

// markPhaseOutcome says why a concurrent slice of the global mark phase ended.
// Upstream: MM_VerboseHandlerOutputVLHGC::getConcurrentTerminationReason.
func markPhaseOutcome(stats *hooks.ConcurrentStats) string {
	met := stats.BytesScanned >= stats.ScanTarget
	stopped := stats.Termination != hooks.TerminationNone
	switch {
	case met && stopped:
		return "Work target met and termination requested"
	case met:
		return "Work target met"
	case stopped:
		return "Termination requested"
	}
	return "Completed all work in GC phase"
}
