package lifetime

import "math/bits"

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
	levels []*[spokes][]entry[T]
}

// Add holds item for 1 to Never ticks.
func (w *Wheel[T]) Add(item T, ticks uint64) { w.place(entry[T]{w.now + ticks, item}) }

func (w *Wheel[T]) place(e entry[T]) {
	highestDifference := bits.Len64(e.due^w.now|1) - 1
	level := highestDifference / digitBits
	for level >= len(w.levels) {
		w.levels = append(w.levels, new([spokes][]entry[T]))
	}
	spoke := &w.levels[level][e.due>>(level*digitBits)%spokes]
	*spoke = append(*spoke, e)
}

// Tick moves the clock on by one, and calls expire for each item now due.
// Expire must not add items.
func (w *Wheel[T]) Tick(expire func(T)) {
	w.now++
	// The highest digit that has just changed. All the levels below it are empty.
	level := bits.TrailingZeros64(w.now) / digitBits
	if level >= len(w.levels) {
		return
	}
	spoke := &w.levels[level][w.now>>(level*digitBits)%spokes]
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
