package mark

import "github.com/heapsim/heapsim/heap"

// Buffer is a work packet that one application thread fills from its barrier. Its zero value holds
// none. The marker does not see what is in it until HandIn, and meanwhile has one packet fewer.
type Buffer struct{ held packet }

// MarkInto is Mark for a barrier.
func (m *Marker) MarkInto(b *Buffer, o heap.Ref) {
	m.output, b.held = b.held, m.output
	m.Mark(o)
	m.output, b.held = b.held, m.output
}

// HandIn makes a buffer's objects work for the marker, and leaves it with no packet.
func (m *Marker) HandIn(b *Buffer) {
	m.packets.put(b.held)
	b.held = nil
}
