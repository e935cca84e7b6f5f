package scavenge

import (
	"iter"

	"github.com/heapsim/heapsim/collectors/internal/global"
	"github.com/heapsim/heapsim/collectors/internal/sweep"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// young is the scavenger as the global collector sees it.
type young struct{ *Scavenger }

func (y young) Extent() heap.Range { return y.nursery.extent() }

func (y young) Spaces() []sweep.Space {
	return []sweep.Space{{Range: y.nursery.allocate.Range, List: &y.nursery.allocate.free}}
}

func (y young) Status() global.NurseryStatus {
	o := &y.outlook
	return global.NurseryStatus{
		Scavenges: y.pauses, SurvivorBytes: y.nursery.survivor.Size(), Free: y.open().free.Free(),
		LargestFailedTenure: y.tenure.largestFailed, BackedOut: y.jammed, RememberedOverflowed: y.remembered.overflowed,
		WillPercolate: o.willPercolate, HasAverages: y.cycles > 1 || y.cycles == 1 && !y.concurrent,
		AverageFree: o.free, AverageTenured: o.tenured, TenuredDeviation: o.deviation,
	}
}

func (y young) Remembered() iter.Seq[heap.Ref] {
	return func(yield func(heap.Ref) bool) {
		for e := range y.remembered.all() {
			if !yield(e.object) {
				return
			}
		}
	}
}

// BeforeGlobal finishes a concurrent scavenge.
func (y young) BeforeGlobal() {
	if y.background.active {
		y.pause()
		y.learn()
	}
	y.tenure.remainder = heap.Range{} // the sweep will find it free
}

// AfterMark forgets the remembered objects that are dead.
func (y young) AfterMark() {
	y.remembered.retain(func(e *entry) bool { return y.heap.Is(e.object, heap.Marked) })
}

// AfterSweep notes that upstream makes tenure fit to walk only if it knows that a walk is coming.
func (y young) AfterSweep() { y.remembered.unsafeToWalk = !y.remembered.overflowed }

// AfterGlobal gives scavenging a fresh start.
func (y young) AfterGlobal() {
	if y.jammed {
		y.nursery.tilt(min(y.unmerged, y.nursery.allocate.freeTail()))
		y.closed, y.jammed, y.backedOut = false, false, false
	}
	y.remembered.compact()
	y.afterGlobal = y.global.Usage()
	o := &y.outlook
	o.sinceGlobal, o.failedTenure, o.expandFailed, o.willPercolate = 0, 0, false, false
}

func (y young) RenameRefs(renamed func(heap.Ref) heap.Ref) {
	for e := range y.remembered.all() {
		e.object = renamed(e.object)
	}
}

// Traits adds the scavenger's part to the global collector's traits.
func (s *Scavenger) Traits() vm.Traits {
	t := s.global.Traits()
	t.NewSpace = hooks.SubSpaceNew
	t.CachesFlushing = s.remembered.flush
	t.PauseRequested = s.interrupting(hooks.TerminationByGC, t.PauseRequested)
	t.Stop = s.interrupting(hooks.TerminationExternal, t.Stop)
	describeGlobal := t.Describe
	t.Describe = func(e *hooks.Initialized) {
		if describeGlobal != nil {
			describeGlobal(e)
		}
		if s.concurrent {
			e.ConcurrentScavenger, e.ConcurrentScavengerThreads = true, uint64(s.backgroundThreads())
		}
	}
	t.Allocated = func(r *vm.Request) {
		s.tax()
		s.global.Tax(r)
	}
	return t
}
