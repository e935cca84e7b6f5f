package metronome

import (
	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/vm"
)

// barrier is the snapshot barrier. It runs on the application's threads while marking is under way.
type barrier struct {
	vm     *vm.VM
	marker *mark.Marker
	// double says that some thread's stack may not have been scanned yet.
	double  bool
	scanned map[*vm.Thread]bool
	// Each thread queues what it marks in a buffer of its own. They are listed in order of first use.
	bufferOf map[*vm.Thread]*mark.Buffer
	buffers  []*mark.Buffer
}

func newBarrier(v *vm.VM, marker *mark.Marker) *barrier {
	return &barrier{vm: v, marker: marker, scanned: map[*vm.Thread]bool{}, bufferOf: map[*vm.Thread]*mark.Buffer{}}
}

// raise turns the barrier on, and the double barrier for every thread.
func (b *barrier) raise() {
	b.double = true
	// What the program takes from a weak reference was not in the snapshot, but is live from now on.
	barriers := vm.Barriers{Weak: b.keep}
	if !b.vm.Broken(vm.SnapshotBarrier) {
		barriers.Watched, barriers.Root = heap.Any, b.replaced
		barriers.Write = func(_, old, value heap.Ref) { b.replaced(old, value) }
	}
	b.vm.SetBarriers(barriers)
}

func (b *barrier) lower() {
	clear(b.scanned)
	b.vm.SetBarriers(vm.Barriers{})
}

func (b *barrier) unscanned(t *vm.Thread) bool { return !b.scanned[t] }

func (b *barrier) replaced(old, value heap.Ref) {
	b.keep(old)
	if b.double && b.unscanned(b.vm.Current()) {
		b.keep(value)
	}
}

func (b *barrier) keep(o heap.Ref) heap.Ref {
	if o == heap.Null {
		return o
	}
	b.vm.Work(b.vm.Costs.WriteBarrier)
	if !b.vm.Heap.Is(o, heap.Marked) {
		b.marker.MarkInto(b.buffer(b.vm.Current()), o)
	}
	return o
}

func (b *barrier) buffer(t *vm.Thread) *mark.Buffer {
	buffer := b.bufferOf[t]
	if buffer == nil {
		buffer = new(mark.Buffer)
		b.bufferOf[t], b.buffers = buffer, append(b.buffers, buffer)
	}
	return buffer
}

// flush hands the threads' buffers to the marker.
func (b *barrier) flush() {
	for _, buffer := range b.buffers {
		b.marker.HandIn(buffer)
	}
	clear(b.bufferOf)
	b.buffers = b.buffers[:0]
}
