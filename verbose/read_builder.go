package verbose

import (
	"fmt"
	"slices"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/stanza"
)

const (
	// maxPending is far more events than one pause has. It bounds memory in a log whose pauses never end.
	maxPending = 4096
	// lastTime is where a run's clock stops, so that no sum overflows. It is some 146 years.
	lastTime = 1 << 62
)

// A builder makes a run's events, for either format. It holds each back until its pause has ended,
// since later lines tell more about it, and only the end tells how long the pause was.
type builder struct {
	run    *Run
	hooks  *hooks.Hooks
	family family
	file   string

	pending []pending
	// pinned counts the pending events whose times are final, and floor is the latest such time.
	pinned int
	floor  int64

	// now is the time of the next event. A payload's timestamp is ahead by skew, which a clock fault changes.
	now, skew int64
	// date is the latest in the log. anchor is a moment for which both the time and the date are sure.
	date     int64
	dateText string
	anchor   moment
	// allocated is the bytes allocated so far, once the log has told of any.
	allocated       uint64
	tellsAllocation bool

	// stanza is the one being read. Its text, and that of any before it with no event, is still unclaimed.
	stanza    *stanza.Stanza
	unclaimed []*stanza.Stanza
	delivered *pending
}

type moment struct{ time, date int64 }

// pending is an event or a heartbeat, with the stanzas that it shows.
type pending struct {
	event     hooks.Event
	heartbeat *Heartbeat
	stanzas   []*stanza.Stanza
}

func newBuilder(run *Run) *builder {
	date := run.head.date
	return &builder{run: run, family: run.head.family(), date: date, anchor: moment{date: date}}
}

// eventPointer is satisfied by a pointer to an event struct.
type eventPointer[E any] interface {
	*E
	hooks.Event
}

// add appends an event that knows nothing yet but its time.
func add[E any, P eventPointer[E]](b *builder) P { return insert[E, P](b, len(b.pending)) }

// insert puts a new event before the pending one at an index, and gives it that one's time.
func insert[E any, P eventPointer[E]](b *builder, index int) P {
	both := &struct {
		event E
		known hooks.FieldSet
	}{}
	e := P(&both.event)
	*e.At() = hooks.Stamp{Time: b.now, Date: b.date, Known: &both.known}
	if index < len(b.pending) {
		e.At().Time = b.pending[index].time()
		if next := b.pending[index].event; next != nil {
			e.At().Date = next.At().Date
		}
	}
	if index < b.pinned {
		b.pinned++
	}
	if b.tellsAllocation {
		set(e, &e.At().Allocated, b.allocated)
	}
	b.pending = slices.Insert(b.pending, index, pending{event: e})
	return e
}

func (p *pending) time() int64 {
	if p.event == nil {
		return int64(p.heartbeat.End)
	}
	return p.event.At().Time
}

func (p *pending) setTime(t int64) {
	if p.event == nil {
		p.heartbeat.End = time.Duration(t)
	} else {
		p.event.At().Time = t
	}
}

func (b *builder) addHeartbeat(beat Heartbeat) {
	beat.End = time.Duration(b.now)
	beat.Date = b.date
	b.pending = append(b.pending, pending{heartbeat: &beat})
	b.unclaimed = nil
}

// lastIndex returns the place of the latest pending event of a hook, or -1.
func (b *builder) lastIndex(id hooks.ID) int {
	for i, p := range slices.Backward(b.pending) {
		if p.event != nil && p.event.ID() == id {
			return i
		}
	}
	return -1
}

// latest returns the latest pending event of a type, or nil.
func latest[E any, P eventPointer[E]](b *builder) P {
	if at := b.lastIndex(P(nil).ID()); at >= 0 {
		return b.pending[at].event.(P)
	}
	return nil
}

// follows reports whether the last pending event is of this hook.
func (b *builder) follows(id hooks.ID) bool {
	last := len(b.pending) - 1
	return last >= 0 && b.pending[last].event != nil && b.pending[last].event.ID() == id
}

// clock is the payload's timestamp for an event of now.
func (b *builder) clock() int64 { return b.now + b.skew }

// advance moves the time on to t, and never back.
func (b *builder) advance(t int64) { b.now = min(max(b.now, t), lastTime) }

// timeOf is the time that a date points to. It is off by up to a millisecond, or a second in the old format.
func (b *builder) timeOf(date int64) int64 {
	const longest = lastTime / 2 / int64(time.Millisecond)
	if b.anchor.date == 0 {
		return b.now
	}
	return b.anchor.time + min(max(date-b.anchor.date, -longest), longest)*int64(time.Millisecond)
}

// pin sets the time to one that the log gives exactly. The times guessed since the last pin are moved to lie between the two.
func (b *builder) pin(t int64) {
	b.now = min(max(t, b.floor), lastTime)
	for i := b.pinned; i < len(b.pending); i++ {
		b.floor = min(max(b.pending[i].time(), b.floor), b.now)
		b.pending[i].setTime(b.floor)
	}
	b.pinned = len(b.pending)
	b.floor = b.now
}

// countAllocation adds bytes that were allocated before the pending events from an index on.
func (b *builder) countAllocation(bytes uint64, from int) {
	b.allocated = max(b.allocated, b.allocated+bytes)
	b.tellsAllocation = true
	for _, p := range b.pending[from:] {
		if p.event != nil {
			set(p.event, &p.event.At().Allocated, b.allocated)
		}
	}
}

// flush delivers the pending events.
func (b *builder) flush() {
	b.pin(b.now)
	b.giveText()
	for i := range b.pending {
		b.delivered = &b.pending[i]
		if e := b.delivered.event; e != nil {
			b.hooks.Dispatch(e)
		} else if b.run.OnHeartbeat != nil {
			b.run.OnHeartbeat(*b.delivered.heartbeat)
		}
	}
	b.delivered = nil
	clear(b.pending)
	b.pending = b.pending[:0]
	b.pinned = 0
}

func (b *builder) beginStanza(s *stanza.Stanza) {
	b.stanza = s
	if len(b.unclaimed) < maxPending {
		b.unclaimed = append(b.unclaimed, s)
	}
}

// endStanza tells of each element that nothing read.
func (b *builder) endStanza() {
	b.giveText()
	b.remarkUnread(b.stanza.Element)
	if len(b.pending) > maxPending {
		b.flush()
	}
}

// giveText gives the unclaimed stanzas to the latest event.
func (b *builder) giveText() {
	if last := len(b.pending) - 1; last >= 0 && len(b.pending[last].stanzas) < maxPending {
		b.pending[last].stanzas = append(b.pending[last].stanzas, b.unclaimed...)
		b.unclaimed = b.unclaimed[:0]
	}
}

func (b *builder) deliveredText() (text string) {
	if b.delivered != nil {
		for _, s := range b.delivered.stanzas {
			text += s.Text()
		}
	}
	return text
}

func (b *builder) remarkUnread(e *stanza.Element) {
	if !e.Read {
		b.remark(e, "%s", skipped(e))
		return
	}
	for child := range e.Children() {
		b.remarkUnread(child)
	}
}

func (b *builder) remark(at *stanza.Element, format string, args ...any) {
	b.run.addRemark(Remark{What: fmt.Sprintf(format, args...), Count: 1, File: b.file, Line: at.Line})
}

func (b *builder) remarkGap(next *stanza.Element) {
	b.remark(next, "stanzas are missing before this one, as its id shows")
}

// remarkClockStep tells of a date that does not fit the time since the stanza before.
func (b *builder) remarkClockStep(at *stanza.Element, ahead int64) {
	direction := "forward, or the machine slept"
	if ahead < 0 {
		direction = "back"
	}
	b.remark(at, "the clock was set %s; times follow the log's intervals, not its dates", direction)
}

// remarkClockError tells of a warning that the VM's own high-resolution clock ran backwards.
func (b *builder) remarkClockError(warning *stanza.Element) {
	warning.Read = true
	b.remark(warning, "the VM warns of a clock error, and gives 0 for a time")
}
