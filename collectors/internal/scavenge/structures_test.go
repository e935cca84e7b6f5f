package scavenge

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
)

func TestTheRememberedSetAgreesWithAMap(t *testing.T) {
	for seed := range uint64(100) {
		random := exact.NewRand(seed)
		limit := random.Below(2) * (8 + random.Below(2000))
		set, twin := newRememberedSet(1+random.Below(200), limit), map[heap.Ref]bool{}
		object := heap.Null
		for range 20 {
			for range random.IntN(60) {
				object++
				added := set.add(set.fragmentOf(random.Below(3)), object)
				if added {
					twin[object] = true
				} else {
					require.NotZero(t, limit, "an unbounded set overflowed")
					require.True(t, set.overflowed)
				}
			}
			set.flush()
			share := random.Float()
			set.retain(func(e *entry) bool {
				if random.Chance(share) {
					delete(twin, e.object)
				}
				return twin[e.object]
			})
			set.compact()

			var listed []heap.Ref
			for e := range set.all() {
				listed = append(listed, e.object)
			}
			slices.Sort(listed)
			require.Equal(t, slices.Sorted(maps.Keys(twin)), listed, "seed %d", seed)
			require.EqualValues(t, len(twin), set.count)
			require.True(t, limit == 0 || set.count*entryBytes < limit+entryBytes)
			for i, p := range set.puddles {
				require.True(t, p.room() == 0 || i == len(set.puddles)-1, "only the last puddle may have room")
			}
		}
	}
}

// However the nursery is tilted and resized, its halves stay adjacent, and all of allocate space is
// free but for the survivors.
func TestTheNurseryKeepsItsShape(t *testing.T) {
	const top, least = 256 * mib, 512 * kib
	slid := 0
	for seed := range uint64(100) {
		random, h := exact.NewRand(seed), heap.New(64*mib)
		n, buffer := newNursery(heap.Range{Start: top - 4*mib, End: top}, 0), h.NewBuffer()
		for range 30 {
			h.Free(n.allocate.Range)
			n.allocate.reset(n.allocate.Range)
			size := heap.MinObjectSize + exact.RoundDown(random.Below(n.survivor.Size()-heap.MinObjectSize), heap.Alignment)
			at, _ := n.survivor.take(size, exactly)
			buffer.Reset(at)
			survivor := buffer.New(size, 0, size)
			n.flip()
			n.tilt(min(n.survivor.Size(), exact.RoundUp(MinSemispace+random.Below(n.size()/4), heap.RegionSize)))

			before, wanted := n.size(), random.Below(n.size()/2)
			if random.Chance(0.4) && before < top/4 {
				grown := n.expand(wanted)
				require.LessOrEqual(t, grown, wanted)
				require.Equal(t, before+grown, n.size())
			} else if plan := n.planContraction(min(wanted, before-least)); n.allocatesHigh() && plan.bytes > 0 {
				slid += int(n.contract(h, plan).Objects)
				require.LessOrEqual(t, plan.bytes, wanted)
				require.Equal(t, before-plan.bytes, n.size())
			}

			require.Equal(t, heap.Range{Start: top - n.size(), End: top}, n.extent(), "seed %d", seed)
			require.Zero(t, n.size()%Granule)
			require.Positive(t, n.survivor.Size())
			require.Equal(t, n.survivor.Size(), n.survivor.free.Free())
			require.Equal(t, n.allocate.Size()-size, n.allocate.free.Free())
			for _, a := range []heap.Address{h.Address(survivor), h.Address(survivor) + size - 1} {
				require.True(t, n.allocate.Contains(a) && n.allocate.free.At(a).Empty(), "seed %d", seed)
			}
		}
	}
	require.Positive(t, slid, "no contraction had to move an object")
}
