// Package damage spoils a clean verbose GC log in the ways that real logs arrive spoiled, and
// says what a tolerant reader should still find in the result.
package damage

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
)

// Log is a clean log in either XML format, split into its top-level elements.
type Log struct {
	text    []byte
	stanzas []stanza
	footer  int // offset of the closing root tag
}

type stanza struct {
	name       string
	start, end int // the offsets of its "<" and just past its last ">"
	endsPause  bool
}

// Parse splits a well-formed log.
func Parse(text []byte) (*Log, error) {
	log := &Log{text: text}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	depth := 0
	for {
		offset := int(decoder.InputOffset())
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && log.footer > 0:
			return log, nil
		case errors.Is(err, io.EOF):
			return nil, errors.New("not a verbose GC log in XML: it has no <verbosegc> element")
		case err != nil:
			return nil, fmt.Errorf("the log must be whole and well formed: %w", err)
		}
		switch tag := token.(type) {
		case xml.StartElement:
			depth++
			if depth == 1 && (tag.Name.Local != "verbosegc" || log.footer > 0) {
				line, _ := decoder.InputPos()
				return nil, fmt.Errorf("line %d: the log must be a single <verbosegc> element", line)
			}
			if depth == 2 {
				opened := stanza{name: tag.Name.Local, start: offset, endsPause: endsPause(tag)}
				log.stanzas = append(log.stanzas, opened)
			}
		case xml.EndElement:
			depth--
			switch depth {
			case 1:
				log.stanzas[len(log.stanzas)-1].end = int(decoder.InputOffset())
			case 0:
				log.footer = offset
			}
		}
	}
}

// endsPause reports whether a stanza gives the length of a pause.
func endsPause(tag xml.StartElement) bool {
	switch tag.Name.Local {
	case "exclusive-end", "af", "sys", "increment":
		return true
	case "con":
		return len(tag.Attr) > 0 && tag.Attr[0].Value == "collection"
	}
	return false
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
	if rest := bytes.IndexByte(l.text[offset:], '\n'); rest >= 0 {
		return offset + rest + 1
	}
	return len(l.text)
}
