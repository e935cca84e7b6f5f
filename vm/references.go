package vm

import (
	"github.com/heapsim/heapsim/heap"
)

// Strength is a kind of reference object.
type Strength uint8

// The strengths of java.lang.ref. A soft referent is kept while memory is plentiful and it is in
// use; a weak one is cleared before its finalizer runs; a phantom one after.
const (
	Soft Strength = iota + 1
	Weak
	Phantom
)

// A reference object's tag holds its strength and, for a soft one, the global marks since its use.
const (
	strengthShift = 6
	softAgeMask   = 1<<strengthShift - 1
)

// The slots of a reference object. The workload may Load and Store the second.
const (
	referentSlot = iota
	attachmentSlot
	referenceSlots
)

const referenceSize = 40

// language is the state of the Java layer.
type language struct {
	references  weakList[bool] // reference objects not yet cleared, and whether each has a queue
	softAge     int            // from which a soft reference acts as a weak one
	unfinalized weakList[Finalizer]
	jobs
	classRegistry
	checks uint64
}

// NewReference allocates a reference object. Slot 1 of it is the workload's to use. If it is
// queued, PollReference returns it some time after it has been cleared. It is a safepoint.
func (t *Thread) NewReference(strength Strength, referent Ref, queued bool) Ref {
	if strength < Soft || strength > Phantom {
		t.misuse("NewReference", "%d is not a strength", strength)
	}
	r := t.newSlow("NewReference", Object(referenceSlots, referenceSize), []Ref{referent})
	t.heap.Set(r.at, heap.Reference)
	t.heap.SetTag(r.at, uint8(strength)<<strengthShift)
	t.vm.references.add(r.at, queued)
	return r
}

// Referent is Reference.get(): null once the reference is cleared, and always for a phantom one.
func (t *Thread) Referent(reference Ref) Ref {
	h, o := t.heap, t.objectOf("Referent", reference)
	if !h.Is(o, heap.Reference) {
		t.misuse("Referent", "the object is not a reference object")
	}
	if t.vm.strength(o) == Phantom {
		return Ref{}
	}
	h.SetTag(o, h.Tag(o)&^softAgeMask)
	return t.ref(t.vm.loadWeak(h.Slot(o, referentSlot)))
}

// PollReference takes the next cleared reference off the queue. It is null if there is none.
func (t *Thread) PollReference() Ref {
	t.mustRun("PollReference")
	v := t.vm
	if len(v.queue) == 0 {
		return Ref{}
	}
	return t.ref(v.takeRoot(&v.queue))
}

func (v *VM) strength(reference heap.Ref) Strength {
	return Strength(v.Heap.Tag(reference) >> strengthShift)
}
