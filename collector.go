package heapsim

import (
	"slices"
	"strings"

	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/vm"
)

// DefaultCollector runs when no other is named.
const DefaultCollector = "gencon"

// Collector is a collector that can be chosen by name.
type Collector struct {
	Name string `json:"name"`
	// Summary says in a line how it works.
	Summary string `json:"summary"`
	// New makes the collector for one run. An error means that the setup does not suit it.
	New func(*Setup) (vm.Collector, error) `json:"-"`
}

// Setup is what a collector is made from.
type Setup struct {
	// Settings have every option that does not depend on the collector, MaxHeap and SoftMx among them.
	// New may change them, for example to round MaxHeap to its regions.
	vm.Settings
	// InitialHeap is -Xms in bytes. Like MaxHeap, it is a whole number of the heap's regions.
	InitialHeap uint64
	// InitialHeapGiven and MaxHeapGiven say that an option set the size, and not a default or a suggestion.
	InitialHeapGiven, MaxHeapGiven bool

	options *jvmopt.Set
}

// Collectors lists the built-in collectors, and after them the given ones.
func Collectors(own ...Collector) []Collector {
	all := slices.Concat(genconPolicies, standardPolicies, balancedPolicies, metronomePolicies, textbookPolicies)
	all = slices.DeleteFunc(all, func(builtIn Collector) bool {
		return slices.ContainsFunc(own, func(c Collector) bool { return strings.EqualFold(c.Name, builtIn.Name) })
	})
	return append(all, own...)
}

func findCollector(name string, own []Collector) (Collector, error) {
	return find("collector", name, Collectors(own...), func(c Collector) string { return c.Name })
}

// find returns the item that has the name, in any case.
func find[T any](kind, name string, items []T, nameOf func(T) string) (found T, err error) {
	var names []string
	for _, item := range items {
		if strings.EqualFold(nameOf(item), name) {
			return item, nil
		}
		names = append(names, nameOf(item))
	}
	return found, &UsageError{suggest.Unknown(kind, name, names)}
}
