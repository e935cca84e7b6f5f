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

// connectParts says that connecting is one part in so many of the cost of a MiB. It is an estimate.
const connectParts = 8

// Cost is what the work costs, a sweep's fixed cost apart.
func (w Work) Cost(c *vm.Costs) vm.Cost {
	connect := c.SweepHeapMiB / connectParts
	return connect.PerMiB(w.Connected) + (c.SweepHeapMiB - connect).PerMiB(w.Swept) + c.SweepLiveMiB.PerMiB(w.Live.Bytes)
}

// ChunkSize is the bytes in a chunk: enough for 32 to each thread, in steps of 256 KiB.
func ChunkSize(maxHeap uint64, threads int) uint64 {
	return exact.RoundUp(max(maxHeap/uint64(32*threads), 1), 256<<10)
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
	// Chunks before these indexes are swept, and connected.
	nextSweep, nextConnect int
	unswept                int
	spare                  []heap.Range // a connected chunk's gaps, for the next to reuse
	// pending is the gap that ends the last connected chunk. It waits to be joined with the next.
	pending heap.Range
	reach   heap.Address // of the last connected object
}

// New empties the space's list and prepares to sweep it, adding to work as it goes. If objects may
// cross into the space from the one just under it, below is that one's Sweeper.
func New(h *heap.Heap, space Space, chunkSize uint64, below *Sweeper, work *Work) *Sweeper {
	s := &Sweeper{heap: h, list: space.List, work: work, below: below}
	s.list.Clear()
	for a := space.Range.Start; a < space.Range.End; a += chunkSize {
		s.chunks = append(s.chunks, chunk{Range: heap.Range{Start: a, End: min(a+chunkSize, space.Range.End)}})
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

// SweepTop sweeps downward from the top until it meets a survivor, and returns where that ends.
func (s *Sweeper) SweepTop() heap.Address {
	for i := len(s.chunks) - 1; i >= 0; i-- {
		if s.sweep(&s.chunks[i]); s.chunks[i].reach != 0 {
			return s.chunks[i].reach
		}
	}
	return 0
}

func (s *Sweeper) sweep(c *chunk) {
	if c.swept {
		return
	}
	c.gaps, s.spare = s.spare[:0], nil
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
func (s *Sweeper) Finish() { s.Connect(heap.MaxHeapSize + 1) }

// Connect sweeps and connects chunks until one makes an entry of at least size bytes. It returns
// the largest entry that the last chunk made.
func (s *Sweeper) Connect(size uint64) (largest uint64) {
	if s.nextConnect == 0 && s.below != nil {
		s.reach = s.below.SweepTop()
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

func (s *Sweeper) connect(c *chunk) (largest uint64) {
	list := func(gap heap.Range) {
		if !gap.Empty() && gap.Size() >= s.list.Minimum {
			s.list.Insert(gap)
			largest = max(largest, gap.Size())
		}
	}
	leading := heap.Range{Start: max(c.Start, s.reach), End: c.End}
	var trailing heap.Range
	if c.reach != 0 {
		leading.End, s.reach = c.first, c.reach
		trailing = heap.Range{Start: c.reach, End: c.End}
	}
	switch last := s.list.At(c.Start - 1); {
	case !s.pending.Empty():
		list(heap.Range{Start: s.pending.Start, End: leading.End})
	case !last.Empty() && !leading.Empty():
		s.list.Remove(last)
		list(heap.Range{Start: last.Start, End: leading.End})
	case c.reach == 0:
		trailing = leading
	default:
		list(leading)
	}
	for _, gap := range c.gaps {
		list(gap)
	}
	if s.spare, c.gaps, s.pending = c.gaps, nil, trailing; s.nextConnect == len(s.chunks) {
		list(trailing)
	}
	return largest
}
