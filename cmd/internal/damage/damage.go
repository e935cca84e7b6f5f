package damage

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/heapsim/heapsim/internal/suggest"
)

// Kind is one way to damage a log.
type Kind struct {
	Name    string
	Summary string
	// Unit is what Options.At counts, or empty if the kind takes no position.
	Unit string
	// Logs is the most logs that the kind takes.
	Logs  int
	apply func(*Log, Options) (Result, error)
}

// Options refine a Kind.
type Options struct {
	// At is how many of the kind's Unit come before the damage. 0 chooses a place about two
	// thirds of the way through.
	At int
	// Next is the second of two runs in one file. Nil repeats the first.
	Next *Log
}

// Result is a damaged log and what is left in it.
type Result struct {
	Text []byte `json:"-"`
	// WellFormed reports whether a strict XML parser accepts the text.
	WellFormed bool `json:"wellFormed"`
	Found
}

// Kinds lists the kinds of damage.
func Kinds() []Kind {
	return []Kind{
		{"no-footer", "The closing root tag is missing, as in the log of a VM that is still running.", "", 1, noFooter},
		{"cut-stanza", "The log stops after a whole stanza.", "stanzas", 1, cutAtStanza},
		{"cut-line", "The log stops after a whole line, inside a stanza.", "lines", 1, cutAtLine},
		{"cut-byte", "The log stops inside a tag.", "bytes", 1, cutAtByte},
		{
			"foreign-lines", "Other output of the process lies between the stanzas, as on standard error.",
			"", 1, foreignLines,
		},
		{"two-runs", "A second run, with its own header and ids, follows the first in one file.", "", 2, twoRuns},
		{"crlf", "Lines end in CR LF.", "", 1, crlf},
		{
			"control-character", "A name holds &#x1;, an escape that XML 1.0 forbids and old VMs wrote.",
			"", 1, controlCharacter,
		},
	}
}

// Named returns the kind with this name, in any case.
func Named(name string) (Kind, error) {
	return suggest.Find("kind of damage", name, Kinds(), func(k Kind) string { return k.Name })
}

// Apply returns a damaged copy of the log.
func (k Kind) Apply(log *Log, options Options) (Result, error) {
	switch {
	case len(log.stanzas) == 0:
		return Result{}, errors.New("the log has no stanza")
	case options.At != 0 && k.Unit == "":
		return Result{}, fmt.Errorf("%s takes no position", k.Name)
	}
	result, err := k.apply(log, options)
	result.WellFormed = err == nil && wellFormed(result.Text)
	return result, err
}

func (l *Log) cut(offset int) Result {
	return Result{Text: l.text[:offset], Found: l.foundBefore(offset)}
}

func checkPosition(at, most int, unit string) error {
	if at < 1 || at > most {
		return fmt.Errorf("cannot cut after %d %s: this log allows 1 to %d", at, unit, most)
	}
	return nil
}

// defaultCut is the stanza that a cut falls in by default: the last of several lines that starts
// in the first two thirds of the log, or else the first.
func (l *Log) defaultCut() span {
	for _, s := range slices.Backward(l.stanzas) {
		if s.start <= len(l.text)/3*2 && l.endOfLine(s.start) < s.end {
			return s
		}
	}
	return l.stanzas[0]
}

func noFooter(l *Log, _ Options) (Result, error) { return l.cut(l.footer), nil }

func cutAtStanza(l *Log, o Options) (Result, error) {
	last := l.defaultCut()
	if o.At != 0 {
		if err := checkPosition(o.At, len(l.stanzas), "stanzas"); err != nil {
			return Result{}, err
		}
		last = l.stanzas[o.At-1]
	}
	return l.cut(min(l.endOfLine(last.end), l.footer)), nil
}

func cutAtLine(l *Log, o Options) (Result, error) {
	if o.At == 0 {
		return l.cut(min(l.endOfLine(l.defaultCut().start), l.footer)), nil
	}
	if err := checkPosition(o.At, bytes.Count(l.text[:l.footer], []byte{l.lineEnd}), "lines"); err != nil {
		return Result{}, err
	}
	offset := 0
	for range o.At {
		offset = l.endOfLine(offset)
	}
	return l.cut(offset), nil
}

func cutAtByte(l *Log, o Options) (Result, error) {
	if o.At == 0 {
		s := l.defaultCut()
		return l.cut(s.start + bytes.IndexByte(l.text[s.start:], '>')*2/3), nil
	}
	if err := checkPosition(o.At, l.footer, "bytes"); err != nil {
		return Result{}, err
	}
	return l.cut(o.At), nil
}

func foreignLines(l *Log, _ Options) (Result, error) {
	const every = 5 // stanzas; coprime to the usual lengths of a pause, so the place varies
	lines := []string{
		"WARN  [pool-1] slow query: select * from orders where total < 10 && state <> 'paid'\n",
		"JVMDUMP039I Processing dump event \"user\", detail \"\" - please wait.\n",
		"java.lang.IllegalStateException: closed\n\tat com.example.Cache.<init>(Cache.java:41)\n",
	}
	var text []byte
	from := 0
	for i := 0; i < len(l.stanzas); i += every {
		to := l.stanzas[i].end
		if l.endOfLine(to) == to+1 {
			to++
		}
		text = append(text, l.text[from:to]...)
		text = append(text, strings.ReplaceAll(lines[i/every%len(lines)], "\n", string(l.lineEnd))...)
		from = to
	}
	return Result{Text: append(text, l.text[from:]...), Found: l.Found()}, nil
}

func twoRuns(l *Log, o Options) (Result, error) {
	next := l
	if o.Next != nil {
		next = o.Next
	}
	lineEnd := []byte{l.lineEnd}
	if bytes.HasSuffix(l.text, lineEnd) {
		lineEnd = nil
	}
	result := Result{Text: slices.Concat(l.text, lineEnd, next.text), Found: l.Found()}
	result.Add(next.Found())
	return result, nil
}

func crlf(l *Log, _ Options) (Result, error) {
	text := bytes.ReplaceAll(l.text, []byte("\r\n"), []byte("\n"))
	return Result{Text: bytes.ReplaceAll(text, []byte{l.lineEnd}, []byte("\r\n")), Found: l.Found()}, nil
}

func controlCharacter(l *Log, _ Options) (Result, error) {
	for _, name := range []string{` (lastname|lastthreadname|threadName)="`, `<vmarg name="`, `<verbosegc [^>]*version="`, ` (type|reason)="`} {
		if at := regexp.MustCompile(name).FindIndex(l.text); at != nil {
			return Result{Text: slices.Concat(l.text[:at[1]], []byte("&#x1;"), l.text[at[1]:]), Found: l.Found()}, nil
		}
	}
	return Result{}, errors.New("the log has no name to put a control character in")
}
