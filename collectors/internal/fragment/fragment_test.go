package fragment

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/heap"
)

const kib, mib = 1 << 10, 1 << 20

// holes is a free list with count entries of each size.
func holes(count int, sizes ...uint64) *heap.FreeList {
	list, at := new(heap.FreeList), heap.Address(0)
	for range count {
		for _, size := range sizes {
			list.Insert(heap.Range{Start: at, End: at + size})
			at += size + heap.Alignment
		}
	}
	return list
}

// profileOf has seen one round of 100 MiB, with count objects of that size in it.
func profileOf(count int, size uint64) *Profile {
	p := new(Profile)
	for range count {
		p.Note(size)
	}
	p.EndRound(100 * mib)
	return p
}

func TestNothingIsFragmentedWithoutLargeObjects(t *testing.T) {
	assert.Zero(t, profileOf(100_000, 504).Estimate(1, holes(1000, 4*kib)), "too small to count")
	assert.Zero(t, profileOf(3, 8*kib).Estimate(1, holes(1000, 4*kib)), "too rare to count")
}

func TestHolesThatHoldNoObjectAreLeftOver(t *testing.T) {
	onlyObjects := profileOf(12800, 8*kib)
	assert.EqualValues(t, 1000*4*kib, onlyObjects.Estimate(1, holes(1000, 4*kib)))
	assert.EqualValues(t, 1000*4*kib, onlyObjects.Estimate(1, holes(1000, 4*kib, 16*kib)))
	assert.Zero(t, onlyObjects.Estimate(1, holes(1000, 16*kib)), "each holds two exactly")
}

func TestTLHsUseSmallHolesUntilAnObjectFails(t *testing.T) {
	// Half of the first stride of 400 holes goes to TLHs, and then the first object fails.
	assert.EqualValues(t, 3800*4*kib, profileOf(6400, 8*kib).Estimate(1, holes(4000, 4*kib)))
}

func TestOneLargeEntryGivesTheSizeOfAClass(t *testing.T) {
	seen := map[uint64]bool{}
	for seed := range uint64(20) {
		seen[profileOf(100, 2*kib).Estimate(seed, holes(1, 27*mib))] = true
	}
	// These are what the real VM logs for such a heap.
	assert.True(t, seen[24*mib] && seen[20*mib], "%v", seen)
}

func TestSharesFadeByTheLengthOfTheRound(t *testing.T) {
	p := profileOf(50, mib)
	assert.Equal(t, []ranked{{mib, 0.5}}, p.frequent())
	p.EndRound(90 * mib) // as long as nine average rounds of 10 MiB
	assert.Equal(t, []ranked{{mib, 0.25}}, p.frequent())
	p.EndRound(0)
	assert.Equal(t, []ranked{{mib, 0.25}}, p.frequent())
}

func TestAHeavySizeOutlastsManyLightOnes(t *testing.T) {
	p := new(Profile)
	p.Note(mib)
	for size := uint64(kib); size < 2*kib; size += 8 {
		p.Note(size)
	}
	p.EndRound(2 * mib)
	assert.Len(t, p.frequent(), frequentSizes)
	assert.Equal(t, ranked{mib, 0.5}, p.frequent()[0])
}
