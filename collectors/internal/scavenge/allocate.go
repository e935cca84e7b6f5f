package scavenge

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// allocating is the half that the program allocates in.
func (s *Scavenger) allocating() *semispace {
	if s.background.active {
		return s.nursery.survivor
	}
	return s.nursery.allocate
}

// Allocate grants a request from the nursery, if it can.
func (s *Scavenger) Allocate(r *vm.Request) bool {
	if s.nursery.closed {
		return false
	}
	size, how := r.Size, exactly
	if r.TLH {
		size, how = r.TLHSize(), upTo
	}
	granted, ok := s.allocating().take(size, how)
	if !ok {
		return false
	}
	s.nursery.allocated += granted.Size()
	r.Placement = hooks.PlacedNursery
	return r.Grant(granted, 0)
}

// AwaitsGlobal reports whether a concurrent scavenge has backed out. Nothing may then be allocated,
// even in tenure, until a global collection has run.
func (s *Scavenger) AwaitsGlobal() bool { return s.nursery.merged }

// fit says whether a request for memory will take less than it asks for.
type fit bool

const (
	exactly fit = true  // for one object
	upTo    fit = false // for a TLH or a copy cache
)

// grant is memory to copy into.
type grant struct {
	heap.Range
	inLOA bool // it was taken for one object, from the large object area
}

func (s *Scavenger) takeSurvivor(size uint64, how fit) (grant, bool) {
	r, ok := s.nursery.survivor.take(size, how)
	return grant{Range: r}, ok
}

func (s *Scavenger) takeTenure(size uint64, how fit) (grant, bool) {
	granted, ok := s.takeOrExpand(size, how)
	if ok && how == exactly {
		s.global.NoteTenured(size)
	}
	return granted, ok
}

// takeOrExpand expands tenure if it is full, after which even a small object may go in the LOA.
func (s *Scavenger) takeOrExpand(size uint64, how fit) (grant, bool) {
	granted, ok := takeFromPool(s.global.Pool(), size, how, false)
	if ok {
		return granted, true
	}
	var needed uint64
	if how == exactly {
		needed = size
	}
	grown := s.expandTenure(needed)
	if grown == 0 {
		return grant{}, false
	}
	return takeFromPool(s.global.Pool(), size, how, true)
}

func takeFromPool(pool *heap.Pool, size uint64, how fit, anyArea bool) (grant, bool) {
	if how == upTo {
		r, ok := pool.AllocateUpTo(size, anyArea)
		return grant{Range: r}, ok
	}
	start, ok := pool.Allocate(size, anyArea)
	return grant{Range: heap.Range{Start: start, End: start + size}, inLOA: pool.LOA().Contains(start)}, ok
}

const (
	// A scavenge expands tenure by this share of what it tenures on average (scavengerCollectorExpandRatio).
	expansionShare = 0.1
	// It asks for at most this many bytes, unless one object needs more (scavengerMaximumCollectorExpandSize).
	mostExpansion = 1 << 20
)

// expandTenure grows tenure in the middle of a scavenge, and returns by how much. After one failure it
// does not try again in that scavenge.
//
// Upstream: MM_Scavenger::getCollectorExpandSize.
// Upstream: MM_Scavenger::collectorExpanded.
func (s *Scavenger) expandTenure(needed uint64) uint64 {
	c := &s.cycle
	if c.cannotExpand {
		return 0
	}
	start := s.vm.Now()
	step := min(uint64(float64(s.averages.tenured)*expansionShare), mostExpansion)
	grown := s.global.ExpandForScavenge(max(needed, step))
	if grown == 0 {
		c.cannotExpand = true
		s.pressure.expandFailed = true
		return 0
	}
	took := s.vm.Now() - start
	c.resizeTime += took
	c.expansion.Count++
	c.expansion.Bytes += grown
	c.expansion.TimeTaken += took.Microseconds()
	return grown
}
