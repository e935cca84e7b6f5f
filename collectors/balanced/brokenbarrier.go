package balanced

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/vm"
)

// barrierBroken reports whether the run has switched off a barrier, to show what that is for.
func (c *collector) barrierBroken() bool {
	return c.vm.Broken(vm.CardBarrier) || c.vm.Broken(vm.CardListBarrier)
}

// dropDanglingSlots lets a run with a broken barrier go on until it loses a live object.
// Verification has just passed, so only dead objects point at freed ones. But a later collection
// would scan those dead objects if they lie on a dirty card.
func (c *collector) dropDanglingSlots() {
	if !c.barrierBroken() {
		return
	}
	existing, err := c.heap.Census()
	if err != nil {
		c.vm.Fail(err)
	}
	for o := range c.heap.Objects(heap.Everything()) {
		for i, to := range c.heap.Slots(o) {
			if !existing.Has(to) {
				c.heap.SetSlot(o, i, heap.Null)
			}
		}
	}
}
