package heap

import "unsafe"

// Buffer places objects one after another in a stretch of the heap, as a TLH or a copy cache does.
// Make one with [Heap.NewBuffer] and give it stretch after stretch with Reset.
type Buffer struct {
	heap     *Heap
	top, end Address
	flags    Flags
	host     cursor
	// hostLimit is host.end while the buffer is listed in heap.open, and 0 otherwise.
	hostLimit Ref
	// The records from runFirst on, which start at runStart, are not yet in the index.
	runFirst Ref
	runStart Address
}

// NewBuffer returns a buffer with no room.
func (h *Heap) NewBuffer() *Buffer { return &Buffer{heap: h} }

// Reset points the buffer at r, and returns the unused part of the stretch that it had before.
func (b *Buffer) Reset(r Range) Range {
	b.publish()
	rest := b.Rest()
	b.top, b.end = r.Start, r.End
	b.runStart = r.Start
	return rest
}

// Close is Reset to nothing, for a buffer that will be idle for long or for ever. It gives back
// the host memory that the buffer holds.
func (b *Buffer) Close() Range {
	rest := b.Reset(Range{})
	b.heap.letGo(&b.host)
	b.hostLimit = 0
	b.runFirst = 0
	return rest
}

// SetFlags sets the flags that New gives to objects.
func (b *Buffer) SetFlags(f Flags) { b.flags = f }

// Top is the address of the next object.
func (b *Buffer) Top() Address { return b.top }

// Room is the bytes left.
func (b *Buffer) Room() uint64 { return b.end - b.top }

// Rest is the unused part.
func (b *Buffer) Rest() Range { return Range{b.top, b.end} }

// New creates an object with null slots. It takes footprint bytes, for which there must be Room.
func (b *Buffer) New(size uint64, slots int, footprint uint64) Ref {
	r := b.reserve(Ref(headerWords+slots), footprint)
	b.heap.initialise(r, b.flags, b.top-footprint, size, slots)
	return r
}

// Ready reports whether Bump may make an object with that many slots.
func (b *Buffer) Ready(slots int) bool {
	return slots <= bumpSlots && uint64(b.host.next)+headerWords+bumpSlots <= uint64(b.hostLimit)
}

// bumpSlots is the slots that Bump clears, whether or not the object has so many.
const bumpSlots = 4

// Bump is New for the allocation fast path, small enough to be inlined. The caller has checked
// Ready and Room.
func (b *Buffer) Bump(size uint64, slots int, footprint uint64) Ref {
	r := b.host.next
	*(*[headerWords + bumpSlots]uint32)(b.heap.record(r)) = [headerWords + bumpSlots]uint32{
		uint32(b.flags|Any) | uint32(b.top/Alignment>>32)<<addressShift,
		uint32(slots), uint32(size / Alignment), uint32(b.top / Alignment),
	}
	b.host.next += Ref(headerWords + slots)
	b.top += footprint
	return r
}

// Gives reports whether New and Bump give objects any of the flags.
func (b *Buffer) Gives(f Flags) bool { return (b.flags|Any)&f != 0 }

// Bumped is a view of the slots of the object that Bump has just made, and perhaps of unused words after them.
func (b *Buffer) Bumped(r Ref) *[bumpSlots]Ref {
	return (*[bumpSlots]Ref)(unsafe.Add(b.heap.record(r), headerWords*wordBytes))
}

// record is where a record lies, with no check of bounds. Ready has made that check.
func (h *Heap) record(r Ref) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(h.words)), uintptr(r)*wordBytes)
}

// shortRecord is the most words that a loop copies faster than the call that copy makes.
const shortRecord = 8

// Copy moves an object into the buffer, which must have Room for its Footprint. The copy has the
// original's flags, age and slots, and the original becomes Forwarded.
func (b *Buffer) Copy(original Ref) Ref {
	h := b.heap
	words, address := h.after(original)-original, b.top
	r := b.reserve(words, h.Footprint(original))
	from, to := h.words[original:original+words], h.words[r:r+words]
	if words <= shortRecord {
		for i, word := range from { //nolint:staticcheck // see shortRecord
			to[i] = word
		}
	} else {
		copy(to, from)
	}
	h.setAddress(r, address)
	h.forward(original, r)
	return r
}

func (h *Heap) initialise(r Ref, flags Flags, a Address, size uint64, slots int) {
	h.words[r+flagWord] = uint32(flags | Any)
	h.words[r+slotsWord] = uint32(slots)
	h.words[r+sizeWord] = uint32(size / Alignment)
	h.setAddress(r, a)
	clear(h.Slots(r))
}

// reserve takes host words for one record, and footprint bytes of the stretch.
func (b *Buffer) reserve(words Ref, footprint uint64) Ref {
	if footprint > b.Room() {
		panic("heap: the buffer has no room for the object")
	}
	if uint64(b.host.next)+uint64(words) > uint64(b.hostLimit) {
		if words > blockWords {
			return b.reserveBlocks(words, footprint)
		}
		b.prepare(words)
	}
	r := b.host.next
	b.host.next += words
	b.top += footprint
	return r
}

// prepare gives the buffer host room for a record of that many words, and lists it as open.
func (b *Buffer) prepare(words Ref) {
	if b.host.end-b.host.next < words {
		b.publish()
		b.heap.advance(&b.host)
		b.runFirst = b.host.next
	}
	if b.hostLimit == 0 {
		if len(b.heap.open) >= maxOpen {
			b.heap.publish()
		}
		b.heap.open = append(b.heap.open, b)
	}
	b.hostLimit = b.host.end
}

// maxOpen bounds the list of open buffers in a run that never walks the heap.
const maxOpen = 1 << 14

// reserveBlocks is reserve for a record that is larger than a block.
func (b *Buffer) reserveBlocks(words Ref, footprint uint64) Ref {
	b.publish()
	r := b.heap.take(int((words+blockWords-1)/blockWords), blockWords)
	b.heap.add(r, r+words, Range{b.top, b.top + footprint})
	b.top += footprint
	b.runStart = b.top
	return r
}

// publish puts the buffer's newest records in the index.
func (b *Buffer) publish() {
	if b.runFirst == b.host.next {
		return
	}
	b.heap.used[b.runFirst/blockWords] += uint16(b.host.next - b.runFirst)
	b.heap.addAcrossRegions(b.runFirst, b.host.next, Range{b.runStart, b.top})
	b.runFirst = b.host.next
	b.runStart = b.top
}

// publish brings the index up to date with every buffer.
func (h *Heap) publish() {
	for _, b := range h.open {
		b.publish()
		b.hostLimit = 0
	}
	clear(h.open)
	h.open = h.open[:0]
}
