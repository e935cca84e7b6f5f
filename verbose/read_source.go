package verbose

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"

	"github.com/heapsim/heapsim/internal/stanza"
	"github.com/heapsim/heapsim/internal/textfile"
)

// headParts is how far a source looks ahead to learn what a log is. It spans several pauses.
const headParts = 64

var (
	errEmpty  = errors.New("the file is empty")
	errNotLog = errors.New("not a verbose GC log of J9 or OpenJ9")
)

// otherLogs are what people take for a log that can be read here.
var otherLogs = []struct {
	sign *regexp.Regexp
	is   string
}{
	{regexp.MustCompile(`<AF\[\d|<GC[(\[]\d|(?m:^GC \d+: )`), "the log of IBM's VM before J9 (Java 1.4.2 or older)"},
	{regexp.MustCompile(`\[(Full )?GC[ \]-]|\]\[gc[ ,\]]|HotSpot|OpenJDK.* VM \(`), "a HotSpot log"},
	{regexp.MustCompile(`^\{"format":"heapsim-events"`), "a recording, which sim replay reads"},
	{regexp.MustCompile(`^# +time +kind +cause`), "heapsim's text log, which is for people: write one with -log FILE"},
}

// A source is one input. It holds a log, or several one after another, each with its own head.
type source struct {
	name    string
	scanner *stanza.Scanner
	ahead   []*stanza.Stanza
	// head describes the log that the next part begins. It is nil once the input is used up.
	head    *head
	remarks []Remark
	err     error // what ended the input
}

func openSource(input Input) (*source, error) {
	text, err := textfile.NewReader(input)
	if errors.Is(err, textfile.ErrDamaged) {
		return nil, &Error{input.Name, err}
	} else if err != nil {
		return nil, err
	}
	s := &source{name: input.Name, scanner: stanza.NewScanner(text)}
	if err := s.findLog(); err != nil {
		return nil, err
	}
	s.head = s.readHead()
	return s, nil
}

// findLog skips what comes before the log, as other output does on standard error.
func (s *source) findLog() error {
	for part := s.peek(0); part != nil; part = s.peek(0) {
		if part.Kind == stanza.Header || stanza.DialectOf(part.Name) != stanza.Unknown {
			return nil
		}
		if len(s.remarks) == 0 && !s.logFollows() {
			if err := refuseOtherLog(part.Text()); err != nil {
				return &Error{s.name, err}
			}
		}
		s.remarks = withRemark(s.remarks, remarkOn(s.name, s.take()))
	}
	_, limit := errors.AsType[*stanza.LimitError](s.err)
	switch {
	case limit:
		return &Error{s.name, fmt.Errorf("%w: %w", errNotLog, s.err)}
	case errors.Is(s.err, textfile.ErrDamaged):
		return &Error{s.name, s.err}
	case !errors.Is(s.err, io.EOF):
		return s.err
	case len(s.remarks) == 0:
		return &Error{s.name, errEmpty}
	}
	return &Error{s.name, fmt.Errorf("%w: it has no <verbosegc> element, and none of the stanzas", errNotLog)}
}

// logFollows reports whether the part after the next belongs to a log. A script may have started another VM first.
func (s *source) logFollows() bool {
	part := s.peek(1)
	return part != nil && (part.Kind == stanza.Header || stanza.DialectOf(part.Name) != stanza.Unknown)
}

func refuseOtherLog(text string) error {
	for _, other := range otherLogs {
		if other.sign.MatchString(text) {
			return fmt.Errorf("%w: it looks like %s", errNotLog, other.is)
		}
	}
	return nil
}

// peek returns the part that many places ahead, or nil if the input ends first.
func (s *source) peek(places int) *stanza.Stanza {
	for len(s.ahead) <= places && s.err == nil {
		var part *stanza.Stanza
		part, s.err = s.scanner.Next()
		if s.err == nil {
			s.ahead = append(s.ahead, part)
		}
	}
	if places < len(s.ahead) {
		return s.ahead[places]
	}
	return nil
}

func (s *source) take() *stanza.Stanza {
	part := s.ahead[0]
	s.ahead = append(s.ahead[:0], s.ahead[1:]...)
	return part
}

// beginsLog reports whether a part starts a log, given whether any stanza came since the last start.
func beginsLog(part *stanza.Stanza, afterStanza bool) bool {
	return part.Kind == stanza.Header || afterStanza && part.Name == "initialized" && !isRestore(part.Element)
}

// logParts yields the parts of the log at the head of the input, as next finds them by their number.
func logParts(next func(int) *stanza.Stanza) iter.Seq[*stanza.Stanza] {
	return func(yield func(*stanza.Stanza) bool) {
		afterStanza := false
		for i := 0; ; i++ {
			part := next(i)
			if part == nil || i > 0 && beginsLog(part, afterStanza) || !yield(part) {
				return
			}
			afterStanza = afterStanza || stanza.DialectOf(part.Name) != stanza.Unknown
		}
	}
}

// parts uses up the log at the head of the input, and then reads the head of the next.
func (s *source) parts() iter.Seq[*stanza.Stanza] {
	return func(yield func(*stanza.Stanza) bool) {
		for range logParts(func(int) *stanza.Stanza { return s.peek(0) }) {
			if !yield(s.take()) {
				return
			}
		}
		s.head = s.readHead()
		if s.head == nil && errors.Is(s.err, textfile.ErrDamaged) {
			// A packed log that was cut is read as far as it goes, as a plain one is.
			s.remarks = append(s.remarks, Remark{What: s.err.Error(), Count: 1, File: s.name, Line: s.scanner.Line()})
		}
	}
}

func (s *source) readHead() *head {
	var parts []*stanza.Stanza
	for part := range logParts(s.peek) {
		parts = append(parts, part)
		if len(parts) == headParts {
			break
		}
	}
	if len(parts) == 0 {
		return nil
	}
	return newHead(parts)
}

func (s *source) takeRemarks() []Remark {
	remarks := s.remarks
	s.remarks = nil
	return remarks
}

// failure returns what ended the input too early, once all before it has been read.
func (s *source) failure() error {
	if s.head != nil || errors.Is(s.err, io.EOF) || errors.Is(s.err, textfile.ErrDamaged) {
		return nil
	}
	if _, limit := errors.AsType[*stanza.LimitError](s.err); limit {
		return &Error{s.name, s.err}
	}
	return s.err
}
