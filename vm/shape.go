package vm

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
)

// Shape is the size and slots of a kind of object.
type Shape struct {
	size    uint64
	slots   int
	array   bool
	tenured bool // only newSlow heeds it
}

// Object is the shape with that many reference slots and that size in bytes. The size is rounded
// up to a multiple of 8, and to what the 8-byte header, the slots and the 16-byte minimum need.
// A slot counts as 8 bytes in every run. For the sizes that a Java object has, see [Layout].
func Object(slots int, size uint64) Shape {
	if slots < 0 || slots > heap.MaxSlots || size > heap.MaxObjectSize {
		return Shape{} // which New refuses
	}
	least := max(heap.MinObjectSize, heap.HeaderSize+uint64(slots)*heap.SlotSize)
	return Shape{size: max(least, exact.RoundUp(size, heap.Alignment)), slots: slots}
}

// Array is Object for an array, which some collectors split into arraylets when it is large.
func Array(slots int, size uint64) Shape {
	s := Object(slots, size)
	s.array = true
	return s
}

// inTenure is the shape for an object that is to skip the TLH and the nursery.
func (s Shape) inTenure() Shape {
	s.tenured = true
	return s
}

// Size is the bytes that an object of this shape takes.
func (s Shape) Size() uint64 { return s.size }
