package balanced

import (
	"time"

	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// markSliceBytes is scanned between two looks at the clock. It is the model's own: a larger one
// overruns a deadline by more, and a smaller one costs more host time.
const markSliceBytes = 32 << 10

// markIncrement is the part of a global mark that is done in one pause.
type markIncrement struct {
	gc     *collector
	global *globalMark
	// before is the marker's counts as the pause began.
	before mark.Counts
	stats  hooks.MarkStats
	// work is the cost of the marking, from which its speed is measured.
	work vm.Cost
}

// startMarkIncrement fires MARK_START. The caller follows that with the event of its own kind of cycle.
func startMarkIncrement(c *collector) *markIncrement {
	c.hooks.MarkStart.Fire(hooks.MarkStart{})
	m := &markIncrement{gc: c, global: &c.globalMark}
	if m.global.running() {
		m.before = m.global.marker.Counts
	}
	return m
}

// begin opens the trace, unless it is open, and wakes the GC threads.
func (m *markIncrement) begin() {
	v, g := m.gc.vm, m.global
	var cost vm.Cost
	if !g.running() {
		g.trace = v.NewTrace(vm.Trace{Global: true, Unload: true})
		g.stage = markingRoots
		g.marker.Begin(g.trace)
		cost = v.Costs.MarkHeapMiB.PerMiB(m.gc.regions.committedBytes())
	}
	v.ParallelWork(cost, 0)
}

// charge lets time pass for the marker's work, and for extra.
func (m *markIncrement) charge(extra vm.Cost) {
	work, chain := m.global.marker.Cost()
	m.gc.vm.SharedWork(work+extra, chain)
	m.work += work + extra
}

// advance takes a global mark phase on from its stage. A stage that runs out of work ends the
// increment early, so that the last stage, which has no deadline, gets a pause to itself.
//
// Upstream: MM_GlobalMarkDelegate::performMarkIncremental.
func (m *markIncrement) advance(deadline time.Duration) {
	g := m.global
	switch g.stage {
	case markingRoots:
		// Nothing is marked yet, so the stores made until now are of no interest.
		_, cardCost := m.gc.cards.clean(forGlobalMark, noRegion)
		m.charge(cardCost)
		m.markRoots()
		g.stage = scanning
		m.scanUntil(deadline)
		if g.marker.Done() {
			g.stage = finishing
		}
	case scanning:
		m.scanUntil(deadline)
		if g.marker.Done() {
			m.scrubCards(deadline)
			g.stage = finishing
		}
	default:
		m.finish()
	}
}

// markRoots also pays the fixed work of a mark, which an increment that only scans does not have.
func (m *markIncrement) markRoots() {
	v, g := m.gc.vm, m.global
	v.Work(v.Costs.MarkFixed)
	m.charge(g.trace.Roots(g.marker.Mark))
}

// scanUntil scans until the work runs out or the deadline comes. It looks at the clock only after a
// slice, so even an increment that starts late gets something done.
func (m *markIncrement) scanUntil(deadline time.Duration) {
	marker := m.global.marker
	for !marker.Done() {
		marker.Drain(markSliceBytes)
		m.charge(0)
		if m.gc.vm.Now() >= deadline {
			return
		}
	}
}

// scrubCards cleans the cards on which a scan would mark nothing, which leaves fewer for the last
// increment. No object may be waiting to be scanned.
//
// Upstream: MM_GlobalMarkCardScrubber::clean.
func (m *markIncrement) scrubCards(deadline time.Duration) {
	c := m.gc
	if !c.settings.MarkPhase.ScrubCards {
		return
	}
	for r := range c.regions.withObjects() {
		for card := range c.cards.waiting(forGlobalMark, r) {
			if c.vm.Now() >= deadline {
				return
			}
			needsScan, bytesRead := m.pointsAtUnmarked(card)
			if !needsScan {
				c.cards.doneBy(forGlobalMark, card.Start)
			}
			c.vm.SharedWork(c.vm.Costs.CardDirty+c.vm.Costs.CardByte.Times(bytesRead), 0)
		}
	}
}

// pointsAtUnmarked reports whether a marked object on the card points at an unmarked one, and the
// bytes that it read to tell.
func (m *markIncrement) pointsAtUnmarked(card heap.Range) (found bool, bytesRead uint64) {
	h := m.gc.heap
	for o := range h.Objects(card) {
		if !h.Is(o, globalMarkBit) {
			continue
		}
		bytesRead += bytesOnCard(h, o)
		for _, to := range h.Slots(o) {
			if to != heap.Null && !h.Is(to, globalMarkBit) {
				return true, bytesRead
			}
		}
	}
	return false, bytesRead
}

// finish marks from the cards and the roots once more, with no deadline, and judges the references.
func (m *markIncrement) finish() {
	g := m.global
	if g.stage != markingRoots { // otherwise the program has not run since the mark began
		m.rescanCards()
	}
	m.markRoots()
	g.marker.Complete()
	m.charge(0)
	m.stats.References = g.marker.Finish()
	m.stats.References.OffHeap = m.gc.arrays.judge(g.marker.Survivor)
	m.charge(0)
	g.stage = notMarking
}

// rescanCards scans the marked objects that the program may have stored into.
func (m *markIncrement) rescanCards() {
	onCards, cost := m.gc.cards.clean(forGlobalMark, anyRegion)
	for _, o := range onCards {
		if m.gc.heap.Is(o, globalMarkBit) {
			m.stats.ObjectsCardCleaned += m.gc.heap.Weight(o)
			m.stats.BytesCardCleaned += m.global.marker.Scan(o)
		}
	}
	m.charge(cost)
}

// end fires MARK_END, and returns its figures for the event that follows.
func (m *markIncrement) end() (hooks.MarkStats, hooks.WorkPacketStats) {
	c, g := m.gc, m.global
	g.marker.Flush()
	done := g.marker.Stats(m.before)
	c.history.scanRate.measure(done.BytesScanned, c.vm.Duration(m.work), globalScanWeight)

	m.stats.ObjectsMarked = done.ObjectsMarked
	m.stats.ObjectsScanned = done.ObjectsScanned
	m.stats.BytesScanned = done.BytesScanned - m.stats.BytesCardCleaned
	e := hooks.MarkEnd{MarkStats: m.stats, WorkPacketStats: g.marker.PacketStats(m.before)}
	if !g.running() {
		e.LiveBytes = g.marker.Marked.Bytes
	}
	c.hooks.MarkEnd.Fire(e)
	return e.MarkStats, e.WorkPacketStats
}
