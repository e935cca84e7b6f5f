package heap

import "math/bits"

// In a scaled heap one record can stand for several objects that live and die together. That number
// is its weight, and its Size is theirs together.

// MaxScale is the most objects that one record can stand for.
const MaxScale = 1024

// A tag from firstWeightTag on gives a weight: the scale, halved once for each step above that tag.
// The language layer has no use for these tags.
const firstWeightTag = 16

// SetScale sets the greatest weight, from 1 to MaxScale. Call it before the first object is made.
func (h *Heap) SetScale(scale uint64) {
	h.scale = scale
	for halvings := range bits.Len64(scale) {
		h.weightAboveOne[firstWeightTag+halvings] = uint16(scale>>halvings - 1)
	}
}

// Scale is the greatest weight, which is 1 unless the heap is scaled.
func (h *Heap) Scale() uint64 { return h.scale }

// Weight is how many objects the record stands for.
func (h *Heap) Weight(r Ref) uint64 { return 1 + uint64(h.weightAboveOne[h.Tag(r)]) }

// IsWeight reports whether a record can have that weight: the scale halved some times, rounding down.
func (h *Heap) IsWeight(weight uint64) bool {
	return weight > 0 && weight <= h.scale && weight == h.scale>>(bits.Len64(h.scale)-bits.Len64(weight))
}

// SetWeight gives a plain object a weight for which IsWeight holds.
func (h *Heap) SetWeight(r Ref, weight uint64) {
	h.SetTag(r, uint8(firstWeightTag+bits.Len64(h.scale)-bits.Len64(weight)))
}

// Resize changes the size of a record that is about to be copied, and is not Split. The caller makes up
// the difference in other records.
func (h *Heap) Resize(r Ref, size uint64) { h.words[r+sizeWord] = uint32(size / Alignment) }

// ScaleShift is the power of two that is nearest to the scale. What holds a few objects, such as a
// card, grows by that many doublings, so that it holds as many records in a scaled heap.
func (h *Heap) ScaleShift() int { return bits.Len64(h.scale*h.scale) / 2 }
