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
	firstFreeShare = 0.3
	// History has less weight in that share's average for the first few sweeps.
	earlySweeps, earlyWeight, laterWeight = 4, 0.5, 0.8
)

// area is the sweep of the SOA or of the LOA.
type area struct {
	list      *heap.FreeList
	sweeper   *sweep.Sweeper // of the latest sweep, or nil
	size      uint64         // at that sweep
	sweeps    int
	freeShare float32
}

// free is the listed bytes, and a guess at those that an open sweep has yet to list.
func (a *area) free() uint64 {
	if a.sweeper == nil {
		return a.list.Free()
	}
	left := a.sweeper.Unconnected()
	return a.list.Free() + min(exact.RoundUp(scale(left, a.freeShare), heap.Alignment), left)
}

func (a *area) start(s *sweeping, r heap.Range, below *sweep.Sweeper) {
	if a.sweeps++; a.sweeper != nil {
		weight := float32(earlyWeight)
		if a.sweeps > earlySweeps {
			weight = laterWeight
		}
		a.freeShare = exact.Average32(a.freeShare, float32(a.sweeper.Freed)/float32(max(a.size, 1)), weight)
	}
	a.size, a.sweeper = r.Size(), sweep.New(s.vm.Heap, sweep.Space{Range: r, List: a.list}, s.chunkSize, below, &s.work)
}

// sweeping sweeps the heap, in the pause or concurrently. A concurrent sweep does in the pause only
// what the failed allocation needs. It then stays open: threads sweep chunks as a tax, and connect
// them when the free list runs dry.
type sweeping struct {
	*Collector
	small, large area
	chunkSize    uint64
	work         sweep.Work // not yet charged
	// open says that a concurrent sweep has begun, and caughtUp that a kickoff has swept all of it.
	open, caughtUp bool
}

func (s *sweeping) prepare(c *Collector) {
	s.Collector, s.chunkSize = c, sweep.ChunkSize(c.vm.MaxHeap(), c.vm.GCThreads())
	s.small, s.large = area{list: &c.pool.Small, freeShare: firstFreeShare}, area{list: &c.pool.Large, freeShare: firstFreeShare}
	if !c.settings.ConcurrentSweep {
		return
	}
	for _, a := range s.areas() {
		a.list.Replenish = func(size uint64) bool {
			found := s.open && a.sweeper.Connect(size) >= size
			s.vm.Work(s.cost())
			return found
		}
	}
}

func (s *sweeping) areas() [2]*area { return [2]*area{&s.small, &s.large} }

// areasFor puts first the area that a request of that size belongs to.
func (s *sweeping) areasFor(size uint64) [2]*area {
	if s.loa.Enabled && size >= heap.LargeObjectSize {
		return [2]*area{&s.large, &s.small}
	}
	return s.areas()
}

// cost is that of the work since the last call.
func (s *sweeping) cost() vm.Cost {
	cost := s.work.Cost(&s.vm.Costs)
	s.work = sweep.Work{}
	return cost
}

// begin sweeps what the pause must, and returns the largest entry that it made in tenure.
func (s *sweeping) begin(request uint64) (largest uint64) {
	s.pool.Clear()
	s.small.start(s, s.pool.SOA(), nil)
	s.large.start(s, s.pool.LOA(), s.small.sweeper)
	s.open, s.caughtUp = s.settings.ConcurrentSweep, false
	if s.open {
		if !s.pool.LOA().Empty() {
			s.small.sweeper.SweepTop()
		}
		largest = s.areasFor(request)[0].sweeper.Connect(request)
	} else {
		s.small.sweeper.Finish()
		s.large.sweeper.Finish()
		largest = s.pool.Largest()
	}
	for _, space := range s.nurserySpaces() {
		sweep.New(s.vm.Heap, space, s.chunkSize, nil, &s.work).Finish()
	}
	s.vm.ParallelWork(s.vm.Costs.SweepFixed+s.cost(), s.vm.Costs.SweepFixed)
	return largest
}

// sweepRest sweeps every chunk that is left, charges for that, and returns its bytes and its time.
func (s *sweeping) sweepRest(charge func(vm.Cost)) (bytes uint64, took time.Duration) {
	start := s.vm.Current().Now()
	for _, a := range s.areas() {
		a.sweeper.Sweep(math.MaxInt)
	}
	bytes = s.work.Swept
	charge(s.cost())
	return bytes, s.vm.Current().Now() - start
}

// complete closes an open sweep in a pause, and reports whether there was one.
func (s *sweeping) complete(reason hooks.SweepCompletionReason) bool {
	if !s.open {
		return false
	}
	swept, took := s.sweepRest(func(cost vm.Cost) { s.vm.ParallelWork(cost, 0) })
	s.small.sweeper.Finish()
	s.large.sweeper.Finish()
	connected := s.work.Connected
	cost := s.cost()
	s.vm.Work(cost)
	s.open = false
	s.vm.Hooks.CompletedConcurrentSweep.Fire(hooks.CompletedConcurrentSweep{
		TimeElapsedSweep: took.Microseconds(), BytesSwept: swept,
		TimeElapsedConnect: s.vm.Duration(cost).Microseconds(), BytesConnected: connected, Reason: reason,
	})
	return true
}

// catchUp sweeps the rest of an open sweep, so that a concurrent mark finds every mark cleared.
func (s *sweeping) catchUp() {
	if s.open && !s.caughtUp {
		s.caughtUp = true
		swept, took := s.sweepRest(s.vm.Work)
		s.vm.Hooks.ConcurrentlyCompletedSweepPhase.Fire(hooks.ConcurrentlyCompletedSweepPhase{TimeElapsed: took.Microseconds(), BytesSwept: swept})
	}
}

// tax sweeps the same share of the unswept chunks as an allocation is of the free memory above
// reserve, so that the sweep is done when only that is left.
func (s *sweeping) tax(allocated, reserve uint64) {
	if !s.open {
		return
	}
	share := float64(allocated) / float64(max(exact.Excess(s.Free(), reserve), allocated))
	owed := max(int(float64(s.small.sweeper.Unswept()+s.large.sweeper.Unswept())*share), 1)
	for _, a := range s.areasFor(allocated) {
		owed -= a.sweeper.Sweep(owed)
	}
	s.vm.Work(s.cost())
}

func (s *sweeping) darkMatter() uint64 {
	return s.small.sweeper.DarkMatter + s.large.sweeper.DarkMatter
}

var errCondemned = errors.New("it is unmarked, and the sweep will free it")

// check refuses an object that an open sweep has yet to reach, and is going to free.
func (s *sweeping) check(o heap.Ref) error {
	h := s.vm.Heap
	if a := h.Address(o); s.open && !h.Is(o, heap.Marked) && (s.small.sweeper.Pending(a) || s.large.sweeper.Pending(a)) {
		return errCondemned
	}
	return nil
}
