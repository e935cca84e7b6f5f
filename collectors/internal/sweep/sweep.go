// Package sweep turns the gaps between marked objects into free-list entries.
//
// A space is cut into chunks, and each goes through two steps. Sweeping it frees its dead objects
// and finds its gaps; chunks can be swept in any order. Connecting it puts the gaps on the free
// list; that goes in address order, because a gap may run across chunks. A pause can do all of
// both at once, or leave them to the allocating threads.
package sweep

import (
	"sort"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// Space is a stretch of the heap and the list of its free memory.
type Space struct {
	Range heap.Range
	List  *heap.FreeList
}

// Work counts what was swept and connected.
type Work struct {
	Swept, Connected uint64 // bytes of heap
	Live             heap.Tally
}

// connectOneIn says that connecting is one part in so many of the cost of a MiB. It is an estimate.
const connectOneIn = 8

// Cost is what the work costs, a sweep's fixed cost apart.
func (w Work) Cost(c *vm.Costs) vm.Cost {
	connectMiB := c.SweepHeapMiB / connectOneIn
	sweepMiB := c.SweepHeapMiB - connectMiB
	return connectMiB.PerMiB(w.Connected) + sweepMiB.PerMiB(w.Swept) + c.SweepLiveMiB.PerMiB(w.Live.Bytes)
}

// ChunkSize is the bytes in a chunk.
//
// Upstream: MM_SweepHeapSectioning::initializeChunkSize, which has both constants.
func ChunkSize(maxHeap uint64, threads int) uint64 {
	const chunksPerThread = 32
	const stepBytes = 256 << 10
	return exact.RoundUp(max(maxHeap/uint64(chunksPerThread*threads), 1), stepBytes)
}

// Sweeper sweeps one space once.
type Sweeper struct {
	// Freed is the bytes listed so far, and DarkMatter an estimate of those too scattered to list.
	Freed, DarkMatter uint64

	heap   *heap.Heap
	list   *heap.FreeList
	work   *Work
	below  *Sweeper // the neighbouring space, whose last object may reach into this one
	chunks []chunk

	// The chunks before these indexes are swept, and connected. SweepTop may have swept later ones.
	nextSweep, nextConnect int
	unswept                int

	// trailing is the gap that ends the last connected chunk. It waits to be joined with the next.
	trailing heap.Range
	liveEnd  heap.Address // of the last connected object

	spareGaps []heap.Range // host memory that a connected chunk no longer needs
}

// New empties the space's list and prepares to sweep it, adding to work as it goes. If objects may
// cross into the space from the one just under it, below is that one's Sweeper.
func New(h *heap.Heap, space Space, chunkSize uint64, below *Sweeper, work *Work) *Sweeper {
	s := &Sweeper{heap: h, list: space.List, work: work, below: below}
	s.list.Clear()
	for a := space.Range.Start; a < space.Range.End; a += chunkSize {
		extent := heap.Range{Start: a, End: min(a+chunkSize, space.Range.End)}
		s.chunks = append(s.chunks, chunk{Range: extent})
	}
	s.unswept = len(s.chunks)
	return s
}

// Unswept is how many chunks are left to sweep.
func (s *Sweeper) Unswept() int { return s.unswept }

// Unconnected is the bytes of the chunks that are left to connect.
func (s *Sweeper) Unconnected() uint64 {
	if s.nextConnect == len(s.chunks) {
		return 0
	}
	return s.chunks[len(s.chunks)-1].End - s.chunks[s.nextConnect].Start
}

// Pending reports whether a lies in a chunk that is left to sweep.
func (s *Sweeper) Pending(a heap.Address) bool {
	i := sort.Search(len(s.chunks), func(i int) bool { return s.chunks[i].End > a })
	return i < len(s.chunks) && s.chunks[i].Contains(a) && !s.chunks[i].swept
}

// Sweep sweeps up to n more chunks, lowest first, and returns how many.
func (s *Sweeper) Sweep(n int) int {
	before := s.unswept
	for ; before-s.unswept < n && s.nextSweep < len(s.chunks); s.nextSweep++ {
		s.sweep(&s.chunks[s.nextSweep])
	}
	return before - s.unswept
}

// SweepTop sweeps downward from the top until it meets a survivor, and returns where that ends, or 0.
func (s *Sweeper) SweepTop() heap.Address {
	for i := len(s.chunks) - 1; i >= 0; i-- {
		c := &s.chunks[i]
		s.sweep(c)
		if c.hasSurvivors() {
			return c.liveEnd
		}
	}
	return 0
}

func (s *Sweeper) sweep(c *chunk) {
	if c.swept {
		return
	}
	c.gaps = s.spareGaps[:0]
	s.spareGaps = nil
	c.sweep(s.heap, s.list.Minimum)
	s.unswept--
	s.work.Swept += c.Size()
	s.work.Live.Objects += c.live.Objects
	s.work.Live.Bytes += c.live.Bytes
}

// DropDead frees the host records of the dead in the unswept chunks. Sweeping those later finds the
// same gaps, at the same cost.
func (s *Sweeper) DropDead() {
	for i := range s.chunks {
		if c := &s.chunks[i]; !c.swept {
			s.heap.Sweep(c.Range, heap.Marked, 0, nil)
		}
	}
}

// Finish sweeps and connects all that is left.
func (s *Sweeper) Finish() {
	const moreThanAnyEntry = heap.MaxHeapSize + 1
	s.Connect(moreThanAnyEntry)
}

// Connect sweeps and connects chunks until one makes an entry of at least size bytes. It returns
// the largest entry that the last chunk made.
func (s *Sweeper) Connect(size uint64) (largest uint64) {
	if s.nextConnect == 0 && s.below != nil {
		s.liveEnd = s.below.SweepTop()
	}
	for largest < size && s.nextConnect < len(s.chunks) {
		c := &s.chunks[s.nextConnect]
		s.nextConnect++
		s.sweep(c)
		before := s.list.Free()
		largest = s.connect(c)
		s.Freed += s.list.Free() - before
		s.DarkMatter += c.darkMatter
		s.work.Connected += c.Size()
	}
	return largest
}

// connect lists the gaps of a swept chunk, and returns the largest entry that it made.
//
// Upstream: MM_SweepPoolManagerAddressOrderedListBase::connectChunk.
func (s *Sweeper) connect(c *chunk) (largest uint64) {
	list := func(gap heap.Range) {
		if !gap.Empty() && gap.Size() >= s.list.Minimum {
			s.list.Insert(gap)
			largest = max(largest, gap.Size())
		}
	}
	// An object of an earlier chunk may reach into this one.
	leading := heap.Range{Start: max(c.Start, s.liveEnd), End: c.End}
	var trailing heap.Range
	if c.hasSurvivors() {
		leading.End = c.liveStart
		trailing = heap.Range{Start: c.liveEnd, End: c.End}
		s.liveEnd = c.liveEnd
	}
	adjacentEntry := s.list.At(c.Start - 1)
	switch {
	case !s.trailing.Empty():
		list(heap.Range{Start: s.trailing.Start, End: leading.End})
	case !adjacentEntry.Empty() && !leading.Empty():
		s.list.Remove(adjacentEntry)
		list(heap.Range{Start: adjacentEntry.Start, End: leading.End})
	case !c.hasSurvivors():
		trailing = leading
	default:
		list(leading)
	}
	for _, gap := range c.gaps {
		list(gap)
	}
	s.spareGaps = c.gaps
	c.gaps = nil
	s.trailing = trailing
	if s.nextConnect == len(s.chunks) {
		list(trailing)
	}
	return largest
}
