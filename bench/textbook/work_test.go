package textbook

import (
	"fmt"
	"math"
	"testing"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// The steady workload keeps exactly live bytes of uniform objects.
const (
	live      = 2 * mib
	allocated = 400 * live
)

func steady(t *testing.T, config heapsim.Config) heapsim.Result {
	t.Helper()
	return run(t, config, "lifetimes:model=fixed,size=2k,mean=%d,total=%d", live, allocated)
}

// markCons is the bytes marked or copied for each byte allocated.
func markCons(r heapsim.Result) float64 {
	return ratio(r.MarkedBytes+r.CopiedBytes+r.TenuredBytes, r.AllocatedBytes)
}

func TestMarkingCostFollowsHeadroom(t *testing.T) {
	rows := resultsFor(t, "headroom")
	kinds := []struct{ name, option string }{{"mark-sweep", "-Xnocompactgc"}, {"mark-compact", "-Xcompactgc"}}
	for _, kind := range kinds {
		for _, headroom := range []float64{0.5, 1, 2} {
			size := int((1 + headroom) * live)
			r := steady(t, fixedHeap("optthruput", size, "-Xnoloa", kind.option))
			what := fmt.Sprintf("%s, H = %gL", kind.name, 1+headroom)
			near(rows, what+": collections", ratio(allocated, size-live), r.Globals, 2)
			near(rows, what+": mark/cons", 1/headroom, markCons(r), 2)
		}
	}
}

func TestSemispacePaysForHalfTheHeap(t *testing.T) {
	rows := resultsFor(t, "semispace")
	for _, times := range []int{3, 4, 6} {
		size := times * live
		r := steady(t, fixedHeap("semispace", size))
		near(rows, fmt.Sprintf("H = %dL: mark/cons", times), ratio(live, size/2-live), markCons(r), 2)
	}
	holdLive := func(p probe) {
		p.Push(p.list(vm.Object(1, kib), live/kib))
		p.New(vm.Object(0, kib))
	}
	ends(rows, "H = 2L", heapsim.OutOfMemory, withProgram(fixedHeap("semispace", 2*live), holdLive))
	ends(rows, "H = 2L + 64 KiB", heapsim.Completed, withProgram(fixedHeap("semispace", 2*live+64*kib), holdLive))
}

// phaseTimes sums the time spent marking and sweeping.
type phaseTimes struct{ mark, sweep int64 }

func (p *phaseTimes) subscribe(h *hooks.Hooks) {
	h.MarkStart.Subscribe(func(e *hooks.MarkStart) { p.mark -= e.Timestamp })
	h.MarkEnd.Subscribe(func(e *hooks.MarkEnd) { p.mark += e.Timestamp })
	h.SweepStart.Subscribe(func(e *hooks.SweepStart) { p.sweep -= e.Timestamp })
	h.SweepEnd.Subscribe(func(e *hooks.SweepEnd) { p.sweep += e.Timestamp })
}

var smallNode = vm.Object(2, 32)

// collectOnce gives the phases and the pause of one collection of what build makes, among that many bytes of garbage.
func collectOnce(t *testing.T, config heapsim.Config, garbage int, build func(probe) vm.Ref) (phaseTimes, int64) {
	t.Helper()
	var times phaseTimes
	config.Subscribe = times.subscribe
	r := runProgram(t, config, func(p probe) {
		p.Push(build(p))
		p.list(vm.Object(1, 256), garbage/256)
		p.SystemGC()
	})
	return times, r.PausedNs
}

func TestGarbageCostsNothingToTrace(t *testing.T) {
	rows := resultsFor(t, "garbage")
	collect := func(collector string, size, depth int) (phaseTimes, int64) {
		tree := func(p probe) vm.Ref { return p.tree(smallNode, depth) }
		return collectOnce(t, idealised(fixedHeap(collector, size, "-Xgcthreads1"), 1), size/4, tree)
	}
	_, base := collect("semispace", 32*mib, 15)
	_, roomy := collect("semispace", 128*mib, 15)
	_, fuller := collect("semispace", 32*mib, 16)
	near(rows, "copying time, with 4 times the garbage and heap", 1, ratio(roomy, base), 1)
	near(rows, "copying time, with twice the live data", 2, ratio(fuller, base), 2)

	small, _ := collect("optthruput", 32*mib, 15)
	middle, _ := collect("optthruput", 64*mib, 15)
	large, _ := collect("optthruput", 128*mib, 15)
	near(rows, "marking time, with 4 times the garbage and heap", 1, ratio(large.mark, small.mark), 5)
	near(rows, "sweeping time added by 96 MiB of heap, over that added by 32 MiB",
		3, ratio(large.sweep-small.sweep, middle.sweep-small.sweep), 2)

	tight, ample := steady(t, fixedHeap("semispace", 4*live)), steady(t, fixedHeap("semispace", 22*live))
	near(rows, "copying time for each byte allocated, H = 22L over H = 4L",
		0.1, ratio(ample.PausedNs, tight.PausedNs), 3)
}

func TestLiveBytesEqualTheMeanLifetime(t *testing.T) {
	rows := resultsFor(t, "live-bytes")
	for _, c := range []struct {
		keys string
		mib  float64
	}{
		{"model=fixed,mean=1m", 1}, {"model=exponential,mean=1m", 1}, {"model=weibull,shape=2,mean=1m", 1},
		{"model=decay,half-life=1m", 1 / math.Ln2},
	} {
		r := run(t, fixedHeap("optthruput", 8*mib), "lifetimes:%s,size=32,total=16m", c.keys)
		near(rows, "`"+c.keys+"`: live MiB", c.mib, ratio(r.LiveBytes, mib), 2)
	}
}

func TestSurvivalFollowsTheLifetimes(t *testing.T) {
	rows := resultsFor(t, "survival")
	// With a tenure age of 1, a first scavenge copies an object and a second tenures it.
	survival := func(model string, nursery int) (first, second, lifetimesPerScavenge float64) {
		config := fixedHeap("gencon", 64*mib, fmt.Sprint("-Xmn", nursery),
			"-Xgc:scvTenureAge=1,scvNoAdaptiveTenure,scvNoTiltedNursery,noConcurrentMark")
		r := run(t, config, "lifetimes:model=%s,mean=1m,size=512,total=400m", model)
		first = ratio(r.CopiedBytes, r.AllocatedBytes)
		second = ratio(r.TenuredBytes, r.AllocatedBytes)
		return first, second, ratio(r.AllocatedBytes, r.Scavenges*mib)
	}
	for _, nursery := range []int{3328 * kib, 6 * mib} {
		first, second, e := survival("exponential", nursery)
		expected := (1 - math.Exp(-e)) / e
		near(rows, fmt.Sprintf("exponential, E = %.2fm: first scavenge", e), expected, first, 2)
		near(rows, fmt.Sprintf("exponential, E = %.2fm: second scavenge", e), expected*math.Exp(-e), second, 3)
	}
	first, second, e := survival("fixed", 8*mib)
	near(rows, fmt.Sprintf("fixed, E = %.2fm: first scavenge", e), 1/e, first, 2)
	near(rows, fmt.Sprintf("fixed, E = %.2fm: second scavenge", e), 0, second, 0)
}

func TestGenerationsHelpOnlyIfObjectsDieYoung(t *testing.T) {
	rows := resultsFor(t, "generations")
	work := func(collector, workload string) float64 {
		return markCons(run(t, fixedHeap(collector, 16*mib), "%s", workload))
	}
	const (
		dieYoung = "mixed:live=4m,old=0.01,size=256,threads=1,total=128m"
		decay    = "lifetimes:model=decay,mean=4m,size=256,total=128m"
	)
	above(rows, "most die young: mark/cons of optthruput over gencon's",
		1, work("optthruput", dieYoung)/work("gencon", dieYoung))
	above(rows, "radioactive decay: mark/cons of gencon over optthruput's",
		1, work("gencon", decay)/work("optthruput", decay))
}

func TestThreadsDoNotSpeedUpAChain(t *testing.T) {
	rows := resultsFor(t, "threads")
	speedUp := func(costs vm.Costs, build func(probe) vm.Ref) float64 {
		mark := func(threads string) int64 {
			config := fixedHeap("optthruput", 16*mib, threads)
			config.Costs = &costs
			times, _ := collectOnce(t, config, 0, build)
			return times.mark
		}
		return ratio(mark("-Xgcthreads1"), mark("-Xgcthreads4"))
	}
	buildTree := func(p probe) vm.Ref { return p.tree(smallNode, 16) }
	tree := speedUp(vm.OMRCosts(), buildTree)
	near(rows, "speed-up of marking a tree on 4 threads", 4, tree, 5)
	above(rows, "4 threads over that speed-up", 1, 4/tree)
	above(rows, "4 threads over the speed-up with the default costs", 1, 4/speedUp(vm.DefaultCosts(), buildTree))
	list := speedUp(vm.OMRCosts(), func(p probe) vm.Ref { return p.list(smallNode, 1<<17) })
	near(rows, "speed-up of marking a list on 4 threads", 1, list, 2)
}
