package optthruput

import (
	"slices"

	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/internal/global"
	"github.com/heapsim/heapsim/vm"
)

// name is what follows -Xgcpolicy:.
const name = "optthruput"

// Policy describes the collector, so that it can be chosen by name and tuned by options.
func Policy() collectors.Policy {
	return collectors.Policy{
		Name:    name,
		Summary: "Stops the world to mark, sweep and sometimes compact the whole heap",
		New:     setUp,
		Options: slices.Clone(global.Options),
		Search:  append(slices.Clone(global.Search), "-Xgc:concurrentSweep"),
	}
}

func setUp(setup *collectors.Setup) (vm.Collector, error) {
	s := DefaultSettings()
	if err := global.SetUpFlat(setup, &s); err != nil {
		return nil, err
	}
	return New(s), nil
}
