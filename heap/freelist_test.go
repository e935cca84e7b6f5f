package heap_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
)

// freeBytes is the naive twin of a free list: a flag for each byte.
type freeBytes []bool

func (f freeBytes) set(r heap.Range, free bool) {
	for a := r.Start; a < r.End; a++ {
		f[a] = free
	}
}

// entries lists the stretches of at least minimum bytes, and forgets the others.
func (f freeBytes) entries(minimum uint64) (all []heap.Range) {
	for a := uint64(0); a < uint64(len(f)); a++ {
		r := heap.Range{Start: a}
		for a < uint64(len(f)) && f[a] {
			a++
		}
		r.End = a
		if r.Size() >= minimum {
			all = append(all, r)
		} else {
			f.set(r, false)
		}
	}
	return all
}

func TestFreeListAgreesWithAByteMap(t *testing.T) {
	const space, minimum = 3000, 4
	for seed := range uint64(20) {
		random := exact.NewRand(seed)
		list := heap.FreeList{Minimum: minimum}
		twin := make(freeBytes, space)
		for range 1000 {
			start, size := random.Below(space-40), 1+random.Below(30)
			r, before := heap.Range{Start: start, End: start + size}, twin.entries(minimum)
			switch random.Below(8) {
			case 0:
				i := slices.IndexFunc(before, func(e heap.Range) bool { return e.Size() >= size })
				a, ok := list.Allocate(size)
				require.Equal(t, i >= 0, ok)
				if ok {
					require.Equal(t, before[i].Start, a)
					twin.set(heap.Range{Start: a, End: a + size}, false)
				}
			case 1:
				got, ok := list.AllocateUpTo(size)
				require.Equal(t, len(before) > 0, ok)
				require.Less(t, got.Size(), size+minimum)
				twin.set(got, false)
			case 2:
				list.Remove(r)
				twin.set(r, false)
			default:
				if !slices.Contains(twin[r.Start:r.End], true) {
					list.Add(r)
					twin.set(r, true)
				}
			}
			want, free := twin.entries(minimum), uint64(0)
			require.True(t, slices.Equal(want, slices.Collect(list.Entries())), "seed %d", seed)
			for _, e := range want {
				free += e.Size()
			}
			require.Equal(t, free, list.Free())
		}
	}
}

func TestFreeListAsksToBeReplenished(t *testing.T) {
	var list heap.FreeList
	unswept := []heap.Range{{Start: 0, End: 10}, {Start: 20, End: 60}}
	list.Replenish = func(uint64) bool {
		if len(unswept) == 0 {
			return false
		}
		list.Insert(unswept[0])
		unswept = unswept[1:]
		return true
	}
	a, ok := list.Allocate(30)
	assert.True(t, ok)
	assert.EqualValues(t, 20, a)
	_, ok = list.Allocate(30)
	assert.False(t, ok)
}

func TestOnlyLargeObjectsUseTheLOA(t *testing.T) {
	const size, loa = 1 << 20, 256 << 10
	pool := heap.NewPool(heap.Range{End: size}, loa, 768)
	first, _ := pool.Allocate(heap.LargeObjectSize, false)
	assert.Zero(t, first, "the SOA is tried first")
	pool.AllocateUpTo(size, false)

	_, ok := pool.AllocateUpTo(4096, false)
	assert.False(t, ok)
	_, ok = pool.Allocate(heap.LargeObjectSize-8, false)
	assert.False(t, ok)
	large, _ := pool.Allocate(heap.LargeObjectSize, false)
	assert.EqualValues(t, size-loa, large)
	_, ok = pool.Allocate(16, true)
	assert.True(t, ok)
}

func TestPoolResizeCarriesFreeMemoryOverTheBoundary(t *testing.T) {
	const mib = 1 << 20
	pool := heap.NewPool(heap.Range{End: 4 * mib}, mib, 768)
	pool.Allocate(mib, false)
	assert.EqualValues(t, 3*mib, pool.FreeTail(0))

	pool.Resize(8*mib, 2*mib)
	assert.Equal(t, []heap.Range{{Start: mib, End: 6 * mib}}, slices.Collect(pool.Small.Entries()))
	assert.Equal(t, []heap.Range{{Start: 6 * mib, End: 8 * mib}}, slices.Collect(pool.Large.Entries()))

	pool.Resize(3*mib, mib)
	assert.Equal(t, []heap.Range{{Start: mib, End: 2 * mib}}, slices.Collect(pool.Small.Entries()))
	assert.Equal(t, []heap.Range{{Start: 2 * mib, End: 3 * mib}}, slices.Collect(pool.Large.Entries()))
}

// The time of one allocation should grow with the logarithm of the list's length.
func BenchmarkFirstFitBehindSmallEntries(b *testing.B) {
	var list heap.FreeList
	const small = 1 << 20
	for i := range uint64(small) {
		list.Insert(heap.Range{Start: i * 2048, End: i*2048 + 1024})
	}
	list.Insert(heap.Range{Start: small * 2048, End: 1 << 60})
	for b.Loop() {
		list.Allocate(1032)
	}
}
