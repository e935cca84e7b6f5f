package workloads

import (
	"errors"
	"fmt"

	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/garcosim"
)

// This file has what each operation of a trace does to the heap.

// maxTraceObject is the largest object that a trace may allocate, in bytes.
const maxTraceObject = 16 * gib

func (r *replayer) allocate(op *garcosim.Op) error {
	t := r.running
	id := op.Object
	if id == 0 || op.Size > maxTraceObject || op.Index > maxSlots || (r.ids.spans(id) && r.ids.gapless()) {
		return refuseAllocation(op)
	}
	r.holdNewestIfRooted()
	if t.unanchored != 0 {
		r.dropTemporaryRoot(t.unanchored)
		t.unanchored = 0
	}
	object := t.New(vm.Object(int(op.Index), op.Size))
	idIsNew := r.objects.Put(t.Thread, id, object)
	if !idIsNew {
		return refuseAllocation(op)
	}
	r.ids.add(id)
	r.newest.id = id
	r.newest.slots = op.Index
	r.newest.object = object
	r.newest.unanchored = true
	return nil
}

func refuseAllocation(op *garcosim.Op) error {
	switch {
	case op.Object == 0:
		return errors.New("O0 is null, and cannot be allocated")
	case op.Size > maxTraceObject:
		return fmt.Errorf("size S%d is larger than the limit of %d bytes", op.Size, uint64(maxTraceObject))
	case op.Index > maxSlots:
		return fmt.Errorf("slot count N%d is more than the limit of %d slots", op.Index, maxSlots)
	}
	return fmt.Errorf("object O%d is allocated a second time", op.Object)
}

// find returns the object with that id, or null for 0.
func (r *replayer) find(id uint64) (vm.Ref, error) {
	if id == r.newest.id {
		return r.newest.object, nil
	}
	object := r.objects.Get(r.running.Thread, id)
	switch {
	case !object.IsNull() || id == 0:
		return object, nil
	case !r.ids.spans(id):
		return object, fmt.Errorf("object O%d is unknown: it was never allocated", id)
	case r.ids.gapless():
		return object, fmt.Errorf("object O%d is dead: it became unreachable and was collected", id)
	}
	return object, fmt.Errorf(
		"object O%d is dead or unknown: it became unreachable and was collected, or was never allocated", id)
}

// anchor is find for an object that is about to be rooted or stored, and so is anchored from now on.
func (r *replayer) anchor(id uint64) (vm.Ref, error) {
	if id == r.newest.id {
		r.newest.unanchored = false
		return r.newest.object, nil
	}
	if len(r.unanchored) > 0 {
		r.dropTemporaryRoot(id)
	}
	return r.find(id)
}

func (r *replayer) addRoot(id uint64) error {
	if id == 0 {
		return errors.New("O0 is null, and cannot be a root")
	}
	r.holdNewestIfRooted()
	object, err := r.anchor(id)
	if err == nil {
		r.running.roots.add(idRoot{id: id, root: r.running.Hold(object)})
		r.roots++
	}
	return err
}

func (r *replayer) removeRoot(id uint64) error {
	t := r.running
	root, wasRoot := t.roots.remove(id)
	if wasRoot {
		t.Drop(root)
		r.roots--
		return nil
	}
	if _, err := r.find(id); err != nil {
		return err
	}
	return fmt.Errorf("object O%d is not a root of thread T%d", id, r.runningID)
}

func (r *replayer) store(op *garcosim.Op) error {
	t := r.running.Thread
	// A generated trace mostly stores the newest object into the one that it rooted before.
	top := r.running.roots.top()
	if top.id == op.Target && op.Index < top.slots && op.Object == r.newest.id {
		r.newest.unanchored = false
		t.Store(t.Get(top.root), int(op.Index), r.newest.object)
		return nil
	}
	if op.Target == 0 {
		return errors.New("P0 is null, and has no slots")
	}
	parent, err := r.find(op.Target)
	if err != nil {
		return err
	}
	value, err := r.anchor(op.Object)
	if err != nil {
		return err
	}
	if slots := t.Slots(parent); op.Index >= uint64(slots) {
		return fmt.Errorf("object O%d has no slot #%d: it was allocated with N%d", op.Target, op.Index, slots)
	}
	t.Store(parent, int(op.Index), value)
	return nil
}

func (r *replayer) storeStatic(op *garcosim.Op) error {
	value, err := r.anchor(op.Object)
	if err != nil {
		return err
	}
	r.holdNewestIfRooted() // roots keep their order of addition
	field := staticField{op.Target, op.Index}
	if root, ok := r.statics[field]; ok {
		r.running.Set(root, value)
	} else {
		r.statics[field] = r.running.Hold(value)
	}
	return nil
}
