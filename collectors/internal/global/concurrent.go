package global

import (
	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// concurrent is a mark that runs beside the application, by incremental update:
//
//  1. Kickoff: the pacer sees that free memory is running out. From now on each allocation pays a
//     tax of work, and background threads help (kickoff.go, pacer.go, helpers.go).
//  2. Clear the mark bits and the cards. In a very short pause, switch the card barrier on.
//  3. Mark the roots, one kind for each payment (roots.go). Trace from them, and from the classes of
//     the loaders that are reached (classscan.go).
//  4. Clean the cards: scan again the marked objects that have been stored into. Do it twice (cards.go).
//  5. In a final pause, clean the cards that are dirty again, mark from the roots, and sweep (final.go).
//
// The invariant is that a scanned object points at an unmarked one only from a dirty card. Objects
// that die after they are marked float until the next cycle. If memory runs out before step 5, the
// collection halts the cycle and finishes its work, or aborts it if it is not past the roots.
// With a nursery only tenured objects are marked until the final pause.
type concurrent struct {
	global  *Collector
	vm      *vm.VM
	marker  *mark.Marker // the same one that the pauses use
	pacer   pacer
	cards   cards
	classes classScan
	helpers helpers

	state     hooks.ConcurrentState
	stateAtGC hooks.ConcurrentState // as the latest collection began
	trace     *vm.Trace
	kickoff   kickoff
	progress  progress

	barrierOn        bool
	resizedSincePlan bool   // tenure has changed size, so the pacer's forecast is out of date
	earlierOverflows uint64 // of work packets, in the cycles before this one
}

// progress is forgotten when the pacer plans the next cycle. An abort by a scavenge or a heap walk
// leaves it for the next cycle to go on from, as in the real VM.
type progress struct {
	scanned        scannedBytes
	cardsReset     bool
	threadsScanned uint64
	cleaningReason hooks.CardCleaningReason
}

// newConcurrent makes a marker that overflows onto the cards.
func newConcurrent(c *Collector, marking mark.Config) *concurrent {
	m := &concurrent{
		global: c, vm: c.vm, pacer: newPacer(c.settings.ConcurrentMark),
		state: hooks.ConcurrentOff, kickoff: kickoff{reason: hooks.KickoffNone},
	}
	m.cards = newCards(c, &m.progress.scanned)
	m.helpers = helpers{cycle: m}
	marking.Spill = m.cards.spill
	marking.Rescan = m.cards.rescan
	m.marker = mark.New(c.vm, marking)
	m.pacer.forecast.estimate(c.Size())
	m.plan()
	return m
}

// marking reports whether a concurrent mark is under way.
func (c *Collector) marking() bool {
	return c.concurrent != nil && c.concurrent.state != hooks.ConcurrentOff
}

// Exhausted reports whether a concurrent mark has nothing left to do but its final pause.
func (c *Collector) Exhausted() bool {
	return c.concurrent != nil && c.concurrent.state == hooks.ConcurrentExhausted
}

// tax takes the cycle forward in return for an allocation.
//
// Upstream: MM_ConcurrentGC::concurrentMark.
func (m *concurrent) tax(allocated uint64, inNursery bool) {
	if m.state == hooks.ConcurrentInitRunning {
		owed := m.pacer.clearingTax(allocated)
		cleared := m.clearTables(owed)
		if cleared >= owed/2 { // half counts as payment in full
			return
		}
	}
	if m.state == hooks.ConcurrentInitComplete {
		m.startTracing()
	}
	for m.state >= hooks.ConcurrentRootTracing && m.state < hooks.ConcurrentTraceOnly {
		paid := m.markRoots()
		if paid {
			return
		}
	}
	switch m.state {
	case hooks.ConcurrentTraceOnly, hooks.ConcurrentCleanTrace:
		remaining := m.global.Free()
		if inNursery {
			remaining = m.allocationLeft()
		}
		if owed := m.pacer.tax(allocated, remaining, &m.progress.scanned, m.kickoff.forced); owed > 0 {
			m.pay(owed)
		}
	case hooks.ConcurrentExhausted:
		m.finalCollection()
	}
}

// startTracing is the short pause that starts the cycle and the barrier.
//
// Upstream: MM_ConcurrentGC::acquireExclusiveVMAccessAndSignalThreadsToActivateWriteBarrier.
func (m *concurrent) startTracing() {
	v := m.vm
	v.AcquireExclusive()
	m.global.startCycle(hooks.CycleGlobal)
	v.Hooks.ConcurrentPhaseStart.Fire(hooks.ConcurrentPhaseStart{
		ConcurrentStats: hooks.ConcurrentStats{CycleType: hooks.CycleGlobal},
	})
	// The final pause decides whether to unload after all, and marks the classes if it does not.
	m.trace = v.NewTrace(vm.Trace{Global: true, Unload: v.UnloadsClasses()})
	m.marker.Begin(m.trace)
	if m.global.young != nil {
		m.marker.Scope = func(o heap.Ref) bool { return v.Heap.Is(o, heap.Old) }
	}
	m.classes = classScan{mode: hooks.ScanClassesDisabled, scanned: map[heap.Ref]bool{}}
	m.setBarrier(true)
	m.state = hooks.ConcurrentRootTracing
	v.ReleaseExclusive()
}

// pay has an application thread scan about owed bytes, and then sees what is left to do.
//
// Upstream: MM_ConcurrentGCIncrementalUpdate::doConcurrentTrace.
func (m *concurrent) pay(owed uint64) {
	remaining := m.allocationLeft()
	if m.pacer.tuningDue(remaining) {
		m.pacer.tune(remaining, &m.progress.scanned)
		m.marker.Undefer()
	}
	if m.state == hooks.ConcurrentTraceOnly {
		m.startCleaningIfDue(remaining)
	}
	if m.classes.pending() {
		paid := m.scanClasses()
		owed = exact.Excess(owed, paid)
	}
	m.traceAndClean(owed)
	m.charge()
	switch {
	case m.state == hooks.ConcurrentCleanTrace && m.cards.complete() && !m.marker.Waiting() && !m.classes.pending():
		m.state = hooks.ConcurrentExhausted
	case m.marker.Waiting(), m.cards.started() && !m.cards.complete():
		m.helpers.resume()
	}
}

// startCleaningIfDue starts card cleaning at its threshold, which is raised by as much as a forced
// kickoff came early.
//
// The real VM means to start as soon as tracing is done too. But its test for that,
// MM_ConcurrentGCStats::isRootTracingComplete, never holds, so a cycle that is ahead of time waits.
func (m *concurrent) startCleaningIfDue(remaining uint64) {
	threshold := m.pacer.cleaningThreshold + exact.Excess(m.kickoff.remaining, m.pacer.kickoffThreshold)
	if remaining >= threshold {
		return
	}
	m.state = hooks.ConcurrentCleanTrace
	m.progress.cleaningReason = hooks.CardCleaningThresholdReached
	m.classes.repeat()
	m.vm.Explain(m.explainCleaning(remaining, threshold).AsLasting())
}

func (m *concurrent) explainCleaning(remaining, threshold uint64) vm.Decision {
	const rescan = "the objects stored into meanwhile are scanned again."
	traced, left := vm.Bytes("traced", m.progress.scanned.traced()), vm.Bytes("remaining", remaining)
	if m.kickoff.remaining == unknownAllocation { // which makes the threshold meaningless too
		return vm.Decide("card cleaning", "start", "With {traced} traced and {remaining} of allocation left, "+rescan, traced, left)
	}
	return vm.Decide("card cleaning", "start",
		"With {traced} traced and {remaining} of allocation left, which is under {threshold}, "+rescan,
		traced, left, vm.Bytes("threshold", threshold))
}

// traceAndClean works until it has scanned owed bytes, or gets no further. It cleans cards only when
// the packets are empty.
func (m *concurrent) traceAndClean(owed uint64) {
	var paid uint64
	for paid < owed {
		before := paid
		traced := m.tracePackets(owed - paid)
		m.progress.scanned.mutatorTraced += traced
		paid += traced
		if paid < owed && m.state == hooks.ConcurrentCleanTrace {
			m.cards.startPhaseIfNone()
			cleaned := m.cards.clean(owed - paid)
			m.progress.scanned.mutatorCleaned += cleaned
			paid += cleaned
		}
		if paid == before {
			return
		}
	}
}

// tracePackets takes about budget bytes of grey objects off the packets, and returns how many.
//
// Upstream: MM_ConcurrentGCIncrementalUpdate::localMark.
func (m *concurrent) tracePackets(budget uint64) (traced uint64) {
	for traced < budget {
		o := m.marker.Pop()
		if o == heap.Null {
			break
		}
		switch a := m.vm.Heap.Address(o); {
		case m.cards.isInTLH(a): // the thread may still be filling it in
			m.marker.Defer(o)
			traced += heap.SlotSize
		case m.cards.willClean(a): // and scan the object then
			traced += m.vm.Heap.Size(o)
		default:
			traced += m.marker.Scan(o)
		}
	}
	m.marker.Flush()
	return traced
}

// charge has the running thread pay for the marking and cleaning since the last call.
func (m *concurrent) charge() {
	marking, _ := m.marker.Cost()
	m.vm.Work(marking + m.cards.takeCost())
}

// overflowCount is how often the work packets have overflowed in the whole run.
func (m *concurrent) overflowCount() uint64 { return m.earlierOverflows + m.marker.Overflows }

// dropWork empties the work packets.
func (m *concurrent) dropWork() {
	m.earlierOverflows += m.marker.Overflows
	m.marker.Begin(nil)
}

// plan has the pacer set the next cycle's thresholds from its forecast.
func (m *concurrent) plan() {
	m.pacer.plan(m.global.heapSize()/heapPerMarkByte + m.global.Size()/heap.CardSize)
	m.progress = progress{}
	m.resizedSincePlan = false
	if m.state == hooks.ConcurrentInitRunning {
		m.listTables()
	}
}

// resized follows a change in the size of tenure.
//
// Upstream: MM_ConcurrentGC::heapReconfigured.
func (m *concurrent) resized() {
	m.resizedSincePlan = true
	switch {
	case m.global.collecting: // reset will plan again
	case m.state < hooks.ConcurrentInitComplete:
		m.pacer.forecast.estimate(m.global.Size())
		m.plan()
	default:
		m.pacer.resizedInCycle(m.global.Size())
	}
}

// learn shows the pacer the heap that a collection has left, before that is resized.
func (m *concurrent) learn(gc *collection) {
	if !gc.code.Explicit() && m.stateAtGC >= hooks.ConcurrentTraceOnly {
		m.pacer.forecast.learnShares(m.stateAtGC, &m.progress.scanned, m.global.Size(), m.global.Free())
	}
}

// reset gets ready for the next cycle as a collection ends.
//
// Upstream: MM_ConcurrentGC::internalPostCollect.
func (m *concurrent) reset(gc *collection) {
	switch {
	case m.resizedSincePlan:
		m.pacer.forecast.estimate(m.global.Size())
		m.plan()
	case m.stateAtGC != hooks.ConcurrentOff:
		if !gc.code.Explicit() {
			m.pacer.forecast.learnWork(m.stateAtGC, &m.progress.scanned, m.global.Size())
		}
		m.plan()
	}
	m.dropWork()
	m.kickoff.forced = false
	m.kickoff.reason = hooks.KickoffNone
	m.setBarrier(false)
	m.cards.holdOverflow = false
	m.cards.Clear(heap.Everything())
}
