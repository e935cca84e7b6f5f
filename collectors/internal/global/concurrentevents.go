package global

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

func (m *concurrent) reportPhaseEnd() {
	m.vm.Hooks.ConcurrentPhaseEnd.Fire(hooks.ConcurrentPhaseEnd{ConcurrentStats: hooks.ConcurrentStats{
		CycleType:              hooks.CycleGlobal,
		BytesScanned:           m.progress.scanned.traced(),
		WorkStackOverflowCount: m.overflowCount(),
		CardsCleaned:           m.cards.stats.cleanedConcurrently(),
		CardBytesTraced:        m.progress.scanned.cleaned(),
		CardCleaningReason:     m.progress.cleaningReason,
	}})
}

// finalWork is what a finished concurrent mark leaves for its pause.
const finalWork = "The pause need only catch up with the roots and the latest stores."

func (m *concurrent) reportCollectionStart() {
	v, scanned := m.vm, &m.progress.scanned
	v.Explain(vm.Decide("concurrent mark", "finish",
		"The concurrent mark finished after {traced}, with {free} of "+m.global.name.within+" still free. "+finalWork,
		vm.Bytes("traced", scanned.total()), vm.Bytes("free", m.global.Free())))
	v.Hooks.ConcurrentCollectionStart.Fire(hooks.ConcurrentCollectionStart{
		ContextID:                   m.global.cycles,
		GCStartData:                 v.StartData(),
		TraceTarget:                 m.pacer.target,
		TracedTotal:                 scanned.total(),
		TracedByMutators:            scanned.byMutators(),
		TracedByHelpers:             scanned.byHelpers(),
		CardsCleaned:                m.cards.stats.cleanedConcurrently(),
		CardCleaningPhase1Threshold: m.pacer.cleaningThreshold,
		CardCleaningReason:          m.progress.cleaningReason,
		WorkStackOverflowOccured:    hooks.Flag(m.cards.holdOverflow),
		WorkStackOverflowCount:      m.overflowCount(),
		ThreadsToScanCount:          m.progress.threadsScanned,
		ThreadsScannedCount:         m.progress.threadsScanned,
	})
}

func (m *concurrent) reportHalted() {
	v, scanned := m.vm, &m.progress.scanned
	rule := "A collection is needed before the concurrent mark has finished, so the pause does the rest. " +
		"The mark has done {traced}, and had expected {target} in all."
	if m.stateAtGC == hooks.ConcurrentExhausted {
		rule = "This collection takes over the {traced} that the concurrent mark has done. " + finalWork
	}
	v.Explain(vm.Decide("concurrent mark", "halt", rule,
		vm.Bytes("traced", scanned.total()), vm.Bytes("target", m.pacer.target)))
	v.Hooks.ConcurrentHalted.Fire(hooks.ConcurrentHalted{
		ExecutionMode:            m.stateAtGC,
		TraceTarget:              m.pacer.target,
		TracedTotal:              scanned.total(),
		TracedByMutators:         scanned.byMutators(),
		TracedByHelpers:          scanned.byHelpers(),
		CardsCleaned:             m.cards.stats.cleanedConcurrently(),
		CardCleaningThreshold:    m.pacer.cleaningThreshold,
		WorkStackOverflowOccured: hooks.Flag(m.cards.holdOverflow),
		WorkStackOverflowCount:   m.overflowCount(),
		IsCardCleaningComplete:   hooks.Flag(m.cards.complete()),
		ScanClassesMode:          m.classes.mode,
		IsTracingExhausted:       hooks.Flag(!m.marker.Waiting()),
	})
}

func (m *concurrent) reportCleaningEnd(took time.Duration) {
	scanned, stats := &m.progress.scanned, &m.cards.stats
	m.vm.Hooks.ConcurrentCollectionCardCleaningEnd.Fire(hooks.ConcurrentCollectionCardCleaningEnd{
		Duration:                  int64(took),
		BytesTraced:               scanned.finalTraced + scanned.finalCleaned,
		WorkStackOverflowCount:    m.overflowCount(),
		FinalcleanedCardsPhase1:   stats.finalBelowSplit,
		FinalcleanedCardsPhase2:   stats.finalAboveSplit,
		FinalcleanedCards:         stats.finalBelowSplit + stats.finalAboveSplit,
		ConcleanedCardsPhase1:     stats.cleaned[phaseBelowSplit],
		ConcleanedCardsPhase2:     stats.cleaned[phaseAboveSplit],
		ConcleanedCardsPhase3:     stats.cleaned[phaseSecondPass],
		ConcleanedCards:           stats.cleanedConcurrently(),
		CardCleaningThreshold:     m.pacer.cleaningThreshold,
		CardCleaningPhase1KickOff: stats.freeAtStart[phaseBelowSplit],
		CardCleaningPhase2KickOff: stats.freeAtStart[phaseAboveSplit],
		CardCleaningPhase3KickOff: stats.freeAtStart[phaseSecondPass],
	})
}
