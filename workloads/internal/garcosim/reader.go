package garcosim

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
)

// MaxLine is the longest line that a trace may have, in bytes.
const MaxLine = 64 << 10

var errLongLine = fmt.Errorf("the line is longer than the limit of %d bytes", MaxLine)

// Both sizes keep the work within the processor's caches.
const (
	bufferBytes = 2 * MaxLine
	batchOps    = 256
)

// Reader streams the operations of a trace in constant memory.
type Reader struct {
	source  io.Reader
	readErr error // why source has no more
	buffer  []byte
	text    []byte // the part of buffer not yet parsed
	lines   uint64
	thread  uint32 // of the latest operation
	batch   [batchOps]Op
}

// NewReader returns a Reader of UTF-8 text.
func NewReader(text io.Reader) *Reader {
	return &Reader{source: text, buffer: make([]byte, bufferBytes)}
}

// Lines returns the number of lines read so far.
func (r *Reader) Lines() uint64 { return r.lines }

// Next returns the next operations, which stay valid until the following call.
// Those that come with an error precede it in the trace. The error is io.EOF at
// the end, a *SyntaxError, or that of a failed read.
func (r *Reader) Next() ([]Op, error) {
	n := 0
	for n < len(r.batch) {
		filled, used := parseCanonical(r.text, r.batch[n:], r.lines+1)
		if filled > 0 {
			n += filled
			r.text = r.text[used:]
			r.lines += uint64(filled)
			r.thread = r.batch[n-1].Thread
			if n == len(r.batch) {
				break
			}
			// Reads are short, so it pays to keep their last lines off the slow path.
			if len(r.text) < canonicalLookahead && r.readErr == nil {
				r.refill()
				continue
			}
		}
		line, err := r.nextLine()
		if err != nil {
			return r.batch[:n], err
		}
		op := &r.batch[n]
		op.Thread = r.thread
		op.Line = r.lines
		isOp, err := parseLine(line, op)
		if err != nil {
			return r.batch[:n], refuse(r.lines, line, err)
		}
		if isOp {
			r.thread = op.Thread
			n++
		}
	}
	return r.batch[:n], nil
}

func (r *Reader) nextLine() ([]byte, error) {
	for {
		line, rest, whole := bytes.Cut(r.text, []byte{'\n'})
		switch {
		case len(line) > MaxLine:
			return nil, refuse(r.lines+1, line[:MaxLine], errLongLine)
		case whole, errors.Is(r.readErr, io.EOF) && len(line) > 0:
			r.text = rest
			r.lines++
			return line, nil
		case r.readErr != nil:
			return nil, r.readErr
		}
		r.refill()
	}
}

// refill reads more text, after that which is not yet parsed.
func (r *Reader) refill() {
	kept := copy(r.buffer, r.text)
	n, err := r.source.Read(r.buffer[kept:])
	r.text = r.buffer[:kept+n]
	r.readErr = err
}

// refuse returns the error for a bad line. A character that no line may hold is the likelier cause, so it comes first.
func refuse(number uint64, line []byte, problem error) error {
	return &SyntaxError{Line: number, Problem: cmp.Or(checkCharacters(line), problem).Error()}
}
