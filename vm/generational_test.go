package vm_test

import (
	"cmp"
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// generational is a collector as a user would write one, from the public API alone. Each generation is
// a pair of semispaces. A young cycle copies new objects to survivor space, and those that have
// survived before to tenure. A global cycle copies everything alive to tenure's other half.
type generational struct {
	vm              *vm.VM
	heap            *heap.Heap
	nursery, tenure generation
	remembered      []heap.Ref // old objects that may point at young ones

	// During a collection:
	trace   *vm.Trace
	waiting []heap.Ref // copies not yet scanned
	stats   hooks.ScavengeStats
}

// generation is the free end of one half, which is in use, and a spare half.
type generation struct {
	inUse, spare heap.Range
	free         *heap.Buffer
}

func newGeneration(h *heap.Heap, start heap.Address, half uint64) generation {
	g := generation{
		inUse: heap.Range{Start: start, End: start + half},
		spare: heap.Range{Start: start + half, End: start + 2*half},
		free:  h.NewBuffer(),
	}
	g.free.Reset(g.inUse)
	return g
}

// flip swaps the halves. The objects to be collected are then in the spare one.
func (g *generation) flip() {
	g.inUse, g.spare = g.spare, g.inUse
	g.free.Reset(g.inUse)
}

func (g *generation) take(size uint64) heap.Range {
	rest := g.free.Rest()
	g.free.Reset(heap.Range{Start: rest.Start + size, End: rest.End})
	return heap.Range{Start: rest.Start, End: rest.Start + size}
}

func (c *generational) Start(v *vm.VM) (vm.Traits, error) {
	c.vm = v
	c.heap = v.Heap
	youngHalf := v.MaxHeap() / 16
	c.nursery = newGeneration(v.Heap, 0, youngHalf)
	c.tenure = newGeneration(v.Heap, 2*youngHalf, v.MaxHeap()/2-youngHalf)
	if !v.Broken(vm.RememberedSetBarrier) {
		v.SetBarriers(vm.Barriers{Watched: heap.Old, Write: func(parent, _, value heap.Ref) {
			v.Work(v.Costs.WriteBarrier)
			c.remember(parent, value)
		}})
	}
	return vm.Traits{Policy: "generational", NewSpace: hooks.SubSpaceNew, GCThreads: 1}, nil
}

// remember lists parent, once, if it is old and value is young.
func (c *generational) remember(parent, value heap.Ref) {
	h := c.heap
	if h.Is(parent, heap.Old) && value != heap.Null && !h.Is(value, heap.Old) && !h.Is(parent, heap.Remembered) {
		h.Set(parent, heap.Remembered)
		c.remembered = append(c.remembered, parent)
	}
}

// takeRemembered empties the remembered set, and returns what it held.
func (c *generational) takeRemembered() []heap.Ref {
	taken := c.remembered
	c.remembered = nil
	for _, o := range taken {
		c.heap.Clear(o, heap.Remembered)
	}
	return taken
}

// tenureCanTake reports whether tenure has that room, and then enough for a global cycle's young objects.
func (c *generational) tenureCanTake(size uint64) bool {
	return c.tenure.free.Room() >= size+c.nursery.inUse.Size()
}

func (c *generational) Allocate(r *vm.Request) bool {
	if !r.TLH && r.Size > c.nursery.inUse.Size()/4 {
		if !c.tenureCanTake(r.Size) {
			return false
		}
		return r.Grant(c.tenure.take(r.Size), heap.Old)
	}
	size, room := r.Size, c.nursery.free.Room()
	if size > room || !c.tenureCanTake(0) {
		return false
	}
	if r.TLH {
		size = max(size, min(r.TLHSize(), room))
	}
	return r.Grant(c.nursery.take(size), 0)
}

func (c *generational) AllocationFailed(r *vm.Request) bool {
	granted := c.vm.AllocationCycle(r, hooks.SubSpaceNew, func() bool {
		c.vm.YoungCycle(c.collectYoung)
		return c.Allocate(r)
	})
	if granted {
		return true
	}
	return c.vm.AllocationCycle(r, hooks.SubSpaceOld, func() bool {
		c.Collect(hooks.GCAggressive)
		return c.Allocate(r)
	})
}

func (c *generational) collectYoung() hooks.ScavengeStats {
	if !c.tenureCanTake(c.nursery.inUse.Size()) {
		return hooks.ScavengeStats{Backout: true}
	}
	c.nursery.flip()
	c.waiting = c.takeRemembered()
	c.copyLive(vm.Trace{Code: hooks.GCDefault, Young: true})
	c.heap.Free(c.nursery.spare)
	return c.stats
}

func (c *generational) Collect(code hooks.GCCode) {
	c.vm.GlobalCycle(code, func() hooks.MarkStats {
		c.nursery.flip()
		c.tenure.flip()
		c.takeRemembered() // no young object will be left
		c.copyLive(vm.Trace{Code: code, Global: true})
		c.heap.Free(c.nursery.spare)
		c.heap.Free(c.tenure.spare)
		live := c.stats.Tenured
		return hooks.MarkStats{ObjectsMarked: live.Objects, BytesScanned: live.Bytes, References: c.stats.References}
	})
}

// copyLive copies out of the spare halves whatever the roots and the waiting objects reach.
func (c *generational) copyLive(kind vm.Trace) {
	c.trace = c.vm.NewTrace(kind)
	c.stats = hooks.ScavengeStats{TenureAge: 1}
	cost := c.trace.Roots(c.evacuate)
	c.drain()
	references, _ := c.trace.Finish(vm.Tracer{Survivor: c.survivor, Keep: c.evacuate, Drain: c.drain})
	c.stats.References = references
	c.vm.Work(cost + c.vm.Costs.ScavengeObject.Times(c.stats.Flipped.Objects+c.stats.Tenured.Objects))
}

func (c *generational) survivor(o heap.Ref) heap.Ref {
	o = c.heap.Resolve(o)
	if a := c.heap.Address(o); c.nursery.spare.Contains(a) || c.tenure.spare.Contains(a) {
		return heap.Null
	}
	return o
}

func (c *generational) evacuate(o heap.Ref) heap.Ref {
	if now := c.survivor(o); now != heap.Null {
		return now
	}
	counts := &c.stats.Flipped
	if c.trace.Young && c.heap.Age(o) == 0 {
		o = c.nursery.free.Copy(o)
		c.heap.SetAge(o, 1)
	} else {
		counts = &c.stats.Tenured
		o = c.tenure.free.Copy(o)
		c.heap.Set(o, heap.Old)
	}
	counts.Objects++
	counts.Bytes += c.heap.Size(o)
	c.waiting = append(c.waiting, o)
	return o
}

func (c *generational) drain() bool {
	for len(c.waiting) > 0 {
		o := c.waiting[0]
		c.waiting = c.waiting[1:]
		for slot := c.trace.FirstSlot(o); slot < c.heap.NumSlots(o); slot++ {
			if target := c.heap.Slot(o, slot); target != heap.Null {
				target = c.evacuate(target)
				c.heap.SetSlot(o, slot, target)
				c.remember(o, target)
			}
		}
	}
	return true
}

func (c *generational) Usage() hooks.CommonData {
	return hooks.CommonData{
		NurseryFreeBytes: c.nursery.free.Room(), NurseryTotalBytes: 2 * c.nursery.inUse.Size(),
		TenureFreeBytes: c.tenure.free.Room(), TenureTotalBytes: c.tenure.inUse.Size(),
		RememberedSetCount: uint64(len(c.remembered)),
	}
}

func (c *generational) Areas() []vm.Area {
	areas := []vm.Area{
		{Range: c.nursery.inUse, Space: vm.SpaceAllocate}, {Range: c.nursery.spare, Space: vm.SpaceSurvivor},
		{Range: c.tenure.inUse, Space: vm.SpaceTenure}, {Range: c.tenure.spare, Space: vm.SpaceFree},
	}
	slices.SortFunc(areas, func(a, b vm.Area) int { return cmp.Compare(a.Start, b.Start) })
	return areas
}
