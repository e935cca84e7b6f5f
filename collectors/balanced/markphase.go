package balanced

import (
	"time"

	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// markSlice is the bytes scanned between two looks at the clock. A larger one overruns a deadline by
// more, and a smaller one costs more host time.
const markSlice = 32 << 10

// stage is what a global mark does next.
type stage uint8

const (
	notMarking stage = iota
	markingRoots
	scanning
	finishing
)

// markPhase is a global mark, whether of a global mark phase or of a global collection.
type markPhase struct {
	marker *mark.Marker
	trace  *vm.Trace
	stage  stage
	// rebuilding says that some card lists are being filled from this mark.
	rebuilding bool
	// scanned is the bytes that it has scanned so far.
	scanned uint64
	// quota is the bytes to scan before the next increment, and concurrent the stretch of background
	// marking that is under way, if any.
	quota      uint64
	concurrent *hooks.ConcurrentStats
}

func (p *markPhase) running() bool { return p.stage != notMarking }

// rename follows the objects that wait to be scanned, and forgets those that have died.
func (p *markPhase) rename(renamed vm.Visitor) {
	if p.running() {
		p.marker.Rename(renamed)
	}
}

func (c *collector) newMarker() *mark.Marker {
	return mark.New(c.vm, mark.Config{
		Bit: globalMark, OverflowBit: heap.SpareA, Packets: c.settings.MarkPhase.WorkPackets, AfterScan: c.listForRebuilding,
	})
}

// listForRebuilding is listReferences for the lists that are being rebuilt. The others have the
// object's card already.
func (c *collector) listForRebuilding(o heap.Ref) {
	if !c.phase.rebuilding {
		return
	}
	for _, to := range c.heap.Slots(o) {
		if to != heap.Null && c.regionOf(to).cards.rebuilding {
			c.lists.remember(c.heap.Address(o), c.heap.Address(to))
		}
	}
}

// marking is the marking done in one pause.
type marking struct {
	*collector
	before mark.Counts
	stats  hooks.MarkStats
	work   vm.Cost
}

// startMarking fires MARK_START, which the caller follows with the event of its own kind.
func (c *collector) startMarking() *marking {
	c.hooks.MarkStart.Fire(hooks.MarkStart{})
	m := &marking{collector: c}
	if c.phase.running() {
		m.before = c.phase.marker.Counts
	}
	return m
}

// begin opens the trace, unless it is open, and wakes the GC threads.
func (m *marking) begin() {
	p, costs := &m.phase, &m.vm.Costs
	cost := costs.MarkFixed
	if !p.running() {
		p.trace, p.stage = m.vm.NewTrace(vm.Trace{Global: true, Unload: true}), markingRoots
		p.marker.Begin(p.trace)
		cost += costs.MarkHeapMiB.PerMiB(m.heapSize())
	}
	m.vm.ParallelWork(cost, 0)
}

// charge lets time pass for the marker's work, and for extra.
func (m *marking) charge(extra vm.Cost) {
	work, chain := m.phase.marker.Cost()
	m.vm.SharedWork(work+extra, chain)
	m.work += work + extra
}

// scanUntil reports whether the work ran out before the deadline came.
func (m *marking) scanUntil(deadline time.Duration) bool {
	marker := m.phase.marker
	for !marker.Done() && m.vm.Now() < deadline {
		marker.Drain(markSlice)
		m.charge(0)
	}
	return marker.Done()
}

// step takes a global mark phase on from its stage. Each stage that drains the work ends the
// increment, so that the unbounded last one starts afresh.
func (m *marking) step(deadline time.Duration) {
	p := &m.phase
	switch p.stage {
	case markingRoots:
		// Nothing is marked yet, so the stores made until now are of no interest.
		_, cost := m.cleanCards(forMark, func(*region) bool { return false })
		m.charge(cost + p.trace.Roots(p.marker.Mark))
		if p.stage = scanning; m.scanUntil(deadline) {
			p.stage = finishing
		}
	case scanning:
		if m.scanUntil(deadline) {
			m.scrubCards(deadline)
			p.stage = finishing
		}
	default:
		m.finish()
	}
}

// scrubCards passes the cards whose marked objects point only at marked ones, which leaves fewer for
// the last increment. No object may be waiting to be scanned.
func (m *marking) scrubCards(deadline time.Duration) {
	if !m.settings.MarkPhase.ScrubCards {
		return
	}
	for r := range m.regions.withObjects() {
		m.eachCard(r, forMark, func(card heap.Range) bool {
			if m.vm.Now() >= deadline {
				return false
			}
			settled, bytes := m.isSettled(card)
			if settled {
				m.passCard(card.Start, forMark)
			}
			m.vm.SharedWork(m.vm.Costs.CardDirty+m.vm.Costs.CardByte.Times(bytes), 0)
			return true
		})
	}
}

// isSettled reports whether scanning the card would mark nothing, and the bytes read to tell.
func (m *marking) isSettled(card heap.Range) (settled bool, bytes uint64) {
	h := m.heap
	for o := range h.Objects(card) {
		if !h.Is(o, globalMark) {
			continue
		}
		bytes += h.Size(o)
		for _, to := range h.Slots(o) {
			if to != heap.Null && !h.Is(to, globalMark) {
				return false, bytes
			}
		}
	}
	return true, bytes
}

// finish marks from the roots and the cards once more, with no deadline, and judges the references.
func (m *marking) finish() {
	p := &m.phase
	if p.stage != markingRoots {
		carded, cost := m.cleanCards(forMark, func(*region) bool { return true })
		for _, o := range carded {
			if m.heap.Is(o, globalMark) {
				m.stats.ObjectsCardCleaned++
				m.stats.BytesCardCleaned += p.marker.Scan(o)
			}
		}
		m.charge(cost)
	}
	m.charge(p.trace.Roots(p.marker.Mark))
	p.marker.Complete()
	m.charge(0)
	m.stats.References = p.marker.Finish()
	m.charge(0)
	p.stage = notMarking
}

// end fires MARK_END, and returns its figures for the event that follows.
func (m *marking) end() (hooks.MarkStats, hooks.WorkPacketStats) {
	p := &m.phase
	p.marker.Flush()
	stats := p.marker.Stats(m.before)
	p.scanned += stats.BytesScanned
	m.history.scanned(stats.BytesScanned, m.vm.Duration(m.work), quick)
	m.stats.ObjectsMarked, m.stats.ObjectsScanned = stats.ObjectsMarked, stats.ObjectsScanned
	m.stats.BytesScanned = stats.BytesScanned - m.stats.BytesCardCleaned
	e := hooks.MarkEnd{MarkStats: m.stats, WorkPacketStats: overflowsOf(p.marker, m.before.Overflows)}
	if !p.running() {
		e.LiveBytes = p.marker.Marked.Bytes
	}
	m.hooks.MarkEnd.Fire(e)
	return e.MarkStats, e.WorkPacketStats
}

// overflowsOf reports the marker's overflows after the first so many.
func overflowsOf(marker *mark.Marker, before uint64) hooks.WorkPacketStats {
	if marker.Overflows == before {
		return hooks.WorkPacketStats{}
	}
	return hooks.WorkPacketStats{OverflowCount: marker.Overflows - before, PacketCount: marker.Packets()}
}

// completeMark acts on a finished global mark. It frees nothing: that is for the sweep.
func (c *collector) completeMark() {
	p := &c.phase
	p.trace.UnloadClasses()
	p.scanned, p.quota, p.rebuilding = 0, 0, false
	c.lists.finishRebuilding()
	c.arrays.rename(p.marker.Survivor)
	for r := range c.regions.withObjects() {
		r.unswept = true
	}
	if !c.hooks.ObjectDelete.Hooked() {
		return
	}
	for o := range c.heap.Objects(heap.Everything()) {
		if !c.heap.Is(o, globalMark) {
			c.hooks.ObjectDelete.Fire(hooks.ObjectDelete{Object: c.vm.AddressOf(o), Heap: hooks.SubSpaceOld})
		}
	}
}

// markIncrement runs one increment of the global mark phase, which it starts if need be.
func (c *collector) markIncrement() {
	const cycle = hooks.CycleGlobalMarkPhase
	p := &c.phase
	if !p.running() {
		c.startCycle(cycle)
		c.history.phaseStarted(c.vm.Now())
	}
	c.startIncrement(cycle, hooks.GCDefault, 0)
	var packets hooks.WorkPacketStats
	if p.stage == scanning && p.quota == 0 {
		c.vm.Explain(vm.Decide("mark increment", "skip",
			"The background thread has scanned its share, {scanned} so far, so this increment has nothing to do.", vm.Bytes("scanned", p.scanned)))
	} else {
		packets = c.markForAWhile()
	}
	if p.running() {
		c.endIncrement(cycle, packets)
		p.quota = c.concurrentQuota()
		return
	}
	c.completeMark()
	c.history.phaseEnded()
	c.restartIntermission()
	c.endCycle(cycle, packets)
}

func (c *collector) markForAWhile() hooks.WorkPacketStats {
	p, start := &c.phase, c.vm.Now()
	m := c.startMarking()
	c.hooks.GMPMarkStart.Fire(hooks.GMPMarkStart{})
	length, decision := c.outlook().increment()
	if p.stage != finishing {
		c.vm.Explain(decision)
	}
	if !p.running() {
		p.rebuilding = c.lists.startRebuilding()
	}
	m.begin()
	m.step(start + min(length, endless))
	stats, packets := m.end()
	c.hooks.GMPMarkEnd.Fire(hooks.GMPMarkEnd{MarkStats: stats, WorkPacketStats: packets})
	c.history.phaseWork += c.vm.Now() - start
	return packets
}
