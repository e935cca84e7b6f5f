package verbose

import (
	"strings"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/stanza"
)

func (b *builder) triggerStart() {
	e := add[hooks.MetronomeTriggerStart](b)
	set(e, &e.Timestamp, b.clock())
}

func (b *builder) triggerEnd() {
	e := add[hooks.MetronomeTriggerEnd](b)
	set(e, &e.Timestamp, b.clock())
}

func (c *currentReader) outOfMemory(s *stanza.Element) {
	c.addOutOfMemory(s, "memorySpaceName", "memorySpaceAddress")
}

func (b *builder) addOutOfMemory(s *stanza.Element, nameAttribute, addressAttribute string) {
	e := add[hooks.OutOfMemory](b)
	set(e, &e.Timestamp, b.clock())
	b.get(e, &e.MemorySpaceString, s, nameAttribute)
	b.get(e, &e.MemorySpace, s, addressAttribute)
}

func (b *builder) trackerOverflow(s *stanza.Element) {
	e := add[hooks.UtilizationTrackerOverflow](b)
	set(e, &e.Timestamp, b.clock())
	b.get(e, &e.UtilizationTrackerAddress, s, "utilizationTrackerAddress")
	b.get(e, &e.TimeSliceDurationArrayAddress, s, "timeSliceDurationArrayAddress")
	b.get(e, &e.TimeSliceCursor, s, "timeSliceCursor")
}

func (b *builder) nonMonotonicTime(s *stanza.Element, timerAttribute string) {
	e := add[hooks.NonMonotonicTime](b)
	set(e, &e.Timestamp, b.clock())
	b.get(e, &e.TimerDesc, s, timerAttribute)
}

func (o operation) heartbeat() {
	var beat Heartbeat
	quanta := o.Child("quanta")
	beat.Phase = strings.Clone(quanta.Value("quantumType"))
	o.parse(&beat.Quanta, quanta, "quantumCount")
	o.parse(&beat.Shortest, quanta, "minTimeMs")
	o.parse(&beat.Mean, quanta, "meanTimeMs")
	o.parse(&beat.Longest, quanta, "maxTimeMs")
	o.parse(&beat.LongestWait, o.Child("exclusiveaccess-info"), "maxTimeMs")
	free := o.ChildWith("free-mem", "type", "heap")
	o.parse(&beat.LeastFree, free, "minBytes")
	o.parse(&beat.MostFree, free, "maxBytes")
	unloaded := o.Child("classunload-info")
	o.parse(&beat.ClassLoadersUnloaded, unloaded, "classloadersunloaded")
	o.parse(&beat.ClassesUnloaded, unloaded, "classesunloaded")
	o.Child("thread-priority") // it only repeats an option
	o.endHeartbeat(beat)
}

// endHeartbeat leaves room before the heartbeat for its quanta, which the dates are too coarse to do.
func (b *builder) endHeartbeat(beat Heartbeat) {
	if beat.Mean > 0 && beat.Quanta > uint64(longestSpan/int64(beat.Mean)) {
		b.remark(b.stanza.Element, "left out a heartbeat whose quanta would take years")
		return
	}
	b.advance(b.floor + int64(beat.Total()))
	b.addHeartbeat(beat)
	b.flush()
}

func (o operation) synchronous() {
	info := o.Child("syncgc-info")
	free := o.ChildWith("free-mem-delta", "type", "heap")
	start, end := o.addSynchronous(o.length)
	start.Date -= o.length / int64(time.Millisecond) // the stanza bears the date of its end
	getWord(o.builder, start, &start.Reason, info, "reason")
	o.get(start, &start.ReasonParameter, info, "totalBytesRequested")
	o.get(start, &start.HeapFree, free, "bytesBefore")
	o.get(end, &end.HeapFree, free, "bytesAfter")
	o.get(end, &end.ThreadPriority, info, "threadPriority")
	overflow := o.Child("work-packet-overflow")
	o.get(end, &end.WorkPacketOverflowCount, overflow, "packetCount")
	o.get(end, &end.ObjectOverflowCount, overflow, "directObjectCount")
	soft := o.ChildWith("references", "type", "soft")
	o.get(end, &end.SoftReferenceClearCount, soft, "cleared")
	o.get(end, &end.DynamicSoftReferenceThreshold, soft, "dynamicThreshold")
	o.get(end, &end.SoftReferenceThreshold, soft, "maxThreshold")
	o.get(end, &end.WeakReferenceClearCount, o.ChildWith("references", "type", "weak"), "cleared")
	o.get(end, &end.PhantomReferenceClearCount, o.ChildWith("references", "type", "phantom"), "cleared")
	o.cycleEnded = true
}

// addSynchronous makes a synchronous collection, which always finishes its cycle.
func (b *builder) addSynchronous(length int64) (*hooks.MetronomeSynchronousGCStart, *hooks.MetronomeSynchronousGCEnd) {
	// The utilisation tracker overflows as a quantum ends, and is logged ahead of it.
	var notice []pending
	if last := len(b.pending) - 1; b.follows(hooks.IDUtilizationTrackerOverflow) && last >= b.pinned {
		notice = append(notice, b.pending[last])
		b.pending = b.pending[:last]
	}
	b.pin(b.now)
	start := add[hooks.MetronomeSynchronousGCStart](b)
	set(start, &start.Timestamp, b.clock())
	b.pin(b.now + length)
	b.endCycle(len(b.pending), hooks.CycleGlobal)
	b.pending = append(b.pending, notice...)
	end := add[hooks.MetronomeSynchronousGCEnd](b)
	set(end, &end.Timestamp, b.clock())
	b.pin(b.now)
	return start, end
}

// metronome reads a <gc> that stands alone.
func (o *oldReader) metronome(s *stanza.Element) {
	kind := s.Value("type")
	o.moveByDate(s)
	switch kind {
	case "trigger start":
		o.pin(o.place(triggers, s))
		o.triggerStart()
	case "trigger end":
		o.endPeriod(triggers, s)
		o.triggerEnd()
	case "cycle start":
		o.pin(o.place(cycles, s))
		e := add[hooks.GCCycleStart](o.builder)
		set(e, &e.Timestamp, o.clock())
		set(e, &e.CycleType, hooks.CycleGlobal)
		o.get(e, &e.CommonData.TenureFreeBytes, s, "heapfreebytes")
		o.cycleEnded = false
	case "cycle end":
		o.metronomeCycleEnd(s)
	case "heartbeat":
		o.advance(o.lastReport + o.span(s, "intervalms"))
		o.heartbeat(s.Child("summary"))
	case "synchgc":
		o.advance(o.lastReport + o.span(s, "intervalms"))
		o.synchronous(s)
	default:
		s.Read = false
	}
	if !strings.HasPrefix(kind, "cycle") {
		o.lastReport = o.now
	}
}

// endPeriod moves to an end whose interval runs from its own start.
func (o *oldReader) endPeriod(kind stanzaKind, s *stanza.Element) {
	if t := &o.tallies[kind]; t.count > 0 {
		o.advance(t.start + o.span(s, "intervalms"))
		t.end = o.now
	}
}

func (o *oldReader) metronomeCycleEnd(s *stanza.Element) {
	o.endPeriod(cycles, s)
	if !o.cycleEnded {
		o.endCycle(len(o.pending), hooks.CycleGlobal)
	}
	e := add[hooks.GCPostCycleEnd](o.builder)
	set(e, &e.Timestamp, o.clock())
	set(e, &e.CycleType, hooks.CycleGlobal)
	o.get(e, &e.CommonData.TenureFreeBytes, s, "heapfreebytes")
}

func (o *oldReader) heartbeat(summary *stanza.Element) {
	var beat Heartbeat
	o.parse(&beat.Quanta, summary, "quantumcount")
	quantum := summary.Child("quantum")
	o.parse(&beat.Shortest, quantum, "minms")
	o.parse(&beat.Mean, quantum, "meanms")
	o.parse(&beat.Longest, quantum, "maxms")
	o.parse(&beat.LongestWait, summary.Child("exclusiveaccess"), "maxms")
	o.parse(&beat.LeastFree, summary.Child("heap"), "minfree")
	o.parse(&beat.MostFree, summary.Child("heap"), "maxfree")
	o.parse(&beat.ClassLoadersUnloaded, summary.Child("classunloading"), "classloaders")
	o.parse(&beat.ClassesUnloaded, summary.Child("classunloading"), "classes")
	summary.Child("gcthreadpriority") // it only repeats an option
	o.endHeartbeat(beat)
}

func (o *oldReader) synchronous(s *stanza.Element) {
	start, end := o.addSynchronous(o.span(s.Child("duration"), "timems"))
	details := s.Child("details")
	getWord(o.builder, start, &start.Reason, details, "reason")
	o.get(start, &start.ReasonParameter, details, "requested_bytes")
	for line := range s.Children() {
		if line.Name == "heap" {
			line.Read = true
			o.get(start, &start.HeapFree, line, "freebytesbefore")
			o.get(end, &end.HeapFree, line, "freebytesafter")
		}
	}
	o.get(end, &end.ThreadPriority, s.Child("synchronousgcpriority"), "value")
	overflow := warningIn(s, "overflow")
	o.get(end, &end.WorkPacketOverflowCount, overflow, "packetCount")
	o.get(end, &end.ObjectOverflowCount, overflow, "directObjectCount")
	cleared := s.Child("refs_cleared")
	o.get(end, &end.SoftReferenceClearCount, cleared, "soft")
	o.get(end, &end.WeakReferenceClearCount, cleared, "weak")
	o.get(end, &end.PhantomReferenceClearCount, cleared, "phantom")
	o.get(end, &end.DynamicSoftReferenceThreshold, cleared, "threshold")
	o.get(end, &end.SoftReferenceThreshold, cleared, "maxThreshold")
	o.cycleEnded = true
}

// notice reads one of metronome's events that have a line of their own.
func (o *oldReader) notice(s *stanza.Element) {
	o.moveByDate(s)
	switch s.Value("details") {
	case "out of memory":
		o.addOutOfMemory(s, "memoryspace", "J9MemorySpace")
	case "non-monotonic time acknowledged":
		o.nonMonotonicTime(s, "timerDesc")
	case "utilization tracker overflow":
		o.trackerOverflow(s)
	default:
		s.Read = false
	}
}
