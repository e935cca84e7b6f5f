package balanced

import (
	"github.com/heapsim/heapsim/internal/price"
	"github.com/heapsim/heapsim/vm"
)

// chargeStart wakes the GC threads for a copy-forward.
func (f *copyForward) chargeStart() {
	c := f.gc
	c.vm.ParallelWork(c.vm.Costs.CopyForwardFixed, 0)
}

// charge lets virtual time pass for the work done since its last call.
func (f *copyForward) charge() {
	v := f.gc.vm
	if f.marker != nil {
		work, chain := f.marker.Cost()
		v.SharedWork(f.rootCost-f.chargedCost+work, chain)
		f.chargedCost = f.rootCost
		return
	}
	total := f.rootCost + price.CopyForward(&v.Costs, totalCopied(f.stats)) + price.Mark(&v.Costs, totalMarked(f.stats))
	v.SharedWork(total-f.chargedCost, v.Costs.CopyForwardObject.Times(uint64(f.greatestDepth)))
	f.chargedCost = total
	f.greatestDepth = 0
}

// sweepCost is the cost of sweeping regions of that many bytes, of which some are live.
func sweepCost(costs *vm.Costs, swept, live uint64) vm.Cost {
	return costs.SweepFixed + costs.SweepHeapMiB.PerMiB(swept) + costs.SweepLiveMiB.PerMiB(live)
}
