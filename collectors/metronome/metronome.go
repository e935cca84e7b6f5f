package metronome

import (
	"fmt"

	"github.com/heapsim/heapsim/collectors/internal/arraylet"
	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// collector is the policy. Its parts are in the files named after them.
type collector struct {
	vm       *vm.VM
	heap     *heap.Heap
	hooks    *hooks.Hooks
	settings Settings

	space   space
	refills map[*vm.Thread]*refills
	holes   holePolicy
	trigger trigger
	scheduler
	cycle   cycle
	cycles  uint64 // started so far
	marker  *mark.Marker
	barrier *barrier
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
	c.vm, c.heap, c.hooks = v, v.Heap, v.Hooks
	c.space = newSpace(v.MaxHeap())
	c.settings.resolve(c.space.size)
	c.refills = map[*vm.Thread]*refills{}
	c.holes = holePolicy{least: firstLeastHole}
	c.trigger = trigger{initial: c.settings.Trigger, current: c.settings.Trigger, headroom: c.settings.Headroom}
	c.heap.SetSpineSize(func(size uint64) uint64 { return arraylet.Layout(size, regionSize).Spine })
	c.marker = mark.New(v, mark.Config{Bit: heap.Marked, OverflowBit: heap.SpareA, Packets: c.settings.WorkPackets})
	c.barrier = newBarrier(v, c.marker)
	c.startThreads()
	return vm.Traits{
		Policy: "metronome", MemorySpace: "Metronome", SizeClasses: cellSizes(), UnloadThreshold: 1,
		OwnPauses: true, NoCheckpoint: true, NoSampling: true, NoExcessiveCheck: true,
		Describe: c.describe, Check: c.checkReachable, Stop: c.shutDown,
		Allocated: func(*vm.Request) { c.offerQuantum() },
	}, nil
}

func (c *collector) describe(e *hooks.Initialized) {
	s := &c.settings
	e.Beat, e.TimeWindow, e.TargetUtilization = s.Beat.Microseconds(), s.Window.Microseconds(), uint64(s.TargetUtilization)
	e.GCTrigger, e.HeadRoom, e.ArrayletLeafSize = s.Trigger, s.Headroom, regionSize
}

// AllocationFailed asks for up to three collections. The first finishes any cycle under way, the
// second takes a fresh snapshot, and the third also clears soft references.
func (c *collector) AllocationFailed(r *vm.Request) bool {
	for attempt, code := range [...]hooks.GCCode{hooks.GCDefault, hooks.GCDefault, hooks.GCAggressive} {
		c.vm.Explain(exhaustion(attempt+1, c.settings.SynchronousOnExhaustion, r.Size, c.space.free()))
		c.demand(code, hooks.MetronomeOutOfMemory, r.Size)
		if c.Allocate(r) {
			return true
		}
	}
	c.vm.Explain(outOfMemory(r.Size, c.space.free()))
	return false
}

// Collect finishes the cycle under way, or else runs a whole one, in one pause.
func (c *collector) Collect(code hooks.GCCode) { c.demand(code, hooks.MetronomeSystemGC, 0) }

// Usage reports the heap as tenure space.
func (c *collector) Usage() hooks.CommonData {
	return hooks.CommonData{TenureFreeBytes: c.space.free(), TenureTotalBytes: c.space.size}
}

// Areas describes the regions by their use. Those that wait to be swept are Collecting.
func (c *collector) Areas() []vm.Area { return c.space.areas() }

// exhaustion explains the response to an allocation that has failed for the attempt'th time.
func exhaustion(attempt int, synchronous bool, size, free uint64) vm.Decision {
	const problem = "Nothing in the {free} free can hold {size}, "
	outcome, rule := "synchronous", problem+"so the application stops until a cycle has finished."
	switch {
	case !synchronous:
		outcome, rule = "quantum", problem+"and synchronous collection is off, so one ordinary quantum runs at once (try {attempt} of 3)."
	case attempt == 2:
		rule = problem + "even after a cycle, so another runs in one pause, to find what died since that one began."
	case attempt == 3:
		outcome, rule = "aggressive", problem+"even after two cycles, so a last one also clears soft references."
	}
	return vm.Decide("exhaustion", outcome, rule, vm.Bytes("size", size), vm.Bytes("free", free), vm.Count("attempt", attempt))
}

func outOfMemory(size, free uint64) vm.Decision {
	return vm.Decide("exhaustion", "out of memory",
		"Three tries made no room for {size}. There is {free} free, but objects never move, and a free cell serves only its own size class.",
		vm.Bytes("size", size), vm.Bytes("free", free))
}
