package metronome

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/internal/exact"
)

const ms = time.Millisecond

// The twin keeps one entry for each nanosecond of a tiny window.
func TestTrackerAgreesWithATickByTickRecord(t *testing.T) {
	const window = 500
	rand := exact.NewRand(1)
	tracker := newTracker(window)
	ticks := make([]timeOwner, window)
	for range 5000 {
		longest := []int{3, 40, 2 * window}[rand.IntN(100)/48] // the last only now and then
		length := rand.IntN(longest)
		owner := timeOwner(rand.Chance(0.4))
		tracker.add(time.Duration(length), owner)
		ticks = append(ticks, slices.Repeat([]timeOwner{owner}, length)...)[length:]
		var used, sum time.Duration
		for _, tick := range ticks {
			if tick == collectorTime {
				used++
			}
		}
		for _, s := range tracker.slices {
			sum += s.length
		}
		require.Equal(t, used, tracker.used)
		require.EqualValues(t, window, sum)
	}
}

func TestCollapsingKeepsTheUtilisationAndAssumesTheWorst(t *testing.T) {
	tracker := newTracker(time.Second)
	for !tracker.full() {
		tracker.add(ms, collectorTime)
		tracker.add(2*ms, applicationTime)
	}
	used := tracker.used
	tracker.collapse()
	assert.Equal(t, []timeSlice{{time.Second - used, applicationTime}, {used, collectorTime}}, tracker.slices)
	tracker.add(time.Second-used, applicationTime)
	assert.Equal(t, used, tracker.used)
}

// A collector with endless work, paced by the rules alone, gets close to its budget and never more.
func TestPacingReachesTheTarget(t *testing.T) {
	for _, beat := range []time.Duration{ms, 3 * ms, 20 * ms} {
		for target := 10; target <= 90; target += 5 {
			p := pacing{beat: beat, window: beatsPerWindow * beat, targetPercent: target}
			tracker := newTracker(p.window)
			var most time.Duration
			for range 200 {
				tracker.add(beat, applicationTime)
				again, _ := p.quantumDue(tracker.used)
				for beats := 1; again; beats++ {
					tracker.add(p.allowance(tracker.used), collectorTime)
					most = max(most, tracker.used)
					again, _ = p.doubleBeat(beats, tracker.used)
				}
			}
			// Quanta of whole beats, a beat apart, have a limit of their own.
			limit := p.window * time.Duration(p.maxBeats()) / time.Duration(p.maxBeats()+1)
			assert.LessOrEqual(t, most, p.budget(), "beat %v, target %d", beat, target)
			assert.GreaterOrEqual(t, most, min(p.budget(), limit)-2*beat, "beat %v, target %d", beat, target)
		}
	}
}

func TestPacingFigures(t *testing.T) {
	for beat, want := range map[time.Duration]struct {
		period  time.Duration
		skipped int
	}{ms: {333 * time.Microsecond, 0}, 2 * ms: {ms, 0}, 3 * ms: {ms, 0}, 9 * ms: {3 * ms, 12}} {
		p := pacing{beat: beat}
		assert.Equal(t, want.period, p.alarmPeriod())
		assert.Equal(t, want.skipped, p.checksToSkip())
	}
	p := pacing{beat: 3 * ms, window: 60 * ms, targetPercent: 70}
	_, why := p.quantumDue(15 * ms)
	assert.Equal(t, "wait", why.Outcome)
	assert.NotContains(t, why.String(), "{")
	assert.Zero(t, p.allowance(time.Second))
	p.targetPercent = 95
	assert.False(t, p.feasible())
}

func TestTheNextTriggerLeavesHeadroom(t *testing.T) {
	rand := exact.NewRand(2)
	for range 1000 {
		trigger := trigger{initial: rand.Below(1000), headroom: rand.Below(100)}
		left := rand.Below(1500)
		level, why := trigger.next(left)
		trigger.current = level
		assert.Equal(t, left+trigger.headroom > trigger.initial, why.Outcome == "raise")
		early, _ := trigger.passed(max(left+trigger.headroom, trigger.initial))
		due, _ := trigger.passed(max(left+trigger.headroom, trigger.initial) + 1)
		assert.False(t, early)
		assert.True(t, due)
	}
}

func TestRefillsGrowWithUseAndShrinkWithout(t *testing.T) {
	var r refill
	r.restart()
	assert.EqualValues(t, firstRefillBytes, r.size)
	for range 200 {
		r.took(r.size)
	}
	r.restart()
	assert.EqualValues(t, maxRefillBytes, r.size, "a busy cache keeps its size")
	r.took(r.size)
	r.restart()
	assert.EqualValues(t, maxRefillBytes/2, r.size)
	r.restart()
	assert.EqualValues(t, firstRefillBytes, r.size)
}

func TestTheSmallestHoleFollowsFreeMemory(t *testing.T) {
	p := holePolicy{minBytes: firstMinHoleBytes}
	for _, step := range []struct{ percentFree, least uint64 }{{95, 1024}, {55, 64}, {5, 16}, {75, 256}} {
		for range 50 {
			p, _ = p.afterCycle(step.percentFree, 100)
		}
		assert.Equal(t, step.least, p.minBytes, "%d%% free", step.percentFree)
	}
}

func TestAnObjectTakesTheSmallestCellThatHoldsIt(t *testing.T) {
	s := newSpace(regionSize, 1)
	sizes := cellSizes()
	require.Len(t, sizes, 63, "J9VMGC_SIZECLASSES_NUM_SMALL")
	for class, size := range sizes {
		assert.Equal(t, class, s.classOf(size))
		assert.Equal(t, class+1, s.classOf(size+1))
	}
}
