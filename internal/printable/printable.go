// Package printable spells out the characters of a user's text that would steer a terminal or spoil XML.
package printable

import (
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns the text with each control character, and each byte that is not UTF-8, as an escape such as \x1b.
func Line(text string) string { return escape(text, "") }

// Lines is like [Line], but keeps line breaks and tabs.
func Lines(text string) string { return escape(text, "\n\t") }

func escape(text, kept string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		character := text[:size]
		text = text[size:]
		notUTF8 := r == utf8.RuneError && size == 1
		notXML := r == '\ufffe' || r == '\uffff'
		if notUTF8 || notXML || unicode.IsControl(r) && !strings.ContainsRune(kept, r) {
			character = strings.Trim(strconv.Quote(character), `"`)
		}
		out.WriteString(character)
	}
	return out.String()
}

// Writer passes each write through [Lines], so a write must hold whole characters.
type Writer struct{ To io.Writer }

func (w Writer) Write(p []byte) (int, error) {
	if _, err := io.WriteString(w.To, Lines(string(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Cell is [Line] for a cell of CSV. It puts a quote before text that a spreadsheet would run as a formula.
func Cell(text string) string {
	text = Line(text)
	if start := strings.TrimLeft(text, " "); start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
		return "'" + text
	}
	return text
}
