package global

import (
	"math"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
)

// A concurrent mark leaves alone the cards that lie wholly in a TLH, where a thread may still be
// filling objects in. So none of their objects has been scanned when the TLH is retired, and they can
// be made clean without a scan.

func (ct *cards) tlhInstalled(tlh heap.Range) { ct.setInTLH(ct.wholeCards(tlh), true) }

// tlhCleared follows the retiring of a TLH.
//
// Upstream: MM_ConcurrentCardTable::processTLHMarkBits.
func (ct *cards) tlhCleared(tlh heap.Range) {
	whole := ct.wholeCards(tlh)
	ct.setInTLH(whole, false)
	if !ct.holdOverflow && !whole.Empty() {
		ct.Clear(whole)
	}
}

// wholeCards is the addresses of the cards that lie wholly in r.
func (ct *cards) wholeCards(r heap.Range) heap.Range {
	size := uint64(1) << ct.Shift()
	return heap.Range{Start: exact.RoundUp(r.Start, size), End: exact.RoundDown(r.End, size)}
}

func (ct *cards) isInTLH(a heap.Address) bool { return ct.inTLH.contains(a >> ct.Shift()) }

func (ct *cards) setInTLH(whole heap.Range, member bool) {
	ct.inTLH.set(whole.Start>>ct.Shift(), whole.End>>ct.Shift(), member)
}

const cardsPerWord = 64

// cardSet has a bit for each card.
type cardSet []uint64

// set adds or removes the cards numbered from first up to end, a word at a time.
func (s *cardSet) set(first, end uint64, member bool) {
	if missing := int(end/cardsPerWord) + 1 - len(*s); missing > 0 {
		*s = append(*s, make([]uint64, missing)...)
	}
	words := *s
	for card := first; card < end; card += cardsPerWord - card%cardsPerWord {
		count := min(end-card, cardsPerWord)
		mask := uint64(math.MaxUint64) >> (cardsPerWord - count) << (card % cardsPerWord)
		if member {
			words[card/cardsPerWord] |= mask
		} else {
			words[card/cardsPerWord] &^= mask
		}
	}
}

func (s cardSet) contains(card uint64) bool {
	word := card / cardsPerWord
	return word < uint64(len(s)) && s[word]>>(card%cardsPerWord)&1 != 0
}
