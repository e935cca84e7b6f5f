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

// traceEvent is a record of Chrome's trace event format. Its times are microseconds.
type traceEvent struct {
	Name     string         `json:"name"`
	Phase    string         `json:"ph"`
	Time     float64        `json:"ts"`
	Duration float64        `json:"dur,omitempty"`
	Process  int            `json:"pid"`
	Track    int            `json:"tid"`
	Args     map[string]any `json:"args,omitempty"`
}

type track struct {
	process int
	key     any
}

// ChromeTrace writes a run's timeline as it goes, in the JSON that Perfetto opens. Nothing is thinned.
type ChromeTrace struct {
	out       *bufio.Writer
	err       error
	separator string
	tracks    map[track]int
	endPhases func(time.Duration)
	// The latest slice waits here, to be joined with the next if the same thread goes straight on.
	thread     *vm.Thread
	start, end time.Duration
}

// AttachChromeTrace begins a trace of a simulation that has not run yet.
func AttachChromeTrace(sim *heapsim.Simulation, w io.Writer) *ChromeTrace {
	t := &ChromeTrace{out: bufio.NewWriter(w), separator: `{"displayTimeUnit":"ms","traceEvents":[` + "\n", tracks: map[track]int{}}
	stats.New(sim.Hooks, stats.Options{Bounded: true, OnPause: t.addPause})
	t.endPhases = watchPhases(sim.Hooks, func(name string, start, end time.Duration) { t.span(name, name, start, end, nil) })
	var machine *vm.VM
	sim.Observe(vm.Observer{
		Start: func(v *vm.VM) {
			machine = v
			t.write(traceEvent{Name: "process_name", Phase: "M", Process: collectorProcess, Args: map[string]any{"name": sim.Collector}})
			t.write(traceEvent{Name: "process_name", Phase: "M", Process: threadProcess, Args: map[string]any{"name": sim.Workload}})
		},
		Slice: t.addSlice,
		Decision: func(d vm.Decision) {
			t.write(traceEvent{
				Name: d.Topic + ": " + d.Outcome, Phase: "i", Time: micros(machine.Now()), Process: collectorProcess,
				Track: t.track(collectorProcess, "decisions", "decisions"), Args: map[string]any{"why": d.String()},
			})
		},
	})
	for _, operation := range []struct {
		name       string
		start, end hooks.ID
	}{
		{"mark", hooks.IDMarkStart, hooks.IDMarkEnd}, {"sweep", hooks.IDSweepStart, hooks.IDSweepEnd},
		{"compact", hooks.IDCompactStart, hooks.IDCompactEnd}, {"scavenge", hooks.IDScavengeStart, hooks.IDScavengeEnd},
		{"copy forward", hooks.IDCopyForwardStart, hooks.IDCopyForwardEnd}, {"unload classes", hooks.IDClassUnloadingStart, hooks.IDClassUnloadingEnd},
	} {
		var start time.Duration
		sim.Hooks.SubscribeIDs(func(e hooks.Event) { start = time.Duration(e.At().Time) }, operation.start)
		sim.Hooks.SubscribeIDs(func(e hooks.Event) { t.span("operations", operation.name, start, time.Duration(e.At().Time), nil) }, operation.end)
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

// track is the number of a row, which is named when it is first used.
func (t *ChromeTrace) track(process int, key any, name string) int {
	number, known := t.tracks[track{process, key}]
	if !known {
		number = len(t.tracks) + 1
		t.tracks[track{process, key}] = number
		t.write(traceEvent{Name: "thread_name", Phase: "M", Process: process, Track: number, Args: map[string]any{"name": name}})
	}
	return number
}

func (t *ChromeTrace) span(row, name string, start, end time.Duration, args map[string]any) {
	t.write(traceEvent{name, "X", micros(start), micros(end - start), collectorProcess, t.track(collectorProcess, row, row), args})
}

func (t *ChromeTrace) addPause(p stats.Pause) {
	t.span("pauses", string(p.Kind), p.Start, p.End(), map[string]any{"cause": p.Cause, "reason": p.Reason})
	t.write(traceEvent{Name: "heap", Phase: "C", Time: micros(p.Start), Process: collectorProcess, Args: map[string]any{"used": p.Before.Used}})
	t.write(traceEvent{Name: "heap", Phase: "C", Time: micros(p.End()), Process: collectorProcess, Args: map[string]any{"used": p.After.Used}})
}

func (t *ChromeTrace) addSlice(thread *vm.Thread, start, end time.Duration) {
	if thread != t.thread || start != t.end {
		t.flushSlice()
		t.thread, t.start = thread, start
	}
	t.end = end
}

func (t *ChromeTrace) flushSlice() {
	if t.thread != nil {
		t.write(traceEvent{"running", "X", micros(t.start), micros(t.end - t.start), threadProcess, t.track(threadProcess, t.thread, t.thread.Name()), nil})
	}
}

// Close ends the trace. It does not close the writer.
func (t *ChromeTrace) Close(result heapsim.Result) error {
	t.flushSlice()
	t.endPhases(time.Duration(result.ElapsedNs))
	_, _ = t.out.WriteString("\n]}\n")
	return cmp.Or(t.err, t.out.Flush())
}
