package global

import (
	"errors"
	"math"
	"time"

	"github.com/heapsim/heapsim/collectors/internal/sweep"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// Until an area is swept, its free memory is guessed from the share that earlier sweeps freed.
const (
	// firstFreeShare is the guess at the first sweep (PREVIOUS_FREE_RATIO_INITIAL).
	firstFreeShare = 0.3
	// The old average keeps less weight (PREVIOUS_FREE_HISTORY_WEIGHT_STARTUP) before this sweep
	// (VM_STARTUP_SWEEP_COUNT) than from then on (PREVIOUS_FREE_HISTORY_WEIGHT_RUNNING).
	earlySweepWeight, settledSweep, settledSweepWeight = 0.5, 5, 0.8
)

// areaSweep is the sweep of the SOA or of the LOA.
type areaSweep struct {
	list      *heap.FreeList
	sweeper   *sweep.Sweeper // of the latest sweep, or nil
	size      uint64         // of the area at that sweep
	sweeps    int
	freeShare float32
}

// free is the listed bytes, and a guess at those that an open sweep has yet to list.
//
// Upstream: MM_ConcurrentSweepScheme::calculateApproximateFree.
func (a *areaSweep) free() uint64 {
	if a.sweeper == nil {
		return a.list.Free()
	}
	left := a.sweeper.Unconnected()
	guess := exact.RoundUp(scale(left, a.freeShare), heap.Alignment)
	return a.list.Free() + min(guess, left)
}

// learnFreeShare takes the last sweep into the average, as another begins.
//
// Upstream: MM_ConcurrentSweepPoolState::initializeForSweep.
func (a *areaSweep) learnFreeShare() {
	a.sweeps++
	if a.sweeper == nil {
		return
	}
	weight := float32(earlySweepWeight)
	if a.sweeps >= settledSweep {
		weight = settledSweepWeight
	}
	a.freeShare = exact.Average32(a.freeShare, float32(a.sweeper.Freed)/float32(max(a.size, 1)), weight)
}

// sweeping sweeps the heap, in the pause or concurrently. A concurrent sweep does in the pause only
// what the failed allocation needs. It then stays open: threads sweep chunks as a tax, and connect
// them when the free list runs dry.
type sweeping struct {
	global    *Collector
	vm        *vm.VM
	soa, loa  areaSweep
	chunkSize uint64
	uncharged sweep.Work

	open     bool // a concurrent sweep has begun, and has not been completed
	caughtUp bool // a kickoff has swept the rest of it
}

func newSweeping(c *Collector) *sweeping {
	s := &sweeping{
		global: c, vm: c.vm,
		soa:       areaSweep{list: &c.pool.Small, freeShare: firstFreeShare},
		loa:       areaSweep{list: &c.pool.Large, freeShare: firstFreeShare},
		chunkSize: sweep.ChunkSize(c.vm.MaxHeap(), c.vm.GCThreads()),
	}
	if c.settings.ConcurrentSweep {
		for _, a := range s.areas() {
			a.list.Replenish = func(size uint64) bool { return s.replenish(a, size) }
		}
	}
	return s
}

func (s *sweeping) areas() [2]*areaSweep { return [2]*areaSweep{&s.soa, &s.loa} }

// areasFor puts first the area that a request of that size belongs to.
func (s *sweeping) areasFor(size uint64) [2]*areaSweep {
	if s.global.settings.LOA.Enabled && size >= heap.LargeObjectSize {
		return [2]*areaSweep{&s.loa, &s.soa}
	}
	return s.areas()
}

// takeCost is the cost of the work since the last call.
func (s *sweeping) takeCost() vm.Cost {
	cost := s.uncharged.Cost(&s.vm.Costs)
	s.uncharged = sweep.Work{}
	return cost
}

// begin sweeps what the pause must, and returns the largest entry that it made in tenure.
//
// Upstream: MM_ConcurrentSweepScheme::sweepForMinimumSize.
func (s *sweeping) begin(request uint64) (largest uint64) {
	pool := s.global.pool
	pool.Clear()
	s.startArea(&s.soa, pool.SOA(), nil)
	s.startArea(&s.loa, pool.LOA(), s.soa.sweeper)
	s.open = s.global.settings.ConcurrentSweep
	s.caughtUp = false
	if s.open {
		if !pool.LOA().Empty() {
			s.soa.sweeper.SweepTop() // its last object may reach into the LOA
		}
		largest = s.areasFor(request)[0].sweeper.Connect(request)
	} else {
		s.finishAreas()
		largest = pool.Largest()
	}
	for _, space := range s.global.nurserySpaces() {
		sweep.New(s.vm.Heap, space, s.chunkSize, nil, &s.uncharged).Finish()
	}
	fixed := s.vm.Costs.SweepFixed
	s.vm.ParallelWork(fixed+s.takeCost(), fixed)
	return largest
}

func (s *sweeping) startArea(a *areaSweep, extent heap.Range, below *sweep.Sweeper) {
	a.learnFreeShare()
	a.size = extent.Size()
	a.sweeper = sweep.New(s.vm.Heap, sweep.Space{Range: extent, List: a.list}, s.chunkSize, below, &s.uncharged)
}

func (s *sweeping) finishAreas() {
	s.soa.sweeper.Finish()
	s.loa.sweeper.Finish()
}

// replenish connects chunks for an allocation that found nothing, and reports whether it now will.
//
// Upstream: MM_ConcurrentSweepScheme::replenishPoolForAllocate.
func (s *sweeping) replenish(a *areaSweep, size uint64) (found bool) {
	if s.open {
		largest := a.sweeper.Connect(size)
		found = largest >= size
	}
	s.vm.Work(s.takeCost())
	return found
}

// tax sweeps the same share of the unswept chunks as an allocation is of the free memory above
// reserve, so that the sweep is done when only that is left.
//
// Upstream: MM_ConcurrentSweepScheme::calculateTax.
// Upstream: MM_ConcurrentSweepScheme::payAllocationTax.
func (s *sweeping) tax(allocated, reserve uint64) {
	if !s.open {
		return
	}
	share := float64(allocated) / float64(max(exact.Excess(s.global.Free(), reserve), allocated))
	unswept := s.soa.sweeper.Unswept() + s.loa.sweeper.Unswept()
	owed := max(int(float64(unswept)*share), 1)
	for _, a := range s.areasFor(allocated) {
		owed -= a.sweeper.Sweep(owed)
	}
	s.vm.Work(s.takeCost())
}

// catchUp sweeps the rest of an open sweep, so that a concurrent mark finds every mark cleared.
//
// Upstream: MM_ConcurrentGC::completeConcurrentSweepForKickoff.
func (s *sweeping) catchUp() {
	if !s.open || s.caughtUp {
		return
	}
	s.caughtUp = true
	swept, took := s.sweepRest(s.vm.Work)
	s.vm.Hooks.ConcurrentlyCompletedSweepPhase.Fire(hooks.ConcurrentlyCompletedSweepPhase{
		TimeElapsed: took.Microseconds(), BytesSwept: swept,
	})
}

// complete closes an open sweep in a pause. All GC threads sweep, and then one connects.
//
// Upstream: MM_ConcurrentSweepScheme::completeSweep.
func (s *sweeping) complete(reason hooks.SweepCompletionReason) {
	if !s.open {
		return
	}
	swept, took := s.sweepRest(func(cost vm.Cost) { s.vm.ParallelWork(cost, 0) })
	s.finishAreas()
	connected := s.uncharged.Connected
	connecting := s.takeCost()
	s.vm.Work(connecting)
	s.open = false
	s.vm.Hooks.CompletedConcurrentSweep.Fire(hooks.CompletedConcurrentSweep{
		TimeElapsedSweep: took.Microseconds(), BytesSwept: swept,
		TimeElapsedConnect: s.vm.Duration(connecting).Microseconds(), BytesConnected: connected, Reason: reason,
	})
}

// sweepRest sweeps every chunk that is left, charges for that, and returns its bytes and its time.
func (s *sweeping) sweepRest(charge func(vm.Cost)) (bytes uint64, took time.Duration) {
	start := s.vm.Current().Now()
	for _, a := range s.areas() {
		a.sweeper.Sweep(math.MaxInt)
	}
	bytes = s.uncharged.Swept
	charge(s.takeCost())
	return bytes, s.vm.Current().Now() - start
}

func (s *sweeping) darkMatter() uint64 { return s.soa.sweeper.DarkMatter + s.loa.sweeper.DarkMatter }

var errCondemned = errors.New("it is unmarked, and the sweep will free it")

// check refuses an object that an open sweep has yet to reach, and is going to free.
func (s *sweeping) check(o heap.Ref) error {
	if !s.open || s.vm.Heap.Is(o, heap.Marked) {
		return nil
	}
	if a := s.vm.Heap.Address(o); s.soa.sweeper.Pending(a) || s.loa.sweeper.Pending(a) {
		return errCondemned
	}
	return nil
}
