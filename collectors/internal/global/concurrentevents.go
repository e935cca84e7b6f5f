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

func (m *concurrent) reportCollectionStart() {
	v, scanned := m.vm, &m.progress.scanned
	v.Explain(vm.Decide("concurrent mark", "finish",
		"All {traced} of marking was done while the application ran, with {free} of tenure to spare.",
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
	v.Explain(vm.Decide("concurrent mark", "halt",
		"A collection is needed with {traced} of an expected {target} marked, so the pause does the rest.",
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
