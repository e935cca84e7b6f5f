package balanced

import (
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// concurrentMarker goes on with the global mark phase between its increments, on the main GC thread.
type concurrentMarker struct {
	gc *collector
	// quota is the bytes still to scan before the next increment.
	quota uint64
	// stats describes the concurrent phase that is under way. It is nil if there is none.
	stats *hooks.ConcurrentStats
	// threadsAwake says that the GC threads have begun on that phase.
	threadsAwake bool
}

// renewQuota asks for as many bytes as the GC threads would scan in one increment.
//
// Upstream: MM_SchedulingDelegate::getBytesToScanInNextGMPIncrement.
func (m *concurrentMarker) renewQuota() {
	c := m.gc
	length, _ := c.kickoff.forecast(false).incrementLength()
	bytes := float64(heap.MaxHeapSize)
	if rate := &c.history.scanRate; rate.known() {
		bytes = min(float64(length)*float64(c.vm.GCThreads())/rate.timePerByte(), bytes)
	}
	m.quota = max(uint64(bytes), c.settings.MarkPhase.MinConcurrentWork)
}

// hasWork reports whether there is marking to do between pauses.
//
// Upstream: MM_IncrementalGenerationalGC::isConcurrentWorkAvailable.
func (m *concurrentMarker) hasWork() bool {
	return m.gc.settings.MarkPhase.Concurrent && m.gc.globalMark.stage == scanning && m.quota > 0
}

// start begins a concurrent phase, if there is work for one. The main GC thread does this as soon as
// it has done a pause's work, so the phase starts before the pause ends.
//
// Upstream: MM_MainGCThread::handleConcurrent.
func (m *concurrentMarker) start() {
	if m.hasWork() {
		m.stats = &hooks.ConcurrentStats{CycleType: hooks.CycleGlobalMarkPhase, ScanTarget: m.quota}
		m.gc.hooks.ConcurrentPhaseStart.Fire(hooks.ConcurrentPhaseStart{ConcurrentStats: *m.stats})
	}
}

// resume wakes the main GC thread after a pause, if a phase has started.
func (m *concurrentMarker) resume() {
	if m.stats != nil {
		m.gc.vm.Wake(m.gc.gcThread)
	}
}

// run is the main GC thread between pauses. It scans until its quota is met or the work runs out,
// unless a collection stops it first.
//
// Upstream: MM_IncrementalGenerationalGC::mainThreadConcurrentCollect.
func (m *concurrentMarker) run(t *vm.Thread) {
	for {
		if m.stats == nil || !m.hasWork() {
			m.stop(hooks.TerminationNone)
			m.gc.vm.Block()
			continue
		}
		if !m.threadsAwake {
			m.gc.vm.ParallelWork(0, 0) // the cost of waking them
			m.threadsAwake = true
		}
		m.scanSlice()
		t.Sleep(0) // not Yield: the thread holds no access to the VM, so a pause does not wait for it
	}
}

func (m *concurrentMarker) scanSlice() {
	c, mark := m.gc, &m.gc.globalMark
	before := mark.marker.Scanned.Bytes // Drain's own count lacks any rescan after an overflow
	mark.marker.Drain(min(markSliceBytes, m.quota))
	bytes := mark.marker.Scanned.Bytes - before
	m.stats.BytesScanned += bytes
	m.quota = exact.Excess(m.quota, bytes)
	if mark.marker.Done() {
		mark.stage = finishing
	}
	work, chain := mark.marker.Cost()
	c.vm.SharedWork(work, chain)
	c.history.markPhase.work += c.vm.Duration(work)
}

// stop ends the concurrent phase, if one is under way.
func (m *concurrentMarker) stop(why hooks.Termination) {
	if m.stats == nil {
		return
	}
	end := hooks.ConcurrentPhaseEnd{ConcurrentStats: *m.stats}
	end.ConcurrentStats.Termination = why
	m.stats = nil
	m.threadsAwake = false
	m.gc.vm.As(m.gc.gcThread, func() { m.gc.hooks.ConcurrentPhaseEnd.Fire(end) })
}
