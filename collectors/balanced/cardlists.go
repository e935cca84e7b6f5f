package balanced

import (
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// Lists take entries of cardEntrySize bytes from a shared pool, a buffer at a time.
const (
	cardEntrySize = 4
	bufferEntries = 32
)

// cardNumber names a card by its place in the heap.
type cardNumber uint32

func (n cardNumber) address() heap.Address { return heap.Address(n) * heap.CardSize }

// listState says whether a list takes entries, and if not, why.
type listState uint8

const (
	listing listState = iota
	overflowed
	stable
)

// cardList is the cards of other regions that point into one region. Only the collector adds to it.
type cardList struct {
	entries []cardNumber
	state   listState
	// rebuilding says that the list is complete only once the global mark phase is.
	rebuilding bool
}

func (l *cardList) accurate() bool { return l.state == listing && !l.rebuilding }

func (l *cardList) buffers() uint64 { return uint64(len(l.entries)+bufferEntries-1) / bufferEntries }

// cardLists is the remembered set: every region's list, and their pool.
type cardLists struct {
	regions     *regionTable
	explain     func(vm.Decision)
	total, free uint64 // buffers
	longest     uint64 // entries
}

func newCardLists(s *Settings, regions *regionTable, explain func(vm.Decision)) cardLists {
	// No list can use more than this, and it keeps the pool's size in range.
	const mostCards = heap.MaxHeapSize / heap.CardSize
	buffers := uint64(regions.most) * (min(s.CardsPerRegion, mostCards) / bufferEntries)
	return cardLists{regions: regions, explain: explain, total: buffers, free: buffers, longest: s.MaxCardsPerList}
}

// remember lists a reference between two addresses, if they are in different regions.
func (l *cardLists) remember(from, to heap.Address) {
	if from^to >= l.regions.size {
		l.add(l.regions.at(to), cardNumber(from/heap.CardSize))
	}
}

// add leaves out a card only if it is the list's last, so a list may hold one twice.
func (l *cardLists) add(r *region, card cardNumber) {
	n := len(r.cards.entries)
	if r.cards.state != listing || n > 0 && r.cards.entries[n-1] == card {
		return
	}
	if n%bufferEntries != 0 || l.takeBuffer(r) {
		r.cards.entries = append(r.cards.entries, card)
	}
}

// takeBuffer gets the region's list one more buffer, at the price of another list if need be. It
// reports false if this list has overflowed instead.
func (l *cardLists) takeBuffer(r *region) bool {
	if cards := uint64(len(r.cards.entries)); cards+bufferEntries > l.longest {
		l.overflow(r, "More than {cards} cards point into region {region}, which is all that one list may hold.")
		return false
	}
	if l.free == 0 {
		victim := r
		for other := range l.regions.withObjects() {
			if len(other.cards.entries) > len(victim.cards.entries) {
				victim = other
			}
		}
		l.overflow(victim, "The pool of card-list entries is empty, and region {region} has the longest list, with {cards} cards.")
		if victim == r {
			return false
		}
	}
	l.free--
	return true
}

func (l *cardLists) overflow(r *region, why string) {
	l.explain(vm.Decide("card list", "overflow",
		why+" The list is dropped, and no partial collection can take the region until a global mark has rebuilt it.",
		vm.Count("cards", len(r.cards.entries)), vm.Count("region", l.regions.count(r.Start))))
	l.drop(r, overflowed)
}

// drop empties the region's list, and puts it in the state.
func (l *cardLists) drop(r *region, state listState) {
	l.free += r.cards.buffers()
	r.cards.entries, r.cards.state = nil, state
}

// reset leaves the region with an empty, accurate list.
func (l *cardLists) reset(r *region) {
	l.drop(r, listing)
	r.cards.rebuilding = false
}

// prune takes the cards that are stale off every list.
func (l *cardLists) prune(stale func(heap.Address) bool) (stats hooks.CardClearingStats) {
	for r := range l.regions.withObjects() {
		before, buffers := len(r.cards.entries), r.cards.buffers()
		r.cards.entries = slices.DeleteFunc(r.cards.entries, func(card cardNumber) bool { return stale(card.address()) })
		l.free += buffers - r.cards.buffers()
		stats.Processed += uint64(before)
		stats.Cleared += uint64(before - len(r.cards.entries))
	}
	return stats
}

// startRebuilding opens the lists that were dropped, and reports whether there is one.
func (l *cardLists) startRebuilding() (started bool) {
	for r := range l.regions.withObjects() {
		if r.cards.state != listing {
			r.cards.state, r.cards.rebuilding, started = listing, true, true
		}
	}
	return started
}

func (l *cardLists) finishRebuilding() {
	for r := range l.regions.withObjects() {
		r.cards.rebuilding = false
	}
}

func (l *cardLists) stats() hooks.CardListStats {
	const bufferSize = bufferEntries * cardEntrySize
	stats := hooks.CardListStats{Count: (l.total - l.free) * bufferEntries, FreeBytes: l.free * bufferSize, TotalBytes: l.total * bufferSize}
	for r := range l.regions.withObjects() {
		if r.cards.rebuilding {
			stats.RegionsRebuilding++
		}
		switch r.cards.state {
		case overflowed:
			stats.RegionsOverflowed++
		case stable:
			stats.RegionsStable++
		}
	}
	return stats
}
