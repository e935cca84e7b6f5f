package balanced

import (
	"iter"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// The cards have two readers, each with its own time to scan them: partial collections and the
// global mark. A card that is heap.Dirty waits for both. One in these states waits for only one, so
// the states also serve to name the readers.
const (
	forPartial    heap.Card = heap.Dirty + 1 + iota // upstream: CARD_PGC_MUST_SCAN
	forGlobalMark                                   // upstream: CARD_GMP_MUST_SCAN
)

// cardTable knows which cards have been stored into, and moves cards to and from the card lists.
type cardTable struct {
	gc    *collector
	heap  *heap.Heap // gc.heap, one load nearer to the write barrier
	table heap.CardTable
	// found is the latest result of clean, kept to save host memory.
	found []heap.Ref
}

// writeBarrier dirties the card of the object stored into. It is not called for eden objects that no
// global mark has reached, since every partial collection traces those anyway.
//
// Upstream: MM_VLHGCAccessBarrier::postObjectStoreImpl.
func (t *cardTable) writeBarrier(parent, _, value heap.Ref) {
	a := t.heap.Address(parent)
	if value != heap.Null && t.table.Get(a) != heap.Dirty {
		t.table.Set(a, heap.Dirty)
		t.gc.vm.Work(t.gc.vm.Costs.WriteBarrier)
	}
}

// waitsFor reports whether the reader has yet to scan the card that holds a.
func (t *cardTable) waitsFor(reader heap.Card, a heap.Address) bool {
	state := t.table.Get(a)
	return state == heap.Dirty || state == reader
}

// dirtyFor makes the card that holds a wait for the reader too.
func (t *cardTable) dirtyFor(reader heap.Card, a heap.Address) {
	if state := t.table.Get(a); state == heap.Clean {
		t.table.Set(a, reader)
	} else if state != reader {
		t.table.Set(a, heap.Dirty)
	}
}

// doneBy notes that the reader has finished with a card that waited for it.
//
// Upstream: MM_GlobalMarkCardCleaner::clean and MM_CopyForwardGMPCardCleaner::clean.
func (t *cardTable) doneBy(reader heap.Card, a heap.Address) {
	waitedForBoth := t.table.Get(a) == heap.Dirty
	switch {
	case waitedForBoth && reader == forGlobalMark:
		t.table.Set(a, forPartial)
	case waitedForBoth && t.gc.globalMark.running():
		t.table.Set(a, forGlobalMark)
	default:
		t.table.Set(a, heap.Clean)
	}
}

// waiting yields the region's cards that wait for the reader, in address order.
func (t *cardTable) waiting(reader heap.Card, r *region) iter.Seq[heap.Range] {
	return func(yield func(heap.Range) bool) {
		rest := r.Range
		for {
			a, found := t.table.Next(rest)
			if !found {
				return
			}
			card := t.table.Card(a)
			rest.Start = card.End
			if !t.waitsFor(reader, a) {
				continue
			}
			if !yield(card) {
				return
			}
		}
	}
}

// clean takes the reader past every card that waits for it. It returns the objects on those of the
// cards that lie in wanted regions, and the cost of finding them. The next call reuses the slice.
func (t *cardTable) clean(reader heap.Card, wanted func(*region) bool) ([]heap.Ref, vm.Cost) {
	t.found = t.found[:0]
	var cardsRead uint64
	var adjacent heap.Range // adjacent cards are read in one walk
	for r := range t.gc.regions.withObjects() {
		read := wanted(r)
		for card := range t.waiting(reader, r) {
			t.doneBy(reader, card.Start)
			if !read {
				continue
			}
			cardsRead++
			if card.Start != adjacent.End {
				t.findObjects(adjacent)
				adjacent.Start = card.Start
			}
			adjacent.End = card.End
		}
	}
	t.findObjects(adjacent)
	return t.found, cardsCost(&t.gc.vm.Costs, t.gc.regions.committedBytes(), cardsRead, t.objectsFound())
}

func (t *cardTable) objectsFound() (objects uint64) {
	for _, o := range t.found {
		objects += t.heap.Weight(o)
	}
	return objects
}

func (t *cardTable) findObjects(cards heap.Range) {
	for o := range t.heap.Objects(cards) {
		t.found = append(t.found, o)
	}
}

// bytesOnCard is what scanning an object on a card counts. The data of a large array of numbers is
// elsewhere, and is not read.
func bytesOnCard(h *heap.Heap, o heap.Ref) uint64 {
	if h.NumSlots(o) == 0 {
		return h.Footprint(o)
	}
	return h.Size(o)
}

// flushLists prepares for moving the regions' objects. The cards that point into the regions become
// dirty. Then every list loses the cards that are about to be scanned, which are the dirty ones and
// those of the moving regions. The scan lists again each one that still points into another region.
//
// Upstream: MM_CardListFlushTask::run.
func (t *cardTable) flushLists(regions []*region) hooks.CardClearingStats {
	c := t.gc
	start := c.vm.Now()
	moving := make([]bool, len(c.regions.all))
	for _, r := range regions {
		moving[c.regions.count(r.Start)] = true
	}
	movingOrFree := func(a heap.Address) bool { return moving[c.regions.count(a)] || c.regions.at(a).use != objects }

	var flushed uint64
	for _, r := range regions {
		for _, card := range r.cards.entries {
			if a := c.lists.address(card); !movingOrFree(a) && !c.vm.Broken(vm.CardListBarrier) {
				t.dirtyFor(forPartial, a)
			}
		}
		flushed += r.cards.count
	}
	stats := c.lists.prune(func(a heap.Address) bool { return movingOrFree(a) || t.waitsFor(forPartial, a) })
	c.vm.ParallelWork(c.vm.Costs.CardListed.Times(stats.Processed+flushed), 0)
	stats.Duration = (c.vm.Now() - start).Microseconds()
	return stats
}

// listReferences puts the object's card on the list of each other region that it points into.
func (t *cardTable) listReferences(o heap.Ref) {
	h, lists := t.heap, &t.gc.lists
	from := h.Address(o)
	for _, to := range h.Slots(o) {
		if to != heap.Null {
			lists.remember(from, h.Address(to))
		}
	}
}
