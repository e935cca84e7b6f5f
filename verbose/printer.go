package verbose

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/heapsim/heapsim/hooks"
)

// The types of value that a line can hold, beside uint64, bool and string.
type (
	millis   uint64 // microseconds, printed as milliseconds with three decimals
	hex      uint64 // lower case, unpadded
	mask     uint64 // hexadecimal, padded with spaces to four places
	pointer  uint64 // sixteen upper-case digits
	isoDate  int64  // local milliseconds, in the current format
	oldDate  int64  // local milliseconds, in the old format
	name     string // escaped, and silently cut to shortLimit
	longName string // escaped, and cut to longLimit with "..." after it
)

const (
	isoLayout = "2006-01-02T15:04:05.000"
	oldLayout = "Jan 02 15:04:05 2006"
)

// The most bytes that upstream's buffers hold of an escaped name.
const (
	shortLimit = 63
	longLimit  = 127
)

// printer builds lines of XML, and indents them by the tags that are open.
type printer struct {
	buf   []byte
	depth int
}

func (p *printer) raw(text string) { p.buf = append(p.buf, text...) }

func (p *printer) blank() { p.buf = append(p.buf, '\n') }

// line prints one tag, with a value in place of each $.
func (p *printer) line(tag string, values ...any) {
	p.start(tag, values...)
	p.finish("")
}

// start begins a tag whose further attributes depend on a condition.
func (p *printer) start(text string, values ...any) {
	indent := p.depth
	if strings.HasPrefix(text, "</") {
		indent = max(0, indent-1)
		p.depth = indent
	} else {
		p.depth++
	}
	for range indent {
		p.raw("  ")
	}
	p.add(text, values...)
}

// add continues the tag.
func (p *printer) add(text string, values ...any) {
	for _, value := range values {
		at := strings.IndexByte(text, '$')
		p.buf = appendValue(append(p.buf, text[:at]...), value)
		text = text[at+1:]
	}
	p.raw(text)
}

// finish ends the tag. One that closes itself leaves the depth as it found it.
func (p *printer) finish(ending string) {
	p.raw(ending)
	end := len(p.buf)
	if p.buf[end-1] == ' ' { // one of upstream's lines ends in a space
		end--
	}
	if p.buf[end-2] == '/' {
		p.depth--
	}
	p.blank()
}

func (p *printer) warning(details string) { p.line(`<warning details="$" />`, details) }

// attribute prints one of the named values of the initialized stanza.
func (p *printer) attribute(label string, value any) {
	if _, isHex := value.(hex); isHex {
		p.line(`<attribute name="$" value="0x$" />`, label, value)
	} else {
		p.line(`<attribute name="$" value="$" />`, label, value)
	}
}

// appendValue calls no method of value, so that a line's values stay on the stack.
func appendValue(buf []byte, value any) []byte {
	switch v := value.(type) {
	case uint64:
		return strconv.AppendUint(buf, v, 10)
	case *uint64:
		return strconv.AppendUint(buf, *v, 10)
	case *nanos:
		return appendMillis(buf, fromNanos(int64(*v)))
	case *micros:
		return appendMillis(buf, millis(*v))
	case string:
		return appendEscaped(buf, v)
	case millis:
		return appendMillis(buf, v)
	case isoDate:
		return time.UnixMilli(int64(v)).UTC().AppendFormat(buf, isoLayout)
	case oldDate:
		return time.UnixMilli(int64(v)).UTC().AppendFormat(buf, oldLayout)
	case bool:
		return strconv.AppendBool(buf, v)
	case hex:
		return strconv.AppendUint(buf, uint64(v), 16)
	case *mask:
		for limit := mask(0x1000); limit > 1 && *v < limit; limit >>= 4 {
			buf = append(buf, ' ')
		}
		return strconv.AppendUint(buf, uint64(*v), 16)
	case pointer:
		return appendPointer(buf, v)
	case *hooks.ThreadID:
		return appendPointer(buf, javaThread(*v))
	case *name:
		buf, _ = appendCut(buf, string(*v), shortLimit)
		return buf
	case *longName:
		return appendLongName(buf, string(*v))
	}
	panic("verbose: a line holds a value of an unknown type")
}

func appendMillis(buf []byte, v millis) []byte {
	buf = append(strconv.AppendUint(buf, uint64(v/1000), 10), '.')
	return append(buf, byte('0'+v/100%10), byte('0'+v/10%10), byte('0'+v%10))
}

func appendPointer(buf []byte, v pointer) []byte {
	for shift := 60; shift >= 0; shift -= 4 {
		buf = append(buf, "0123456789ABCDEF"[v>>shift&15])
	}
	return buf
}

// appendLongName does not cut again a name that was read from a log, and so was cut before.
func appendLongName(buf []byte, text string) []byte {
	const cutMark = "..."
	text, wasCut := strings.CutSuffix(text, cutMark)
	buf, whole := appendCut(buf, text, longLimit)
	if wasCut || !whole {
		buf = append(buf, cutMark...)
	}
	return buf
}

var entities = [utf8.RuneSelf]string{
	'<': "&lt;", '>': "&gt;", '&': "&amp;", '"': "&quot;", '\'': "&apos;", '\t': "&#9;", '\n': "&#xA;", '\r': "&#xD;",
}

func appendEscaped(buf []byte, text string) []byte {
	buf, _ = appendCut(buf, text, math.MaxInt)
	return buf
}

// appendCut escapes as much of text as fits in limit bytes, never splitting a
// character or an entity. A byte that is not UTF-8 becomes U+FFFD, as it does
// in a recording.
func appendCut(buf []byte, text string, limit int) (_ []byte, whole bool) {
	start := len(buf)
	for _, r := range text {
		before := len(buf)
		switch {
		case r < utf8.RuneSelf && entities[r] != "":
			buf = append(buf, entities[r]...)
		case r < ' ' || r == 0xFFFE || r == 0xFFFF: // XML cannot hold these at all
			buf = append(buf, "&#xFFFD;"...)
		default:
			buf = utf8.AppendRune(buf, r)
		}
		if len(buf)-start > limit {
			return buf[:before], false
		}
	}
	return buf, true
}

// fromNanos truncates to microseconds. A negative span wraps round, as it does
// upstream wherever the clock is not checked.
func fromNanos(nanos int64) millis { return millis(uint64(nanos) / 1000) }

// span is a time between two clock readings that has been checked.
type span struct {
	length    millis
	backwards bool // the end was before the start, and length is 0
}

func between(start, end int64) span {
	if end < start {
		return span{backwards: true}
	}
	return span{length: fromNanos(end - start)}
}

// percent is floor(100 × part / whole), or 0 of nothing.
func percent(part, whole uint64) uint64 {
	high, low := bits.Mul64(part, 100)
	if high >= whole {
		return 0
	}
	quotient, _ := bits.Div64(high, low, whole)
	return quotient
}
