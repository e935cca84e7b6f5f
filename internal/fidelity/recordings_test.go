package fidelity

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/figures"
	"github.com/heapsim/heapsim/internal/reference"
	"github.com/heapsim/heapsim/internal/tracegen"
	"github.com/heapsim/heapsim/verbose"
	"github.com/heapsim/heapsim/vm"
)

var differences = flag.Int("differences", 5, "how many differences of each kind a failure lists")

// recording describes one run of the real collector.
type recording struct {
	Name    string
	Trace   []string `json:"gentrace_args"`
	Options []string
	// Repeatable is false if a clock or a second thread made the real runs differ from each other.
	Repeatable bool
	Extra      struct {
		SystemGCBefore []uint64 `json:"system_gc_before_lines"`
		Chatty         bool     `json:"chatty_hooks"`
		SlowMutator    bool     `json:"slow_mutator"`
		Allocated      uint64   `json:"bytes_allocated"`
	}
	Summary struct {
		OOM       bool
		LiveBytes uint64 `json:"final_live_bytes"`
	}
}

// loadRecordings skips the test where the reference material is absent.
func loadRecordings(t *testing.T) (recordings []recording) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(read(t, "scenarios.json")), &recordings))
	require.NotEmpty(t, recordings)
	return recordings
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(reference.Path(t, "reference/omr/"+name))
	require.NoError(t, err)
	return string(text)
}

// config replays the recording's trace with its options.
func (r recording) config(t *testing.T) heapsim.Config {
	t.Helper()
	trace, err := tracegen.File(t.Context(), reference.Path(t, "."), r.Trace...)
	if errors.Is(err, tracegen.ErrUnavailable) {
		reference.Missing(t, fmt.Sprintf("the generator or Python (%v)", err))
	}
	require.NoError(t, err)
	options := slices.Concat(bareCollector, r.Options)
	return heapsim.Config{Trace: trace, Options: options, SystemGCBefore: r.Extra.SystemGCBefore}
}

// bareCollector is where the recorded collector differs from a Java VM's defaults.
var bareCollector = []string{"-Xnocompressedrefs", "-Xgc:disableEstimateFragmentation"}

// costsAtRecordedSpeed has the program take as long between pauses as the recorded one did. What a
// second thread or a clock does in a run depends on that.
func (r recording) costsAtRecordedSpeed(t *testing.T) *vm.Costs {
	t.Helper()
	_, runningMs := loggedTimes(t, read(t, r.Name+".xml"))
	costs := vm.OMRCosts()
	costs.AllocateObject = 0
	costs.AllocateByte = vm.Cost(runningMs * 1000 * float64(vm.Microsecond) / float64(r.Extra.Allocated))
	return &costs
}

// replay returns the simulator's events and its XML log.
func (r recording) replay(t *testing.T) (events []event, log string) {
	t.Helper()
	var xml bytes.Buffer
	var writer *verbose.Log
	config := r.config(t)
	if r.Extra.SlowMutator {
		config.GCSpeed = 1000
	}
	if !r.Repeatable {
		config.Costs = r.costsAtRecordedSpeed(t)
	}
	config.Subscribe = func(h *hooks.Hooks) {
		writer = verbose.Attach(h, &xml, verbose.Options{Format: verbose.XML})
		h.SubscribeAll(func(e hooks.Event) {
			name := e.ID().Info().Short
			if !unrecorded.MatchString(name) && (r.Extra.Chatty || !chatty.MatchString(name)) {
				events = append(events, simulated(t, e))
			}
		})
	}
	result, err := heapsim.Run(t.Context(), config)
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	assert.Equal(t, r.Summary.OOM, result.Outcome == heapsim.OutOfMemory)
	if !r.Summary.OOM {
		assert.Equal(t, r.Summary.LiveBytes, result.LiveBytes)
	}
	return events, xml.String()
}

func TestRecordings(t *testing.T) {
	recordings := loadRecordings(t)
	table := figures.NewTable(2,
		"Recording", "Repeats", "Events in order", "At the same byte", "Payload fields", "Log lines")
	repeatable := 0
	for _, r := range recordings {
		t.Run(r.Name, func(t *testing.T) {
			events, log := r.replay(t)
			recorded := parseEvents(t, read(t, r.Name+".hooks"))
			order, place, fields := compareEvents(recorded, events)
			lines := compare(logLines(read(t, r.Name+".xml")), logLines(log))
			repeats := map[bool]string{true: "yes", false: "no"}[r.Repeatable]
			table.Add("`"+r.Name+"`", repeats, order, place, fields, lines)
			if !r.Repeatable {
				assert.True(t, closeEnough(order, len(recorded)), "%v\n%s", order, order.explain(*differences))
				return
			}
			repeatable++
			for kind, a := range map[string]agreement{"order": order, "bytes": place, "fields": fields, "log": lines} {
				if a.same != a.of {
					t.Errorf("%s: %v\n%s", kind, a, a.explain(*differences))
				}
			}
		})
	}
	if table.Rows() < len(recordings) {
		t.Skip("the page is not checked, as some recordings were not replayed")
	}
	figures.Block("docs/fidelity.md", "recordings").Check(t, table.String())
	figures.Phrase("README.md", "all … repeatable recordings").Check(t, fmt.Sprint(repeatable))
}

// closeEnough judges the order of events where the real runs differed from each other. Nearly all the
// recorded events must be found, and they must make up most of ours.
func closeEnough(order agreement, recorded int) bool {
	const leastFound, leastShare = 0.9, 0.8
	return float64(order.same) >= leastFound*float64(recorded) && order.share() >= leastShare
}

func TestARecordingThatDoesNotRepeatStillRefusesExtraOrMissingEvents(t *testing.T) {
	judged := 0
	for _, r := range loadRecordings(t) {
		if r.Repeatable {
			continue
		}
		judged++
		recorded := parseEvents(t, read(t, r.Name+".hooks"))
		accepts := func(events []event) bool {
			order, _, _ := compareEvents(recorded, events)
			return closeEnough(order, len(recorded))
		}
		third, eighth := len(recorded)/3, len(recorded)/8
		assert.True(t, accepts(recorded), r.Name)
		assert.False(t, accepts(slices.Concat(recorded, recorded[:third])), "%s, with a third more", r.Name)
		assert.False(t, accepts(recorded[eighth:]), "%s, with an eighth fewer", r.Name)
	}
	assert.NotZero(t, judged)
}
