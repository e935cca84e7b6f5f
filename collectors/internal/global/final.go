package global

import (
	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// finalCollection ends a cycle that has done all that it can concurrently.
func (m *concurrent) finalCollection() {
	v, w := m.vm, &m.traced
	m.state = hooks.ConcurrentFinalCollection
	m.helpers.stop()
	m.endPhase()
	v.AcquireExclusive()
	v.Explain(vm.Decide("concurrent mark", "finish", "All {traced} of marking was done while the application ran, with {free} of tenure to spare.",
		vm.Bytes("traced", w.total()), vm.Bytes("free", m.Free())))
	v.Hooks.ConcurrentCollectionStart.Fire(hooks.ConcurrentCollectionStart{
		ContextID: m.count, GCStartData: v.StartData(), TraceTarget: m.pacer.target,
		TracedTotal: w.total(), TracedByMutators: w.mutators(), TracedByHelpers: w.helpers(),
		CardsCleaned: m.cards.cleanedInAll(), CardCleaningPhase1Threshold: m.pacer.cardCleaning, CardCleaningReason: m.cleaningReason,
		WorkStackOverflowOccured: hooks.Flag(m.overflowed), WorkStackOverflowCount: m.overflowCount(),
		ThreadsToScanCount: m.threads, ThreadsScannedCount: m.threads,
	})
	start := v.Now()
	m.time.Begin(start)
	m.Collect(hooks.GCDefault, 0, nil)
	m.endTiming()
	v.Hooks.ConcurrentCollectionEnd.Fire(hooks.ConcurrentCollectionEnd{
		Duration: int64(v.Now() - start), ExclusiveAccessTime: int64(v.Response().Time), GCEndData: v.EndData(),
	})
	v.ReleaseExclusive()
}

func (m *concurrent) endPhase() {
	m.vm.Hooks.ConcurrentPhaseEnd.Fire(hooks.ConcurrentPhaseEnd{ConcurrentStats: hooks.ConcurrentStats{
		CycleType: hooks.CycleGlobal, BytesScanned: m.traced.trace(), WorkStackOverflowCount: m.overflowCount(),
		CardsCleaned: m.cards.cleanedInAll(), CardBytesTraced: m.traced.clean(), CardCleaningReason: m.cleaningReason,
	}})
}

// overflowCount is how often the work packets have overflowed in the whole run.
func (m *concurrent) overflowCount() uint64 { return m.overflows + m.marker.Overflows }

// decideAbort says why a collection cannot use the work of a cycle in that state, or gives 0.
func decideAbort(state hooks.ConcurrentState, code hooks.GCCode, rememberedOverflowed bool) (hooks.AbortReason, vm.Decision) {
	var reason hooks.AbortReason
	var rule string
	switch {
	case code == hooks.GCCheckpoint:
		reason, rule = hooks.AbortCheckpoint, "A checkpoint wants no floating garbage, so marking starts again."
	case code == hooks.GCIdle:
		reason, rule = hooks.AbortIdleGC, "An idle application can afford to free everything, so marking starts again."
	case rememberedOverflowed:
		reason, rule = hooks.AbortRememberedSetOverflow, "The remembered set, which the final pause needs, has overflowed, so marking starts again."
	case state < hooks.ConcurrentTraceOnly:
		reason, rule = hooks.AbortInsufficientProgress, "A collection is needed before the concurrent mark has got past the roots, so it starts again."
	}
	return reason, vm.Decide("concurrent mark", "abort", rule)
}

// takeOver begins a collection by finishing the cycle's tracing. It reports false if there is no
// cycle to take over, so that the collection has to start its own.
func (m *concurrent) takeOver(gc *collection) bool {
	if m.reached = m.state; m.idle() {
		return false
	}
	if m.state > hooks.ConcurrentInitComplete && m.state != hooks.ConcurrentFinalCollection {
		m.endPhase()
	}
	if reason, why := decideAbort(m.state, gc.code, m.nursery().RememberedOverflowed); reason != 0 {
		m.vm.Explain(why)
		m.Abort(reason)
		return false
	}
	m.vm.FlushCaches()
	m.startIncrement(gc)
	m.state, gc.trace = hooks.ConcurrentOff, m.trace
	gc.trace.Code = gc.code
	if m.reached != hooks.ConcurrentFinalCollection {
		m.halt()
	}
	m.marker.Scope = nil
	if m.young != nil {
		m.scanRemembered()
	}
	m.cleanLastCards()
	m.marker.Undefer()
	return true
}

// Abort throws away the work of a concurrent mark, if one is under way.
func (c *Collector) Abort(reason hooks.AbortReason) {
	m, v := c.concurrent, c.vm
	if m.idle() {
		return
	}
	v.Hooks.ConcurrentAborted.Fire(hooks.ConcurrentAborted{Reason: reason})
	c.PostCycleEnd(hooks.CycleGlobal, 0)
	if m.state >= hooks.ConcurrentRootTracing {
		for o := range v.Heap.Objects(c.pool.Extent()) {
			v.Heap.Clear(o, heap.Marked)
		}
	}
	m.helpers.stop()
	m.overflows += m.marker.Overflows
	m.marker.Begin(nil)
	m.marker.Scope, m.state = nil, hooks.ConcurrentOff
}

func (m *concurrent) halt() {
	v, w, start := m.vm, &m.traced, m.vm.Now()
	classes := hooks.ScanClassesDisabled
	if v.HasClasses() {
		classes = hooks.ScanClassesComplete
	}
	v.Explain(vm.Decide("concurrent mark", "halt",
		"A collection is needed with {traced} of an expected {target} marked, so the pause does the rest.",
		vm.Bytes("traced", w.total()), vm.Bytes("target", m.pacer.target)))
	v.Hooks.ConcurrentHalted.Fire(hooks.ConcurrentHalted{
		ExecutionMode: m.reached, TraceTarget: m.pacer.target,
		TracedTotal: w.total(), TracedByMutators: w.mutators(), TracedByHelpers: w.helpers(),
		CardsCleaned: m.cards.cleanedInAll(), CardCleaningThreshold: m.pacer.cardCleaning,
		WorkStackOverflowOccured: hooks.Flag(m.overflowed), WorkStackOverflowCount: m.overflowCount(),
		IsCardCleaningComplete: hooks.Flag(m.cards.complete()), ScanClassesMode: classes, IsTracingExhausted: hooks.Flag(!m.marker.Waiting()),
	})
	if !m.marker.Waiting() {
		return
	}
	v.Hooks.ConcurrentCompleteTracingStart.Fire(hooks.ConcurrentCompleteTracingStart{WorkStackOverflowCount: m.overflowCount()})
	w.completing += m.scanPackets()
	m.marker.Flush()
	v.ParallelWork(m.marker.Cost())
	v.Hooks.ConcurrentCompleteTracingEnd.Fire(hooks.ConcurrentCompleteTracingEnd{
		Duration: int64(v.Now() - start), BytesTraced: w.completing, WorkStackOverflowCount: m.overflowCount(),
	})
}

// scanPackets scans until the packets are empty, and returns the bytes.
func (m *concurrent) scanPackets() (scanned uint64) {
	for o := m.marker.Pop(); o != heap.Null; o = m.marker.Pop() {
		scanned += m.marker.Scan(o)
	}
	return scanned
}

// scanRemembered follows the references into the nursery that concurrent tracing passed over.
func (m *concurrent) scanRemembered() {
	v, start, before := m.vm, m.vm.Now(), m.marker.Counts
	v.Hooks.ConcurrentRememberedSetScanStart.Fire(hooks.ConcurrentRememberedSetScanStart{WorkStackOverflowCount: m.overflowCount()})
	pushed, entries := m.marker.Pushed, uint64(0)
	for o := range m.young.Remembered() {
		if entries++; !v.Heap.Is(o, heap.Marked) || m.cards.dirty(v.Heap.Address(o)) {
			continue
		}
		if m.marker.Scan(o); m.marker.Pushed-pushed >= mark.PacketSlots/2 {
			m.scanPackets()
			pushed = m.marker.Pushed
		}
	}
	if entries > 0 {
		m.marker.Complete()
		m.marker.Flush()
	}
	found := m.marker.Stats(before)
	_, chain := m.marker.Cost()
	v.ParallelWork(v.Costs.RememberedScanFixed+m.cards.cost()+
		v.Costs.RememberedScanObject.Times(entries+found.ObjectsScanned)+v.Costs.RememberedScanByte.Times(found.BytesScanned), chain)
	v.Hooks.ConcurrentRememberedSetScanEnd.Fire(hooks.ConcurrentRememberedSetScanEnd{
		Duration: int64(v.Now() - start), ObjectsFound: found.ObjectsScanned, BytesTraced: found.BytesScanned, WorkStackOverflowCount: m.overflowCount(),
	})
}

// cleanLastCards cleans every dirty card and traces from it, again if that overflows onto cards.
func (m *concurrent) cleanLastCards() {
	v, w, k, start := m.vm, &m.traced, &m.cards, m.vm.Now()
	v.Hooks.ConcurrentCollectionCardCleaningStart.Fire(hooks.ConcurrentCollectionCardCleaningStart{WorkStackOverflowCount: m.overflowCount()})
	for again := true; again; {
		overflows, left := m.marker.Overflows, heap.Everything()
		for more := true; more; {
			for o := m.marker.Pop(); o != heap.Null; o = m.marker.Pop() {
				if !k.dirty(v.Heap.Address(o)) || v.Heap.Address(o) < left.Start {
					w.finalTrace += m.marker.Scan(o)
				}
			}
			if more = !left.Empty(); more {
				w.finalClean += k.cleanInPause(&left)
			}
		}
		m.marker.Flush()
		again = overflows != m.marker.Overflows
	}
	m.marker.ForgetOverflow()
	work, chain := m.marker.Cost()
	v.ParallelWork(work+k.cost()+v.Costs.CardHeapMiB.PerMiB(m.Size()), chain)
	v.Hooks.ConcurrentCollectionCardCleaningEnd.Fire(hooks.ConcurrentCollectionCardCleaningEnd{
		Duration: int64(v.Now() - start), BytesTraced: w.finalTrace + w.finalClean, WorkStackOverflowCount: m.overflowCount(),
		FinalcleanedCardsPhase1: k.final[0], FinalcleanedCardsPhase2: k.final[1], FinalcleanedCards: k.final[0] + k.final[1],
		ConcleanedCardsPhase1: k.cleaned[0], ConcleanedCardsPhase2: k.cleaned[1], ConcleanedCardsPhase3: k.cleaned[2],
		ConcleanedCards: k.cleanedInAll(), CardCleaningThreshold: m.pacer.cardCleaning,
		CardCleaningPhase1KickOff: k.freeAt[0], CardCleaningPhase2KickOff: k.freeAt[1], CardCleaningPhase3KickOff: k.freeAt[2],
	})
}

// learn shows the pacer the heap that a collection has left. The receiver may be nil.
func (m *concurrent) learn(gc *collection) {
	if m != nil && !gc.code.Explicit() && m.reached >= hooks.ConcurrentTraceOnly {
		m.pacer.learnShares(m.reached, &m.traced, m.Size(), m.Free())
	}
}

// reset gets ready for the next cycle as a collection ends. The receiver may be nil.
func (m *concurrent) reset(gc *collection) {
	if m == nil {
		return
	}
	switch {
	case m.retune:
		m.pacer.estimate(m.Size())
		m.plan()
	case m.reached != hooks.ConcurrentOff:
		if !gc.code.Explicit() {
			m.pacer.learnWork(m.reached, &m.traced, m.Size())
		}
		m.plan()
	}
	m.overflows += m.marker.Overflows
	m.marker.Begin(nil)
	m.overflowed, m.forced, m.reason = false, false, hooks.KickoffNone
	m.setBarrier(false)
	m.cards.Clear(heap.Everything())
}
