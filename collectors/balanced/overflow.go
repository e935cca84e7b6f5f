package balanced

import (
	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/heap"
)

// When a mark runs out of work packets, it notes only the regions of the objects that it drops. Later
// it scans every marked object in those regions again, which can double its work. An object that moves
// meanwhile is not lost to the global mark: copying dirties its card, and compaction unmarks it.

// newMarker returns a marker for one of the mark bits.
//
// Upstream: MM_RegionBasedOverflowVLHGC::overflowItemInternal.
func (c *collector) newMarker(config mark.Config) *mark.Marker {
	config.Packets = c.settings.MarkPhase.WorkPackets
	config.Spill = func(o heap.Ref) { c.regionOf(o).overflowedMarks |= config.Bit }
	return mark.New(c.vm, config)
}

// rescanOverflowed passes to scan the objects that have the mark bit, in the regions where some of them
// have overflowed. It reports whether there was such a region.
//
// Upstream: MM_GlobalMarkingScheme::handleOverflow and MM_CopyForwardScheme::handleOverflow.
func (c *collector) rescanOverflowed(bit heap.Flags, scan func(heap.Ref)) (found bool) {
	var marked []heap.Ref // gathered first, as a scan may copy objects
	for r := range c.regions.withObjects() {
		if r.overflowedMarks&bit == 0 {
			continue
		}
		r.overflowedMarks &^= bit
		found = true
		marked = marked[:0]
		for o := range c.heap.Objects(r.Range) {
			if c.heap.Is(o, bit) {
				marked = append(marked, o)
			}
		}
		for _, o := range marked {
			scan(o)
		}
	}
	return found
}
