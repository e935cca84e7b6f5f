package balanced

import (
	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// markStage is what a global mark does next.
type markStage uint8

const (
	notMarking markStage = iota
	markingRoots
	scanning
	finishing
)

// globalMark is a mark of the whole heap. A global mark phase spreads it over several increments,
// and a global collection does it in one.
type globalMark struct {
	gc     *collector
	marker *mark.Marker
	trace  *vm.Trace
	stage  markStage
	// rebuildsLists says that some card lists are being refilled from this mark.
	rebuildsLists bool
	scannedBytes  uint64
}

func (g *globalMark) init(c *collector) {
	g.gc = c
	g.marker = mark.New(c.vm, mark.Config{
		Bit: globalMarkBit, OverflowBit: heap.SpareA, Packets: c.settings.MarkPhase.WorkPackets,
		AfterScan: g.listForRebuilding,
	})
}

func (g *globalMark) running() bool { return g.stage != notMarking }

// rename follows the objects that wait to be scanned, and forgets those that have died.
func (g *globalMark) rename(renamed vm.Visitor) {
	if g.running() {
		g.marker.Rename(renamed)
	}
}

// listForRebuilding puts a scanned object's card on those lists that are being rebuilt. The other
// lists have it already.
func (g *globalMark) listForRebuilding(o heap.Ref) {
	if !g.rebuildsLists {
		return
	}
	c := g.gc
	for _, to := range c.heap.Slots(o) {
		if to != heap.Null && c.regionOf(to).cards.rebuilding {
			c.lists.remember(c.heap.Address(o), c.heap.Address(to))
		}
	}
}

// runPhaseIncrement runs one increment of the global mark phase, which it starts if need be.
//
// Upstream: MM_IncrementalGenerationalGC::runGlobalMarkPhaseIncrement.
func (g *globalMark) runPhaseIncrement() {
	const cycle = hooks.CycleGlobalMarkPhase
	c := g.gc
	if !g.running() {
		c.events.startCycle(cycle)
		c.history.markPhase.started(c.vm.Now(), c.history.partials.averagePause)
	}
	c.events.startIncrement(cycle, hooks.GCDefault, 0)

	var packets hooks.WorkPacketStats
	if g.stage == scanning && c.concurrent.quota == 0 {
		c.vm.Explain(vm.Decide(incrementTopic, "skip",
			"The background thread has scanned its share, {scanned} so far, so this increment has nothing to do.",
			vm.Bytes("scanned", g.scannedBytes)))
	} else {
		packets = g.markUntilDeadline()
	}

	if g.running() {
		c.events.endIncrement(cycle, packets)
		c.concurrent.renewQuota()
		return
	}
	g.complete()
	c.history.markPhaseEnded()
	c.taxation.restartIntermission()
	c.events.endCycle(cycle, packets)
}

// markUntilDeadline is the marking of one increment of the phase.
//
// Upstream: MM_IncrementalGenerationalGC::globalMarkPhase.
func (g *globalMark) markUntilDeadline() hooks.WorkPacketStats {
	c := g.gc
	start := c.vm.Now()
	increment := startMarkIncrement(c)
	c.hooks.GMPMarkStart.Fire(hooks.GMPMarkStart{})
	length, decision := c.kickoff.forecast().incrementLength()
	if g.stage != finishing { // the last increment has no deadline
		c.vm.Explain(decision)
	}
	if !g.running() {
		g.rebuildsLists = c.lists.startRebuilding()
	}
	increment.begin()
	increment.advance(start + min(length, unlimitedTime))
	stats, packets := increment.end()
	c.hooks.GMPMarkEnd.Fire(hooks.GMPMarkEnd{MarkStats: stats, WorkPacketStats: packets})
	c.history.markPhase.work += c.vm.Now() - start
	return packets
}

// complete acts on a finished mark. It frees no object, but leaves every region to be swept.
//
// Upstream: MM_IncrementalGenerationalGC::postMarkMapCompletion and
// MM_IncrementalGenerationalGC::declareAllRegionsAsMarked.
func (g *globalMark) complete() {
	c := g.gc
	g.trace.UnloadClasses()
	g.scannedBytes = 0
	g.rebuildsLists = false
	c.concurrent.quota = 0
	c.lists.finishRebuilding()
	if c.settings.OffHeapArrays { // arraylet leaves wait for the sweep
		c.arrays.freeDead()
	}
	for r := range c.regions.withObjects() {
		r.unswept = true
	}
	if c.hooks.ObjectDelete.Hooked() {
		g.reportDeadObjects()
	}
}

func (g *globalMark) reportDeadObjects() {
	c := g.gc
	for o := range c.heap.Objects(heap.Everything()) {
		if !c.heap.Is(o, globalMarkBit) {
			c.hooks.ObjectDelete.Fire(hooks.ObjectDelete{Object: c.vm.AddressOf(o), Heap: hooks.SubSpaceOld})
		}
	}
}
