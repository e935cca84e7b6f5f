package metronome

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// mainPriority is the main GC thread's priority, one above any Java thread's.
const mainPriority = 11

// quantum is the pause that is running.
type quantum struct {
	synchronous bool // it runs to the end of the cycle
	beats       int
	// The present beat began at the clock reading start, and may last for allowance.
	start, allowance time.Duration
	blindChecks      int
	stats            hooks.QuantumStats
}

// pay charges work that the GC threads share, in instalments, and yields whenever the quantum's
// time is up. Chain is the part that cannot be shared.
func (c *collector) pay(work, chain vm.Cost) {
	parts := vm.Cost(c.vm.Duration(work)/c.pacing.instalment()) + 1
	for ; parts > 0 && !c.quantum.synchronous; parts-- {
		part, link := work/parts, chain/parts
		c.vm.SharedWork(part, link)
		work, chain = work-part, chain-link
		c.yieldWithin(0)
	}
	c.vm.SharedWork(work, chain)
}

// yieldWithin is a yield check. Unless more than slack is left of the quantum, it lets the
// application run, and returns in the next quantum.
func (c *collector) yieldWithin(slack time.Duration) {
	q := &c.quantum
	if q.synchronous {
		return
	}
	if q.blindChecks > 0 {
		q.blindChecks--
		return
	}
	if q.allowance-c.since(q.start) > slack {
		return
	}
	if !c.doubleBeat() {
		c.endQuantum(false)
		c.resumeApplication()
		c.stopApplication()
		c.startQuantum()
	}
	q.blindChecks = c.pacing.blindChecks()
}

func (c *collector) doubleBeat() bool {
	q := &c.quantum
	if q.beats >= c.pacing.mostBeats() {
		return false
	}
	c.track(gc)
	again, why := c.pacing.doubleBeat(q.beats, c.tracker.gcTime)
	if again {
		c.vm.Explain(why)
		c.startBeat()
	}
	return again
}

func (c *collector) startBeat() {
	q := &c.quantum
	q.beats++
	q.start = c.track(gc)
	q.allowance = c.pacing.allowance(c.tracker.gcTime)
}

func (c *collector) startQuantum() {
	v, code := c.vm, c.cycle.trace.Code
	c.quantum = quantum{synchronous: c.finish.reason != hooks.MetronomeUnknown}
	if c.quantum.synchronous {
		c.reportSynchronousStart()
	}
	c.hooks.GlobalGCStart.Fire(hooks.GlobalGCStart{
		GlobalGCCount: c.cycles, SystemGC: hooks.Flag(code.Explicit()), Aggressive: hooks.Flag(code.Aggressive()),
	})
	c.hooks.MetronomeIncrementStart.Fire(hooks.MetronomeIncrementStart{
		ExclusiveAccessTime: v.Response().Time.Microseconds(), HeapFree: c.space.free(),
	})
	c.startBeat()
	v.ParallelWork(v.Costs.PauseFixed, v.Costs.PauseFixed)
	if c.marker.Overflows > 0 && !c.cycle.markEnded {
		v.FlushCaches() // overflowed objects are found again by walking their regions
	}
	if c.cycle.phase == unloading {
		v.LockUnloading(true) // which the yield let go of
	}
}

func (c *collector) endQuantum(last bool) {
	q := &c.quantum
	c.applicationSince = c.track(gc)
	overflowed := c.overflows()
	q.stats.WorkPacketOverflowCount = overflowed.packets - c.cycle.reported.packets
	q.stats.ObjectOverflowCount = overflowed.objects - c.cycle.reported.objects
	c.cycle.reported = overflowed
	q.stats.HeapFree, q.stats.ThreadPriority = c.space.free(), mainPriority
	if last && q.synchronous {
		c.reportSynchronousEnd()
	}
	c.hooks.MetronomeIncrementEnd.Fire(hooks.MetronomeIncrementEnd{Stats: q.stats})
	// The work stack fields stay zero, because OpenJ9's metronome counts its overflows elsewhere.
	c.hooks.GlobalGCEnd.Fire(hooks.GlobalGCEnd{TenureFreeBytes: c.space.free(), TenureTotalBytes: c.space.size})
}

func (c *collector) reportSynchronousStart() {
	gone := c.cycle.unloaded
	c.hooks.MetronomeSynchronousGCStart.Fire(hooks.MetronomeSynchronousGCStart{
		Reason: c.finish.reason, ReasonParameter: c.finish.size, HeapFree: c.space.free(),
		ClassLoadersUnloaded: gone.Loaders, ClassesUnloaded: gone.Classes, AnonymousClassesUnloaded: gone.Anonymous,
	})
}

// reportSynchronousEnd gives the whole cycle's classes and references, but only the
// overflows since the quantum before. Its dynamic threshold is already the next cycle's.
func (c *collector) reportSynchronousEnd() {
	gone, references, stats := c.cycle.unloaded, &c.cycle.references, &c.quantum.stats
	c.hooks.MetronomeSynchronousGCEnd.Fire(hooks.MetronomeSynchronousGCEnd{
		HeapFree: stats.HeapFree, ThreadPriority: stats.ThreadPriority,
		ClassLoadersUnloaded: gone.Loaders, ClassesUnloaded: gone.Classes, AnonymousClassesUnloaded: gone.Anonymous,
		SoftReferenceClearCount: references.Soft.Cleared, WeakReferenceClearCount: references.Weak.Cleared,
		PhantomReferenceClearCount: references.Phantom.Cleared, FinalizableCount: references.FinalizableEnqueued,
		WorkPacketOverflowCount: stats.WorkPacketOverflowCount, ObjectOverflowCount: stats.ObjectOverflowCount,
		SoftReferenceThreshold:        references.MaxSoftThreshold,
		DynamicSoftReferenceThreshold: references.MaxSoftThreshold * stats.HeapFree / c.space.size,
	})
}
