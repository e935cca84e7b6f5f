package verbose

import (
	"strconv"
	"strings"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/stanza"
)

// longestSpan is more than any real interval. A longer one is a negative one that wrapped round, or garbage.
const longestSpan = int64(10 * 365 * 24 * time.Hour)

// set gives a field of e a value that the log tells.
func set[T any](e hooks.Event, field *T, value T) {
	*field = value
	e.At().Known.Add(e, field)
}

// know marks fields as told, with the values that they have. A log leaves out many a line whose counts are zero.
func know(e hooks.Event, fields ...any) {
	for _, field := range fields {
		e.At().Known.Add(e, field)
	}
}

// carry copies a field from one event to another, if the log told it.
func carry[T any](to hooks.Event, field *T, from hooks.Event, source *T) {
	if hooks.Knows(from, source) {
		set(to, field, *source)
	}
}

// carryHeap copies the sizes of the spaces.
func carryHeap(to hooks.Event, heap *hooks.CommonData, from hooks.Event, source *hooks.CommonData) {
	carrySpaces(to, spacesOf(heap), from, spacesOf(source))
}

// spaces points at the sizes of the heap's spaces, which some events hold outside a [hooks.CommonData].
type spaces struct {
	sizes  [6]*uint64
	hasLOA *hooks.Flag
}

func spacesOf(d *hooks.CommonData) spaces {
	return spaces{[...]*uint64{
		&d.NurseryFreeBytes, &d.NurseryTotalBytes, &d.TenureFreeBytes, &d.TenureTotalBytes,
		&d.TenureLOAFreeBytes, &d.TenureLOATotalBytes,
	}, &d.LOAEnabled}
}

func carrySpaces(to hooks.Event, fields spaces, from hooks.Event, source spaces) {
	for i, size := range source.sizes {
		carry(to, fields.sizes[i], from, size)
	}
	carry(to, fields.hasLOA, from, source.hasLOA)
}

// get reads an attribute into a field of e, by the field's type. It reports whether the log told it.
func (b *builder) get(e hooks.Event, field any, element *stanza.Element, attribute string) bool {
	told := b.parse(field, element, attribute)
	if told {
		know(e, field)
	}
	return told
}

// parse reads an attribute into a variable, and reports whether it was there and sound.
func (b *builder) parse(variable any, element *stanza.Element, attribute string) bool {
	text, found := element.Attribute(attribute)
	if !found {
		return false
	}
	sound := parseValue(variable, text)
	if !sound {
		b.remark(element, "left out the %s of <%.60s>, which cannot be read", attribute, element.Name)
	}
	return sound
}

// read fills v, a part of e, from the line that the form describes. It reports whether there is such a line.
func (f *form[T]) read(b *builder, e hooks.Event, v *T, line *stanza.Element) bool {
	if line == nil {
		return false
	}
	line.Read = true
	for i, field := range f.fields(v) {
		if field != nil {
			b.get(e, field, line, f.attributes[i])
		}
	}
	return true
}

// readIn is read for the form's line in a parent.
func (f *form[T]) readIn(b *builder, e hooks.Event, v *T, parent *stanza.Element) bool {
	return f.read(b, e, v, parent.Child(f.element))
}

// readOrZero is read for a line that every VM leaves out when its counts are zero.
func (f *form[T]) readOrZero(b *builder, e hooks.Event, v *T, line *stanza.Element) {
	if f.read(b, e, v, line) {
		return
	}
	for _, field := range f.fields(v) {
		if field != nil {
			know(e, field)
		}
	}
}

// omrThreadID is a thread that the log gives by its other address.
type omrThreadID hooks.ThreadID

// parseValue undoes appendValue. It leaves the variable alone if the text is not sound.
func parseValue(variable any, text string) bool {
	switch v := variable.(type) {
	case *uint64:
		return store(v)(parseCount(text))
	case *millis:
		return store(v)(parseMillis(text))
	case *micros:
		span, sound := parseSpan(text)
		return store(v)(micros(span/1000), sound)
	case *nanos:
		span, sound := parseSpan(text)
		return store(v)(nanos(span), sound)
	case *time.Duration:
		span, sound := parseSpan(text)
		return store(v)(time.Duration(span), sound)
	case *mask:
		bits, sound := parseHex(text)
		return store(v)(mask(bits), sound)
	case *hooks.Address:
		address, sound := parseHex(text)
		return store(v)(hooks.Address(address), sound)
	case *hooks.ThreadID:
		address, sound := parseHex(text)
		return store(v)(threadAt(pointer(address), firstJavaThread), sound)
	case *omrThreadID:
		address, sound := parseHex(text)
		return store(v)(omrThreadID(threadAt(pointer(address), firstOMRThread)), sound)
	case *bool:
		return store(v)(text == "true", text == "true" || text == "false")
	case *string:
		return store(v)(text, true)
	case *name:
		return store(v)(name(text), true)
	case *longName:
		return store(v)(longName(text), true)
	}
	panic("verbose: a field has an unknown type")
}

func store[T any](variable *T) func(T, bool) bool {
	return func(value T, sound bool) bool {
		if sound {
			*variable = value
		}
		return sound
	}
}

func parseCount(text string) (uint64, bool) {
	if strings.HasPrefix(text, "0x") {
		return parseHex(text)
	}
	count, err := strconv.ParseUint(text, 10, 64)
	return count, err == nil
}

func parseHex(text string) (uint64, bool) {
	value, err := strconv.ParseUint(strings.TrimPrefix(strings.TrimSpace(text), "0x"), 16, 64)
	return value, err == nil
}

// parseMillis keeps every digit, which a float would not.
func parseMillis(text string) (millis, bool) {
	whole, fraction, _ := strings.Cut(text, ".")
	if len(fraction) != 3 {
		fraction = (fraction + "000")[:3]
	}
	milliseconds, err := strconv.ParseUint(whole, 10, 54)
	microseconds, fractionErr := strconv.ParseUint(fraction, 10, 10)
	return millis(milliseconds*1000 + microseconds), err == nil && fractionErr == nil
}

// parseSpan gives nanoseconds.
func parseSpan(text string) (int64, bool) {
	span, sound := parseMillis(text)
	return int64(span) * 1000, sound && span <= millis(longestSpan/1000)
}

// dateLayouts has the two formats' dates, and Java 5's.
var dateLayouts = []string{"2006-01-02T15:04:05", "Jan _2 15:04:05 2006", "Mon Jan _2 15:04:05 2006"}

// parseDate gives local Unix milliseconds.
func parseDate(text string) (int64, bool) {
	for _, layout := range dateLayouts {
		if date, err := time.Parse(layout, text); err == nil {
			return date.UnixMilli(), true
		}
	}
	return 0, false
}

// seeDate takes an element's date for the events from now on. It reports whether there was one.
func (b *builder) seeDate(e *stanza.Element) bool {
	text := e.Value("timestamp")
	if text == "" {
		return false
	}
	if text == b.dateText { // most stanzas of a pause share a few
		return true
	}
	if !store(&b.date)(parseDate(text)) {
		b.remark(e, "left out a timestamp that cannot be read")
		return false
	}
	b.dateText = text
	if b.anchor.date == 0 {
		b.anchor = moment{b.now, b.date}
	}
	return true
}

// span reads a time in milliseconds as nanoseconds. It is 0 if the log does not tell.
func (b *builder) span(e *stanza.Element, attribute string) int64 {
	var span nanos
	b.parse(&span, e, attribute)
	return int64(span)
}

// An enumeration spells its values as the log does.
type enumeration interface {
	~uint32
	String() string
}

// getWord reads an attribute that names a value of an enumeration.
func getWord[T enumeration](b *builder, e hooks.Event, field *T, element *stanza.Element, attribute string) bool {
	return getSpelled(b, e, field, element, attribute, T.String)
}

// getSpelled is getWord for a log that has its own words for the values.
func getSpelled[T ~uint32](
	b *builder, e hooks.Event, field *T, element *stanza.Element, attribute string, spell func(T) string,
) bool {
	word, found := element.Attribute(attribute)
	if !found || word == "unknown" {
		return false
	}
	value, known := findWord(word, spell)
	if known {
		set(e, field, value)
	} else {
		b.remark(element, "left out the unknown %s %.60q of <%.60s>", attribute, word, element.Name)
	}
	return known
}

func findWord[T ~uint32](word string, spell func(T) string) (value T, known bool) {
	const mostValues = 32
	for value := range T(mostValues) {
		if strings.EqualFold(spell(value), word) {
			return value, true
		}
	}
	return 0, false
}

// warningIn returns a parent's warning whose details begin so, or nil, and marks it as read.
func warningIn(parent *stanza.Element, details string) *stanza.Element {
	for child := range parent.Children() {
		if child.Name == "warning" && strings.HasPrefix(child.Value("details"), details) {
			child.Read = true
			return child
		}
	}
	return nil
}
