package vm

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

// allocator is a thread's allocation state beyond what the fast path reads.
type allocator struct {
	stretch     stretch   // the whole of the TLH
	reusable    []stretch // remainders of earlier TLHs that are big enough to use
	refreshSize uint64
	direct      *heap.Buffer
	cells       []cellCache // by size class
	cellClass   []uint8     // the vm's sizeClass, once cells is made
	cellLeft    uint64      // as left, under a collector with size classes
	budget      uint64      // left + cellLeft when last settled
	colour      heap.Flags
	request     Request
	since       Allocation // the last flush
	consumed    uint64     // bytes flushed since the last restart
	sampled     uint64     // bytes towards the next sample
	mustFail    bool       // excessive GC is fatal
}

type stretch struct {
	heap.Range
	flags heap.Flags
}

type cellCache struct {
	buffer *heap.Buffer
	flags  heap.Flags
	cell   uint64
}

// Allocation sums how the program has allocated since the last collection.
type Allocation struct {
	// TLHs counts fresh TLHs and their sizes, and TLHRequestedBytes the sizes asked for.
	TLHs              heap.Tally
	TLHRequestedBytes uint64
	// DiscardedBytes are the remainders that were thrown away for a new TLH.
	DiscardedBytes uint64
	// Direct counts the objects allocated outside a TLH, and LeafBytes their arraylet leaves.
	Direct    heap.Tally
	LeafBytes uint64

	largest      *Thread
	largestBytes uint64
}

// tlhBytes counts, as upstream does, the unused end of each thread's last TLH too.
func (a *Allocation) tlhBytes() uint64 { return a.TLHs.Bytes - a.DiscardedBytes }

// Bytes is the total allocated.
func (a *Allocation) Bytes() uint64 { return a.tlhBytes() + a.Direct.Bytes + a.LeafBytes }

func (a *Allocation) add(t *Thread, b *Allocation) {
	a.TLHs.Objects += b.TLHs.Objects
	a.TLHs.Bytes += b.TLHs.Bytes
	a.TLHRequestedBytes += b.TLHRequestedBytes
	a.DiscardedBytes += b.DiscardedBytes
	a.Direct.Objects += b.Direct.Objects
	a.Direct.Bytes += b.Direct.Bytes
	a.LeafBytes += b.LeafBytes
	if t.consumed += b.Bytes(); t.consumed > a.largestBytes {
		a.largest, a.largestBytes = t, t.consumed
	}
}

func (a *Allocation) event() hooks.AllocationStats {
	e := hooks.AllocationStats{TLHBytes: a.tlhBytes(), NonTLHBytes: a.Direct.Bytes, ArrayletLeafBytes: a.LeafBytes, DiscardedBytes: a.DiscardedBytes}
	if a.largest != nil {
		e.LargestConsumer, e.LargestConsumerName, e.LargestConsumerBytes = hooks.ThreadID(a.largest.id), a.largest.name, a.largestBytes
	}
	return e
}

// Allocation is what FlushCaches has gathered from the threads since the last RestartCaches.
func (v *VM) Allocation() *Allocation { return &v.flushed }

// ResetAllocation forgets the Allocation.
func (v *VM) ResetAllocation() { v.flushed = Allocation{} }

// ResetAllocationCounts forgets how much was allocated in and outside TLHs. The Allocation still
// names the thread that allocated most.
func (v *VM) ResetAllocationCounts() {
	v.flushed = Allocation{LeafBytes: v.flushed.LeafBytes, largest: v.flushed.largest, largestBytes: v.flushed.largestBytes}
}

// TLHSettings are the sizes in force.
func (v *VM) TLHSettings() TLHSettings { return v.settings.TLH }

// TLH is the stretch that the thread allocates in, and where its unused part begins.
func (t *Thread) TLH() (whole heap.Range, top heap.Address) { return t.stretch.Range, t.tlh.Top() }

// refresh tries to replace the TLH for an object that does not fit, unless the object is so large
// that the rest of the TLH is worth keeping.
func (t *Thread) refresh(r *Request) {
	v, sizes := t.vm, &t.vm.settings.TLH
	if r.Size > max(sizes.Minimum, t.refreshSize/2) {
		if r.Size < sizes.Maximum {
			t.growRefreshSize()
		}
		return
	}
	t.since.DiscardedBytes += t.tlh.Room()
	if rest := t.tlh.Rest(); rest.Size() >= sizes.Minimum {
		t.reusable = append(t.reusable, stretch{rest, t.stretch.flags})
		t.install(stretch{})
	} else {
		t.clearTLH()
	}
	if last := len(t.reusable) - 1; last >= 0 && r.Size <= sizes.Minimum {
		t.since.DiscardedBytes -= t.reusable[last].Size()
		t.install(t.reusable[last])
		t.reusable = t.reusable[:last]
	} else if r.TLH = true; v.obtain(r) {
		t.since.TLHs.Add(r.Granted.Size())
		t.install(stretch{r.Granted, r.Flags})
	} else {
		return
	}
	if v.traits.TLHInstalled != nil {
		v.traits.TLHInstalled(t.stretch.Range)
	}
	v.Hooks.CacheRefreshed.Fire(hooks.CacheRefreshed{
		SubSpace: v.traits.NewSpace, CacheBase: Address(t.stretch.Start), CacheTop: Address(t.stretch.End),
	})
	t.since.TLHRequestedBytes += t.refreshSize
	t.growRefreshSize()
}

func (t *Thread) growRefreshSize() {
	if sizes := &t.vm.settings.TLH; t.refreshSize < sizes.Maximum {
		t.refreshSize += sizes.Increment
	}
}

func (t *Thread) install(s stretch) {
	t.settle()
	t.stretch = s
	t.tlh.Reset(s.Range)
	t.tlh.SetFlags(s.flags | t.colour)
	t.left, t.budget = 0, t.cellLeft
}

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
	t.vm.flushed.add(t, &t.since)
	t.since = Allocation{}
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
	for _, t := range v.threads {
		t.flush()
	}
}

// RestartCaches halves each thread's TLH size, and forgets the Allocation. It ends a collection.
func (v *VM) RestartCaches() {
	v.HalveTLHSizes()
	v.ResetAllocation()
}

// HalveTLHSizes is the part of [VM.RestartCaches] that concerns the threads.
func (v *VM) HalveTLHSizes() {
	initial := v.settings.TLH.Initial
	for _, t := range v.threads {
		t.refreshSize, t.consumed = exact.RoundUp(t.refreshSize/2, initial), 0
	}
}

// cellCache is the thread's cache for the shape's size class, or nil if it has no class.
func (t *Thread) cellCache(s Shape) *cellCache {
	classes := t.vm.sizeClass
	if s.size/heap.Alignment >= uint64(len(classes)) {
		return nil
	}
	if t.cells == nil {
		t.cells, t.cellClass = make([]cellCache, len(t.vm.traits.SizeClasses)), classes
	}
	return &t.cells[classes[s.size/heap.Alignment]]
}

func (v *VM) cellSize(s Shape) uint64 {
	return v.traits.SizeClasses[v.sizeClass[s.size/heap.Alignment]]
}

// takeCell makes the object in a cached cell, if there is one.
func (t *Thread) takeCell(s Shape) heap.Ref {
	cache := t.cellCache(s)
	if cache == nil || cache.buffer == nil || cache.buffer.Room() == 0 {
		return heap.Null
	}
	return cache.buffer.New(s.size, s.slots, cache.cell)
}

func (t *Thread) refillCells(s Shape, r *Request) heap.Ref {
	if r.Cell = t.vm.cellSize(s); !t.vm.obtain(r) {
		return heap.Null
	}
	cache := t.cellCache(s)
	if cache.buffer == nil {
		cache.buffer = t.heap.NewBuffer()
	}
	cache.flags, cache.cell = r.Flags, r.Cell
	cache.buffer.Reset(r.Granted)
	cache.buffer.SetFlags(r.Flags | t.colour)
	return t.takeCell(s)
}
