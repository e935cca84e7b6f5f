// Package refcount is the textbook reference counter, deferred in the manner of Deutsch and Bobrow
// (1976): only references from the heap are counted.
//
//  1. Each store adds one to the count of the new target, and takes one from that of the old.
//  2. When the heap is full, whatever the roots hold is counted too, for the moment.
//  3. Each object whose count is zero is freed, which lowers the counts of its targets in turn.
//
// It never traces, so a dead cycle keeps itself alive for ever, and so does all that it points at.
// Nothing moves. Reference objects hold their referents strongly, and classes are never unloaded.
package refcount

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// New returns a collector for one run.
func New() vm.Collector { return &collector{} }

// A count lives in the header's age field. What does not fit there goes in collector.overflow.
const headerCount = heap.MaxAge

// wanted is on every object from its birth until a collection finds its count at zero.
const wanted = heap.SpareA

type collector struct {
	vm       *vm.VM
	heap     *heap.Heap
	whole    heap.Range
	free     heap.FreeList
	overflow map[heap.Address]int // the part of a count that is above headerCount

	// During a collection:
	waiting   []heap.Ref // objects just condemned or revived, whose targets' counts are yet to change
	changes   uint64     // counts changed, which is the work done
	condemned uint64     // bytes
}

func (c *collector) Start(v *vm.VM) (vm.Traits, error) {
	c.vm = v
	c.heap = v.Heap
	c.whole = heap.Range{End: v.MaxHeap()}
	c.overflow = map[heap.Address]int{}
	c.free.Minimum = v.TLHSettings().Minimum
	c.free.Insert(c.whole)
	v.SetBarriers(vm.Barriers{Watched: heap.Any, Write: func(_, old, value heap.Ref) {
		v.Work(v.Costs.WriteBarrier)
		c.retain(value)
		c.release(old)
	}})
	return vm.Traits{Policy: name, GCThreads: 1}, nil
}

func (c *collector) retain(o heap.Ref) {
	if o == heap.Null {
		return
	}
	c.changes++
	if count := c.heap.Age(o); count < headerCount {
		c.heap.SetAge(o, count+1)
	} else {
		c.overflow[c.heap.Address(o)]++
	}
}

func (c *collector) release(o heap.Ref) {
	if o == heap.Null {
		return
	}
	c.changes++
	count, address := c.heap.Age(o), c.heap.Address(o)
	if count < headerCount || c.overflow[address] == 0 {
		c.heap.SetAge(o, count-1)
		return
	}
	c.overflow[address]--
	if c.overflow[address] == 0 {
		delete(c.overflow, address)
	}
}

func (c *collector) Allocate(r *vm.Request) bool {
	if r.TLH {
		memory, ok := c.free.AllocateUpTo(r.TLHSize())
		if !ok {
			return false
		}
		return r.Grant(memory, wanted)
	}
	start, ok := c.free.Allocate(r.Size)
	if !ok {
		return false
	}
	return r.Grant(heap.Range{Start: start, End: start + r.Size}, wanted)
}

func (c *collector) AllocationFailed(r *vm.Request) bool {
	return c.vm.AllocationCycle(r, hooks.SubSpaceOld, func() bool {
		c.Collect(hooks.GCDefault)
		return c.Allocate(r)
	})
}

func (c *collector) Collect(code hooks.GCCode) {
	v := c.vm
	v.GlobalCycle(code, func() hooks.MarkStats {
		c.changes = 0
		c.condemned = 0
		trace := v.NewTrace(vm.Trace{Code: code})
		var roots []heap.Ref
		rootCost := trace.Roots(func(o heap.Ref) heap.Ref {
			roots = append(roots, o)
			c.retain(o)
			v.Inspect(o, vm.InspectRoot)
			return o
		})
		for o := range c.heap.Objects(c.whole) {
			c.condemn(o)
		}
		references, _ := trace.Finish(vm.Tracer{Survivor: c.survivor, Keep: c.revive, Drain: c.reviveTargets})
		for _, o := range roots {
			c.release(o)
		}
		kept := c.sweep()
		v.Work(rootCost + v.Costs.MarkObject.Times(c.changes) + v.Costs.SweepHeapMiB.PerMiB(c.whole.Size()))
		v.Explain(vm.Decide("reference counts", "free",
			"Freeing the objects whose count was zero won {won}; {kept} is still counted, dead cycles included.",
			vm.Bytes("won", c.condemned), vm.Bytes("kept", kept.Bytes)).AsLasting())
		v.Repack(nil)
		return hooks.MarkStats{References: references}
	})
}

// condemn gives an object up if its count is zero, and in turn all that only it held.
func (c *collector) condemn(o heap.Ref) {
	c.consider(o)
	for len(c.waiting) > 0 {
		dead := c.nextWaiting()
		for _, target := range c.heap.Slots(dead) {
			c.release(target)
			c.consider(target)
		}
		c.vm.Inspect(dead, vm.InspectCondemned)
	}
}

// consider condemns one object if its count is zero, and leaves its targets for later.
func (c *collector) consider(o heap.Ref) {
	if c.heap.Age(o) == 0 && c.heap.Is(o, wanted) {
		c.heap.Clear(o, wanted)
		c.condemned += c.heap.Size(o)
		c.waiting = append(c.waiting, o)
	}
}

// nextWaiting takes an object off the list.
func (c *collector) nextWaiting() heap.Ref {
	o := c.waiting[len(c.waiting)-1]
	c.waiting = c.waiting[:len(c.waiting)-1]
	return o
}

func (c *collector) survivor(o heap.Ref) heap.Ref {
	if c.heap.Is(o, wanted) {
		return o
	}
	return heap.Null
}

// revive undoes condemn, for an object that has a finalizer to run.
func (c *collector) revive(o heap.Ref) heap.Ref {
	if o != heap.Null && !c.heap.Is(o, wanted) {
		c.heap.Set(o, wanted)
		c.condemned -= c.heap.Size(o)
		c.waiting = append(c.waiting, o)
	}
	return o
}

// reviveTargets revives and counts again all that the revived objects reach. It cannot fail.
func (c *collector) reviveTargets() bool {
	for len(c.waiting) > 0 {
		for _, target := range c.heap.Slots(c.nextWaiting()) {
			c.revive(target)
			c.retain(target)
		}
	}
	return true
}

// sweep turns the condemned objects into free memory, and counts the others.
func (c *collector) sweep() heap.Tally {
	c.free.Clear()
	gap := c.whole.Start
	kept := c.heap.Sweep(c.whole, wanted, 0, func(used heap.Range) {
		c.free.Insert(heap.Range{Start: gap, End: used.Start})
		gap = used.End
	})
	c.free.Insert(heap.Range{Start: gap, End: c.whole.End})
	return kept
}

func (c *collector) Usage() hooks.CommonData {
	return hooks.CommonData{TenureFreeBytes: c.free.Free(), TenureTotalBytes: c.whole.Size()}
}

func (c *collector) Areas() []vm.Area { return []vm.Area{{Range: c.whole, Space: vm.SpaceTenure}} }
