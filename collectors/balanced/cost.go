package balanced

import (
	"github.com/heapsim/heapsim/internal/price"
	"github.com/heapsim/heapsim/vm"
)

// chargeStart sets up a copy-forward, and wakes the GC threads for it.
func (f *copyForward) chargeStart() {
	c := f.gc
	c.vm.Work(c.vm.Costs.CopyForwardFixed)
	c.vm.ParallelWork(0, 0)
}

// charge lets virtual time pass for the work done since its last call.
func (f *copyForward) charge() {
	v := f.gc.vm
	copied := price.Traced{Tally: totalCopied(f.stats), Far: f.farCopied, SpaceBytes: f.setBytes}
	marked := price.Traced{Tally: totalMarked(f.stats), Far: f.farMarked, SpaceBytes: f.setBytes}
	total := f.rootCost + price.CopyForward(&v.Costs, copied) + price.Mark(&v.Costs, marked)
	v.SharedWork(total-f.chargedCost, v.Costs.CopyForwardObject.Times(uint64(f.greatestDepth)))
	f.chargedCost = total
	f.greatestDepth = 0
}

// cardsCost is the cost of reading the card table of a heap, and of the dirty cards and their objects.
func cardsCost(costs *vm.Costs, heapBytes, cards, objects uint64) vm.Cost {
	return costs.CardHeapMiB.PerMiB(heapBytes) + costs.CardDirty.Times(cards) + costs.CardObject.Times(objects)
}

// sweepCost is the cost of sweeping regions of that many bytes, of which some are live.
func sweepCost(costs *vm.Costs, swept, live uint64) vm.Cost {
	return costs.SweepFixed + costs.SweepHeapMiB.PerMiB(swept) + costs.SweepLiveMiB.PerMiB(live)
}
