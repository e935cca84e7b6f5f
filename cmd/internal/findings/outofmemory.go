package findings

import (
	"fmt"

	"github.com/heapsim/heapsim/hooks"
)

// largeObjectBytes is the least size of an object that may go in the large object area.
const largeObjectBytes = 64 << 10

// outOfMemory finds the allocations that failed for good. Each policy and format shows them in its own way.
type outOfMemory struct {
	run         *run
	collections *collections

	failures uint64
	// counted says that the latest allocation failure is among them, since several events can tell of one.
	counted bool
	// request, outcomeTold and increments are of that allocation failure.
	request     uint64
	outcomeTold bool
	increments  int

	// free and total are the heap when memory first ran out.
	largestRequest, free, total uint64
	examples                    examples
}

func watchOutOfMemory(h *hooks.Hooks, r *run, c *collections) *outOfMemory {
	o := &outOfMemory{run: r, collections: c}
	h.AllocationFailureStart.Subscribe(func(e *hooks.AllocationFailureStart) { o.begin(e.RequestedBytes) })
	h.MetronomeSynchronousGCStart.Subscribe(func(e *hooks.MetronomeSynchronousGCStart) { o.begin(e.ReasonParameter) })
	c.subscribe(func(*collection) { o.increments++ })
	h.FailedAllocationCompleted.Subscribe(func(e *hooks.FailedAllocationCompleted) {
		o.outcomeTold = hooks.Knows(e, &e.Succeeded)
		if o.outcomeTold && !bool(e.Succeeded) {
			o.fail(e, "no room")
		}
	})
	h.AllocationFailureEnd.Subscribe(o.endAllocationFailure)
	h.ExcessiveGCRaised.Subscribe(func(e *hooks.ExcessiveGCRaised) {
		if e.ExcessiveLevel == hooks.ExcessiveFatal {
			o.fail(e, "refused after excessive collection")
		}
	})
	h.OutOfMemory.Subscribe(func(e *hooks.OutOfMemory) {
		o.fail(e, "no room")
		o.begin(0)
	})
	return o
}

func (o *outOfMemory) begin(request uint64) {
	o.request = request
	o.counted = false
	o.outcomeTold = false
	o.increments = 0
}

func (o *outOfMemory) endAllocationFailure(e *hooks.AllocationFailureEnd) {
	switch {
	case o.outcomeTold:
	case hooks.Knows(e, &e.AllocDescription.Succeeded):
		if !e.AllocDescription.Succeeded {
			o.fail(e, "no room")
		}
	case o.seemsToHaveFailed(e):
		o.fail(e, "no room, it seems")
	}
}

// seemsToHaveFailed stands in for the outcome, which the old format lacks: the VM tried all that it does, and too little is free.
func (o *outOfMemory) seemsToHaveFailed(e *hooks.AllocationFailureEnd) bool {
	attempts := 2
	if o.run.family == hooks.FamilyBalanced {
		// Balanced counts only empty regions as free, and goes through its attempts twice.
		attempts = 4
	}
	free, total := freeAndTotal(&e.GCEndData.CommonData)
	free = max(free, o.collections.latest.free)
	if o.request < largeObjectBytes {
		free = excess(free, e.GCEndData.CommonData.TenureLOAFreeBytes)
	}
	return o.increments >= attempts && total > 0 && free < o.request
}

func (o *outOfMemory) fail(e hooks.Event, why string) {
	if o.counted {
		return
	}
	o.counted = true
	o.failures++
	o.largestRequest = max(o.largestRequest, o.request)
	if o.failures == 1 {
		o.free = o.collections.latest.free
		o.total = o.collections.latest.total
	}
	o.examples.offer(o.run.place(e), 0, func() string {
		if o.request == 0 {
			return "an allocation failed: " + why
		}
		return fmt.Sprintf("an allocation of %s failed: %s", size(o.request), why)
	})
}

func (o *outOfMemory) finding() *Finding {
	if o.failures == 0 {
		return nil
	}
	var summary sentences
	summary.addf("The heap ran out of memory, and %s failed.", count(o.failures, "allocation"))
	if o.total > 0 {
		summary.addf("When it first did, %s of %s was free.", size(o.free), size(o.total))
	}
	advice := "Raise -Xmx, or take a heap dump to see what fills the heap."
	switch {
	case o.total == 0:
	case o.largestRequest > o.total/4:
		advice = fmt.Sprintf("Find what asks for an object of %s, or raise -Xmx.", size(o.largestRequest))
	case o.free > o.total/4:
		advice = "Much was free, but in pieces or spaces that the allocation could not use. Raise -Xmx, or try a policy that compacts."
	}
	return &Finding{
		Kind: "out-of-memory", Summary: summary.String(), Advice: advice,
		Figures: map[string]int64{
			"failures": figure(o.failures), "requestBytes": figure(o.largestRequest), "freeBytes": figure(o.free), "heapBytes": figure(o.total),
		},
		Evidence: o.examples.list(),
	}
}
