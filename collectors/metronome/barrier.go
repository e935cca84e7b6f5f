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
	// double says that the double barrier is on, because some thread's stack may not have been scanned.
	double  bool
	scanned map[*vm.Thread]bool
	// Each thread queues what it marks in a buffer of its own. They are listed in order of first use.
	bufferOf map[*vm.Thread]*mark.Buffer
	buffers  []*mark.Buffer
}

func newBarrier(v *vm.VM, marker *mark.Marker) *barrier {
	return &barrier{vm: v, marker: marker, scanned: map[*vm.Thread]bool{}, bufferOf: map[*vm.Thread]*mark.Buffer{}}
}

// enable turns the barrier on, and the double barrier for every thread.
//
// Upstream: MM_RealtimeMarkingScheme::markLiveObjectsInit.
func (b *barrier) enable() {
	b.double = true
	// What the program takes from a weak reference was not in the snapshot, but is live from now on.
	barriers := vm.Barriers{Weak: b.keepAlive}
	if !b.vm.Broken(vm.SnapshotBarrier) {
		barriers.Watched = heap.Any
		barriers.Root = b.beforeStore
		barriers.Write = func(_, old, value heap.Ref) { b.beforeStore(old, value) }
	}
	b.vm.SetBarriers(barriers)
}

func (b *barrier) disable() {
	clear(b.scanned)
	b.vm.SetBarriers(vm.Barriers{})
}

func (b *barrier) unscanned(t *vm.Thread) bool { return !b.scanned[t] }

// beforeStore marks the reference that a store overwrites. A thread that has not been scanned also
// marks the one that it stores.
//
// Upstream: MM_RealtimeAccessBarrier::preObjectStoreInternal.
func (b *barrier) beforeStore(old, value heap.Ref) {
	b.keepAlive(old)
	if b.double && b.unscanned(b.vm.Current()) {
		b.keepAlive(value)
	}
}

// keepAlive marks an object, and queues it in the current thread's buffer.
//
// Upstream: MM_RealtimeAccessBarrier::rememberObject.
func (b *barrier) keepAlive(o heap.Ref) heap.Ref {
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
		b.bufferOf[t] = buffer
		b.buffers = append(b.buffers, buffer)
	}
	return buffer
}

// flush hands the threads' buffers to the marker.
//
// Upstream: MM_RealtimeGC::flushRememberedSet.
func (b *barrier) flush() {
	for _, buffer := range b.buffers {
		b.marker.HandIn(buffer)
	}
	clear(b.bufferOf)
	b.buffers = b.buffers[:0]
}
