package balanced

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// forAll checks a property on seeded random figures, and that each decision reads as a sentence.
func forAll(t *testing.T, property func(r *exact.Rand) vm.Decision) {
	t.Helper()
	for seed := range uint64(300) {
		sentence := property(exact.NewRand(seed)).String()
		assert.NotRegexp(t, `[{}]|NaN|Inf`, sentence)
		require.False(t, t.Failed(), "seed %d: %s", seed, sentence)
	}
}

func TestRegionsGrowWithTheHeap(t *testing.T) {
	for heapMiB, regionMiB := range map[uint64]uint64{1: 1, 2048: 1, 2049: 2, 4095: 2, 4096: 4, 256 << 10: 256} {
		assert.Equal(t, regionMiB*mib, defaultRegionSize(heapMiB*mib), heapMiB)
	}
}

func TestAMarkIncrementFallsHalfwayBetweenPartials(t *testing.T) {
	tax := taxation{intermission: 2}
	var budgets []int
	var marks []bool
	for range 6 {
		budgets = append(budgets, tax.advance(10, true))
		marks = append(marks, tax.markIsNext)
	}
	assert.Equal(t, []int{10, 10, 5, 5, 5, 5}, budgets)
	assert.Equal(t, []bool{false, false, true, false, true, false}, marks)
}

func TestTheMarkPhaseEndsBeforeTheHeapIsFullAndNotLongBefore(t *testing.T) {
	forAll(t, func(r *exact.Rand) (last vm.Decision) {
		f := markForecast{
			spareRegions: 400 + 400*r.Float(), consumedRegions: 0.5 + 4*r.Float(), headroomRegions: 10 * r.Float(),
			markTime: time.Duration(r.Below(50e6)), usualIncrement: ms * time.Duration(1+r.Below(7)),
		}
		for wait := unlimitedCount; wait > 0; f.spareRegions -= f.consumedRegions {
			wait, last = f.intermission()
		}
		for ; f.markTime > 0; f.spareRegions -= f.consumedRegions {
			length, _ := f.incrementLength()
			f.markTime -= length
		}
		assert.GreaterOrEqual(t, f.spareRegions, 0.0)
		assert.Less(t, f.spareRegions, f.headroomRegions+4*f.consumedRegions)
		return last
	})
}

func TestTheHeadroomCountsEvenWhenHardlyAnyRegionsAreLost(t *testing.T) {
	f := markForecast{spareRegions: 3, headroomRegions: 4, consumedRegions: 1e-12, usualIncrement: ms}
	wait, _ := f.intermission()
	assert.Zero(t, wait)
}

func TestNoMarkPhaseIsPlannedWhileNoRegionsAreLost(t *testing.T) {
	wait, _ := markForecast{spareRegions: 1, markTime: time.Hour}.intermission()
	assert.Equal(t, unlimitedCount, wait)
}

func TestLateIncrementsStretchToFinishInTime(t *testing.T) {
	forAll(t, func(r *exact.Rand) vm.Decision {
		f := markForecast{
			spareRegions: 20 * r.Float(), consumedRegions: 2, markTime: time.Duration(r.Below(1e9)), usualIncrement: ms,
		}
		length, decision := f.incrementLength()
		assert.GreaterOrEqual(t, length, wholeMillis(f.markTime/time.Duration(max(f.partialsLeft(), 1))))
		return decision
	})
}

func TestEdenSettlesWherePartialsTakeTheirShare(t *testing.T) {
	forAll(t, func(r *exact.Rand) (last vm.Decision) {
		// Survivors cost the same whatever the size of eden, so their share falls as it grows.
		regions, cost := 2+r.IntN(500), 100+900*r.Float()
		for range 200 {
			var step int
			step, last = defaults.Eden.step(regions, cost/float64(regions), time.Millisecond)
			regions += step
		}
		assert.InDelta(t, 3.5, cost/float64(regions), 1.5)
		return last
	})
}

func TestEdenShrinksWhenPausesPassTheTarget(t *testing.T) {
	step, decision := defaults.Eden.step(100, 4, 2*defaults.Eden.TargetPause)
	assert.Negative(t, step)
	assert.Contains(t, decision.String(), "400")
}

func TestTheEdenModelStaysInTheHeapAndAvoidsLongPauses(t *testing.T) {
	forAll(t, func(r *exact.Rand) vm.Decision {
		m := edenModel{
			edenBytes: 1e8 + 4e9*r.Float(), spareBytes: 4e9 * r.Float(), pause: 1e9 * r.Float(),
			programTime: 2e10 * r.Float(), phaseCost: 2e9 * r.Float(), partialsPerPhase: 1 + 50*r.Float(),
		}
		m.pauseSlope, _ = pauseSlope(uint64(m.edenBytes), mib, time.Duration(m.pause))
		change, decision := defaults.Eden.bestChange(m)
		assert.Greater(t, change, -m.edenBytes)
		assert.LessOrEqual(t, change, m.spareBytes)
		if m.pause > 6e8 && m.programTime > 1e10 {
			assert.Negative(t, change)
		}
		return decision
	})
}

// heapOf is a heap with no eden, just after a global mark.
func heapOf(size, live uint64) heapState {
	free := exact.Excess(size, live)
	return heapState{
		size: size, regionSize: mib, minSize: 8 * mib, maxSize: 4096 * mib,
		tenure: size, freeTenure: free, freeRegions: free, gcPercent: 1, justMarked: true, mayShrink: true,
	}
}

func TestTheHeapSettlesAroundItsLiveData(t *testing.T) {
	forAll(t, func(r *exact.Rand) (last vm.Decision) {
		size, live := (200+r.Below(1000))*mib, (100+r.Below(100))*mib
		var plan resizePlan
		for range 500 {
			plan, last = defaults.Sizing.decide(heapOf(size, live))
			size = exact.RoundUp(uint64(int64(size)+plan.bytes), mib)
		}
		assert.Zero(t, plan.bytes)
		assert.InDelta(t, 0.45, float64(size-live)/float64(size), 0.27, "the free share")
		return last
	})
}

func TestTheHeapWaitsForAMarkUnlessAnAllocationCannot(t *testing.T) {
	h := heapOf(100*mib, 98*mib)
	h.justMarked = false
	plan, _ := defaults.Sizing.decide(h)
	assert.Zero(t, plan)

	h.needed = 5 * mib
	plan, _ = defaults.Sizing.decide(h)
	assert.Equal(t, resizePlan{5 * mib, hooks.ExpandSatisfyAllocation}, plan)
}

func TestTheSurvivorsOfAHybridCollectionFit(t *testing.T) {
	forAll(t, func(r *exact.Rand) vm.Decision {
		eden, rate := 10+r.IntN(100), r.Float()
		survivors := rate * float64(eden)
		free := int(survivors * r.Float())
		keep, decision := edenToKeep(survivors, rate, free, eden)
		assert.InDelta(t, free, rate*float64(eden-keep), 1)
		return decision
	})
}

func TestSurvivalRatesFollowTheSamples(t *testing.T) {
	s := newSurvivalRates(2)
	for range 50 {
		s.learn([]survivalSample{
			{totalBytes: 100, collectedBytes: 100, projectedBytes: 100, survivedBytes: 10},
			{totalBytes: 100, collectedBytes: 50, projectedBytes: 50, survivedBytes: 40},
			{},
		})
	}
	assert.InDelta(t, 0.1, s[0].perPartial, 0.01)
	assert.InDelta(t, 0.8, s[1].whenCollected, 0.01)
	assert.Equal(t, ageSurvival{1, 1, 1}, s[2], "never sampled")
}

func filledTable(regions int) *regionTable {
	table := newRegionTable(mib, uint64(regions)*mib)
	for range table.commit(regions) {
		table.take(objects, 0)
	}
	return &table
}

func TestTheMostProfitableRegionsAreThoseWithMostDead(t *testing.T) {
	all := filledTable(4).all
	for i, livePercent := range []uint64{60, 99, 10, 80} {
		all[i].occupied = mib
		all[i].projectedLive = mib * livePercent / 100
	}
	assert.Equal(t, []*region{all[2], all[0]}, mostProfitable(all, newSurvivalRates(1), 2))
	assert.NotContains(t, mostProfitable(all, newSurvivalRates(1), 4), all[1])
}

func TestCoreSamplingSpreadsItsBudget(t *testing.T) {
	all := filledTable(12).all
	assert.Equal(t, []*region{all[5], all[8], all[11], all[2]}, coreSample([][]*region{all[:3], nil, all[3:]}, 4))
	assert.Len(t, coreSample([][]*region{all[:3]}, 9), 3)
}

func TestAListKeepsEveryCardUntilItOverflows(t *testing.T) {
	forAll(t, func(r *exact.Rand) (last vm.Decision) {
		table := filledTable(4)
		settings := Settings{CardsPerRegion: r.Below(200), MaxCardsPerList: r.Below(400)}
		lists := newCardLists(&settings, table, new(heap.CardTable).Shift(), 1, func(d vm.Decision) { last = d })
		added := map[*region][]cardNumber{}
		for range 500 {
			from, to := r.Below(4*mib), r.Below(4*mib)
			lists.remember(from, to)
			if table.at(from) != table.at(to) {
				added[table.at(to)] = append(added[table.at(to)], cardNumber(from/heap.CardSize))
			}
		}
		var held uint64
		for _, each := range table.all {
			held += buffersFor(each.cards.count)
			assert.LessOrEqual(t, uint64(len(each.cards.entries)), settings.MaxCardsPerList)
			if each.cards.accurate() {
				assert.Equal(t, slices.Compact(added[each]), each.cards.entries)
			}
		}
		assert.Equal(t, lists.totalBuffers, lists.freeBuffers+held)
		return last
	})
}
