package verbose

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/stanza"
)

// Input is a log in either XML format, plain or packed with gzip or bzip2.
type Input struct {
	// Name is for messages.
	Name string
	io.Reader
}

// Error is a fault in an input's content. Any other error of a [Reader] comes from the stream below it.
type Error struct {
	Name string
	Err  error
}

// Error implements error.
func (e *Error) Error() string { return e.Name + ": " + e.Err.Error() }

// Unwrap returns the fault without the input's name.
func (e *Error) Unwrap() error { return e.Err }

// Reader turns logs back into hook events, one run of a VM at a time. Memory does not grow with the logs.
//
// The files of a rotated log may come in any order. They form one run if each begins exactly where
// another ends. A file in which a VM started several times holds several runs.
type Reader struct {
	// unread has the inputs with stanzas left, in the caller's order. Each stands at the head of a run or a rotated file.
	unread []*source
	empty  []Remark
	latest *Run
}

// NewReader reads the head of each input. It fails with an *[Error] if one is not a verbose GC log of J9 or OpenJ9.
func NewReader(inputs ...Input) (*Reader, error) {
	r := &Reader{}
	var emptyErr error
	for _, input := range inputs {
		s, err := openSource(input)
		switch {
		case errors.Is(err, errEmpty):
			// The newest file of a rotated log can be empty, while the VM holds its first lines in a buffer.
			emptyErr = err
			r.empty = append(r.empty, Remark{What: errEmpty.Error(), Count: 1, File: input.Name, Line: 1})
		case err != nil:
			return nil, err
		default:
			r.unread = append(r.unread, s)
		}
	}
	if len(r.unread) == 0 && emptyErr != nil {
		return nil, emptyErr
	}
	return r, nil
}

// Next returns the next run, or io.EOF. It skips the run before if that was not replayed.
func (r *Reader) Next() (*Run, error) {
	if r.latest != nil && !r.latest.replayed {
		if err := r.latest.Replay(hooks.New()); err != nil {
			return nil, err
		}
	}
	if len(r.unread) == 0 {
		return nil, io.EOF
	}
	r.latest = newRun(r, r.oldest())
	r.latest.Remarks = append(r.latest.Remarks, r.empty...)
	r.empty = nil
	return r.latest, nil
}

// oldest returns the first input, or one that may be an earlier file of the same process.
func (r *Reader) oldest() *source {
	oldest := r.unread[0]
	for _, s := range r.unread[1:] {
		if s.head.sameVM(oldest.head) && s.head.before(oldest.head) {
			oldest = s
		}
	}
	return oldest
}

// Run is what the logs hold of one process.
type Run struct {
	Format Format
	// Version is the root element's, if the log has that.
	Version string
	// Policy is the collector's name, such as "gencon". It is empty if neither the head of the log nor its stanzas tell.
	Policy string
	// Joined says that the log begins after the VM's start, as a rotated one does.
	Joined bool
	// Hooks lists the hooks that the log shows whenever they fired, and PartialHooks those that it shows only at times.
	Hooks, PartialHooks []hooks.ID

	// OnHeartbeat, if set before Replay, is called among the events for each of metronome's heartbeats.
	OnHeartbeat func(Heartbeat)

	// Files names the inputs, oldest first. Like the fields below, it is complete once Replay has returned.
	Files []string
	// Closed says that the log ends with its footer, so the VM ended or went on to another file.
	Closed bool
	// Remarks tell what was left out or odd, in the order in which each kind was first met.
	Remarks []Remark

	reader   *Reader
	source   *source
	head     *head
	events   *builder
	dialect  dialect
	replayed bool
}

// A dialect reads the stanzas of one format.
type dialect interface {
	read(s *stanza.Stanza)
	// continuedBy reports whether another file's stanzas follow on from those read so far.
	continuedBy(next *head) bool
	// finish tells of what the end of the log left open.
	finish()
}

func newRun(r *Reader, s *source) *Run {
	run := &Run{
		Format: s.head.format, Version: s.head.version, Policy: s.head.policy, Joined: !s.head.atStart,
		reader: r, source: s, head: s.head,
	}
	run.events = newBuilder(run)
	run.Hooks, run.PartialHooks = shownHooks(run.head)
	if run.Format == Old {
		run.dialect = &oldReader{builder: run.events}
	} else {
		run.dialect = newCurrentReader(run.events)
	}
	return run
}

// Replay reads the run to its end, and delivers its events to the listeners of h. The first is
// INITIALIZED. See [hooks.Knows] for the fields that the log does not tell.
//
// After an error, the events before the fault have been delivered.
func (run *Run) Replay(h *hooks.Hooks) error {
	if run.replayed {
		return fmt.Errorf("verbose: the run in %s was replayed before", run.Files[0])
	}
	run.replayed = true
	run.events.hooks = h
	run.events.initialize()
	var err error
	for run.source != nil && err == nil {
		err = run.readFile()
		if err == nil {
			run.source = run.continuation()
		}
	}
	run.dialect.finish()
	run.events.flush()
	if err != nil {
		run.reader.unread = nil
	}
	return err
}

// Stanza returns the log's own text for the event that Replay is delivering. A stanza that stands
// for several events comes with one of them, and the others get "".
func (run *Run) Stanza() string { return run.events.deliveredText() }

// readFile reads up to the end of the input, or to the next head in it.
func (run *Run) readFile() error {
	s := run.source
	if !slices.Contains(run.Files, s.name) {
		run.Files = append(run.Files, s.name)
	}
	run.events.file = s.name
	run.Closed = false
	for _, remark := range s.takeRemarks() {
		run.addRemark(remark)
	}
	for part := range s.parts() {
		switch part.Kind {
		case stanza.Header:
		case stanza.Footer:
			run.Closed = true
		default:
			run.readPart(part)
		}
	}
	for _, remark := range s.takeRemarks() {
		run.addRemark(remark)
	}
	if s.head == nil {
		run.reader.unread = slices.DeleteFunc(run.reader.unread, func(other *source) bool { return other == s })
	}
	return s.failure()
}

func (run *Run) readPart(part *stanza.Stanza) {
	// What a cut initialized stanza does tell is still true. In any other, a missing line would read as a zero.
	if part.Kind == stanza.Foreign || part.Kind == stanza.Cut && part.Name != "initialized" {
		run.addRemark(remarkOn(run.source.name, part))
		return
	}
	if part.Kind == stanza.Cut {
		run.events.remark(part.Element, "the end of <initialized> is missing")
	}
	run.events.beginStanza(part)
	run.dialect.read(part)
	run.events.endStanza()
}

// continuation returns the input that carries the run on, or nil.
func (run *Run) continuation() *source {
	continues := func(s *source) bool { return s.head.sameVM(run.head) && run.dialect.continuedBy(s.head) }
	// A file with nothing to place it by can only come after the others.
	trails := func(s *source) bool {
		return s.head.sameVM(run.head) && s.head.isBlank() && (s.head.date == 0 || s.head.date >= run.events.date)
	}
	candidates := run.reader.unread
	if run.source.head != nil { // the same input goes on with another head
		candidates = []*source{run.source}
	}
	for _, fits := range []func(*source) bool{continues, trails} {
		if at := slices.IndexFunc(candidates, fits); at >= 0 {
			return candidates[at]
		}
	}
	return nil
}
