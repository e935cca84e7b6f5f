package balanced

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// concurrentQuota is the bytes that the GC threads would scan in one increment.
func (c *collector) concurrentQuota() uint64 {
	length, _ := c.outlook().increment()
	bytes := float64(heap.MaxHeapSize)
	if c.history.calibrated() {
		bytes = min(float64(length)*float64(c.vm.GCThreads())/c.history.timePerByte(), bytes)
	}
	return max(uint64(bytes), c.settings.MarkPhase.MinConcurrentWork)
}

func (c *collector) concurrentWorkWaits() bool {
	return c.settings.MarkPhase.Concurrent && c.phase.stage == scanning && c.phase.quota > 0
}

func (c *collector) resumeConcurrentMark() {
	if c.concurrentWorkWaits() {
		c.vm.Wake(c.gcThread)
	}
}

// markConcurrently is the main GC thread between pauses. It scans until its quota is met or the work
// runs out, unless a collection stops it first.
func (c *collector) markConcurrently(t *vm.Thread) {
	v, p := c.vm, &c.phase
	for {
		switch {
		case !c.concurrentWorkWaits():
			c.stopConcurrentMark(hooks.TerminationNone)
			v.Block()
			continue
		case p.concurrent == nil:
			p.concurrent = &hooks.ConcurrentStats{CycleType: hooks.CycleGlobalMarkPhase, ScanTarget: p.quota}
			c.hooks.ConcurrentPhaseStart.Fire(hooks.ConcurrentPhaseStart{ConcurrentStats: *p.concurrent})
			v.ParallelWork(0, 0)
		}
		bytes := p.marker.Drain(min(markSlice, p.quota))
		p.concurrent.BytesScanned += bytes
		p.scanned += bytes
		if p.quota = exact.Excess(p.quota, bytes); p.marker.Done() {
			p.stage = finishing
		}
		work, chain := p.marker.Cost()
		v.SharedWork(work, chain)
		c.history.phaseWork += v.Duration(work)
		t.Sleep(0) // not Yield: it holds no access to the VM, so a pause does not wait for it
	}
}

// stopConcurrentMark ends the stretch of background marking, if one is under way.
func (c *collector) stopConcurrentMark(why hooks.Termination) {
	if stats := c.phase.concurrent; stats != nil {
		stats.Termination, c.phase.concurrent = why, nil
		c.vm.As(c.gcThread, func() { c.hooks.ConcurrentPhaseEnd.Fire(hooks.ConcurrentPhaseEnd{ConcurrentStats: *stats}) })
	}
}
