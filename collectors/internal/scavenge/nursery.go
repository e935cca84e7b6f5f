package scavenge

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
)

// semispace is one half of the nursery.
type semispace struct {
	heap.Range
	free heap.FreeList
}

// reset makes the semispace the addresses r, all of them free.
func (s *semispace) reset(r heap.Range) {
	s.Range = r
	s.free.Clear()
	s.free.Insert(r)
}

// take allocates memory.
func (s *semispace) take(size uint64, how fit) (heap.Range, bool) {
	if how == upTo {
		return s.free.AllocateUpTo(size)
	}
	start, ok := s.free.Allocate(size)
	return heap.Range{Start: start, End: start + size}, ok
}

// stretch moves the semispace's ends. What it gains is free, and what it loses must be.
func (s *semispace) stretch(r heap.Range) {
	s.lose(heap.Range{Start: s.Start, End: r.Start})
	s.lose(heap.Range{Start: r.End, End: s.End})
	s.gain(heap.Range{Start: r.Start, End: s.Start})
	s.gain(heap.Range{Start: s.End, End: r.End})
	s.Range = r
}

func (s *semispace) lose(r heap.Range) {
	if !r.Empty() {
		s.free.Remove(r)
	}
}

func (s *semispace) gain(r heap.Range) {
	if !r.Empty() {
		s.free.Add(r)
	}
}

// freeTail is the bytes of the whole regions that are free at the top.
func (s *semispace) freeTail() uint64 {
	return exact.RoundDown(s.free.At(s.End-1).Size(), heap.RegionSize)
}

// nursery is two adjacent semispaces at the top of the heap. It grows downwards, towards tenure.
// Between scavenges all its objects are in allocate space.
type nursery struct {
	allocate, survivor *semispace
	// survivorPercent is the share that the last tilt gave to survivor space. A resize keeps it.
	survivorPercent uint64

	allocated uint64 // bytes handed to the program since the last scavenge
	closed    bool   // to allocation, in order to bring on the next pause

	merged       bool   // see merge
	unmergedSize uint64 // for survivor space, when the halves are parted again
}

func newNursery(extent heap.Range, minimumEntry uint64) nursery {
	half := func() *semispace { return &semispace{free: heap.FreeList{Minimum: minimumEntry}} }
	n := nursery{allocate: half(), survivor: half(), survivorPercent: 50}
	middle := extent.Start + extent.Size()/2
	n.survivor.reset(heap.Range{Start: extent.Start, End: middle})
	n.allocate.reset(heap.Range{Start: middle, End: extent.End})
	return n
}

func (n *nursery) extent() heap.Range {
	return heap.Range{Start: min(n.allocate.Start, n.survivor.Start), End: max(n.allocate.End, n.survivor.End)}
}

func (n *nursery) size() uint64 { return n.allocate.Size() + n.survivor.Size() }

func (n *nursery) allocatesHigh() bool { return n.allocate.Start >= n.survivor.End }

// flip swaps the roles of the halves, once allocate space has been emptied.
func (n *nursery) flip() { n.allocate, n.survivor = n.survivor, n.allocate }

// layOut gives the nursery a new lower end, and survivor space a new size.
func (n *nursery) layOut(start heap.Address, survivorSize uint64) {
	end := n.extent().End
	if n.allocatesHigh() {
		n.survivor.reset(heap.Range{Start: start, End: start + survivorSize})
		n.allocate.stretch(heap.Range{Start: n.survivor.End, End: end})
	} else {
		n.survivor.reset(heap.Range{Start: end - survivorSize, End: end})
		n.allocate.stretch(heap.Range{Start: start, End: n.survivor.Start})
	}
}

// tilt moves the boundary between the halves.
func (n *nursery) tilt(survivorSize uint64) {
	n.layOut(n.extent().Start, survivorSize)
	n.survivorPercent = survivorSize / (n.size() / 100)
}

// merge makes the whole nursery allocate space with nothing free, for when a concurrent scavenge has
// backed out and both halves hold objects.
//
// Upstream: MM_MemorySubSpaceSemiSpace::flip, at its step "backout".
func (n *nursery) merge() {
	n.merged = true
	n.closed = true
	n.unmergedSize = min(n.allocate.Size(), n.survivor.Size())
	extent := n.extent()
	n.allocate.Range = extent
	n.allocate.free.Clear()
	n.survivor.reset(heap.Range{Start: extent.End, End: extent.End})
}

// unmerge makes a survivor space again, from what a global collection has freed at the top.
//
// Upstream: MM_MemorySubSpaceSemiSpace::flip, at its step "restore_tilt_after_percolate".
func (n *nursery) unmerge() {
	n.tilt(min(n.unmergedSize, n.allocate.freeTail()))
	n.merged = false
	n.closed = false
}

// expand grows the nursery by up to bytes, keeping the tilt, and returns by how much.
//
// Upstream: MM_PhysicalSubArenaVirtualMemorySemiSpace::calculateExpansionSplit.
func (n *nursery) expand(bytes uint64) uint64 {
	bytes = exact.RoundDown(bytes, Granule)
	forSurvivors := exact.RoundUp(bytes/100*n.survivorPercent, heap.RegionSize)
	if forSurvivors == bytes {
		return 0
	}
	// An upper survivor space can only grow into what is free at the top of allocate space.
	if tail := n.allocate.freeTail(); !n.allocatesHigh() && tail < forSurvivors {
		forSurvivors = tail
		bytes = min(bytes, exact.RoundUp(tail/n.survivorPercent*100, Granule))
	}
	n.layOut(n.extent().Start-bytes, n.survivor.Size()+forSurvivors)
	return bytes
}

// contraction is a plan for a smaller nursery that allocates in its upper half.
type contraction struct {
	bytes, survivorSize uint64
	// The objects lie in occupied, and must slide up by shift to be within the new allocate space.
	occupied heap.Range
	shift    uint64
}

// planContraction gives up at most bytes, keeping the tilt and room for the objects.
//
// Upstream: MM_PhysicalSubArenaVirtualMemorySemiSpace::contract.
func (n *nursery) planContraction(bytes uint64) contraction {
	a := n.allocate
	tail := a.free.At(a.End - 1)
	if tail.Empty() {
		return contraction{}
	}
	occupied := heap.Range{Start: a.Start + a.free.At(a.Start).Size()}
	occupied.End = max(occupied.Start, tail.Start)
	allocatePercent := 100 - n.survivorPercent
	filled := exact.RoundUp(occupied.Size(), heap.RegionSize)
	leastSize := exact.RoundUp(filled/allocatePercent*100, Granule)
	bytes = exact.RoundDown(min(bytes, exact.Excess(n.size(), leastSize)), Granule)
	if bytes == 0 {
		return contraction{}
	}
	spare := n.size() - leastSize - bytes
	allocateSize := filled + exact.RoundUp(spare/100*allocatePercent, heap.RegionSize)
	return contraction{
		bytes: bytes, survivorSize: n.size() - bytes - allocateSize,
		occupied: occupied, shift: exact.Excess(a.End-allocateSize, occupied.Start),
	}
}

// contract carries out a plan, and returns the objects that it had to move.
func (n *nursery) contract(h *heap.Heap, c contraction) (moved heap.Tally) {
	start := n.extent().Start + c.bytes
	if c.shift > 0 {
		h.Relocate(c.occupied, func(o heap.Ref) heap.Address {
			moved.AddMany(h.Weight(o), h.Size(o))
			return h.Address(o) + c.shift
		})
	}
	n.survivor.reset(heap.Range{Start: start, End: start + c.survivorSize})
	n.allocate.reset(heap.Range{Start: n.survivor.End, End: n.allocate.End})
	n.allocate.lose(heap.Range{Start: c.occupied.Start + c.shift, End: c.occupied.End + c.shift})
	return moved
}
