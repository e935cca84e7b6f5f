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
}

func (g *globalMark) init(c *collector) {
	g.gc = c
	g.marker = c.newMarker(mark.Config{
		Bit: globalMarkBit, Rescan: g.rescan, AfterScan: g.listForRebuilding, PrimitivesAreFree: true,
	})
}

// rescan scans the objects that may have overflowed the work packets.
func (g *globalMark) rescan() {
	g.gc.rescanOverflowed(globalMarkBit, func(o heap.Ref) { g.marker.Scan(o) })
}

func (g *globalMark) running() bool { return g.stage != notMarking }

// rename follows the objects that wait to be scanned, and forgets those that have died.
func (g *globalMark) rename(renamed vm.Visitor) {
	if g.running() {
		g.marker.Rename(renamed)
	}
}

// forget unmarks the objects of regions that a partial collection has compacted, apart from those that
// wait to be scanned. Upstream's compactor uses their part of the mark map for its own tables. The mark
// will find them again from the roots, and from the referrers, whose cards this dirties.
//
// Upstream: MM_WriteOnceCompactor::rebuildNextMarkMapFromPackets and MM_WriteOnceFixupCardCleaner::clean.
func (g *globalMark) forget(compacted []*region, referrers []heap.Ref) {
	if !g.running() {
		return
	}
	c := g.gc
	var waiting heap.RefSet
	g.marker.Rename(func(o heap.Ref) heap.Ref {
		waiting.Add(o)
		return o
	})
	for _, r := range compacted {
		for o := range c.heap.Objects(r.Range) {
			if c.heap.Is(o, globalMarkBit) && !waiting.Has(o) {
				c.heap.Clear(o, globalMarkBit)
				g.marker.Marked.Bytes -= c.heap.Size(o)
			}
		}
	}
	for _, o := range referrers {
		c.cards.dirtyFor(forGlobalMark, c.heap.Address(o))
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
			vm.Bytes("scanned", g.marker.Scanned.Bytes)).AsLasting())
	} else {
		packets = g.markUntilDeadline()
	}

	if g.running() {
		c.findStableRegions()
		c.events.endIncrement(cycle, packets)
		c.concurrent.renewQuota()
		return
	}
	g.complete()
	c.findStableRegions()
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
	length, decision := c.kickoff.forecast(false).incrementLength()
	if g.stage != finishing { // the last increment has no deadline
		c.vm.Explain(decision)
	}
	deadline := start + min(length, unlimitedTime)
	starting := !g.running()
	if starting {
		g.rebuildsLists = c.lists.startRebuilding()
	}
	increment.begin()
	if !starting || c.vm.Now() < deadline { // clearing the marks of a large heap can take a whole increment
		increment.advance(deadline)
	}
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
	g.rebuildsLists = false
	c.concurrent.quota = 0
	c.lists.finishRebuilding()
	if c.settings.OffHeapArrays { // arraylet leaves wait for the sweep
		c.arrays.freeDead()
	}
	for r := range c.regions.withObjects() {
		r.unswept = true
		if r.eden {
			r.eden = false
			r.projectedLive = r.occupied
		}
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
