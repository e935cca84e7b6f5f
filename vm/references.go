package vm

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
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

// referenceShape is that of a reference object: its slots, the collector's link, a state and an age.
func (l Layout) referenceShape() Shape { return l.Object(referenceSlots, l.SlotSize+8) }

// referenceRegistry lists the reference objects, and decides how long soft referents are kept.
type referenceRegistry struct {
	uncleared  weakList[bool] // with whether each has a queue
	softAge    int            // the age from which a soft reference acts as a weak one
	maxSoftAge int
}

// adaptSoftAge keeps soft referents for less long the fuller the old space is.
//
// Upstream: MM_GlobalCollectorDelegate::postCollect.
func (r *referenceRegistry) adaptSoftAge(free, total uint64) {
	if total > 0 {
		r.softAge = int(uint64(r.maxSoftAge) * free / total)
	}
}

// keepsReferent reports whether a collection under that code is to treat a reference as strong.
//
// Upstream: MM_MarkingDelegate::getReferenceStatus.
func (r *referenceRegistry) keepsReferent(h *heap.Heap, reference heap.Ref, code hooks.GCCode) bool {
	return strengthOf(h, reference) == Soft && softAgeOf(h, reference) < r.softAge && !code.ClearsSoft()
}

// age counts one more global mark against a soft reference.
//
// Upstream: MM_MarkingDelegate::processReferenceList.
func (r *referenceRegistry) age(h *heap.Heap, soft heap.Ref) {
	if softAgeOf(h, soft) < r.maxSoftAge {
		h.SetTag(soft, h.Tag(soft)+1)
	}
}

func strengthOf(h *heap.Heap, reference heap.Ref) Strength {
	return Strength(h.Tag(reference) >> strengthShift)
}

func softAgeOf(h *heap.Heap, reference heap.Ref) int { return int(h.Tag(reference) & softAgeMask) }

// NewReference allocates a reference object. Slot 1 of it is the workload's to use. If it is
// queued, PollReference returns it some time after it has been cleared. It is a safepoint.
func (t *Thread) NewReference(strength Strength, referent Ref, queued bool) Ref {
	if strength < Soft || strength > Phantom {
		t.misuse("NewReference", "%d is not a strength", strength)
	}
	r := t.newSlow("NewReference", t.vm.layout.referenceShape(), []Ref{referent})
	t.heap.Set(r.at, heap.Reference)
	t.heap.SetTag(r.at, uint8(strength)<<strengthShift)
	t.vm.language.references.uncleared.add(r.at, queued)
	return r
}

// Referent is Reference.get(): null once the reference is cleared, and always for a phantom one.
func (t *Thread) Referent(reference Ref) Ref {
	h, o := t.heap, t.objectOf("Referent", reference)
	if !h.Is(o, heap.Reference) {
		t.misuse("Referent", "the object is not a reference object")
	}
	if strengthOf(h, o) == Phantom {
		return Ref{}
	}
	h.SetTag(o, h.Tag(o)&^softAgeMask)
	return t.ref(t.vm.loadWeak(h.Slot(o, referentSlot)))
}

// PollReference takes the next cleared reference off the queue. It is null if there is none.
func (t *Thread) PollReference() Ref {
	t.mustRun("PollReference")
	queue := &t.vm.language.finalization.queue
	if len(*queue) == 0 {
		return Ref{}
	}
	return t.ref(t.vm.takeRoot(queue))
}
