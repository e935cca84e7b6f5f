package vm

import (
	"time"

	"github.com/heapsim/heapsim/heap"
)

// Ref is a workload's pointer to an object. The collector cannot see it, so it goes stale at the
// thread's next safepoint: any call that allocates, waits or collects. To keep an object across
// one, Push it or Hold it. Using a stale Ref ends the run with an error; Settings.Verify makes that
// certain, where otherwise it happens only if a collection could have run. Refs that are not stale
// can be compared with ==, and the zero Ref is null.
type Ref struct {
	at    heap.Ref
	epoch uint32
}

// IsNull reports whether r points at nothing.
func (r Ref) IsNull() bool { return r.at == heap.Null }

// noEpoch is the epoch of a thread that is not running. No Ref has it.
const noEpoch = 1<<32 - 1

// Thread is a simulated thread. Its methods may be called only by the code that it runs.
type Thread struct {
	// The fast paths read only this first group.
	heap      *heap.Heap
	tlh       *heap.Buffer
	left      uint64        // bytes that may be allocated before the next safepoint
	fresh     uint64        // objects allocated and not yet charged for
	checks    barrierChecks // made and not yet charged for
	epoch     uint32        // a Ref with any other is stale
	loadEpoch uint32        // epoch, or noEpoch while loads need the barrier
	watched   heap.Flags    // stores into objects with these flags leave the fast path
	strict    bool          // every allocation makes Refs stale
	stack     []heap.Ref    // its roots

	vm   *VM
	task *task
	name string
	id   uint64
	allocator
	pinned      []heap.Ref // by JNI critical regions
	pinnedSince uint64     // the collections that had ended when it entered the outermost of them

	daemon   bool // does not keep the run going
	collects bool // belongs to the collector
	permit   bool // an Unpark has come since the last Park
	parked   bool // in waitUntil
	exited   bool
	joiners  []*Thread // those that wait in Join for this one
}

// hidden marks the objects that have a slot which only the vm may touch.
const hidden = heap.Reference | heap.Instance

// Name is the thread's name.
func (t *Thread) Name() string { return t.name }

// ID is the number by which events name the thread. The main thread is 1.
func (t *Thread) ID() uint64 { return t.id }

// Now is the thread's own virtual time since the run began.
func (t *Thread) Now() time.Duration {
	t.settle()
	return t.task.clock.total
}

// renew makes the thread's Refs stale, and takes up whatever a safepoint may have changed.
func (t *Thread) renew() {
	t.expire()
	t.watched = t.vm.barriers.Watched | hidden
	t.rebudget()
}

// expire makes the thread's Refs stale.
func (t *Thread) expire() {
	v := t.vm
	t.epoch = v.threads.nextEpoch()
	t.loadEpoch = t.epoch
	if v.barriers.Read != nil {
		t.loadEpoch = noEpoch
	}
}

// retire sends every call on a thread that is not running to a slow path, which refuses it.
func (t *Thread) retire() {
	t.epoch = noEpoch
	t.loadEpoch = noEpoch
	t.left = 0
	t.cellLeft = 0
	t.budget = 0
}

func (t *Thread) ref(o heap.Ref) Ref {
	epoch := t.epoch
	if o == heap.Null {
		epoch = 0 // written so, it compiles to no branch
	}
	return Ref{o, epoch}
}

// Load reads a reference slot.
func (t *Thread) Load(object Ref, slot int) Ref {
	t.checks.loads++
	if object.epoch == t.loadEpoch {
		if value, ok := t.heap.PlainSlot(object.at, slot, hidden); ok {
			return t.ref(value)
		}
	}
	return t.loadSlow(object, slot)
}

//go:noinline
func (t *Thread) loadSlow(object Ref, slot int) Ref {
	return t.ref(t.load(t.slotOf("Load", object, slot), slot))
}

func (t *Thread) load(o heap.Ref, slot int) heap.Ref {
	value := t.heap.Slot(o, slot)
	if read := t.vm.barriers.Read; read != nil && value != heap.Null {
		value = read(value)
		t.heap.SetSlot(o, slot, value)
	}
	return value
}

// Store writes a reference slot.
func (t *Thread) Store(object Ref, slot int, value Ref) {
	h := t.heap
	t.checks.stores++
	if object.epoch != t.epoch || t.stale(value) ||
		uint(slot) >= uint(h.NumSlots(object.at)) || h.Is(object.at, t.watched) {
		t.store(t.slotOf("Store", object, slot), slot, t.valueOf("Store", value))
		return
	}
	h.SetSlot(object.at, slot, value.at)
}

func (t *Thread) store(o heap.Ref, slot int, value heap.Ref) {
	old := t.heap.Slot(o, slot)
	t.heap.SetSlot(o, slot, value)
	if b := &t.vm.barriers; t.heap.Is(o, b.Watched) {
		b.Write(o, old, value)
	}
}

// Slots is how many reference slots the object has.
func (t *Thread) Slots(object Ref) int {
	o := t.objectOf("Slots", object)
	if t.heap.Is(o, heap.Instance) {
		return t.heap.NumSlots(o) - 1
	}
	return t.heap.NumSlots(o)
}

// Size is the object's size in bytes.
func (t *Thread) Size(object Ref) uint64 { return t.heap.Size(t.objectOf("Size", object)) }

// Push puts an object, or null, on the thread's stack, where it is a root.
func (t *Thread) Push(r Ref) {
	if t.stale(r) {
		panic(callError{t, "Push"})
	}
	t.stack = append(t.stack, r.at)
}

// Pop takes the top of the stack.
func (t *Thread) Pop() Ref {
	top := len(t.stack) - 1
	if top < 0 || t.epoch == noEpoch {
		panic(callError{t, "Pop"})
	}
	o := t.stack[top]
	t.stack = t.stack[:top]
	return t.ref(o)
}

// Peek reads the stack without changing it. The top is at depth 0.
func (t *Thread) Peek(depth int) Ref {
	if uint(depth) >= uint(len(t.stack)) || t.epoch == noEpoch {
		panic(callError{t, "Peek"})
	}
	return t.ref(t.stack[len(t.stack)-1-depth])
}

func (t *Thread) stale(r Ref) bool { return r.epoch != t.epoch && r.at != heap.Null }
