package balanced

import (
	"errors"
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// The header bits. A partial collection may run while a global mark phase is open, so each has its
// own mark, and each sweep takes its mark off again. An object becomes heap.Old as it leaves eden.
const (
	globalMark  = heap.Marked
	partialMark = heap.MarkedNext
)

type collector struct {
	settings Settings
	vm       *vm.VM
	heap     *heap.Heap
	hooks    *hooks.Hooks
	// gcThread speaks for the collections, and marks between pauses.
	gcThread *vm.Thread

	regions regionTable
	eden    *region // the one being allocated in, or nil
	arrays  largeArrays
	cards   heap.CardTable
	lists   cardLists

	tax        taxation
	history    history
	survival   survival
	edenSize   edenSize
	heapSizing heapSizing
	phase      markPhase

	cycles     uint64        // of all three kinds
	systemTime time.Duration // spent resizing in this increment
	chance     *exact.Rand   // for Settings.InPlacePercent
	scratch    scratch
}

// New returns the collector for one run.
func New(settings Settings) vm.Collector { return &collector{settings: settings} }

func (c *collector) Start(v *vm.VM) (vm.Traits, error) {
	s := &c.settings
	if err := s.check(v.MaxHeap()); err != nil {
		return vm.Traits{}, err
	}
	s.resolve()
	c.vm, c.heap, c.hooks, c.chance = v, v.Heap, v.Hooks, exact.NewRand(0)
	c.regions = newRegionTable(s.RegionSize, v.MaxHeap())
	c.regions.commit(c.regions.count(s.InitialHeap))
	c.lists = newCardLists(s, &c.regions, v.Explain)
	c.survival = newSurvival(s.MaxAge)
	c.history = newHistory(s)
	c.phase.marker = c.newMarker()
	c.heap.SetSpineSize(func(size uint64) uint64 { return c.layoutOf(size).spine })

	c.edenSize.ideal = c.regions.count(s.Eden.Initial)
	c.restartTaxation()
	c.tax.set(max(c.tax.threshold, c.regions.bytes(leastFirstBudget)))
	c.history.setHeadroom(s, c.regions.bytes(c.regions.most-c.edenSize.regions))

	if !v.Broken(vm.CardBarrier) {
		v.SetBarriers(vm.Barriers{Watched: heap.Old | globalMark, Write: c.dirtyCard})
	}
	c.gcThread = v.StartDaemon("GC Main", c.markConcurrently)
	return vm.Traits{
		Policy: "balanced", NoCheckpoint: true, PartialsAgeSoftReferences: true, Cards: &c.cards,
		Describe: c.describe, Allocated: c.arrays.adopt, Collected: c.releaseIdlePages, Check: c.checkMarked,
		Stop: func() { c.stopConcurrentMark(hooks.TerminationExternal) },
	}, nil
}

func (c *collector) describe(e *hooks.Initialized) {
	e.MaxHeapSize = c.regions.bytes(c.regions.most)
	e.RegionSize, e.RegionCount, e.ArrayletLeafSize = c.regions.size, uint64(c.regions.most), c.regions.size
}

func (c *collector) heapSize() uint64 { return c.regions.bytes(c.regions.committed) }

func (c *collector) Usage() hooks.CommonData {
	return hooks.CommonData{TenureFreeBytes: c.regions.freeBytes(), TenureTotalBytes: c.heapSize()}
}

func (c *collector) Areas() []vm.Area {
	areas := make([]vm.Area, 0, c.regions.committed)
	for _, r := range c.regions.all {
		area := vm.Area{Range: r.Range, Space: "old", Age: r.age, Collecting: r.fate != spared}
		switch {
		case r.use == uncommitted:
			continue
		case r.use == arrayData:
			area.Space = "arraylet"
		case r.use != objects:
			area.Space = "free"
		case r.isEden() && r.projected == 0:
			area.Space = "eden"
		case r.age <= c.settings.NurseryAge:
			area.Space = "survivor"
		}
		areas = append(areas, area)
	}
	return areas
}

func (c *collector) regionOf(o heap.Ref) *region { return c.regions.at(c.heap.Address(o)) }

var errUnmarked = errors.New("the global mark phase did not mark it, so the next sweep frees it")

func (c *collector) checkMarked(o heap.Ref) error {
	if c.regionOf(o).unswept && !c.heap.Is(o, globalMark) {
		return errUnmarked
	}
	return nil
}

// takeRegion makes a free region one for objects of that age. It is nil if there is none.
func (c *collector) takeRegion(age int) *region {
	r, reused := c.regions.take(objects, age)
	if reused {
		c.hooks.RebuildFreeList.Fire(hooks.RebuildFreeList{RangeBase: vm.Address(r.Start), RangeTop: vm.Address(r.End)})
	}
	return r
}

// recycle frees a region, with any objects that are left in it.
func (c *collector) recycle(r *region) {
	c.heap.Free(r.Range)
	c.cards.Clear(r.Range)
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

// repack wins back the host memory that survivors pin where they were swept in place.
func (c *collector) repack() {
	if c.barrierBroken() {
		return // it would rename a reference to a lost object before verification sees it
	}
	c.vm.Repack(func(renamed vm.Visitor) {
		c.arrays.rename(renamed)
		c.phase.rename(renamed)
	})
}

func (c *collector) barrierBroken() bool {
	return c.vm.Broken(vm.CardBarrier) || c.vm.Broken(vm.CardListBarrier)
}

// dropDanglingSlots lets a run with a broken barrier go on until it loses an object that matters.
// Verification has passed, so only dead objects point at freed ones, but cards would lead to them.
func (c *collector) dropDanglingSlots() {
	if !c.barrierBroken() {
		return
	}
	unfreed, err := c.heap.Census()
	if err != nil {
		c.vm.Fail(err)
	}
	for o := range c.heap.Objects(heap.Everything()) {
		for i, to := range c.heap.Slots(o) {
			if !unfreed.Has(to) {
				c.heap.SetSlot(o, i, heap.Null)
			}
		}
	}
}
