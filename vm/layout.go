package vm

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/units"
)

// Layout is how a run lays objects out, in bytes. It makes the shapes that a Java program's objects have.
type Layout struct {
	// SlotSize is the size of a reference: 4 if references are compressed, and otherwise 8.
	SlotSize uint64
	// ObjectHeader is a class pointer and a lock word.
	ObjectHeader uint64
	// ArrayHeader is a class pointer, a length and, under balanced, the address of the elements.
	// SpineHeader is the same for an array that is empty or split into arraylets.
	ArrayHeader, SpineHeader uint64
	// Alignment is what sizes are rounded up to.
	Alignment uint64
}

// DefaultLayout is that of a run with no options: compressed references, under gencon.
func DefaultLayout() Layout {
	s := DefaultSettings()
	return newLayout(&s, false)
}

// Layout is the run's layout. Its array headers are final once the collector's Start has returned.
func (v *VM) Layout() Layout { return v.layout }

// Layout is the run's layout.
func (t *Thread) Layout() Layout { return t.vm.layout }

// Upstream: initializeIndexableObjectHeaderSizes.
func newLayout(s *Settings, arrayDataAddress bool) Layout {
	const addressSize = 8
	l := Layout{SlotSize: 8, ObjectHeader: 16, ArrayHeader: 16, SpineHeader: 16}
	if s.CompressedRefs {
		l = Layout{SlotSize: 4, ObjectHeader: 8, ArrayHeader: 8, SpineHeader: 16}
	}
	if arrayDataAddress {
		l.ArrayHeader += addressSize
		l.SpineHeader += addressSize
	}
	l.Alignment = max(heap.Alignment, uint64(1)<<s.compressedShift())
	return l
}

// compressedReach is the address space that a reference of four bytes covers at the greatest shift.
const compressedReach = 64 * units.GiB

// compressedShift is the bits by which a compressed reference is shifted. A heap that fits below
// 4 GiB needs none, and a larger one leaves those addresses to the VM's own data.
//
// Upstream: MM_MemoryManager::createVirtualMemoryForHeap and
// MM_Configuration::initializeRunTimeObjectAlignmentAndCRShift.
func (s *Settings) compressedShift() uint64 {
	switch {
	case !s.CompressedRefs || s.MaxHeap < 4*units.GiB:
		return 0
	case s.MaxHeap <= 28*units.GiB:
		return 3
	}
	return 4
}

// Object is the shape of an object with that many reference fields, and other fields of dataBytes in all.
func (l Layout) Object(slots int, dataBytes uint64) Shape {
	return l.shape(l.ObjectHeader, slots, dataBytes)
}

// Array is the shape of an array of that many references, or of primitives of dataBytes in all.
func (l Layout) Array(slots int, dataBytes uint64) Shape {
	header := l.ArrayHeader
	if slots == 0 && dataBytes == 0 {
		header = l.SpineHeader
	}
	s := l.shape(header, slots, dataBytes)
	s.array = true
	return s
}

// Sized is the shape for a program that knows only an object's whole size. It grows if a class
// pointer and the slots need more. It counts as an array, since in Java nothing else can be large.
func (l Layout) Sized(slots int, size uint64) Shape {
	s := l.shape(l.SlotSize, slots, exact.Excess(size, l.SlotSize*uint64(1+slots)))
	s.array = true
	return s
}

func (l Layout) shape(header uint64, slots int, dataBytes uint64) Shape {
	size := header + uint64(slots)*l.SlotSize + dataBytes
	if slots < 0 || slots > heap.MaxSlots || max(size, dataBytes) > heap.MaxObjectSize {
		return Shape{} // which New refuses
	}
	// The alignment is a power of two, and workloads call this for every object.
	return Shape{size: max(heap.MinObjectSize, (size+l.Alignment-1)&^(l.Alignment-1)), slots: slots}
}
