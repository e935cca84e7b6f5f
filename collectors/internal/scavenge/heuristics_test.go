package scavenge

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

const kib, mib = 1 << 10, 1 << 20

// loads give a factor around 1 for each step.
func loads() map[string]func(step int) float64 {
	random := exact.NewRand(1)
	return map[string]func(int) float64{
		"steady":      func(int) float64 { return 1 },
		"stepped":     func(step int) float64 { return 0.5 + float64(min(step/100, 1)) },
		"oscillating": func(step int) float64 { return 0.7 + 0.6*float64(step%2) },
		"noisy":       func(int) float64 { return 0.8 + 0.4*random.Float() },
	}
}

func TestTiltSettlesOnRoomForTheSurvivors(t *testing.T) {
	const nursery, usual = 64 * mib, 10 * mib
	for name, load := range loads() {
		t.Run(name, func(t *testing.T) {
			settings := DefaultSettings()
			settings.Minimum = nursery
			tilt := newTilt(settings)
			size := uint64(nursery / 2)
			overflows := 0
			for step := range 300 {
				wanted := uint64(usual * load(step))
				if step >= 150 {
					assert.Less(t, size, uint64(2.5*usual), "survivor space is wasted")
					if wanted > size {
						overflows++
					}
				}
				tilt.observe(wanted, wanted > size)
				next, _ := tilt.choose(nursery, size, 4)
				require.Zero(t, next%heap.RegionSize)
				require.GreaterOrEqual(t, next, max(nursery/10, exact.Excess(size, nursery/10+1)))
				require.LessOrEqual(t, next, uint64(nursery/2))
				size = next
			}
			assert.LessOrEqual(t, overflows, 5)
		})
	}
}

// A scavenge costs the same whatever the nursery's size, and the time between them follows that size.
func TestSizingBringsTheTimeShareIntoItsBand(t *testing.T) {
	for name, load := range loads() {
		for _, size := range []uint64{8 * mib, 1024 * mib} {
			s := newSizer(DefaultSettings())
			var now time.Duration
			var share float64
			for step := range 6000 {
				took := time.Duration(load(step) * float64(2*time.Millisecond))
				between := time.Duration(size/kib) * time.Microsecond
				now += between + took
				share = exact.Average(share, float64(took)/float64(between+took), 0.9)
				sampled := s.observe(now-took, now, 1)
				if !sampled {
					continue
				}
				r, _ := s.choose(bounds{size: size, room: 4096 * mib, excess: size - mib, shrinkable: true})
				switch r.kind {
				case hooks.ResizeExpand:
					size += r.bytes
				case hooks.ResizeContract:
					size -= r.bytes
				default:
				}
			}
			assert.InDelta(t, 0.03, share, 0.023, "%s, ending at %d bytes", name, size)
		}
	}
}

func TestSizingRespectsTheSoftLimit(t *testing.T) {
	busy := newSizer(DefaultSettings())
	busy.share = 0.5
	r, _ := busy.choose(bounds{size: 8 * mib, room: 64 * mib, softLimit: 9 * mib})
	assert.Equal(t, resize{hooks.ResizeExpand, mib, hooks.ExpandScavengeRatioTooHigh}, r)

	busy.share = 0.5
	r, _ = busy.choose(bounds{size: 8 * mib, room: 64 * mib, excess: 7 * mib, shrinkable: true, softLimit: 6 * mib})
	assert.Equal(t, resize{hooks.ResizeContract, 2 * mib, hooks.ContractSoftMx}, r)
}

func TestSizingNamesTheOptionThatHoldsIt(t *testing.T) {
	settings := DefaultSettings()
	settings.Growth, settings.Shrinkage = PercentRange{}, PercentRange{}
	for share, want := range map[float64]string{
		0.5:  "takes 50% of the time, above 5%, but the options forbid it to grow.",
		0:    "takes only 0% of the time, but the options forbid it to shrink.",
		-0.4: "takes only 0% of the time",
	} {
		s := newSizer(settings)
		s.share = share
		r, decision := s.choose(bounds{size: 8 * mib, room: 64 * mib, excess: 7 * mib, shrinkable: true})
		assert.Zero(t, r)
		assert.Contains(t, decision.String(), want)
	}
}

func TestTheFirstAdaptiveAgeFallsAsTheNurseryDoubles(t *testing.T) {
	for nursery, age := range map[uint64]int{512 * kib: 8, 2 * mib: 6, 3 * mib: 6, 64 * mib: 1, 4096 * mib: 1} {
		assert.Equal(t, age, tenuringWith(Adaptive, 0, nursery).adaptiveAge, nursery)
	}
}

func TestTheAdaptiveAgeFollowsHowFullSurvivorSpaceIs(t *testing.T) {
	for flipped, age := range map[uint64]int{5 * mib: MaxAge, 20 * mib: 7, 40 * mib: 1} {
		tenuring := tenuringWith(Adaptive, 7, 0)
		for range 20 {
			tenuring.adapt(flipped, 100*mib)
		}
		mask, _ := tenuring.choose()
		assert.Equal(t, agesFrom(age), mask)
	}
}

// Half of each cohort dies in each scavenge until it is settledAge, and none after that.
func TestStrategiesFindTheAgeAtWhichObjectsStopDying(t *testing.T) {
	const settledAge = 3
	for strategy, latest := range map[Strategy]int{History: settledAge, Lookback: 2*settledAge + 1} {
		tenuring := tenuringWith(strategy, 0, mib)
		h := &tenuring.history
		for range 3 * historyLength {
			h.advance()
			h.noteAllocated(64 * mib)
			for age := range MaxAge {
				h[0].flipped[age+1] = h[1].flipped[age]
				if age < settledAge {
					h[0].flipped[age+1] /= 2
				}
			}
		}
		h.advance()
		mask, decision := tenuring.choose()
		assert.GreaterOrEqual(t, mask.youngest(), settledAge, decision)
		assert.LessOrEqual(t, mask.youngest(), latest, decision)
	}
}

// Each rule is added to the situation in turn, and must win over all that are there already.
func TestPercolationRulesApplyInOrder(t *testing.T) {
	s := situation{
		pressure: tenurePressure{sincePercolate: 5, sinceGlobal: 5, lastSize: 16 * mib, lastFree: 10 * mib},
		expected: mib, minFree: 30, maxFree: 60,
		size: 16 * mib, free: 4 * mib, soaFree: 3 * mib,
	}
	for _, rule := range []struct {
		add  func()
		want percolation
	}{
		{func() {}, percolation{}},
		{func() { s.pinned = true }, percolation{hooks.PercolateCriticalRegions, hooks.GCPercolateCriticalRegions, 0}},
		{func() { s.classesDue = true }, percolation{hooks.PercolateUnloadingClasses, hooks.GCPercolateUnloadClasses, 0}},
		{func() { s.size = 17 * mib }, percolation{hooks.PercolateProjectedTenureMaxFree, hooks.GCPercolate, 0}},
		{func() { s.soaFree = mib / 2 }, percolation{hooks.PercolatePreventTenureExpand, hooks.GCPercolate, 0}},
		{func() { s.concurrentMark = true }, percolation{hooks.PercolateUnloadingClasses, hooks.GCPercolateUnloadClasses, 0}},
		{func() { s.maxScavenges = 5 }, percolation{hooks.PercolateMaxScavenges, hooks.GCPercolate, 0}},
		{func() { s.free = mib - 1 }, percolation{hooks.PercolateInsufficientTenure, hooks.GCPercolate, 0}},
		{func() { s.pressure.expandFailed = true }, percolation{hooks.PercolateExpandFailed, hooks.GCPercolate, 0}},
		{func() { s.pressure.failedTenure = 96 }, percolation{hooks.PercolateFailedTenure, hooks.GCPercolate, 96}},
		{func() { s.pressure.sincePercolate = 1 }, percolation{hooks.PercolateFailedTenure, hooks.GCPercolateAggressive, 96}},
		{func() { s.abandoned = true }, percolation{hooks.PercolateAbortedScavenge, hooks.GCPercolateAbortedScavenge, 0}},
		{func() { s.markExhausted = true }, percolation{hooks.PercolateConcurrentMarkExhausted, hooks.GCPercolate, 0}},
	} {
		rule.add()
		got, decision := s.decide()
		assert.Equal(t, rule.want, got, decision.String())
		assert.NotContains(t, decision.String(), "{")
	}
}

func tenuringWith(strategies Strategy, age int, nursery uint64) tenuring {
	s := DefaultSettings()
	s.Strategies, s.TenureAge, s.Minimum = strategies, age, nursery
	return newTenuring(s)
}
