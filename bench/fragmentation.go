package bench

import (
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// fragmentation averages external fragmentation over the cycles that can free old objects.
type fragmentation struct {
	sum     float64
	samples int
	// lazy says that the sweep goes on after a cycle has ended, so that the gaps are not known then.
	lazy bool
}

func (f *fragmentation) watch(v *vm.VM) {
	v.Hooks.SubscribeIDs(func(hooks.Event) { f.lazy = true },
		hooks.IDConcurrentlyCompletedSweepPhase, hooks.IDCompletedConcurrentSweep)
	v.Hooks.GCCycleEnd.Subscribe(func(e *hooks.GCCycleEnd) {
		if f.lazy || e.CycleType == hooks.CycleScavenge || e.CycleType == hooks.CycleGlobalMarkPhase {
			return
		}
		largest, free := freeBlocks(reusable(v.Areas()), slices.Collect(v.Heap.Occupied()))
		if e.CycleType == hooks.CycleGlobal && free > 0 && free < e.CommonData.TenureFreeBytes {
			return // the collector counts on memory that it has yet to sweep
		}
		if free > 0 {
			f.sum += 1 - ratio(largest, free)
			f.samples++
		}
	})
}

// restart forgets the cycles so far.
func (f *fragmentation) restart() { *f = fragmentation{lazy: f.lazy} }

func (f *fragmentation) mean() *float64 {
	if f.samples == 0 || f.lazy {
		return nil
	}
	return new(f.sum / float64(f.samples))
}

// reusable joins the neighbouring areas in which a gap is free memory. Semispaces are emptied
// whole, and arraylet leaves are full although no object starts in them.
func reusable(areas []vm.Area) (spans []heap.Range) {
	for _, a := range areas {
		if a.Space == vm.SpaceAllocate || a.Space == vm.SpaceSurvivor || a.Space == vm.SpaceArraylet {
			continue
		}
		last := len(spans) - 1
		if last >= 0 && spans[last].End == a.Start {
			spans[last].End = a.End
		} else {
			spans = append(spans, a.Range)
		}
	}
	return spans
}

// freeBlocks measures the gaps that the occupied stretches leave in the spans. Both are in address order.
func freeBlocks(spans, occupied []heap.Range) (largest, free uint64) {
	gap := func(from, to heap.Address) {
		if to > from {
			largest = max(largest, to-from)
			free += to - from
		}
	}
	var reached heap.Address
	for _, span := range spans {
		reached = max(reached, span.Start)
		for len(occupied) > 0 && occupied[0].Start < span.End {
			gap(reached, occupied[0].Start)
			reached = max(reached, occupied[0].End)
			occupied = occupied[1:]
		}
		gap(reached, span.End)
	}
	return largest, free
}
