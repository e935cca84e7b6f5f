package vm

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

// allocator is a thread's allocation state beyond what the fast path reads.
type allocator struct {
	stretch     stretch      // the whole of the TLH
	reusable    []stretch    // remainders of earlier TLHs that are big enough to use
	refreshSize uint64       // bytes to ask for in the next TLH
	direct      *heap.Buffer // places the objects that are allocated on their own
	cells       []cellCache  // by size class
	cellClass   []uint8      // allocationState.sizeClass, once cells is made
	cellLeft    uint64       // as Thread.left, under a collector with size classes
	budget      uint64       // left + cellLeft when last settled
	colour      heap.Flags   // added to each new object
	request     Request      // reused, so that the slow path makes no garbage on the host
	unflushed   Allocation   // what the thread has allocated since its last flush
	consumed    uint64       // bytes flushed since its TLH size was last halved
	sampled     uint64       // bytes towards the next sample
	bytesOwed   uint64       // by which the records so far fall short of the objects that they stand for
	mustFail    bool         // excessive GC is fatal, so its next slow allocation fails
}

// stretch is memory that the collector granted, and the flags for the objects in it.
type stretch struct {
	heap.Range
	flags   heap.Flags
	endsGap bool // see Request.EndsGap
}

// TLHSettings are the sizes in force.
func (v *VM) TLHSettings() TLHSettings { return v.settings.TLH }

// TLH is the stretch that the thread allocates in, and where its unused part begins.
func (t *Thread) TLH() (whole heap.Range, top heap.Address) { return t.stretch.Range, t.tlh.Top() }

// refresh tries to replace the TLH for an object that does not fit, unless the object is so large
// that the rest of the TLH is worth keeping. Either way the next TLH is to be larger.
//
// Upstream: MM_TLHAllocationSupport::refresh.
func (t *Thread) refresh(r *Request) {
	v, sizes := t.vm, &t.vm.settings.TLH
	if r.Size > max(sizes.Minimum, t.refreshSize/2) {
		if r.Size < sizes.Maximum {
			t.growRefreshSize(1)
		}
		return
	}
	t.abandonTLH()
	next, found := t.nextTLH(r)
	if !found {
		return
	}
	t.install(next)
	if v.traits.TLHInstalled != nil {
		v.traits.TLHInstalled(t.stretch.Range)
	}
	v.Hooks.CacheRefreshed.Fire(hooks.CacheRefreshed{
		SubSpace: v.traits.NewSpace, CacheBase: Address(t.stretch.Start), CacheTop: Address(t.stretch.End),
	})
	t.unflushed.TLHRequestedBytes += t.refreshSize
	t.growRefreshSize(t.standsFor(next))
}

// standsFor is how many TLHs the program would have taken, if the run were not scaled.
func (t *Thread) standsFor(s stretch) uint64 {
	if s.endsGap {
		return t.Scale()
	}
	return 1
}

// abandonTLH leaves the TLH, and keeps its remainder for later if that is large enough.
func (t *Thread) abandonTLH() {
	rest := t.tlh.Rest()
	t.unflushed.DiscardedBytes += rest.Size()
	if rest.Size() < t.vm.settings.TLH.Minimum {
		t.clearTLH()
		return
	}
	t.reusable = append(t.reusable, stretch{Range: rest, flags: t.stretch.flags})
	t.install(stretch{})
}

// nextTLH takes the newest remainder if the object is sure to fit one, and otherwise asks the collector.
func (t *Thread) nextTLH(r *Request) (next stretch, found bool) {
	if last := len(t.reusable) - 1; last >= 0 && r.Size <= t.vm.settings.TLH.Minimum {
		next = t.reusable[last]
		t.reusable = t.reusable[:last]
		t.unflushed.DiscardedBytes -= next.Size()
		return next, true
	}
	r.TLH = true
	granted := t.vm.obtain(r)
	if !granted {
		return stretch{}, false
	}
	next = stretch{r.Granted, r.Flags, r.EndsGap}
	t.unflushed.TLHs.AddMany(t.standsFor(next), next.Size())
	return next, true
}

func (t *Thread) growRefreshSize(refreshes uint64) {
	if sizes := &t.vm.settings.TLH; t.refreshSize < sizes.Maximum {
		t.refreshSize += min(refreshes*sizes.Increment, exact.RoundUp(sizes.Maximum-t.refreshSize, sizes.Increment))
	}
}

// install makes s the TLH. The fast path stays closed until the next rebudget.
func (t *Thread) install(s stretch) {
	t.settle()
	t.stretch = s
	t.tlh.Reset(s.Range)
	t.tlh.SetFlags(s.flags | t.colour)
	t.left = 0
	t.budget = t.cellLeft
}

// clearTLH gives the rest of the TLH back to the collector.
//
// Upstream: MM_TLHAllocationSupport::clear.
func (t *Thread) clearTLH() {
	if t.stretch.Empty() {
		return
	}
	v, rest := t.vm, t.tlh.Rest()
	if v.traits.TLHCleared != nil {
		v.traits.TLHCleared(t.stretch.Range)
	}
	v.Hooks.CacheCleared.Fire(hooks.CacheCleared{
		CurrentThread: hooks.ThreadID(t.id), SubSpace: v.traits.NewSpace,
		CacheBase: Address(t.stretch.Start), CacheAlloc: Address(rest.Start), CacheTop: Address(rest.End),
	})
	t.install(stretch{})
	t.giveUp(rest, 0)
}

func (t *Thread) giveUp(unused heap.Range, cell uint64) {
	if retired := t.vm.traits.Retired; retired != nil && !unused.Empty() {
		retired(t, unused, cell)
	}
}

// flush gives up all of the thread's caches.
func (t *Thread) flush() {
	t.clearTLH()
	for _, s := range t.reusable {
		t.giveUp(s.Range, 0)
	}
	t.reusable = t.reusable[:0]
	for class, cache := range t.cells {
		if cache.buffer != nil {
			t.giveUp(cache.buffer.Close(), t.vm.traits.SizeClasses[class])
		}
	}
	t.vm.allocation.flushed.add(t, &t.unflushed)
	t.unflushed = Allocation{}
}

// FlushCaches fires FLUSH_CACHES_FOR_GC, and takes every thread's TLH or cells away.
func (v *VM) FlushCaches() {
	v.Hooks.FlushCachesForGC.Fire(hooks.FlushCachesForGC{})
	if v.traits.CachesFlushing != nil {
		v.traits.CachesFlushing()
	}
	v.flushThreads()
}

func (v *VM) flushThreads() {
	for _, t := range v.threads.mutators {
		t.flush()
	}
}

// RestartCaches halves each thread's TLH size, and forgets the Allocation. It ends a collection.
func (v *VM) RestartCaches() {
	v.HalveTLHSizes()
	v.ResetAllocation()
}

// HalveTLHSizes is the part of [VM.RestartCaches] that concerns the threads.
//
// Upstream: MM_TLHAllocationSupport::restart.
func (v *VM) HalveTLHSizes() {
	initial := v.settings.TLH.Initial
	for _, t := range v.threads.mutators {
		t.refreshSize = exact.RoundUp(t.refreshSize/2, initial)
		t.consumed = 0
	}
}
