package gencon

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/vm"
)

// allocateTenured grants a request for an object that is to skip the nursery, if tenure has room.
func (c *collector) allocateTenured(r *vm.Request) bool {
	if c.nursery.AwaitsGlobal() {
		return false
	}
	return c.tenure.Allocate(r, heap.Old)
}

// tenuredAllocationFailed collects globally, since a scavenge frees nothing in tenure.
//
// Upstream: MM_MemorySubSpaceFlat::allocationRequestFailed.
func (c *collector) tenuredAllocationFailed(r *vm.Request) bool {
	return c.tenure.AllocationFailure(r, func() bool { return c.allocateTenured(r) })
}
