package vm

import (
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
)

// collectionCounts follows the collections as they begin, nest and end.
type collectionCounts struct {
	cycles uint64 // cycles started
	young  uint64 // those of them that YoungCycle ran
	ended  uint64 // outermost collections ended; a change tells a thread that another has collected
	depth  int    // collections under way, as when a scavenge percolates
	global bool   // the latest outermost collection, or one inside it, was global
}

// globals is how many of the cycles GlobalCycle and YoungCycle report as global.
func (c *collectionCounts) globals() uint64 { return c.cycles - c.young }

// enter notes that a collection begins, and reports whether it is the outermost.
func (c *collectionCounts) enter(global bool) (outermost bool) {
	outermost = c.depth == 0
	c.global = global || c.global && !outermost
	c.depth++
	return outermost
}

func (c *collectionCounts) leave() {
	c.depth--
	if c.depth == 0 {
		c.ended++
	}
}

// CountCycle counts a cycle that starts, for the gcCount of the excessive-GC events.
func (v *VM) CountCycle() { v.collections.cycles++ }

// Escalate is the code under which to run a collection: GCExcessive in place of an implicit code
// while collecting is excessive.
func (v *VM) Escalate(code hooks.GCCode) hooks.GCCode { return v.excessive.escalate(code) }

// Collection runs one collection or increment, from its start events to its end events. Global
// says that it collects the whole heap. Calls nest, as for a percolation. Afterwards the heap is
// verified if that is on, and the outermost implicit collection is checked for being excessive.
//
// Upstream: MM_Collector::preCollect and MM_Collector::postCollect.
func (v *VM) Collection(code hooks.GCCode, global bool, run func()) {
	start := v.Now()
	before := v.collector.Usage()
	outermost := v.collections.enter(global)
	run()
	v.collections.leave()
	v.Verify()
	after := v.collector.Usage()
	if global || v.traits.PartialsAgeSoftReferences {
		v.language.references.adaptSoftAge(after.TenureFreeBytes, after.TenureTotalBytes)
	}
	if !outermost {
		return
	}
	fatal := false
	if !code.Explicit() {
		v.excessive.recordTime(start, v.Now())
		fatal = v.checkExcessive(before, after)
	}
	if v.collections.global {
		v.excessive.restartTiming()
	}
	for _, t := range v.threads.mutators {
		t.mustFail = fatal
	}
}

// checkExcessive applies the excessive-GC check, if it is on, and reports whether allocations are to fail.
func (v *VM) checkExcessive(before, after hooks.CommonData) bool {
	enabled := !v.traits.NoExcessiveCheck
	if override := v.settings.Excessive.Enabled; override != nil {
		enabled = *override
	}
	if !enabled {
		return false
	}
	return v.excessive.check(collectionResult{
		cycles:     v.collections.cycles,
		lastResort: v.collections.global && v.fullGrown(totalBytes(after)),
		reclaimed:  exact.Excess(freeBytes(after), freeBytes(before)),
		heapSize:   totalBytes(after),
		maxHeap:    v.settings.MaxHeap,
	})
}

// fullGrown takes in the soft limit. Upstream looks only at -Xmx, so a heap that is held below that
// would collect for ever.
func (v *VM) fullGrown(heapSize uint64) bool {
	if softMx := v.settings.SoftMx; softMx != 0 && heapSize >= softMx {
		return true
	}
	if v.traits.FullGrown != nil {
		return v.traits.FullGrown()
	}
	return v.committed() >= v.settings.MaxHeap
}

// committed is the heap's size, with any part that the collector leaves out of its usage.
func (v *VM) committed() uint64 {
	var bytes uint64
	for _, area := range v.Areas() {
		bytes += area.Size()
	}
	return max(bytes, totalBytes(v.collector.Usage()))
}

func freeBytes(usage hooks.CommonData) uint64 { return usage.NurseryFreeBytes + usage.TenureFreeBytes }

func totalBytes(usage hooks.CommonData) uint64 {
	return usage.NurseryTotalBytes + usage.TenureTotalBytes
}
