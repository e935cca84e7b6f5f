package refcount

import (
	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/vm"
)

// name is what follows -Xgcpolicy:.
const name = "refcount"

// Policy describes the collector, so that it can be chosen by name.
func Policy() collectors.Policy {
	return collectors.Policy{
		Name:     name,
		Summary:  "textbook: counts references, and so never frees a cycle",
		New:      func(*collectors.Setup) (vm.Collector, error) { return New(), nil },
		Baseline: true,
	}
}
