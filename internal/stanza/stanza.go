// Package stanza splits a verbose GC log into its top-level elements.
//
// Real logs are seldom well-formed XML: they are cut, mixed with other output, and hold characters
// that XML forbids. So this is no XML parser. It finds the tags on each line, and says what else was there.
package stanza

import (
	"html"
	"iter"
	"strings"
)

// Kind tells the parts of a log apart.
type Kind int

// The kinds of part.
const (
	Whole   Kind = iota // a top-level element
	Cut                 // one whose end tag is missing
	Header              // the root's start tag
	Footer              // the root's end tag
	Foreign             // lines that hold text which is not the log's
)

// Stanza is one part of a log.
type Stanza struct {
	Kind Kind
	// Element is the top-level element, or the root's start tag. It is empty for the other kinds.
	*Element
	// Start and End are the offsets of the first "<" and just past the last ">".
	Start, End int64
	// Lines counts the lines of a Foreign part.
	Lines int

	quoted []string
}

// Text returns the stanza's tags, one to a line. Of a Foreign part it returns the first few lines.
func (s *Stanza) Text() string {
	if s.Kind == Foreign {
		return strings.Join(s.quoted, "\n") + "\n"
	}
	var text strings.Builder
	s.write(&text)
	return text.String()
}

func (e *Element) write(text *strings.Builder) {
	indent := strings.Repeat(" ", int(e.indent))
	text.WriteString(indent + e.tag + "\n")
	for child := range e.Children() {
		child.write(text)
	}
	if e.closed {
		text.WriteString(indent + "</" + e.Name + ">\n")
	}
}

// Element is a tag and what lies inside it.
type Element struct {
	Name string
	Line int // counted from 1
	// Read is for the caller, to mark what it has understood.
	Read bool

	closed     bool // by an end tag
	indent     uint8
	tag        string
	attributes []attribute
	inside     []Element // all descendants, in the log's order
}

// attribute is where a name="value" lies in its tag. It holds no pointer, as a log has millions.
type attribute struct{ name, equals, end int32 }

// Attribute returns a value with its escapes undone. A nil element has no attributes.
func (e *Element) Attribute(name string) (value string, found bool) {
	if e == nil {
		return "", false
	}
	for _, a := range e.attributes {
		if e.tag[a.name:a.equals] == name {
			return unescape(e.tag[a.equals+2 : a.end]), true
		}
	}
	return "", false
}

// Value is [Element.Attribute] for a caller to whom a missing value is an empty one.
func (e *Element) Value(name string) string {
	value, _ := e.Attribute(name)
	return value
}

func unescape(value string) string {
	if strings.IndexByte(value, '&') < 0 {
		return value
	}
	// A VM writes this entity for any control character. SUB is ASCII's stand-in for one that was lost.
	return html.UnescapeString(strings.ReplaceAll(value, "&#xFFFD;", "\x1a"))
}

// Children yields the elements directly inside. A nil element has none.
func (e *Element) Children() iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for i := 0; e != nil && i < len(e.inside); i += 1 + len(e.inside[i].inside) {
			if !yield(&e.inside[i]) {
				return
			}
		}
	}
}

// Descendants yields the elements at any depth inside.
func (e *Element) Descendants() iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for i := range e.inside {
			if !yield(&e.inside[i]) {
				return
			}
		}
	}
}

// Child returns the first child with that name, or nil, and marks it as read.
func (e *Element) Child(name string) *Element { return e.ChildWith(name, "", "") }

// ChildWith is [Element.Child] for one whose attribute has the given value.
func (e *Element) ChildWith(name, attribute, value string) *Element {
	for child := range e.Children() {
		if child.Name == name && (attribute == "" || child.Value(attribute) == value) {
			child.Read = true
			return child
		}
	}
	return nil
}
