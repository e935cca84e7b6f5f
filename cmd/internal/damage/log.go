// Package damage spoils a verbose GC log in the ways that real logs arrive spoiled, and
// says what a tolerant reader should still find in the result.
package damage

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"

	"github.com/heapsim/heapsim/internal/stanza"
)

// Log is a log in either XML format, split into its top-level elements. It may be damaged already.
type Log struct {
	text    []byte
	lineEnd byte
	stanzas []span
	footer  int // offset of the root's end tag after the last stanza, or the length of the text
}

// span is a whole stanza.
type span struct {
	name       string
	start, end int // the offsets of its "<" and just past its last ">"
	endsPause  bool
}

// Parse splits a log.
func Parse(text []byte) (*Log, error) {
	log := &Log{text: text, lineEnd: stanza.LineEnd(text), footer: len(text)}
	scanner := stanza.NewScanner(bytes.NewReader(text))
	isLog := false
	for {
		part, err := scanner.Next()
		switch {
		case errors.Is(err, io.EOF) && isLog:
			return log, nil
		case errors.Is(err, io.EOF):
			return nil, errors.New("not a verbose GC log in XML: it has no <verbosegc> element, and none of the stanzas")
		case err != nil:
			return nil, err
		case part.Kind == stanza.Footer:
			log.footer = int(part.Start)
		case part.Kind == stanza.Whole:
			log.stanzas = append(log.stanzas, span{part.Name, int(part.Start), int(part.End), part.EndsPause()})
			log.footer = len(text)
		}
		isLog = isLog || part.Kind == stanza.Header || stanza.DialectOf(part.Name) != stanza.Unknown
	}
}

// wellFormed reports whether a strict XML parser accepts the text.
func wellFormed(text []byte) bool {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	depth, roots := 0, 0
	for {
		token, err := decoder.Token()
		if err != nil {
			return errors.Is(err, io.EOF) && roots == 1
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth == 0 {
				roots++
			}
			depth++
		case xml.EndElement:
			depth--
		case xml.CharData:
			if depth == 0 && len(bytes.TrimSpace(token)) > 0 {
				return false
			}
		}
	}
}

// Found is what a reader should find in a log: every stanza that is whole.
type Found struct {
	// Stanzas counts the children of the root element by name.
	Stanzas map[string]int `json:"stanzas"`
	// Pauses counts the stanzas that give a pause's length: exclusive-end, or in the old format
	// af, sys, increment and the con of a collection.
	Pauses int `json:"pauseStanzas"`
}

// Add counts another file's stanzas too.
func (f *Found) Add(more Found) {
	if f.Stanzas == nil {
		f.Stanzas = map[string]int{}
	}
	for name, count := range more.Stanzas {
		f.Stanzas[name] += count
	}
	f.Pauses += more.Pauses
}

// Found counts the stanzas of the whole log.
func (l *Log) Found() Found { return l.foundBefore(len(l.text)) }

func (l *Log) foundBefore(offset int) Found {
	found := Found{Stanzas: map[string]int{}}
	for _, s := range l.stanzas {
		if s.end > offset {
			break
		}
		found.Stanzas[s.name]++
		if s.endsPause {
			found.Pauses++
		}
	}
	return found
}

// endOfLine returns the offset just past the line that holds the given offset.
func (l *Log) endOfLine(offset int) int {
	if rest := bytes.IndexByte(l.text[offset:], l.lineEnd); rest >= 0 {
		return offset + rest + 1
	}
	return len(l.text)
}
