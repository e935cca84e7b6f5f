package sweep_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/collectors/internal/sweep"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
)

const (
	spaceSize, chunkSize = 1 << 20, 16 << 10
	// From this size on, a gap always covers a whole word of the mark map.
	alwaysSeen = 1024
)

// litter fills a heap with objects, some larger than a chunk, and marks some. It returns the gaps
// between those.
func litter(seed uint64) (h *heap.Heap, live heap.Tally, gaps []heap.Range) {
	h = heap.New(1 << 26)
	random, b := exact.NewRand(seed), h.NewBuffer()
	b.Reset(heap.Range{End: spaceSize})
	var end heap.Address
	for {
		size := 16 + 8*random.Below(40)
		if random.Chance(0.005) {
			size *= 200
		}
		if size > b.Room() {
			return h, live, append(gaps, heap.Range{Start: end, End: spaceSize})
		}
		o := b.New(size, 0, size)
		if random.Chance(0.2) {
			h.Set(o, heap.Marked)
			live.Add(size)
			gaps = append(gaps, heap.Range{Start: end, End: h.Address(o)})
			end = b.Top()
		}
	}
}

func TestEveryLargeGapIsListedWhateverTheOrderOfSweeping(t *testing.T) {
	for seed := range uint64(30) {
		h, live, gaps := litter(seed)
		list, work := heap.FreeList{Minimum: alwaysSeen}, sweep.Work{}
		s := sweep.New(h, sweep.Space{Range: heap.Range{End: spaceSize}, List: &list}, chunkSize, nil, &work)
		if seed%2 == 0 {
			s.SweepTop()
			s.Connect(alwaysSeen)
			assert.Equal(t, 5, s.Sweep(5))
			assert.False(t, s.Pending(0))
			assert.True(t, s.Pending(spaceSize/2))
			s.DropDead()
		}
		s.Finish()
		want := slices.DeleteFunc(gaps, func(r heap.Range) bool { return r.Size() < alwaysSeen })
		require.Equal(t, want, slices.Collect(list.Entries()), "seed %d", seed)
		assert.Equal(t, sweep.Work{Swept: spaceSize, Connected: spaceSize, Live: live}, work)
		assert.Equal(t, list.Free(), s.Freed)
		var left heap.Tally
		for o := range h.Objects(heap.Everything()) {
			require.False(t, h.Is(o, heap.Marked))
			left.Add(h.Size(o))
		}
		assert.Equal(t, live, left)
	}
}

func TestAnObjectMayReachIntoTheSpaceAbove(t *testing.T) {
	h := heap.New(1 << 26)
	b := h.NewBuffer()
	b.Reset(heap.Range{End: spaceSize})
	h.Set(b.New(spaceSize*3/4, 0, spaceSize*3/4), heap.Marked)
	var lower, upper heap.FreeList
	var work sweep.Work
	below := sweep.New(h, sweep.Space{Range: heap.Range{End: spaceSize / 2}, List: &lower}, chunkSize, nil, &work)
	above := sweep.Space{Range: heap.Range{Start: spaceSize / 2, End: spaceSize}, List: &upper}
	sweep.New(h, above, chunkSize, below, &work).Finish()
	assert.Equal(t, []heap.Range{{Start: spaceSize * 3 / 4, End: spaceSize}}, slices.Collect(upper.Entries()))
}
