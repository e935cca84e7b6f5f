package vm

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

// leastReclaimed is the percent of the heap that a collection must free not to be excessive.
const leastReclaimed = 3

type excessive struct {
	cycles     uint64
	collecting int  // nested collections
	didGlobal  bool // in the outermost one
	level      hooks.ExcessiveLevel
	// gcTime is what implicit collections have taken since lastGlobalEnd.
	gcTime, lastEnd, lastGlobalEnd time.Duration
	share, averageShare            float32 // percent
	judged                         int     // collections checked
}

// CountCycle counts a cycle that starts, for the gcCount of the excessive-GC events.
func (v *VM) CountCycle() { v.cycles++ }

// Escalate is the code under which to run a collection: GCExcessive in place of an implicit code
// while collecting is excessive.
func (v *VM) Escalate(code hooks.GCCode) hooks.GCCode {
	if v.level != hooks.ExcessiveNormal && !code.Explicit() {
		return hooks.GCExcessive
	}
	return code
}

// Collection runs one collection or increment, from its start events to its end events. Global
// says that it collects the whole heap. Calls nest, as for a percolation. Afterwards the heap is
// verified if that is on, and the outermost implicit collection is checked for being excessive.
func (v *VM) Collection(code hooks.GCCode, global bool, run func()) {
	outermost := v.collecting == 0
	v.didGlobal = global || v.didGlobal && !outermost
	start, before := v.Now(), v.collector.Usage()
	v.collecting++
	run()
	v.collecting--
	v.Verify()
	after := v.collector.Usage()
	if (global || v.traits.PartialsAgeSoftReferences) && after.TenureTotalBytes > 0 {
		v.softAge = int(uint64(v.settings.MaxSoftAge) * after.TenureFreeBytes / after.TenureTotalBytes)
	}
	if !outermost {
		return
	}
	v.collections++
	fatal := false
	if !code.Explicit() {
		v.sampleGCTime(start)
		if enabled := v.settings.Excessive.Enabled; enabled == nil && !v.traits.NoExcessiveCheck || enabled != nil && *enabled {
			fatal = v.checkExcessive(exact.Excess(freeBytes(after), freeBytes(before)), after.NurseryTotalBytes+after.TenureTotalBytes)
		}
	}
	if v.didGlobal {
		v.gcTime, v.lastGlobalEnd = 0, v.lastEnd
	}
	for _, t := range v.threads {
		t.mustFail = fatal
	}
}

func freeBytes(usage hooks.CommonData) uint64 { return usage.NurseryFreeBytes + usage.TenureFreeBytes }

func (v *VM) sampleGCTime(start time.Duration) {
	v.lastEnd = v.Now()
	v.gcTime += v.lastEnd - start
	if v.lastEnd > v.lastGlobalEnd {
		v.share = float32(100 * float64(v.gcTime) / float64(v.lastEnd-v.lastGlobalEnd))
		v.averageShare = exact.Average32(v.averageShare, v.share, float32(v.settings.Excessive.Weight)/100)
	}
}

// checkExcessive reports whether allocations are to fail.
func (v *VM) checkExcessive(reclaimed, heapSize uint64) bool {
	limit := float64(v.settings.Excessive.Ratio)
	v.Hooks.ExcessiveGCCheckGCActivity.Fire(hooks.ExcessiveGCCheckGCActivity{
		GCCount: v.cycles, GCInTime: v.gcTime.Microseconds(), GCOutTime: (v.lastEnd - v.lastGlobalEnd - v.gcTime).Microseconds(),
		NewGCPercent: float64(v.share), AverageGCPercent: float64(v.averageShare), ExcessiveGCPercent: limit,
	})
	if v.judged++; v.judged == v.settings.Excessive.FailAfter {
		v.raise(hooks.ExcessiveFatal, 0)
	}
	if v.level == hooks.ExcessiveFatal || !v.didGlobal || !v.fullGrown(heapSize) {
		return v.level == hooks.ExcessiveFatal
	}
	if float64(v.averageShare) <= limit {
		v.level = hooks.ExcessiveNormal
		return false
	}
	percent := 100 * float64(reclaimed) / float64(heapSize)
	v.Hooks.ExcessiveGCCheckFreeSpace.Fire(hooks.ExcessiveGCCheckFreeSpace{
		GCCount: v.cycles, NewGCPercent: float64(v.share), AverageGCPercent: float64(v.averageShare), ExcessiveGCPercent: limit,
		FreeMemoryDelta: reclaimed, ReclaimedPercent: percent,
		ActiveHeapSize: heapSize, CurrentHeapSize: heapSize, MaximumHeapSize: v.settings.MaxHeap,
	})
	level, decision := excessiveLevel(v.level, float64(v.averageShare), percent)
	v.Explain(decision)
	if v.level = level; level != hooks.ExcessiveNormal {
		v.raise(level, percent)
	}
	return level == hooks.ExcessiveFatal
}

func (v *VM) fullGrown(heapSize uint64) bool {
	if v.traits.FullGrown != nil {
		return v.traits.FullGrown()
	}
	return heapSize >= v.settings.MaxHeap
}

// excessiveLevel judges a global collection of a full-grown heap that takes too much of the time.
func excessiveLevel(before hooks.ExcessiveLevel, share, reclaimed float64) (hooks.ExcessiveLevel, Decision) {
	level, outcome := hooks.ExcessiveAggressive, "collect aggressively"
	rule := "Collecting takes {share} of the time and freed only {reclaimed} of the heap, so the next collection is aggressive."
	switch {
	case reclaimed > leastReclaimed:
		level, outcome = hooks.ExcessiveNormal, "go on"
		rule = "Collecting takes {share} of the time, but it freed {reclaimed} of the heap, so the program goes on."
	case before == hooks.ExcessiveAggressive:
		level, outcome = hooks.ExcessiveFatal, "fail"
		rule = "Collecting takes {share} of the time, and even an aggressive collection freed only {reclaimed} of the heap, so the allocation fails."
	}
	return level, Decide("excessive GC", outcome, rule, Percent("share", share), Percent("reclaimed", reclaimed))
}

func (v *VM) raise(level hooks.ExcessiveLevel, reclaimed float64) {
	v.level = level
	v.Hooks.ExcessiveGCRaised.Fire(hooks.ExcessiveGCRaised{
		GCCount: v.cycles, ReclaimedPercent: reclaimed, TriggerPercent: leastReclaimed, ExcessiveLevel: level,
	})
}
