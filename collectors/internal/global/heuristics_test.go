package global

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

const mib = 1 << 20

// resized drives the sizing rules with a heap whose live bytes are given, and returns each size.
func resized(live func(collection int) uint64, gcPercent uint64) (sizes []uint64) {
	size, grownAt := uint64(8*mib), 0
	for n := 1; n <= 200; n++ {
		plan, _ := decideResize(DefaultSettings().Sizing, sizedSpace{
			size: size, free: exact.Excess(size, live(n)), least: 8 * mib, room: 4096*mib - size,
			request: 64, fits: live(n) < size, gcPercent: gcPercent, sinceGrowth: uint64(n - grownAt),
		})
		if plan.kind == hooks.ResizeExpand {
			size += exact.RoundUp(plan.amount, heap.RegionSize)
			grownAt = n
		} else {
			size -= plan.amount
		}
		sizes = append(sizes, size)
	}
	return sizes
}

// stepped is a live size that changes once, at a collection.
func stepped(before, after uint64, at int) func(int) uint64 {
	return func(collection int) uint64 {
		if collection < at {
			return before
		}
		return after
	}
}

func TestTheHeapSettlesInItsFreeBand(t *testing.T) {
	random := exact.NewRand(1)
	for name, live := range map[string]func(int) uint64{
		"steady":      func(int) uint64 { return 100 * mib },
		"step up":     stepped(10*mib, 100*mib, 50),
		"step down":   stepped(900*mib, 100*mib, 50),
		"oscillating": func(n int) uint64 { return uint64(90+n%2*20) * mib },
		"noisy":       func(int) uint64 { return 95*mib + random.Below(10*mib) },
	} {
		sizes := resized(live, 0)
		last := sizes[len(sizes)-1]
		free := 1 - float64(100*mib)/float64(last)
		assert.True(t, free > 0.29 && free < 0.63, "%s: %.2f free", name, free)
		assert.InEpsilon(t, sizes[150], last, 0.01, "%s: the size still moves", name)
	}
}

func TestABusyCollectorGetsMoreRoomAndAnIdleOneLess(t *testing.T) {
	final := func(gcPercent uint64) uint64 {
		return resized(stepped(150*mib, 100*mib, 30), gcPercent)[199]
	}
	assert.Less(t, final(2), final(8))
	assert.Less(t, final(8), final(15))
}

func TestNoPlanShrinksAHeapThatCannotServeItsRequest(t *testing.T) {
	random := exact.NewRand(2)
	for range 5000 {
		h := sizedSpace{least: mib, sinceGrowth: 9}
		h.size = (16 + random.Below(4000)) * heap.RegionSize
		h.room = random.Below(2) * 64 * mib
		h.free = random.Below(h.size)
		h.request = 16 + random.Below(mib)
		h.gcPercent = random.Below(100)
		h.softMx = random.Below(2) * mib
		plan, decision := decideResize(DefaultSettings().Sizing, h)
		require.NotEqual(t, hooks.ResizeContract, plan.kind)
		require.Equal(t, h.room > 0, plan.amount >= h.request, decision)
	}
}

func TestTheFirstCompactionRuleThatAppliesWins(t *testing.T) {
	roomy := sweptHeap{
		size: 100 * mib, free: 50 * mib, atMaximum: true,
		request: 64, largest: mib, tenureLargest: mib, smallestTLH: 768,
	}
	smallTLHs := func(h *sweptHeap) { h.tlhs, h.tlhBytes = 10, 15000 }
	for _, c := range []struct {
		rules  Compaction
		change func(*sweptHeap)
		want   hooks.CompactReason
	}{
		{Compaction{}, func(*sweptHeap) {}, hooks.CompactNone},
		{Compaction{Never: true, Always: true}, func(h *sweptHeap) { h.code = hooks.GCCheckpoint }, hooks.CompactNone},
		{Compaction{Always: true}, func(h *sweptHeap) { h.code = hooks.GCCheckpoint }, hooks.CompactForcedGC},
		{Compaction{OnIdle: true}, func(h *sweptHeap) { h.code = hooks.GCIdle }, hooks.CompactForcedGC},
		{Compaction{Always: true}, func(h *sweptHeap) { h.code = hooks.GCRASDump }, hooks.CompactRASDump},
		{Compaction{NeverExplicit: true}, func(h *sweptHeap) { h.code = hooks.GCSystemGC }, hooks.CompactNone},
		{Compaction{Explicit: true}, func(h *sweptHeap) { h.code = hooks.GCSystemGC }, hooks.CompactForcedGC},
		{Compaction{}, func(h *sweptHeap) { h.code = hooks.GCSystemGC }, hooks.CompactAggressive},
		{Compaction{}, func(h *sweptHeap) { h.code, h.justCompacted = hooks.GCSystemGC, true }, hooks.CompactNone},
		{Compaction{OnlyToAllocate: true}, func(h *sweptHeap) { h.request = 2 * mib }, hooks.CompactToMeetAllocation},
		{Compaction{}, func(h *sweptHeap) { h.failedTenure = 2 * mib }, hooks.CompactToMeetAllocation},
		{Compaction{}, func(h *sweptHeap) {
			smallTLHs(h)
			h.free = 0
		}, hooks.CompactFragmented},
		{Compaction{}, func(h *sweptHeap) {
			smallTLHs(h)
			h.otherBytes = h.tlhBytes
		}, hooks.CompactNone},
		{Compaction{}, func(h *sweptHeap) { h.free = 3 * mib }, hooks.CompactLowFreeSpace},
		{Compaction{}, func(h *sweptHeap) { h.free, h.canExpand = 3*mib, true }, hooks.CompactNone},
		{Compaction{OnlyToAllocate: true}, func(h *sweptHeap) { h.free = 3 * mib }, hooks.CompactNone},
		{Compaction{}, func(h *sweptHeap) { h.size, h.free = mib, 100<<10 }, hooks.CompactVeryLowFreeSpace},
		{Compaction{}, func(h *sweptHeap) { h.darkMatter = 16 * mib }, hooks.CompactMicroFragmentation},
		{Compaction{}, func(h *sweptHeap) { h.darkMatter = 14 * mib }, hooks.CompactNone},
		{Compaction{OnlyToAllocate: true}, func(h *sweptHeap) { h.backedOut = true }, hooks.CompactAbortedScavenge},
	} {
		h := roomy
		c.change(&h)
		c.rules.DarkMatterLimit, c.rules.IdleLimit = defaultValues.Compaction.DarkMatterLimit, defaultValues.Compaction.IdleLimit
		got := decideCompaction(c.rules, h)
		assert.Equal(t, c.want, got.reason, "%+v %+v: %v", c.rules, h, got.decision)
		assert.NotContains(t, got.decision.String(), "{")
	}
}

func TestAnOptionThatPreventsACompactionIsNamed(t *testing.T) {
	nearlyFull := sweptHeap{size: 100 * mib, free: mib, request: 64, largest: 1024}
	choice := decideCompaction(Compaction{OnlyToAllocate: true}, nearlyFull)
	assert.Contains(t, choice.decision.String(), "-Xgc:stdGlobalCompactToSatisfyAllocate")
}

func TestTheLOAFollowsItsUseWithinItsLimits(t *testing.T) {
	l := newLOASizer(nameSpace(nil), DefaultSettings().LOA, 100*mib)
	drive := func(request, freePercent uint64) {
		for range 100 {
			size := l.sizeFor(100 * mib)
			l.record(size*freePercent/100, size)
			l.share = l.target(false, request, size, 0.6).share
		}
	}
	drive(mib, 10)
	assert.InDelta(t, l.settings.Maximum, l.share, 1e-9)
	drive(64, 50)
	assert.InDelta(t, l.settings.Maximum, l.share, 1e-9, "half used is no reason to shrink")
	drive(64, 100)
	assert.InDelta(t, l.settings.Minimum, l.share, 1e-9)
}

// paced runs one cycle in which the application allocates TLHs and pays for work bytes of marking,
// and returns the free bytes left at its end.
func paced(p *pacer, size, work uint64) (left uint64) {
	const tlh = 16 << 10
	var w scannedBytes
	for left = p.kickoffThreshold; left >= tlh && w.mutatorTraced < work; left -= tlh {
		w.mutatorTraced = min(w.mutatorTraced+p.tax(tlh, left, &w, false), work)
	}
	reached := hooks.ConcurrentFinalCollection
	w.afterHalt = work - w.mutatorTraced
	if w.afterHalt > 0 {
		reached, left = hooks.ConcurrentCleanTrace, 0
	}
	p.forecast.learnShares(reached, &w, size, size-work)
	p.forecast.learnWork(reached, &w, size)
	p.plan(0)
	return left
}

func TestThePacerLearnsToFinishJustInTime(t *testing.T) {
	const size = 1024 * mib
	random := exact.NewRand(3)
	for _, level := range []uint64{1, 4, 8, 10, 50} {
		for name, work := range map[string]func(int) uint64{
			"small":   func(int) uint64 { return 50 * mib },
			"large":   func(int) uint64 { return 800 * mib },
			"stepped": func(n int) uint64 { return uint64(100+min(n/10, 1)*400) * mib },
			"noisy":   func(int) uint64 { return 285*mib + random.Below(30*mib) },
		} {
			p := newPacer(ConcurrentMark{Level: level, CardPasses: 2})
			p.forecast.estimate(size)
			p.plan(0)
			for n := range 50 {
				threshold := p.kickoffThreshold
				left := paced(&p, size, work(n))
				if n >= 40 {
					assert.Positive(t, left, "%s at level %d was halted", name, level)
					assert.Less(t, left, threshold/4, "%s at level %d started too early", name, level)
				}
			}
		}
	}
}

func TestHelpersTakeTheTaxOffTheApplication(t *testing.T) {
	p := newPacer(ConcurrentMark{Level: 8, CardPasses: 2})
	p.forecast.estimate(100 * mib)
	p.plan(0)
	var w scannedBytes
	alone := p.tax(1000, p.kickoffThreshold, &w, false)
	for left := p.kickoffThreshold; left > p.kickoffThreshold/2; left -= 10_000 {
		w.helperTraced += 100_000
		if p.tuningDue(left) {
			p.tune(left, &w)
		}
	}
	assert.InDelta(t, 8000, alone, 200)
	assert.Zero(t, p.tax(1000, p.kickoffThreshold/2, &w, false))
}
