package stanza

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// The limits, each far above any real log: a line has at most a few kB, elements nest five deep,
// and the largest stanza has some hundred lines.
const (
	maxLineBytes   = 1 << 20
	maxDepth       = 256
	maxStanzaBytes = 4 << 20
)

const (
	bufferBytes = 64 << 10
	// A Foreign part has at most foreignLines, so that a caller can give up early on a file of nothing else.
	foreignLines  = 1000
	foreignQuoted = 20
	// maxFalseTags is how often a line may fail to hold a tag at a "<". It keeps the time linear.
	maxFalseTags = 16
)

// LimitError reports input beyond one of the limits.
type LimitError struct {
	Line  int
	Limit string
}

// Error implements error.
func (e *LimitError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Limit) }

// Scanner reads the stanzas of one stream.
type Scanner struct {
	lines   *bufio.Scanner
	lineEnd byte // 0 until the start of the text has shown it
	line    int
	offset  int64 // of the end of the latest line
	ready   []*Stanza
	err     error

	foreign *Stanza
	// stanza is the one being read, and the rest are its parts so far.
	stanza     *Stanza
	elements   []Element
	extents    []extent
	attributes []attribute
	open       []int // the elements with no end tag yet, innermost last
	size       int
}

// extent is an element's share of the lists, which may yet move.
type extent struct{ firstAttribute, attributes, descendants int }

// NewScanner returns a scanner of plain text.
func NewScanner(text io.Reader) *Scanner {
	s := &Scanner{lines: bufio.NewScanner(text)}
	s.lines.Buffer(make([]byte, bufferBytes), maxLineBytes)
	s.lines.Split(s.splitLine)
	return s
}

// LineEnd returns the byte that ends the lines of a text. That is CR only if there is no LF, since a
// thread's name can hold a CR.
func LineEnd(text []byte) byte {
	if bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') >= 0 {
		return '\r'
	}
	return '\n'
}

// splitLine keeps each line's ending, so that offsets can be counted.
func (s *Scanner) splitLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if s.lineEnd == 0 {
		if !atEOF && len(data) < bufferBytes && bytes.IndexByte(data, '\n') < 0 {
			return 0, nil, nil // too little has come to tell
		}
		s.lineEnd = LineEnd(data)
	}
	// A log that was emptied while its VM wrote on begins with a hole of zeros, of any length.
	hole := len(data) - len(bytes.TrimLeft(data, "\x00"))
	advance = bytes.IndexByte(data, s.lineEnd) + 1
	if advance == 0 && atEOF {
		advance = len(data)
	}
	if advance <= hole {
		s.offset += int64(hole)
		return hole, nil, nil
	}
	s.offset += int64(advance)
	return advance, data[hole:advance], nil
}

// Line is the number of lines read so far.
func (s *Scanner) Line() int { return s.line }

// Next returns the next part, or io.EOF. Before any error it returns all that was read up to there.
func (s *Scanner) Next() (*Stanza, error) {
	for len(s.ready) == 0 && s.err == nil {
		if s.lines.Scan() {
			s.line++
			s.readLine(s.lines.Text())
			continue
		}
		s.endStanza(Cut)
		s.endForeign()
		s.err = s.lines.Err()
		if errors.Is(s.err, bufio.ErrTooLong) {
			s.err = &LimitError{s.line + 1, fmt.Sprintf("the line is longer than %d MiB", maxLineBytes>>20)}
		} else if s.err == nil {
			s.err = io.EOF
		}
	}
	if len(s.ready) == 0 {
		return nil, s.err
	}
	next := s.ready[0]
	s.ready = slices.Delete(s.ready, 0, 1)
	return next, nil
}

func (s *Scanner) readLine(line string) {
	start := s.offset - int64(len(line))
	rest := skipSpace(line)
	indent := len(line) - len(rest)
	foreign := false
	for falseTags := 0; rest != "" && falseTags < maxFalseTags && s.err == nil; rest = skipSpace(rest) {
		at := len(line) - len(rest)
		length := s.readTag(rest, indent, start+int64(at))
		if length > 0 {
			rest = rest[length:]
			continue
		}
		foreign = true
		falseTags++
		next := strings.IndexByte(rest[1:], '<')
		if next < 0 {
			break
		}
		// Where a collector of logs has put a prefix on each line, the indent is what follows it.
		prefix := rest[:1+next]
		indent = max(0, len(prefix)-len(strings.TrimRight(prefix, " "))-1)
		rest = rest[1+next:]
	}
	if foreign {
		s.addForeign(line)
	}
}

// readTag takes the tag at the start of text, and returns its length, or 0 if it is not one of the log's.
func (s *Scanner) readTag(text string, indent int, offset int64) int {
	if text[0] != '<' {
		return 0
	}
	t, attributes, ok := parseTag(text, s.attributes)
	if !ok {
		return asideLength(text)
	}
	own := attributes[len(s.attributes):]
	source := place{text: text[:t.length], indent: indent, offset: offset}
	switch {
	case t.name == rootName:
		s.readRoot(t, own, source)
	case t.closes:
		if !s.close(t.name, source) {
			return 0
		}
	case t.attributes == 0 && !isBare(t.name) && isProse(text[t.length:]):
		return 0 // such as the <init> in a stack trace
	default:
		if s.stanza != nil && beginsStanza(t.name, s.elements[0].Name, s.outdented(indent)) {
			s.endStanza(Cut)
		}
		s.add(t, own, source)
	}
	return t.length
}

// isProse reports whether the rest of a line begins with something other than a tag.
func isProse(rest string) bool {
	rest = skipSpace(rest)
	return rest != "" && rest[0] != '<'
}

func (s *Scanner) outdented(indent int) bool {
	return len(s.elements) > 1 && indent < int(s.elements[1].indent)
}

// place is a tag as it stands in the log.
type place struct {
	text   string
	indent int
	offset int64
}

func (s *Scanner) readRoot(t tag, attributes []attribute, at place) {
	root := &Element{Name: rootName, Line: s.line, tag: at.text, attributes: slices.Clone(attributes)}
	s.endStanza(Cut)
	s.endForeign()
	part := &Stanza{Kind: Header, Element: root, Start: at.offset, End: at.offset + int64(t.length)}
	if t.closes {
		part.Kind = Footer
	}
	s.ready = append(s.ready, part)
}

func (s *Scanner) add(t tag, attributes []attribute, at place) {
	if s.stanza == nil {
		s.stanza = &Stanza{Start: at.offset}
	}
	s.elements = append(s.elements, Element{Name: t.name, Line: s.line, tag: at.text, indent: uint8(min(at.indent, math.MaxUint8))})
	s.extents = append(s.extents, extent{firstAttribute: len(s.attributes), attributes: t.attributes})
	s.attributes = append(s.attributes, attributes...)
	if !t.empty {
		s.open = append(s.open, len(s.elements)-1)
	}
	if len(s.open) > maxDepth {
		s.err = &LimitError{s.line, fmt.Sprintf("elements nest more than %d deep", maxDepth)}
	}
	s.keep(at)
}

// close ends the innermost open element of that name. What an element with no end tag seemed to
// hold then belongs to its parent.
func (s *Scanner) close(name string, at place) (found bool) {
	for depth, index := range slices.Backward(s.open) {
		if s.elements[index].Name == name {
			s.elements[index].closed = true
			s.extents[index].descendants = len(s.elements) - 1 - index
			s.open = s.open[:depth]
			s.keep(at)
			return true
		}
	}
	return false
}

// keep counts a tag in the stanza, and ends the stanza if it was the last.
func (s *Scanner) keep(at place) {
	s.stanza.End = at.offset + int64(len(at.text))
	s.size += len(at.text)
	if s.size > maxStanzaBytes {
		s.err = &LimitError{s.elements[0].Line, fmt.Sprintf("the element is longer than %d MiB", maxStanzaBytes>>20)}
	}
	if len(s.open) == 0 {
		s.endStanza(Whole)
	}
}

func (s *Scanner) endStanza(kind Kind) {
	if s.stanza == nil {
		return
	}
	for _, index := range s.open {
		s.extents[index].descendants = len(s.elements) - 1 - index
	}
	attributes := slices.Clone(s.attributes)
	elements := slices.Clone(s.elements)
	for i, extent := range s.extents {
		elements[i].attributes = attributes[extent.firstAttribute:][:extent.attributes]
		elements[i].inside = elements[i+1:][:extent.descendants]
	}
	s.stanza.Kind = kind
	s.stanza.Element = &elements[0]
	s.endForeign()
	s.ready = append(s.ready, s.stanza)

	s.stanza = nil
	s.elements = s.elements[:0]
	s.attributes = s.attributes[:0]
	s.extents = s.extents[:0]
	s.open = s.open[:0]
	s.size = 0
}

func (s *Scanner) addForeign(line string) {
	const longestQuoted = 200
	if s.foreign == nil {
		s.foreign = &Stanza{Kind: Foreign, Element: &Element{Line: s.line}}
	}
	s.foreign.Lines++
	if len(s.foreign.quoted) < foreignQuoted {
		s.foreign.quoted = append(s.foreign.quoted, strings.Clone(strings.TrimSpace(line[:min(len(line), longestQuoted)])))
	}
	if s.foreign.Lines == foreignLines {
		s.endForeign()
	}
}

func (s *Scanner) endForeign() {
	if s.foreign != nil {
		s.ready = append(s.ready, s.foreign)
		s.foreign = nil
	}
}
