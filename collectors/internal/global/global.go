package global

import (
	"errors"
	"math"
	"time"

	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/collectors/internal/sizing"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// Collector is the global collector of one run.
type Collector struct {
	vm       *vm.VM
	settings Settings
	young    Young // or nil
	name     spaceName

	pool       *heap.Pool
	loa        loaSizer
	marker     *mark.Marker
	sweep      *sweeping
	concurrent *concurrent // or nil

	fragmentation fragmentation

	cycles uint64 // how many have started, and so the number of the latest
	last   lastCycles

	timeShare     sizing.TimeShare
	forcedResizes int    // steps that the fault switch has taken in this round
	deadClasses   uint64 // unloaded, but not yet freed

	// These are of the collection under way, or else of the latest.
	collecting  bool
	resizeTime  time.Duration
	heapFix     heapFix
	packetStats hooks.WorkPacketStats
	usageAtEnd  hooks.CommonData
}

// lastCycles has the number of the latest cycle at the time when each of these last happened.
type lastCycles struct {
	compaction, expansion, contraction, allocationFailure uint64
}

// New lays out tenure from address 0. Young is nil for a heap with no nursery.
func New(v *vm.VM, settings Settings, young Young) (*Collector, error) {
	if err := settings.resolve(v.MaxHeap()); err != nil {
		return nil, err
	}
	if young != nil && settings.ConcurrentSweep {
		return nil, errors.New("a heap with a nursery cannot be swept concurrently")
	}
	if settings.LOA.Enabled {
		settings.Sizing.MinExpansion = max(settings.Sizing.MinExpansion, heap.LargeObjectSize)
	}
	c := &Collector{vm: v, settings: settings, young: young, name: nameSpace(young)}
	c.loa = newLOASizer(c.name, settings.LOA, settings.Initial)
	leastEntry := v.TLHSettings().Minimum * v.Heap.Scale()
	c.pool = heap.NewPool(heap.Range{End: settings.Initial}, c.loa.sizeFor(settings.Initial), leastEntry)
	c.sweep = newSweeping(c)
	marking := mark.Config{
		Bit: heap.Marked, OverflowBit: heap.SpareD, Packets: settings.WorkPackets, PrimitivesAreFree: v.RunsJava(),
	}
	if settings.ConcurrentMark.Level > 0 {
		c.concurrent = newConcurrent(c, marking)
		c.marker = c.concurrent.marker
	} else {
		c.marker = mark.New(v, marking)
	}
	return c, nil
}

// Traits are the global collector's part of its policy's traits.
func (c *Collector) Traits() vm.Traits {
	t := vm.Traits{Describe: c.describe, Collected: c.releasePages, ExplainShortage: c.explainShortage}
	t.FullGrown = func() bool { return c.Room() == 0 }
	if c.settings.ConcurrentSweep {
		t.Check = c.sweep.check
	}
	m := c.concurrent
	if m == nil {
		return t
	}
	t.ChecksStores = true
	t.Cards = &m.cards.CardTable
	t.PauseRequested = m.helpers.stop
	t.Stop = m.helpers.stop
	if c.young == nil { // otherwise TLHs are in the nursery, whose cards are not used
		t.TLHInstalled = m.cards.tlhInstalled
		t.TLHCleared = m.cards.tlhCleared
	}
	t.PrepareForWalk = func() { c.Abort(hooks.AbortHeapWalk) }
	return t
}

// describe reports no table of regions and no arraylets, in the real VM's way.
func (c *Collector) describe(e *hooks.Initialized) {
	e.RegionCount = 0
	e.ArrayletLeafSize = math.MaxUint64
	if c.concurrent != nil {
		e.ConcurrentMark = true
		e.ConcurrentMarkThreads = uint64(c.settings.ConcurrentMark.Helpers)
	}
}

// Pool is tenure's free memory.
func (c *Collector) Pool() *heap.Pool { return c.pool }

// Size is the size of tenure.
func (c *Collector) Size() uint64 { return c.pool.Extent().Size() }

// heapSize is the size of tenure and the nursery together.
func (c *Collector) heapSize() uint64 { return c.Size() + c.nurseryExtent().Size() }

// Free is the free memory of tenure. While a concurrent sweep is open, part of it is a guess.
func (c *Collector) Free() uint64 { return c.sweep.soa.free() + c.sweep.loa.free() }

// Count is how many global cycles have started.
func (c *Collector) Count() uint64 { return c.cycles }

// Usage is tenure's part of the heap's occupancy.
func (c *Collector) Usage() hooks.CommonData {
	return hooks.CommonData{
		TenureFreeBytes: c.Free(), TenureTotalBytes: c.Size(), LOAEnabled: hooks.Flag(c.settings.LOA.Enabled),
		TenureLOAFreeBytes: c.sweep.loa.free(), TenureLOATotalBytes: c.pool.LOA().Size(),
	}
}

// heapUsage is the occupancy of the whole heap.
func (c *Collector) heapUsage() hooks.CommonData { return c.vm.EndData().CommonData }

// Areas describes tenure for observers.
func (c *Collector) Areas() []vm.Area {
	areas := []vm.Area{{Range: c.pool.SOA(), Space: vm.SpaceTenure}}
	if loa := c.pool.LOA(); !loa.Empty() {
		areas = append(areas, vm.Area{Range: loa, Space: vm.SpaceLOA})
	}
	return areas
}
