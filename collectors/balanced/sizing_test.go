package balanced

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/hooks"
)

// Global work takes 1% of the time in these heaps, which adds 0.4 to each score.
func TestTheHeapScoreRisesSteeplyAsFreeMemoryRunsOut(t *testing.T) {
	for freePercent, want := range map[uint64]float64{90: 0.4, 60: 1.8, 30: 4.4, 10: 8.8, 1: 52.54, 0: 60.4} {
		h := heapOf(100*mib, (100-freePercent)*mib)
		assert.InDelta(t, want, defaults.Sizing.score(h, 0), 0.001, "%d%% free", freePercent)
	}
}

func TestHowFarTheHeapMoves(t *testing.T) {
	for _, c := range []struct {
		what             string
		sizeMiB, liveMiB uint64
		wantMiB          float64
	}{
		{"grows until the score is a tenth of a point inside the band", 1000, 800, 80},
		{"searches up to a quarter of its size", 1000, 920, 242},
		{"beyond that, grows by 2% for each point too many", 1000, 950, 178},
		{"shrinks until the score is inside the band", 1000, 400, -64},
		{"beyond a quarter of the free memory, shrinks by 1% for each point too few", 1000, 100, -16},
	} {
		plan, _ := defaults.Sizing.decide(heapOf(c.sizeMiB*mib, c.liveMiB*mib))
		assert.InDelta(t, c.wantMiB, float64(plan.bytes)/mib, 0.01, c.what)
	}
}

func TestAHeapThatGrowthCannotMendStillGrowsByATenth(t *testing.T) {
	h := heapOf(1000*mib, 100*mib)
	h.gcPercent = 15 // scores 6, at any size
	plan, _ := defaults.Sizing.decide(h)
	assert.Equal(t, resizePlan{100 * mib, hooks.ExpandFreeSpaceOrGCRatio}, plan)
}

func TestTheHeapDoesNotShrinkSoonAfterItHasGrown(t *testing.T) {
	c := idleCollector(t, 100)
	c.sizer.expandedInCycle = 10
	var allowed []bool
	for cycle := uint64(10); cycle <= 14; cycle++ {
		c.events.cycles = cycle
		allowed = append(allowed, c.sizer.mayShrink(hooks.GCDefault))
	}
	assert.Equal(t, []bool{false, false, false, true, true}, allowed)
}

func TestForcedResizingGoesUpAndDownInRuns(t *testing.T) {
	c := idleCollector(t, 100)
	var changesMiB []int64
	for range 11 {
		changesMiB = append(changesMiB, c.sizer.force(resizePlan{}).bytes/mib)
	}
	assert.Equal(t, []int64{2, 2, 2, 2, 2, -2, -2, -2, -2, -2, 2}, changesMiB)
}

func TestAHeapInsideTheBandGivesBackOneRegionAfterAMark(t *testing.T) {
	h := heapOf(1000*mib, 600*mib)
	plan, _ := defaults.Sizing.decide(h)
	assert.Equal(t, resizePlan{-mib, hooks.ContractFreeSpaceOrGCRatio}, plan)

	h.justMarked = false
	plan, _ = defaults.Sizing.decide(h)
	assert.Zero(t, plan)
}

func TestTheTimeInMarkPhasesFollowsWholePartialCollections(t *testing.T) {
	h := heapState{freeTenure: 10 * mib, gcPercent: 6, partialsPerPhase: 2}
	assert.InDelta(t, 6, h.gcPercentAfter(4*mib), 1e-9, "still 2")
	assert.InDelta(t, 4, h.gcPercentAfter(5*mib), 1e-9, "3")
	assert.True(t, math.IsInf(h.gcPercentAfter(-6*mib), 1), "none")
}
