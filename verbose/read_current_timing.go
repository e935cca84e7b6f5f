package verbose

import (
	"time"

	"github.com/heapsim/heapsim/internal/stanza"
)

// The log has two clocks. Its dates are the wall clock's, in milliseconds, and can jump. Its intervals
// and durations are the high-resolution clock's, in microseconds. Times are rebuilt from the second,
// and from the dates only where no interval leads back to a known time.
const (
	// rounding is the most that the log cuts off an interval, in nanoseconds.
	rounding = 999
	// leastClockStep is how far a date must be off to count as a step of the wall clock.
	leastClockStep = int64(time.Second)
)

// timing is what the reader of the current format knows of the clocks.
type timing struct {
	// starts holds the timestamp of the latest start of each kind, from which the next one's interval runs.
	starts map[start]int64
	// origin is where the first interval of each kind runs from, provided that the log is whole.
	origin int64
	whole  bool
	// before is the time before the stanza's date moved it on, and dated says that it has a date.
	before int64
	dated  bool
	// clockError is set by the warning that precedes a stanza whose time was negative.
	clockError bool
	// jitter is the most by which dates and intervals have disagreed, steps aside.
	jitter int64
}

// forgetStarts is for a gap in the log, into which the next intervals lead back.
func (t *timing) forgetStarts() {
	clear(t.starts)
	t.whole = false
}

// after returns the timestamp at the end of a span, which a clock error put before its start.
func (t *timing) after(start, length int64) int64 {
	if t.clockError {
		return start - 1
	}
	return start + length
}

// byInterval returns the earliest timestamp that a start's interval allows, if that leads back to a known one.
func (c *currentReader) byInterval(kind start, s *stanza.Element) (clock int64, known bool) {
	last, seen := c.starts[kind]
	if !seen {
		last = c.origin
	}
	var interval millis
	if !c.parse(&interval, s, "intervalms") || !seen && !c.whole {
		return 0, false
	}
	// A negative interval that the VM did not check has wrapped round, and here wraps back.
	span := int64(interval * 1000)
	return c.after(last, span), -longestSpan < span && span < longestSpan
}

// lead moves to a start that sets the run's time, and returns its timestamp.
func (c *currentReader) lead(kind start, s *stanza.Element) int64 {
	byDate := c.now
	if c.dated {
		byDate = c.timeOf(c.date)
	}
	clock, known := c.byInterval(kind, s)
	switch {
	case !known:
		c.pin(byDate)
		clock = c.clock()
	case c.clockError:
		c.pin(byDate)
	default:
		clock += rounding / 2 // so that the errors of a long log cancel out
		c.pin(clock - c.skew)
		c.compareClocks(s, byDate-c.now)
	}
	c.skew = clock - c.now
	c.starts[kind] = clock
	if c.dated {
		c.anchor = moment{c.now, c.date}
	}
	return clock
}

func (c *currentReader) compareClocks(s *stanza.Element, dateAhead int64) {
	switch off := max(dateAhead, -dateAhead); {
	case !c.dated:
	case off >= leastClockStep:
		c.remarkClockStep(s, dateAhead)
	default:
		c.jitter = max(c.jitter, off)
	}
}

// follow moves to a start inside a pause, and returns its timestamp.
func (c *currentReader) follow(kind start, s *stanza.Element) int64 {
	clock, known := c.byInterval(kind, s)
	switch {
	case !known:
		clock = c.clock()
	case !c.clockError:
		clock = min(max(c.clock(), clock), clock+rounding)
		c.advance(clock - c.skew)
	}
	c.starts[kind] = clock
	return clock
}

// rewind goes back to the start of an operation of that length, whose stanza bears the date of its end.
func (c *currentReader) rewind(length int64) { c.now = max(c.before, c.now-length) }

// finishSpan moves on to the end of a span that began at a timestamp, and returns the end's.
func (c *currentReader) finishSpan(start, length int64) int64 {
	c.advance(start + length - c.skew)
	return c.after(start, length)
}

// fitsLastPause reports whether a pause's interval leads back to the latest one read, as closely as
// this log's clocks agree.
func (c *currentReader) fitsLastPause(pause *stanza.Element) bool {
	const slack = 2 * int64(time.Millisecond)
	date, dated := parseDate(pause.Value("timestamp"))
	interval, sound := parseSpan(pause.Value("intervalms"))
	off := c.timeOf(date) - c.anchor.time - interval
	return dated && sound && max(off, -off) <= c.jitter+slack
}
