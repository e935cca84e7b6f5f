package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/verbose"
)

// recordingOf records the given hooks, or the default ones.
func recordingOf(t *testing.T, config heapsim.Config, ids ...hooks.ID) *bytes.Buffer {
	t.Helper()
	_, recording := runAndRecord(t, config, func(*heapsim.Simulation) {}, ids...)
	return recording
}

func runAndRecord(t *testing.T, config heapsim.Config, attach func(*heapsim.Simulation), ids ...hooks.ID) (heapsim.Result, *bytes.Buffer) {
	t.Helper()
	var out bytes.Buffer
	var w *record.Writer
	result := run(t, config, func(sim *heapsim.Simulation) {
		attach(sim)
		w = record.NewWriter(&out, sim.Header(""), ids...)
		w.Subscribe(sim.Hooks)
	})
	require.NoError(t, w.Close(result.Trailer()))
	return result, &out
}

func replayedReport(t *testing.T, recording *bytes.Buffer) *Data {
	t.Helper()
	r, err := record.NewReader(recording)
	require.NoError(t, err)
	h := hooks.New()
	summary := heapsim.Summarise(h)
	capture := New(h, verbose.Options{})
	require.NoError(t, r.Replay(h))
	described, err := Recorded(&r.Header, summary(), r.Trailer)
	require.NoError(t, err)
	return capture.Data(described)
}

func jsonOf(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

func TestAReportSaysWhyMemoryRanOutLiveOrReplayed(t *testing.T) {
	config := heapsim.Config{Scenario: "nogc-out-of-memory"}
	live := reportOf(t, config)
	assert.Contains(t, live.Shortage, "never frees anything")
	replayed := replayedReport(t, recordingOf(t, config))
	assert.Equal(t, live.Shortage, replayed.Shortage)
	assert.JSONEq(t, jsonOf(t, live.Summary.Summary), jsonOf(t, replayed.Summary))
}

func TestEveryOutputTellsOfTheSamePauses(t *testing.T) {
	for _, scenario := range heapsim.Scenarios() {
		t.Run(scenario.Name, func(t *testing.T) {
			config := heapsim.Config{Scenario: scenario.Name, KeepPauses: true}
			var text strings.Builder
			var capture *Capture
			result, recording := runAndRecord(t, config, func(sim *heapsim.Simulation) {
				verbose.Attach(sim.Hooks, &text, verbose.Options{Format: verbose.Text})
				capture = Attach(sim, Quick)
			})
			live := capture.Data(Simulated(config, result))
			lines := slices.Collect(strings.Lines(text.String()))
			require.Len(t, live.Pauses, int(result.Pauses))
			require.Len(t, lines, 1+int(result.Pauses))
			for i, p := range result.Stats.Pauses {
				assertLineTellsOf(t, lines[1+i], i+1, &p)
				assert.Equal(t, pause{
					i + 1, p.Start, p.Length, p.Kind, p.Cause, p.Reason, p.Before.Used, p.After.Used, p.After.Total,
					live.Pauses[i].Detail, live.Pauses[i].Troubles, false,
				}, live.Pauses[i])
				assert.Equal(t, p.Compacted, slices.Contains(live.Pauses[i].Troubles, compaction))
				assert.Equal(t, strings.Contains(lines[1+i], "backed out"), slices.Contains(live.Pauses[i].Troubles, backOut))
			}

			replayed := replayedReport(t, recording)
			assert.Equal(t, jsonOf(t, result.Summary), jsonOf(t, replayed.Summary))
			assert.Empty(t, replayed.Warnings)
			assert.Equal(t, live.Command, replayed.Command)
			assert.Equal(t, live.Phases, replayed.Phases)
			assert.Equal(t, live.Percentiles, replayed.Percentiles)
			assert.Equal(t, live.Workload.MaxPause, replayed.Workload.MaxPause)
			assert.Equal(t, live.Workload.Shutdown, replayed.Workload.Shutdown)
			assert.Equal(t, withoutDetails(live.Pauses), withoutDetails(replayed.Pauses))
		})
	}
}

func withoutDetails(pauses []pause) []pause {
	plain := slices.Clone(pauses)
	for i := range plain {
		plain[i].Detail = nil
	}
	return plain
}

// causesInTheLog gives the cause that each of the text log's words stands for.
var causesInTheLog = map[string]stats.Cause{
	"allocation failure": stats.CauseAllocationFailure, "allocation race": stats.CauseAllocationFailure,
	"out of memory": stats.CauseAllocationFailure, "System.gc()": stats.CauseSystemGC, "system GC": stats.CauseSystemGC,
	"vm idle": stats.CauseSystemGC, "checkpoint": stats.CauseSystemGC, "kickoff": stats.CauseConcurrentStart,
	"marking finished": stats.CauseConcurrentFinal, "taxation point": stats.CauseTaxation,
	"schedule": stats.CauseSchedule, "VM shut down": stats.CauseShutdown, "heap walk": stats.CauseOther,
}

// assertLineTellsOf reads a line of the text log back, and compares it to within its rounding.
func assertLineTellsOf(t *testing.T, line string, number int, p *stats.Pause) {
	t.Helper()
	const kindAt, causeAt, sizesAt = 17, 34, 52
	var gotNumber int
	var seconds, millis float64
	var before, after, total string
	_, err := fmt.Sscanf(line[:kindAt]+line[sizesAt:], "%d %fs %s -> %s %s %f ms",
		&gotNumber, &seconds, &before, &after, &total, &millis)
	require.NoError(t, err, line)
	assert.Equal(t, number, gotNumber, line)
	assert.EqualValues(t, p.Kind, strings.TrimSpace(line[kindAt:causeAt]), line)
	assert.Equal(t, p.Cause, causesInTheLog[strings.TrimSpace(line[causeAt:sizesAt])], line)
	assert.InDelta(t, p.Start.Seconds(), seconds, 0.0001, line)
	assert.InDelta(t, float64(p.Length)/float64(time.Millisecond), millis, 0.001, line)
	if before == "-" {
		assert.Equal(t, stats.KindOther, p.Kind, line)
		return
	}
	for i, bytes := range []uint64{p.Before.Used, p.After.Used, p.After.Total} {
		size := []string{before, after, total}[i]
		unit := 1 << (10 * strings.Index("BKMG", size[len(size)-1:]))
		value, err := strconv.ParseFloat(size[:len(size)-1], 64)
		require.NoError(t, err, line)
		assert.InDelta(t, float64(bytes)/float64(unit), value, 0.051, line)
	}
}

func figuresOf(t *testing.T, summary any) (figures map[string]any) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(jsonOf(t, summary)), &figures))
	return figures
}

// These scenarios between them fire every hook that the summary counts.
func TestWithoutAHookEachFigureIsRightOrUnknown(t *testing.T) {
	lost := map[string]bool{}
	for _, config := range []heapsim.Config{
		{Scenario: "scavenger-back-out"}, {Scenario: "concurrent-scavenge"}, {Scenario: "gencon-out-of-memory"},
		{Scenario: "partial-gc"}, {Scenario: "metronome-shutdown"}, {Scenario: "semispace-flip"},
	} {
		var events []hooks.Event
		var header record.Header
		result := run(t, config, func(sim *heapsim.Simulation) {
			header = sim.Header("")
			sim.Hooks.SubscribeIDs(func(e hooks.Event) { events = append(events, hooks.Clone(e)) }, record.DefaultHooks()...)
		})
		want := figuresOf(t, result.Summary)
		trailer := result.Trailer()
		trailer.End = true
		for _, dropped := range record.DefaultHooks() {
			described, err := Recorded(without(header, dropped), summariseWithout(events, dropped), trailer)
			require.NoError(t, err)
			for name, value := range figuresOf(t, described.Summary) {
				if value == nil {
					lost[name] = true
					assert.Contains(t, strings.Join(described.Warnings, ""), name)
				} else {
					assert.Equal(t, want[name], value, "%s of %s without %v", name, config.Scenario, dropped)
				}
			}
		}
	}
	const notFromEvents = 9 // the version, the header's three and the trailer's five
	assert.Len(t, lost, reflect.TypeFor[heapsim.Summary]().NumField()-notFromEvents)
}

func without(header record.Header, dropped hooks.ID) *record.Header {
	for _, id := range record.DefaultHooks() {
		if id != dropped {
			header.Hooks = append(header.Hooks, id.Info().Short)
		}
	}
	return &header
}

func summariseWithout(events []hooks.Event, dropped hooks.ID) heapsim.Summary {
	h := hooks.New()
	summary := heapsim.Summarise(h)
	for _, e := range events {
		if e.ID() != dropped {
			h.Dispatch(e)
		}
	}
	return summary()
}
