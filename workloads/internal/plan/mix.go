package plan

import "github.com/heapsim/heapsim/internal/exact"

// mix draws the items of a phase by their weights, in a time that does not grow with their number.
// The method is the guide table of Chen and Asau, 1974.
type mix struct {
	items []Item
	upTo  []float64 // for each item, the sum of the weights up to and with its own
	// guide cuts the range of a draw into even parts, and has the first item that each can lead to.
	guide []int
	deck  *deck // nil unless the run is scaled
}

func newMix(items []Item) mix {
	m := mix{items: items}
	sum := 0.0
	for _, it := range items {
		sum += it.Weight
		m.upTo = append(m.upTo, sum)
	}
	first := 0
	for part := range items {
		first = m.search(first, float64(part)/float64(len(items)))
		m.guide = append(m.guide, first)
	}
	return m
}

// search finds the item that lies at a share of all the weight, looking no earlier than first.
func (m *mix) search(first int, share float64) int {
	last := len(m.items) - 1
	point := float64(share * m.upTo[last])
	for first < last && point > m.upTo[first] {
		first++
	}
	return first
}

func (m *mix) draw(r *exact.Rand) *Item {
	var share float64
	if m.deck == nil {
		share = r.Float()
	} else {
		share = m.deck.float(r)
	}
	part := min(int(share*float64(len(m.guide))), len(m.guide)-1)
	return &m.items[m.search(m.guide[part], share)]
}
