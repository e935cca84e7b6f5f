package scavenge

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// retilt moves the boundary between the halves after a scavenge. Survivor space can only give memory
// up, since the other half holds objects.
//
// Upstream: MM_PhysicalSubArenaVirtualMemorySemiSpace::tilt.
func (s *Scavenger) retilt() {
	v, n := s.vm, &s.nursery
	if s.settings.Concurrent {
		s.tilt.observeAllocation(s.cycle.allocated)
	}
	size := n.size() / 2 // even without tilting, a concurrent back-out leaves the halves uneven
	if s.settings.Tilted {
		copied := s.cycle.copied
		s.tilt.observe(copied.wantedSurvivor(), copied.failedFlip > 0)
		var decision vm.Decision
		size, decision = s.tilt.choose(n.size(), n.allocate.Size(), v.GCThreads())
		v.Explain(decision)
	}
	if size < n.survivor.Size() {
		n.tilt(size)
	}
}

// resize grows or shrinks the nursery after a scavenge that ended at now.
//
// Upstream: MM_MemorySubSpaceSemiSpace::performResize.
func (s *Scavenger) resize(now time.Duration) {
	v, limits := s.vm, s.bounds()
	wanted := s.planResize(now, limits)
	var amount uint64
	switch {
	case wanted.kind == hooks.ResizeExpand:
		amount = s.nursery.expand(min(wanted.bytes, limits.room))
	case wanted.kind == hooks.ResizeContract && limits.shrinkable:
		amount = s.contract(min(wanted.bytes, limits.excess))
	default:
		return
	}
	v.Work(v.Costs.ResizeFixed + v.Costs.ResizeMiB.PerMiB(amount))
	took := v.Now() - now
	s.cycle.resizeTime += took
	v.Hooks.HeapResize.Fire(hooks.HeapResize{
		ResizeType: wanted.kind, SubSpaceType: hooks.SubSpaceNew, Reason: wanted.reason,
		Amount: amount, NewHeapSize: s.nursery.size(), TimeTaken: took.Microseconds(),
	})
}

// planResize shows the sizer the scavenge, and explains its choice if it has one to make.
func (s *Scavenger) planResize(now time.Duration, limits bounds) (wanted resize) {
	busyShare := 1.0
	if s.settings.Concurrent {
		busyShare = float64(s.backgroundThreads()) / float64(s.vm.GCThreads())
	}
	sampled := s.sizer.observe(s.cycle.start, now, busyShare)
	var decision vm.Decision
	switch {
	case s.settings.ForceResize:
		wanted, decision = s.sizer.force(limits)
	case sampled && s.settings.Minimum < s.settings.Maximum:
		wanted, decision = s.sizer.choose(limits)
	default:
		return resize{}
	}
	s.vm.Explain(decision)
	return wanted
}

func (s *Scavenger) bounds() bounds {
	v, n := s.vm, &s.nursery
	aboveTenure := n.extent().Start - s.global.Pool().Extent().End
	shareOfHeap := float64(s.settings.Maximum) / float64(v.MaxHeap())
	return bounds{
		size:       n.size(),
		room:       min(s.settings.Maximum-n.size(), aboveTenure),
		excess:     n.size() - s.settings.Minimum,
		shrinkable: n.allocatesHigh(),
		softLimit:  uint64(float64(v.SoftMx()) * shareOfHeap),
	}
}

// contract shrinks the nursery by up to bytes, and returns by how much.
func (s *Scavenger) contract(bytes uint64) uint64 {
	plan := s.nursery.planContraction(bytes)
	// After a concurrent scavenge the program may hold pinned objects, which must not slide.
	if plan.bytes == 0 || plan.shift > 0 && s.settings.Concurrent {
		return 0
	}
	moved := s.nursery.contract(s.heap, plan)
	costs := &s.vm.Costs
	s.vm.Work(costs.CompactMovedObject.Times(moved.Objects) + costs.CompactMovedByte.Times(moved.Bytes))
	return plan.bytes
}
