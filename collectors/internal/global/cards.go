package global

import (
	"math"

	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// Concurrent cleaning has up to three phases. The first pass over tenure is split in two at the
// lowest free address, since the cards above that are the likeliest to be dirtied again.
const (
	phaseBelowSplit = iota
	phaseAboveSplit
	phaseSecondPass
	cleaningPhases
)

// phasesOfPasses is how many phases there are with no pass, one pass and two.
var phasesOfPasses = [...]int{0, phaseAboveSplit + 1, phaseSecondPass + 1}

// cards is the card table of a concurrent mark, and the progress of its cleaning.
type cards struct {
	heap.CardTable
	global  *Collector
	scanned *scannedBytes // the cycle's counts
	inTLH   cardSet
	// holdOverflow says that a dirty card may stand for a grey object that no packet had room for.
	holdOverflow bool

	phases   int  // in a whole cycle
	phase    int  // how many are finished, and so the index of the next
	inPhase  bool // the next has started
	passLeft heap.Range
	phaseEnd heap.Address
	split    heap.Address

	stats     cleaningStats
	uncharged uint64     // cards cleaned
	onCard    []heap.Ref // the marked objects of the card that was cleaned last
}

// cleaningStats is what events say of one cycle's cleaning.
type cleaningStats struct {
	cleaned     [cleaningPhases]uint64 // cards, in each concurrent phase
	freeAtStart [cleaningPhases]uint64 // bytes of tenure, as each began
	// Cards cleaned in the final pause.
	finalBelowSplit, finalAboveSplit uint64
}

// neverStarted is what the real VM reports as the free memory of a phase that did not begin.
const neverStarted = math.MaxUint64

func (s *cleaningStats) cleanedConcurrently() uint64 {
	return s.cleaned[phaseBelowSplit] + s.cleaned[phaseAboveSplit] + s.cleaned[phaseSecondPass]
}

func newCards(c *Collector, scanned *scannedBytes) cards {
	ct := cards{global: c, scanned: scanned, phases: phasesOfPasses[c.settings.ConcurrentMark.CardPasses]}
	ct.ScaleTo(c.vm.Heap)
	return ct
}

// resetCleaning gets ready for a cycle.
func (ct *cards) resetCleaning() {
	ct.phase = 0
	ct.inPhase = false
	ct.stats = cleaningStats{freeAtStart: [...]uint64{neverStarted, neverStarted, neverStarted}}
}

func (ct *cards) started() bool             { return ct.phase > 0 || ct.inPhase }
func (ct *cards) complete() bool            { return ct.phase == ct.phases }
func (ct *cards) dirty(a heap.Address) bool { return ct.Get(a) == heap.Dirty }

// willClean reports whether an object's card is dirty and has its cleaning still to come, so that
// scanning the object now would be wasted.
//
// Upstream: MM_ConcurrentCardTable::isObjectInUncleanedDirtyCard.
func (ct *cards) willClean(a heap.Address) bool {
	if !ct.dirty(a) {
		return false
	}
	if !ct.started() {
		return true
	}
	return !ct.complete() && !ct.passLeft.Empty() && ct.Card(a).Start > ct.passLeft.Start
}

// takeCost is the cost of the cards cleaned since the last call, apart from the objects on them.
func (ct *cards) takeCost() vm.Cost {
	cost := ct.global.vm.Costs.CardDirty.Times(ct.uncharged)
	ct.uncharged = 0
	return cost
}

// takeDirty finds the first dirty card of r, and moves the start of r past it. If there is none, it
// leaves r empty.
func (ct *cards) takeDirty(r *heap.Range) (card heap.Address, found bool) {
	card, found = ct.Next(*r)
	if !found || r.Empty() {
		r.Start = max(r.Start, r.End)
		return 0, false
	}
	r.Start = ct.Card(card).End
	return card, true
}

// cleanCard cleans a card, and scans the objects on it that are marked by then. It returns their bytes.
func (ct *cards) cleanCard(card heap.Address) (bytes uint64) {
	h := ct.global.vm.Heap
	ct.Set(card, heap.Clean)
	ct.uncharged++
	ct.onCard = ct.onCard[:0]
	for o := range h.Objects(ct.Card(card)) {
		if h.Is(o, heap.Marked) {
			ct.onCard = append(ct.onCard, o)
		}
	}
	for _, o := range ct.onCard {
		bytes += ct.global.marker.Scan(o)
	}
	return bytes
}

// startPhaseIfNone starts the next phase, if there is one and none is under way. Only an application
// thread may.
//
// Upstream: MM_ConcurrentCardTable::prepareCardsForCleaning.
func (ct *cards) startPhaseIfNone() {
	if ct.inPhase || ct.complete() {
		return
	}
	c := ct.global
	ct.inPhase = true
	ct.stats.freeAtStart[ct.phase] = c.Free()
	switch ct.phase {
	case phaseBelowSplit:
		ct.passLeft = c.pool.Extent()
		ct.split = ct.lowestFreeCard(c.pool)
		ct.phaseEnd = ct.split
	case phaseAboveSplit:
		ct.phaseEnd = ct.passLeft.End
	case phaseSecondPass:
		ct.passLeft = c.pool.Extent()
		ct.phaseEnd = ct.passLeft.End
		ct.scanned.startSecondPass()
		c.vm.Hooks.CardCleaningPass2Start.Fire(hooks.CardCleaningPass2Start{})
	}
}

// lowestFreeCard is the card of the first free entry, or the end of a pool that has none.
func (ct *cards) lowestFreeCard(pool *heap.Pool) heap.Address {
	for _, list := range [...]*heap.FreeList{&pool.Small, &pool.Large} {
		if first := list.First(); !first.Empty() {
			return ct.Card(first.Start).Start
		}
	}
	return pool.Extent().End
}

// clean goes on with the phase under way, if any, and returns the bytes that it scanned. It stops
// after about budget bytes, when it has made half a packet of work, or at the end of the phase.
//
// Upstream: MM_ConcurrentCardTable::cleanCards.
func (ct *cards) clean(budget uint64) (bytes uint64) {
	if !ct.inPhase {
		return 0
	}
	v, marker := ct.global.vm, ct.global.marker
	left := heap.Range{Start: ct.passLeft.Start, End: ct.phaseEnd}
	pushLimit := marker.Pushed + mark.PacketSlots/2
	for bytes < budget && marker.Pushed < pushLimit {
		card, found := ct.takeDirty(&left)
		if !found {
			ct.phase++
			ct.inPhase = false
			break
		}
		if ct.isInTLH(card) && !ct.holdOverflow {
			continue
		}
		ct.stats.cleaned[ct.phase] += v.Heap.Scale()
		bytes += ct.cleanCard(card)
		ct.keepDirtyIfRemembered(card)
	}
	v.Work(v.Costs.CardHeapMiB.PerMiB(left.Start - ct.passLeft.Start))
	ct.passLeft.Start = left.Start
	marker.Flush()
	return bytes
}

// keepDirtyIfRemembered dirties the card that was just cleaned, if the remembered set may have lost
// one of its objects.
//
// Upstream: MM_ConcurrentCardTable::cleanSingleCard.
func (ct *cards) keepDirtyIfRemembered(card heap.Address) {
	for _, o := range ct.onCard {
		if ct.global.vm.Heap.Is(o, heap.Remembered) && ct.global.nursery().RememberedOverflowed {
			ct.Set(card, heap.Dirty)
		}
	}
}

// cleanInPause cleans the cards of left until it has made a packet of work, and moves the start of
// left past them. It returns the bytes scanned.
//
// Upstream: MM_ConcurrentCardTable::finalCleanCards.
func (ct *cards) cleanInPause(left *heap.Range) (bytes uint64) {
	marker, scale := ct.global.marker, ct.global.vm.Heap.Scale()
	pushLimit := marker.Pushed + mark.PacketSlots
	for marker.Pushed < pushLimit {
		card, found := ct.takeDirty(left)
		if !found {
			break
		}
		if card < ct.split {
			ct.stats.finalBelowSplit += scale
		} else {
			ct.stats.finalAboveSplit += scale
		}
		bytes += ct.cleanCard(card)
	}
	return bytes
}

// spill dirties the card of an object for which no work packet had room.
//
// Upstream: MM_ConcurrentOverflow::overflowItemInternal.
func (ct *cards) spill(o heap.Ref) {
	ct.holdOverflow = true
	ct.Set(ct.global.vm.Heap.Address(o), heap.Dirty)
}

// rescan finds the spilled objects again, by cleaning every dirty card.
//
// Upstream: MM_ConcurrentOverflow::handleOverflow.
func (ct *cards) rescan() {
	left := heap.Everything()
	for {
		card, found := ct.takeDirty(&left)
		if !found {
			return
		}
		ct.cleanCard(card)
	}
}
