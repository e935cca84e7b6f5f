package gencon

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/vm"
)

// allocateTenured grants a request from tenure, if it has room and may be allocated in.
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
