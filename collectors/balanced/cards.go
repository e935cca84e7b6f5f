package balanced

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// Partial collections and the global mark phase both read the cards, each at its own time. A card
// that is heap.Dirty waits for both, and one in these states for one of them.
const (
	forPartial heap.Card = heap.Dirty + 1 + iota
	forMark
)

// awaits reports whether the reader, forPartial or forMark, has yet to scan a card in this state.
func awaits(state, reader heap.Card) bool { return state == heap.Dirty || state == reader }

// dirtyCard is the write barrier. It does not see stores into eden objects that no global mark has
// reached: every partial collection traces those anyway.
func (c *collector) dirtyCard(parent, _, value heap.Ref) {
	if a := c.heap.Address(parent); value != heap.Null && c.cards.Get(a) != heap.Dirty {
		c.cards.Set(a, heap.Dirty)
		c.vm.Work(c.vm.Costs.WriteBarrier)
	}
}

// flagCard makes the card that holds a wait for the reader too.
func (c *collector) flagCard(a heap.Address, reader heap.Card) {
	if state := c.cards.Get(a); state == heap.Clean {
		c.cards.Set(a, reader)
	} else if state != reader {
		c.cards.Set(a, heap.Dirty)
	}
}

// passCard notes that the reader is done with a card that awaited it.
func (c *collector) passCard(a heap.Address, reader heap.Card) {
	switch dirty := c.cards.Get(a) == heap.Dirty; {
	case dirty && reader == forMark:
		c.cards.Set(a, forPartial)
	case dirty && c.phase.running():
		c.cards.Set(a, forMark)
	default:
		c.cards.Set(a, heap.Clean)
	}
}

// eachCard visits the region's cards that await the reader, in address order, until visit says no.
func (c *collector) eachCard(r *region, reader heap.Card, visit func(card heap.Range) bool) {
	for a, ok := c.cards.Next(r.Range); ok; a, ok = c.cards.Next(heap.Range{Start: a + heap.CardSize, End: r.End}) {
		if awaits(c.cards.Get(a), reader) && !visit(heap.CardRange(a)) {
			return
		}
	}
}

// cleanCards passes every card that awaits the reader. It lists the objects on those of them that lie
// in wanted regions, until the next call, and returns the cost of finding them.
func (c *collector) cleanCards(reader heap.Card, wanted func(*region) bool) ([]heap.Ref, vm.Cost) {
	found, cards := c.scratch.carded[:0], uint64(0)
	var stretch heap.Range // adjacent cards are read in one walk
	walk := func() {
		for o := range c.heap.Objects(stretch) {
			found = append(found, o)
		}
	}
	for r := range c.regions.withObjects() {
		read := wanted(r)
		c.eachCard(r, reader, func(card heap.Range) bool {
			c.passCard(card.Start, reader)
			if !read {
				return true
			}
			if cards++; card.Start != stretch.End {
				walk()
				stretch.Start = card.Start
			}
			stretch.End = card.End
			return true
		})
	}
	walk()
	c.scratch.carded = found
	return found, c.vm.Costs.CardHeapMiB.PerMiB(c.heapSize()) + c.vm.Costs.CardDirty.Times(cards)
}

// flushLists prepares for moving the regions' objects. The cards that point into the regions become
// dirty. Then every list loses the cards that are about to be scanned, which puts back those that
// still hold: the dirty ones, and those of the regions themselves.
func (c *collector) flushLists(regions []*region) hooks.CardClearingStats {
	start, flushed := c.vm.Now(), 0
	moving := make([]bool, len(c.regions.all))
	for _, r := range regions {
		moving[c.regions.count(r.Start)] = true
	}
	stale := func(a heap.Address) bool { return moving[c.regions.count(a)] || c.regions.at(a).use != objects }
	for _, r := range regions {
		for _, card := range r.cards.entries {
			if a := card.address(); !stale(a) && !c.vm.Broken(vm.CardListBarrier) {
				c.flagCard(a, forPartial)
			}
		}
		flushed += len(r.cards.entries)
	}
	stats := c.lists.prune(func(a heap.Address) bool { return stale(a) || awaits(c.cards.Get(a), forPartial) })
	c.vm.ParallelWork(c.vm.Costs.CardListed.Times(stats.Processed+uint64(flushed)), 0)
	stats.Duration = (c.vm.Now() - start).Microseconds()
	return stats
}

// listReferences puts the object's card on the list of each other region that it points into.
func (c *collector) listReferences(o heap.Ref) {
	from := c.heap.Address(o)
	for _, to := range c.heap.Slots(o) {
		if to != heap.Null {
			c.lists.remember(from, c.heap.Address(to))
		}
	}
}
