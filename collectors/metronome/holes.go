package metronome

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// firstMinHoleBytes is the smallest hole that the first sweep lists.
//
// Upstream: MINIMUM_FREE_CHUNK_SIZE.
const firstMinHoleBytes = 64

// After that the smallest hole follows the free memory.
//
// Upstream: MM_RealtimeGC::internalPostCollect.
const (
	// freePercentWeight is the share that the average of the free percent keeps against each new sample.
	freePercentWeight = 0.8
	// The smallest hole is fullHeapHoleBytes, doubled for each percentPerDoubling of the heap that is free.
	fullHeapHoleBytes  = 2
	percentPerDoubling = 10
	// Within hysteresisPercent of a doubling it stays as it is, so that it does not flap.
	hysteresisPercent = 1
)

// holePolicy sets the smallest hole that a sweep lists. A hole costs a slow allocation to fill, so
// small ones are worth having only when memory is scarce.
type holePolicy struct {
	minBytes           uint64
	averageFreePercent float32 // of the heap, after a cycle
}

// afterCycle is the policy after a cycle that left so many bytes of the heap free. The decision is
// worth telling only if minBytes has changed.
//
// Upstream: MM_RealtimeGC::internalPostCollect.
func (p holePolicy) afterCycle(free, size uint64) (holePolicy, vm.Decision) {
	freePercent := float32(100 * float64(free) / float64(size))
	p.averageFreePercent = exact.Average32(p.averageFreePercent, freePercent, freePercentWeight)
	doublings := uint64(p.averageFreePercent) / percentPerDoubling
	beyond := uint64(p.averageFreePercent) % percentPerDoubling
	if beyond >= hysteresisPercent && beyond < percentPerDoubling-hysteresisPercent {
		p.minBytes = max(uint64(fullHeapHoleBytes)<<doublings, heap.MinObjectSize)
	}
	return p, vm.Decide("smallest hole", "resize",
		"On average cycles leave {free} of the heap free, so the next sweep passes over holes of less than {least}.",
		vm.Percent("free", p.averageFreePercent), vm.Bytes("least", p.minBytes))
}
