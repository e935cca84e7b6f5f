package verbose

import (
	"strings"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/stanza"
)

func (c *currentReader) kickoff(s *stanza.Element) {
	e := add[hooks.ConcurrentKickoff](c.builder)
	set(e, &e.Timestamp, c.clock())
	line := s.Child("kickoff")
	if line.Value("reason") == hooks.LanguageUnloadingClasses.String() {
		set(e, &e.Reason, hooks.KickoffLanguage)
		set(e, &e.LanguageReason, hooks.LanguageUnloadingClasses)
	} else {
		getWord(c.builder, e, &e.Reason, line, "reason")
	}
	c.get(e, &e.TraceTarget, line, "targetBytes")
	c.get(e, &e.KickOffThreshold, line, "thresholdFreeBytes")
	c.get(e, &e.RemainingFree, line, "remainingFree")
	c.get(e, &e.CommonData.TenureFreeBytes, line, "tenureFreeBytes")
	c.get(e, &e.CommonData.NurseryFreeBytes, line, "nurseryFreeBytes")
}

func (c *currentReader) phaseStart(s *stanza.Element) {
	e := add[hooks.ConcurrentPhaseStart](c.builder)
	set(e, &e.Timestamp, c.clock())
	stats := &e.ConcurrentStats
	getSpelled(c.builder, e, &stats.CycleType, s, "type", phaseName)
	c.get(e, &stats.ScanTarget, s.Child("concurrent-mark-start"), "scanTarget")
	c.phases[stats.CycleType] = e
}

func (c *currentReader) phaseEnd(s *stanza.Element) {
	cycle, _ := findWord(s.Value("type"), phaseName)
	if warning := warningIn(s, clockWarning); warning != nil {
		c.remarkClockError(warning)
		c.clockError = true
	}
	work := s.Child("gc-op")
	o := operation{c, work, c.span(work, "timems")}
	start := c.phases[cycle]
	delete(c.phases, cycle)
	clock := c.clock()
	if start != nil && work != nil {
		clock = o.end(start.Timestamp)
	}
	e := add[hooks.ConcurrentPhaseEnd](c.builder)
	set(e, &e.Timestamp, clock)
	stats := &e.ConcurrentStats
	getSpelled(c.builder, e, &stats.CycleType, s, "type", phaseName)
	if c.family == balanced {
		o.markPhaseEnd(e, start, s.Value("terminationReason"))
		return
	}
	if !getWord(c.builder, e, &stats.Termination, s, "terminationReason") && s.Value("terminationReason") == "" {
		know(e, &stats.Termination)
	}
	if cycle == hooks.CycleScavenge {
		o.scavengeStats(e, &stats.Scavenge)
		return
	}
	phaseTraceForm.readIn(c.builder, e, stats, work)
	cards := work.Child("card-cleaning")
	c.get(e, &stats.CardBytesTraced, cards, "bytesTraced")
	c.get(e, &stats.CardsCleaned, cards, "cardsCleaned")
	getWord(c.builder, e, &stats.CardCleaningReason, cards, "reason")
}

// markPhaseEnd reads a concurrent slice of balanced's global mark phase. It undoes markPhaseOutcome.
func (o operation) markPhaseEnd(e *hooks.ConcurrentPhaseEnd, start *hooks.ConcurrentPhaseStart, outcome string) {
	stats := &e.ConcurrentStats
	o.get(e, &stats.BytesScanned, o.Child("trace-info"), "scanbytes")
	if start != nil {
		carry(e, &stats.ScanTarget, start, &start.ConcurrentStats.ScanTarget)
	}
	if strings.HasSuffix(strings.ToLower(outcome), "termination requested") {
		set(e, &stats.Termination, hooks.TerminationByGC)
	} else if outcome != "" {
		know(e, &stats.Termination)
	}
}

func (c *currentReader) halted(s *stanza.Element) {
	e := add[hooks.ConcurrentHalted](c.builder)
	set(e, &e.Timestamp, c.clock())
	line := s.Child("halted")
	getWord(c.builder, e, &e.ExecutionMode, line, "status")
	readHaltedState(e, line.Value("state"))
	haltedTracedForm.readIn(c.builder, e, e, s)
	haltedCardsForm.readIn(c.builder, e, e, s)
}

// readHaltedState undoes haltedState. No thread scans classes while the world is stopped, so an incomplete scan is pending.
func readHaltedState(e *hooks.ConcurrentHalted, state string) {
	switch state {
	case "Class scanning incomplete":
		set(e, &e.ScanClassesMode, hooks.ScanClassesPending)
	case "Tracing incomplete":
		set(e, &e.IsTracingExhausted, false)
	case "Complete":
		set(e, &e.IsTracingExhausted, true)
	}
}

func (c *currentReader) aborted(s *stanza.Element) {
	e := add[hooks.ConcurrentAborted](c.builder)
	set(e, &e.Timestamp, c.clock())
	getWord(c.builder, e, &e.Reason, s.Child("reason"), "value")
}

func (c *currentReader) finalCollection(s *stanza.Element) {
	clock := c.follow(start{hook: hooks.IDConcurrentCollectionStart}, s)
	e := add[hooks.ConcurrentCollectionStart](c.builder)
	set(e, &e.Timestamp, clock)
	info := s.Child(finalTraceForm.element)
	finalTraceForm.read(c.builder, e, e, info)
	getWord(c.builder, e, &e.CardCleaningReason, info, "reason")
	c.startData(e, &e.GCStartData)
	c.owed = hooks.IDConcurrentCollectionEnd
}

func (o operation) tracing() {
	e := o.addTracing(o.length)
	set(e, &e.Duration, o.length)
	tracingForm.readIn(o.builder, e, e, o.Element)
}

func (o operation) rememberedSetScan() {
	e := o.addRememberedSetScan(o.length)
	set(e, &e.Duration, o.length)
	scanForm.readIn(o.builder, e, e, o.Element)
}

func (o operation) cardCleaning() {
	e := o.addCardCleaning(o.length)
	set(e, &e.Duration, o.length)
	cardCleaningForm.readIn(o.builder, e, e, o.Element)
}

// addTracing makes the start of a step that finishes a concurrent mark, and returns its end. So do the next two.
func (b *builder) addTracing(length int64) *hooks.ConcurrentCompleteTracingEnd {
	start := add[hooks.ConcurrentCompleteTracingStart](b)
	b.spend(start, &start.Timestamp, length)
	e := add[hooks.ConcurrentCompleteTracingEnd](b)
	set(e, &e.Timestamp, b.clock())
	return e
}

func (b *builder) addRememberedSetScan(length int64) *hooks.ConcurrentRememberedSetScanEnd {
	start := add[hooks.ConcurrentRememberedSetScanStart](b)
	b.spend(start, &start.Timestamp, length)
	e := add[hooks.ConcurrentRememberedSetScanEnd](b)
	set(e, &e.Timestamp, b.clock())
	return e
}

func (b *builder) addCardCleaning(length int64) *hooks.ConcurrentCollectionCardCleaningEnd {
	start := add[hooks.ConcurrentCollectionCardCleaningStart](b)
	b.spend(start, &start.Timestamp, length)
	e := add[hooks.ConcurrentCollectionCardCleaningEnd](b)
	set(e, &e.Timestamp, b.clock())
	return e
}

// spend stamps the start of some work, and moves on to its end.
func (b *builder) spend(start hooks.Event, timestamp *int64, length int64) {
	set(start, timestamp, b.clock())
	b.advance(b.now + length)
}
