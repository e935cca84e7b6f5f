package balanced

import (
	"slices"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// The lists take their entries from a shared pool, a buffer at a time.
const (
	// cardEntrySize is in bytes. Upstream: MM_RememberedSetCard::cardSize, with compressed references.
	cardEntrySize = 4
	// entriesPerBuffer is in cards. Upstream: MM_RememberedSetCardBucket::MAX_BUFFER_SIZE.
	entriesPerBuffer = 32
)

// cardNumber names a card by its place in the heap.
type cardNumber uint32

// listState says whether a list takes entries, and if not, why.
type listState uint8

const (
	listOpen       listState = iota
	listOverflowed           // it grew too long
	listStable               // its region is old and full, so no partial collection needs the list
)

// cardList is the cards of other regions that point into one region. Only the collector adds to it.
type cardList struct {
	entries []cardNumber
	// count is the cards that the entries stand for, which is more than their number in a scaled run.
	count uint64
	state listState
	// rebuilding says that the list will be complete only when the global mark phase is.
	rebuilding bool
}

// accurate reports whether a partial collection can rely on the list.
func (l *cardList) accurate() bool { return l.state == listOpen && !l.rebuilding }

func buffersFor(cards uint64) uint64 { return (cards + entriesPerBuffer - 1) / entriesPerBuffer }

// cardLists is the remembered set: every region's list, and their pool.
type cardLists struct {
	regions                   *regionTable
	explain                   func(vm.Decision)
	totalBuffers, freeBuffers uint64
	maxEntries                uint64 // in one list
	cardShift                 uint
	scale                     uint64
}

func (l *cardLists) address(n cardNumber) heap.Address { return heap.Address(n) << (l.cardShift % 64) }

// newCardLists makes the pool, with a share for each region of the largest heap.
//
// Upstream: MM_InterRegionRememberedSet::initialize.
func newCardLists(s *Settings, regions *regionTable, cardShift uint, scale uint64, explain func(vm.Decision)) cardLists {
	// No heap has more cards than this. The bound keeps the product below from overflowing.
	const maxCards = heap.MaxHeapSize / heap.CardSize
	buffers := uint64(regions.maxCount) * (min(s.CardsPerRegion, maxCards) / entriesPerBuffer)
	return cardLists{
		regions: regions, explain: explain, cardShift: cardShift, scale: scale,
		totalBuffers: buffers, freeBuffers: buffers, maxEntries: s.MaxCardsPerList,
	}
}

// remember lists a reference between two addresses, if they are in different regions.
func (l *cardLists) remember(from, to heap.Address) {
	// Two addresses in one region differ only in the bits below the region's size.
	if from^to >= l.regions.size {
		l.add(l.regions.at(to), cardNumber(from>>(l.cardShift%64)))
	}
}

// add appends a card to the region's list, unless it is the list's last. So a list may hold a card twice.
func (l *cardLists) add(r *region, card cardNumber) {
	n := len(r.cards.entries)
	if r.cards.state != listOpen || (n > 0 && r.cards.entries[n-1] == card) {
		return
	}
	count := r.cards.count + l.weight(card, r)
	if needed := buffersFor(count) - buffersFor(r.cards.count); needed > 0 {
		hasRoom := l.takeBuffers(r, needed)
		if !hasRoom {
			return
		}
	}
	r.cards.entries = append(r.cards.entries, card)
	r.cards.count = count
}

// takeBuffers gets the region's list more buffers, by overflowing other lists if need be. It
// reports false if this list has overflowed instead.
//
// Upstream: MM_RememberedSetCardBucket::addToNewBuffer.
func (l *cardLists) takeBuffers(r *region, needed uint64) bool {
	if (buffersFor(r.cards.count)+needed)*entriesPerBuffer > l.maxEntries {
		l.overflow(r, "More than {cards} cards point into region {region}, which is all that one list may hold.")
		return false
	}
	for l.freeBuffers < needed {
		victim := l.longest(r)
		l.overflow(victim,
			"The pool of card-list entries is empty, and region {region} has the longest list, with {cards} cards.")
		if victim == r {
			return false
		}
	}
	l.freeBuffers -= needed
	return true
}

// longest is the region with the longest list. A tie goes to the region that asks.
//
// Upstream: MM_InterRegionRememberedSet::findRsclToOverflow.
func (l *cardLists) longest(asking *region) *region {
	longest := asking
	for r := range l.regions.withObjects() {
		if r.cards.count > longest.cards.count {
			longest = r
		}
	}
	return longest
}

func (l *cardLists) overflow(r *region, why string) {
	l.explain(vm.Decide("card list", "overflow",
		why+" The list is dropped, and no partial collection can take the region until a global mark has rebuilt it.",
		vm.Count("cards", r.cards.count), vm.Count("region", l.regions.count(r.Start))))
	l.drop(r, listOverflowed)
}

// drop empties the region's list, and puts it in the state.
func (l *cardLists) drop(r *region, state listState) {
	l.freeBuffers += buffersFor(r.cards.count)
	r.cards.entries = nil
	r.cards.count = 0
	r.cards.state = state
}

// reset leaves the region with an empty, accurate list.
func (l *cardLists) reset(r *region) {
	l.drop(r, listOpen)
	r.cards.rebuilding = false
}

// prune takes the stale cards off every list.
//
// Upstream: MM_InterRegionRememberedSet::clearFromRegionReferencesForMarkDirect.
func (l *cardLists) prune(stale func(heap.Address) bool) (stats hooks.CardClearingStats) {
	for r := range l.regions.withObjects() {
		list := &r.cards
		before := list.count
		list.entries = slices.DeleteFunc(list.entries, func(card cardNumber) bool { return stale(l.address(card)) })
		list.count = l.count(r)
		l.freeBuffers += buffersFor(before) - buffersFor(list.count)
		stats.Processed += before
		stats.Cleared += before - list.count
	}
	return stats
}

// startRebuilding opens the lists that were dropped, and reports whether there was one.
//
// Upstream: MM_InterRegionRememberedSet::prepareOverflowedRegionsForRebuilding.
func (l *cardLists) startRebuilding() (started bool) {
	for r := range l.regions.withObjects() {
		if r.cards.state != listOpen {
			r.cards.state = listOpen
			r.cards.rebuilding = true
			started = true
		}
	}
	return started
}

// finishRebuilding makes the lists that a global mark has refilled accurate.
//
// Upstream: MM_InterRegionRememberedSet::setRegionsAsRebuildingComplete.
func (l *cardLists) finishRebuilding() {
	for r := range l.regions.withObjects() {
		r.cards.rebuilding = false
	}
}

func (l *cardLists) stats() hooks.CardListStats {
	const bufferBytes = entriesPerBuffer * cardEntrySize
	stats := hooks.CardListStats{
		Count:      (l.totalBuffers - l.freeBuffers) * entriesPerBuffer,
		FreeBytes:  l.freeBuffers * bufferBytes,
		TotalBytes: l.totalBuffers * bufferBytes,
	}
	for r := range l.regions.withObjects() {
		if r.cards.rebuilding {
			stats.RegionsRebuilding++
		}
		switch r.cards.state {
		case listOverflowed:
			stats.RegionsOverflowed++
		case listStable:
			stats.RegionsStable++
		}
	}
	return stats
}
