package balanced

import (
	"fmt"
	"math/bits"
	"strings"
	"time"

	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/internal/sizing"
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/units"
)

var (
	options = option.NewGroup("Balanced")
	// defaultValues are for the manual, which gives in words those that follow the heap's size.
	defaultValues = DefaultSettings(0, 0)
)

// mostCount bounds the counts of milliseconds and of collections, so that sums of them cannot overflow.
const mostCount = 1 << 30

func optionMilliseconds(n int) time.Duration {
	return time.Duration(min(n, mostCount)) * time.Millisecond
}

var offHeapOption = options.Switch("-XXgc:enableVirtualLargeObjectHeap", "Keep the data of large arrays off the heap, and not in arraylets").
	Default(defaultValues.OffHeapArrays).UndoneBy("-XXgc:disableVirtualLargeObjectHeap")

// readRegions settles the size of a region, and rounds the heap to it.
func readRegions(setup *collectors.Setup) error {
	o := setup.Options
	size := uint64(1) << (bits.Len64(option.RegionSize.Or(o, defaultRegionSize(setup.MaxHeap))) - 1)
	typed := option.RegionSize.Typed(o)
	overridden := strings.Contains(strings.ToLower(typed), "withoverride")
	switch {
	case size < MinRegionSize && !overridden:
		return jvmopt.Refuse(jvmopt.CannotInitialise, "%s is too small: balanced needs at least %s", typed, units.OptionSize(MinRegionSize))
	case size < leastOverriddenRegion:
		return fmt.Errorf("%s is too small: the simulator needs at least %s", typed, units.OptionSize(leastOverriddenRegion))
	case size > setup.MaxHeap:
		return jvmopt.Refuse(jvmopt.BelowLeast, "%s is above the maximum heap of %s", typed, units.FormatSize(setup.MaxHeap))
	}
	setup.Granule = size
	setup.MaxHeap = exact.RoundDown(setup.MaxHeap, size)
	if setup.SoftMx != 0 {
		setup.SoftMx = max(exact.RoundDown(setup.SoftMx, size), size)
	}
	return nil
}

// readInitialHeap settles the heap's first size. To the VM the whole heap is old space, so -Xmos stands in for -Xms.
func readInitialHeap(setup *collectors.Setup) {
	o := setup.Options
	old := option.Xmo.Or(o, option.Xmos.Get(o))
	switch {
	case old != 0 && old <= setup.MaxHeap+setup.Granule-1 && !setup.InitialHeapGiven:
		setup.InitialHeap = max(exact.RoundDown(old, setup.Granule), setup.Granule)
	case setup.InitialHeapGiven || setup.InitialHeapSuggested || setup.InitialHeap >= setup.Granule:
		option.Xmo.Disregard(o)
		option.Xmos.Disregard(o)
		setup.InitialHeap = max(exact.RoundDown(setup.InitialHeap, setup.Granule), setup.Granule)
	default:
		// The VM does not raise its default to a region, though the heap needs one.
		setup.StatedInitialHeap = setup.InitialHeap
		setup.InitialHeap = setup.Granule
	}
	sizing.RaiseToNursery(setup, setup.MaxHeap)
}

var (
	edenMinTimeOption = option.YoungTimeMinimum.DefaultFor(name, options, defaultValues.Eden.MinTime)
	edenMaxTimeOption = option.YoungTimeMaximum.DefaultFor(name, options, defaultValues.Eden.MaxTime)
	targetPauseOption = option.TargetPauseTime.DefaultFor(name, options, int(defaultValues.Eden.TargetPause.Milliseconds()))
)

func readEden(setup *collectors.Setup, eden *EdenSettings) error {
	o := setup.Options
	for _, size := range []*option.Option[uint64]{option.Xmn, option.Xmns, option.Xmnx} {
		if size.Get(o) > setup.MaxHeap {
			return fmt.Errorf("%s is above the maximum heap of %s", size.Typed(o), units.FormatSize(setup.MaxHeap))
		}
	}
	if option.Xmn.Given(o) || option.Xmnx.Given(o) {
		eden.Max = option.Xmn.Or(o, option.Xmnx.Get(o))
		eden.Initial = min(eden.Max, setup.InitialHeap)
	}
	if option.Xmns.Given(o) {
		eden.Initial = option.Xmns.Get(o)
		eden.Max = option.Xmnx.Or(o, eden.Initial)
		if setup.InitialHeapGiven && eden.Initial > setup.InitialHeap {
			return fmt.Errorf("%s is above the initial heap of %s", option.Xmns.Typed(o), units.FormatSize(setup.InitialHeap))
		}
	}
	if option.Xmn.Given(o) || option.Xmns.Given(o) {
		eden.Min = eden.Initial
	}
	edenMinTimeOption.Fill(o, &eden.MinTime)
	edenMaxTimeOption.Fill(o, &eden.MaxTime)
	eden.TargetPause = optionMilliseconds(targetPauseOption.Get(o))
	return nil
}

var (
	minTimeOption      = option.Xmint.DefaultFor(name, options, defaultValues.Sizing.MinTime)
	maxTimeOption      = option.Xmaxt.DefaultFor(name, options, defaultValues.Sizing.MaxTime)
	minExpansionOption = option.Xmine.DefaultFor(name, options, defaultValues.Sizing.MinExpansion)
)

func readSizing(o *option.Set, s *SizingSettings) {
	s.MinFree = option.LeastFree(o)
	option.Xmaxf.Fill(o, &s.MaxFree)
	minTimeOption.Fill(o, &s.MinTime)
	maxTimeOption.Fill(o, &s.MaxTime)
	minExpansionOption.Fill(o, &s.MinExpansion)
	option.Xmaxe.Fill(o, &s.MaxExpansion)
	option.ForceTenureResize.Fill(o, &s.Forced)
}

var (
	maxAgeOption = options.Count("-XXgc:tarokRegionMaxAge=", "The age at which regions stop ageing").
			Default(defaultValues.MaxAge).Clamped(1, heap.MaxAge)
	nurseryAgeOption = options.Count("-XXgc:tarokNurseryMaxAge=", "Regions up to this age are in every partial collection").
				Default(defaultValues.NurseryAge).Clamped(0, heap.MaxAge-1)
)

func readAges(o *option.Set, s *Settings) {
	maxAgeOption.Fill(o, &s.MaxAge)
	usual := min(s.NurseryAge, s.MaxAge-1)
	s.NurseryAge = nurseryAgeOption.Or(o, usual)
	if s.NurseryAge >= s.MaxAge {
		s.NurseryAge = usual
		nurseryAgeOption.Disregard(o)
	}
}

var (
	dynamicSelectionOption = options.Switch("-XXgc:tarokEnableDynamicCollectionSetSelection",
		"Partial collections also take a few regions of middle age").
		Default(defaultValues.DynamicSelection).UndoneBy("-XXgc:tarokDisableDynamicCollectionSetSelection")
	emptinessOption = options.Percent("-XXgc:tarokDefragmentEmptinessThreshold=",
		"Defragment only regions that are emptier than this percentage").
		DefaultText("`auto`, what copying wastes").Shorthand("-XXgc:tarokDefragmentEmptinessThreshold=auto", "")
	markCompactOption = options.Switch("-XXgc:tarokPGCOnlyMarkCompact", "Partial collections mark and compact, and never copy forward").
				UndoneBy("-XXgc:tarokPGCOnlyCopyForward")
	inPlaceOption = options.Percent("-XXgc:fvtest_forceCopyForwardHybridMarkCompactRatio=",
		"A fault switch: the percentage of the collection set to mark in place").AtLeast(1)
	partialUnloadingOption = options.Switch("-XXgc:tarokEnableIncrementalClassGC", "Unload classes in partial collections").
				Default(defaultValues.PartialUnloading).UndoneBy("-XXgc:tarokDisableIncrementalClassGC")
)

func readPartials(o *option.Set, s *Settings) {
	dynamicSelectionOption.Fill(o, &s.DynamicSelection)
	emptinessOption.Fill(o, &s.DefragmentEmptiness)
	markCompactOption.Fill(o, &s.MarkCompactOnly)
	inPlaceOption.Fill(o, &s.InPlacePercent)
	partialUnloadingOption.Fill(o, &s.PartialUnloading)
}

var (
	markPhaseOption = options.Switch("-XXgc:tarokEnableIncrementalGMP", "Run global mark phases").
			Default(defaultValues.MarkPhase.Enabled).UndoneBy("-XXgc:tarokDisableIncrementalGMP")
	concurrentOption = options.Switch("-XXgc:tarokEnableConcurrentGMP", "The global mark phase also runs between pauses").
				Default(defaultValues.MarkPhase.Concurrent).UndoneBy("-XXgc:tarokDisableConcurrentGMP")
	scrubOption = options.Switch("-XXgc:tarokEnableCardScrubbing", "The global mark phase cleans cards early where that marks nothing").
			Default(defaultValues.MarkPhase.ScrubCards).UndoneBy("-XXgc:tarokDisableCardScrubbing")
	intermissionOption = options.Count("-XXgc:tarokGMPIntermission=", "Partial collections between two global mark phases").
				DefaultText("`auto`, from the free regions").Clamped(0, mostCount).Shorthand("-XXgc:tarokGMPIntermission=auto", "")
	incrementTimeOption = options.Count("-XXgc:tarokGlobalMarkIncrementTimeMillis=", "Length of a global mark phase's increment, in milliseconds").
				DefaultText("0, from the partial pauses").Within(0, mostCount)
	concurrentWorkOption = options.Size("-XXgc:tarokMinimumGMPWorkTargetBytes=", "Least that the global mark phase scans between two increments").
				DefaultText("one region").AtLeast(1)
	headroomPercentOption = options.Percent("-XXgc:tarokKickoffHeadroomRegionRate=",
		"Percentage of the free memory that should be left when a global mark phase ends").Default(defaultValues.MarkPhase.HeadroomPercent).Within(0, 50)
	headroomBytesOption = options.Size("-XXgc:tarokKickoffHeadroomInBytes=", "Free memory that should be left when a global mark phase ends")
)

func readMarkPhase(o *option.Set, s *MarkPhaseSettings) {
	markPhaseOption.Fill(o, &s.Enabled)
	concurrentOption.Fill(o, &s.Concurrent)
	scrubOption.Fill(o, &s.ScrubCards)
	if intermissionOption.Given(o) {
		s.Intermission = new(intermissionOption.Get(o))
	}
	s.IncrementTime = optionMilliseconds(incrementTimeOption.Get(o))
	concurrentWorkOption.Fill(o, &s.MinConcurrentWork)
	headroomPercentOption.Fill(o, &s.HeadroomPercent)
	if headroomBytesOption.Given(o) {
		s.Headroom = new(headroomBytesOption.Get(o))
	}
	option.Xgcworkpackets.Fill(o, &s.WorkPackets)
}

var (
	cardsPerRegionOption = options.Count("-XXgc:tarokRememberedSetCardListSize=", "Cards for each region in the remembered set's pool").
				DefaultText("from the region size")
	cardsPerListOption = options.Count("-XXgc:tarokRememberedSetCardListMaxSize=", "Cards in one region's list before it overflows").
				DefaultText("8 times that")
	stableRegionsOption = options.Switch("-XXgc:tarokEnableStableRegionDetection", "Old, full regions drop their card lists").
				Default(defaultValues.StableRegions).UndoneBy("-XXgc:tarokDisableStableRegionDetection")
)

func readCardLists(o *option.Set, s *Settings) {
	s.CardsPerRegion = uint64(cardsPerRegionOption.Get(o))
	s.MaxCardsPerList = uint64(cardsPerListOption.Get(o))
	stableRegionsOption.Fill(o, &s.StableRegions)
}
