package global

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// concurrent is a mark that runs beside the application, by incremental update:
//
//  1. Kickoff: the pacer sees that free memory is running out. From now on each allocation pays a
//     tax of work, and background threads help.
//  2. Clear the mark bits and the cards. In a very short pause, switch the card barrier on.
//  3. Mark the roots, one kind for each payment, and trace from them.
//  4. Clean the cards: scan again the marked objects that have been stored into. Do it twice.
//  5. In a final pause, clean the cards that are dirty again, mark from the roots, and sweep.
//
// The invariant is that a scanned object points at an unmarked one only from a dirty card. Objects
// that die after they are marked float until the next cycle. If memory runs out before step 5, the
// collection halts the cycle and finishes its work, or aborts it if it is not past the roots.
// With a nursery only tenured objects are marked until the final pause.
type concurrent struct {
	*Collector
	state hooks.ConcurrentState
	// reached is the state as the latest collection began.
	reached hooks.ConcurrentState
	trace   *vm.Trace
	pacer   pacer
	cards   cards
	helpers helpers

	barrier, retune bool
	// forced says that a kickoff is wanted whatever the free memory.
	forced    bool
	reason    hooks.KickoffReason
	remaining uint64   // at kickoff
	uncleared []uint64 // the bytes in each piece of the tables that is left to clear

	// overflows counts those of the whole run, and overflowed says that the last was in this cycle.
	overflows  uint64
	overflowed bool
	progress
}

// progress is forgotten when the pacer plans the next cycle. An abort by a scavenge or a heap walk
// leaves it for the next cycle to go on from, as in the real VM.
type progress struct {
	traced         traced
	started        bool
	threads        uint64
	cleaningReason hooks.CardCleaningReason
}

func newConcurrent(c *Collector) *concurrent {
	m := &concurrent{Collector: c, state: hooks.ConcurrentOff, reason: hooks.KickoffNone, pacer: newPacer(c.settings.ConcurrentMark)}
	m.cards.prepare(m)
	m.helpers.m = m
	m.pacer.estimate(c.Size())
	m.plan()
	return m
}

// idle reports whether no cycle is under way. The receiver may be nil.
func (m *concurrent) idle() bool { return m == nil || m.state == hooks.ConcurrentOff }

// Exhausted reports whether a concurrent mark has nothing left to do but its final pause.
func (c *Collector) Exhausted() bool {
	return c.concurrent != nil && c.concurrent.state == hooks.ConcurrentExhausted
}

// ForceKickoff has the next allocation start a concurrent mark, to unload classes. It reports false
// if there is no concurrent mark.
func (c *Collector) ForceKickoff() bool {
	if m := c.concurrent; m != nil {
		m.forced = true
		m.because(hooks.KickoffLanguage)
	}
	return c.concurrent != nil
}

// because gives the reason for the next kickoff, unless it has one.
func (m *concurrent) because(reason hooks.KickoffReason) {
	if m.reason == hooks.KickoffNone {
		m.reason = reason
	}
}

// allocationLeft is how much more can be allocated before tenure needs a collection.
func (m *concurrent) allocationLeft() uint64 {
	if m.young == nil {
		return m.Free()
	}
	nursery := m.young.Status()
	if nursery.Ready && nursery.WillPercolate {
		m.because(hooks.KickoffNextScavengeWillPercolate)
	}
	return m.pacer.nurseryAllocationLeft(nursery, m.pool.Small.Free(), m.afterGlobal.TenureFreeBytes-m.afterGlobal.TenureLOAFreeBytes)
}

// kickOff starts a cycle if it is time to, and reports whether it did.
func (m *concurrent) kickOff() bool {
	remaining := m.allocationLeft()
	if remaining == 0 || remaining >= m.pacer.kickoff && !m.forced {
		return false
	}
	m.sweep.catchUp()
	m.because(hooks.KickoffThresholdReached)
	m.state, m.remaining = hooks.ConcurrentInitRunning, remaining
	m.listTables()
	language := hooks.LanguageNone
	if m.reason == hooks.KickoffLanguage {
		language = hooks.LanguageUnloadingClasses
	}
	m.vm.Explain(m.pacer.decideKickoff(m.reason, remaining))
	m.vm.Hooks.ConcurrentKickoff.Fire(hooks.ConcurrentKickoff{
		CommonData: m.usage(), TraceTarget: m.pacer.target, KickOffThreshold: m.pacer.kickoff,
		RemainingFree: remaining, Reason: m.reason, LanguageReason: language,
	})
	return true
}

// The real VM keeps marks in a map with a byte for 64 bytes of heap, and clears it and the cards
// in pieces. Ours are clear already, but the time that this takes decides when tracing starts.
const heapPerMarkByte, tablePiece = 64, 8 << 10

func (m *concurrent) listTables() {
	m.uncleared = m.uncleared[:0]
	survivor := m.nursery().SurvivorBytes
	for _, table := range [...]uint64{
		m.Size() / heapPerMarkByte, (m.nurseryExtent().Size() - survivor) / heapPerMarkByte,
		survivor / heapPerMarkByte, m.Size() / heap.CardSize,
	} {
		for table > 0 {
			piece := table
			if table > tablePiece*3/2 {
				piece = tablePiece
			}
			m.uncleared, table = append(m.uncleared, piece), table-piece
		}
	}
}

// clearTables clears about budget bytes of the tables, and returns how many.
func (m *concurrent) clearTables(budget uint64) (cleared uint64) {
	if !m.started {
		m.started = true
		m.cards.begin()
	}
	for ; cleared < budget && len(m.uncleared) > 0; m.uncleared = m.uncleared[1:] {
		cleared += m.uncleared[0]
	}
	m.vm.Work(m.vm.Costs.MarkHeapMiB.PerMiB(cleared * heapPerMarkByte))
	if cleared < budget {
		m.cards.Clear(heap.Everything())
		m.state = hooks.ConcurrentInitComplete
	}
	return cleared
}

// tax takes the cycle forward in return for an allocation.
func (m *concurrent) tax(allocated uint64, inNursery bool) {
	if m.state == hooks.ConcurrentInitRunning {
		if budget := allocated * m.pacer.Level * initBoost; m.clearTables(budget) >= budget/2 {
			return
		}
	}
	if m.state == hooks.ConcurrentInitComplete {
		m.startTracing()
	}
	switch m.state {
	case hooks.ConcurrentTraceOnly, hooks.ConcurrentCleanTrace:
		remaining := m.Free()
		if inNursery {
			remaining = m.allocationLeft()
		}
		if owed := m.pacer.tax(allocated, remaining, &m.traced, m.forced); owed > 0 {
			m.pay(owed)
		}
	case hooks.ConcurrentExhausted:
		m.finalCollection()
	default:
		m.markRoots()
	}
}

func (m *concurrent) startTracing() {
	v := m.vm
	v.AcquireExclusive()
	m.startCycle(hooks.CycleGlobal)
	v.Hooks.ConcurrentPhaseStart.Fire(hooks.ConcurrentPhaseStart{ConcurrentStats: hooks.ConcurrentStats{CycleType: hooks.CycleGlobal}})
	// Whether classes are roots is not known until the final pause, which marks them if they are.
	m.trace = v.NewTrace(vm.Trace{Global: true, Unload: true})
	m.marker.Begin(m.trace)
	if m.young != nil {
		m.marker.Scope = func(o heap.Ref) bool { return v.Heap.Is(o, heap.Old) }
	}
	m.setBarrier(true)
	m.state = hooks.ConcurrentRootTracing
	v.ReleaseExclusive()
}

// markRoots marks the next kind of root that the program has.
func (m *concurrent) markRoots() {
	var cost vm.Cost
	switch m.state {
	case hooks.ConcurrentRootTracing:
		m.state, m.threads = hooks.ConcurrentJNIRoots, uint64(len(m.vm.Threads()))
		return // the threads are only asked for their roots, and have answered by the next payment
	case hooks.ConcurrentJNIRoots:
		m.state, cost = hooks.ConcurrentTraceOnly, m.trace.HeldRoots(m.marker.Mark)
		for _, t := range m.vm.Threads() {
			cost += m.trace.ThreadRoots(t, m.marker.Mark)
		}
		if m.vm.HasFinalizerRoots() {
			m.state = hooks.ConcurrentFinalizableRoots
		}
	default:
		m.state, cost = hooks.ConcurrentTraceOnly, m.trace.FinalizerRoots(m.marker.Mark)
	}
	m.marker.Flush()
	m.vm.Work(cost)
	m.helpers.resume()
}

// pay traces and cleans cards until it has scanned owed bytes, or gets no further.
func (m *concurrent) pay(owed uint64) {
	remaining := m.allocationLeft()
	if m.pacer.measure(remaining, &m.traced) {
		m.marker.Undefer()
	}
	// The real VM means to start cleaning as soon as tracing is done too, but its test for that
	// never holds, so a cycle that is ahead of time waits.
	threshold := m.pacer.cardCleaning + exact.Excess(m.remaining, m.pacer.kickoff)
	if m.state == hooks.ConcurrentTraceOnly && remaining < threshold {
		m.state, m.cleaningReason = hooks.ConcurrentCleanTrace, hooks.CardCleaningThresholdReached
		m.vm.Explain(vm.Decide("card cleaning", "start",
			"With {traced} traced and {remaining} of allocation left, which is under {threshold}, the objects stored into meanwhile are scanned again.",
			vm.Bytes("traced", m.traced.trace()), vm.Bytes("remaining", remaining), vm.Bytes("threshold", threshold)))
	}
	for paid := uint64(0); paid < owed; {
		traced, cleaned := m.scan(owed-paid), uint64(0)
		m.traced.mutatorTrace += traced
		if paid+traced < owed && m.state == hooks.ConcurrentCleanTrace {
			cleaned = m.cards.clean(owed-paid-traced, true)
			m.traced.mutatorClean += cleaned
		}
		if paid += traced + cleaned; traced+cleaned == 0 {
			break
		}
	}
	m.charge()
	switch {
	case m.state == hooks.ConcurrentCleanTrace && m.cards.complete() && !m.marker.Waiting():
		m.state = hooks.ConcurrentExhausted
	case m.marker.Waiting() || m.cards.started() && !m.cards.complete():
		m.helpers.resume()
	}
}

// scan takes about budget bytes of grey objects off the packets, and returns how many.
func (m *concurrent) scan(budget uint64) (scanned uint64) {
	for scanned < budget {
		o := m.marker.Pop()
		if o == heap.Null {
			break
		}
		switch a := m.vm.Heap.Address(o); {
		case m.cards.inTLH(a): // the thread may still be filling it in
			m.marker.Defer(o)
			scanned += heap.SlotSize
		case m.cards.willClean(a):
			scanned += m.vm.Heap.Size(o)
		default:
			scanned += m.marker.Scan(o)
		}
	}
	m.marker.Flush()
	return scanned
}

// charge has the running thread pay for the marking and cleaning since the last call.
func (m *concurrent) charge() {
	work, _ := m.marker.Cost()
	m.vm.Work(work + m.cards.cost())
}

// resized follows a change in the size of tenure. The receiver may be nil.
func (m *concurrent) resized() {
	switch {
	case m == nil:
	case m.collecting:
		m.retune = true
	case m.state < hooks.ConcurrentInitComplete:
		m.pacer.estimate(m.Size())
		m.plan()
	default:
		m.retune = true
		m.pacer.reestimate(m.Size())
	}
}

func (m *concurrent) plan() {
	m.pacer.plan(m.heapSize()/heapPerMarkByte + m.Size()/heap.CardSize)
	m.progress, m.retune = progress{}, false
	if m.state == hooks.ConcurrentInitRunning {
		m.listTables()
	}
}
