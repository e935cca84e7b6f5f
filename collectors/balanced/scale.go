package balanced

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
)

// A scaled run has the real regions, which hold few records. This file keeps their ends from mattering more than
// they do among real objects.

// fit returns the size for a record's copy. It is cut or stretched to fill the end of a region, and later ones make up the
// difference. A region with half a record unused would never count as full.
func (s *survivorSpace) fit(d *destination, weight, size uint64) uint64 {
	const most = heap.LargeObjectSize - heap.Alignment
	least := weight * heap.MinObjectSize
	size = uint64(min(max(int64(size)+s.gc.bytesOwed, int64(least)), most))
	for _, r := range d.regions {
		room := r.free.First().Size()
		switch {
		case room < least:
			continue
		case room < size+least:
			return min(room, most)
		default:
			return size
		}
	}
	return size
}

// neighbourhood is the bytes within which the objects of one structure lie, such as an array and its elements.
const neighbourhood = 32 << 10

// weight is how many cards an entry of the region's list stands for. Neighbours seldom lie in two
// regions, though their records often do.
func (l *cardLists) weight(card cardNumber, r *region) uint64 {
	if l.scale == 1 {
		return 1
	}
	from := l.address(card)
	if distance := exact.Excess(from, r.End) + exact.Excess(r.Start, from); distance < neighbourhood*l.scale {
		return 1
	}
	return l.scale
}

// count is how many cards the region's list stands for.
func (l *cardLists) count(r *region) (cards uint64) {
	if l.scale == 1 {
		return uint64(len(r.cards.entries))
	}
	for _, card := range r.cards.entries {
		cards += l.weight(card, r)
	}
	return cards
}
