package verbose

import (
	"time"

	"github.com/heapsim/heapsim/hooks"
)

func (o *old) chainMetronome(h *hooks.Hooks) {
	chain(o, metronome, &h.MetronomeTriggerStart, ends, func(e *hooks.MetronomeTriggerStart, _ place) output {
		return o.boundary(e, "trigger start", o.periodStart(triggers, e.Timestamp), nil)
	})
	chain(o, metronome, &h.MetronomeTriggerEnd, ends, func(e *hooks.MetronomeTriggerEnd, _ place) output {
		return o.boundary(e, "trigger end", o.periodEnd(triggers, e.Timestamp), nil)
	})
	chain(o, metronome, &h.GCCycleStart, ends, func(e *hooks.GCCycleStart, _ place) output {
		return o.boundary(e, "cycle start", o.periodStart(cycles, e.Timestamp), &e.CommonData)
	})
	chain(o, metronome, &h.GCPostCycleEnd, ends, func(e *hooks.GCPostCycleEnd, _ place) output {
		return o.boundary(e, "cycle end", o.periodEnd(cycles, e.Timestamp), &e.CommonData)
	})

	chain(o, metronome, &h.MetronomeIncrementStart, joins, nil)
	// Upstream: MM_VerboseEventMetronomeGCEnd::endsEventChain.
	listen(o.Log, metronome, &h.MetronomeIncrementEnd, func(e *hooks.MetronomeIncrementEnd) {
		r := joins
		if time.Duration(e.Timestamp-o.lastMetronomeTime()) >= o.opts.CycleTime {
			r = ends
		}
		o.accept(newLink(e, o.heartbeat), r)
	})
	chain(o, metronome, &h.MetronomeSynchronousGCStart, joins, nil)
	chain(o, metronome, &h.MetronomeSynchronousGCEnd, ends, o.synchronousEnd)
	o.listenToNotices(h)
}

// listenToNotices prints upstream's atomic events, which do not wait on the chain.
// Upstream: MM_VerboseEventMetronomeOutOfMemory::formattedOutput,
// MM_VerboseEventMetronomeNonMonotonicTime::formattedOutput,
// MM_VerboseEventMetronomeUtilizationTrackerOverflow::formattedOutput.
func (o *old) listenToNotices(h *hooks.Hooks) {
	notice := func(tag string, values ...any) {
		o.print(func() { o.line(tag, values...) })
		o.endStanza()
	}
	listen(o.Log, metronome, &h.OutOfMemory, func(e *hooks.OutOfMemory) {
		notice(`<event details="out of memory" timestamp="$" memoryspace="$" J9MemorySpace="0x$" />`,
			o.date(e), e.MemorySpaceString, pointer(e.MemorySpace))
	})
	listen(o.Log, metronome, &h.NonMonotonicTime, func(e *hooks.NonMonotonicTime) {
		notice(`<event details="non-monotonic time acknowledged" timerDesc="$" timestamp="$" />`, e.TimerDesc, o.date(e))
	})
	listen(o.Log, metronome, &h.UtilizationTrackerOverflow, func(e *hooks.UtilizationTrackerOverflow) {
		notice(`<event details="utilization tracker overflow" timestamp="$"`+
			` utilizationTrackerAddress="0x$" timeSliceDurationArrayAddress="0x$" timeSliceCursor="$" />`,
			o.date(e), pointer(e.UtilizationTrackerAddress), pointer(e.TimeSliceDurationArrayAddress), e.TimeSliceCursor)
	})
}

// lastMetronomeTime is the clock at the latest heartbeat, synchronous collection or trigger event.
func (o *old) lastMetronomeTime() int64 {
	t := &o.tallies
	return max(t[heartbeatStanzas].end, t[synchronousGCs].end, t[triggers].start, t[triggers].end)
}

// numbered is the id of a stanza, and the time since the one that it follows.
type numbered struct {
	id       uint64
	interval millis
}

func (o *old) periodStart(kind stanzaKind, clock int64) numbered {
	id, interval := o.begin(kind, clock)
	return numbered{id, interval}
}

func (o *old) periodEnd(kind stanzaKind, clock int64) numbered {
	t := &o.tallies[kind]
	t.end = clock
	return numbered{t.count, fromNanos(clock - t.start)}
}

// report counts a heartbeat or a synchronous collection.
func (o *old) report(kind stanzaKind, start, end int64) numbered {
	interval := fromNanos(start - o.lastMetronomeTime())
	t := &o.tallies[kind]
	t.count++
	t.end = end
	return numbered{t.count, interval}
}

func (o *old) startStanza(e hooks.Event, kind string, n numbered) {
	o.start(`<gc type="$" id="$" timestamp="$" intervalms="$"`, kind, n.id, o.date(e), n.interval)
}

// boundary prints the start or the end of a trigger period or a cycle.
// Upstream: MM_VerboseEventMetronomeTriggerStart::formattedOutput,
// MM_VerboseEventMetronomeTriggerEnd::formattedOutput, MM_VerboseEventMetronomeCycleStart::formattedOutput,
// MM_VerboseEventMetronomeCycleEnd::formattedOutput.
func (o *old) boundary(e hooks.Event, kind string, n numbered, heap *hooks.CommonData) output {
	return func() {
		o.startStanza(e, kind, n)
		if heap != nil {
			o.add(` heapfreebytes="$"`, heap.TenureFreeBytes)
		}
		o.finish(` />`)
		o.endStanza()
	}
}

// heartbeat sums up the quanta on the chain when it reaches the last of them. A synchronous
// quantum is left out, because its start was on an earlier chain.
// Upstream: MM_VerboseEventMetronomeGCEnd::consumeEvents, MM_VerboseEventMetronomeGCEnd::formattedOutput.
func (o *old) heartbeat(e *hooks.MetronomeIncrementEnd, at place) output {
	for _, l := range at.later() {
		if l.event.ID() == e.ID() {
			return nil
		}
	}
	var q quanta
	for i := 1; i <= at.index; i++ {
		start, isStart := at.chain[i-1].event.(*hooks.MetronomeIncrementStart)
		if end, isEnd := at.chain[i].event.(*hooks.MetronomeIncrementEnd); isStart && isEnd {
			// Upstream's payload is all zeros, so its heartbeat has no free memory and no work.
			q.add(start, end.Timestamp, &hooks.QuantumStats{ThreadPriority: end.Stats.ThreadPriority})
		}
	}
	if q.count() == 0 {
		return nil
	}
	n := o.report(heartbeatStanzas, e.Timestamp, e.Timestamp)
	return func() {
		o.startStanza(e, "heartbeat", n)
		o.finish(`>`)
		o.line(`<summary quantumcount="$">`, q.count())
		o.line(`<quantum minms="$" meanms="$" maxms="$" />`, q.length.min, q.length.mean(), q.length.max)
		o.line(`<exclusiveaccess minms="$" meanms="$" maxms="$" />`, q.exclusive.min, q.exclusive.mean(), q.exclusive.max)
		o.line(`<heap minfree="$" meanfree="$" maxfree="$" />`, q.free.min, q.free.mean(), q.free.max)
		o.line(`<gcthreadpriority max="$" min="$" />`, q.priority.max, q.priority.min)
		o.line(`</summary>`)
		o.line(`</gc>`)
		o.endStanza()
	}
}

// Upstream: MM_VerboseEventMetronomeSynchronousGCEnd::formattedOutput.
func (o *old) synchronousEnd(e *hooks.MetronomeSynchronousGCEnd, at place) output {
	start, _ := before[hooks.MetronomeSynchronousGCStart](at)
	if start == nil {
		return nil
	}
	n := o.report(synchronousGCs, start.Timestamp, e.Timestamp)
	work := synchronousWork(start, e)
	took := between(start.Timestamp, e.Timestamp)
	return func() {
		o.startStanza(start, "synchgc", n)
		o.finish(`>`)
		o.start(`<details reason="$"`, start.Reason.String())
		if start.Reason == hooks.MetronomeOutOfMemory {
			o.add(` requested_bytes="$"`, start.ReasonParameter)
		}
		o.finish(` />`)
		if took.backwards {
			o.warning(clockWarning)
		}
		o.line(`<duration timems="$" />`, took.length)
		o.overflow(&work)
		o.unloadedAndCleared(&work)
		o.line(`<heap freebytesbefore="$" />`, start.HeapFree)
		o.line(`<heap freebytesafter="$" />`, e.HeapFree)
		o.line(`<synchronousgcpriority value="$" />`, e.ThreadPriority)
		o.line(`</gc>`)
		o.endStanza()
	}
}

func (o *old) overflow(work *hooks.QuantumStats) {
	if work.WorkPacketOverflowCount != 0 || work.ObjectOverflowCount != 0 {
		//nolint:misspell // upstream's spelling
		o.line(`<warning details="overflow occured" packetCount="$" directObjectCount="$" />`,
			work.WorkPacketOverflowCount, work.ObjectOverflowCount)
	}
}

func (o *old) unloadedAndCleared(work *hooks.QuantumStats) {
	if work.ClassLoadersUnloaded != 0 {
		o.line(`<classunloading classloaders="$" classes="$" />`, work.ClassLoadersUnloaded, work.ClassesUnloaded)
	}
	r := &work.References
	if anyCleared(r) {
		o.line(`<refs_cleared soft="$" threshold="$" maxThreshold="$" weak="$" phantom="$" />`,
			r.Soft.Cleared, r.DynamicSoftThreshold, r.MaxSoftThreshold, r.Weak.Cleared, r.Phantom.Cleared)
	}
	o.finalization(r)
}
