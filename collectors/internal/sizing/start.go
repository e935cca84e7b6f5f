package sizing

import (
	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/jvmopt"
)

// Bounds are the first and the largest size of a generation, in bytes.
type Bounds struct{ Initial, Maximum uint64 }

// Settle notes the sizes of the generations, for -verbose:sizes.
func Settle(setup *collectors.Setup, young, old Bounds) {
	o := (*jvmopt.Set)(setup.Options)
	o.Settle("-Xmns", young.Initial)
	o.Settle("-Xmnx", young.Maximum)
	o.Settle("-Xmos", old.Initial)
	o.Settle("-Xmox", old.Maximum)
}

// RaiseToNursery raises an initial heap that no option gave to -Xmns, if that is within the limit.
// The VM does so for balanced's eden, and as a side effect under every policy that has no nursery.
//
// Upstream: combinationMemoryParameterVerification.
func RaiseToNursery(setup *collectors.Setup, limit uint64) {
	asked := option.Xmns.Get(setup.Options)
	if setup.InitialHeapGiven || asked <= setup.InitialHeap || asked > limit {
		option.Xmns.Disregard(setup.Options)
		return
	}
	setup.InitialHeap = exact.RoundDown(asked, setup.Granule)
	setup.StatedInitialHeap = asked
}
