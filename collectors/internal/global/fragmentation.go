package global

import "github.com/heapsim/heapsim/collectors/internal/fragment"

// fragmentation is the estimate of tenure's macro fragmentation. It goes by the large objects that the
// program allocates there, or with a nursery by those that scavenges tenure.
type fragmentation struct {
	profile   fragment.Profile
	estimates uint64 // so far; each has a seed of its own
	bytes     uint64 // the latest
}

// estimatesFragmentation is false with concurrent sweep, whose free lists are incomplete.
func (c *Collector) estimatesFragmentation() bool {
	return c.settings.EstimateFragmentation && !c.settings.ConcurrentSweep
}

// NoteTenured tells the estimate of an object that a scavenge gave memory of its own.
func (c *Collector) NoteTenured(size uint64) { c.fragmentation.profile.Note(size) }

// EstimateAfterScavenge follows a scavenge that tenured so many bytes. It returns tenure's macro
// fragmentation, and whether that is estimated at all.
//
// Upstream: MM_Scavenger::processLargeAllocateStatsAfterGC.
func (c *Collector) EstimateAfterScavenge(tenured uint64) (bytes uint64, estimated bool) {
	c.fragmentation.profile.EndRound(tenured)
	c.estimateFragmentation()
	return c.fragmentation.bytes, c.estimatesFragmentation()
}

// estimateAfterSweep also ends the round of allocation, unless scavenges do that.
//
// Upstream: MM_ParallelGlobalGC::processLargeAllocateStatsBeforeGC.
// Upstream: MM_ParallelGlobalGC::processLargeAllocateStatsAfterSweep.
func (c *Collector) estimateAfterSweep() {
	if c.young == nil {
		c.fragmentation.profile.EndRound(c.vm.Allocation().Bytes())
	}
	c.estimateFragmentation()
}

func (c *Collector) estimateFragmentation() {
	if f := &c.fragmentation; c.estimatesFragmentation() {
		f.estimates++
		f.bytes = f.profile.Estimate(f.estimates, &c.pool.Small, &c.pool.Large)
	}
}
