// Package semispace is the textbook copying collector (Fenichel and Yochelson 1969, with Cheney's
// scan of 1970). It uses only the public API, and is the one that the tutorial builds.
//
//  1. The program allocates in one half of the heap, by bumping a pointer.
//  2. When that half is full, the objects that the roots hold are copied to the other.
//  3. The copies are scanned in order, which copies what they point at: breadth first.
//  4. When the scan catches up, everything alive has moved, and the first half is free.
//
// Its cost follows the live objects and ignores the dead. The price is half the heap.
package semispace

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// New returns a collector for one run.
func New() vm.Collector { return &collector{} }

type collector struct {
	vm       *vm.VM
	from, to heap.Range   // the half in use, and the empty half
	top      heap.Address // where the free part of from begins

	// During a collection:
	copies  *heap.Buffer
	waiting []heap.Ref // copies not yet scanned
	copied  heap.Tally
}

func (c *collector) Start(v *vm.VM) (vm.Traits, error) {
	half := v.MaxHeap() / 2
	half -= half % heap.Alignment
	c.vm = v
	c.copies = v.Heap.NewBuffer()
	c.from = heap.Range{Start: 0, End: half}
	c.to = heap.Range{Start: half, End: 2 * half}
	return vm.Traits{Policy: name, GCThreads: 1}, nil
}

func (c *collector) Allocate(r *vm.Request) bool {
	size, free := r.Size, c.from.End-c.top
	if size > free {
		return false
	}
	if r.TLH {
		size = max(size, min(r.TLHSize(), free))
	}
	c.top += size
	return r.Grant(heap.Range{Start: c.top - size, End: c.top}, 0)
}

func (c *collector) AllocationFailed(r *vm.Request) bool {
	return c.vm.AllocationCycle(r, hooks.SubSpaceOld, func() bool {
		c.Collect(hooks.GCDefault)
		if c.Allocate(r) {
			return true
		}
		c.Collect(hooks.GCAggressive) // the last resort also clears soft references
		return c.Allocate(r)
	})
}

func (c *collector) Collect(code hooks.GCCode) {
	v, h := c.vm, c.vm.Heap
	v.GlobalCycle(code, func() hooks.MarkStats {
		c.copies.Reset(c.to)
		c.copied = heap.Tally{}
		trace := v.NewTrace(vm.Trace{Code: code, Global: true})
		drain := func() bool {
			c.scan(trace)
			return true
		}

		rootCost := trace.Roots(c.evacuate)
		drain()
		references, _ := trace.Finish(vm.Tracer{Survivor: c.survivor, Keep: c.evacuate, Drain: drain})
		v.Work(rootCost + v.Costs.ScavengeObject.Times(c.copied.Objects) + v.Costs.ScavengeByte.Times(c.copied.Bytes))

		h.Free(c.from)
		c.from, c.to = c.to, c.from
		c.top = c.copies.Top()
		v.Explain(vm.Decide("flip", "swap the halves", "{live} was alive and was copied to the other half, which has {free} left.",
			vm.Bytes("live", c.copied.Bytes), vm.Bytes("free", c.from.End-c.top)).AsLasting())
		return hooks.MarkStats{
			ObjectsMarked: c.copied.Objects, ObjectsScanned: c.copied.Objects, BytesScanned: c.copied.Bytes,
			References: references,
		}
	})
}

// survivor is where an object is now, or Null if it has not been copied.
func (c *collector) survivor(o heap.Ref) heap.Ref {
	h := c.vm.Heap
	o = h.Resolve(o)
	if c.to.Contains(h.Address(o)) {
		return o
	}
	return heap.Null
}

// evacuate copies an object unless that has been done, and returns the copy. The other half is as
// large as this one, so there is always room.
func (c *collector) evacuate(o heap.Ref) heap.Ref {
	if copied := c.survivor(o); copied != heap.Null {
		return copied
	}
	c.copied.Add(c.vm.Heap.Size(o))
	o = c.copies.Copy(o)
	c.waiting = append(c.waiting, o)
	return o
}

// scan points the slots of each waiting copy at copies.
func (c *collector) scan(trace *vm.Trace) {
	h := c.vm.Heap
	for ; len(c.waiting) > 0; c.waiting = c.waiting[1:] {
		o := c.waiting[0]
		for slot := trace.FirstSlot(o); slot < h.NumSlots(o); slot++ {
			if target := h.Slot(o, slot); target != heap.Null {
				h.SetSlot(o, slot, c.evacuate(target))
			}
		}
		h.Scanned(o)
	}
}

func (c *collector) Usage() hooks.CommonData {
	return hooks.CommonData{TenureFreeBytes: c.from.End - c.top, TenureTotalBytes: c.from.Size()}
}

func (c *collector) Areas() []vm.Area {
	from, to := vm.Area{Range: c.from, Space: vm.SpaceAllocate}, vm.Area{Range: c.to, Space: vm.SpaceSurvivor}
	if c.to.Start < c.from.Start {
		return []vm.Area{to, from}
	}
	return []vm.Area{from, to}
}
