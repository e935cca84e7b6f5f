package mark

import "github.com/heapsim/heapsim/heap"

// spill notes grey objects that no packet has room for, so that they can be found again.
//
// Upstream: MM_WorkPackets::emptyToOverflow.
func (m *Marker) spill(p packet) {
	m.overflowed = true
	m.Overflows++
	for _, it := range p {
		if m.config.Spill != nil {
			m.config.Spill(it.object)
		} else {
			m.heap.Set(it.object, m.config.OverflowBit)
		}
	}
}

// ForgetOverflow says that the collector has itself rescanned all that was spilled.
func (m *Marker) ForgetOverflow() { m.overflowed = false }

// recoverOverflow has the collector rescan the spilled objects, or else starts a walk for them.
func (m *Marker) recoverOverflow() {
	m.overflowed = false
	if m.config.Rescan != nil {
		m.config.Rescan()
	} else {
		m.unwalked = heap.Everything()
	}
}

// walkForOverflow goes on with the walk, and returns how much of the budget it used. Passing an
// object takes a slot's worth.
//
// Upstream: MM_OverflowStandard::handleOverflow.
func (m *Marker) walkForOverflow(budget uint64) (used uint64) {
	for o := range m.heap.Objects(m.unwalked) {
		if used >= budget {
			m.unwalked.Start = m.heap.Address(o)
			return used
		}
		m.uncharged.walked += m.heap.Weight(o)
		used += heap.SlotSize * m.heap.Weight(o)
		if m.heap.Is(o, m.config.OverflowBit) {
			m.heap.Clear(o, m.config.OverflowBit)
			used += m.Scan(o)
		}
	}
	m.unwalked = heap.Range{}
	return used
}
