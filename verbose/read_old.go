package verbose

import (
	"strings"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/stanza"
)

// dateError is how far the time that an old date points to can be off. Such a date has whole seconds.
const dateError = int64(2 * time.Second)

// oldReader reads the format of Java 5 and 6, which today's VMs write under -Xgc:verboseFormat=deprecated.
// One stanza holds a whole pause.
type oldReader struct {
	*builder
	// tallies holds the latest id, start and end of each kind of stanza.
	tallies     [stanzaKinds]tally
	collections uint64 // the latest totalid
	// lastReport is the time from which metronome's next heartbeat or synchronous collection counts.
	lastReport int64
	cycleEnded bool // metronome's, by a synchronous collection

	// heap holds the latest sizes, in an event that is never delivered.
	heap *hooks.GCIncrementEnd
	// heapIsFresh says that the next collection finds just those sizes.
	heapIsFresh bool
	// end is when the open pause ends.
	end int64
	// steps are those that finish a concurrent mark. Older VMs log them before their collection opens.
	steps []*stanza.Element
}

func (o *oldReader) read(s *stanza.Stanza) {
	s.Read = true
	for inner := range s.Descendants() {
		if inner.Name == "warning" && strings.HasPrefix(inner.Value("details"), "clock error detected") {
			o.remarkClockError(inner)
		}
	}
	switch {
	case s.Name == "initialized":
		markInitialized(s.Element)
	case s.EndsPause():
		o.pause(s.Element)
	case s.Name == "gc":
		o.metronome(s.Element)
	case s.Name == "event":
		o.notice(s.Element)
	default:
		o.moveByDate(s.Element)
		o.end = o.now
		s.Read = o.inner(s.Element)
	}
}

func (o *oldReader) finish() {}

// kindOf returns the count that a stanza is numbered by.
func kindOf(s *stanza.Element) (kind stanzaKind, numbered bool) {
	switch label := s.Value("type"); {
	case s.Name == "af" && label == "nursery":
		return nurseryFailures, true
	case s.Name == "af":
		return tenureFailures, true
	case s.Name == "sys":
		return systemGCs, true
	case s.Name == "increment":
		return increments, true
	case label == "trigger start":
		return triggers, true
	case label == "cycle start":
		return cycles, true
	}
	return concurrentGCs, s.EndsPause()
}

func (o *oldReader) continuedBy(next *head) bool {
	if o.tallies == [stanzaKinds]tally{} && next.initialized == nil && next.hasFirstPause {
		return true // the file before held no pause, and this one has the first
	}
	if next.atStart {
		return false
	}
	var seen [stanzaKinds]bool
	matches := 0
	for _, s := range next.stanzas {
		kind, numbered := kindOf(s)
		if !numbered || seen[kind] {
			continue
		}
		seen[kind] = true
		if last := o.tallies[kind]; last.count > 0 {
			date, _ := parseDate(s.Value("timestamp"))
			interval, _ := parseSpan(s.Value("intervalms"))
			if idOf(s) != last.count+1 || !near(last.end+interval, o.timeOf(date)) {
				return false
			}
			matches++
		}
	}
	// A concurrent cycle is counted at its kickoff, and so leaves a gap in the collections' count.
	followsOn := o.collections > 0 && (next.serial == o.collections+1 || next.serial == o.collections+2)
	return (matches > 0 || followsOn) && o.heapFits(next.findNamed("tenured"))
}

// heapFits reports whether tenure, as a file first gives it, can be the one that was last seen.
func (o *oldReader) heapFits(tenured *stanza.Element) bool {
	if o.heap == nil || tenured == nil {
		return true
	}
	total, _ := parseCount(tenured.Value("totalbytes"))
	return total == o.heap.Stats.CommonData.TenureTotalBytes
}

func near(a, b int64) bool { return max(a-b, b-a) <= dateError }

// moveByDate moves on as far as a stanza's date surely says.
func (o *oldReader) moveByDate(s *stanza.Element) {
	if o.seeDate(s) {
		o.advance(o.timeOf(o.date) - int64(time.Second))
	}
}

// place counts a stanza, and returns its time. Its interval runs from the end of the last of its kind.
func (o *oldReader) place(kind stanzaKind, s *stanza.Element) int64 {
	t := &o.tallies[kind]
	byDate := o.now
	dated := o.seeDate(s)
	if dated {
		byDate = o.timeOf(o.date)
	}
	id := idOf(s)
	interval, sound := parseSpan(s.Value("intervalms"))
	byInterval := t.end + interval
	chained := t.count > 0 && id == t.count+1
	if t.count > 0 && id > t.count+1 {
		o.remarkGap(s)
	}
	t.start = byDate
	switch {
	case !sound:
	case chained && dated && !near(byInterval, byDate):
		o.remarkClockStep(s, byDate-byInterval)
		t.start = byInterval
	// The first interval of a kind runs from the VM's start, or is 0, or is garbage.
	case chained || interval > 0 && t.count == 0 && !o.run.Joined && near(byInterval, byDate):
		t.start = byInterval
	}
	t.start = min(max(t.start, o.floor), lastTime)
	t.count = id
	if dated {
		o.anchor = moment{t.start, o.date}
	}
	return t.start
}

// pause reads a stanza that gives a pause's length. That includes the time taken to stop the threads.
func (o *oldReader) pause(s *stanza.Element) {
	kind, _ := kindOf(s)
	wait, total := o.timesOf(s)
	wait = min(wait, total)
	o.pin(o.place(kind, s) - wait)
	began := o.now
	o.end = began + total
	first := len(o.pending)
	// Under balanced one pause can have several stanzas, so the log does not tell where exclusive access began and ended.
	exclusive := o.family != balanced
	if exclusive {
		o.acquire(s)
		o.advance(began + wait)
	}
	o.request(s, first)
	o.pin(o.end)
	o.tallies[kind].end = o.now
	if exclusive {
		e := add[hooks.ExclusiveAccessRelease](o.builder)
		set(e, &e.Timestamp, o.clock())
	}
	o.flush()
}

// timesOf returns a stanza's wait for its threads, and its total.
func (o *oldReader) timesOf(s *stanza.Element) (wait, total int64) {
	return o.span(lineWith(s, "time", "exclusiveaccessms"), "exclusiveaccessms"), o.span(lineWith(s, "time", "totalms"), "totalms")
}

// lineWith returns the child of that name that has an attribute, or nil, and marks it as read.
func lineWith(parent *stanza.Element, name, attribute string) *stanza.Element {
	for child := range parent.Children() {
		if _, found := child.Attribute(attribute); found && child.Name == name {
			child.Read = true
			return child
		}
	}
	return nil
}

func (o *oldReader) acquire(s *stanza.Element) {
	add[hooks.ExclusiveAccess](o.builder)
	e := add[hooks.ExclusiveAccessAcquire](o.builder)
	line := lineWith(s, "time", "exclusiveaccessms")
	for i, field := range responseForm.fields(e) {
		if field != nil {
			o.get(e, field, line, oldResponseForm.attributes[i])
		}
	}
	set(e, &e.Timestamp, o.clock()+e.ExclusiveAccessTime)
}

// request reads an allocation failure, a system GC, a final concurrent collection or a taxation point.
// first is the index of the first pending event of its pause.
func (o *oldReader) request(s *stanza.Element, first int) {
	start, data := o.requestStart(s)
	oldResponseForm.read(o.builder, start, data, lineWith(s, "time", "exclusiveaccessms"))
	set(start, &data.BeatenByOtherThread, warningIn(s, "gc start was delayed") != nil)
	before, after := o.heapsOf(s)
	o.countAllocation(o.allocatedUpTo(before), first)
	o.heap = before
	// A collection first takes back what the threads' caches have left. Only before a failure is that nothing.
	o.heapIsFresh = s.Name == "af" && o.family == standard
	carryWholeHeap(start, &data.CommonData, before)
	tenured := s.Child("tenured")
	oldTLHForm.readIn(o.builder, start, data, tenured)
	oldNonTLHForm.readIn(o.builder, start, data, tenured)

	if o.family == balanced {
		o.regionWork(s, after)
	} else {
		o.innerLines(s)
	}
	o.heap = after
	o.advance(o.end)
	end, wait, heap := o.requestEnd(s)
	carry(end, wait, start, &data.ExclusiveAccessTime)
	carryWholeHeap(end, &heap.CommonData, after)
}

func carryWholeHeap(to hooks.Event, heap *hooks.CommonData, from *hooks.GCIncrementEnd) {
	carryHeap(to, heap, from, &from.Stats.CommonData)
	carry(to, &heap.RememberedSetCount, from, &from.Stats.CommonData.RememberedSetCount)
}

func (o *oldReader) requestStart(s *stanza.Element) (hooks.Event, *hooks.StartData) {
	b := o.builder
	switch s.Name {
	case "af":
		e := add[hooks.AllocationFailureStart](b)
		set(e, &e.Timestamp, b.clock())
		getSpelled(b, e, &e.SubSpaceType, s, "type", oldSpaceWord)
		b.get(e, &e.RequestedBytes, s.Child("minimum"), "requested_bytes")
		return e, &e.GCStartData
	case "sys":
		e := add[hooks.SystemGCStart](b)
		set(e, &e.Timestamp, b.clock())
		return e, &e.GCStartData
	case "increment":
		e := add[hooks.TarokIncrementStart](b)
		set(e, &e.Timestamp, b.clock())
		b.get(e, &e.IncrementID, s, "id")
		return e, &e.GCStartData
	}
	e := o.finalCollection(s)
	return e, &e.GCStartData
}

// oldSpaceWord is oldSpaceName with one value for each word.
func oldSpaceWord(space hooks.SubSpace) string {
	if space == hooks.SubSpaceNone {
		return ""
	}
	return oldSpaceName(space)
}

func (o *oldReader) requestEnd(s *stanza.Element) (_ hooks.Event, wait *int64, _ *hooks.EndData) {
	b := o.builder
	switch s.Name {
	case "af":
		e := add[hooks.AllocationFailureEnd](b)
		set(e, &e.Timestamp, b.clock())
		return e, &e.ExclusiveAccessTime, &e.GCEndData
	case "sys":
		e := add[hooks.SystemGCEnd](b)
		set(e, &e.Timestamp, b.clock())
		return e, &e.ExclusiveAccessTime, &e.GCEndData
	case "increment":
		e := add[hooks.TarokIncrementEnd](b)
		set(e, &e.Timestamp, b.clock())
		return e, &e.ExclusiveAccessTime, &e.GCEndData
	}
	e := add[hooks.ConcurrentCollectionEnd](b)
	set(e, &e.Timestamp, b.clock())
	return e, &e.ExclusiveAccessTime, &e.GCEndData
}

// nested reads a request inside another, as a concurrent cycle's end can lie in an allocation failure.
func (o *oldReader) nested(s *stanza.Element) {
	kind, _ := kindOf(s)
	wait, total := o.timesOf(s)
	outerEnd := o.end
	o.end = min(o.now+max(total-wait, 0), outerEnd)
	o.request(s, len(o.pending))
	o.tallies[kind] = tally{count: idOf(s), end: o.now}
	o.end = outerEnd
}

func (o *oldReader) innerLines(parent *stanza.Element) {
	for line := range parent.Children() {
		if o.inner(line) {
			line.Read = true
		}
	}
}

// inner reads an element that stands for events of its own, and reports whether it is one.
func (o *oldReader) inner(s *stanza.Element) bool {
	switch label := s.Value("type"); {
	case s.EndsPause() && (s.Name == "con" || s.Name == "increment"):
		o.nested(s)
	case s.Name == "gc" && label == "scavenger":
		o.scavenge(s)
	case s.Name == "gc" && label == "global":
		o.global(s)
	case s.Name == "con":
		return o.concurrentEvent(s)
	case s.Name == "expansion" || s.Name == "contraction":
		o.resize(s)
	case s.Name == "percolating_collect":
		o.addPercolate(s)
	case s.Name == "warning" && strings.HasPrefix(s.Value("details"), excessivePrefix):
		o.excessive(s)
	case s.Name == "warning":
		return o.sweepCompletedEarly(s.Value("details"))
	default:
		return false
	}
	return true
}
