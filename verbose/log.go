// Package verbose writes garbage collection logs from hook events: a line of
// text for each pause, OpenJ9's current XML format, or its old one.
//
// A log is a pure function of the events, so a replayed recording gives the
// same bytes as the run that made it.
//
//	log := verbose.Attach(h, os.Stdout, verbose.Options{Format: verbose.XML})
//	... run ...
//	err := log.Close()
//
// A [Reader] goes the other way, from a real VM's log to the events.
package verbose

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/heapsim/heapsim/hooks"
)

// Format is a kind of log.
type Format int

// The formats.
const (
	Text Format = iota // one aligned line for each pause
	XML                // what OpenJ9 writes today
	Old                // what it writes under -Xgc:verboseFormat=deprecated
)

var formatNames = [...]string{Text: "text", XML: "xml", Old: "old"}

// String returns the name that [ParseFormat] reads.
func (f Format) String() string {
	if f < 0 || int(f) >= len(formatNames) {
		return fmt.Sprintf("format(%d)", int(f))
	}
	return formatNames[f]
}

// ParseFormat reads "text", "xml" or "old", in any case.
func ParseFormat(name string) (Format, error) {
	for f, known := range formatNames {
		if strings.EqualFold(name, known) {
			return Format(f), nil
		}
	}
	return Text, fmt.Errorf("unknown log format %q: use text, xml or old", name)
}

// defaultVersion is the version on the root element unless [Options] gives another.
const defaultVersion = "heapsim"

// Options says how a log is written. The start date and the time zone are no
// options: they come with the INITIALIZED event.
type Options struct {
	Format Format
	// Version goes on the root element. Some readers accept only certain ones.
	Version string
	// Stream puts a blank line before the XML header, as a VM does on its standard
	// streams. A strict XML parser refuses that.
	Stream bool
	// Extensions adds the old format's details of -Xgc:verboseExtensions.
	Extensions bool
	// CycleTime is the longest span of one metronome heartbeat; 0 means a second.
	CycleTime time.Duration
}

// family is a set of policies that share a log writer upstream.
type family uint8

const (
	standard family = 1 << iota // gencon, optthruput, optavgpause, nogc and any other
	balanced
	metronome

	pausing   = standard | balanced
	anyPolicy = pausing | metronome
)

func familyOf(policy string) family {
	switch hooks.FamilyOf(policy) {
	case hooks.FamilyBalanced:
		return balanced
	case hooks.FamilyMetronome:
		return metronome
	default:
		return standard
	}
}

// Log writes the events of one run. Close it when the run ends.
type Log struct {
	printer
	opts          Options
	out           destination
	header        string
	footer        string
	subscriptions []interface{ Unsubscribe() }
	err           error

	vm     hooks.Initialized
	family family
	gencon bool
	now    hooks.Stamp // of the event being handled
	// held is set while the text is kept back, so that a pause costs one write.
	held bool
	// eager sends each event's text at once, held or not.
	eager bool
	// heartbeat is nil in a format that makes its own from the quanta.
	heartbeat func(Heartbeat)
}

// Attach subscribes a log that writes to w. It never closes w.
func Attach(h *hooks.Hooks, w io.Writer, opts Options) *Log {
	l := newLog(h, stream{w}, opts)
	if opts.Stream && opts.Format != Text {
		l.blank()
	}
	l.raw(l.header)
	return l
}

// AttachHook subscribes a log that fires its text as VERBOSE_GC_OUTPUT events,
// each nested in the event that it describes. It has no header and no footer.
func AttachHook(h *hooks.Hooks, opts Options) *Log {
	l := newLog(h, stream{hookWriter{h}}, opts)
	l.footer = ""
	l.eager = true
	return l
}

// AttachFiles subscribes a log that writes to the files of t, and opens the first.
func AttachFiles(h *hooks.Hooks, t Target, opts Options) (*Log, error) {
	out, err := openFiles(t)
	if err != nil {
		return nil, err
	}
	l := newLog(h, out, opts)
	l.raw(l.header)
	return l, nil
}

func newLog(h *hooks.Hooks, out destination, opts Options) *Log {
	if opts.Version == "" {
		opts.Version = defaultVersion
	}
	if opts.CycleTime <= 0 {
		opts.CycleTime = time.Second
	}
	l := &Log{opts: opts, out: out, family: standard}
	listen(l, anyPolicy, &h.Initialized, l.initialize)
	switch opts.Format {
	case XML:
		attachCurrent(l, h)
	case Old:
		attachOld(l, h)
	default:
		attachText(l, h)
	}
	return l
}

func (l *Log) initialize(e *hooks.Initialized) {
	l.vm = *e
	l.gencon = hooks.FamilyOf(e.GCPolicy) == hooks.FamilyGenerational
	l.family = familyOf(e.GCPolicy)
}

// listen calls handle for the events of a hook, under the given policies only.
func listen[E any](l *Log, policies family, hook *hooks.Hook[E], handle func(*E)) {
	l.subscriptions = append(l.subscriptions, hook.Subscribe(func(e *E) {
		if l.family&policies == 0 {
			return
		}
		l.now = *any(e).(hooks.Event).At()
		handle(e)
		if !l.held || l.eager {
			l.flush()
		}
	}))
}

// localMillis is the local date, as Unix milliseconds, of an event.
func (l *Log) localMillis(at *hooks.Stamp) int64 {
	return cmp.Or(at.Date, l.vm.StartDate+1000*l.vm.ZoneOffset+at.Time/int64(time.Millisecond))
}

// Heartbeat writes a line of the text log for a heartbeat that a [Run] has read. The XML formats ignore it.
func (l *Log) Heartbeat(b Heartbeat) {
	if l.heartbeat != nil {
		l.heartbeat(b)
	}
}

// Err returns the first error in writing. After one, the log writes no more.
func (l *Log) Err() error { return l.err }

func (l *Log) flush() {
	if len(l.buf) > 0 && l.err == nil {
		_, l.err = l.out.Write(l.buf)
	}
	l.buf = l.buf[:0]
}

// nextFile ends the present file and begins the next.
func (l *Log) nextFile() {
	l.raw(l.footer)
	l.flush()
	if l.err == nil {
		l.err = l.out.rotate()
	}
	l.raw(l.header)
}

// Close ends the log with its footer, leaves the hooks, and closes any file
// that the log opened. It returns the first error in writing.
func (l *Log) Close() error {
	if l.subscriptions == nil {
		return l.err
	}
	for _, s := range l.subscriptions {
		s.Unsubscribe()
	}
	l.subscriptions = nil
	l.raw(l.footer)
	l.flush()
	closeErr := l.out.close()
	l.err = cmp.Or(l.err, closeErr)
	return l.err
}

// rootElement gives the start of an XML log.
func (l *Log) rootElement(attributes string) string {
	version := appendEscaped(nil, l.opts.Version)
	return "<?xml version=\"1.0\" ?>\n\n<verbosegc " + attributes + "version=\"" + string(version) + "\">\n\n"
}
