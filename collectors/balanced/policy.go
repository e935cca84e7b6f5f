package balanced

import (
	"cmp"
	"slices"

	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/internal/sizing"
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/vm"
)

// name is what follows -Xgcpolicy:.
const name = "balanced"

// Policy describes the collector, so that it can be chosen by name and tuned by options.
func Policy() collectors.Policy {
	return collectors.Policy{
		Name:         name,
		Summary:      "Regions: each pause collects the young ones and the most profitable old ones, and marking is incremental",
		New:          setUp,
		Generational: true,
		SmallHeap:    8 * MinRegionSize,
		Options:      []*option.Group{options},
		Search: slices.Concat(sizing.Search, []string{
			"-Xmn{12% 25% 50%}", "-Xmn{12% 25% 50%}", "-XXgc:tarokPGCOnlyMarkCompact", "-XXgc:tarokDisableConcurrentGMP",
			"-XXgc:tarokRememberedSetCardListMaxSize={32 256}", "-XXgc:disableVirtualLargeObjectHeap", "-Xgc:targetPauseTime={1 10}",
			"-XXgc:fvtest_forceCopyForwardHybridMarkCompactRatio={10 50}",
		}),
	}
}

func setUp(setup *collectors.Setup) (vm.Collector, error) {
	o := setup.Options
	if option.EnableCRIUSupport.Get(o) {
		(*jvmopt.Set)(o).Tolerate(jvmopt.Refuse(jvmopt.NoCheckpoints, "%s: balanced does not support checkpoints",
			option.EnableCRIUSupport.Typed(o)))
	}
	if err := readRegions(setup); err != nil {
		return nil, err
	}
	readInitialHeap(setup)
	s := DefaultSettings(setup.InitialHeap, setup.MaxHeap)
	s.RegionSize = setup.Granule
	offHeapOption.Fill(o, &s.OffHeapArrays)
	if err := readEden(setup, &s.Eden); err != nil {
		return nil, err
	}
	readAges(o, &s)
	readSizing(o, &s.Sizing)
	readPartials(o, &s)
	readMarkPhase(o, &s.MarkPhase)
	readCardLists(o, &s)
	settle(setup, s)
	return New(s), nil
}

// settle notes the sizes as they are once rounded.
func settle(setup *collectors.Setup, s Settings) {
	s.resolve()
	sizing.Settle(setup, sizing.Bounds{Initial: s.Eden.Initial, Maximum: s.Eden.Max},
		sizing.Bounds{Initial: cmp.Or(setup.StatedInitialHeap, s.InitialHeap), Maximum: setup.MaxHeap})
}
