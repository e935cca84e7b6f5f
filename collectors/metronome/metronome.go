package metronome

import (
	"fmt"

	"github.com/heapsim/heapsim/collectors/internal/arraylet"
	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/price"
	"github.com/heapsim/heapsim/vm"
)

// unloadThreshold is how many new class loaders make a cycle unload classes.
//
// Upstream: MM_MetronomeDelegate::initialize.
const unloadThreshold = 1

// collector joins the policy's parts. A part reaches the others through its field gc.
type collector struct {
	settings Settings
	vm       *vm.VM
	heap     *heap.Heap
	hooks    *hooks.Hooks

	// The heap.
	space     space
	allocator allocator
	holes     holePolicy

	// When the collector runs.
	trigger   trigger
	scheduler scheduler
	quantum   quantum

	// What it does.
	cycle   cycle
	cycles  uint64 // started so far
	marker  *mark.Marker
	barrier *barrier
	// deadClasses have been unloaded, but their memory has not been freed.
	deadClasses uint64
}

// New returns a metronome collector for one run.
func New(settings Settings) vm.Collector { return &collector{settings: settings} }

// Start commits the whole heap, and starts the main GC thread and the alarm.
func (c *collector) Start(v *vm.VM) (vm.Traits, error) {
	if err := c.settings.check(); err != nil {
		return vm.Traits{}, err
	}
	if v.GCThreads() > v.CPUs() {
		return vm.Traits{}, fmt.Errorf("metronome cannot run %d GC threads on %d CPUs", v.GCThreads(), v.CPUs())
	}
	c.space = newSpace(v.MaxHeap(), v.Heap.Scale())
	c.settings.resolve(c.space.size)
	c.assemble(v)
	c.heap.SetSpineSize(func(size uint64) uint64 { return c.split(size).Spine })
	c.scheduler.startThreads()
	v.CountHostMemory(func() uint64 { return uint64(len(c.space.regions)) * regionHostBytes })
	return vm.Traits{
		Policy: name, MemorySpace: "Metronome", SizeClasses: scaledCellSizes(v.Heap.Scale()), UnloadThreshold: unloadThreshold,
		OwnPauses: true, NoCheckpoint: true, NoSampling: true, NoExcessiveCheck: true, ChecksStores: true,
		Describe: c.describe, Check: c.cycle.checkReachable, Stop: c.scheduler.shutDown, ExplainShortage: c.explainShortage,
		Allocated: func(*vm.Request) { c.scheduler.offerQuantum() },
	}, nil
}

// assemble makes the parts.
func (c *collector) assemble(v *vm.VM) {
	s := &c.settings
	c.vm = v
	c.heap = v.Heap
	c.hooks = v.Hooks

	c.allocator = allocator{gc: c, refills: map[*vm.Thread]threadRefills{}}
	c.holes = holePolicy{minBytes: firstMinHoleBytes}
	c.trigger = trigger{gc: c, initial: s.Trigger, current: s.Trigger, headroom: s.Headroom}
	c.scheduler = scheduler{
		gc:      c,
		pacing:  pacing{beat: s.Beat, window: s.Window, targetPercent: s.TargetUtilization},
		tracker: newTracker(s.Window),
	}
	c.quantum = quantum{gc: c}
	c.cycle = cycle{gc: c}
	c.marker = mark.New(v, mark.Config{
		Bit: heap.Marked, OverflowBit: heap.SpareA, Packets: s.WorkPackets, Snapshot: true, Price: price.MetronomeMark,
	})
	c.barrier = newBarrier(v, c.marker)
}

// split lays out an array that is larger than a region.
func (c *collector) split(size uint64) arraylet.Parts {
	return arraylet.Split(c.vm.Layout(), size, c.space.regionSize)
}

func (c *collector) describe(e *hooks.Initialized) {
	s := &c.settings
	e.Beat = s.Beat.Microseconds()
	e.TimeWindow = s.Window.Microseconds()
	e.TargetUtilization = uint64(s.TargetUtilization)
	e.GCTrigger = s.Trigger
	e.HeadRoom = s.Headroom
	e.ArrayletLeafSize = regionSize
}

// Allocate grants cells for a thread's cache, an arraylet, or a run of regions.
func (c *collector) Allocate(r *vm.Request) bool { return c.allocator.allocate(r) }

// AllocationFailed collects until it can grant the request, or gives up.
func (c *collector) AllocationFailed(r *vm.Request) bool { return c.allocator.allocateByCollecting(r) }

// Collect finishes the cycle under way, or else runs a whole one, in one pause.
//
// Upstream: MM_MemorySubSpaceMetronome::systemGarbageCollect.
func (c *collector) Collect(code hooks.GCCode) {
	c.scheduler.demandQuantum(code, hooks.MetronomeSystemGC, 0)
}

// Usage reports the heap as tenure space.
func (c *collector) Usage() hooks.CommonData {
	return hooks.CommonData{TenureFreeBytes: c.space.free(), TenureTotalBytes: c.space.size}
}

// Areas describes the regions by their use. Those that wait to be swept are Collecting.
func (c *collector) Areas() []vm.Area { return c.space.areas() }
