package heap_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
)

const roomy = 1 << 30

// model is a heap beside a map from each object's address to its size.
type model struct {
	*testing.T
	h     *heap.Heap
	rand  *exact.Rand
	sizes map[heap.Address]uint64
	space heap.Range
}

func (m *model) addresses() []heap.Address { return slices.Sorted(maps.Keys(m.sizes)) }

func (m *model) someRange() heap.Range {
	a, b := m.space.Start+m.rand.Below(m.space.Size()), m.space.Start+m.rand.Below(m.space.Size())
	return heap.Range{Start: min(a, b), End: max(a, b)}
}

// fill puts objects in some of the gaps, in no particular order.
func (m *model) fill(b *heap.Buffer) {
	var gaps []heap.Range
	start := m.space.Start
	for _, a := range append(m.addresses(), m.space.End) {
		gaps = slices.Insert(gaps, m.rand.IntN(min(len(gaps), 20)+1), heap.Range{Start: start, End: a})
		start = a + m.sizes[a]
	}
	for _, gap := range gaps {
		b.Reset(gap)
		for {
			slots := m.rand.IntN(4)
			if m.rand.Chance(0.01) {
				slots = m.rand.IntN(2500)
			}
			size := uint64(16 + 8*slots + 8*m.rand.IntN(100))
			if size > b.Room() {
				break
			}
			m.sizes[b.Top()] = size
			b.New(size, slots, size)
		}
	}
}

func (m *model) sweep() {
	r, want := m.someRange(), heap.Tally{}
	for o := range m.h.Objects(r) {
		if m.rand.Chance(0.4) {
			m.h.Set(o, heap.Marked)
			want.Add(m.h.Size(o))
		} else {
			delete(m.sizes, m.h.Address(o))
		}
	}
	var kept uint64
	require.Equal(m, want, m.h.Sweep(r, heap.Marked, heap.Marked, func(used heap.Range) { kept += used.Size() }))
	require.Equal(m, want.Bytes, kept)
}

func (m *model) slide() {
	top, moved := m.space.Start, map[heap.Address]uint64{}
	m.h.Relocate(m.space, func(o heap.Ref) heap.Address {
		moved[top] = m.sizes[m.h.Address(o)]
		top += m.h.Size(o)
		return top - m.h.Size(o)
	})
	m.sizes = moved
}

func (m *model) check(r heap.Range) {
	var want, got []heap.Range
	for _, a := range m.addresses() {
		if r.Contains(a) {
			want = append(want, heap.Range{Start: a, End: a + m.sizes[a]})
		}
	}
	for o := range m.h.Objects(r) {
		got = append(got, heap.Range{Start: m.h.Address(o), End: m.h.Address(o) + m.h.Size(o)})
	}
	require.True(m, slices.Equal(want, got), "the objects in %v differ", r)
}

func TestTheIndexAgreesWithAMap(t *testing.T) {
	for seed := range uint64(12) {
		// The space straddles the point where an address no longer fits its word.
		const middle = 32 << 30
		m := &model{
			T: t, h: heap.New(roomy), rand: exact.NewRand(seed), sizes: map[heap.Address]uint64{},
			space: heap.Range{Start: middle - 200_000, End: middle + 300_000},
		}
		b := m.h.NewBuffer()
		for range 40 {
			switch m.rand.IntN(7) {
			case 0, 1, 2:
				m.fill(b)
			case 3, 4:
				m.sweep()
			case 5:
				r := m.someRange()
				m.h.Free(r)
				maps.DeleteFunc(m.sizes, func(a heap.Address, _ uint64) bool { return r.Contains(a) })
			default:
				m.slide()
			}
			m.check(m.someRange())
		}
		m.check(heap.Everything())
		_, err := m.h.Census()
		require.NoError(t, err)
		b.Close()
		m.h.Free(heap.Everything())
		assert.Equal(t, heap.New(roomy).HostBytes(), m.h.HostBytes(), "all host memory comes back")
	}
}

func TestCopyForwardsAndUnforwardRestores(t *testing.T) {
	h := heap.New(roomy)
	b := h.NewBuffer()
	b.Reset(heap.Range{End: 100})
	original := b.New(48, 2, 48)
	h.SetSlot(original, 1, original)
	h.SetAge(original, 7)
	b.Reset(heap.Range{Start: 1 << 39, End: 1 << 40})

	copied := b.Copy(original)
	assert.Equal(t, copied, h.Resolve(original))
	assert.Equal(t, []heap.Ref{heap.Null, original}, h.Slots(copied))
	assert.Equal(t, []uint64{1 << 39, 48, 7}, []uint64{h.Address(copied), h.Size(copied), uint64(h.Age(copied))})

	assert.Equal(t, copied, h.Unforward(original))
	assert.Equal(t, original, h.Resolve(copied))
	assert.Equal(t, original, h.Resolve(original))
	assert.Equal(t, []uint64{0, 48}, []uint64{h.Address(original), h.Size(original)})
}

func TestRepackWinsBackHostMemoryAndKeepsTheGraph(t *testing.T) {
	const objects, every = 400_000, 50
	h := heap.New(roomy)
	b := h.NewBuffer()
	b.Reset(heap.Everything())
	head := heap.Null
	for i := range objects {
		o := b.New(16, 1, 16)
		if i%every == 0 {
			h.Set(o, heap.Marked)
			h.SetSlot(o, 0, head)
			head = o
		}
	}
	h.Sweep(heap.Everything(), heap.Marked, heap.Marked, nil)
	before := h.HostBytes()

	h.Repack(func(renamed func(heap.Ref) heap.Ref) { head = renamed(head) })

	assert.Less(t, h.HostBytes(), before/20)
	for i := objects - every; i >= 0; i -= every {
		require.Equal(t, heap.Address(16*i), h.Address(head))
		head = h.Slot(head, 0)
	}
	assert.Equal(t, heap.Null, head)
}

func TestTheHostLimitHolds(t *testing.T) {
	h := heap.New(4 << 20)
	b := h.NewBuffer()
	b.Reset(heap.Everything())
	assert.PanicsWithError(t, "the simulated objects need more than 4 MiB of host memory", func() {
		for {
			b.New(16, 1, 16)
		}
	})
	assert.LessOrEqual(t, h.HostBytes(), uint64(4<<20))
}

func TestCensusFindsOverlap(t *testing.T) {
	h := heap.New(roomy)
	b := h.NewBuffer()
	for _, start := range []heap.Address{0, 24} {
		b.Reset(heap.Range{Start: start, End: 100})
		b.New(32, 0, 32)
	}
	_, err := h.Census()
	assert.ErrorContains(t, err, "overlap")
}

func TestCards(t *testing.T) {
	var cards heap.CardTable
	const far = 200 << 30
	for _, a := range []heap.Address{5, 1030, far + 1} {
		cards.Set(a, heap.Dirty)
	}
	cards.Clear(heap.Range{End: 512})

	var dirty []heap.Address
	rest := heap.Everything()
	for a, ok := cards.Next(rest); ok; a, ok = cards.Next(rest) {
		dirty = append(dirty, a)
		rest.Start = a + heap.CardSize
	}
	assert.Equal(t, []heap.Address{1024, far}, dirty)
	assert.Equal(t, heap.Dirty, cards.Get(1535))
	assert.Equal(t, heap.Clean, cards.Get(1536))
}

func TestANewObjectHasNullSlotsInMemoryThatWasUsedBefore(t *testing.T) {
	const size, objects = 64, 1000
	h := heap.New(1 << 20)
	space := heap.Range{End: size * objects}
	for round := range 4 {
		b := h.NewBuffer()
		b.Reset(space)
		for i := range objects {
			var o heap.Ref
			if slots := (i + round) % 7; b.Ready(slots) {
				o = b.Bump(size, slots, size)
			} else {
				o = b.New(size, slots, size)
			}
			for slot := range h.NumSlots(o) {
				require.Equal(t, heap.Null, h.Slot(o, slot))
				h.SetSlot(o, slot, o)
			}
		}
		b.Close()
		h.Free(space)
	}
}
