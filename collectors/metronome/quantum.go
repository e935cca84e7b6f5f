package metronome

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// mainThreadPriority is the main GC thread's priority, one above any Java thread's.
//
// Upstream: MM_Scheduler::getThreadPriority.
const mainThreadPriority = 11

// quantum is the pause that is running. A yield check may end it, and then returns in the next one.
type quantum struct {
	gc          *collector
	synchronous bool // it runs to the end of the cycle
	beats       int  // begun so far
	// overdue says that a check has found the time up. Only the end of the quantum clears it, so that
	// each further beat ends at its first check, as upstream's does.
	overdue bool
	// The present beat began at the clock reading beatStart, and may last for allowance.
	beatStart, allowance time.Duration
	checksToSkip         int
	stats                hooks.QuantumStats
}

// pay charges work that the GC threads share, in instalments, and yields whenever the quantum's
// time is up. Chain is the part that cannot be shared.
func (q *quantum) pay(work, chain vm.Cost) {
	v := q.gc.vm
	instalments := vm.Cost(v.Duration(work)/q.gc.scheduler.pacing.instalment()) + 1
	for instalments > 0 && !q.synchronous {
		workNow, chainNow := work/instalments, chain/instalments
		v.SharedWork(workNow, chainNow)
		work -= workNow
		chain -= chainNow
		instalments--
		q.yieldUnlessLeft(0)
	}
	v.SharedWork(work, chain) // the rest, in a synchronous quantum
}

// yieldUnlessLeft is a yield check. Unless more than slack is left of the beat, it yields.
//
// Upstream: MM_Scheduler::internalShouldGCYield.
func (q *quantum) yieldUnlessLeft(slack time.Duration) {
	if q.synchronous {
		return
	}
	if q.checksToSkip > 0 && !q.overdue {
		q.checksToSkip--
		return
	}
	left := q.allowance - q.gc.scheduler.since(q.beatStart)
	q.overdue = q.overdue || left <= slack
	if q.overdue {
		q.yield()
	}
}

// yield ends the beat. Either another follows at once, or the application runs until the next quantum.
//
// Upstream: MM_Scheduler::yieldFromGC.
func (q *quantum) yield() {
	s := &q.gc.scheduler
	goesOn := q.tryDoubleBeat()
	if !goesOn {
		q.end(false)
		s.resumeApplication()
		s.awaitQuantum()
		q.start()
	}
	q.checksToSkip = s.pacing.checksToSkip()
}

// tryDoubleBeat starts another beat in this quantum, if the pacing allows one.
func (q *quantum) tryDoubleBeat() bool {
	s := &q.gc.scheduler
	if q.beats >= s.pacing.maxBeats() {
		return false // without adding a slice to the tracker
	}
	s.track(collectorTime)
	allowed, decision := s.pacing.doubleBeat(q.beats, s.tracker.used)
	if allowed {
		q.gc.vm.Explain(decision)
		q.startBeat()
	}
	return allowed
}

func (q *quantum) startBeat() {
	s := &q.gc.scheduler
	q.beats++
	q.beatStart = s.track(collectorTime)
	q.allowance = s.pacing.allowance(s.tracker.used)
}

// start begins a quantum. The world is stopped already.
//
// Upstream: MM_Scheduler::reportStartGCIncrement.
func (q *quantum) start() {
	c, v := q.gc, q.gc.vm
	*q = quantum{gc: c, synchronous: c.scheduler.synchronous.pending()}
	if q.synchronous {
		q.reportSynchronousStart()
	}
	code := c.cycle.trace.Code
	c.hooks.GlobalGCStart.Fire(hooks.GlobalGCStart{
		GlobalGCCount: c.cycles, SystemGC: hooks.Flag(code.Explicit()), Aggressive: hooks.Flag(code.Aggressive()),
	})
	c.hooks.MetronomeIncrementStart.Fire(hooks.MetronomeIncrementStart{
		ExclusiveAccessTime: v.Response().Time.Microseconds(), HeapFree: c.space.free(),
	})
	q.startBeat()
	v.ParallelWork(v.Costs.QuantumFixed, v.Costs.QuantumFixed)
	if c.marker.Overflows > 0 && !c.cycle.markEnded {
		v.FlushCaches() // overflowed objects are found again by walking their regions
	}
	if c.cycle.phase == unloading {
		v.LockUnloading(true) // the yield let go of the lock
	}
}

// end closes a quantum, and leaves the world stopped.
//
// Upstream: MM_Scheduler::reportStopGCIncrement.
func (q *quantum) end(endsCycle bool) {
	c := q.gc
	c.scheduler.applicationSince = c.scheduler.track(collectorTime)
	overflows := c.cycle.takeOverflows()
	q.stats.WorkPacketOverflowCount = overflows.packets
	q.stats.ObjectOverflowCount = overflows.objects
	q.stats.HeapFree = c.space.free()
	q.stats.ThreadPriority = mainThreadPriority
	if endsCycle && q.synchronous {
		q.reportSynchronousEnd()
	}
	c.hooks.MetronomeIncrementEnd.Fire(hooks.MetronomeIncrementEnd{Stats: q.stats})
	// The work stack fields stay zero, because OpenJ9's metronome counts its overflows elsewhere.
	c.hooks.GlobalGCEnd.Fire(hooks.GlobalGCEnd{TenureFreeBytes: c.space.free(), TenureTotalBytes: c.space.size})
}

func (q *quantum) reportSynchronousStart() {
	c := q.gc
	request := c.scheduler.synchronous
	c.hooks.MetronomeSynchronousGCStart.Fire(hooks.MetronomeSynchronousGCStart{
		Reason: request.reason, ReasonParameter: request.size, HeapFree: c.space.free(),
	})
}

// reportSynchronousEnd gives the whole cycle's references, but only this quantum's overflows. Its
// dynamic threshold is already the next cycle's. Like upstream's, it counts no classes and no finalizers.
//
// Upstream: MM_MetronomeDelegate::reportSyncGCEnd.
func (q *quantum) reportSynchronousEnd() {
	c := q.gc
	references := &c.cycle.references
	c.hooks.MetronomeSynchronousGCEnd.Fire(hooks.MetronomeSynchronousGCEnd{
		HeapFree:                      q.stats.HeapFree,
		ThreadPriority:                q.stats.ThreadPriority,
		SoftReferenceClearCount:       references.Soft.Cleared,
		WeakReferenceClearCount:       references.Weak.Cleared,
		PhantomReferenceClearCount:    references.Phantom.Cleared,
		WorkPacketOverflowCount:       q.stats.WorkPacketOverflowCount,
		ObjectOverflowCount:           q.stats.ObjectOverflowCount,
		SoftReferenceThreshold:        references.MaxSoftThreshold,
		DynamicSoftReferenceThreshold: references.MaxSoftThreshold * q.stats.HeapFree / c.space.size,
	})
}
