package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/verbose"
	"github.com/heapsim/heapsim/vm"
)

// What is told of a pause is about 15 kB, or 1 kB compressed. These limits bound the page's size.
const (
	evenlyKept  = 400
	longestKept = 100
	maxEvents   = 160      // of a pause, and half as many of the time before it
	maxReasons  = 40       // likewise
	maxLog      = 32 << 10 // bytes of log, the same way
)

// detail is what happened in a pause, and in the time since the one before.
type detail struct {
	Events  []event  `json:"events"`
	Reasons []reason `json:"reasons"`
	// Omitted counts the events and reasons that there was no room for.
	Omitted int `json:"omitted"`

	number int
	length time.Duration
	logged int     // bytes
	stanza *stanza // nil unless the events were read from a log
}

type event struct {
	Hook   string  `json:"hook"`
	Time   int64   `json:"time"`
	Thread string  `json:"thread"`
	Data   payload `json:"data"`
	// Log is the text that the XML log wrote for the event.
	Log string `json:"log,omitempty"`
	// Earlier says that the event came before the pause began.
	Earlier bool `json:"earlier,omitempty"`
}

type reason struct {
	decision vm.Decision
	earlier  bool
}

// MarshalJSON makes the sentence only for the reasons that are kept.
func (r reason) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]any{
		"topic": r.decision.Topic, "outcome": r.decision.Outcome, "sentence": r.decision.String(),
		"earlier": r.earlier, "routine": r.decision.Routine,
	})
}

// pauseOpeners begin a pause. The details hear of them before the statistics do.
var pauseOpeners = []hooks.ID{hooks.IDExclusiveAccess, hooks.IDExclusiveAccessAcquire, hooks.IDMetronomeIncrementStart}

// loggedOpeners do so in the logs that show none of those.
var loggedOpeners = []hooks.ID{
	hooks.IDAllocationFailureStart, hooks.IDSystemGCStart, hooks.IDTarokIncrementStart,
	hooks.IDConcurrentCollectionStart, hooks.IDMetronomeSynchronousGCStart,
}

// details keeps the story of an even sample of the pauses, and of the longest.
type details struct {
	open    *detail
	even    sample[*detail]
	longest []*detail
	// latest is the last pause to end. Those in kept stay, however the others are thinned.
	latest *detail
	kept   []*detail
}

// xmlWriter returns a function that takes each event in turn, and returns what the XML log writes for it.
func xmlWriter(log verbose.Options) func(hooks.Event) string {
	// The log gets hooks of its own, on which it tells its text event by event and the run's
	// listeners hear nothing of it.
	mirror := hooks.New()
	log.Format = verbose.XML
	verbose.AttachHook(mirror, log)
	var text bytes.Buffer
	mirror.VerboseGCOutput.Subscribe(func(e *hooks.VerboseGCOutput) { text.WriteString(e.Text) })
	return func(e hooks.Event) string {
		text.Reset()
		mirror.Dispatch(e)
		return text.String()
	}
}

func watchDetails(h *hooks.Hooks, options verbose.Options, pauses *stats.Stats) *details {
	logFor := xmlWriter(options)
	d := &details{open: &detail{}, even: newSample[*detail](evenlyKept)}
	shown := slices.DeleteFunc(record.DefaultHooks(), func(id hooks.ID) bool { return id == hooks.IDVerboseGCOutput })
	subscribeFirst(h, func(e hooks.Event) {
		var log string
		if !fromLog(e) { // the writer would print zeros for what the log did not tell
			log = logFor(e)
		}
		if !opensRun(e) {
			d.addEvent(e, log, inPause(e, pauses))
		}
	}, shown...)
	return d
}

func opensRun(e hooks.Event) bool { return e.ID() == hooks.IDHeapNew || e.ID() == hooks.IDInitialized }

// inPause is for a listener that hears of e before the statistics do.
func inPause(e hooks.Event, pauses *stats.Stats) bool {
	return pauses.InPause() || slices.Contains(pauseOpeners, e.ID()) || fromLog(e) && slices.Contains(loggedOpeners, e.ID())
}

// room is the part of a limit that may be used so far. Half is kept for the pause itself.
func room(limit int, inPause bool) int {
	if inPause {
		return limit
	}
	return limit / 2
}

func (d *details) addEvent(e hooks.Event, log string, inPause bool) {
	open := d.open
	if len(open.Events) >= room(maxEvents, inPause) || open.logged >= room(maxLog, inPause) {
		open.Omitted++
		return
	}
	open.logged += len(log)
	open.Events = append(open.Events, event{
		Hook: e.ID().Info().Short, Time: e.At().Time, Thread: clip(e.At().Thread, maxName), Data: payload{hooks.Clone(e)}, Log: log,
	})
}

func (d *details) addReason(decision vm.Decision, inPause bool) {
	if len(d.open.Reasons) >= room(maxReasons, inPause) {
		d.open.Omitted++
		return
	}
	d.open.Reasons = append(d.open.Reasons, reason{decision, !inPause})
}

func (d *details) endPause(number int, p *stats.Pause, text *stanza) {
	ended := d.open
	d.open = &detail{}
	d.latest = ended
	ended.number = number
	ended.length = p.Length
	ended.stanza = text
	for i, e := range ended.Events {
		ended.Events[i].Earlier = time.Duration(e.Time) < p.Start
	}
	d.even.add(number-1, ended)
	d.longest = append(d.longest, ended)
	if len(d.longest) == 2*longestKept {
		d.keepLongest()
	}
}

// keepLatest saves the pause under way, or else the last one, from thinning.
func (d *details) keepLatest(inPause bool) {
	switch {
	case inPause:
		d.kept = append(d.kept, d.open)
	case d.latest != nil:
		d.kept = append(d.kept, d.latest)
	}
}

func (d *details) keepLongest() {
	slices.SortFunc(d.longest, func(a, b *detail) int {
		return cmp.Or(cmp.Compare(b.length, a.length), cmp.Compare(a.number, b.number))
	})
	d.longest = d.longest[:min(len(d.longest), longestKept)]
}

// finish returns what was kept, by the pause's number.
func (d *details) finish() map[int]*detail {
	d.keepLongest()
	kept := map[int]*detail{}
	for _, each := range slices.Concat(d.even.items(), d.longest, d.kept) {
		kept[each.number] = each
	}
	return kept
}
