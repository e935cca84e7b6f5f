package findings

import (
	"fmt"
	"time"
)

const (
	// crowdedShare of the machine's memory leaves too little for the rest of the VM and the system.
	crowdedShare = 0.9
	// A collection is taken to page if the system had more CPU time than the collector, and at least
	// minPagingTime. It takes minPaging of them to tell paging from a passing disturbance.
	minPagingTime = 100 * time.Millisecond
	minPaging     = 3
	// freshCollections is how many it takes to touch all of a grown nursery: one for each half.
	freshCollections = 2
)

// memoryShortage finds a heap that does not fit in the machine.
type memoryShortage struct {
	run *run
	// peakHeap and peakUsed are the most after any collection. The heap reached its peak at peakAt.
	peakHeap, peakUsed uint64
	peakAt             place
	sinceGrowth        int

	paging     uint64
	systemTime time.Duration
	examples   examples
}

func watchMemoryShortage(r *run, c *collections) *memoryShortage {
	s := &memoryShortage{run: r}
	c.subscribe(s.see)
	return s
}

func (s *memoryShortage) see(c *collection) {
	s.sinceGrowth++
	if c.total > s.peakHeap {
		s.peakHeap = c.total
		s.peakAt = c.at
		s.sinceGrowth = 0
	}
	// The first touch of a page also costs system time, on a machine with any amount of memory.
	touchesNewPages := s.sinceGrowth <= freshCollections || (c.scope == scopeYoung && c.used > s.peakUsed)
	s.peakUsed = max(s.peakUsed, c.used)
	if c.end == nil || touchesNewPages {
		return
	}
	system, user := time.Duration(c.end.SystemTime), time.Duration(c.end.UserTime)
	if system < minPagingTime || system <= user {
		return
	}
	s.paging++
	s.systemTime = longer(s.systemTime, system)
	s.examples.offer(c.at, float64(system), func() string {
		return fmt.Sprintf("took %s, with %s of system time and %s of user time", span(c.length), span(system), span(user))
	})
}

func (s *memoryShortage) finding() *Finding {
	var summary sentences
	shown := s.examples.clone()
	if ratio(s.peakHeap, s.run.machineMemory) >= crowdedShare {
		summary.addf("The heap reached %s, on a machine with %s.", size(s.peakHeap), size(s.run.machineMemory))
		shown.insist(s.peakAt, "the heap's size was "+size(s.peakHeap))
	}
	if s.paging >= minPaging {
		summary.addf("%s spent more time in the operating system than in the collector, %s in all, as when the heap is paged.",
			count(s.paging, "collection"), span(s.systemTime))
	}
	if len(summary) == 0 {
		return nil
	}
	return &Finding{
		Kind: "memory-shortage", Summary: summary.String(),
		Advice: "Check the machine for swapping. Lower -Xmx, or give it more memory. Transparent huge pages can also cost system time.",
		Figures: map[string]int64{
			"heapBytes": figure(s.peakHeap), "physicalBytes": figure(s.run.machineMemory),
			"pagingCollections": figure(s.paging), "systemNs": int64(s.systemTime),
		},
		Evidence: shown.list(),
	}
}
