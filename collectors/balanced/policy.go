package balanced

import (
	"slices"

	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/internal/sizing"
	"github.com/heapsim/heapsim/collectors/option"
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
	s := DefaultSettings(setup.InitialHeap, setup.MaxHeap)
	if err := readRegions(setup, &s); err != nil {
		return nil, err
	}
	if err := readEden(setup, &s.Eden); err != nil {
		return nil, err
	}
	if err := readAges(o, &s); err != nil {
		return nil, err
	}
	readSizing(o, &s.Sizing)
	readPartials(o, &s)
	readMarkPhase(o, &s.MarkPhase)
	readCardLists(o, &s)
	return New(s), nil
}
