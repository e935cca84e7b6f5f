package verbose

import (
	"fmt"
	"strings"

	"github.com/heapsim/heapsim/internal/stanza"
)

// maxRemarks bounds the kinds of remark that a run tells apart.
const maxRemarks = 100

// Remark tells of one kind of thing that the reader left out, or found odd.
type Remark struct {
	What  string `json:"what"`
	Count int    `json:"count"`
	// File and Line are its first place.
	File string `json:"file"`
	Line int    `json:"line"`
}

// String gives the remark as a message that begins with its place.
func (r Remark) String() string {
	text := fmt.Sprintf("%s: line %d: %s", r.File, r.Line, r.What)
	if r.Count > 1 {
		text += fmt.Sprintf(" (the first of %d)", r.Count)
	}
	return text
}

func (run *Run) addRemark(r Remark) { run.Remarks = withRemark(run.Remarks, r) }

// withRemark counts a remark with those of its kind.
func withRemark(remarks []Remark, r Remark) []Remark {
	for i := range remarks {
		if i == maxRemarks {
			r.What = remarks[i].What
		}
		if remarks[i].What == r.What {
			remarks[i].Count += r.Count
			return remarks
		}
	}
	if len(remarks) == maxRemarks {
		r.What = "left out something of yet another kind"
	}
	return append(remarks, r)
}

// remarkOn tells of a part that gives no event.
func remarkOn(file string, part *stanza.Stanza) Remark {
	r := Remark{What: skipped(part.Element), Count: 1, File: file, Line: part.Line}
	switch part.Kind {
	case stanza.Foreign:
		r.What = "skipped text that is no whole tag of the log"
		r.Count = part.Lines
	case stanza.Cut:
		r.What = "left out " + describeElement(part.Element) + ", whose end is missing"
	default:
	}
	return r
}

func skipped(e *stanza.Element) string {
	return "skipped " + describeElement(e) + ", which no hook has a place for"
}

// describeElement gives a tag with the attribute that tells its kind.
func describeElement(e *stanza.Element) string {
	const longest = 60
	var text strings.Builder
	fmt.Fprintf(&text, "<%.*s", longest, e.Name)
	for _, attribute := range []string{"event", "details", "type", "name"} {
		if value, found := e.Attribute(attribute); found {
			fmt.Fprintf(&text, " %s=%.*q", attribute, longest, value)
			break
		}
	}
	return text.String() + ">"
}
