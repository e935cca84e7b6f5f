package verbose

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
)

// heartbeats writes metronome's stanzas. Quanta are too many to print, so they
// are summed until the phase changes or the cycle time has passed.
type heartbeats struct {
	*current
	window quanta
	// phase is what the collector is doing, and windowPhase the phase in which the window began.
	phase, windowPhase string
	quantum            hooks.MetronomeIncrementStart
	// cleared is what the cycle has cleared and queued so far. Upstream adds it all again for each quantum.
	cleared hooks.ReferenceStats
	// synchronous is set from the start of a synchronous collection to the end of its quantum.
	synchronous *hooks.MetronomeSynchronousGCStart
}

func (b *heartbeats) listen(h *hooks.Hooks) {
	l := b.Log
	listen(l, metronome, &h.GCCycleStart, func(*hooks.GCCycleStart) {
		b.beginWindowIn("precollect")
		b.cleared = hooks.ReferenceStats{}
	})
	listen(l, metronome, &h.GCCycleEnd, func(e *hooks.GCCycleEnd) { adaptSoftThreshold(&b.cleared, &e.CommonData) })
	listen(l, metronome, &h.MarkStart, func(*hooks.MarkStart) { b.beginWindowIn("mark") })
	listen(l, metronome, &h.ClassUnloadingStart, func(*hooks.ClassUnloadingStart) { b.phase = "classunload" })
	listen(l, metronome, &h.SweepStart, func(*hooks.SweepStart) { b.phase = "sweep" })
	listen(l, metronome, &h.SweepEnd, func(*hooks.SweepEnd) { b.phase = "postcollect" })
	listen(l, metronome, &h.GCPostCycleEnd, func(*hooks.GCPostCycleEnd) { b.printHeartbeat() })

	listen(l, metronome, &h.MetronomeIncrementStart, func(e *hooks.MetronomeIncrementStart) { b.quantum = *e })
	listen(l, metronome, &h.MetronomeIncrementEnd, b.quantumEnd)
	listen(l, metronome, &h.MetronomeSynchronousGCStart, func(e *hooks.MetronomeSynchronousGCStart) {
		b.printHeartbeat()
		b.synchronous = new(*e)
	})
	listen(l, metronome, &h.MetronomeSynchronousGCEnd, b.synchronousEnd)
	b.listenToNotices(h)
}

// beginWindowIn enters a phase without the heartbeat that a change of phase otherwise causes.
func (b *heartbeats) beginWindowIn(phase string) {
	b.phase = phase
	b.windowPhase = phase
}

// listenToNotices prints the events that have a line of their own.
// Upstream: MM_VerboseHandlerOutputRealtime::handleEvent.
func (b *heartbeats) listenToNotices(h *hooks.Hooks) {
	l := b.Log
	listen(l, metronome, &h.MetronomeTriggerStart, func(*hooks.MetronomeTriggerStart) {
		b.line(`<trigger-start id="$" timestamp="$" />`, b.nextID(), b.date())
	})
	listen(l, metronome, &h.MetronomeTriggerEnd, func(*hooks.MetronomeTriggerEnd) {
		b.line(`<trigger-end id="$" timestamp="$" />`, b.nextID(), b.date())
		b.blank()
	})
	listen(l, metronome, &h.OutOfMemory, func(e *hooks.OutOfMemory) {
		b.line(`<out-of-memory id="$" timestamp="$" memorySpaceName="$" memorySpaceAddress="$" />`,
			b.nextID(), b.date(), e.MemorySpaceString, pointer(e.MemorySpace))
	})
	listen(l, metronome, &h.UtilizationTrackerOverflow, func(e *hooks.UtilizationTrackerOverflow) {
		b.printHeartbeat()
		b.line(`<utilization-tracker-overflow id="$" timestamp="$" utilizationTrackerAddress="$"`+
			` timeSliceDurationArrayAddress="$" timeSliceCursor="$" />`,
			b.nextID(), b.date(), pointer(e.UtilizationTrackerAddress), pointer(e.TimeSliceDurationArrayAddress),
			e.TimeSliceCursor)
	})
	listen(l, metronome, &h.NonMonotonicTime, func(e *hooks.NonMonotonicTime) {
		b.printHeartbeat()
		b.line(`<non-monotonic-time timerDescription="$" id="$" timestamp="$" />`, e.TimerDesc, b.nextID(), b.date())
	})
}

// Upstream: MM_VerboseHandlerOutputRealtime::handleEvent.
func (b *heartbeats) quantumEnd(e *hooks.MetronomeIncrementEnd) {
	if b.synchronous != nil {
		b.synchronous = nil
		return
	}
	addCleared(&b.cleared, &e.Stats.References)
	work := e.Stats
	work.References = b.cleared
	b.window.add(&b.quantum, e.Timestamp, &work)
	if b.phase != b.windowPhase || time.Duration(e.Timestamp-b.window.first) >= b.opts.CycleTime {
		b.printHeartbeat()
	}
}

// printHeartbeat prints the quanta so far, if there are any.
// Upstream: MM_VerboseHandlerOutputRealtime::writeHeartbeatData.
func (b *heartbeats) printHeartbeat() {
	q := &b.window
	if q.count() == 0 {
		return
	}
	b.line(`<gc-op id="$" type="heartbeat" contextid="$" timestamp="$">`,
		b.nextID(), b.contexts[hooks.CycleGlobal], b.date())
	b.line(`<quanta quantumCount="$" quantumType="$" minTimeMs="$" meanTimeMs="$" maxTimeMs="$" maxTimestampMs="$" />`,
		q.count(), b.windowPhase, q.length.min, q.length.mean(), q.length.max, between(q.first, q.longest).length)
	b.line(`<exclusiveaccess-info minTimeMs="$" meanTimeMs="$" maxTimeMs="$" />`,
		q.exclusive.min, q.exclusive.mean(), q.exclusive.max)
	b.unloadedAndCleared(&q.work)
	b.overflow(&q.work)
	b.line(`<free-mem type="heap" minBytes="$" meanBytes="$" maxBytes="$" />`, q.free.min, q.free.mean(), q.free.max)
	b.line(`<thread-priority maxPriority="$" minPriority="$" />`, q.priority.max, q.priority.min)
	b.line(`</gc-op>`)
	b.window = quanta{}
	b.windowPhase = b.phase
}

// Upstream: MM_VerboseHandlerOutputRealtime::handleEvent.
func (b *heartbeats) synchronousEnd(e *hooks.MetronomeSynchronousGCEnd) {
	start := b.synchronous
	if start == nil {
		return
	}
	work := synchronousWork(start, e)
	b.operation("syncgc", hooks.CycleGlobal, between(start.Timestamp, e.Timestamp), func() {
		b.start(`<syncgc-info reason="$"`, start.Reason.String())
		if start.Reason == hooks.MetronomeOutOfMemory {
			b.add(` totalBytesRequested="$"`, start.ReasonParameter)
		}
		b.add(` exclusiveaccessTimeMs="$" threadPriority="$"`, millis(b.quantum.ExclusiveAccessTime), e.ThreadPriority)
		b.finish(` />`)
		b.line(`<free-mem-delta type="heap" bytesBefore="$" bytesAfter="$" />`, start.HeapFree, e.HeapFree)
		b.overflow(&work)
		b.unloadedAndCleared(&work)
	})
}

func (b *heartbeats) overflow(work *hooks.QuantumStats) {
	if work.WorkPacketOverflowCount != 0 || work.ObjectOverflowCount != 0 {
		b.line(`<work-packet-overflow packetCount="$" directObjectCount="$" />`,
			work.WorkPacketOverflowCount, work.ObjectOverflowCount)
	}
}

func (b *heartbeats) unloadedAndCleared(work *hooks.QuantumStats) {
	if work.ClassLoadersUnloaded != 0 || work.ClassesUnloaded != 0 {
		b.line(`<classunload-info classloadersunloaded="$" classesunloaded="$" anonymousclassesunloaded="$" />`,
			work.ClassLoadersUnloaded, work.ClassesUnloaded, work.AnonymousClassesUnloaded)
	}
	r := &work.References
	if r.Soft.Cleared != 0 {
		b.line(`<references type="soft" cleared="$" dynamicThreshold="$" maxThreshold="$" />`,
			r.Soft.Cleared, r.DynamicSoftThreshold, r.MaxSoftThreshold)
	}
	if r.Weak.Cleared != 0 {
		b.line(`<references type="weak" cleared="$" />`, r.Weak.Cleared)
	}
	if r.Phantom.Cleared != 0 {
		b.line(`<references type="phantom" cleared="$" />`, r.Phantom.Cleared)
	}
	if r.FinalizableEnqueued != 0 {
		b.line(`<finalization enqueued="$" />`, r.FinalizableEnqueued)
	}
}
