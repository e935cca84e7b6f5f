package global

import (
	"math"

	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// Concurrent cleaning has three phases. The first pass is split at the lowest free address, since
// the cards above that are the likeliest to be dirtied again. The second pass is the third phase.
const cleaningPhases = 3

// cards is the card table of a concurrent mark, and the progress of its cleaning.
type cards struct {
	heap.CardTable
	m *concurrent
	// tlh has a bit for each card that lies wholly in a TLH. Such cards are left alone, and are
	// cleaned for nothing when the TLH is retired: none of their objects has been scanned.
	tlh []uint64

	phases int  // in a whole cycle
	phase  int  // those finished
	active bool // in the next one
	// left is what the present pass has yet to cover, and limit where the present phase ends.
	left         heap.Range
	limit, split heap.Address

	cleaned   [cleaningPhases]uint64
	freeAt    [cleaningPhases]uint64 // in tenure as each phase began; all ones if it did not
	final     [2]uint64              // cleaned in the pause, under split and over it
	uncharged uint64                 // cards
	marked    []heap.Ref             // scratch
}

func (k *cards) prepare(m *concurrent) {
	k.m, k.phases = m, [...]int{0, 2, 3}[m.settings.ConcurrentMark.CardPasses]
}

func (k *cards) tlhInstalled(tlh heap.Range) { k.setTLH(tlh.Start, tlh.End, true) }

func (k *cards) tlhCleared(tlh heap.Range) {
	whole := k.setTLH(tlh.Start, tlh.End, false)
	if !k.m.overflowed && !whole.Empty() {
		k.Clear(whole)
	}
}

// setTLH sets or clears the bits of the cards wholly in [start, end), and returns their addresses.
func (k *cards) setTLH(start, end heap.Address, on bool) heap.Range {
	whole := heap.Range{Start: exact.RoundUp(start, heap.CardSize), End: exact.RoundDown(end, heap.CardSize)}
	first, last := whole.Start/heap.CardSize, whole.End/heap.CardSize
	if missing := int(last/64) + 1 - len(k.tlh); missing > 0 {
		k.tlh = append(k.tlh, make([]uint64, missing)...)
	}
	for n := first; n < last; n += 64 - n%64 {
		bits := uint64(math.MaxUint64) >> (64 - min(last-n, 64)) << (n % 64)
		if k.tlh[n/64] &^= bits; on {
			k.tlh[n/64] |= bits
		}
	}
	return whole
}

func (k *cards) inTLH(a heap.Address) bool {
	n := a / heap.CardSize
	return n/64 < uint64(len(k.tlh)) && k.tlh[n/64]>>(n%64)&1 != 0
}

func (m *concurrent) setBarrier(on bool) {
	m.barrier = on && !m.vm.Broken(vm.CardBarrier)
	switch {
	case m.young != nil: // its own barrier calls Store
	case m.barrier:
		m.vm.SetBarriers(vm.Barriers{Watched: heap.Any, Write: func(parent, _, value heap.Ref) { m.Store(parent, value) }})
	default:
		m.vm.SetBarriers(vm.Barriers{})
	}
}

// Store is the card barrier, for each store into a tenured object.
func (c *Collector) Store(parent, value heap.Ref) {
	if m := c.concurrent; m != nil && m.barrier && value != heap.Null {
		m.cards.Set(c.vm.Heap.Address(parent), heap.Dirty)
		c.vm.Work(c.vm.Costs.WriteBarrier)
	}
}

// OldToOld tells a concurrent mark that a scavenge has tenured what an object points at. If the
// object was scanned, those targets were passed over then, and it is no longer remembered.
func (c *Collector) OldToOld(o heap.Ref) {
	if m := c.concurrent; !m.idle() && c.vm.Heap.Is(o, heap.Marked) {
		m.cards.Set(c.vm.Heap.Address(o), heap.Dirty)
	}
}

// spill dirties the card of an object for which no work packet had room.
func (m *concurrent) spill(o heap.Ref) {
	m.overflowed = true
	m.cards.Set(m.vm.Heap.Address(o), heap.Dirty)
}

// rescan finds the spilled objects again.
func (m *concurrent) rescan() {
	for left := heap.Everything(); m.cards.next(&left); {
		m.cards.scan(left.Start - heap.CardSize)
	}
}

func (k *cards) begin() {
	k.phase, k.active, k.cleaned, k.final = 0, false, [cleaningPhases]uint64{}, [2]uint64{}
	k.freeAt = [...]uint64{math.MaxUint64, math.MaxUint64, math.MaxUint64}
}

func (k *cards) started() bool             { return k.phase > 0 || k.active }
func (k *cards) complete() bool            { return k.phase == k.phases }
func (k *cards) cleanedInAll() uint64      { return k.cleaned[0] + k.cleaned[1] + k.cleaned[2] }
func (k *cards) dirty(a heap.Address) bool { return k.Get(a) == heap.Dirty }

// willClean reports whether an object's card is dirty and has its cleaning still to come, so that
// scanning the object now would be wasted.
func (k *cards) willClean(a heap.Address) bool {
	return k.dirty(a) && (!k.started() || !k.complete() && !k.left.Empty() && heap.CardRange(a).Start > k.left.Start)
}

// cost is that of the cards cleaned since the last call, apart from the objects on them.
func (k *cards) cost() vm.Cost {
	cost := k.m.vm.Costs.CardDirty.Times(k.uncharged)
	k.uncharged = 0
	return cost
}

// next moves the start of r past its first dirty card, or to its end if there is none.
func (k *cards) next(r *heap.Range) bool {
	card, found := k.Next(*r)
	if found = found && !r.Empty(); found {
		r.Start = card + heap.CardSize
	} else {
		r.Start = max(r.Start, r.End)
	}
	return found
}

// scan cleans a card, and scans the objects on it that are marked by then. It returns their bytes.
func (k *cards) scan(card heap.Address) (bytes uint64) {
	h := k.m.vm.Heap
	k.Set(card, heap.Clean)
	k.uncharged++
	k.marked = k.marked[:0]
	for o := range h.Objects(heap.CardRange(card)) {
		if h.Is(o, heap.Marked) {
			k.marked = append(k.marked, o)
		}
	}
	for _, o := range k.marked {
		bytes += k.m.marker.Scan(o)
	}
	return bytes
}

func (k *cards) startPhase() {
	m := k.m
	k.active, k.freeAt[k.phase] = true, m.Free()
	if k.phase != 1 {
		k.left = m.pool.Extent()
	}
	k.limit = k.left.End
	switch k.phase {
	case 0:
		for _, list := range [...]*heap.FreeList{&m.pool.Large, &m.pool.Small} {
			if first := list.First(); !first.Empty() {
				k.limit = heap.CardRange(first.Start).Start
			}
		}
		k.split = k.limit
	case 2:
		w := &m.traced
		w.secondPass, w.firstPassTrace, w.firstPassClean = true, w.trace(), w.clean()
		m.vm.Hooks.CardCleaningPass2Start.Fire(hooks.CardCleaningPass2Start{})
	}
}

// clean cleans cards until it has scanned about budget bytes, has made half a packet of work, or has
// finished a phase. It returns the bytes. Only an application thread may start a phase.
func (k *cards) clean(budget uint64, mayStart bool) (bytes uint64) {
	m := k.m
	if k.complete() || !k.active && !mayStart {
		return 0
	}
	if !k.active {
		k.startPhase()
	}
	phase := heap.Range{Start: k.left.Start, End: k.limit}
	for pushed := m.marker.Pushed; bytes < budget && m.marker.Pushed-pushed < mark.PacketSlots/2; {
		if !k.next(&phase) {
			k.phase, k.active = k.phase+1, false
			break
		}
		if card := phase.Start - heap.CardSize; !k.inTLH(card) || m.overflowed {
			k.cleaned[k.phase]++
			bytes += k.scan(card)
			k.keepIfRemembered(card)
		}
	}
	m.vm.Work(m.vm.Costs.CardHeapMiB.PerMiB(phase.Start - k.left.Start))
	k.left.Start = phase.Start
	m.marker.Flush()
	return bytes
}

// keepIfRemembered leaves a card just scanned dirty if the remembered set may have lost its objects.
func (k *cards) keepIfRemembered(card heap.Address) {
	for _, o := range k.marked {
		if k.m.vm.Heap.Is(o, heap.Remembered) && k.m.nursery().RememberedOverflowed {
			k.Set(card, heap.Dirty)
		}
	}
}

// cleanInPause cleans the cards of left until it has made a packet of work. It returns the bytes scanned.
func (k *cards) cleanInPause(left *heap.Range) (bytes uint64) {
	marker := k.m.marker
	for pushed := marker.Pushed; marker.Pushed-pushed < mark.PacketSlots && k.next(left); {
		card := left.Start - heap.CardSize
		if card < k.split {
			k.final[0]++
		} else {
			k.final[1]++
		}
		bytes += k.scan(card)
	}
	return bytes
}
