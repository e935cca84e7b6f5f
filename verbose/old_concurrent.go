package verbose

import "github.com/heapsim/heapsim/hooks"

func (o *old) chainConcurrent(h *hooks.Hooks) {
	chain(o, standard, &h.ConcurrentKickoff, ends, plain(o.kickoff))
	chain(o, standard, &h.ConcurrentHalted, joins, plain(o.halted))
	// Upstream: MM_VerboseEventConcurrentAborted::formattedOutput.
	chain(o, standard, &h.ConcurrentAborted, joins, plain(func(e *hooks.ConcurrentAborted) {
		o.line(`<con event="aborted" reason="$" />`, oldAbortReason(e.Reason))
	}))
	chain(o, standard, &h.ConcurrentCollectionStart, opens, o.finalCollection)
	// Upstream: MM_VerboseEventConcurrentEnd::formattedOutput.
	chain(o, standard, &h.ConcurrentCollectionEnd, closes, func(e *hooks.ConcurrentCollectionEnd, at place) output {
		start, _ := before[hooks.ConcurrentCollectionStart](at)
		if start == nil {
			return nil
		}
		return o.closePause(`</con>`, concurrentGCs, start.Timestamp, e.Timestamp, e.ExclusiveAccessTime, &e.GCEndData)
	})
	o.chainFinalSteps(h)
	chain(o, standard, &h.CompletedConcurrentSweep, joins, plain(o.sweepCompletedInPause))
	// Upstream: MM_VerboseEventConcurrentlyCompletedSweepPhase::formattedOutput.
	chain(o, standard, &h.ConcurrentlyCompletedSweepPhase, ends, plain(func(e *hooks.ConcurrentlyCompletedSweepPhase) {
		o.line(`<con event="completed sweep" timestamp="$">`, o.date(e))
		o.line(`<stats bytes="$" time="$" />`, e.BytesSwept, millis(e.TimeElapsed))
		o.line(`</con>`)
		o.endStanza()
	}))
}

// reading is the clock and the count of overflows at one end of a step
// that finishes a concurrent mark inside its pause.
type reading struct {
	clock     int64
	overflows uint64
}

func (o *old) chainFinalSteps(h *hooks.Hooks) {
	chain(o, standard, &h.ConcurrentCompleteTracingStart, joins, nil)
	chain(o, standard, &h.ConcurrentCompleteTracingEnd, joins, o.tracingEnd)
	chain(o, standard, &h.ConcurrentRememberedSetScanStart, joins, nil)
	chain(o, standard, &h.ConcurrentRememberedSetScanEnd, joins, o.rememberedSetScanEnd)
	chain(o, standard, &h.ConcurrentCollectionCardCleaningStart, joins, nil)
	chain(o, standard, &h.ConcurrentCollectionCardCleaningEnd, joins, o.cardCleaningEnd)
}

func (o *old) tracingEnd(e *hooks.ConcurrentCompleteTracingEnd, at place) output {
	start, _ := before[hooks.ConcurrentCompleteTracingStart](at)
	if start == nil {
		return nil
	}
	return o.finalStep("complete marking", "timetakenms",
		reading{start.Timestamp, start.WorkStackOverflowCount}, reading{e.Timestamp, e.WorkStackOverflowCount},
		`<stats traced="$"`, e.BytesTraced)
}

func (o *old) rememberedSetScanEnd(e *hooks.ConcurrentRememberedSetScanEnd, at place) output {
	start, _ := before[hooks.ConcurrentRememberedSetScanStart](at)
	if start == nil {
		return nil
	}
	return o.finalStep("remembered set scan", "timetakenms",
		reading{start.Timestamp, start.WorkStackOverflowCount}, reading{e.Timestamp, e.WorkStackOverflowCount},
		`<stats objectsfound="$" traced="$"`, e.ObjectsFound, e.BytesTraced)
}

func (o *old) cardCleaningEnd(e *hooks.ConcurrentCollectionCardCleaningEnd, at place) output {
	start, _ := before[hooks.ConcurrentCollectionCardCleaningStart](at)
	if start == nil {
		return nil
	}
	return o.finalStep("final card cleaning", "durationms",
		reading{start.Timestamp, start.WorkStackOverflowCount}, reading{e.Timestamp, e.WorkStackOverflowCount},
		`<stats cardscleaned="$" traced="$"`, e.FinalcleanedCards, e.BytesTraced)
}

// Upstream: MM_VerboseEventConcurrentCompleteTracingEnd::formattedOutput,
// MM_VerboseEventConcurrentRSScanEnd::formattedOutput,
// MM_VerboseEventConcurrentFinalCardCleaningEnd::formattedOutput.
func (o *old) finalStep(event, timeAttribute string, start, end reading, stats string, values ...any) output {
	return func() {
		o.line(`<con event="$">`, event)
		took := o.checked("stats "+timeAttribute, between(start.clock, end.clock))
		o.start(stats, values...)
		o.add(` $="$"`, timeAttribute, took)
		o.finish(` />`)
		o.workStackOverflow(end.overflows > start.overflows, end.overflows)
		o.line(`</con>`)
	}
}

func (o *old) workStackOverflow(happened bool, count uint64) {
	if happened {
		o.line(`<warning details="concurrent work stack overflow" count="$" />`, count)
	}
}

// oldAbortReason knows only the reasons that are as old as the format.
// Upstream: MM_VerboseEventConcurrentAborted::getReasonAsString.
func oldAbortReason(reason hooks.AbortReason) string {
	if reason == hooks.AbortIdleGC || reason == hooks.AbortCheckpoint {
		return "unknown"
	}
	return reason.String()
}

func oldKickoffReason(e *hooks.ConcurrentKickoff) string {
	switch {
	case e.Reason == hooks.KickoffThresholdReached:
		return "Kickoff threshold reached"
	case e.Reason == hooks.KickoffNextScavengeWillPercolate:
		return "Next scavenge will percolate"
	case e.Reason == hooks.KickoffLanguage && e.LanguageReason == hooks.LanguageUnloadingClasses:
		return "Unloading of classes requested"
	}
	return "unknown"
}

// Upstream: MM_VerboseEventConcurrentKickOff::formattedOutput.
func (o *old) kickoff(e *hooks.ConcurrentKickoff) {
	o.line(`<con event="kickoff" timestamp="$">`, o.date(e))
	o.line(`<kickoff reason="$" />`, oldKickoffReason(e))
	heap := &e.CommonData
	if o.gencon {
		o.line(`<stats tenurefreebytes="$" nurseryfreebytes="$" tracetarget="$" kickoff="$"  />`,
			heap.TenureFreeBytes, heap.NurseryFreeBytes, e.TraceTarget, e.KickOffThreshold)
	} else {
		o.line(`<stats tenurefreebytes="$" tracetarget="$" kickoff="$" />`,
			heap.TenureFreeBytes, e.TraceTarget, e.KickOffThreshold)
	}
	o.line(`</con>`)
	o.endStanza()
}

// openTraceStats leaves the stats element open for the cards.
func (o *old) openTraceStats(target, total, mutators, helpers uint64) {
	o.line(`<stats tracetarget="$">`, target)
	o.line(`<traced total="$" mutators="$" helpers="$" percent="$" />`, total, mutators, helpers, percent(total, target))
}

// Upstream: MM_VerboseEventConcurrentHalted::formattedOutput.
func (o *old) halted(e *hooks.ConcurrentHalted) {
	state := "Card cleaning incomplete"
	if e.IsCardCleaningComplete {
		state = haltedState(e)
	}
	o.line(`<con event="halted" mode="$" state="$">`, e.ExecutionMode.String(), state)
	o.openTraceStats(e.TraceTarget, e.TracedTotal, e.TracedByMutators, e.TracedByHelpers)
	o.line(`<cards cleaned="$" kickoff="$" />`, e.CardsCleaned, e.CardCleaningThreshold)
	o.workStackOverflow(bool(e.WorkStackOverflowOccured), e.WorkStackOverflowCount)
	o.line(`</stats>`)
	o.line(`</con>`)
}

// Upstream: MM_VerboseEventConcurrentStart::formattedOutput.
func (o *old) finalCollection(e *hooks.ConcurrentCollectionStart, _ place) output {
	id, interval := o.begin(concurrentGCs, e.Timestamp)
	return func() {
		o.line(`<con event="collection" id="$" timestamp="$" intervalms="$">`, id, o.date(e), interval)
		o.owe(`</con>`)
		o.startData(&e.GCStartData)
		o.openTraceStats(e.TraceTarget, e.TracedTotal, e.TracedByMutators, e.TracedByHelpers)
		o.line(`<cards cleaned="$" kickoff="$" reason="$" />`,
			e.CardsCleaned, e.CardCleaningPhase1Threshold, cardCleaningReason(e.CardCleaningReason))
		o.workStackOverflow(bool(e.WorkStackOverflowOccured), e.WorkStackOverflowCount)
		if o.opts.Extensions {
			o.line(`<threads kickoff="$" scanned="$" />`, e.ThreadsToScanCount, e.ThreadsScannedCount)
		}
		o.line(`</stats>`)
	}
}

// Upstream: MM_VerboseEventCompletedConcurrentSweep::formattedOutput.
func (o *old) sweepCompletedInPause(e *hooks.CompletedConcurrentSweep) {
	switch e.Reason {
	case hooks.SweepAboutToGC:
		o.line(`<con event="completed full sweep" timestamp="$">`, o.date(e))
		o.line(`<stats sweepbytes="$" sweeptime="$" connectbytes="$" connecttime="$" />`,
			e.BytesSwept, millis(e.TimeElapsedSweep), e.BytesConnected, millis(e.TimeElapsedConnect))
		o.line(`</con>`)
	case hooks.SweepForSystemGC:
		o.warning("completed sweep due to system gc")
	default:
		o.line(`<warning details="completed sweep to facilitate $" />`, e.Reason.String())
	}
}
