package nogc

import (
	"slices"

	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/internal/global"
	"github.com/heapsim/heapsim/collectors/internal/sizing"
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/vm"
)

// name is what follows -Xgcpolicy:.
const name = "nogc"

// Policy describes the collector, so that it can be chosen by name and tuned by options.
func Policy() collectors.Policy {
	return collectors.Policy{
		Name:     name,
		Summary:  "Never frees anything, and grows the heap until it runs out",
		New:      setUp,
		Baseline: true,
		Options:  slices.Clone(global.Options),
		Search:   slices.Clone(sizing.Search),
	}
}

func setUp(setup *collectors.Setup) (vm.Collector, error) {
	s := global.DefaultSettings()
	global.ReadSizing(setup.Options, &s.Sizing)
	if err := global.SizeFlat(setup, &s); err != nil {
		return nil, err
	}
	// The real VM overrides a number of threads that an option gives, but not its own default.
	asked := max(setup.GCThreads, setup.MaxGCThreads)
	setup.GCThreads = min(asked, 1)
	if asked > 1 {
		option.Xgcthreads.Disregard(setup.Options)
		option.Xgcmaxthreads.Disregard(setup.Options)
	}
	setup.Excessive.Enabled = nil
	return New(Settings{Initial: s.Initial, Maximum: s.Maximum, Sizing: s.Sizing}), nil
}
