package plan

import (
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/lifetime"
)

const (
	// pageSlots is small, so that a store makes the collector scan little again.
	pageSlots = 128
	// bookCells is the cells of one book, which is an array of pages. A real program, too, holds
	// its data by a few roots, and a concurrent mark has to find its way through the heap.
	bookCells = pageSlots * pageSlots
	// cellBytes is the most host memory that a cell takes outside the heap, in deaths and in unused.
	cellBytes = lifetime.EntryBytes + 4
)

// table keeps a thread's items alive until their time is up. It lies in the
// simulated heap, so that storing an item goes through the write barrier.
type table struct {
	tick      uint64 // bytes allocated in each tick of deaths
	sinceTick uint64 // bytes

	copies   uint64  // that each item, and so each page, stands for
	allCells *uint64 // of this table and the plan's others

	books  []vm.Root
	cells  int                    // ever used
	unused []uint32               // cells that are empty again
	deaths lifetime.Wheel[uint32] // cells, by when their items die
}

func (tb *table) set(t *vm.Thread, cell uint32, item vm.Ref) {
	t.Store(tb.page(t, cell), int(cell%pageSlots), item)
}

// page is the array that has the cell.
func (tb *table) page(t *vm.Thread, cell uint32) vm.Ref {
	return t.Load(t.Get(tb.books[cell/bookCells]), int(cell%bookCells/pageSlots))
}

// addPage makes the page that begins with that cell.
func (tb *table) addPage(t *vm.Thread, cell uint32) {
	shape := t.Layout().Array(pageSlots, 0)
	if cell%bookCells == 0 {
		tb.books = append(tb.books, t.Hold(t.New(shape)))
	}
	page := t.NewMany(tb.copies, 0, shape)
	t.Store(t.Get(tb.books[cell/bookCells]), int(cell%bookCells/pageSlots), page)
}

// hold keeps an item for that many ticks. It may allocate a page, so it returns a fresh Ref to the item.
func (tb *table) hold(t *vm.Thread, item vm.Ref, ticks uint64) vm.Ref {
	cell := uint32(tb.cells)
	if last := len(tb.unused) - 1; last >= 0 {
		cell = tb.unused[last]
		tb.unused = tb.unused[:last]
	} else {
		if cell%pageSlots == 0 {
			t.Push(item)
			tb.addPage(t, cell)
			item = t.Pop()
		}
		tb.cells++
		*tb.allCells++
	}
	tb.set(t, cell, item)
	if ticks < lifetime.Never {
		tb.deaths.Add(cell, ticks)
	}
	return item
}

// age drops the items whose time is up once that many more bytes have been allocated.
func (tb *table) age(t *vm.Thread, bytes uint64) {
	tb.sinceTick += bytes
	expire := func(cell uint32) {
		tb.set(t, cell, vm.Ref{})
		tb.unused = append(tb.unused, cell)
	}
	// A tick is about one item, and for a few of them a loop is quicker than a leap.
	const fewTicks = 16
	if tb.sinceTick > fewTicks*tb.tick {
		tb.deaths.Advance(tb.sinceTick/tb.tick, expire)
		tb.sinceTick %= tb.tick
	}
	for ; tb.sinceTick >= tb.tick; tb.sinceTick -= tb.tick {
		tb.deaths.Tick(expire)
	}
}

// random returns the item in a random cell, which may be empty.
func (tb *table) random(t *vm.Thread, r *exact.Rand) vm.Ref {
	if tb.cells == 0 {
		return vm.Ref{}
	}
	cell := r.IntN(tb.cells)
	return t.Load(tb.page(t, uint32(cell)), cell%pageSlots)
}

func (tb *table) release(t *vm.Thread) {
	for _, book := range tb.books {
		t.Drop(book)
	}
	*tb.allCells -= uint64(tb.cells)
	*tb = table{tick: tb.tick, copies: tb.copies, allCells: tb.allCells}
}
