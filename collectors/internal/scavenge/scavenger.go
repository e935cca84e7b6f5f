// Package scavenge is the nursery of a generational heap, and the copying collector for it.
//
// The nursery has two halves. The program allocates in one. When that is full, a scavenge:
//
//  1. chooses the ages to tenure;
//  2. copies what the remembered set and the roots refer to: young objects to the other half,
//     survivor space, and old ones to tenure;
//  3. scans the copies and copies what they refer to, until none is left unscanned;
//  4. clears dead references, and drops remembered objects that no longer refer to the nursery;
//  5. swaps the halves, moves the boundary between them ("tilts"), and may resize the nursery.
//
// It never visits a dead object, nor tenure. That is safe by one invariant, which the write barrier
// keeps: every tenured object that refers to the nursery is flagged Remembered.
//
// If an object fits nowhere the scavenge backs out. Then, or when it sees that coming, the request
// "percolates" to the global collector.
//
// The algorithm is Cheney's (1970) in Ungar's generations (1984), with the hierarchical order of
// Siegwart and Hirzel (2006). One copier stands for all GC threads, and only its cost is shared.
package scavenge

import (
	"cmp"
	"time"

	"github.com/heapsim/heapsim/collectors/internal/global"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// Scavenger is the nursery and its collector.
type Scavenger struct {
	copier
	settings       Settings
	tenureSettings global.Settings
	global         *global.Collector
	nursery        nursery
	remembered     rememberedSet
	tenuring       tenuring
	tilt           tilt
	sizing         sizing
	outlook        outlook
	background     background

	afterGlobal hooks.CommonData // before tenure was resized

	cycles, pauses uint64
	cycle          cycle
	allocated      uint64 // bytes of nursery handed to the program since the last scavenge
	// closed stops allocation in the nursery, and jammed in tenure too, to bring on the next pause.
	closed, jammed bool
	// unmerged is the size that survivor space had before a concurrent scavenge backed out.
	unmerged uint64
}

// cycle is the state of one scavenge.
type cycle struct {
	start     time.Duration
	total     hooks.ScavengeStats // of the increments reported so far
	expansion hooks.ExpansionStats
	refs      hooks.ReferenceStats
	// The remembered set's entries from these on, going down its puddles, are yet to be scanned.
	puddle, entry int
	cannotExpand  bool
	resizing      time.Duration // in this increment
}

// New lays out a nursery at the top of the heap, and tenure beneath it.
func New(v *vm.VM, settings Settings, tenure global.Settings) (s *Scavenger, err error) {
	top, minimumEntry := exact.RoundDown(v.MaxHeap(), heap.RegionSize), v.TLHSettings().Minimum
	if err := settings.resolve(top); err != nil {
		return nil, err
	}
	tenure.Maximum = min(cmp.Or(tenure.Maximum, top), top-settings.Minimum)
	s = &Scavenger{
		settings: settings, tenureSettings: tenure,
		nursery:    newNursery(heap.Range{Start: top - settings.Minimum, End: top}, minimumEntry),
		remembered: newRememberedSet(settings.RememberedStep, settings.RememberedLimit),
		tenuring:   newTenuring(settings.Strategies, settings.TenureAge, settings.Minimum),
		tilt:       newTilt(settings),
		sizing:     sizing{low: float64(settings.TimeLow) / 100, high: float64(settings.TimeHigh) / 100},
		outlook:    outlook{flipped: min(settings.Minimum/8, 128<<20)},
	}
	current := &s.tenuring.history[0]
	s.copier = copier{
		vm: v, heap: v.Heap, set: &s.remembered, concurrent: settings.Concurrent,
		smallObject: min(smallObject, minimumEntry), caches: newCachePool(settings.Maximum, minimumEntry),
		survivor: destination{buffer: v.Heap.NewBuffer(), space: hooks.SubSpaceNew, ageing: 1, byAge: &current.flipped, take: s.takeSurvivor},
		tenure:   destination{buffer: v.Heap.NewBuffer(), space: hooks.SubSpaceOld, flags: heap.Old, byAge: &current.tenured, take: s.takeTenure},
	}
	if s.global, err = global.New(v, tenure, young{s}); err != nil {
		return nil, err
	}
	s.oldToOld = s.global.OldToOld
	s.setBarriers()
	return s, nil
}

// Global is the collector of tenure.
func (s *Scavenger) Global() *global.Collector { return s.global }

// open is the half that the program allocates in.
func (s *Scavenger) open() *semispace {
	if s.background.active {
		return s.nursery.survivor
	}
	return s.nursery.allocate
}

// Allocate grants a request from the nursery, if it can.
func (s *Scavenger) Allocate(r *vm.Request) bool {
	if s.closed {
		return false
	}
	size := r.Size
	if r.TLH {
		size = r.TLHSize()
	}
	granted, ok := takeFrom(&s.open().free, size, !r.TLH)
	if !ok {
		return false
	}
	s.allocated += granted.Size()
	r.Placement = hooks.PlacedNursery
	return r.Grant(granted, 0)
}

// Jammed reports whether nothing may be allocated, even in tenure, before a global collection.
func (s *Scavenger) Jammed() bool { return s.jammed }

func takeFrom(free *heap.FreeList, size uint64, whole bool) (heap.Range, bool) {
	if !whole {
		return free.AllocateUpTo(size)
	}
	a, ok := free.Allocate(size)
	return heap.Range{Start: a, End: a + size}, ok
}

func (s *Scavenger) takeSurvivor(size uint64, whole bool) (r heap.Range, inLOA, ok bool) {
	r, ok = takeFrom(&s.nursery.survivor.free, size, whole)
	return r, false, ok
}

// takeTenure expands tenure if it is full, after which even a small object may go in the LOA.
func (s *Scavenger) takeTenure(size uint64, whole bool) (r heap.Range, inLOA, ok bool) {
	pool := s.global.Pool()
	var needed uint64
	take := func(anywhere bool) (heap.Range, bool) { return pool.AllocateUpTo(size, anywhere) }
	if whole {
		needed = size
		take = func(anywhere bool) (heap.Range, bool) {
			a, ok := pool.Allocate(size, anywhere)
			return heap.Range{Start: a, End: a + size}, ok
		}
	}
	if r, ok = take(false); !ok && s.expandTenure(needed) {
		r, ok = take(true)
	}
	return r, whole && pool.LOA().Contains(r.Start), ok
}

func (s *Scavenger) expandTenure(needed uint64) bool {
	const shareOfAverage, largestStep = 0.1, 1 << 20
	c := &s.cycle
	if c.cannotExpand {
		return false
	}
	start := s.vm.Now()
	grown := s.global.ExpandForScavenge(max(needed, min(uint64(float64(s.outlook.tenured)*shareOfAverage), largestStep)))
	if grown == 0 {
		c.cannotExpand, s.outlook.expandFailed = true, true
		return false
	}
	took := s.vm.Now() - start
	c.resizing += took
	c.expansion.Count++
	c.expansion.Bytes += grown
	c.expansion.TimeTaken += took.Microseconds()
	return true
}

// setBarriers installs the write barrier, and the read barrier during a concurrent scavenge.
func (s *Scavenger) setBarriers() {
	b := vm.Barriers{Watched: heap.Old, Write: s.stored}
	if s.background.active && !s.vm.Broken(vm.ReadBarrier) {
		b.Read = s.loaded
	}
	s.vm.SetBarriers(b)
}

// stored is the write barrier, for a store into a tenured object.
func (s *Scavenger) stored(parent, _, value heap.Ref) {
	v, h := s.vm, s.heap
	s.global.Store(parent, value)
	if value == heap.Null || h.Is(value, heap.Old) || h.Is(parent, heap.Remembered) || v.Broken(vm.RememberedSetBarrier) {
		return
	}
	h.Set(parent, heap.Remembered)
	v.Work(v.Costs.WriteBarrier)
	if !s.remembered.add(s.remembered.fragmentOf(v.Current().ID()), parent) {
		v.Hooks.RememberedSetOverflow.Fire(hooks.RememberedSetOverflow{})
	}
}

// Usage is the occupancy of the whole heap.
func (s *Scavenger) Usage() hooks.CommonData {
	usage := s.global.Usage()
	usage.NurseryFreeBytes, usage.NurseryTotalBytes = s.open().free.Free(), s.nursery.size()
	usage.RememberedSetCount = s.remembered.count
	return usage
}

// Areas describes the two halves, in address order.
func (s *Scavenger) Areas() []vm.Area {
	n := &s.nursery
	allocate := vm.Area{Range: n.allocate.Range, Space: "allocate", Collecting: !s.evacuate.Empty()}
	survivor := vm.Area{Range: n.survivor.Range, Space: "survivor"}
	switch {
	case survivor.Empty():
		return []vm.Area{allocate}
	case allocate.Empty():
		return []vm.Area{survivor}
	case n.allocatesHigh():
		return []vm.Area{survivor, allocate}
	default:
		return []vm.Area{allocate, survivor}
	}
}
