package option

import (
	"fmt"

	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/jvmopt"
)

// These rules hold under every collector.
//
// Upstream: independentMemoryParameterVerification and combinationMemoryParameterVerification.
func init() {
	// The VM rounds these sizes down to regions before it compares them.
	hasMoreRegions := func(first, second uint64) bool { return first/heap.RegionSize > second/heap.RegionSize }
	Xms.refuse(jvmopt.TooLargeForOther, aboveMessage, Xms, Xmx, hasMoreRegions)
	Xsoftmx.refuse(jvmopt.BelowLeast, aboveMessage, Xms, Xsoftmx, hasMoreRegions)
	Xsoftmx.refuse(jvmopt.TooLargeForHeap, aboveMessage, Xsoftmx, Xmx, hasMoreRegions)
	Xmox.refuse(jvmopt.TooLargeForOther, aboveMessage, Xmos, Xmox, hasMoreRegions)
	resizing.section().AddRule(checkFreeBand)
}

// checkFreeBand refuses a band of free memory so narrow that the heap would never come to rest.
func checkFreeBand(options *jvmopt.Set) error {
	const leastWidth = 5 // percent
	s := (*Set)(options)
	name := func(o *Option[int], percent int) string {
		if o.Given(s) {
			return o.Typed(s)
		}
		return fmt.Sprintf("the default %s0.%02d", o.row.Name, percent)
	}
	low, high := LeastFree(s), Xmaxf.Get(s)
	if low+leastWidth > high {
		return jvmopt.Refuse(jvmopt.TooClose, "%s must be at least 0.%02d below %s", name(Xminf, low), leastWidth, name(Xmaxf, high))
	}
	return nil
}
