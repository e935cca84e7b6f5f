// Package compact slides objects together, keeping their order, so that free memory is in one piece.
package compact

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// Work counts the bytes of heap that a compaction covered, the objects in them, and those of the
// objects that changed address.
type Work struct {
	Covered     uint64
	Live, Moved heap.Tally
}

// Cost is what the work costs.
func (w *Work) Cost(c *vm.Costs) vm.Cost {
	return c.CompactFixed + c.CompactHeapMiB.PerMiB(w.Covered) + c.CompactLiveObject.Times(w.Live.Objects) +
		c.CompactMovedObject.Times(w.Moved.Objects) + c.CompactMovedByte.Times(w.Moved.Bytes)
}

// Move gives each object in r, in address order, the address that place returns for its footprint.
// The dead must have been swept already. MOVE_OBJECTS fires for each run that moves as one.
func (w *Work) Move(v *vm.VM, r heap.Range, place func(o heap.Ref, footprint uint64) heap.Address) {
	h := v.Heap
	hooked := v.Hooks.MoveObjects.Hooked()
	var moves runs
	w.Covered += r.Size()
	h.Relocate(r, func(o heap.Ref) heap.Address {
		size := h.Footprint(o)
		from := h.Address(o)
		to := place(o, size)
		w.Live.AddMany(h.Weight(o), size)
		if from == to {
			return to
		}
		w.Moved.AddMany(h.Weight(o), size)
		if hooked {
			moves.add(vm.Address(from), vm.Address(to), size)
		}
		return to
	})
	// The events wait until the heap is whole again, because a listener may walk it.
	for _, run := range moves {
		v.Hooks.MoveObjects.Fire(run)
	}
}

// runs lists the stretches of neighbouring objects that have moved by the same distance.
type runs []hooks.MoveObjects

func (rs *runs) add(from, to hooks.Address, size uint64) {
	if n := len(*rs); n > 0 {
		last := &(*rs)[n-1]
		length := hooks.Address(last.Size)
		if from == last.SourceBase+length && to == last.DestinationBase+length {
			last.Size += size
			return
		}
	}
	*rs = append(*rs, hooks.MoveObjects{SourceBase: from, DestinationBase: to, Size: size})
}

// Slide moves every object in r down to the start of r, and returns the free rest of r.
func (w *Work) Slide(v *vm.VM, r heap.Range) heap.Range {
	rest := r
	w.Move(v, r, func(_ heap.Ref, footprint uint64) heap.Address {
		to := rest.Start
		rest.Start += footprint
		return to
	})
	return rest
}
