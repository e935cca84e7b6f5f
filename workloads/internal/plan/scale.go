package plan

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
)

// largestAtFullScale is the bytes of the largest item that a run simulates only one in Scale of.
// Larger items are few anyway, and would make the heap lumpy.
const largestAtFullScale = 8 << 10

// copies is how many items one simulated item stands for. It is less than the scale where the item
// would be very large, or an object would pass for a large one. The Java layer is not scaled.
func (it *Item) copies(scale uint64) uint64 {
	if it.Type != Plain {
		return 1
	}
	// Slots that are not compressed, or alignment, can make an object larger than was asked.
	const mostAlignment = 16
	object := max(it.MaxSize, uint64(it.Slots+1)*fullWord) + mostAlignment
	copies := scale
	for copies > 1 && (copies*object >= heap.LargeObjectSize || copies*object*uint64(it.Cluster) > scale*largestAtFullScale) {
		copies /= 2
	}
	return copies
}

// atScale returns the group with items that each stand for several, and are drawn that much less often.
func (g Group) atScale(scale uint64) *Group {
	g.Phases = slices.Clone(g.Phases)
	for i := range g.Phases {
		items := slices.Clone(g.Phases[i].Objects)
		for j := range items {
			it := &items[j]
			it.extraCopies = it.copies(scale) - 1
			if it.extraCopies > 0 {
				it.lifetimes = new(deck)
			}
			it.Weight /= float64(it.standsFor())
		}
		g.Phases[i].Objects = items
	}
	return &g
}

func (it *Item) standsFor() uint64 { return 1 + it.extraCopies }

// newTables makes a table for each number that an item can stand for, since its cell stands for as many.
func newTables(scale, tick uint64, allCells *uint64) []table {
	tables := make([]table, bits.Len64(scale))
	for copies := scale; copies > 0; copies /= 2 {
		tables[tableFor(copies)] = table{tick: tick, copies: copies, allCells: allCells}
	}
	return tables
}

func tableFor(copies uint64) int { return bits.Len64(copies) - 1 }

func (g *Group) tablesInUse() (tables []int) {
	for _, phase := range g.Phases {
		for _, it := range phase.Objects {
			if table := tableFor(it.standsFor()); !slices.Contains(tables, table) {
				tables = append(tables, table)
			}
		}
	}
	return tables
}

// deckSize is large enough that neighbouring draws seem independent.
const deckSize = 1024

// deck deals the numbers below deckSize in random order, again and again. Drawing by it gives each kind of
// item and each lifetime its share as evenly as the many real items would.
// Chance alone would tip the collectors' thresholds.
type deck struct {
	cards []uint16
	left  int
}

// float is a number between 0 and 1, in the part of that range that the next card names.
func (d *deck) float(r *exact.Rand) float64 {
	for len(d.cards) < deckSize {
		d.cards = append(d.cards, uint16(len(d.cards)))
	}
	d.left = cmp.Or(d.left, deckSize) - 1
	drawn := r.IntN(d.left + 1)
	d.cards[drawn], d.cards[d.left] = d.cards[d.left], d.cards[drawn]
	return (float64(d.cards[d.left]) + r.Float()) / deckSize
}
