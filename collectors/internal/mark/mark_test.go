package mark_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/collectors/internal/mark"
	"github.com/heapsim/heapsim/collectors/semispace"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// graph makes count objects of two slots each, and a marker with the fewest packets.
func graph(t *testing.T, count int) (*vm.VM, *mark.Marker, []heap.Ref) {
	t.Helper()
	settings := vm.DefaultSettings()
	settings.Costs = vm.OMRCosts() // under which a scan costs the same wherever the object lies
	v, err := vm.New(settings, semispace.New(), hooks.New())
	require.NoError(t, err)
	b := v.Heap.NewBuffer()
	b.Reset(heap.Everything())
	objects := make([]heap.Ref, count)
	for i := range objects {
		objects[i] = b.New(24, 2, 24)
	}
	m := mark.New(v, mark.Config{Bit: heap.MarkedNext, OverflowBit: heap.SpareA, Packets: 1})
	m.Begin(v.NewTrace(vm.Trace{}))
	return v, m, objects
}

func TestMarkingFindsWhatAPlainWalkDoesDespiteOverflow(t *testing.T) {
	for _, budget := range []uint64{100, math.MaxUint64} {
		v, m, objects := graph(t, 100_000)
		h, random := v.Heap, exact.NewRand(budget)
		for _, o := range objects {
			h.SetSlot(o, 0, objects[random.IntN(len(objects))])
			h.SetSlot(o, 1, objects[random.IntN(len(objects))])
		}
		m.Mark(objects[0])
		for !m.Done() {
			require.Less(t, m.Drain(budget)/2, budget)
		}
		assert.Positive(t, m.Overflows)
		reached := h.Reach(func(yield func(heap.Ref) bool) { yield(objects[0]) },
			func(_ heap.Ref, _ int, to heap.Ref) heap.Ref { return to }, func(heap.Ref) {})
		for _, o := range objects {
			require.Equal(t, reached.Has(o), h.Is(o, heap.MarkedNext))
			require.False(t, h.Is(o, heap.SpareA|heap.Marked))
		}
		assert.Equal(t, m.Marked.Bytes, m.Scanned.Bytes, "each object is scanned once")
	}
}

func TestAListIsOneChainAndATreeIsNot(t *testing.T) {
	for fanOut, depth := range map[int]uint64{1: 1023, 2: 10} {
		v, m, objects := graph(t, 1023)
		for i, o := range objects[1:] {
			v.Heap.SetSlot(objects[i/fanOut], i%fanOut, o)
		}
		m.Mark(objects[0])
		m.Complete()
		work, chain := m.Cost()
		perScan := v.Costs.MarkObject + v.Costs.MarkByte.Times(24)
		assert.Equal(t, perScan.Times(depth), chain)
		assert.Equal(t, perScan.Times(1023), work)
	}
}

func TestScopeDeferralAndRenaming(t *testing.T) {
	_, m, objects := graph(t, 4)
	m.Scope = func(o heap.Ref) bool { return o != objects[0] }
	for _, o := range objects[:3] {
		m.Mark(o)
	}
	assert.EqualValues(t, 2, m.Marked.Objects)
	assert.Equal(t, objects[0], m.Survivor(objects[0]))
	assert.Equal(t, heap.Null, m.Survivor(objects[3]))

	m.Defer(m.Pop())
	m.Rename(func(o heap.Ref) heap.Ref { return map[heap.Ref]heap.Ref{objects[2]: objects[3]}[o] })
	assert.Equal(t, objects[3], m.Pop())
	assert.Equal(t, heap.Null, m.Pop())
}

func TestPacketStatsAreZeroUnlessThereWasAnOverflow(t *testing.T) {
	const packets = 20 // the fewest that there can be
	_, m, objects := graph(t, packets*mark.PacketSlots+1)
	for _, o := range objects[1:] {
		m.Mark(o)
	}
	assert.Zero(t, m.PacketStats(mark.Counts{}))
	m.Mark(objects[0])
	assert.Equal(t, hooks.WorkPacketStats{OverflowCount: 1, PacketCount: packets}, m.PacketStats(mark.Counts{}))
	assert.Zero(t, m.PacketStats(m.Counts))
}
