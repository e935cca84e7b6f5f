package vm

import (
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

// New allocates an object. Its first slots get the fields, which may be null; the rest are null.
// It is a safepoint, and the fields are kept alive across it. If the heap is out of memory, the run
// ends and New does not return.
func (t *Thread) New(s Shape, fields ...Ref) Ref {
	buffer := t.tlh
	footprint := s.size
	left := &t.left
	// s.size-1 >= n is s.size > n, and is also true of an invalid shape, whose size of 0 wraps round.
	if s.size-1 >= t.left {
		class := s.size / heap.Alignment
		if s.size-1 >= t.cellLeft || class >= uint64(len(t.cellClass)) {
			return t.newSlow("New", s, fields)
		}
		cache := &t.cells[t.cellClass[class]]
		buffer = cache.buffer
		footprint = cache.cell
		left = &t.cellLeft
		if buffer == nil || buffer.Room() == 0 {
			return t.newSlow("New", s, fields)
		}
	}
	if !buffer.Ready(s.slots) || len(fields) > s.slots || t.strict {
		return t.newSlow("New", s, fields)
	}
	*left -= s.size
	t.fresh++
	o := buffer.Bump(s.size, s.slots, footprint)
	if len(fields) == 0 {
		return Ref{o, t.epoch}
	}
	if buffer.Gives(t.watched) {
		return t.initialise("New", o, fields)
	}
	slots := buffer.Bumped(o)
	for i, field := range fields {
		if t.stale(field) {
			// initialise refuses the field. Returning here keeps calls, and their cost, out of the loop.
			return t.initialise("New", o, fields)
		}
		slots[i%len(slots)] = field.at // the remainder spares a check of bounds
	}
	return Ref{o, t.epoch}
}

// initialise stores a new object's fields, with the checks and the write barrier.
func (t *Thread) initialise(call string, o heap.Ref, fields []Ref) Ref {
	for i, field := range fields {
		t.store(o, i, t.valueOf(call, field))
	}
	if t.strict {
		t.expire()
	}
	return Ref{o, t.epoch}
}

// newSlow is New in full, for whatever the fast path declined. Call names the caller in errors.
func (t *Thread) newSlow(call string, s Shape, fields []Ref) Ref {
	if s.size-1 < t.cellLeft && len(fields) <= s.slots {
		o := t.takeCell(s)
		if o != heap.Null {
			t.cellLeft -= s.size
			t.fresh++
			return t.initialise(call, o, fields)
		}
	}
	t.mustRun(call)
	switch {
	case s.size == 0:
		t.misuse(call, "the shape is empty, or beyond the limits of %d slots and %d bytes",
			heap.MaxSlots, heap.MaxObjectSize)
	case len(fields) > s.slots:
		t.misuse(call, "%d fields for an object with %d slots", len(fields), s.slots)
	case s.size <= t.left && !s.tenured:
		// The TLH has room, and at most the host's block was full. Nothing about the host may show
		// in a result, so other threads do not get to run here.
		t.left -= s.size
		t.fresh++
		return t.initialise(call, t.tlh.New(s.size, s.slots, s.size), fields)
	}
	base := len(t.stack)
	for _, field := range fields {
		t.stack = append(t.stack, t.valueOf(call, field))
	}
	if t.Scale() == 1 {
		t.safepoint()
	} else {
		t.scaledSafepoint()
	}
	o := t.allocate(s)
	for i, field := range t.stack[base:] {
		t.store(o, i, field)
	}
	t.stack = t.stack[:base]
	o = t.sample(o, s)
	t.vm.allocation.total.Add(s.size)
	t.charge(1, s.size)
	t.renew()
	return Ref{o, t.epoch}
}

// allocate makes an object, after collecting if need be, and ends the run if there is no room for it.
//
// Upstream: J9AllocateObject.
func (t *Thread) allocate(s Shape) heap.Ref {
	v, r := t.vm, &t.request
	*r = Request{Thread: t, Size: s.size, Slots: s.slots, Array: s.array, Tenured: s.tenured}
	o, cached := t.place(s, r)
	t.stack = append(t.stack, o) // the collector may move it in the calls that follow
	if o != heap.Null && !r.Granted.Empty() && v.traits.Allocated != nil {
		r.Object = o
		v.traits.Allocated(r)
		t.task.pollsUntil = t.Now() // a thread that pays tax stops for a pause at once
	}
	v.endAllocationFailure(r, o != heap.Null)
	top := len(t.stack) - 1
	o = t.stack[top]
	t.stack = t.stack[:top]
	excessive := o != heap.Null && t.mustFail
	if excessive {
		t.mustFail = false
		v.excessive.failedAllocation()
		o = heap.Null
	}
	if o == heap.Null {
		v.Hooks.OutOfMemory.Fire(hooks.OutOfMemory{MemorySpace: Address(0), MemorySpaceString: v.traits.MemorySpace})
		v.run.result.OutOfMemory = true
		v.run.result.Shortage = v.diagnose(r, excessive)
		v.Fail(nil)
	}
	if !cached {
		v.Hooks.NonTLHAllocation.Fire(hooks.NonTLHAllocation{ObjectPtr: v.AddressOf(o)})
	}
	return o
}

// place makes the object: in a new TLH if it is small, and failing that on its own. It is Null if
// there is no room. Cached says that it lies in a TLH, or in a cell that the thread already had.
//
// Upstream: MM_TLHAllocationInterface::allocateObject.
func (t *Thread) place(s Shape, r *Request) (o heap.Ref, cached bool) {
	v := t.vm
	o = t.takeCell(s)
	if o != heap.Null {
		return o, true
	}
	if s.size > t.tlh.Room() || s.tenured {
		v.applicationWork(v.Costs.AllocateSlow)
		cells := v.allocation.usesCells()
		if cells && t.cellCache(s) != nil {
			return t.refillCells(s, r), false
		}
		if !cells && !s.tenured {
			t.refresh(r)
		}
	}
	if s.size <= t.tlh.Room() && !s.tenured {
		return t.tlh.New(s.size, s.slots, s.size), true
	}
	r.TLH = false
	r.Granted = heap.Range{}
	granted := v.obtain(r)
	if !granted {
		return heap.Null, false
	}
	footprint := s.size
	if r.Flags&heap.Split != 0 {
		footprint = r.Granted.Size()
	}
	t.direct.Reset(r.Granted)
	t.direct.SetFlags(r.Flags | t.colour)
	t.unflushed.Direct.Add(footprint)
	t.unflushed.LeafBytes += exact.Excess(s.size, footprint)
	return t.direct.New(s.size, s.slots, footprint), false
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
	if until := v.nextInterruption(); until != never {
		mostPerByte := max(v.Costs.AllocateObject/heap.MinObjectSize+v.Costs.AllocateByte, 1)
		ahead := min(max(until-now, 0), time.Second) // bounded, so that it fits a Cost
		budget = max(t.leastSlice(), uint64(Cost(ahead)*Nanosecond/mostPerByte))
	}
	if interval := v.samplingInterval(); interval > 0 {
		budget = min(budget, exact.Excess(interval, t.sampled+1))
	}
	t.left = min(budget, t.tlh.Room())
	t.cellLeft = 0
	if v.allocation.usesCells() {
		t.cellLeft = budget
	}
	t.budget = t.left + t.cellLeft
}

// settle charges for what the fast paths have done. It may be called at any time.
func (t *Thread) settle() {
	t.settleChecks()
	if t.fresh == 0 {
		return
	}
	bytes := t.budget - t.left - t.cellLeft
	t.vm.allocation.total.Objects += t.fresh
	t.vm.allocation.total.Bytes += bytes
	t.sampled += bytes
	t.charge(t.fresh, bytes)
	t.fresh = 0
	t.budget = t.left + t.cellLeft
}

func (t *Thread) charge(objects, bytes uint64) {
	costs := &t.vm.Costs
	t.vm.applicationWork(costs.AllocateObject.Times(objects) + costs.AllocateByte.Times(bytes))
}
