package vm

import (
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

// Shape is the size and slots of a kind of object.
type Shape struct {
	size  uint64
	slots int
	array bool
}

// Object is the shape with that many reference slots and that size in bytes. The size is rounded
// up to a multiple of 8, and to what the 8-byte header, the slots and the 16-byte minimum need.
func Object(slots int, size uint64) Shape {
	if slots < 0 || slots > heap.MaxSlots || size > heap.MaxObjectSize {
		return Shape{} // which New refuses
	}
	least := max(heap.MinObjectSize, heap.HeaderSize+uint64(slots)*heap.SlotSize)
	return Shape{size: max(least, exact.RoundUp(size, heap.Alignment)), slots: slots}
}

// Array is Object for an array, which some collectors split into arraylets when it is large.
func Array(slots int, size uint64) Shape {
	s := Object(slots, size)
	s.array = true
	return s
}

// Size is the bytes that an object of this shape takes.
func (s Shape) Size() uint64 { return s.size }

// New allocates an object. Its first slots get the fields, which may be null; the rest are null.
// It is a safepoint, and the fields are kept alive across it. If the heap is out of memory, the run
// ends and New does not return.
func (t *Thread) New(s Shape, fields ...Ref) Ref {
	// The zero size of an invalid shape wraps round, and so fails the first test.
	buffer, footprint, left := t.tlh, s.size, &t.left
	if s.size-1 >= t.left {
		class := s.size / heap.Alignment
		if s.size-1 >= t.cellLeft || class >= uint64(len(t.cellClass)) {
			return t.newSlow("New", s, fields)
		}
		cache := &t.cells[t.cellClass[class]]
		if buffer, footprint, left = cache.buffer, cache.cell, &t.cellLeft; buffer == nil || buffer.Room() == 0 {
			return t.newSlow("New", s, fields)
		}
	}
	if !buffer.Ready(s.slots) || len(fields) > s.slots || t.strict {
		return t.newSlow("New", s, fields)
	}
	*left -= s.size
	t.fresh++
	h, o := t.heap, buffer.Bump(s.size, s.slots, footprint)
	if len(fields) > 0 && h.Is(o, t.watched) {
		return t.initialise("New", o, fields)
	}
	for i, field := range fields {
		if t.stale(field) {
			return t.initialise("New", o, fields) // refuses it; a call that came back would slow the loop
		}
		h.SetSlot(o, i, field.at)
	}
	return Ref{o, t.epoch}
}

func (t *Thread) initialise(call string, o heap.Ref, fields []Ref) Ref {
	for i, field := range fields {
		t.store(o, i, t.valueOf(call, field))
	}
	if t.strict {
		t.expire()
	}
	return Ref{o, t.epoch}
}

func (t *Thread) newSlow(call string, s Shape, fields []Ref) Ref {
	if s.size-1 < t.cellLeft && len(fields) <= s.slots {
		if o := t.takeCell(s); o != heap.Null {
			t.cellLeft -= s.size
			t.fresh++
			return t.initialise(call, o, fields)
		}
	}
	t.mustRun(call)
	switch {
	case s.size == 0:
		t.misuse(call, "the shape is empty, or beyond the limits of %d slots and %d bytes", heap.MaxSlots, heap.MaxObjectSize)
	case len(fields) > s.slots:
		t.misuse(call, "%d fields for an object with %d slots", len(fields), s.slots)
	case s.size <= t.left:
		// Only the host was short of room. That must not show, so this is no real safepoint.
		t.left -= s.size
		t.fresh++
		return t.initialise(call, t.tlh.New(s.size, s.slots, s.size), fields)
	}
	base := len(t.stack)
	for _, field := range fields {
		t.stack = append(t.stack, t.valueOf(call, field))
	}
	t.safepoint()
	o := t.allocate(s)
	for i, field := range t.stack[base:] {
		t.store(o, i, field)
	}
	t.stack = t.stack[:base]
	o = t.sample(o, s)
	t.vm.allocated.Add(s.size)
	t.charge(1, s.size)
	t.renew()
	return Ref{o, t.epoch}
}

// allocate is upstream's slow path: a new TLH if the object is small, and failing that the object
// alone, with a collection after each failure.
func (t *Thread) allocate(s Shape) heap.Ref {
	v, r := t.vm, &t.request
	*r = Request{Thread: t, Size: s.size, Slots: s.slots, Array: s.array}
	o, cached := t.place(s, r)
	t.stack = append(t.stack, o)
	if o != heap.Null && !r.Granted.Empty() && v.traits.Allocated != nil {
		r.Object = o
		v.traits.Allocated(r)
		t.task.pollsUntil = t.Now() // a thread that pays tax stops for a pause at once
	}
	v.endAllocationFailure(r, o != heap.Null)
	o, t.stack = t.stack[len(t.stack)-1], t.stack[:len(t.stack)-1]
	if o != heap.Null && t.mustFail {
		t.mustFail, v.level, o = false, hooks.ExcessiveFatalConsumed, heap.Null
	}
	if o == heap.Null {
		v.Hooks.OutOfMemory.Fire(hooks.OutOfMemory{MemorySpace: Address(0), MemorySpaceString: v.traits.MemorySpace})
		v.result.OutOfMemory = true
		v.Fail(nil)
	}
	if !cached {
		v.Hooks.NonTLHAllocation.Fire(hooks.NonTLHAllocation{ObjectPtr: v.AddressOf(o)})
	}
	return o
}

// place makes the object, and says whether it came from a cache that the thread already had or
// from a TLH. It is Null if there is no room.
func (t *Thread) place(s Shape, r *Request) (o heap.Ref, cached bool) {
	v := t.vm
	if o := t.takeCell(s); o != heap.Null {
		return o, true
	}
	if s.size > t.tlh.Room() {
		v.applicationWork(v.Costs.AllocateSlow)
		if v.sizeClass == nil {
			t.refresh(r)
		} else if t.cellCache(s) != nil {
			return t.refillCells(s, r), false
		}
	}
	if s.size <= t.tlh.Room() {
		return t.tlh.New(s.size, s.slots, s.size), true
	}
	r.TLH, r.Granted = false, heap.Range{}
	if !v.obtain(r) {
		return heap.Null, false
	}
	footprint := s.size
	if r.Flags&heap.Split != 0 {
		footprint = r.Granted.Size()
	}
	t.direct.Reset(r.Granted)
	t.direct.SetFlags(r.Flags | t.colour)
	t.since.Direct.Add(footprint)
	t.since.LeafBytes += exact.Excess(s.size, footprint)
	return t.direct.New(s.size, s.slots, footprint), false
}

// obtain gets memory from the collector, collecting if need be. Exclusive access, once taken, is
// kept until the allocation ends.
func (v *VM) obtain(r *Request) bool {
	if v.collector.Allocate(r) {
		return true
	}
	if v.traits.OwnPauses || v.exclusive > 0 {
		return v.collector.AllocationFailed(r)
	}
	beaten := v.raceToCollect()
	if beaten {
		if v.collector.Allocate(r) {
			return true
		}
		beaten = v.raceToCollect()
	}
	v.AcquireExclusive()
	v.beaten = beaten
	if beaten && v.collector.Allocate(r) {
		v.Hooks.AcquiredExclusiveToSatisfyAllocation.Fire(hooks.AcquiredExclusiveToSatisfyAllocation{
			BytesRequested: r.Size, SubSpaceTypeFlags: v.traits.NewSpace,
		})
		return true
	}
	return v.collector.AllocationFailed(r)
}

// raceToCollect lets earlier threads run while this one asks for exclusive access, and reports
// whether one of them collected first.
func (v *VM) raceToCollect() bool {
	seen := v.collections
	v.Work(v.Costs.ExclusiveRequest)
	v.reschedule(running, 0)
	return v.collections != seen
}

// AllocationCycle brackets one space's attempt to make room for a failed request with its events,
// and returns what attempt does.
func (v *VM) AllocationCycle(r *Request, space hooks.SubSpace, attempt func() bool) bool {
	v.StartAllocationCycle(r, space)
	ok := attempt()
	v.EndAllocationCycle(space)
	return ok
}

// StartAllocationCycle fires ALLOCATION_FAILURE_CYCLE_START, after ALLOCATION_FAILURE_START if this
// is the request's first. The vm fires ALLOCATION_FAILURE_END.
func (v *VM) StartAllocationCycle(r *Request, space hooks.SubSpace) {
	if !r.failed {
		r.failed = true
		v.Hooks.AllocationFailureStart.Fire(hooks.AllocationFailureStart{RequestedBytes: r.Size, GCStartData: v.StartData(), SubSpaceType: space})
	}
	v.Hooks.AllocationFailureCycleStart.Fire(hooks.AllocationFailureCycleStart{RequestedBytes: r.Size, GCStartData: v.StartData(), SubSpaceType: space})
}

// EndAllocationCycle fires ALLOCATION_FAILURE_CYCLE_END.
func (v *VM) EndAllocationCycle(space hooks.SubSpace) {
	v.Hooks.AllocationFailureCycleEnd.Fire(hooks.AllocationFailureCycleEnd{
		ExclusiveAccessTime: int64(v.response.Time), SubSpaceType: space, GCEndData: v.EndData(),
	})
}

func (v *VM) endAllocationFailure(r *Request, succeeded bool) {
	if r.failed {
		v.Hooks.FailedAllocationCompleted.Fire(hooks.FailedAllocationCompleted{Succeeded: hooks.Flag(succeeded), BytesRequested: r.Size})
		v.Hooks.AllocationFailureEnd.Fire(hooks.AllocationFailureEnd{
			ExclusiveAccessTime: int64(v.response.Time), GCEndData: v.EndData(),
			AllocDescription: hooks.AllocDescription{BytesRequested: r.Size, Succeeded: succeeded, Placement: r.Placement},
		})
	}
	if v.exclusive > 0 {
		v.ReleaseExclusive()
	}
}

// leastSlice is the bytes that a thread may allocate before it lets another run. It sets the usual
// time to a safepoint, about 8 µs; a smaller one costs more host time in switches.
const leastSlice = 8 << 10

// rebudget sets how much the fast path may allocate: what its TLH holds, but not so much that it
// passes the next sample, or runs far ahead of another thread.
func (t *Thread) rebudget() {
	v := t.vm
	now := t.Now()
	budget := uint64(heap.MaxHeapSize)
	if until := min(v.othersAt(), v.settings.StopAt); until != never {
		dearest := max(v.Costs.AllocateObject/heap.MinObjectSize+v.Costs.AllocateByte, 1)
		ahead := min(max(until-now, 0), time.Second)
		budget = max(leastSlice, uint64(Cost(ahead)*Nanosecond/dearest))
	}
	if interval := v.samplingInterval(); interval > 0 {
		budget = min(budget, exact.Excess(interval, t.sampled+1))
	}
	if t.left, t.cellLeft = min(budget, t.tlh.Room()), 0; v.sizeClass != nil {
		t.cellLeft = budget
	}
	t.budget = t.left + t.cellLeft
}

// settle charges for what the fast path has allocated. It may be called at any time.
func (t *Thread) settle() {
	if t.fresh == 0 {
		return
	}
	bytes := t.budget - t.left - t.cellLeft
	t.vm.allocated.Objects += t.fresh
	t.vm.allocated.Bytes += bytes
	t.sampled += bytes
	t.charge(t.fresh, bytes)
	t.fresh, t.budget = 0, t.left+t.cellLeft
}

func (t *Thread) charge(objects, bytes uint64) {
	costs := &t.vm.Costs
	t.vm.applicationWork(costs.AllocateObject.Times(objects) + costs.AllocateByte.Times(bytes))
}

func (v *VM) applicationWork(c Cost) {
	v.current.task.clock.add(c)
	v.applicationCPU.add(c)
}
