package record

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/textfile"
)

// maxLineBytes is a thousand times the longest line of an ordinary recording.
const maxLineBytes = 16 << 20

var (
	// ErrCutShort marks a recording that ends before its last line.
	ErrCutShort = errors.New("the recording is cut short")
	// ErrNewerVersion marks a recording of a version that this package does not know.
	ErrNewerVersion = errors.New("the recording is of a newer version")
)

// Error is a fault in a recording's content. Any other error of a [Reader] comes from the
// stream below it.
type Error struct {
	Line int // counted from 1
	Err  error
}

// Error implements error.
func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

// Unwrap returns the fault without its place.
func (e *Error) Unwrap() error { return e.Err }

// Reader reads one recording. It undoes gzip, bzip2, a byte order mark and UTF-16, takes LF or
// CR LF, and skips blank lines and fields that it does not know.
type Reader struct {
	Header Header
	// Trailer is set once Next has returned io.EOF.
	Trailer Trailer

	lines    *bufio.Scanner
	line     int
	unclosed bool // the latest line has no line end
	events   uint64
	err      error
}

// NewReader reads a recording's header.
func NewReader(in io.Reader) (*Reader, error) {
	text, err := textfile.NewReader(in)
	if err != nil {
		return nil, (&Reader{}).streamError(err)
	}
	r := &Reader{lines: bufio.NewScanner(text)}
	r.lines.Buffer(make([]byte, bufferBytes), maxLineBytes)
	r.lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, line, err := bufio.ScanLines(data, atEOF)
		r.unclosed = advance > 0 && data[advance-1] != '\n'
		return advance, line, err
	})
	if err := r.readHeader(); err != nil {
		return nil, err
	}
	return r, nil
}

// Line is the number of the line last read, counted from 1.
func (r *Reader) Line() int { return r.line }

// Next returns the next event, which the caller may keep. At the end of a whole recording it
// returns io.EOF.
func (r *Reader) Next() (hooks.Event, error) {
	if r.err != nil {
		return nil, r.err
	}
	var event hooks.Event
	event, r.err = r.next()
	return event, r.err
}

// Replay delivers the remaining events to the listeners of h, as they were recorded.
func (r *Reader) Replay(h *hooks.Hooks) error {
	for {
		event, err := r.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		h.Dispatch(event)
	}
}

func (r *Reader) fault(format string, args ...any) error {
	return &Error{Line: max(r.line, 1), Err: fmt.Errorf(format, args...)}
}

func (r *Reader) streamError(err error) error {
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		r.line++
		return r.fault("the line is longer than %d MiB", maxLineBytes>>20)
	case errors.Is(err, textfile.ErrDamaged):
		return r.fault("%w", err)
	}
	return err
}

// nextLine returns the next line that is not blank, or io.EOF.
func (r *Reader) nextLine() ([]byte, error) {
	for r.lines.Scan() {
		r.line++
		if r.unclosed && r.lines.Err() != nil {
			break // the stream failed inside this line
		}
		// 0x1a is DOS's end-of-file mark.
		if line := bytes.Trim(r.lines.Bytes(), " \t\r\x1a"); len(line) > 0 {
			return line, nil
		}
	}
	if err := r.lines.Err(); err != nil {
		return nil, r.streamError(err)
	}
	return nil, io.EOF
}

func (r *Reader) readHeader() error {
	const notOurs = `not a recording: it should begin with {"format":"` + Format + `",…} on one line`
	line, err := r.nextLine()
	if errors.Is(err, io.EOF) {
		return r.fault("not a recording: the file is empty")
	} else if err != nil {
		return err
	}
	// The version decides what the rest means, so it is read alone first.
	var id struct {
		Format  string `json:"format"`
		Version int    `json:"version"`
	}
	err = json.Unmarshal(line, &id)
	switch {
	case err != nil && (id.Format == Format || bytes.HasPrefix(line, []byte(`{"format":"`+Format+`"`))):
		return r.malformed("", err)
	case id.Format != Format:
		return r.fault("%s", notOurs)
	case id.Version > Version:
		return r.fault("%w: it is version %d, and this heapsim reads up to version %d",
			ErrNewerVersion, id.Version, Version)
	case id.Version < 1:
		return r.fault(`the header needs a "version" of 1 or more`)
	}
	if err := json.Unmarshal(line, &r.Header); err != nil {
		return r.malformed("", err)
	}
	return nil
}

// envelope is any line after the header.
type envelope struct {
	Seq       *uint64         `json:"seq"`
	Hook      string          `json:"hook"`
	Time      *int64          `json:"time"`
	Date      string          `json:"date"`
	Allocated *uint64         `json:"allocated"`
	Thread    *string         `json:"thread"`
	Data      json.RawMessage `json:"data"`
	End       bool            `json:"end"`
	Format    string          `json:"format"`
}

func (r *Reader) next() (hooks.Event, error) {
	line, err := r.nextLine()
	if errors.Is(err, io.EOF) {
		return nil, r.fault(`%w: it stops after %d events, without its last line {"end":true,…}`, ErrCutShort, r.events)
	} else if err != nil {
		return nil, err
	}
	var e envelope
	err = json.Unmarshal(line, &e)
	switch {
	case err != nil:
		return nil, r.malformed("", err)
	case e.Hook != "":
		return r.event(&e)
	case e.End:
		return nil, r.readTrailer(line)
	case e.Format == Format:
		return nil, r.fault("%w: another recording begins here, before its last line", ErrCutShort)
	}
	return nil, r.fault(`the line is neither an event, which has a "hook", nor the last line {"end":true,…}`)
}

func (r *Reader) event(e *envelope) (hooks.Event, error) {
	id, known := hooks.Lookup(e.Hook)
	r.events++
	switch {
	case !known:
		return nil, r.fault("unknown hook %.100q", e.Hook)
	case e.Seq == nil || e.Time == nil || len(e.Data) == 0 || e.Data[0] != '{':
		return nil, r.fault(`an event needs a "seq", a "time" and a "data" object`)
	case *e.Seq != r.events:
		return nil, r.fault("seq is %d where %d was due: a line is missing, repeated or moved", *e.Seq, r.events)
	}
	event := id.New()
	if err := json.Unmarshal(e.Data, event); err != nil {
		return nil, r.malformed("data.", err)
	}
	at := event.At()
	at.Time = *e.Time
	if e.Allocated != nil {
		at.Allocated = *e.Allocated
	}
	if e.Thread != nil {
		at.Thread = *e.Thread
	}
	if r.Header.Reconstructed {
		if err := restoreKnown(event, e); err != nil {
			return nil, r.fault("%w", err)
		}
	}
	return event, nil
}

func (r *Reader) readTrailer(line []byte) error {
	if err := json.Unmarshal(line, &r.Trailer); err != nil {
		return r.malformed("", err)
	}
	if count := r.Trailer.Events; count != nil && *count != r.events {
		return r.fault("the last line counts %d events, but the file has %d", *count, r.events)
	}
	if _, err := r.nextLine(); err != nil {
		return err
	}
	return r.fault("text follows the recording's last line; a file holds one recording")
}

// malformed words an error of the JSON decoder for someone who knows the file and not Go.
func (r *Reader) malformed(within string, err error) error {
	var syntax *json.SyntaxError
	var wrong *json.UnmarshalTypeError
	switch {
	case errors.As(err, &syntax) && r.unclosed:
		return r.fault("%w: it stops inside this line", ErrCutShort)
	case errors.As(err, &syntax):
		return r.fault("not one JSON object: %w at byte %d", err, syntax.Offset)
	case errors.As(err, &wrong) && wrong.Field != "":
		return r.fault("%s%s cannot be the JSON %.100s", within, wrong.Field, wrong.Value)
	case errors.As(err, &wrong):
		return r.fault("a JSON %.100s where an object was due", wrong.Value)
	}
	return r.fault("%w", err)
}
