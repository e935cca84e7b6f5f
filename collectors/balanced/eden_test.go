package balanced

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnEdenStepIsATwentiethOfEdenWithinBounds(t *testing.T) {
	for regions, want := range map[int]int{10: 2, 41: 3, 100: 5, 101: 6, 1000: 10} {
		step, _ := defaults.Eden.step(regions, 9, ms)
		assert.Equal(t, want, step, "%d regions", regions)
	}
}

func TestEdenKeepsItsSizeOnlyInsideTheBand(t *testing.T) {
	for overheadPercent, want := range map[float64]int{1.9: -5, 2: 0, 5: 0, 5.1: 5} {
		step, _ := defaults.Eden.step(100, overheadPercent, ms)
		assert.Equal(t, want, step, "%v%% of the time", overheadPercent)
	}
}

// With 4% of the time in collection, the score falls under 2 when the pause's own score passes 0.
// That is two thirds of a ramp after the target.
func TestAPauseALittleOverTheTargetIsTolerated(t *testing.T) {
	tolerated, _ := defaults.Eden.step(100, 4, 213*ms)
	tooLong, _ := defaults.Eden.step(100, 4, 214*ms)
	assert.Zero(t, tolerated)
	assert.Negative(t, tooLong)
}

func TestThePredictedPauseGrowsWithTheLogarithmOfEden(t *testing.T) {
	slope, fitted := pauseSlope(1e9, mib, 105*ms)
	assert.True(t, fitted)
	m := edenModel{edenBytes: 1e9, pause: 105 * nanosPerMs, pauseSlope: slope}
	assert.InDelta(t, 5, m.predictedPause(mib-1e9)/nanosPerMs, 0.01, "one region")
	assert.InDelta(t, 205.15, m.predictedPause(2e9)/nanosPerMs, 0.01, "3 GB doubles the logarithm")

	m.pause = 2 * nanosPerMs
	m.pauseSlope = float64(defaultPauseSlope)
	assert.InDelta(t, 5, m.predictedPause(0)/nanosPerMs, 0.01)
	assert.InDelta(t, 101.5, m.predictedPause(2e7)/nanosPerMs, 0.01)
}

func TestAPauseThatIsTooShortToFitKeepsTheLastCurve(t *testing.T) {
	c := idleCollector(t, 200)
	c.eden.regions = 100
	c.history.partials.averagePause = 20 * ms
	c.eden.fitPauseCurve()
	assert.InDelta(t, 152, c.eden.pauseSlope/nanosPerMs, 0.5)

	c.history.partials.averagePause = 5 * ms
	c.eden.fitPauseCurve()
	assert.InDelta(t, 152, c.eden.pauseSlope/nanosPerMs, 0.5)
}

func TestThePauseScoreIsFlatUpToTheTargetAndThenExponential(t *testing.T) {
	for pause, want := range map[float64]float64{1: 3.5, 200: 3.5, 300: 7.2, 400: 24.6, 1000: 100} {
		assert.InDelta(t, want, defaults.Eden.pauseScore(pause*nanosPerMs), 0.05, "%v ms", pause)
	}
}

// The best eden is near 570 MiB, and the search tries every tenth MiB.
func TestTheModelChangesEdenOnlyForAClearGain(t *testing.T) {
	for edenMiB, wantMiB := range map[float64]float64{
		200: 370,
		430: 140, // scores 2.6% better
		440: 0,   // would score 2.3% better
	} {
		slope, _ := pauseSlope(uint64(edenMiB*mib), mib, 20*ms)
		change, _ := defaults.Eden.bestChange(edenModel{
			edenBytes: edenMiB * mib, pauseSlope: slope, spareBytes: (1000 - edenMiB) * mib,
			pause: 20 * nanosPerMs, programTime: 2 * edenMiB * nanosPerMs,
			phaseCost: 1000 * nanosPerMs, partialsPerPhase: 50,
		})
		assert.InDelta(t, wantMiB, change/mib, 0.01, "an eden of %v MiB", edenMiB)
	}
}

// busyCollector has an eden of 100 regions, and spends a tenth of its time in partial collections.
// A step would add 5 regions, and the model would add 299.
func busyCollector(t *testing.T, regions int) *collector {
	t.Helper()
	c := idleCollector(t, regions)
	c.eden.ideal = 100
	c.defragmenter.freeTenure = 800 * mib
	c.history.partials = partialTimes{
		averagePause: 20 * ms, averageInterval: 200 * nanosPerMs, overheadPercent: 10, lastPause: 20 * ms,
	}
	c.eden.pauseSlope, _ = pauseSlope(100*mib, mib, 20*ms)
	c.history.markPhase = phaseHistory{cost: 1000 * ms, partialsBefore: 50, partialsSince: 1}
	return c
}

func TestEdenStopsSteppingInTheLastTenthOfTheHeapsGrowth(t *testing.T) {
	assert.Equal(t, 5, busyCollector(t, 24+899).eden.idealChange())
	assert.Zero(t, busyCollector(t, 24+901).eden.idealChange())
}

func TestInAFullyGrownHeapEdenMovesPartOfTheWayNowAndThen(t *testing.T) {
	c := busyCollector(t, 1024)
	changes := map[int]int{}
	for partials := 1; partials <= 40; partials++ {
		c.history.markPhase.partialsSince = partials
		if change := c.eden.idealChange(); change != 0 {
			changes[partials] = change
		}
	}
	// The blend with the step is rounded down, which can lose a region.
	assert.InDeltaMapValues(t, map[int]int{16: 299 / 4, 32: 299 / 4}, changes, 1)

	c.history.markPhase.needsSweep = true
	assert.InDelta(t, 299/2, c.eden.idealChange(), 1)
}

func TestBeforeAnyMarkPhaseTheModelGuessesItsCostAndTheFreeMemory(t *testing.T) {
	c := busyCollector(t, 1024)
	c.history.markPhase.cost = 0
	c.history.liveSet.bytes = 224 * mib
	change, _ := c.settings.Eden.bestChange(c.eden.model())
	assert.InDelta(t, 420, change/mib, 0.01)
}

func TestEdenStartsAtAQuarterOfTheHeapAndStaysBetweenTwoRegionsAndThreeQuarters(t *testing.T) {
	assert.EqualValues(t, 256*mib, DefaultSettings(1024*mib, 1024*mib).Eden.Initial)
	for overheadPercent, want := range map[float64]int{0: 2, 50: 768} {
		c := busyCollector(t, 24)
		c.history.partials.overheadPercent = overheadPercent
		for range 200 {
			c.eden.resize()
		}
		assert.Equal(t, want, c.eden.regions)
	}
}
