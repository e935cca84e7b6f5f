package workloads

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/garcosim"
	"github.com/heapsim/heapsim/workloads/internal/plan"
)

// maxTraceObject is the largest object that a trace may allocate, in bytes.
const maxTraceObject = 16 * gib

// none is above every thread and line.
const none = 1<<64 - 1

// replayer applies a trace's operations to the heap, in the trace's order.
type replayer struct {
	main    *vm.Thread
	names   map[uint32]string
	gcLines []uint64 // those still to come
	line    uint64

	running *traceThread
	// runningID and nextGCLine repeat what running and gcLines say, for the test on every line.
	runningID, nextGCLine uint64

	threads map[uint32]*traceThread
	statics map[staticField]vm.Root
	objects *vm.Directory
	ids     idRange

	// newest is the object allocated since the last safepoint, if any. Nearly every
	// line names it, and it is mostly let go again before a collection can see it.
	// So it is looked up, and given a real root, only when that is needed.
	newest struct {
		id, slots uint64
		object    vm.Ref
		rooted    bool // by the running thread, which has no vm.Root for it yet
		loose     bool // neither rooted nor stored so far
	}
	// loose holds the newest objects of threads that were interrupted before they rooted or stored them.
	loose map[uint64]vm.Root
}

type staticField struct{ class, field uint64 }

type traceThread struct {
	*vm.Thread
	roots rootMultiset
	loose uint64 // the id that it last put in replayer.loose, or 0
}

// idRange is what is remembered of the ids allocated, in constant memory.
type idRange struct{ least, most, count uint64 }

func (r *idRange) add(id uint64) {
	r.least, r.most = min(r.least, id), max(r.most, id)
	r.count++
}

func (r *idRange) spans(id uint64) bool { return r.least <= id && id <= r.most }

func (r *idRange) gapless() bool { return r.most-r.least+1 == r.count }

func newReplayer(t *vm.Thread, source *traceSource) *replayer {
	return &replayer{
		main: t, names: source.threadNames, gcLines: source.gcLines,
		threads: map[uint32]*traceThread{}, statics: map[staticField]vm.Root{}, loose: map[uint64]vm.Root{},
		objects: t.NewDirectory(), ids: idRange{least: none}, runningID: none,
	}
}

func (r *replayer) apply(ops []garcosim.Op) error {
	allocations := r.ids.count
	for i := range ops {
		op := &ops[i]
		r.line = op.Line
		if uint64(op.Thread) != r.runningID || op.Line >= r.nextGCLine {
			if err := r.prepareFor(op); err != nil {
				return err
			}
		}
		var err error
		switch kind, newest := op.Kind, &r.newest; {
		case kind == garcosim.AddRoot && op.Object == newest.id && newest.loose:
			newest.rooted, newest.loose = true, false
		case kind == garcosim.RemoveRoot && op.Object == newest.id && newest.rooted:
			newest.rooted = false
		case kind == garcosim.Allocate:
			err = r.allocate(op)
		case kind == garcosim.Store:
			err = r.store(op)
		case kind == garcosim.RemoveRoot:
			err = r.removeRoot(op.Object)
		case kind == garcosim.AddRoot:
			err = r.addRoot(op.Object)
		case kind == garcosim.StoreStatic:
			err = r.storeStatic(op)
		default:
			_, err = r.find(op.Object)
		}
		if err != nil {
			return err
		}
	}
	if allocations == r.ids.count {
		r.beforeSafepoint().Yield() // or else such a trace could not be cancelled
	}
	return nil
}

// prepareFor changes to the operation's thread, and makes the collections that are due before it.
func (r *replayer) prepareFor(op *garcosim.Op) error {
	if uint64(op.Thread) != r.runningID {
		if err := r.switchTo(op.Thread); err != nil {
			return err
		}
	}
	r.collectBefore(op.Line)
	return nil
}

// beforeSafepoint makes the newest object safe from a collection, and returns the running thread.
func (r *replayer) beforeSafepoint() *vm.Thread {
	t := r.running
	if t == nil {
		return r.main
	}
	r.settleRoot()
	if r.newest.loose {
		r.loose[r.newest.id], t.loose = t.Hold(r.newest.object), r.newest.id
	}
	r.newest.id, r.newest.object, r.newest.loose = 0, vm.Ref{}, false
	return t.Thread
}

func (r *replayer) settleRoot() {
	if r.newest.rooted {
		r.holdNewest()
	}
}

func (r *replayer) holdNewest() {
	r.running.roots.add(idRoot{r.newest.id, r.running.Hold(r.newest.object), r.newest.slots})
	r.newest.rooted = false
}

func (r *replayer) letGo(id uint64) {
	if root, ok := r.loose[id]; ok {
		r.running.Drop(root)
		delete(r.loose, id)
	}
}

func (r *replayer) switchTo(id uint32) error {
	from, to := r.beforeSafepoint(), r.threads[id]
	if to == nil {
		if len(r.threads) == plan.MaxThreads {
			return fmt.Errorf("the trace has more threads than the limit of %d", plan.MaxThreads)
		}
		to = &traceThread{Thread: r.main}
		if len(r.threads) > 0 {
			to.Thread = from.Follower(fmt.Sprintf("thread-%d", id))
		}
		if name, ok := r.names[id]; ok {
			to.SetName(name)
		}
		r.threads[id] = to
	}
	if r.running, r.runningID = to, uint64(id); from != to.Thread {
		from.HandOver(to.Thread)
	}
	return nil
}

func (r *replayer) collectBefore(line uint64) {
	for ; len(r.gcLines) > 0 && r.gcLines[0] <= line; r.gcLines = r.gcLines[1:] {
		r.beforeSafepoint().SystemGC()
	}
	if r.nextGCLine = none; len(r.gcLines) > 0 {
		r.nextGCLine = r.gcLines[0]
	}
}

func (r *replayer) finish(lines uint64) {
	r.line = lines
	r.collectBefore(lines)
	t := r.beforeSafepoint()
	for _, id := range slices.Sorted(maps.Keys(r.loose)) {
		r.letGo(id)
	}
	r.collectBefore(lines + 1)
	if t != r.main {
		t.HandOver(r.main)
	}
}

func (r *replayer) allocate(op *garcosim.Op) error {
	t, id := r.running, op.Object
	if id == 0 || op.Size > maxTraceObject || op.Index > maxSlots || r.ids.spans(id) && r.ids.gapless() {
		return refuseAllocation(op)
	}
	r.settleRoot()
	if t.loose != 0 {
		r.letGo(t.loose)
		t.loose = 0
	}
	object := t.New(vm.Object(int(op.Index), op.Size))
	if !r.objects.Put(t.Thread, id, object) {
		return refuseAllocation(op)
	}
	r.ids.add(id)
	r.newest.id, r.newest.slots, r.newest.object, r.newest.loose = id, op.Index, object, true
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
	return object, fmt.Errorf("object O%d is dead or unknown: it became unreachable and was collected, or was never allocated", id)
}

// anchor is find for an object that is about to be rooted or stored.
func (r *replayer) anchor(id uint64) (vm.Ref, error) {
	if id == r.newest.id {
		r.newest.loose = false
		return r.newest.object, nil
	}
	if len(r.loose) > 0 {
		r.letGo(id)
	}
	return r.find(id)
}

func (r *replayer) addRoot(id uint64) error {
	if id == 0 {
		return errors.New("O0 is null, and cannot be a root")
	}
	r.settleRoot()
	object, err := r.anchor(id)
	if err == nil {
		r.running.roots.add(idRoot{id: id, root: r.running.Hold(object)})
	}
	return err
}

func (r *replayer) removeRoot(id uint64) error {
	t := r.running
	if root, ok := t.roots.remove(id); ok {
		t.Drop(root)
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
	if top := r.running.roots.top(); top.id == op.Target && op.Index < top.slots && op.Object == r.newest.id {
		r.newest.loose = false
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
	r.settleRoot() // roots keep their order of addition
	field := staticField{op.Target, op.Index}
	if root, ok := r.statics[field]; ok {
		r.running.Set(root, value)
	} else {
		r.statics[field] = r.running.Hold(value)
	}
	return nil
}
