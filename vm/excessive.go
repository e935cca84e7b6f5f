package vm

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

// leastReclaimed is the percent of the heap that a collection must free not to be excessive. It is
// upstream's excessiveGCFreeSizeRatio.
const leastReclaimed = 3

// excessiveCheck finds a program that does little but collect. It first asks for an aggressive
// collection, and if that does not help, for the allocation to fail.
type excessiveCheck struct {
	settings ExcessiveSettings
	hooks    *hooks.Hooks
	observer Observer

	level   hooks.ExcessiveLevel
	checked int // collections so far, for ExcessiveSettings.FailAfter

	// lastEnd is when the latest implicit collection ended, and lastGlobalEnd its value at the latest
	// global one. The implicit collections between the two took gcTime.
	lastEnd, lastGlobalEnd, gcTime time.Duration
	// share is gcTime as a percent of that span.
	share, averageShare float32
}

// collectionResult is what the check needs to know of a collection that has ended.
type collectionResult struct {
	cycles     uint64 // started so far
	lastResort bool   // it was global, and the heap can grow no more

	reclaimed, heapSize, maxHeap uint64 // bytes
}

// escalate replaces an implicit code while collecting is excessive.
//
// Upstream: MM_ParallelGlobalGC::internalPreCollect.
func (x *excessiveCheck) escalate(code hooks.GCCode) hooks.GCCode {
	if x.level != hooks.ExcessiveNormal && !code.Explicit() {
		return hooks.GCExcessive
	}
	return code
}

// recordTime adds an implicit collection to the collector's share of the time.
//
// Upstream: MM_Collector::recordExcessiveStatsForGCEnd.
func (x *excessiveCheck) recordTime(start, end time.Duration) {
	x.lastEnd = end
	x.gcTime += end - start
	if end > x.lastGlobalEnd {
		x.share = float32(100 * float64(x.gcTime) / float64(end-x.lastGlobalEnd))
		x.averageShare = exact.Average32(x.averageShare, x.share, float32(x.settings.Weight)/100)
	}
}

// restartTiming begins a new span for the share, after a global collection.
func (x *excessiveCheck) restartTiming() {
	x.gcTime = 0
	x.lastGlobalEnd = x.lastEnd
}

// check judges a collection, and reports whether allocations are to fail.
//
// Upstream: MM_Collector::checkForExcessiveGC.
func (x *excessiveCheck) check(c collectionResult) bool {
	share, average := float64(x.share), float64(x.averageShare)
	limit := float64(x.settings.Ratio)
	programTime := x.lastEnd - x.lastGlobalEnd - x.gcTime
	x.hooks.ExcessiveGCCheckGCActivity.Fire(hooks.ExcessiveGCCheckGCActivity{
		GCCount: c.cycles, GCInTime: x.gcTime.Microseconds(), GCOutTime: programTime.Microseconds(),
		NewGCPercent: share, AverageGCPercent: average, ExcessiveGCPercent: limit,
	})
	x.checked++
	if x.checked == x.settings.FailAfter {
		x.setLevel(hooks.ExcessiveFatal, c.cycles, 0)
	}
	switch {
	case x.level == hooks.ExcessiveFatal:
		return true
	case !c.lastResort:
		return false
	case average <= limit:
		x.level = hooks.ExcessiveNormal
		return false
	}
	percent := 100 * float64(c.reclaimed) / float64(c.heapSize)
	x.hooks.ExcessiveGCCheckFreeSpace.Fire(hooks.ExcessiveGCCheckFreeSpace{
		GCCount: c.cycles, NewGCPercent: share, AverageGCPercent: average, ExcessiveGCPercent: limit,
		FreeMemoryDelta: c.reclaimed, ReclaimedPercent: percent,
		ActiveHeapSize: c.heapSize, CurrentHeapSize: c.heapSize, MaximumHeapSize: c.maxHeap,
	})
	level, decision := excessiveLevel(x.level, average, percent)
	x.observer.explain(decision)
	x.setLevel(level, c.cycles, percent)
	return level == hooks.ExcessiveFatal
}

// excessiveLevel judges a global collection of a full-grown heap that takes too much of the time.
func excessiveLevel(before hooks.ExcessiveLevel, share, reclaimed float64) (hooks.ExcessiveLevel, Decision) {
	decide := func(outcome, rule string) Decision {
		return Decide("excessive GC", outcome, rule, Percent("share", share), Percent("reclaimed", reclaimed))
	}
	switch {
	case reclaimed > leastReclaimed:
		return hooks.ExcessiveNormal, decide("go on",
			"Collecting takes {share} of the time, but it freed {reclaimed} of the heap, so the program goes on.").AsLasting()
	case before == hooks.ExcessiveAggressive:
		return hooks.ExcessiveFatal, decide("fail",
			"Collecting takes {share} of the time, and even an aggressive collection freed only {reclaimed} "+
				"of the heap, so the allocation fails.")
	}
	return hooks.ExcessiveAggressive, decide("collect aggressively",
		"Collecting takes {share} of the time and freed only {reclaimed} of the heap, "+
			"so the next collection is aggressive.")
}

// setLevel changes the level, and announces any but the normal one.
func (x *excessiveCheck) setLevel(level hooks.ExcessiveLevel, cycles uint64, reclaimedPercent float64) {
	x.level = level
	if level == hooks.ExcessiveNormal {
		return
	}
	x.hooks.ExcessiveGCRaised.Fire(hooks.ExcessiveGCRaised{
		GCCount: cycles, ReclaimedPercent: reclaimedPercent, TriggerPercent: leastReclaimed, ExcessiveLevel: level,
	})
}

// forced reports whether the fault switch has made the level fatal.
func (x *excessiveCheck) forced() bool {
	return x.settings.FailAfter > 0 && x.checked >= x.settings.FailAfter
}

// failedAllocation notes that the fatal level has had its effect.
//
// Upstream: J9AllocateObject.
func (x *excessiveCheck) failedAllocation() { x.level = hooks.ExcessiveFatalConsumed }
