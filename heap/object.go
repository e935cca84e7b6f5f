package heap

import "unsafe"

// Ref names an object by the host index of its record. It changes when the object is copied or
// the heap is repacked.
type Ref uint32

// Null is the reference to no object.
const Null Ref = 0

// Flags are the bits of an object's header.
type Flags uint32

// Header bits. The heap itself acts only on Forwarded and Split.
const (
	// Any is set on every object, so a barrier mask of Any catches every store.
	Any Flags = 1 << iota
	// Marked is the mark bit.
	Marked
	// MarkedNext is a second mark bit, for a mark that runs while the first is in use.
	MarkedNext
	// Old objects are left alone by a collection of young objects only.
	Old
	// Remembered objects are in a remembered set.
	Remembered
	// Forwarded objects have been copied; see [Heap.Forwardee].
	Forwarded
	// Split objects keep most of their bytes in arraylet leaves; see [Heap.Footprint].
	Split
	// Reference objects hold a soft, weak or phantom referent in slot 0.
	Reference
	// Instance objects hold their class in their last slot.
	Instance
	// SpareA to SpareD mean whatever a collector wants.
	SpareA
	SpareB
	SpareC
	SpareD
)

// Inflated objects have a monitor. The bit lies between the language layer's byte and the address.
const Inflated Flags = 1 << (tagShift + 8)

// MaxAge is the greatest age that a header can hold.
const MaxAge = 31

// The rest of the flag word: an age, a byte for the language layer, and the address's high bits.
const (
	ageShift     = 13
	tagShift     = 18
	addressShift = 27
	ageMask      = MaxAge << ageShift
	tagMask      = 0xff << tagShift
	addressMask  = 0x1f << addressShift
)

// The words of a record. The slots follow.
const (
	flagWord    = iota
	slotsWord   // how many slots
	sizeWord    // size / Alignment; once forwarded, the Ref of the copy
	addressWord // low bits of address / Alignment
	headerWords
)

// Is reports whether the object has any of the flags.
func (h *Heap) Is(r Ref, f Flags) bool { return Flags(h.words[r])&f != 0 }

// Set turns flags on.
func (h *Heap) Set(r Ref, f Flags) { h.words[r] |= uint32(f) }

// Clear turns flags off.
func (h *Heap) Clear(r Ref, f Flags) { h.words[r] &^= uint32(f) }

// Mark sets a mark bit, and reports whether it was clear before.
func (h *Heap) Mark(r Ref, bit Flags) bool {
	if h.Is(r, bit) {
		return false
	}
	h.Set(r, bit)
	if h.watch != nil {
		h.report(StepMarked, r)
	}
	return true
}

// Scanned tells the watcher, if any, that a tracer has visited all of the object's slots.
func (h *Heap) Scanned(r Ref) {
	if h.watch != nil {
		h.report(StepScanned, r)
	}
}

// Age is the object's age, which its collector keeps.
func (h *Heap) Age(r Ref) int { return int(h.words[r] & ageMask >> ageShift) }

// SetAge sets an age of at most MaxAge.
func (h *Heap) SetAge(r Ref, age int) { h.words[r] = h.words[r]&^ageMask | uint32(age)<<ageShift }

// Tag is a header byte that belongs to the language layer, or gives a plain object its Weight.
func (h *Heap) Tag(r Ref) uint8 { return uint8(h.words[r] >> tagShift) }

// SetTag sets the language layer's byte.
func (h *Heap) SetTag(r Ref, tag uint8) { h.words[r] = h.words[r]&^tagMask | uint32(tag)<<tagShift }

// Address is where the object starts in the simulated heap.
func (h *Heap) Address(r Ref) Address {
	return (uint64(h.words[r]>>addressShift)<<32 | uint64(h.words[r+addressWord])) * Alignment
}

func (h *Heap) setAddress(r Ref, a Address) {
	h.words[r] = h.words[r]&^addressMask | addressBits(a)
	h.words[r+addressWord] = uint32(a / Alignment)
}

func addressBits(a Address) uint32 { return uint32(a/Alignment>>32) << addressShift }

// Size is the object's whole size in bytes. Ask a forwarded object's copy instead.
func (h *Heap) Size(r Ref) uint64 { return uint64(h.words[r+sizeWord]) * Alignment }

// Footprint is the bytes that the object takes at its address: its Size, or its spine's if Split.
func (h *Heap) Footprint(r Ref) uint64 {
	if h.Is(r, Split|Forwarded) {
		return h.unusualFootprint(r)
	}
	return uint64(h.words[r+sizeWord]) * Alignment
}

func (h *Heap) unusualFootprint(r Ref) uint64 {
	if h.Is(r, Forwarded) {
		return h.Footprint(h.Forwardee(r))
	}
	return h.spineSize(h.Size(r))
}

// SetSpineSize gives the rule for the footprint of a Split object of a given size.
func (h *Heap) SetSpineSize(rule func(size uint64) uint64) { h.spineSize = rule }

// NumSlots is how many reference slots the object has.
func (h *Heap) NumSlots(r Ref) int { return int(h.words[r+slotsWord]) }

// Slot reads reference slot i, which must be below NumSlots.
func (h *Heap) Slot(r Ref, i int) Ref { return Ref(h.words[int(r)+headerWords+i]) }

// PlainSlot is Slot with its checks, for the fast path of a load. It fails if the object has no
// such slot, or has any of the flags.
func (h *Heap) PlainSlot(r Ref, i int, unless Flags) (to Ref, ok bool) {
	words, at := h.words, uint(r)
	if uint(i) >= uint(words[at+slotsWord]) || Flags(words[at])&unless != 0 {
		return Null, false
	}
	return Ref(words[at+headerWords+uint(i)]), true
}

// SetSlot writes reference slot i, which must be below NumSlots, with no barrier.
func (h *Heap) SetSlot(r Ref, i int, to Ref) { h.words[int(r)+headerWords+i] = uint32(to) }

// Slots is a view of the object's slots. Creating or copying any object ends the view, since host
// memory may move, so a copying collector uses Slot and SetSlot.
func (h *Heap) Slots(r Ref) []Ref {
	words := h.words[r+headerWords : h.after(r)]
	return unsafe.Slice((*Ref)(unsafe.SliceData(words)), len(words))
}

// after is the host index just past r's record.
func (h *Heap) after(r Ref) Ref { return r + headerWords + Ref(h.words[r+slotsWord]) }

// Forwardee is the copy of a Forwarded object.
func (h *Heap) Forwardee(r Ref) Ref { return Ref(h.words[r+sizeWord]) }

// Resolve is the copy of r if it has one, and otherwise r. Null stays Null.
func (h *Heap) Resolve(r Ref) Ref {
	if h.Is(r, Forwarded) {
		return h.Forwardee(r)
	}
	return r
}

// Unforward undoes the copying of r, which is whole again as it was before. The copy now forwards
// to r, so that Resolve leads references back. It returns that abandoned copy.
func (h *Heap) Unforward(r Ref) Ref {
	abandoned := h.Forwardee(r)
	h.words[r+sizeWord] = h.words[abandoned+sizeWord]
	h.Clear(r, Forwarded)
	h.forward(abandoned, r)
	return abandoned
}

func (h *Heap) forward(from, to Ref) {
	h.words[from] |= uint32(Forwarded)
	h.words[from+sizeWord] = uint32(to)
	if h.watch != nil {
		h.watch(Step{Kind: StepMoved, Address: h.Address(from), To: h.Address(to)})
	}
}
