package stats_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks/stats"
)

func TestUtilisationOfTheTextbookRun(t *testing.T) {
	const s = time.Second
	run := stats.NewTimeline([]stats.Pause{{Start: 1 * s, Length: s}, {Start: 3 * s, Length: s}}, 5*s)
	mmu := []float64{0, 1. / 2, 1. / 3, 1. / 2, 3. / 5, 3. / 5}
	bmu := []float64{0, 1. / 3, 1. / 3, 1. / 2, 3. / 5, 3. / 5}
	for i := range mmu {
		length := time.Duration(i+1) * s
		assert.InDelta(t, mmu[i], run.MMU(length).Utilisation(), 1e-15, "MMU(%v)", length)
		assert.InDelta(t, bmu[i], run.BMU(length).Utilisation(), 1e-15, "BMU(%v)", length)
	}
	assert.Equal(t, stats.Window{Start: s, Length: 3 * s, Paused: 2 * s}, run.BMU(2*s))
}

func TestUtilisationWithoutPausesIsWhole(t *testing.T) {
	for _, elapsed := range []time.Duration{0, time.Second} {
		run := stats.NewTimeline(nil, elapsed)
		assert.InDelta(t, 1, run.MMU(time.Millisecond).Utilisation(), 0)
		assert.InDelta(t, 1, run.BMU(0).Utilisation(), 0)
	}
}

// The twin tries every window of a run that is a few dozen ticks long. Ticks of an hour make
// the products in the comparison of two windows overflow 64 bits.
func TestUtilisationEqualsBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 1500 {
		tick := []time.Duration{1, time.Hour}[round%2]
		pauses, pausedBefore := randomRun(random, tick)
		ticks := len(pausedBefore) - 1
		run := stats.NewTimeline(pauses, time.Duration(ticks)*tick)
		bounded := 1.0
		for length := ticks; length > 0; length-- {
			least := 1.0
			for start := 0; start+length <= ticks; start++ {
				least = min(least, 1-float64(pausedBefore[start+length]-pausedBefore[start])/float64(length))
			}
			bounded = min(bounded, least)
			mmu, bmu := run.MMU(time.Duration(length)*tick), run.BMU(time.Duration(length)*tick)
			require.InDelta(t, least, mmu.Utilisation(), 1e-12, "MMU(%d) of %v", length, pausedBefore)
			require.InDelta(t, bounded, bmu.Utilisation(), 1e-12, "BMU(%d) of %v", length, pausedBefore)
			require.Equal(t, time.Duration(length)*tick, mmu.Length)
			require.GreaterOrEqual(t, bmu.Length, mmu.Length)
			for _, w := range []stats.Window{mmu, bmu} {
				inside := pausedBefore[(w.Start+w.Length)/tick] - pausedBefore[w.Start/tick]
				require.Equal(t, time.Duration(inside)*tick, w.Paused)
			}
		}
	}
}

// randomRun includes empty pauses, pauses that touch, and pauses at either end of the run.
func randomRun(random *rand.Rand, tick time.Duration) (pauses []stats.Pause, pausedBefore []int) {
	pausedBefore = []int{0}
	pass := func(ticks, paused int) {
		for range ticks {
			pausedBefore = append(pausedBefore, pausedBefore[len(pausedBefore)-1]+paused)
		}
	}
	for range random.IntN(10) {
		pass(random.IntN(7), 0)
		length := random.IntN(5)
		pauses = append(pauses, stats.Pause{Start: time.Duration(len(pausedBefore)-1) * tick, Length: time.Duration(length) * tick})
		pass(length, 1)
	}
	pass(random.IntN(4), 0)
	return pauses, pausedBefore
}
