package scavenge

import (
	"iter"

	"github.com/heapsim/heapsim/collectors/internal/global"
	"github.com/heapsim/heapsim/collectors/internal/sweep"
	"github.com/heapsim/heapsim/heap"
)

// young is the scavenger as the global collector sees it: a [global.Young].
type young struct{ scavenger *Scavenger }

func (y young) Extent() heap.Range { return y.scavenger.nursery.extent() }

func (y young) Spaces() []sweep.Space {
	allocate := y.scavenger.nursery.allocate
	return []sweep.Space{{Range: allocate.Range, List: &allocate.free}}
}

func (y young) Status() global.NurseryStatus {
	s := y.scavenger
	return global.NurseryStatus{
		Scavenges:            s.pauses,
		SurvivorBytes:        s.nursery.survivor.Size(),
		Free:                 s.allocating().free.Free(),
		LargestFailedTenure:  s.copier.tenure.largestFailed,
		BackedOut:            s.nursery.merged,
		RememberedOverflowed: s.remembered.overflowed,
		WillPercolate:        s.pressure.willPercolate,
		HasAverages:          s.cycles > 1 || s.cycles == 1 && !s.settings.Concurrent,
		AverageFree:          s.averages.free,
		AverageTenured:       s.averages.tenured,
		TenuredDeviation:     s.averages.tenuredDeviation,
	}
}

func (y young) Remembered() iter.Seq[heap.Ref] {
	return func(yield func(heap.Ref) bool) {
		for e := range y.scavenger.remembered.all() {
			if !yield(e.object) {
				return
			}
		}
	}
}

// BeforeGlobal finishes a concurrent scavenge.
func (y young) BeforeGlobal() {
	s := y.scavenger
	if s.background.active {
		s.pause()
		s.learn()
	}
	s.copier.tenure.remainder = grant{} // the sweep will find it free
}

// AfterMark forgets the remembered objects that are dead.
func (y young) AfterMark() {
	s := y.scavenger
	s.remembered.retain(func(e *entry) bool { return s.heap.Is(e.object, heap.Marked) })
}

// AfterSweep notes that the sweep has left dead objects in tenure. Upstream turns them into holes
// only if the set has overflowed, when it knows that a walk is coming.
func (y young) AfterSweep() {
	set := &y.scavenger.remembered
	set.unsafeToWalk = !set.overflowed
}

// AfterGlobal gives scavenging a fresh start.
func (y young) AfterGlobal() {
	s := y.scavenger
	if s.nursery.merged {
		s.nursery.unmerge()
		s.copier.backedOut = false
	}
	s.remembered.compact()
	s.pressure.relieve(s.global.Size(), s.global.Free())
}

func (y young) RenameRefs(renamed func(heap.Ref) heap.Ref) {
	for e := range y.scavenger.remembered.all() {
		e.object = renamed(e.object)
	}
}
