package mark

import "github.com/heapsim/heapsim/heap"

// A collector that scans objects in its own way can use the marker for its packets alone.

// Push makes a white object grey. Depth is the length of the path that reached it.
func (m *Marker) Push(o heap.Ref, depth uint32) { m.shade(item{object: o, depth: depth}) }

// Depth is that of the object that Pop last returned.
func (m *Marker) Depth() uint32 { return m.depth }
