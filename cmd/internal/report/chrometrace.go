package report

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/vm"
)

// The trace has two "processes": the collector's tracks, and the simulated threads.
const (
	collectorProcess = 1
	threadProcess    = 2
)

// The types of record that are used, which the format calls phases.
const (
	metadata = "M"
	complete = "X" // a span, with its duration
	instant  = "i"
	counter  = "C"
)

// traceEvent is a record of Chrome's trace event format. Its times are microseconds.
type traceEvent struct {
	Name     string         `json:"name"`
	Phase    string         `json:"ph"`
	Time     float64        `json:"ts"`
	Duration *float64       `json:"dur,omitempty"` // a span has one even if it is 0, or Perfetto drops the span
	Process  int            `json:"pid"`
	Track    int            `json:"tid"`
	Args     map[string]any `json:"args,omitempty"`
}

// trackKey identifies a row of the trace: by its name, or by its thread, since threads may share a name.
type trackKey struct {
	process int
	owner   any
}

// operations are the parts of a pause that get a span of their own.
var operations = []struct {
	name       string
	start, end hooks.ID
}{
	{"mark", hooks.IDMarkStart, hooks.IDMarkEnd},
	{"sweep", hooks.IDSweepStart, hooks.IDSweepEnd},
	{"compact", hooks.IDCompactStart, hooks.IDCompactEnd},
	{"scavenge", hooks.IDScavengeStart, hooks.IDScavengeEnd},
	{"copy forward", hooks.IDCopyForwardStart, hooks.IDCopyForwardEnd},
	{"unload classes", hooks.IDClassUnloadingStart, hooks.IDClassUnloadingEnd},
}

// ChromeTrace writes a run's timeline as it goes, in the JSON that Perfetto opens. Nothing is thinned.
type ChromeTrace struct {
	out       *bufio.Writer
	err       error
	separator string // what goes before the next record
	tracks    map[trackKey]int
	stats     *stats.Stats
	// The latest slice waits here, to be joined with the next if the same thread goes straight on.
	thread     *vm.Thread
	start, end time.Duration
}

// AttachChromeTrace begins a trace of a simulation that has not run yet.
func AttachChromeTrace(sim *heapsim.Simulation, w io.Writer) *ChromeTrace {
	const opening = `{"displayTimeUnit":"ms","traceEvents":[` + "\n"
	t := &ChromeTrace{out: bufio.NewWriter(w), separator: opening, tracks: map[trackKey]int{}}
	t.stats = stats.New(sim.Hooks, stats.Options{Bounded: true, OnPause: t.addPause, OnPhase: t.addPhase})
	var machine *vm.VM
	sim.Observe(vm.Observer{
		Start: func(v *vm.VM) {
			machine = v
			t.nameProcess(collectorProcess, sim.Collector)
			t.nameProcess(threadProcess, sim.Workload)
		},
		Slice:    t.addSlice,
		Decision: func(d vm.Decision) { t.addDecision(d, machine.Now()) },
	})
	for _, operation := range operations {
		var start time.Duration
		sim.Hooks.SubscribeIDs(func(e hooks.Event) { start = time.Duration(e.At().Time) }, operation.start)
		sim.Hooks.SubscribeIDs(func(e hooks.Event) {
			t.span("operations", operation.name, start, time.Duration(e.At().Time), nil)
		}, operation.end)
	}
	return t
}

func micros(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

func (t *ChromeTrace) write(e traceEvent) {
	line, err := json.Marshal(e)
	t.err = cmp.Or(t.err, err)
	// The buffer keeps its first error for Flush.
	_, _ = t.out.WriteString(t.separator + string(line))
	t.separator = ",\n"
}

func (t *ChromeTrace) nameProcess(process int, name string) {
	t.write(traceEvent{Name: "process_name", Phase: metadata, Process: process, Args: map[string]any{"name": name}})
}

// track returns the number of a row, and names the row when it is first used.
func (t *ChromeTrace) track(process int, owner any, name string) int {
	key := trackKey{process, owner}
	number, known := t.tracks[key]
	if !known {
		number = len(t.tracks) + 1
		t.tracks[key] = number
		t.write(traceEvent{
			Name: "thread_name", Phase: metadata, Process: process, Track: number, Args: map[string]any{"name": name},
		})
	}
	return number
}

func (t *ChromeTrace) span(row, name string, start, end time.Duration, args map[string]any) {
	track := t.track(collectorProcess, row, row)
	t.write(traceEvent{name, complete, micros(start), new(micros(end - start)), collectorProcess, track, args})
}

func (t *ChromeTrace) addPause(p stats.Pause) {
	t.span("pauses", string(p.Kind), p.Start, p.End(), map[string]any{"cause": p.Cause, "reason": p.Reason})
	t.addHeapUsed(p.Start, p.Before.Used)
	t.addHeapUsed(p.End(), p.After.Used)
}

func (t *ChromeTrace) addHeapUsed(now time.Duration, used uint64) {
	t.write(traceEvent{
		Name: "heap", Phase: counter, Time: micros(now), Process: collectorProcess, Args: map[string]any{"used": used},
	})
}

func (t *ChromeTrace) addPhase(p stats.Phase) {
	t.span(string(p.Kind), string(p.Kind), p.Start, p.End, nil)
}

func (t *ChromeTrace) addDecision(d vm.Decision, now time.Duration) {
	track := t.track(collectorProcess, "decisions", "decisions")
	t.write(traceEvent{
		Name: d.Topic + ": " + d.Outcome, Phase: instant, Time: micros(now), Process: collectorProcess, Track: track,
		Args: map[string]any{"why": d.String()},
	})
}

func (t *ChromeTrace) addSlice(thread *vm.Thread, start, end time.Duration) {
	if thread != t.thread || start != t.end {
		t.flushSlice()
		t.thread = thread
		t.start = start
	}
	t.end = end
}

func (t *ChromeTrace) flushSlice() {
	if t.thread != nil {
		track := t.track(threadProcess, t.thread, t.thread.Name())
		t.write(traceEvent{"running", complete, micros(t.start), new(micros(t.end - t.start)), threadProcess, track, nil})
	}
}

// Close ends the trace. It does not close the writer.
func (t *ChromeTrace) Close(result heapsim.Result) error {
	t.flushSlice()
	t.stats.EndPhases(time.Duration(result.ElapsedNs))
	_, _ = t.out.WriteString("\n]}\n")
	flushErr := t.out.Flush()
	return cmp.Or(t.err, flushErr)
}
