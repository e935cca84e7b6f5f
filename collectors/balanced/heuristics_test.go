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

const mib = 1 << 20

var defaults = DefaultSettings(8*mib, 1024*mib)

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
		budgets, marks = append(budgets, tax.advance(10, true)), append(marks, tax.marks)
	}
	assert.Equal(t, []int{10, 10, 5, 5, 5, 5}, budgets)
	assert.Equal(t, []bool{false, false, true, false, true, false}, marks)
}

func TestTheMarkPhaseEndsBeforeTheHeapIsFullAndNotLongBefore(t *testing.T) {
	forAll(t, func(r *exact.Rand) (last vm.Decision) {
		o := outlook{
			spare: 400 + 400*r.Float(), consumption: 0.5 + 4*r.Float(), headroom: 10 * r.Float(),
			toMark: time.Duration(r.Below(50e6)), pause: time.Duration(1 + r.Below(20e6)),
		}
		for wait := unlimited; wait > 0; o.spare -= o.consumption {
			wait, last = o.intermission()
		}
		for ; o.toMark > 0; o.spare -= o.consumption {
			length, _ := o.increment()
			o.toMark -= length
		}
		assert.GreaterOrEqual(t, o.spare, 0.0)
		assert.Less(t, o.spare, o.headroom+4*o.consumption)
		return last
	})
}

func TestNoMarkPhaseIsPlannedWhileNoRegionsAreLost(t *testing.T) {
	wait, _ := outlook{spare: 1, toMark: time.Hour}.intermission()
	assert.Equal(t, unlimited, wait)
}

func TestLateIncrementsStretchToFinishInTime(t *testing.T) {
	forAll(t, func(r *exact.Rand) vm.Decision {
		o := outlook{spare: 20 * r.Float(), consumption: 2, toMark: time.Duration(r.Below(1e9)), pause: time.Millisecond}
		length, decision := o.increment()
		assert.GreaterOrEqual(t, length, o.toMark/time.Duration(max(o.partialsLeft(), 1)))
		return decision
	})
}

func TestEdenSettlesWherePartialsTakeTheirShare(t *testing.T) {
	forAll(t, func(r *exact.Rand) (last vm.Decision) {
		// Survivors cost the same whatever the size of eden, so their share falls as it grows.
		regions, cost := 2+r.IntN(500), 100+900*r.Float()
		for range 200 {
			var step int
			step, last = defaults.Eden.edenStep(regions, cost/float64(regions), time.Millisecond)
			regions += step
		}
		assert.InDelta(t, 3.5, cost/float64(regions), 1.5)
		return last
	})
}

func TestEdenShrinksWhenPausesPassTheTarget(t *testing.T) {
	step, decision := defaults.Eden.edenStep(100, 4, 2*defaults.Eden.TargetPause)
	assert.Negative(t, step)
	assert.Contains(t, decision.String(), "400")
}

func TestTheEdenModelStaysInTheHeapAndAvoidsLongPauses(t *testing.T) {
	forAll(t, func(r *exact.Rand) vm.Decision {
		m := edenModel{
			eden: 1e8 + 4e9*r.Float(), region: mib, spare: 4e9 * r.Float(), pause: 1e9 * r.Float(),
			between: 2e10 * r.Float(), phase: 2e9 * r.Float(), partialsPerPhase: 1 + 50*r.Float(),
		}
		change, decision := defaults.Eden.bestEden(m)
		assert.Greater(t, change, -m.eden)
		assert.LessOrEqual(t, change, m.spare)
		if m.pause > 6e8 && m.between > 1e10 {
			assert.Negative(t, change)
		}
		return decision
	})
}

func occupancyOf(size, live uint64) occupancy {
	return occupancy{
		size: size, region: mib, least: 8 * mib, most: 4096 * mib, tenure: size, freeTenure: exact.Excess(size, live),
		free: exact.Excess(size, live), gcPercent: 1, measured: true, mayShrink: true,
	}
}

func TestTheHeapSettlesAroundItsLiveData(t *testing.T) {
	forAll(t, func(r *exact.Rand) (last vm.Decision) {
		size, live := (200+r.Below(1000))*mib, (100+r.Below(100))*mib
		var plan resizing
		for range 500 {
			plan, last = defaults.Sizing.decide(occupancyOf(size, live))
			size = exact.RoundUp(uint64(int64(size)+plan.bytes), mib)
		}
		assert.Zero(t, plan.bytes)
		assert.InDelta(t, 0.45, float64(size-live)/float64(size), 0.27, "the free share")
		return last
	})
}

func TestTheHeapWaitsForAMarkUnlessAnAllocationCannot(t *testing.T) {
	o := occupancyOf(100*mib, 98*mib)
	o.measured = false
	plan, _ := defaults.Sizing.decide(o)
	assert.Zero(t, plan)

	o.needed = 5 * mib
	plan, _ = defaults.Sizing.decide(o)
	assert.Equal(t, resizing{5 * mib, hooks.ExpandSatisfyAllocation}, plan)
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
	s := newSurvival(2)
	for range 50 {
		s.learn([]sample{{group: 100, before: 100, expected: 100, after: 10}, {group: 100, before: 50, expected: 50, after: 40}, {}})
	}
	assert.InDelta(t, 0.1, s[0].perPartial, 0.01)
	assert.InDelta(t, 0.8, s[1].collected, 0.01)
	assert.Equal(t, ageGroup{1, 1, 1}, s[2], "never sampled")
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
		all[i].occupied, all[i].projected = mib, mib*livePercent/100
	}
	assert.Equal(t, []*region{all[2], all[0]}, newSurvival(1).mostProfitable(all, 2))
	assert.NotContains(t, newSurvival(1).mostProfitable(all, 4), all[1])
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
		lists := newCardLists(&settings, table, func(d vm.Decision) { last = d })
		added := map[*region][]cardNumber{}
		for range 500 {
			from, to := r.Below(4*mib), r.Below(4*mib)
			if lists.remember(from, to); table.at(from) != table.at(to) {
				added[table.at(to)] = append(added[table.at(to)], cardNumber(from/heap.CardSize))
			}
		}
		var held uint64
		for _, each := range table.all {
			held += each.cards.buffers()
			assert.LessOrEqual(t, uint64(len(each.cards.entries)), settings.MaxCardsPerList)
			if each.cards.accurate() {
				assert.Equal(t, slices.Compact(added[each]), each.cards.entries)
			}
		}
		assert.Equal(t, lists.total, lists.free+held)
		return last
	})
}
