package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/record"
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
	log    int
}

type event struct {
	Hook   string      `json:"hook"`
	Time   int64       `json:"time"`
	Thread string      `json:"thread"`
	Data   hooks.Event `json:"data"`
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
		"topic": r.decision.Topic, "outcome": r.decision.Outcome, "sentence": r.decision.String(), "earlier": r.earlier,
	})
}

// details keeps the story of an even sample of the pauses, and of the longest.
type details struct {
	vm      *vm.VM
	open    *detail
	even    sample[*detail]
	longest []*detail
}

func watchDetails(sim *heapsim.Simulation) *details {
	d := &details{open: &detail{}, even: newSample[*detail](evenlyKept)}
	// The log gets hooks of its own, on which it tells its text event by event and the run's
	// listeners hear nothing of it.
	mirror := hooks.New()
	options := sim.Logging.Options
	options.Format = verbose.XML
	verbose.AttachHook(mirror, options)
	var text bytes.Buffer
	mirror.VerboseGCOutput.Subscribe(func(e *hooks.VerboseGCOutput) { text.WriteString(e.Text) })

	told := slices.DeleteFunc(record.DefaultHooks(), func(id hooks.ID) bool { return id == hooks.IDVerboseGCOutput })
	subscribeFirst(sim.Hooks, func(e hooks.Event) {
		text.Reset()
		mirror.Dispatch(e)
		if id := e.ID(); id != hooks.IDHeapNew && id != hooks.IDInitialized {
			d.addEvent(e, text.String())
		}
	}, told...)
	sim.Observe(vm.Observer{Start: func(v *vm.VM) { d.vm = v }, Decision: d.addReason})
	return d
}

// hasRoom reports whether one more of something fits, and counts it as omitted if not.
func (d *details) hasRoom(have, limit int) bool {
	if !d.vm.Stopped() {
		limit /= 2
	}
	if have >= limit {
		d.open.Omitted++
	}
	return have < limit
}

func (d *details) addEvent(e hooks.Event, log string) {
	if d.hasRoom(len(d.open.Events), maxEvents) && d.hasRoom(d.open.log, maxLog) {
		d.open.log += len(log)
		d.open.Events = append(d.open.Events, event{e.ID().Info().Short, e.At().Time, e.At().Thread, hooks.Clone(e), log, !d.vm.Stopped()})
	}
}

func (d *details) addReason(decision vm.Decision) {
	if d.hasRoom(len(d.open.Reasons), maxReasons) {
		d.open.Reasons = append(d.open.Reasons, reason{decision, !d.vm.Stopped()})
	}
}

func (d *details) endPause(number int, length time.Duration) {
	ended := d.open
	ended.number, ended.length, d.open = number, length, &detail{}
	d.even.add(number-1, ended)
	if d.longest = append(d.longest, ended); len(d.longest) == 2*longestKept {
		d.keepLongest()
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
	for _, each := range slices.Concat(d.even.items(), d.longest) {
		kept[each.number] = each
	}
	return kept
}
