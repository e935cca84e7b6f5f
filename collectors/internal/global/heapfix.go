package global

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
)

// heapFix is a walk that turned dead objects into holes, so that the heap can be walked safely. This
// heap needs none, but the real VM's takes time and shows in events.
type heapFix struct {
	reason hooks.FixHeapReason
	took   time.Duration
}

// fixHeap charges for such a walk over that many objects, and has the closing events report it.
//
// Upstream: MM_ParallelGlobalGC::fixHeapForWalk.
func (c *Collector) fixHeap(reason hooks.FixHeapReason, objects uint64) {
	start := c.vm.Now()
	c.vm.ParallelWork(c.vm.Costs.WalkObject.Times(objects), 0)
	c.heapFix.reason = reason
	c.heapFix.took += c.vm.Now() - start
}

// keptDeadClasses is how many dead classes may wait for a compaction: 1 MiB of them
// (deadClassLoaderCacheSize), at a guess of 4 KiB each.
const keptDeadClasses = 256

// freeDeadClasses frees the unloaded classes if no dead instance can still name one. A compaction
// ensures that. Otherwise it takes a walk, which is made only when it is worth while.
//
// Upstream: MM_GlobalCollectorDelegate::mainThreadGarbageCollectFinished.
func (c *Collector) freeDeadClasses(gc *collection) {
	switch {
	case gc.compacts:
		c.deadClasses = 0
	case c.deadClasses > keptDeadClasses, c.deadClasses > 0 && gc.code.Explicit():
		c.fixHeap(hooks.FixHeapClassUnloading, gc.liveObjects)
		c.deadClasses = 0
	}
}
