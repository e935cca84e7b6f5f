package nogc

import (
	"slices"

	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/internal/global"
	"github.com/heapsim/heapsim/collectors/internal/sizing"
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
	if setup.GCThreads != 0 || setup.MaxGCThreads != 0 {
		setup.GCThreads = 1
	}
	setup.Excessive.Enabled = nil
	return New(Settings{Initial: s.Initial, Maximum: s.Maximum, Sizing: s.Sizing}), nil
}
