package plan

import (
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/lifetime"
)

// pageSlots trades roots, which every collection scans, against the work of scanning one changed page.
const pageSlots = 128

// table keeps a thread's items alive until their time is up. It lies in the
// simulated heap, so that storing an item goes through the write barrier.
type table struct {
	tick      uint64 // bytes allocated in each tick of deaths
	sinceTick uint64 // bytes

	pages  []vm.Root              // arrays of pageSlots cells
	cells  int                    // ever used
	unused []uint32               // cells that are empty again
	deaths lifetime.Wheel[uint32] // cells, by when their items die
}

func (tb *table) set(t *vm.Thread, cell uint32, item vm.Ref) {
	t.Store(t.Get(tb.pages[cell/pageSlots]), int(cell%pageSlots), item)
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
			page := t.Hold(t.New(t.Layout().Array(pageSlots, 0)))
			tb.pages = append(tb.pages, page)
			item = t.Pop()
		}
		tb.cells++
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
	for tb.sinceTick >= tb.tick {
		tb.sinceTick -= tb.tick
		tb.deaths.Tick(func(cell uint32) {
			tb.set(t, cell, vm.Ref{})
			tb.unused = append(tb.unused, cell)
		})
	}
}

// random returns the item in a random cell, which may be empty.
func (tb *table) random(t *vm.Thread, r *exact.Rand) vm.Ref {
	if tb.cells == 0 {
		return vm.Ref{}
	}
	cell := r.IntN(tb.cells)
	return t.Load(t.Get(tb.pages[cell/pageSlots]), cell%pageSlots)
}

func (tb *table) release(t *vm.Thread) {
	for _, page := range tb.pages {
		t.Drop(page)
	}
	*tb = table{tick: tb.tick}
}
