package verbose

import "github.com/heapsim/heapsim/hooks"

func (c *current) listenToConcurrentMark(h *hooks.Hooks) {
	listen(c.Log, pausing, &h.ConcurrentPhaseStart, c.phaseStart)
	listen(c.Log, pausing, &h.ConcurrentPhaseEnd, c.phaseEnd)
	listen(c.Log, standard, &h.ConcurrentKickoff, c.kickoff)
	listen(c.Log, standard, &h.ConcurrentHalted, c.halted)
	listen(c.Log, standard, &h.ConcurrentCollectionStart, c.finalCollection)
	// Upstream: MM_VerboseHandlerOutputStandard::handleConcurrentAborted.
	listen(c.Log, standard, &h.ConcurrentAborted, func(e *hooks.ConcurrentAborted) {
		c.line(`<concurrent-aborted id="$" timestamp="$">`, c.nextID(), c.date())
		c.line(`<reason value="$" />`, e.Reason.String())
		c.line(`</concurrent-aborted>`)
	})
	listen(c.Log, standard, &h.ConcurrentCompleteTracingEnd, func(e *hooks.ConcurrentCompleteTracingEnd) {
		c.finalStep("tracing", e.Duration, func() { tracingForm.write(&c.printer, e) })
	})
	listen(c.Log, standard, &h.ConcurrentRememberedSetScanEnd, func(e *hooks.ConcurrentRememberedSetScanEnd) {
		c.finalStep("rs-scan", e.Duration, func() { scanForm.write(&c.printer, e) })
	})
	listen(c.Log, standard, &h.ConcurrentCollectionCardCleaningEnd, func(e *hooks.ConcurrentCollectionCardCleaningEnd) {
		c.finalStep("card-cleaning", e.Duration, func() { cardCleaningForm.write(&c.printer, e) })
	})
}

// finalStep prints an operation that finishes a concurrent mark inside its pause.
// Upstream: MM_VerboseHandlerOutputStandard::handleConcurrentTracingEnd,
// MM_VerboseHandlerOutputStandard::handleConcurrentRememberedSetScanEnd,
// MM_VerboseHandlerOutputStandard::handleConcurrentCardCleaningEnd.
func (c *current) finalStep(kind string, duration int64, body func()) {
	c.operation(kind, hooks.CycleGlobal, span{length: fromNanos(duration)}, body)
}

func phaseName(cycle hooks.CycleType) string {
	switch cycle {
	case hooks.CycleGlobal:
		return "global mark"
	case hooks.CycleGlobalMarkPhase:
		return "GMP work packet processing"
	default:
		return cycle.String()
	}
}

// Upstream: MM_VerboseHandlerOutput::handleConcurrentStart,
// MM_VerboseHandlerOutputVLHGC::handleConcurrentStartInternal.
func (c *current) phaseStart(e *hooks.ConcurrentPhaseStart) {
	cycle := e.ConcurrentStats.CycleType
	c.starts[start{e.ID(), cycle}] = e.Timestamp
	c.line(`<concurrent-start id="$" type="$" contextid="$" timestamp="$">`,
		c.nextID(), phaseName(cycle), c.contexts[cycle], c.date())
	if c.family == balanced {
		c.line(`<concurrent-mark-start scanTarget="$" />`, e.ConcurrentStats.ScanTarget)
	}
	c.line(`</concurrent-start>`)
}

// Upstream: MM_VerboseHandlerOutput::handleConcurrentEnd,
// MM_VerboseHandlerOutputStandard::handleConcurrentEndInternal,
// MM_VerboseHandlerOutputVLHGC::handleConcurrentEndInternal.
func (c *current) phaseEnd(e *hooks.ConcurrentPhaseEnd) {
	stats := &e.ConcurrentStats
	cycle := stats.CycleType
	c.start(`<concurrent-end id="$" type="$" contextid="$" timestamp="$"`,
		c.nextID(), phaseName(cycle), c.contexts[cycle], c.date())
	switch {
	case c.family == balanced:
		c.add(` terminationReason="$"`, markPhaseOutcome(stats))
	case stats.Termination != hooks.TerminationNone:
		c.add(` terminationReason="$"`, stats.Termination.String())
	}
	c.finish(`>`)
	c.depth = 0 // upstream does not indent the operation inside
	took := between(c.starts[start{hooks.IDConcurrentPhaseStart, cycle}], e.Timestamp)
	switch cycle {
	case hooks.CycleScavenge:
		c.scavenge(took, &stats.Scavenge, false)
	case hooks.CycleGlobal:
		c.operation("trace", cycle, took, func() { c.concurrentTrace(stats) })
	default:
		c.operation("mark increment", cycle, took, func() { c.line(`<trace-info scanbytes="$" />`, stats.BytesScanned) })
	}
	c.line(`</concurrent-end>`)
	c.blank()
}

// Upstream: MM_VerboseHandlerOutputStandard::handleConcurrentMarkEnd.
func (c *current) concurrentTrace(stats *hooks.ConcurrentStats) {
	phaseTraceForm.write(&c.printer, stats)
	c.start(`<card-cleaning`)
	if stats.CardsCleaned != 0 {
		c.add(` reason="$"`, cardCleaningReason(stats.CardCleaningReason))
	}
	c.add(` bytesTraced="$" cardsCleaned="$"`, stats.CardBytesTraced, stats.CardsCleaned)
	c.finish(` />`)
}

func cardCleaningReason(reason hooks.CardCleaningReason) string {
	if reason == hooks.CardCleaningNone {
		return "unknown"
	}
	return reason.String()
}

// Upstream: MM_VerboseHandlerOutputStandard::handleConcurrentKickoff.
func (c *current) kickoff(e *hooks.ConcurrentKickoff) {
	reason := e.Reason.String()
	if e.Reason == hooks.KickoffLanguage {
		reason = e.LanguageReason.String()
	}
	c.line(`<concurrent-kickoff id="$" timestamp="$">`, c.nextID(), c.date())
	c.start(`<kickoff reason="$" targetBytes="$" thresholdFreeBytes="$"`, reason, e.TraceTarget, e.KickOffThreshold)
	if c.gencon {
		c.add(`  remainingFree="$" tenureFreeBytes="$" nurseryFreeBytes="$"`,
			e.RemainingFree, e.CommonData.TenureFreeBytes, e.CommonData.NurseryFreeBytes)
	} else {
		c.add(` remainingFree="$" tenureFreeBytes="$"`, e.RemainingFree, e.CommonData.TenureFreeBytes)
	}
	c.finish(` />`)
	c.line(`</concurrent-kickoff>`)
}

// haltedState says what a halted mark had left to do, card cleaning aside.
func haltedState(e *hooks.ConcurrentHalted) string {
	switch {
	case e.ScanClassesMode == hooks.ScanClassesPending || e.ScanClassesMode == hooks.ScanClassesActive:
		return "Class scanning incomplete"
	case !bool(e.IsTracingExhausted):
		return "Tracing incomplete"
	}
	return "Complete"
}

// Upstream: MM_VerboseHandlerOutputStandard::handleConcurrentHalted,
// MM_VerboseHandlerOutputStandardJava::handleConcurrentHaltedInternal.
func (c *current) halted(e *hooks.ConcurrentHalted) {
	c.line(`<concurrent-halted id="$" timestamp="$">`, c.nextID(), c.date())
	c.line(`<halted state="$" status="$" />`, haltedState(e), e.ExecutionMode.String())
	haltedTracedForm.write(&c.printer, e, percent(e.TracedTotal, e.TraceTarget))
	haltedCardsForm.write(&c.printer, e)
	c.line(`</concurrent-halted>`)
}

// Upstream: MM_VerboseHandlerOutputStandard::handleConcurrentCollectionStart.
func (c *current) finalCollection(e *hooks.ConcurrentCollectionStart) {
	interval := fromNanos(e.Timestamp - c.noteStart(start{hook: e.ID()}, e.Timestamp))
	c.line(`<concurrent-global-final id="$" timestamp="$" contextid="$" intervalms="$" >`,
		c.nextID(), c.date(), c.contexts[hooks.CycleGlobal], interval)
	finalTraceForm.write(&c.printer, e, cardCleaningReason(e.CardCleaningReason))
	c.line(`</concurrent-global-final>`)
}
