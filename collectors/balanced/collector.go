package balanced

import (
	"errors"

	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// The mark bits. A partial collection may run while a global mark phase is open, so each has its
// own, and each sweep clears its bit again. An object also gets heap.Old as it leaves eden.
const (
	globalMarkBit  = heap.Marked
	partialMarkBit = heap.MarkedNext
)

// collector joins the policy's parts. A part reaches the others through its field gc.
type collector struct {
	settings Settings
	vm       *vm.VM
	heap     *heap.Heap
	hooks    *hooks.Hooks
	// gcThread fires the collections' events, and marks between pauses.
	gcThread *vm.Thread

	// The heap, and the references between its regions.
	regions regionTable
	arrays  largeArrays
	cards   cardTable
	lists   cardLists

	// The measurements, and the heuristics that plan from them.
	history      history
	survival     survivalRates
	taxation     taxation
	kickoff      kickoff
	selector     selector
	defragmenter defragmenter
	eden         edenSizer
	sizer        heapSizer

	// The parts that do the work.
	allocator  allocator
	globalMark globalMark
	concurrent concurrentMarker
	reclaimer  reclaimer
	events     reporter

	// inPlaceMarker has the work packets of the partial collections.
	inPlaceMarker *mark.Marker
	// spareStack is the copy-forward's stack, kept between collections to save host memory.
	spareStack []greyObject
	// bytesOwed is how much has been cut from the copies of a scaled run, and not yet added to later ones.
	bytesOwed int64
}

// New returns the collector for one run.
func New(settings Settings) vm.Collector { return &collector{settings: settings} }

// Start commits the initial heap, sets the first budget, and starts the main GC thread.
func (c *collector) Start(v *vm.VM) (vm.Traits, error) {
	if err := c.settings.check(v.MaxHeap()); err != nil {
		return vm.Traits{}, err
	}
	c.settings.resolve()
	c.assemble(v)
	if c.cards.table.Shift() > c.regions.shift {
		return vm.Traits{}, errors.New("balanced: the regions are too small for this scale: lower it, or raise -Xgc:regionSize")
	}
	c.regions.commit(c.regions.count(c.settings.InitialHeap))
	c.heap.SetSpineSize(func(size uint64) uint64 { return c.arrays.layoutOf(size).spineBytes })
	c.taxation.start()
	c.kickoff.setHeadroom(c.regions.bytes(c.regions.committed - c.eden.regions))

	if !v.Broken(vm.CardBarrier) {
		v.SetBarriers(vm.Barriers{Watched: heap.Old | globalMarkBit, Write: c.cards.writeBarrier})
	}
	v.CountHostMemory(c.hostBytes)
	c.gcThread = v.StartDaemon("Dedicated GC Main", c.concurrent.run)
	return vm.Traits{
		Policy: name, NoCheckpoint: true, PartialsAgeSoftReferences: true, ChecksStores: true, Cards: &c.cards.table,
		ArrayDataAddress: true,
		Describe:         c.describe, Allocated: c.arrays.finishBuilding, ExplainShortage: c.explainShortage,
		FullGrown: func() bool { return c.regions.committed >= c.sizer.regionLimit() },
		Check:     c.checkMarked, Stop: func() { c.concurrent.stop(hooks.TerminationExternal) },
	}, nil
}

// hostBytes is the host memory of the regions and their card lists.
func (c *collector) hostBytes() uint64 {
	// This is under a region's real size. The vm adds room for a table to grow by copying, and regions are never copied.
	const regionBytes = 64
	listed := (c.lists.totalBuffers - c.lists.freeBuffers) * entriesPerBuffer / c.heap.Scale()
	return uint64(len(c.regions.all))*regionBytes + listed*cardEntrySize
}

// assemble makes the parts.
func (c *collector) assemble(v *vm.VM) {
	s := &c.settings
	c.vm = v
	c.heap = v.Heap
	c.hooks = v.Hooks

	c.regions = newRegionTable(s.RegionSize, v.MaxHeap())
	c.arrays = largeArrays{gc: c}
	c.cards = cardTable{gc: c, heap: v.Heap}
	c.cards.table.ScaleTo(v.Heap)
	c.lists = newCardLists(s, &c.regions, c.cards.table.Shift(), v.Heap.Scale(), v.Explain)

	c.history = newHistory(s)
	c.survival = newSurvivalRates(s.MaxAge)
	c.taxation = taxation{gc: c}
	c.kickoff = kickoff{gc: c}
	c.selector = selector{gc: c, random: exact.NewRand(0)}
	c.defragmenter = defragmenter{gc: c}
	c.eden = edenSizer{gc: c, ideal: c.regions.count(s.Eden.Initial), pauseSlope: float64(defaultPauseSlope)}
	c.sizer = heapSizer{gc: c}

	c.allocator = allocator{gc: c}
	c.globalMark.init(c)
	c.inPlaceMarker = c.newMarker(mark.Config{Bit: partialMarkBit})
	c.concurrent = concurrentMarker{gc: c}
	c.reclaimer = reclaimer{gc: c}
	c.events = reporter{gc: c}
}

func (c *collector) describe(e *hooks.Initialized) {
	e.MaxHeapSize = c.regions.maxBytes()
	e.RegionSize = c.regions.size
	e.RegionCount = uint64(c.regions.maxCount)
	e.ArrayletLeafSize = c.regions.size
	if c.settings.OffHeapArrays {
		e.VirtualLargeObjectHeapSize = c.arrays.offHeapCapacity()
	}
}

// Allocate grants a request if that needs no collection.
func (c *collector) Allocate(r *vm.Request) bool { return c.allocator.allocate(r) }

// AllocationFailed collects until it can grant the request, or gives up.
func (c *collector) AllocationFailed(r *vm.Request) bool { return c.allocator.allocateByCollecting(r) }

// Collect runs a global collection that no allocation waits for.
func (c *collector) Collect(code hooks.GCCode) {
	collectGlobally(c, code, nil)
	c.sizer.pauseShare.Forget(c.vm.Now())
}

// Usage reports the whole heap as tenure space. Only what the program can allocate in counts as free.
func (c *collector) Usage() hooks.CommonData {
	return hooks.CommonData{TenureFreeBytes: c.allocator.freeBytes(), TenureTotalBytes: c.regions.committedBytes()}
}

// Areas describes each committed region.
func (c *collector) Areas() []vm.Area {
	areas := make([]vm.Area, 0, c.regions.committed)
	for _, r := range c.regions.all {
		if r.use != uncommitted {
			space := r.space(c.settings.NurseryAge)
			areas = append(areas, vm.Area{Range: r.Range, Space: space, Age: r.age, Collecting: r.inCollectionSet()})
		}
	}
	return areas
}

func (c *collector) regionOf(o heap.Ref) *region { return c.regions.at(c.heap.Address(o)) }

var errUnmarked = errors.New("the global mark phase did not mark it, so the next sweep frees it")

// checkMarked reports a reachable object that the next sweep is going to free.
func (c *collector) checkMarked(o heap.Ref) error {
	if c.regionOf(o).unswept && !c.heap.Is(o, globalMarkBit) {
		return errUnmarked
	}
	return nil
}

// takeRegion makes a free region ready for objects of that age. It is nil if none is free.
func (c *collector) takeRegion(age int) *region {
	r, wasIdle := c.regions.take(objects, age)
	if wasIdle {
		c.hooks.RebuildFreeList.Fire(hooks.RebuildFreeList{RangeBase: vm.Address(r.Start), RangeTop: vm.Address(r.End)})
	}
	return r
}

// recycle frees a region, with any objects that are left in it.
func (c *collector) recycle(r *region) {
	c.heap.Free(r.Range)
	c.cards.table.Clear(r.Range)
	c.lists.reset(r)
	c.regions.recycle(r)
}

// notePinned finds the regions that JNI critical regions hold in place.
func (c *collector) notePinned() {
	for r := range c.regions.withObjects() {
		r.pinned = false
	}
	for _, o := range c.vm.Pinned() {
		c.regionOf(o).pinned = true
	}
}

// repack wins back the host memory between objects that were swept in place. It takes no virtual time.
func (c *collector) repack() {
	if c.barrierBroken() {
		return // it would rename a reference to a lost object before verification sees it
	}
	c.vm.Repack(c.rename)
}

// rename updates the references that the collector itself holds. An object renamed to Null is dead.
func (c *collector) rename(renamed vm.Visitor) {
	c.arrays.rename(renamed)
	c.globalMark.rename(renamed)
}
