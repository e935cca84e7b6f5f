package metronome

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
)

func TestEachCellIsAnEighthLargerThanTheLastUpToARegion(t *testing.T) {
	sizes := cellSizes()
	assert.EqualValues(t, heap.MinObjectSize, sizes[0])
	for class := 1; class < len(sizes); class++ {
		want := min(exact.RoundUp(sizes[class-1]*9/8, heap.Alignment), regionSize)
		assert.Equal(t, want, sizes[class], "class %d", class)
	}
}

func TestFullerRegionsAreReusedFirstAndLikeOnesInTurn(t *testing.T) {
	class := sizeClass{cellSize: regionSize / 100, cellsPerRegion: 100}
	// Each region is named after its percent of live cells.
	for _, livePercent := range []regionID{1, 14, 15, 29, 30, 49, 50, 99} {
		class.makeAvailable(livePercent, uint64(livePercent))
	}
	var order []regionID
	for range 8 {
		id, _ := class.takeAvailable()
		order = append(order, id)
	}
	assert.Equal(t, []regionID{50, 99, 30, 49, 15, 29, 1, 14}, order)
}

func TestABusyCacheGrowsInStepsToItsLimit(t *testing.T) {
	var r refill
	r.restart()
	var sizes []uint64
	for range 100 {
		sizes = append(sizes, r.size)
		r.took(r.size)
	}
	assert.Equal(t, []uint64{256, 512, 768}, sizes[:3])
	assert.Equal(t, []uint64{16128, 16384, 16384}, sizes[62:65])
}

func TestTheSmallestHoleFollowsAnEmptyHeapSlowly(t *testing.T) {
	p := holePolicy{minBytes: firstMinHoleBytes}
	var sizes []uint64
	for range 6 { // the average is 18, 32, 43, 53, 60 and 66 percent
		p, _ = p.afterCycle(90, 100)
		sizes = append(sizes, p.minBytes)
	}
	assert.Equal(t, []uint64{16, 16, 32, 64, 64, 128}, sizes)
}

func TestTheSmallestHoleStaysAsItIsNearADoubling(t *testing.T) {
	const before = 24
	for freePercent, want := range map[float32]uint64{50.5: before, 51.5: 64, 58.5: 64, 59.5: before} {
		p, _ := holePolicy{minBytes: before, averageFreePercent: freePercent}.afterCycle(uint64(10*freePercent), 1000)
		assert.Equal(t, want, p.minBytes, "%v%% free", freePercent)
	}
}
