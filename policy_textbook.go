package heapsim

import (
	"github.com/heapsim/heapsim/collectors/refcount"
	"github.com/heapsim/heapsim/collectors/semispace"
	"github.com/heapsim/heapsim/vm"
)

var textbookPolicies = []Collector{
	{
		Name: "semispace", Summary: "textbook: copies what is alive from one half of the heap to the other",
		New: func(*Setup) (vm.Collector, error) { return semispace.New(), nil },
	},
	{
		Name: "refcount", Summary: "textbook: counts references, and so never frees a cycle",
		New: func(*Setup) (vm.Collector, error) { return refcount.New(), nil },
	},
}
