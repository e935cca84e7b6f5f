package scavenge

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// resize grows or shrinks the nursery after a scavenge that ended at now.
func (s *Scavenger) resize(now time.Duration) {
	v, b := s.vm, s.bounds()
	busy := 1.0
	if s.concurrent {
		busy = float64(s.backgroundThreads()) / float64(v.GCThreads())
	}
	var wanted resize
	var decision vm.Decision
	switch sampled := s.sizing.observe(s.cycle.start, now, busy); {
	case s.settings.ForceResize:
		wanted, decision = s.sizing.force(b)
	case sampled && s.settings.Minimum < s.settings.Maximum:
		wanted, decision = s.sizing.choose(b)
	default:
		return
	}
	v.Explain(decision)
	var amount uint64
	switch {
	case wanted.kind == hooks.ResizeExpand:
		amount = s.nursery.expand(min(wanted.bytes, b.room))
	case wanted.kind == hooks.ResizeContract && b.shrinkable:
		amount = s.contract(min(wanted.bytes, b.excess))
	default:
		return
	}
	v.Work(v.Costs.ResizeFixed + v.Costs.ResizeMiB.PerMiB(amount))
	took := v.Now() - now
	s.cycle.resizing += took
	v.Hooks.HeapResize.Fire(hooks.HeapResize{
		ResizeType: wanted.kind, SubSpaceType: hooks.SubSpaceNew, Reason: wanted.reason,
		Amount: amount, NewHeapSize: s.nursery.size(), TimeTaken: took.Microseconds(),
	})
}

func (s *Scavenger) bounds() bounds {
	v, n, most := s.vm, &s.nursery, s.settings.Maximum
	return bounds{
		size: n.size(), shrinkable: n.allocatesHigh(),
		room: min(most-n.size(), n.extent().Start-s.global.Pool().Extent().End), excess: n.size() - s.settings.Minimum,
		softLimit: uint64(float64(v.SoftMx()) * (float64(most) / float64(v.MaxHeap()))),
	}
}

func (s *Scavenger) contract(bytes uint64) uint64 {
	plan := s.nursery.planContraction(bytes)
	// After a concurrent scavenge the program may hold pinned objects, which must not slide.
	if plan.bytes == 0 || plan.shift > 0 && s.concurrent {
		return 0
	}
	moved, costs := s.nursery.contract(s.heap, plan), &s.vm.Costs
	s.vm.Work(costs.CompactMovedObject.Times(moved.Objects) + costs.CompactMovedByte.Times(moved.Bytes))
	return plan.bytes
}
