// Package global is the mark-sweep-compact collector of optthruput, optavgpause and gencon. It
// manages tenure, which is the whole heap unless there is a nursery.
//
// One collection, with the world stopped:
//
//  1. Take over the work of a concurrent mark, if one has got far enough, or else drop it.
//  2. Mark all that the roots reach, then judge references and unload classes.
//  3. Sweep the gaps between marked objects onto the free lists, or only begin to.
//  4. Compact, if the free memory is in pieces too small to use.
//  5. Grow or shrink tenure, retry the allocation, and size the large object area.
//
// Between collections no object is marked, except by a concurrent mark or where a concurrent sweep
// has yet to pass. The rules are those of Eclipse OMR's ParallelGlobalGC and ConcurrentGC;
// docs/collectors/standard.md lists the differences.
package global

import (
	"errors"
	"iter"
	"time"

	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/collectors/internal/sizing"
	"github.com/heapsim/heapsim/collectors/internal/sweep"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// Young is a nursery, which a global collection marks, sweeps and compacts along with tenure.
// Tenured objects must carry heap.Old.
type Young interface {
	// Extent is the whole nursery, and Spaces the parts of it that may hold objects.
	Extent() heap.Range
	Spaces() []sweep.Space
	// Status must change nothing.
	Status() NurseryStatus
	// Remembered yields the tenured objects that may point into the nursery.
	Remembered() iter.Seq[heap.Ref]
	// BeforeGlobal comes before any event. It must leave nothing pointing at a forwarded object.
	BeforeGlobal()
	// AfterMark comes while the marks can be read, and AfterGlobal just before tenure is resized.
	AfterMark()
	AfterSweep()
	AfterGlobal()
	// RenameRefs follows a repacking of the heap.
	RenameRefs(renamed func(heap.Ref) heap.Ref)
}

// NurseryStatus is what the global collector's rules and events need to know of a nursery.
type NurseryStatus struct {
	// Scavenges counts scavenge pauses.
	Scavenges uint64
	// SurvivorBytes is the size of survivor space, and Free what is left of allocate space.
	SurvivorBytes, Free uint64
	// LargestFailedTenure is the largest object that the last scavenge could not tenure.
	LargestFailedTenure uint64
	// BackedOut says that a concurrent scavenge gave up.
	BackedOut, RememberedOverflowed bool
	// WillPercolate says that the next scavenge is to be a global collection.
	WillPercolate bool
	// Ready says that these averages over the scavenges, in bytes, exist.
	Ready                                         bool
	AverageFree, AverageTenured, TenuredDeviation uint64
}

// Collector is the global collector of one run.
type Collector struct {
	vm       *vm.VM
	settings Settings
	young    Young // or nil

	pool       *heap.Pool
	loa        loaSizer
	marker     *mark.Marker
	sweep      sweeping
	concurrent *concurrent // or nil

	// count numbers the cycles. The others are its value when each thing last happened.
	count, compactedAt, expandedAt, contractedAt, failedAt uint64

	collecting    bool
	afterGlobal   hooks.CommonData // as the last collection ended
	time          sizing.TimeShare
	systemTime    time.Duration // spent resizing in this collection
	forcedResizes int
	deadClasses   uint64 // unloaded, but not yet freed
	// Every cycle's closing event repeats these from the latest collection.
	fixed    heapFix
	overflow hooks.WorkPacketStats
}

// New lays out tenure from address 0. Young is nil for a heap with no nursery.
func New(v *vm.VM, settings Settings, young Young) (*Collector, error) {
	if err := settings.resolve(v.MaxHeap()); err != nil {
		return nil, err
	}
	if young != nil && settings.ConcurrentSweep {
		return nil, errors.New("a heap with a nursery cannot be swept concurrently")
	}
	c := &Collector{vm: v, settings: settings, young: young}
	c.loa.LOA = settings.LOA
	if c.loa.Enabled {
		c.loa.ratio = c.loa.Initial
		c.settings.Sizing.MinExpansion = max(settings.Sizing.MinExpansion, heap.LargeObjectSize)
	}
	if c.loa.sizeFor(settings.Initial) < heap.LargeObjectSize {
		c.loa.ratio = 0
	}
	c.pool = heap.NewPool(heap.Range{End: settings.Initial}, c.loa.sizeFor(settings.Initial), v.TLHSettings().Minimum)
	c.sweep.prepare(c)
	config := mark.Config{Bit: heap.Marked, OverflowBit: heap.SpareD, Packets: settings.WorkPackets}
	if settings.ConcurrentMark.Level > 0 {
		c.concurrent = newConcurrent(c)
		config.Spill, config.Rescan = c.concurrent.spill, c.concurrent.rescan
	}
	c.marker = mark.New(v, config)
	return c, nil
}

// Traits are the global collector's part of its policy's traits.
func (c *Collector) Traits() vm.Traits {
	t := vm.Traits{Collected: c.releasePages}
	if c.settings.ConcurrentSweep {
		t.Check = c.sweep.check
	}
	if m := c.concurrent; m != nil {
		t.Cards, t.PauseRequested, t.Stop = &m.cards.CardTable, m.helpers.stop, m.helpers.stop
		if c.young == nil { // otherwise TLHs are in the nursery, whose cards are not used
			t.TLHInstalled, t.TLHCleared = m.cards.tlhInstalled, m.cards.tlhCleared
		}
		t.PrepareForWalk = func() { c.Abort(hooks.AbortHeapWalk) }
		t.Describe = func(e *hooks.Initialized) {
			e.ConcurrentMark, e.ConcurrentMarkThreads = true, uint64(c.settings.ConcurrentMark.Helpers)
		}
	}
	return t
}

// Pool is tenure's free memory.
func (c *Collector) Pool() *heap.Pool { return c.pool }

// Size is the size of tenure.
func (c *Collector) Size() uint64 { return c.pool.Extent().Size() }

// Free is the free memory of tenure. While a concurrent sweep is open, part of it is a guess.
func (c *Collector) Free() uint64 { return c.sweep.small.free() + c.sweep.large.free() }

// Count is how many global cycles have started.
func (c *Collector) Count() uint64 { return c.count }

// Usage is tenure's part of the heap's occupancy.
func (c *Collector) Usage() hooks.CommonData {
	return hooks.CommonData{
		TenureFreeBytes: c.Free(), TenureTotalBytes: c.Size(), LOAEnabled: hooks.Flag(c.loa.Enabled),
		TenureLOAFreeBytes: c.sweep.large.free(), TenureLOATotalBytes: c.pool.LOA().Size(),
	}
}

// Areas describes tenure for observers.
func (c *Collector) Areas() []vm.Area {
	areas := []vm.Area{{Range: c.pool.SOA(), Space: "tenure"}}
	if loa := c.pool.LOA(); !loa.Empty() {
		areas = append(areas, vm.Area{Range: loa, Space: "loa"})
	}
	return areas
}

// Allocate tries to grant a request from tenure, without collecting.
func (c *Collector) Allocate(r *vm.Request, flags heap.Flags) bool {
	var memory heap.Range
	var ok bool
	if r.TLH {
		memory, ok = c.pool.AllocateUpTo(r.TLHSize(), false)
	} else {
		memory.Start, ok = c.pool.Allocate(r.Size, false)
		memory.End = memory.Start + r.Size
	}
	switch {
	case !ok:
		return false
	case !c.loa.Enabled:
		r.Placement = hooks.PlacedTenure
	case c.pool.LOA().Contains(memory.Start):
		r.Placement = hooks.PlacedLOA
	default:
		r.Placement = hooks.PlacedSOA
	}
	return r.Grant(memory, flags)
}

// AllocationFailure collects for a failed request, and if retry then fails, collects aggressively.
func (c *Collector) AllocationFailure(r *vm.Request, retry func() bool) bool {
	c.vm.StartAllocationCycle(r, hooks.SubSpaceOld)
	c.FailureStarted()
	ok := false
	again := func() { ok = retry() }
	if c.Collect(hooks.GCDefault, r.Size, again); !ok {
		c.Collect(hooks.GCAggressive, r.Size, again)
	}
	c.endTiming()
	c.vm.EndAllocationCycle(hooks.SubSpaceOld)
	return ok
}

// FailureStarted and FailureEnded bracket a nursery's allocation cycle, which counts as the global
// collector's time if a global cycle starts in it.
func (c *Collector) FailureStarted() {
	c.time.Begin(c.vm.Now())
	c.failedAt = c.count
}

// FailureEnded closes FailureStarted.
func (c *Collector) FailureEnded() {
	if c.failedAt != c.count {
		c.endTiming()
	}
}

func (c *Collector) endTiming() {
	if c.compactedAt == c.count && c.contractedAt == c.count {
		c.time.Forget(c.vm.Now())
	} else {
		c.time.Finish(c.vm.Now())
	}
}

// Tax has a thread do its share of the concurrent work, for memory that it was granted.
func (c *Collector) Tax(r *vm.Request) {
	bytes, m := r.Granted.Size(), c.concurrent
	switch {
	case m == nil:
		c.sweep.tax(bytes, 0)
	case r.Placement == hooks.PlacedLOA:
	case m.state != hooks.ConcurrentOff || m.kickOff():
		m.tax(bytes, r.Placement == hooks.PlacedNursery)
	default:
		c.sweep.tax(bytes, m.pacer.kickoff)
	}
}

// nursery is the zero status if there is none.
func (c *Collector) nursery() NurseryStatus {
	if c.young == nil {
		return NurseryStatus{}
	}
	return c.young.Status()
}

func (c *Collector) nurseryExtent() heap.Range {
	if c.young == nil {
		return heap.Range{}
	}
	return c.young.Extent()
}

func (c *Collector) nurserySpaces() []sweep.Space {
	if c.young == nil {
		return nil
	}
	return c.young.Spaces()
}

// heapSize is the size of tenure and the nursery together.
func (c *Collector) heapSize() uint64 { return c.Size() + c.nurseryExtent().Size() }

// usage is the occupancy of the whole heap.
func (c *Collector) usage() hooks.CommonData { return c.vm.EndData().CommonData }
