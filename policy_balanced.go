package heapsim

import (
	"fmt"
	"math/bits"
	"time"

	"github.com/heapsim/heapsim/collectors/balanced"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
)

var balancedPolicies = []Collector{{
	Name:    "balanced",
	Summary: "Regions: each pause collects the young ones and the most profitable old ones, and marking is incremental",
	New:     newBalanced,
}}

func newBalanced(s *Setup) (vm.Collector, error) {
	o := s.options
	settings := balanced.DefaultSettings(s.InitialHeap, s.MaxHeap)
	for _, read := range []func(*Setup, *balanced.Settings) error{readRegions, readEden, readAges} {
		if err := read(s, &settings); err != nil {
			return nil, err
		}
	}
	z := &settings.Sizing
	z.MinFree, z.MaxFree = o.Int("-Xminf", z.MinFree), o.Int("-Xmaxf", z.MaxFree)
	z.MinTime, z.MaxTime = o.Int("-Xmint", z.MinTime), o.Int("-Xmaxt", z.MaxTime)
	z.MinExpansion, z.MaxExpansion = o.Size("-Xmine", z.MinExpansion), o.Size("-Xmaxe", z.MaxExpansion)
	z.Forced = o.Switch("-Xgc:fvtest=forceTenureResize", false)
	readMarkPhase(o, &settings.MarkPhase)

	settings.DynamicSelection = o.Switch("-XXgc:tarokEnableDynamicCollectionSetSelection", settings.DynamicSelection)
	settings.MarkCompactOnly = o.Switch("-XXgc:tarokPGCOnlyMarkCompact", false)
	settings.InPlacePercent = o.Int("-XXgc:fvtest_forceCopyForwardHybridMarkCompactRatio", 0)
	settings.DefragmentEmptiness = o.Int("-XXgc:tarokDefragmentEmptinessThreshold", 0)
	settings.PartialUnloading = o.Switch("-XXgc:tarokEnableIncrementalClassGC", settings.PartialUnloading)
	settings.CardsPerRegion = uint64(o.Int("-XXgc:tarokRememberedSetCardListSize", 0))
	settings.MaxCardsPerList = uint64(o.Int("-XXgc:tarokRememberedSetCardListMaxSize", 0))
	settings.StableRegions = o.Switch("-XXgc:tarokEnableStableRegionDetection", settings.StableRegions)
	settings.OffHeapArrays = o.Switch("-XXgc:enableVirtualLargeObjectHeap", settings.OffHeapArrays)
	return balanced.New(settings), nil
}

// readRegions settles the size of a region, and rounds the heap to it.
func readRegions(s *Setup, settings *balanced.Settings) error {
	const option = "-Xgc:regionSize"
	size := uint64(1) << (bits.Len64(s.options.Size(option, settings.RegionSize)) - 1)
	switch {
	case size < balanced.MinRegionSize:
		return fmt.Errorf("%s is too small: balanced needs at least %s", s.options.Typed(option), units.OptionSize(balanced.MinRegionSize))
	case size > s.MaxHeap:
		return fmt.Errorf("%s is above the maximum heap of %s", s.options.Typed(option), units.FormatSize(s.MaxHeap))
	}
	s.MaxHeap, s.InitialHeap = exact.RoundDown(s.MaxHeap, size), max(exact.RoundDown(s.InitialHeap, size), size)
	if s.SoftMx != 0 {
		s.SoftMx = max(exact.RoundDown(s.SoftMx, size), size)
	}
	settings.RegionSize, settings.InitialHeap = size, s.InitialHeap
	return nil
}

func readEden(s *Setup, settings *balanced.Settings) error {
	o, eden := s.options, &settings.Eden
	for _, option := range []string{"-Xmn", "-Xmns", "-Xmnx"} {
		if o.Size(option, 0) > s.MaxHeap {
			return fmt.Errorf("%s is above the maximum heap of %s", o.Typed(option), units.FormatSize(s.MaxHeap))
		}
	}
	if option := o.Last("-Xmn", "-Xmnx"); option != "" {
		eden.Max = o.Size(option, 0)
		eden.Initial = min(eden.Max, s.InitialHeap)
	}
	if o.Has("-Xmns") {
		eden.Initial = o.Size("-Xmns", 0)
		eden.Max = o.Size("-Xmnx", eden.Initial)
		if s.InitialHeapGiven && eden.Initial > s.InitialHeap {
			return fmt.Errorf("%s is above the initial heap of %s", o.Typed("-Xmns"), units.FormatSize(s.InitialHeap))
		}
	}
	if o.Has("-Xmn") || o.Has("-Xmns") {
		eden.Min = eden.Initial
	}
	eden.MinTime = o.Int("-Xgc:dnssExpectedTimeRatioMinimum", eden.MinTime)
	eden.MaxTime = o.Int("-Xgc:dnssExpectedTimeRatioMaximum", eden.MaxTime)
	eden.TargetPause = milliseconds(o.Int("-Xgc:targetPauseTime", int(eden.TargetPause.Milliseconds())))
	return nil
}

// milliseconds keeps a count that is absurdly large from overflowing.
func milliseconds(n int) time.Duration { return time.Duration(min(n, 1<<30)) * time.Millisecond }

func readAges(s *Setup, settings *balanced.Settings) error {
	const nursery = "-XXgc:tarokNurseryMaxAge"
	settings.MaxAge = s.options.Int("-XXgc:tarokRegionMaxAge", settings.MaxAge)
	settings.NurseryAge = s.options.Int(nursery, min(settings.NurseryAge, settings.MaxAge-1))
	if settings.NurseryAge >= settings.MaxAge {
		return fmt.Errorf("%s must be under the greatest age, which is %d", s.options.Typed(nursery), settings.MaxAge)
	}
	return nil
}

func readMarkPhase(o *jvmopt.Set, p *balanced.MarkPhaseSettings) {
	p.Enabled = o.Switch("-XXgc:tarokEnableIncrementalGMP", p.Enabled)
	p.Concurrent = o.Switch("-XXgc:tarokEnableConcurrentGMP", p.Concurrent)
	p.ScrubCards = o.Switch("-XXgc:tarokEnableCardScrubbing", p.ScrubCards)
	if partials := o.Int("-XXgc:tarokGMPIntermission", -1); partials >= 0 {
		p.Intermission = &partials
	}
	p.IncrementTime = milliseconds(o.Int("-XXgc:tarokGlobalMarkIncrementTimeMillis", 0))
	p.HeadroomPercent = o.Int("-XXgc:tarokKickoffHeadroomRegionRate", p.HeadroomPercent)
	if o.Has("-XXgc:tarokKickoffHeadroomInBytes") {
		bytes := o.Size("-XXgc:tarokKickoffHeadroomInBytes", 0)
		p.Headroom = &bytes
	}
	p.MinConcurrentWork = o.Size("-XXgc:tarokMinimumGMPWorkTargetBytes", 0)
	p.WorkPackets = o.Int("-Xgcworkpackets", 0)
}
