package verbose

import (
	"strings"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/stanza"
)

// concurrentEvent reads a <con>, and reports whether its event is a known one.
func (o *oldReader) concurrentEvent(s *stanza.Element) bool {
	b := o.builder
	stats := s.Child("stats")
	switch event := s.Value("event"); {
	case event == "kickoff":
		o.kickoff(s)
	case event == "aborted":
		e := add[hooks.ConcurrentAborted](b)
		set(e, &e.Timestamp, b.clock())
		getWord(b, e, &e.Reason, s, "reason")
		o.postCycleEnd(hooks.CycleGlobal)
	case event == "completed sweep":
		e := add[hooks.ConcurrentlyCompletedSweepPhase](b)
		set(e, &e.Timestamp, b.clock())
		b.get(e, &e.BytesSwept, stats, "bytes")
		b.get(e, (*micros)(&e.TimeElapsed), stats, "time")
	case event == "completed full sweep":
		e := o.sweepCompleted(hooks.SweepAboutToGC)
		b.get(e, &e.BytesSwept, stats, "sweepbytes")
		b.get(e, (*micros)(&e.TimeElapsedSweep), stats, "sweeptime")
		b.get(e, &e.BytesConnected, stats, "connectbytes")
		b.get(e, (*micros)(&e.TimeElapsedConnect), stats, "connecttime")
	case isFinalStep(s) && s != o.stanza.Element:
		o.steps = append(o.steps, s)
	default:
		return false
	}
	return true
}

func (o *oldReader) sweepCompleted(why hooks.SweepCompletionReason) *hooks.CompletedConcurrentSweep {
	e := add[hooks.CompletedConcurrentSweep](o.builder)
	set(e, &e.Timestamp, o.clock())
	set(e, &e.Reason, why)
	o.heapIsFresh = false
	return e
}

// sweepCompletedEarly reads a warning that a concurrent sweep could not wait, and reports whether it is one.
func (o *oldReader) sweepCompletedEarly(details string) bool {
	for _, prefix := range []string{"completed sweep due to ", "completed sweep to facilitate "} {
		if word, found := strings.CutPrefix(details, prefix); found {
			why, known := findWord(word, hooks.SweepCompletionReason.String)
			if known {
				o.sweepCompleted(why)
			}
			return known
		}
	}
	return false
}

func (o *oldReader) kickoff(s *stanza.Element) {
	e := add[hooks.ConcurrentKickoff](o.builder)
	set(e, &e.Timestamp, o.clock())
	known := getSpelled(o.builder, e, &e.Reason, s.Child("kickoff"), "reason", func(reason hooks.KickoffReason) string {
		return oldKickoffReason(&hooks.ConcurrentKickoff{Reason: reason, LanguageReason: hooks.LanguageUnloadingClasses})
	})
	if known && e.Reason == hooks.KickoffLanguage {
		set(e, &e.LanguageReason, hooks.LanguageUnloadingClasses)
	}
	stats := s.Child("stats")
	o.get(e, &e.CommonData.TenureFreeBytes, stats, "tenurefreebytes")
	o.get(e, &e.CommonData.NurseryFreeBytes, stats, "nurseryfreebytes")
	o.get(e, &e.TraceTarget, stats, "tracetarget")
	o.get(e, &e.KickOffThreshold, stats, "kickoff")
}

// markProgress points at the fields in which two events tell how far a concurrent mark came.
type markProgress struct {
	target, total, mutators, helpers, cards, cardThreshold, overflows *uint64
	overflowed                                                        *hooks.Flag
}

func (o *oldReader) readProgress(e hooks.Event, p markProgress, stats *stanza.Element) {
	o.get(e, p.target, stats, "tracetarget")
	traced := stats.Child("traced")
	o.get(e, p.total, traced, "total")
	o.get(e, p.mutators, traced, "mutators")
	o.get(e, p.helpers, traced, "helpers")
	o.get(e, p.cards, stats.Child("cards"), "cleaned")
	o.get(e, p.cardThreshold, stats.Child("cards"), "kickoff")
	set(e, p.overflowed, hooks.Flag(o.readOverflows(e, p.overflows, stats)))
}

func (o *oldReader) readOverflows(e hooks.Event, count *uint64, parent *stanza.Element) bool {
	return o.get(e, count, warningIn(parent, "concurrent work stack overflow"), "count")
}

func (o *oldReader) finalCollection(s *stanza.Element) *hooks.ConcurrentCollectionStart {
	e := add[hooks.ConcurrentCollectionStart](o.builder)
	set(e, &e.Timestamp, o.clock())
	stats := s.Child("stats")
	o.readProgress(e, markProgress{
		&e.TraceTarget, &e.TracedTotal, &e.TracedByMutators, &e.TracedByHelpers, &e.CardsCleaned,
		&e.CardCleaningPhase1Threshold, &e.WorkStackOverflowCount, &e.WorkStackOverflowOccured,
	}, stats)
	getWord(o.builder, e, &e.CardCleaningReason, stats.Child("cards"), "reason")
	o.get(e, &e.ThreadsToScanCount, stats.Child("threads"), "kickoff")
	o.get(e, &e.ThreadsScannedCount, stats.Child("threads"), "scanned")
	return e
}

func isFinalStep(s *stanza.Element) bool {
	switch s.Value("event") {
	case "halted", "complete marking", "remembered set scan", "final card cleaning":
		return true
	}
	return false
}

// finalSteps makes the events of the steps that wait for their collection.
func (o *oldReader) finalSteps() {
	for _, s := range o.steps {
		s.Read = true
		stats := s.Child("stats")
		switch s.Value("event") {
		case "halted":
			o.halted(s)
		case "complete marking":
			e := o.addTracing(o.span(stats, "timetakenms"))
			o.get(e, &e.BytesTraced, stats, "traced")
			o.readOverflows(e, &e.WorkStackOverflowCount, s)
		case "remembered set scan":
			e := o.addRememberedSetScan(o.span(stats, "timetakenms"))
			o.get(e, &e.ObjectsFound, stats, "objectsfound")
			o.get(e, &e.BytesTraced, stats, "traced")
			o.readOverflows(e, &e.WorkStackOverflowCount, s)
		default:
			e := o.addCardCleaning(o.span(stats, "durationms"))
			o.get(e, &e.FinalcleanedCards, stats, "cardscleaned")
			o.get(e, &e.BytesTraced, stats, "traced")
			o.readOverflows(e, &e.WorkStackOverflowCount, s)
		}
	}
	o.steps = nil
}

func (o *oldReader) halted(s *stanza.Element) {
	e := add[hooks.ConcurrentHalted](o.builder)
	set(e, &e.Timestamp, o.clock())
	getWord(o.builder, e, &e.ExecutionMode, s, "mode")
	if state, told := s.Attribute("state"); told {
		set(e, &e.IsCardCleaningComplete, state != "Card cleaning incomplete")
		readHaltedState(e, state)
	}
	o.readProgress(e, markProgress{
		&e.TraceTarget, &e.TracedTotal, &e.TracedByMutators, &e.TracedByHelpers, &e.CardsCleaned,
		&e.CardCleaningThreshold, &e.WorkStackOverflowCount, &e.WorkStackOverflowOccured,
	}, s.Child("stats"))
}
