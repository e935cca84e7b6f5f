package semispace

import (
	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/vm"
)

// name is what follows -Xgcpolicy:.
const name = "semispace"

// Policy describes the collector, so that it can be chosen by name.
func Policy() collectors.Policy {
	return collectors.Policy{
		Name:     name,
		Summary:  "textbook: copies what is alive from one half of the heap to the other",
		New:      func(*collectors.Setup) (vm.Collector, error) { return New(), nil },
		Baseline: true,
	}
}
