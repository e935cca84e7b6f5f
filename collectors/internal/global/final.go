package global

import (
	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/price"
	"github.com/heapsim/heapsim/vm"
)

// finalCollection ends a cycle that has done all that it can concurrently.
//
// Upstream: MM_ConcurrentGC::concurrentFinalCollection.
func (m *concurrent) finalCollection() {
	v, c := m.vm, m.global
	m.state = hooks.ConcurrentFinalCollection
	m.helpers.stop()
	m.reportPhaseEnd()
	v.AcquireExclusive()
	m.reportCollectionStart()
	start := v.Now()
	c.timeShare.Begin(start)
	c.Collect(hooks.GCDefault, 0, nil)
	c.endTiming()
	v.Hooks.ConcurrentCollectionEnd.Fire(hooks.ConcurrentCollectionEnd{
		Duration: int64(v.Now() - start), ExclusiveAccessTime: int64(v.Response().Time), GCEndData: v.EndData(),
	})
	v.ReleaseExclusive()
}

// meetCollection ends the cycle, if there is one, as a collection begins. Either the cycle is
// aborted, or the collection takes it over and gets its trace.
//
// Upstream: MM_ConcurrentGC::internalPreCollect.
func (m *concurrent) meetCollection(gc *collection) {
	m.stateAtGC = m.state
	if m.state == hooks.ConcurrentOff {
		return
	}
	if m.state > hooks.ConcurrentInitComplete && m.state != hooks.ConcurrentFinalCollection {
		m.reportPhaseEnd()
	}
	if reason, why := decideAbort(m.state, gc.code, m.global.nursery().RememberedOverflowed); reason != 0 {
		m.vm.Explain(why)
		m.global.Abort(reason)
		return
	}
	m.handOver(gc)
}

// decideAbort says why a collection cannot use the work of a cycle in that state, or gives 0.
func decideAbort(
	state hooks.ConcurrentState, code hooks.GCCode, rememberedOverflowed bool,
) (hooks.AbortReason, vm.Decision) {
	abort := func(rule string) vm.Decision { return vm.Decide("concurrent mark", "abort", rule) }
	switch {
	case code == hooks.GCCheckpoint:
		return hooks.AbortCheckpoint, abort("A checkpoint wants no floating garbage, so marking starts again.")
	case code == hooks.GCIdle:
		return hooks.AbortIdleGC, abort("An idle application can afford to free everything, so marking starts again.")
	case rememberedOverflowed:
		return hooks.AbortRememberedSetOverflow,
			abort("The remembered set, which the final pause needs, has overflowed, so marking starts again.")
	case state < hooks.ConcurrentTraceOnly:
		return hooks.AbortInsufficientProgress,
			abort("A collection is needed before the concurrent mark has got past the roots, so it starts again.")
	}
	return 0, vm.Decision{}
}

// Abort throws away the work of a concurrent mark, if one is under way.
//
// Upstream: MM_ConcurrentGC::abortCollection.
func (c *Collector) Abort(reason hooks.AbortReason) {
	if !c.marking() {
		return
	}
	m, v := c.concurrent, c.vm
	v.Hooks.ConcurrentAborted.Fire(hooks.ConcurrentAborted{Reason: reason})
	c.PostCycleEnd(hooks.CycleGlobal, 0)
	if m.state >= hooks.ConcurrentRootTracing {
		for o := range v.Heap.Objects(c.pool.Extent()) {
			v.Heap.Clear(o, heap.Marked)
		}
	}
	m.helpers.stop()
	m.dropWork()
	m.marker.Scope = nil
	m.state = hooks.ConcurrentOff
}

// handOver opens the collection's pause and finishes the cycle's tracing. Only the roots are then
// left for the collection to mark from.
func (m *concurrent) handOver(gc *collection) {
	m.vm.FlushCaches()
	m.global.startIncrement(gc)
	m.state = hooks.ConcurrentOff
	gc.trace = m.trace
	gc.trace.Code = gc.code
	if m.stateAtGC != hooks.ConcurrentFinalCollection {
		m.reportHalted()
		m.completeTracing()
	}
	m.marker.Scope = nil
	if m.global.young != nil {
		m.scanRemembered()
	}
	m.cleanLastCards()
	m.marker.Undefer()
}

// completeTracing empties the packets of a cycle that was halted.
//
// Upstream: MM_ConcurrentGCIncrementalUpdate::completeConcurrentTracing.
func (m *concurrent) completeTracing() {
	if !m.marker.Waiting() {
		return
	}
	v, scanned := m.vm, &m.progress.scanned
	start := v.Now()
	v.Hooks.ConcurrentCompleteTracingStart.Fire(hooks.ConcurrentCompleteTracingStart{
		WorkStackOverflowCount: m.overflowCount(),
	})
	scanned.afterHalt += m.emptyPackets()
	m.marker.Flush()
	v.ParallelWork(m.marker.Cost())
	v.Hooks.ConcurrentCompleteTracingEnd.Fire(hooks.ConcurrentCompleteTracingEnd{
		Duration: int64(v.Now() - start), BytesTraced: scanned.afterHalt, WorkStackOverflowCount: m.overflowCount(),
	})
}

// emptyPackets scans until the packets are empty, and returns the bytes. What overflows stays on cards.
func (m *concurrent) emptyPackets() (scanned uint64) {
	for o := m.marker.Pop(); o != heap.Null; o = m.marker.Pop() {
		scanned += m.marker.Scan(o)
	}
	return scanned
}

// scanRemembered follows the references into the nursery that concurrent tracing passed over.
func (m *concurrent) scanRemembered() {
	v, costs := m.vm, &m.vm.Costs
	start := v.Now()
	before := m.marker.Counts
	v.Hooks.ConcurrentRememberedSetScanStart.Fire(hooks.ConcurrentRememberedSetScanStart{
		WorkStackOverflowCount: m.overflowCount(),
	})
	_, farBefore := v.Reached()
	entries := m.traceFromRemembered()
	_, far := v.Reached()
	found := m.marker.Stats(before)
	_, chain := m.marker.Cost() // this scan has costs of its own, in place of the marker's
	traced := price.Traced{
		Tally: heap.Tally{Objects: entries + found.ObjectsScanned, Bytes: found.BytesScanned},
		Far:   far - farBefore, SpaceBytes: m.global.heapSize(),
	}
	cost := costs.RememberedScanFixed + m.cards.takeCost() + price.RememberedScan(costs, traced)
	v.ParallelWork(cost, chain)
	v.Hooks.ConcurrentRememberedSetScanEnd.Fire(hooks.ConcurrentRememberedSetScanEnd{
		Duration: int64(v.Now() - start), ObjectsFound: found.ObjectsScanned, BytesTraced: found.BytesScanned,
		WorkStackOverflowCount: m.overflowCount(),
	})
}

// traceFromRemembered scans each marked object of the remembered set, unless card cleaning is going
// to. It empties the packets after each half packet of work, and returns the number of entries.
//
// Upstream: MM_ConcurrentGC::scanRememberedSet.
func (m *concurrent) traceFromRemembered() (entries uint64) {
	h := m.vm.Heap
	pushedBefore := m.marker.Pushed
	for o := range m.global.young.Remembered() {
		entries += h.Weight(o)
		if !h.Is(o, heap.Marked) || m.cards.dirty(h.Address(o)) {
			continue
		}
		m.marker.Scan(o)
		if m.marker.Pushed-pushedBefore >= mark.PacketSlots/2 {
			m.emptyPackets()
			pushedBefore = m.marker.Pushed
		}
	}
	if entries > 0 {
		m.marker.Complete()
		m.marker.Flush()
	}
	return entries
}

// cleanLastCards cleans every dirty card and traces from it, again if that overflows onto cards.
//
// Upstream: MM_ConcurrentGCIncrementalUpdate::finalConcurrentPrecollect.
func (m *concurrent) cleanLastCards() {
	v := m.vm
	start := v.Now()
	v.Hooks.ConcurrentCollectionCardCleaningStart.Fire(hooks.ConcurrentCollectionCardCleaningStart{
		WorkStackOverflowCount: m.overflowCount(),
	})
	for {
		overflowsBefore := m.marker.Overflows
		m.finalPass()
		if m.marker.Overflows == overflowsBefore {
			break
		}
	}
	m.marker.ForgetOverflow()
	marking, chain := m.marker.Cost()
	v.ParallelWork(marking+m.cards.takeCost()+v.Costs.CardHeapMiB.PerMiB(m.global.Size()), chain)
	m.reportCleaningEnd(v.Now() - start)
}

// finalPass goes over the cards once, emptying the packets and cleaning cards in turn.
//
// Upstream: MM_ConcurrentGCIncrementalUpdate::finalCleanCards.
func (m *concurrent) finalPass() {
	scanned := &m.progress.scanned
	left := heap.Everything()
	for {
		for o := m.marker.Pop(); o != heap.Null; o = m.marker.Pop() {
			a := m.vm.Heap.Address(o)
			cardToCome := m.cards.dirty(a) && a >= left.Start
			if !cardToCome {
				scanned.finalTraced += m.marker.Scan(o)
			}
		}
		if left.Empty() {
			break
		}
		scanned.finalCleaned += m.cards.cleanInPause(&left)
	}
	m.marker.Flush()
}
