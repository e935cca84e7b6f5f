// Package hooktest helps to test listeners of hooks and parsers of GC logs.
//
//	run := hooktest.Record(t, heapsim.Config{Scenario: "scavenger-back-out", Subscribe: mine.Attach})
//	hooktest.Match(t, run.Events, "SCAVENGER_BACK_OUT(value=true) then PERCOLATE_COLLECT")
//	hooktest.Golden(t, "testdata/back-out.txt", mine.Report())
//
// A function that makes something stops the test if it cannot. One that asserts something marks
// the test as failed and returns false, as testify's assert package does.
package hooktest

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/lifecycle"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/verbose"
)

// Run is a finished simulation and its events.
type Run struct {
	// Result holds the right answers: the summary, and every pause in Result.Stats.Pauses.
	heapsim.Result
	Events []hooks.Event
}

// Record runs a simulation and checks the order of its events. It keeps all of them but the
// per-cache and per-object ones, and also those that the names or globs ask for, such as "all".
// A listener in config.Subscribe hears every hook as usual.
func Record(t testing.TB, config heapsim.Config, alsoHooks ...string) *Run {
	t.Helper()
	extra, err := hooks.Match(alsoHooks...)
	must(t, err)
	config.KeepPauses = true
	sim, err := heapsim.Prepare(config)
	must(t, err)

	run := &Run{}
	kept := slices.Concat(record.DefaultHooks(), extra)
	keep := func(e hooks.Event) { run.Events = append(run.Events, hooks.Clone(e)) }
	sim.Hooks.SubscribeAs(hooks.AgentFirst, keep, kept...)
	order := lifecycle.New(lifecycle.Options{Omitted: hooksBut(kept)})
	order.Subscribe(sim.Hooks)
	run.Result, err = sim.Run(t.Context())
	must(t, err)
	if err := order.Finish(); err != nil {
		t.Fatalf("hooktest: %s\n%v", config.CommandLine(), err)
	}
	return run
}

func hooksBut(ids []hooks.ID) (others []hooks.ID) {
	for id := range hooks.ID(hooks.Count) {
		if !slices.Contains(ids, id) {
			others = append(others, id)
		}
	}
	return others
}

// EachScenario calls test as a subtest for every named scenario, with the Config that runs it.
func EachScenario(t *testing.T, test func(*testing.T, heapsim.Config)) {
	t.Helper()
	for _, scenario := range heapsim.Scenarios() {
		t.Run(scenario.Name, func(t *testing.T) { test(t, heapsim.Config{Scenario: scenario.Name}) })
	}
}

// Load reads the events of a recording, such as one from "sim -events" or "sim corpus".
func Load(t testing.TB, path string) []hooks.Event {
	t.Helper()
	file, err := os.Open(path)
	must(t, err)
	var events []hooks.Event
	h := hooks.New()
	h.SubscribeAll(func(e hooks.Event) { events = append(events, e) })
	r, err := record.NewReader(file)
	if err == nil {
		err = r.Replay(h)
	}
	if err := errors.Join(err, file.Close()); err != nil {
		t.Fatalf("hooktest: %s: %v", path, err)
	}
	return events
}

// LoadLog reads the events that a verbose GC log shows, from the files of one run.
// See [verbose.Reader] for what a log can be, and [hooks.Knows] for what it leaves out.
func LoadLog(t testing.TB, paths ...string) []hooks.Event {
	t.Helper()
	var inputs []verbose.Input
	for _, path := range paths {
		text, err := os.ReadFile(path)
		must(t, err)
		inputs = append(inputs, verbose.Input{Name: path, Reader: bytes.NewReader(text)})
	}
	reader, err := verbose.NewReader(inputs...)
	must(t, err)
	run, err := reader.Next()
	must(t, err)
	var events []hooks.Event
	h := hooks.New()
	h.SubscribeAll(func(e hooks.Event) { events = append(events, e) })
	must(t, run.Replay(h))
	if _, err := reader.Next(); !errors.Is(err, io.EOF) {
		t.Fatalf("hooktest: %s must hold one run, and hold more", strings.Join(paths, ", "))
	}
	return events
}

// Replay delivers copies of the events to the listeners that subscribe attaches. No heap is involved.
func Replay(events []hooks.Event, subscribe func(*hooks.Hooks)) {
	h := hooks.New()
	subscribe(h)
	for _, e := range events {
		h.Dispatch(hooks.Clone(e))
	}
}

// Log returns the verbose log of the events, as the run that fired them would have written it.
func Log(t testing.TB, events []hooks.Event, format verbose.Format) string {
	t.Helper()
	var jvmOptions []string
	for _, e := range All[hooks.Initialized](events) {
		jvmOptions = e.VMArgs
	}
	asked, err := heapsim.ParseLogging(jvmOptions, time.Time{})
	must(t, err)
	asked.Options.Format = format
	var text strings.Builder
	var log *verbose.Log
	Replay(events, func(h *hooks.Hooks) { log = verbose.Attach(h, &text, asked.Options) })
	must(t, log.Close())
	return text.String()
}

// All returns the events of one type, as in All[hooks.ScavengeEnd](run.Events).
func All[E any, P event[E]](events []hooks.Event) []P {
	var all []P
	for _, e := range events {
		if one, ok := e.(P); ok {
			all = append(all, one)
		}
	}
	return all
}

// event is satisfied by a pointer to an event struct.
type event[E any] interface {
	*E
	hooks.Event
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("hooktest: %v", err)
	}
}
