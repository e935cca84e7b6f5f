package record

import (
	"bufio"
	"encoding/json"
	"io"
	"reflect"
	"strconv"
	"time"

	"github.com/heapsim/heapsim/hooks"
)

const bufferBytes = 64 << 10

// Writer writes one recording. After a failed write it writes no more, and keeps the error.
type Writer struct {
	out      *bufio.Writer
	ids      []hooks.ID
	encoders [hooks.Count]structEncoder
	line     []byte
	events   uint64
	err      error
}

// NewWriter starts a recording of the given hooks, or of [DefaultHooks] if none is given.
func NewWriter(out io.Writer, header Header, ids ...hooks.ID) *Writer {
	if len(ids) == 0 {
		ids = DefaultHooks()
	}
	header.Format = Format
	header.Version = Version
	header.Hooks = nil
	for _, id := range ids {
		header.Hooks = append(header.Hooks, id.Info().Short)
	}
	w := &Writer{out: bufio.NewWriterSize(out, bufferBytes), ids: ids}
	w.writeObject(header)
	return w
}

// Subscribe records the writer's hooks as h fires them. It listens first, so an event that
// another listener fires comes after the one that it answers.
func (w *Writer) Subscribe(h *hooks.Hooks) { h.SubscribeAs(hooks.AgentFirst, w.Write, w.ids...) }

// Write records one event.
func (w *Writer) Write(e hooks.Event) {
	if w.err != nil {
		return
	}
	id := e.ID()
	at := e.At()
	payload := reflect.ValueOf(e).Elem()
	if w.encoders[id] == nil {
		w.encoders[id] = structEncoderOf(payload.Type())
	}
	w.events++
	line := strconv.AppendUint(append(w.line[:0], `{"seq":`...), w.events, 10)
	line = append(append(line, `,"hook":"`...), id.String()...)
	line = strconv.AppendInt(append(line, `","time":`...), at.Time, 10)
	line = appendStamp(line, e)
	line = w.encoders[id].appendTo(append(line, `,"data":`...), payload, e)
	line = append(line, "}\n"...)
	_, w.err = w.out.Write(line)
	w.line = line
}

// appendStamp writes what follows the time.
func appendStamp(line []byte, e hooks.Event) []byte {
	at := e.At()
	if at.Date != 0 {
		line = time.UnixMilli(at.Date).UTC().AppendFormat(append(line, `,"date":"`...), dateLayout)
		line = append(line, '"')
	}
	line = append(line, `,"allocated":`...)
	if hooks.Knows(e, &at.Allocated) {
		line = strconv.AppendUint(line, at.Allocated, 10)
	} else {
		line = append(line, "null"...)
	}
	line = append(line, `,"thread":`...)
	if hooks.Knows(e, &at.Thread) {
		return appendString(line, at.Thread)
	}
	return append(line, "null"...)
}

// Err returns the first error in writing, so that a long run can stop early.
func (w *Writer) Err() error { return w.err }

// Close writes the last line and flushes. It does not close the underlying writer.
func (w *Writer) Close(trailer Trailer) error {
	trailer.End = true
	trailer.Events = &w.events
	w.writeObject(trailer)
	if w.err == nil {
		w.err = w.out.Flush()
	}
	return w.err
}

func (w *Writer) writeObject(value any) {
	if w.err == nil {
		out := json.NewEncoder(w.out)
		out.SetEscapeHTML(false)
		w.err = out.Encode(value)
	}
}
