package lifetime

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/internal/exact"
)

func TestDrawsFollowTheirSurvivalFunctions(t *testing.T) {
	const mib, draws = 1 << 20, 100000
	for name, c := range map[string]struct {
		model    Model
		survival func(t float64) float64
	}{
		"fixed":       {New(Fixed, 3*mib, 0), func(t float64) float64 { return min(1, math.Floor(3*mib/t)) }},
		"exponential": {New(Exponential, mib, 0), func(t float64) float64 { return math.Exp(-t / mib) }},
		"decay": {New(Decay, float64(Decay.UsualMean()), 0), func(t float64) float64 {
			return math.Exp2(-t / (4 * mib))
		}},
		"weibull": {New(Weibull, float64(Weibull.UsualMean()), 0.5), func(t float64) float64 {
			return math.Exp(-math.Sqrt(t / mib))
		}},
		"pareto":  {New(Pareto, 3*mib, 1.5), func(t float64) float64 { return min(1, math.Pow(mib/t, 1.5)) }},
		"forever": {New(Forever, 0, 0), func(float64) float64 { return 1 }},
		"mixture": {New(Mixture, float64(Mixture.UsualMean()), 0), func(t float64) float64 {
			return 0.95*math.Exp(-t/(mib/16)) + 0.045*math.Exp(-t/(8*mib)) + 0.005*math.Exp(-t/(1024*mib))
		}},
	} {
		for _, age := range []float64{mib / 16, 2 * mib, 32 * mib} {
			r, survivors := exact.NewRand(1), 0.0
			for range draws {
				if c.model.Draw(r) > age {
					survivors++
				}
			}
			want := c.survival(age)
			assert.InDelta(t, want, survivors/draws, 4*math.Sqrt(want*(1-want)/draws), "%s at %v", name, age)
		}
	}
}

func TestTicksRoundAndSaturate(t *testing.T) {
	for want, model := range map[uint64]Model{0: {}, 3: New(Fixed, 170, 0), Never: New(Forever, 0, 0)} {
		assert.Equal(t, want, model.Ticks(exact.NewRand(1), 64))
	}
}

func TestWheelExpiresEachItemAtItsTick(t *testing.T) {
	var w Wheel[uint64]
	r, waiting := exact.NewRand(1), 0
	w.Add(Never, Never)
	for now := uint64(0); now < 200000; {
		if now < 60000 {
			ticks := 1 + r.Below(1<<r.IntN(18))
			w.Add(now+ticks, ticks)
			waiting++
		}
		now++
		w.Tick(func(due uint64) {
			require.Equal(t, now, due)
			waiting--
		})
	}
	assert.Zero(t, waiting)
}

func TestAdvanceLeapsToEachItemInTurn(t *testing.T) {
	var w Wheel[uint64]
	r, waiting := exact.NewRand(1), 0
	now := uint64(0)
	advance := func(ticks uint64) {
		before := now
		now += ticks
		w.Advance(ticks, func(due uint64) {
			require.True(t, before < due && due <= now, "due at %d, expired from %d to %d", due, before, now)
			waiting--
		})
	}
	for range 5000 {
		ticks := 1 + r.Below(1<<r.IntN(45))
		w.Add(now+ticks, ticks)
		waiting++
		advance(r.Below(1 << r.IntN(40)))
	}
	advance(1 << 45)
	assert.Zero(t, waiting)
}
