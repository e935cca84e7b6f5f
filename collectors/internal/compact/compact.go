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
	var run hooks.MoveObjects
	// A listener may walk the heap, which is not whole until all has moved.
	var runs []hooks.MoveObjects
	hooked := v.Hooks.MoveObjects.Hooked()
	w.Covered += r.Size()
	h.Relocate(r, func(o heap.Ref) heap.Address {
		size := h.Footprint(o)
		from, to := h.Address(o), place(o, size)
		if w.Live.Add(size); from == to {
			return to
		}
		w.Moved.Add(size)
		if hooked {
			if length := hooks.Address(run.Size); vm.Address(from) != run.SourceBase+length || vm.Address(to) != run.DestinationBase+length {
				run = hooks.MoveObjects{SourceBase: vm.Address(from), DestinationBase: vm.Address(to)}
				runs = append(runs, run)
			}
			run.Size += size
			runs[len(runs)-1].Size = run.Size
		}
		return to
	})
	for _, run := range runs {
		v.Hooks.MoveObjects.Fire(run)
	}
}

// Slide moves every object in r down to the start of r, and returns the free rest of r.
func (w *Work) Slide(v *vm.VM, r heap.Range) heap.Range {
	rest := r
	w.Move(v, r, func(_ heap.Ref, footprint uint64) heap.Address {
		rest.Start += footprint
		return rest.Start - footprint
	})
	return rest
}
