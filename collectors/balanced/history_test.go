package balanced

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/hooks"
)

func TestTheTimesOfPartialCollectionsAreAveraged(t *testing.T) {
	times := newHistory(&defaults).partials
	times.started(1000 * ms)
	times.ended(1010 * ms)
	times.started(1200 * ms)
	times.ended(1230 * ms)
	assert.Equal(t, 20*ms, times.averagePause, "of 10 and 30 ms")
	assert.InDelta(t, 100, times.averageInterval/nanosPerMs, 1e-9, "of 0 and 200 ms")
	assert.InDelta(t, 7.5, times.overheadPercent, 1e-9, "of the 5% that is assumed, and 10 ms in 100")
}

// partialsOf runs n partial collections of that length, 40 ms apart, and returns the overhead.
func partialsOf(times *partialTimes, n int, pause time.Duration) float64 {
	for range n {
		start := times.lastStart + 40*ms
		times.started(start)
		times.ended(start + pause)
	}
	return times.overheadPercent
}

func TestPausesCountInWholeMilliseconds(t *testing.T) {
	times := newHistory(&defaults).partials
	assert.InDelta(t, 5, partialsOf(&times, 50, 999*time.Microsecond), 1e-9, "as is assumed at first")
	assert.False(t, times.measured())
	assert.InDelta(t, 2.5, partialsOf(&times, 50, 1999*time.Microsecond), 0.01, "1 ms in 40")
}

func TestTheOverheadDoesNotStayHighWhenPausesFallUnderAMillisecond(t *testing.T) {
	times := newHistory(&defaults).partials
	assert.InDelta(t, 50, partialsOf(&times, 30, 20*ms), 0.5)
	assert.InDelta(t, 2.5, partialsOf(&times, 50, ms/2), 0.01, "1 ms in 40")
	assert.Zero(t, times.averagePause)
}

func TestWhatCopyingFindsIsAveraged(t *testing.T) {
	h := newHistory(&defaults).copying
	stats := &hooks.CopyForwardStats{EdenRegions: 10, Eden: hooks.CopyCounts{Bytes: 2 * mib}}
	h.traced(stats, 4)
	h.edenCopied(stats, mib)
	assert.InDelta(t, 0.6, h.edenSurvival, 1e-9, "of all, which is assumed, and a fifth")
	assert.InDelta(t, 2, h.survivorRegions, 1e-9)
}

func TestConsumptionIgnoresAPartialThatFollowsAFullHeapAndMovesSlowly(t *testing.T) {
	var c consumption
	c.partialEnded(50, reclaimable{})
	c.partialEnded(40, reclaimable{byAll: 1})
	c.partialEnded(10, reclaimable{})
	assert.InDelta(t, 2, c.regionsPerPartial, 1e-9)
}

func TestTheSpeedOfMarkingFollowsGlobalMarksFasterThanPartialOnes(t *testing.T) {
	after := func(weight float64) float64 {
		var rate scanRate
		rate.measure(1000, 1000, weight)
		rate.measure(1000, 3000, weight)
		return rate.timePerByte()
	}
	assert.InDelta(t, 2, after(globalScanWeight), 1e-9)
	assert.InDelta(t, 1.1, after(partialScanWeight), 1e-9)
}

func TestTheCostOfAMarkPhaseIsGuessedUntilOneHasRun(t *testing.T) {
	var h phaseHistory
	h.started(time.Second, 10*ms)
	assert.Equal(t, 50*ms, h.cost)
	h.work = 70 * ms
	h.started(2*time.Second, 10*ms)
	assert.Equal(t, 70*ms, h.cost)
}

func TestOneSampleMovesTheSurvivalRates(t *testing.T) {
	rates := newSurvivalRates(1)
	rates.learn([]survivalSample{
		{},
		{totalBytes: 100, collectedBytes: 100, projectedBytes: 100, survivedBytes: 0},
	})
	assert.InDelta(t, 0.802, rates[1].perPartial, 1e-9, "a fifth of the way to a hundredth")
	assert.InDelta(t, 0.3, rates[0].longTerm, 1e-9, "all survive this age, and none the next")
}

func TestNewlyOldRegionsRaiseTheDefragmentationGoalForAWhile(t *testing.T) {
	c := idleCollector(t, 24)
	r := c.takeRegion(c.settings.MaxAge)
	r.occupied = 100_000
	c.defragmenter.noteNewlyOld(r)
	for _, want := range []float64{20_000, 16_000, 12_800} {
		c.defragmenter.averageNewlyOld()
		assert.InDelta(t, want, c.defragmenter.goal(), 1)
	}
}
