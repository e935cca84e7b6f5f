package balanced

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
)

func TestAnUnhurriedIncrementFollowsThePartialPause(t *testing.T) {
	assert.Equal(t, 50*ms, usualIncrement(&partialTimes{}), "before any")
	for pause, want := range map[time.Duration]time.Duration{0: ms, 5 * ms: ms, 32 * ms: 10 * ms} {
		assert.Equal(t, want, usualIncrement(&partialTimes{lastStart: ms, averagePause: pause}), "a pause of %v", pause)
	}
}

func TestTheKickoffKeepsAHeadroom(t *testing.T) {
	c := idleCollector(t, 24)
	c.kickoff.setHeadroom(1000 * mib)
	c.history.consumption = consumption{regionsPerPartial: 1, reclaimable: reclaimable{byTargets: c.eden.ideal + 100}}
	wait, _ := c.kickoff.forecast(false).intermission()
	assert.Equal(t, 100-20-1, wait, "less the headroom, and the one increment that finishes")
}

func TestTheFirstBudgetAndTheFirstGuessAtItsSurvivors(t *testing.T) {
	c := idleCollector(t, 24)
	c.eden.ideal = 10
	c.taxation.start()
	assert.EqualValues(t, 10*mib, c.taxation.budget)
	assert.EqualValues(t, 13*mib, c.eden.reservedBytes())

	c.eden.ideal = 1
	c.taxation.start()
	assert.EqualValues(t, 2*mib, c.taxation.budget)
}

// addRegions takes n full regions of an age, of which so many percent are expected to be dead.
func addRegions(c *collector, n, age int, deadPercent float64) {
	for range n {
		r := c.takeRegion(age)
		r.occupied = mib
		r.projectedLive = uint64(mib * (100 - deadPercent) / 100)
	}
}

func TestTheMiddleAgedRegionsOfASetAreInProportionToItsNursery(t *testing.T) {
	c := idleCollector(t, 200)
	addRegions(c, 100, 0, 0)
	addRegions(c, 20, 5, 50)
	addRegions(c, 20, 6, 0)
	set := c.selector.selectByAge(true)
	assert.Equal(t, []int{100, 7, 3}, []int{set.nursery, set.profitable, set.sampled})
}

func TestARegionWithLittleDeadIsNotProfitable(t *testing.T) {
	c := idleCollector(t, 200)
	addRegions(c, 100, 0, 0)
	addRegions(c, 2, 5, 5.1)
	addRegions(c, 3, 5, 4.9)
	assert.Equal(t, 2, c.selector.selectByAge(true).profitable)
}

func TestACopyCacheGrowsWithWhatItsAgeHasCopied(t *testing.T) {
	for copied, want := range map[uint64]uint64{0: 8 * kib, 500 * kib: 50 * kib, 100 * mib: 128 * kib} {
		assert.Equal(t, want, (&destination{copiedBytes: copied}).cacheSize(), "after %d bytes", copied)
	}
}

func TestASweepListsLargeGapsAndTakesMiddlingOnesForObjects(t *testing.T) {
	c := idleCollector(t, 24)
	for bytes, want := range map[uint64]struct{ free, occupied uint64 }{
		760: {0, 0}, 768: {0, 768}, 2040: {0, 2040}, 2048: {2048, 0},
	} {
		r := c.takeRegion(3)
		r.free.Clear()
		r.noteGap(heap.Range{Start: r.Start, End: r.Start + bytes}, 1)
		assert.Equal(t, want.free, r.free.Free(), "a gap of %d", bytes)
		assert.Equal(t, want.occupied, r.occupied, "a gap of %d", bytes)
	}
}

func TestTheRestOfACopyCacheIsKeptOnlyInRegionsThatLeaveTheNursery(t *testing.T) {
	c := idleCollector(t, 24)
	var stats hooks.CopyForwardStats
	space := newSurvivorSpace(c, []*region{c.takeRegion(0), c.takeRegion(1)}, &stats)
	for age := range 2 {
		space.refill(&space.byAge[age], 16).New(16, 0, 16)
	}
	space.close()
	assert.EqualValues(t, minCacheBytes-16, stats.Eden.DiscardedBytes)
	assert.Zero(t, stats.Other.DiscardedBytes)
}
