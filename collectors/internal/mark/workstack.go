package mark

import "github.com/heapsim/heapsim/heap"

// A marking thread pops grey objects from its input packet, and pushes new ones on its output
// packet. It goes to the shared pool only when the one is empty or the other is full. The marker is
// one such thread, as upstream's MM_WorkStack is.

// Pop takes a grey object from the packets, for the caller to Scan or Defer. It is Null if there is
// none, though some may have overflowed.
func (m *Marker) Pop() heap.Ref {
	if len(m.input) == 0 {
		m.replaceInput()
		if m.input == nil {
			return heap.Null
		}
	}
	last := len(m.input) - 1
	it := m.input[last]
	m.input = m.input[:last]
	m.depth = it.depth
	m.Scanned.Objects += m.heap.Weight(it.object)
	return it.object
}

// Waiting reports whether Pop has anything to return.
func (m *Marker) Waiting() bool { return len(m.input)+len(m.output) > 0 || m.pool.hasWork() }

// replaceInput swaps the empty input packet for one with work, or for nil. The marker's own output
// is the last resort.
func (m *Marker) replaceInput() {
	m.pool.put(m.input)
	m.input = m.pool.takeInput()
	if m.input == nil && len(m.output) > 0 {
		m.input = m.output
		m.output = nil
	}
}

// replaceOutput swaps the full output packet for one with room, or for nil. If need be it makes
// room by spilling a full packet.
//
// Upstream: MM_WorkPackets::getPacketByOverflowing.
func (m *Marker) replaceOutput() {
	m.pool.put(m.output)
	m.output = m.pool.takeOutput()
	if m.output != nil {
		return
	}
	full := pop(&m.pool.full)
	if full != nil {
		m.spill(full)
		m.output = full[:0]
	}
}

// Defer sets aside an object that Pop returned, until Undefer. With no packet to spare for that,
// the object goes back among the others.
//
// Upstream: MM_WorkStack::pushDefer.
func (m *Marker) Defer(o heap.Ref) {
	it := item{object: o, depth: m.depth}
	if len(m.deferred) == cap(m.deferred) {
		m.pool.putDeferred(m.deferred)
		m.deferred = m.pool.takeDeferred()
	}
	if m.deferred != nil {
		m.deferred = append(m.deferred, it)
		return
	}
	if len(m.output) == cap(m.output) {
		m.replaceOutput()
	}
	if m.output != nil {
		m.output = append(m.output, it)
	} else {
		m.spill(packet{it})
	}
}

// Undefer returns the objects that were set aside to the packets.
func (m *Marker) Undefer() { m.pool.reuseDeferred() }

// Flush hands in the packets in use, as a thread does when it stops marking.
func (m *Marker) Flush() {
	m.pool.put(m.input)
	m.pool.put(m.output)
	m.pool.putDeferred(m.deferred)
	m.input = nil
	m.output = nil
	m.deferred = nil
}

// Buffer is a work packet that one application thread fills from its barrier. Its zero value holds
// none. The marker does not see what is in it until HandIn, and meanwhile has one packet fewer.
type Buffer struct{ held packet }

// MarkInto is Mark for a barrier.
func (m *Marker) MarkInto(b *Buffer, o heap.Ref) {
	own := m.output
	m.output = b.held
	m.Mark(o)
	b.held = m.output
	m.output = own
}

// HandIn makes a buffer's objects work for the marker, and leaves it with no packet.
func (m *Marker) HandIn(b *Buffer) {
	m.pool.put(b.held)
	b.held = nil
}
