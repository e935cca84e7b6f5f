package verbose

import (
	"slices"

	"github.com/heapsim/heapsim/hooks"
)

// old writes the deprecated format, by upstream's design:
//
//  1. Each event is copied onto a chain, and nothing is printed.
//  2. When an event ends the chain, every event on it, oldest first, consumes:
//     it finds the other events that it needs, and updates the counters.
//  3. The events that have output print it in order, sharing one indent.
//  4. The chain is emptied. One that is unfinished when the run ends is lost.
type old struct {
	*Log
	chain []link
	open  int // stanzas on the chain that have been opened and not closed
	// unclosed holds the closing tags that the output still owes, innermost last.
	unclosed []string
	// tallies holds the count, and the latest end, of each kind of stanza.
	tallies [stanzaKinds]tally
	// full is set when the file has all its stanzas. The next is opened only when needed.
	full bool
}

type link struct {
	event   hooks.Event
	consume func(place) output
}

// output prints what an event has to say. It is nil for one that has nothing.
type output func()

// role is what an event does to the chain.
type role int

const (
	joins  role = iota // it waits on the chain
	opens              // it waits, and begins a stanza
	closes             // it ends that stanza, and the chain
	ends               // it is a whole stanza, and ends the chain
)

// place is the position of an event on the chain.
type place struct {
	chain []link
	index int
}

// before returns the nearest earlier event of type E and its place, or nil.
func before[E any](at place) (*E, place) {
	for at.index > 0 {
		at.index--
		if e, ok := any(at.chain[at.index].event).(*E); ok {
			return e, at
		}
	}
	return nil, at
}

// since narrows the view to the events from another place on.
func (at place) since(from place) place {
	return place{at.chain[from.index:], at.index - from.index}
}

func (at place) later() []link { return at.chain[at.index+1:] }

// chain puts the events of a hook on the chain. consume may be nil for an event
// that is there only for others to find.
func chain[E any](o *old, policies family, hook *hooks.Hook[E], r role, consume func(*E, place) output) {
	listen(o.Log, policies, hook, func(e *E) { o.accept(newLink(e, consume), r) })
}

// plain makes the consume step of an event that needs no other.
func plain[E any](write func(*E)) func(*E, place) output {
	return func(e *E, _ place) output { return func() { write(e) } }
}

func newLink[E any](e *E, consume func(*E, place) output) link {
	kept := new(*e)
	l := link{event: any(kept).(hooks.Event)}
	if consume != nil {
		l.consume = func(at place) output { return consume(kept, at) }
	}
	return l
}

// accept lets no event end the chain inside an open stanza. Upstream does, when
// a kickoff falls inside an allocation failure, and then loses that failure's start.
func (o *old) accept(l link, r role) {
	o.chain = append(o.chain, l)
	switch r {
	case joins:
		return
	case opens:
		o.open++
	case closes:
		o.open = max(0, o.open-1)
	case ends:
	}
	if o.open == 0 {
		o.process()
	}
}

// process consumes, prints and empties the chain.
// Upstream: MM_VerboseEventStream::processStream.
func (o *old) process() {
	var outputs []output
	for i, l := range o.chain {
		if l.consume == nil {
			continue
		}
		out := l.consume(place{o.chain, i})
		if out != nil {
			outputs = append(outputs, out)
		}
	}
	for _, out := range outputs {
		o.print(out)
	}
	o.unwind(0)
	clear(o.chain)
	o.chain = o.chain[:0]
}

// print begins a new file first, if the last stanza filled the present one.
func (o *old) print(out output) {
	if o.full {
		o.full = false
		o.nextFile()
	}
	out()
}

// owe notes that an element has been opened for a later event to close.
func (o *old) owe(closingTag string) { o.unclosed = append(o.unclosed, closingTag) }

// closing prints the last lines of an open element, and closes it. The log stays
// well formed even if a recording lacks some starts or ends.
func (o *old) closing(tag string, lastLines func()) {
	for i, owed := range slices.Backward(o.unclosed) {
		if owed == tag {
			o.unwind(i + 1)
			lastLines()
			o.unwind(i)
			return
		}
	}
}

// unwind closes the open elements, innermost first, until only keep are left.
func (o *old) unwind(keep int) {
	for _, tag := range slices.Backward(o.unclosed[keep:]) {
		o.line(tag)
	}
	o.unclosed = o.unclosed[:keep]
}

// endStanza follows each stanza that counts towards a file's limit.
func (o *old) endStanza() {
	if o.depth == 0 {
		o.blank()
		o.full = o.out.count()
	}
}

// stanzaKind is a kind of stanza that is numbered and timed on its own.
type stanzaKind int

const (
	nurseryFailures stanzaKind = iota
	tenureFailures
	systemGCs
	concurrentGCs
	increments
	globalGCs
	scavenges
	triggers
	cycles
	synchronousGCs
	heartbeatStanzas
	stanzaKinds
)

type tally struct {
	count      uint64
	start, end int64
}

// begin counts a stanza. Its interval runs from the end of the one before, or
// from initialization, and wraps round if the clock stepped back.
func (o *old) begin(kind stanzaKind, clock int64) (id uint64, interval millis) {
	t := &o.tallies[kind]
	if t.count == 0 {
		t.end = o.vm.Timestamp
	}
	t.count++
	t.start = clock
	return t.count, fromNanos(clock - t.end)
}

func (o *old) date(e hooks.Event) oldDate { return oldDate(o.localMillis(e.At())) }

// checked warns, just before the line that holds the time, if the clock ran backwards.
func (o *old) checked(what string, s span) millis {
	if s.backwards {
		o.line(`<warning details="clock error detected in $" />`, what)
	}
	return s.length
}
