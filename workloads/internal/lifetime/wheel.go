package lifetime

import (
	"math/bits"
	"slices"
)

const (
	// A tick count is read as digits of digitBits each. A level has one spoke for each value of its digit.
	digitBits = 5
	spokes    = 1 << digitBits
	// keptEntries is the most room that an emptied spoke keeps. Each spoke in turn
	// can hold most of the entries, so keeping it all would multiply the memory.
	keptEntries = 4096
)

type entry[T any] struct {
	due  uint64
	item T
}

// Wheel holds items until a given number of ticks have passed. It is a
// hierarchical timing wheel: an item lies at the highest digit in which its due
// time differs from the present, and moves down when the clock reaches that
// digit. Memory is read in order, so millions of items cost no more each than a few.
type Wheel[T any] struct {
	now    uint64
	levels []*level[T]
}

// level is the spokes for one digit.
type level[T any] struct {
	spokes  [spokes][]entry[T]
	entries int
}

// EntryBytes is the host memory of an item of up to 8 bytes in a wheel.
const EntryBytes = 16

// Len is the number of items held.
func (w *Wheel[T]) Len() (items uint64) {
	for _, level := range w.levels {
		items += uint64(level.entries)
	}
	return items
}

// Add holds item for 1 to Never ticks.
func (w *Wheel[T]) Add(item T, ticks uint64) { w.place(entry[T]{w.now + ticks, item}) }

func (w *Wheel[T]) place(e entry[T]) {
	highestDifference := bits.Len64(e.due^w.now|1) - 1
	digit := highestDifference / digitBits
	for digit >= len(w.levels) {
		w.levels = append(w.levels, new(level[T]))
	}
	level := w.levels[digit]
	spoke := &level.spokes[e.due>>(digit*digitBits)%spokes]
	*spoke = append(*spoke, e)
	level.entries++
}

// Advance is that many calls of Tick, but it leaps over those at which nothing can happen.
func (w *Wheel[T]) Advance(ticks uint64, expire func(T)) {
	for end := w.now + ticks; w.now < end; {
		digit := slices.IndexFunc(w.levels, func(l *level[T]) bool { return l.entries > 0 })
		if digit < 0 {
			w.now = end
			return
		}
		lowerDigits := uint64(1)<<(digit*digitBits) - 1
		w.now = min(w.now|lowerDigits, end-1)
		w.Tick(expire)
	}
}

// Tick moves the clock on by one, and calls expire for each item now due.
// Expire must not add items.
func (w *Wheel[T]) Tick(expire func(T)) {
	w.now++
	// The highest digit that has just changed. All the levels below it are empty.
	digit := bits.TrailingZeros64(w.now) / digitBits
	if digit >= len(w.levels) {
		return
	}
	level := w.levels[digit]
	spoke := &level.spokes[w.now>>(digit*digitBits)%spokes]
	level.entries -= len(*spoke)
	for _, e := range *spoke {
		if e.due == w.now {
			expire(e.item)
		} else {
			w.place(e)
		}
	}
	*spoke = (*spoke)[:0]
	if cap(*spoke) > keptEntries {
		*spoke = nil
	}
}
