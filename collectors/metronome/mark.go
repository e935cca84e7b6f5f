package metronome

import (
	"slices"

	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

// The marking done between two yield checks. Both are the model's own, and come to a few hundred
// objects and some microseconds. More would cost less host time.
const (
	// bytesPerCheck is of objects scanned. Upstream counts objects and slots, up to
	// MM_GCExtensionsBase::traceCostToCheckYield.
	bytesPerCheck = 8 << 10
	// rootsPerCheck is of global roots visited. Upstream counts classes, up to ROOT_GRANULARITY.
	rootsPerCheck = 250
)

// mark takes the snapshot, traces it, and judges the references.
//
// Upstream: MM_RealtimeMarkingScheme::markLiveObjectsRoots, MM_RealtimeMarkingScheme::markLiveObjectsScan
// and MM_RealtimeMarkingScheme::markLiveObjectsComplete.
func (cy *cycle) mark() {
	c := cy.gc
	c.hooks.MarkStart.Fire(hooks.MarkStart{})
	c.barrier.enable()

	c.vm.Work(cy.trace.FinalizerRoots(c.marker.Mark))
	setup := cycleCost(&c.vm.Costs)
	c.quantum.pay(setup, setup)
	cy.scanThreads()
	cy.scanGlobalRoots()
	cy.drain()

	// Nothing is grey and the world is stopped, so all that is unmarked is dead. Finish does all
	// its work before it pays for any, so the program never sees references half cleared.
	c.barrier.disable()
	cy.phase = traced
	cy.references = c.marker.Finish()
	c.quantum.stats.References = cy.references
	c.quantum.pay(c.marker.Cost())
	cy.markEnded = true

	stats := c.marker.Stats(mark.Counts{})
	stats.References = cy.references
	c.hooks.MarkEnd.Fire(hooks.MarkEnd{
		MarkStats: stats, WorkPacketStats: c.marker.PacketStats(mark.Counts{}), LiveBytes: c.marker.Marked.Bytes,
	})
}

// scanThreads scans each stack in one piece. It goes round again for the threads that have started
// meanwhile, and turns the double barrier off when there are none.
//
// Upstream: MM_RealtimeRootScanner::scanThreads.
func (cy *cycle) scanThreads() {
	c := cy.gc
	for slices.ContainsFunc(c.vm.Threads(), c.barrier.unscanned) {
		for _, t := range slices.Clone(c.vm.Threads()) {
			if c.barrier.unscanned(t) {
				cost := cy.trace.ThreadRoots(t, c.marker.Mark)
				c.barrier.scanned[t] = true
				t.SetColour(heap.Marked)
				c.quantum.pay(cost, 0)
			}
		}
	}
	c.barrier.double = false
	c.vm.SetColour(heap.Marked)
}

// scanGlobalRoots marks from the classes and the global roots, a few at a time. It can work from a
// copy, because the barrier marks whatever is replaced meanwhile.
func (cy *cycle) scanGlobalRoots() {
	c := cy.gc
	var roots []heap.Ref
	note := func(o heap.Ref) heap.Ref {
		roots = append(roots, o)
		return o
	}
	cy.trace.ClassRoots(note)
	cy.trace.HeldRoots(note)
	for batch := range slices.Chunk(roots, rootsPerCheck) {
		for _, o := range batch {
			c.marker.Mark(o)
		}
		c.quantum.pay(c.vm.Costs.RootSlot.Times(uint64(len(batch))), 0)
		cy.drain() // so that a long list of roots does not fill the work packets
	}
}

// drain traces until nothing is grey, in the marker or in the barrier's buffers.
//
// Upstream: MM_RealtimeGC::completeMarking and MM_RealtimeMarkingScheme::incrementalCompleteScan.
func (cy *cycle) drain() {
	c := cy.gc
	sliceBytes := bytesPerCheck * c.space.regionSize / regionSize // in a scaled run it grows as the regions do
	c.barrier.flush()
	for !c.marker.Done() {
		c.marker.Drain(sliceBytes)
		c.quantum.pay(c.marker.Cost())
		c.barrier.flush()
	}
}

// overflows counts the times that the work packets have had no room.
type overflows struct {
	packets uint64 // a full packet was emptied to make room
	objects uint64 // there was not even one of those, so a single object overflowed
}

// takeOverflows returns the overflows since its last call in this cycle.
func (cy *cycle) takeOverflows() overflows {
	marker := cy.gc.marker
	objects := marker.Unpushed
	total := overflows{packets: marker.Overflows - objects, objects: objects}
	before := cy.reportedOverflows
	cy.reportedOverflows = total
	return overflows{packets: total.packets - before.packets, objects: total.objects - before.objects}
}
