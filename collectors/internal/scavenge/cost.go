package scavenge

import (
	"github.com/heapsim/heapsim/internal/price"
	"github.com/heapsim/heapsim/vm"
)

// These belong to the cost model, and have no source upstream.
const (
	// While at most this many copies wait to be scanned, a scavenge counts as following one chain, such
	// as a linked list, which more threads cannot speed up.
	chainWidth = 2
	// slotsPerRemembered is the size of the remembered objects on which their cost was measured.
	slotsPerRemembered = 64
)

// work counts what a copier has done in one scavenge.
type work struct {
	copied     price.Traced
	copies     uint64 // records, whatever their weights
	scanned    uint64 // copies whose scan has begun
	chained    uint64 // those of them that were scanned as part of a chain
	remembered uint64 // in units of slotsPerRemembered
}

func (w *work) startScan() {
	if w.copies-w.scanned <= chainWidth {
		w.chained++
	}
	w.scanned++
}

func (w *work) addRemembered(weight uint64, slots int) {
	w.remembered += weight * (uint64(slots+slotsPerRemembered-1) / slotsPerRemembered)
}

// takeCost is the cost of the work since the last call, and the part that threads cannot share.
func (cp *copier) takeCost() (total, chain vm.Cost) {
	costs := &cp.vm.Costs
	now, before := cp.done, cp.charged
	cp.charged = now
	copying := price.Scavenge(costs, now.copied) - price.Scavenge(costs, before.copied)
	if scanned := now.scanned - before.scanned; scanned > 0 {
		perScan := copying / vm.Cost(scanned)
		chain = perScan.Times(now.chained - before.chained)
	}
	return copying + costs.ScavengeRemembered.Times(now.remembered-before.remembered), chain
}
