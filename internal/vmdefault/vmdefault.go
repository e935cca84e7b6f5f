// Package vmdefault holds those choices of the real VM on which the set-up, the collectors and vm must agree.
package vmdefault

import (
	"cmp"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/units"
)

// InitialHeap is the default -Xms.
const InitialHeap = 8 * units.MiB

// mostGCThreads bounds the default number of GC threads.
const mostGCThreads = 64

// GCThreads is the fixed number of GC threads, or else their ceiling, or else one for each active CPU.
// A number that was not given is 0.
func GCThreads(fixed, ceiling, activeCPUs int) int {
	return cmp.Or(fixed, ceiling, min(activeCPUs, mostGCThreads))
}

// CollectsWhenIdle reports whether a policy heeds the options for an idle VM. Of upstream's, only gencon does.
//
// Upstream: j9gc_initialize_heap.
func CollectsWhenIdle(policy string) bool {
	family := hooks.FamilyOf(policy)
	return family == hooks.FamilyGenerational || family == hooks.FamilyOther
}
