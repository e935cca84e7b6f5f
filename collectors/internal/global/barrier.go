package global

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/vm"
)

// setBarrier switches the card barrier on or off.
func (m *concurrent) setBarrier(on bool) {
	m.barrierOn = on && !m.vm.Broken(vm.CardBarrier)
	c := m.global
	switch {
	case c.young != nil: // the nursery's own barrier calls Store
	case m.barrierOn:
		m.vm.SetBarriers(vm.Barriers{Watched: heap.Any, Write: func(parent, _, value heap.Ref) { c.Store(parent, value) }})
	default:
		m.vm.SetBarriers(vm.Barriers{})
	}
}

// Store is the card barrier, for each store into a tenured object.
func (c *Collector) Store(parent, value heap.Ref) {
	if m := c.concurrent; m != nil && m.barrierOn && value != heap.Null {
		m.cards.Set(c.vm.Heap.Address(parent), heap.Dirty)
		c.vm.Work(c.vm.Costs.WriteBarrier)
	}
}

// OldToOld tells a concurrent mark that a scavenge has tenured what an object points at. If the mark
// has scanned the object, it passed over those targets as young ones. The final pause will not find
// them from the remembered set either, so the object has to be scanned again.
//
// Upstream: MM_ConcurrentGCIncrementalUpdate::oldToOldReferenceCreated.
func (c *Collector) OldToOld(o heap.Ref) {
	if c.marking() && c.vm.Heap.Is(o, heap.Marked) {
		c.concurrent.cards.Set(c.vm.Heap.Address(o), heap.Dirty)
	}
}
