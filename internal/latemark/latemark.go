// Package latemark tells from a run's events when the large object area made a concurrent mark too late.
//
// In a heap with no nursery, marking starts when free memory falls to a threshold. The free part of the
// large object area counts, though small objects cannot use it, so the rest can fill up first.
package latemark

import "github.com/heapsim/heapsim/hooks"

// Advice explains that to a person, and says what to change.
const Advice = "Marking starts when free memory is low, and the large object area counts as free, " +
	"though small objects cannot use it. The real VM does the same. Try -Xnoloa or -Xconcurrentslack."

// Watch calls found at each allocation failure that has to collect while most of the
// free memory, loaFree bytes, lies in the large object area and could have held the object.
func Watch(h *hooks.Hooks, found func(at hooks.Stamp, loaFree uint64)) {
	marksConcurrently := false
	h.Initialized.Subscribe(func(e *hooks.Initialized) { marksConcurrently = e.ConcurrentMark })
	h.AllocationFailureStart.Subscribe(func(e *hooks.AllocationFailureStart) {
		heap := e.GCStartData.CommonData
		loaFree := heap.TenureLOAFreeBytes
		if marksConcurrently && heap.NurseryTotalBytes == 0 && loaFree > heap.TenureFreeBytes/2 && loaFree >= e.RequestedBytes {
			found(e.Stamp, loaFree)
		}
	})
}
