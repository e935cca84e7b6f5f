package collectortest

import (
	"fmt"
	"time"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// Program is a seeded random program. It does everything twice, to the simulated heap and to a
// plain Go graph, and every so often checks that the two have the same reachable shape.
type Program struct {
	Seed uint64
	// Threads share the graph. The default is 1.
	Threads int
	// Live is about the most bytes that stay reachable, 256 KiB by default. Total is how many to
	// allocate, by default 24 times that. Largest bounds the rare large array, by default Live/2.
	Live, Total, Largest uint64
	// Plain leaves out references, finalizers, classes, interned strings, monitors, critical regions and heap walks.
	Plain bool
	// NoSystemGC leaves out the calls to System.gc, which cut concurrent cycles short.
	NoSystemGC bool
}

const (
	pageSlots = 32 // the program's long-lived data hangs from pages of this many slots
	maxStack  = 6  // the most objects on a thread's stack
)

// world is what a program's threads share.
type world struct {
	Program
	pages      []anchor
	directory  *vm.Directory
	interned   map[string]*node // the newest string with each text
	lastID     uint64
	allocated  uint64
	compareDue uint64 // the value of allocated at which to compare the heap and the twin again
	fault      error  // found by a finalizer
}

// anchor is a global root and its twin.
type anchor struct {
	root vm.Root
	twin *node
}

// pair is an object and its twin. It is good until the next safepoint.
type pair struct {
	ref  vm.Ref
	twin *node
}

// mutator is one thread of the program.
type mutator struct {
	*world
	t     *vm.Thread
	rand  *exact.Rand
	stack []*node
}

// Run is the program's main thread. It returns an error if the heap and the twin ever differ.
func (p Program) Run(t *vm.Thread) error {
	_, err := p.run(t)
	return err
}

// run also returns what is reachable in the twin at the end.
func (p Program) run(t *vm.Thread) (heap.Tally, error) {
	p.Threads = max(p.Threads, 1)
	if p.Live == 0 {
		p.Live = 256 << 10
	}
	if p.Total == 0 {
		p.Total = 24 * p.Live
	}
	if p.Largest == 0 {
		p.Largest = p.Live / 2
	}
	w := &world{Program: p, directory: t.NewDirectory(), interned: map[string]*node{}}
	seeds := exact.NewRand(p.Seed)
	main := &mutator{world: w, t: t, rand: seeds.Split()}
	const bytesPerPage = 8 << 10
	for range 1 + p.Live/bytesPerPage {
		page := main.allocate(t.Layout().Object(pageSlots, 0))
		w.pages = append(w.pages, anchor{t.Hold(page.ref), page.twin})
	}
	var others []*vm.Thread
	for i := 1; i < p.Threads; i++ {
		m := &mutator{world: w, rand: seeds.Split()}
		others = append(others, t.Spawn(fmt.Sprint("random-", i), func(t *vm.Thread) error {
			m.t = t
			return m.loop()
		}))
	}
	if err := main.loop(); err != nil {
		return heap.Tally{}, err
	}
	for _, other := range others {
		t.Join(other)
	}
	return main.compare(true)
}

func (m *mutator) loop() error {
	for m.allocated < m.Total {
		m.step()
		if m.allocated >= m.compareDue {
			m.compareDue = m.allocated + m.Live
			live, err := m.compare(false)
			if err != nil {
				return err
			}
			m.prune(live.Bytes)
		}
	}
	return nil
}

func (m *mutator) step() {
	draw := m.rand.IntN(1000)
	switch {
	case draw < 480:
		m.allocate(m.shape())
	case draw < 640:
		m.attach(m.allocate(m.shape()))
	case draw < 700:
		m.construct()
	case draw < 740:
		m.attach(m.pick())
	case draw < 900:
		m.move()
	case draw < 920:
		m.attach(pair{})
	case draw < 960:
		m.shiftStack()
	case draw < 997 && !m.Plain:
		m.javaStep()
	case draw >= 997:
		m.rareStep()
	}
}

func (m *mutator) rareStep() {
	draw := m.rand.IntN(200)
	switch {
	case draw < 8:
		size := m.rand.Below(m.Largest)
		slots := m.rand.IntN(2) * int(size/heap.SlotSize/4) // none, or a quarter of the array
		array := m.allocate(m.t.Layout().Sized(slots, size))
		if m.rand.Chance(0.5) {
			m.attach(array)
		}
	case draw < 10 && !m.NoSystemGC:
		m.t.RequestGC([]hooks.GCCode{hooks.GCSystemGC, hooks.GCExplicitNotAggressive}[m.rand.IntN(2)])
	case draw == 10 && !m.Plain:
		m.t.WalkHeap()
	case draw < 30:
		page := &m.pages[m.rand.IntN(len(m.pages))]
		ref := m.t.Get(page.root)
		m.t.Drop(page.root)
		page.root = m.t.Hold(ref)
	case draw < 60:
		m.t.Sleep(time.Duration(m.rand.IntN(100)) * time.Microsecond)
	default:
		m.t.Compute(time.Duration(m.rand.IntN(100)) * time.Microsecond)
	}
}

func (m *mutator) shape() vm.Shape {
	if m.rand.Chance(0.02) {
		return vm.Object(m.rand.IntN(40), m.rand.Below(3000))
	}
	return m.t.Layout().Object(m.rand.IntN(4), m.rand.Below(136))
}

func (m *mutator) allocate(s vm.Shape) pair { return m.adopt(m.t.New(s), plain) }

// adopt makes the twin of a new object.
func (m *mutator) adopt(ref vm.Ref, k kind) pair {
	m.lastID++
	twin := &node{id: m.lastID, kind: k, size: m.t.Size(ref), slots: make([]*node, m.t.Slots(ref))}
	m.allocated += twin.size
	m.directory.Put(m.t, twin.id, ref)
	return pair{ref, twin}
}

// construct makes an object whose fields only the allocation itself keeps alive.
func (m *mutator) construct() {
	first := m.take()
	second := m.pick()
	made := m.adopt(m.t.New(vm.Object(2, m.rand.Below(64)), first.ref, second.ref), plain)
	made.twin.slots[0], made.twin.slots[1] = first.twin, second.twin
	m.attach(made)
}

// pick walks a few random steps from a root.
func (m *mutator) pick() pair {
	page := m.pages[m.rand.IntN(len(m.pages))]
	at := pair{m.t.Get(page.root), page.twin}
	if len(m.stack) > 0 && m.rand.Chance(0.1) {
		depth := m.rand.IntN(len(m.stack))
		at = pair{m.t.Peek(depth), m.stack[len(m.stack)-1-depth]}
	}
	for range m.rand.IntN(5) {
		slot, ok := m.slotOf(at)
		if !ok || at.twin.slots[slot] == nil {
			break
		}
		at = m.load(at, slot)
	}
	return at
}

// slotOf chooses a slot that the program may read and write.
func (m *mutator) slotOf(p pair) (slot int, ok bool) {
	switch {
	case len(p.twin.slots) == 0 || p.twin.kind == finalizable:
		return 0, false
	case p.twin.kind.isReference():
		return 1, true
	}
	return m.rand.IntN(len(p.twin.slots)), true
}

func (m *mutator) pickSlot() (pair, int) {
	for {
		holder := m.pick()
		slot, ok := m.slotOf(holder)
		if ok {
			return holder, slot
		}
	}
}

func (m *mutator) load(holder pair, slot int) pair {
	return pair{m.t.Load(holder.ref, slot), holder.twin.slots[slot]}
}

func (m *mutator) store(holder pair, slot int, value pair) {
	m.t.Store(holder.ref, slot, value.ref)
	holder.twin.slots[slot] = value.twin
}

// attach stores value in a random slot.
func (m *mutator) attach(value pair) {
	holder, slot := m.pickSlot()
	m.store(holder, slot, value)
}

// take empties a random slot, and returns what it held.
func (m *mutator) take() pair {
	holder, slot := m.pickSlot()
	value := m.load(holder, slot)
	m.store(holder, slot, pair{})
	return value
}

// move swaps two slots, which is how an object hides from a tracer that lacks its barrier.
func (m *mutator) move() {
	a, i := m.pickSlot()
	b, j := m.pickSlot()
	first := m.load(a, i)
	second := m.load(b, j)
	m.store(a, i, second)
	m.store(b, j, first)
}

// shiftStack moves an object from the heap to the stack, or back.
func (m *mutator) shiftStack() {
	top := len(m.stack) - 1
	limit := m.rand.IntN(maxStack)
	if top >= limit {
		value := pair{m.t.Pop(), m.stack[top]}
		m.stack = m.stack[:top]
		m.attach(value)
		return
	}
	value := m.take()
	if value.twin != nil {
		m.t.Push(value.ref)
		m.stack = append(m.stack, value.twin)
	}
}

// prune keeps the live data under its limit. Once that is three quarters full, it empties a share of
// the pages' slots: twice the share of the live data that is over that mark.
func (m *mutator) prune(live uint64) {
	excess := exact.Excess(live, m.Live*3/4)
	for range uint64(len(m.pages)*pageSlots) * excess * 2 / max(live, 1) {
		page := m.pages[m.rand.IntN(len(m.pages))]
		m.store(pair{m.t.Get(page.root), page.twin}, m.rand.IntN(pageSlots), pair{})
	}
}
