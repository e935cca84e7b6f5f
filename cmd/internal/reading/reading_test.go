package reading_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/reading"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/verbose"
)

func logOf(t testing.TB, scenario string, format verbose.Format) string {
	var text strings.Builder
	var log *verbose.Log
	_, err := heapsim.Run(t.Context(), heapsim.Config{Scenario: scenario, Subscribe: func(h *hooks.Hooks) {
		log = verbose.Attach(h, &text, verbose.Options{Format: format})
	}})
	require.NoError(t, err)
	require.NoError(t, log.Close())
	return text.String()
}

// eachRun calls read for each run. Nothing is read of a text that is no log.
func eachRun(t testing.TB, text string, read func(*verbose.Run, *hooks.Hooks) (*reading.Result, error)) (results reading.Results) {
	reader, err := verbose.NewReader(verbose.Input{Name: "gc.log", Reader: strings.NewReader(text)})
	for err == nil {
		var run *verbose.Run
		if run, err = reader.Next(); err != nil {
			break
		}
		var result *reading.Result
		if result, err = read(run, hooks.New()); err == nil {
			results = append(results, result)
		}
	}
	if err != io.EOF { //nolint:errorlint // Next returns it as it is
		require.ErrorAs(t, err, new(*verbose.Error))
	}
	return results
}

// replayRecorded reads a run, with its report, into a recording.
func replayRecorded(t *testing.T, w io.Writer, run *verbose.Run, h *hooks.Hooks, onHeartbeat ...func(verbose.Heartbeat)) (*reading.Result, error) {
	end := reading.Record(w, run, h)
	result, err := reading.Replay(run, h, true, onHeartbeat...)
	require.NoError(t, end(result))
	return result, err
}

func TestARecordingKeepsWhatTheLogToldAndWhatItDidNot(t *testing.T) {
	for _, scenario := range []string{"concurrent-halted", "arraylets", "clock-steps-back", "odd-thread-names"} {
		var recording bytes.Buffer
		var direct []hooks.Event
		eachRun(t, logOf(t, scenario, verbose.XML), func(run *verbose.Run, h *hooks.Hooks) (*reading.Result, error) {
			h.SubscribeAll(func(e hooks.Event) { direct = append(direct, e) })
			return replayRecorded(t, &recording, run, h)
		})
		assert.Contains(t, recording.String(), `"eventid":null`)

		recorded, err := record.NewReader(&recording)
		require.NoError(t, err)
		assert.True(t, recorded.Header.Reconstructed)
		for _, want := range direct {
			got, err := recorded.Next()
			require.NoError(t, err)
			require.Equal(t, want.String(), got.String())
			require.Equal(t, encode(want), encode(got), "the same fields are null")
		}
	}
}

func encode(e hooks.Event) string {
	var text strings.Builder
	w := record.NewWriter(&text, record.Header{}, e.ID())
	w.Write(e)
	_ = w.Close(record.Trailer{})
	return text.String()
}

// tableOf returns the CSV of a log that has one run.
func tableOf(t *testing.T, log string) ([][]string, *reading.Result) {
	var text strings.Builder
	table := reading.NewTable(&text)
	results := eachRun(t, log, func(run *verbose.Run, h *hooks.Hooks) (*reading.Result, error) {
		table.Watch(1, h)
		return reading.Replay(run, h, false)
	})
	require.NoError(t, table.Close())
	rows, err := csv.NewReader(strings.NewReader(text.String())).ReadAll()
	require.NoError(t, err)
	return rows, results[0]
}

func TestTextFromALogStaysTextInCSV(t *testing.T) {
	log := strings.ReplaceAll(logOf(t, "scavenge", verbose.XML), `lastname="main"`, `lastname="=cmd|&quot;x&quot;,&#xA;y"`)
	rows, result := tableOf(t, log)
	require.Len(t, rows, 1+int(result.Summary.Pauses))
	assert.Equal(t, "lastThread", rows[0][len(rows[0])-1])
	assert.Equal(t, `'=cmd|"x",\ny`, rows[1][len(rows[1])-1])
	assert.Equal(t, []string{"1", "1", "2025-01-01T00:00:00.000"}, rows[1][:3])
}

func TestTheOldFormatOfBalancedTellsTheSafepointToo(t *testing.T) {
	firstRow := func(format verbose.Format) []string {
		rows, _ := tableOf(t, logOf(t, "partial-gc", format))
		return rows[1][len(rows[1])-2:]
	}
	want := firstRow(verbose.XML)
	assert.NotContains(t, want, "")
	assert.Equal(t, want, firstRow(verbose.Old))
}

// FuzzRead gives the reader's events to everything that sim read can attach.
func FuzzRead(f *testing.F) {
	const seedBytes = 12 << 10
	for _, scenario := range []string{
		"scavenger-back-out", "concurrent-scavenge", "concurrent-overflow-halted", "concurrent-sweep", "cycle-continue",
		"copy-forward-abort", "metronome-out-of-memory", "class-unloading", "nogc-growth", "clock-steps-back",
	} {
		for _, format := range []verbose.Format{verbose.XML, verbose.Old} {
			log := logOf(f, scenario, format)
			f.Add(log[:min(len(log), seedBytes)])
			f.Add(log[max(0, len(log)-seedBytes):])
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		results := eachRun(t, text, func(run *verbose.Run, h *hooks.Hooks) (*reading.Result, error) {
			var last int64
			h.SubscribeAll(func(e hooks.Event) {
				require.GreaterOrEqual(t, e.At().Time, last, "time never falls")
				last = e.At().Time
			})
			for format := range verbose.Old + 1 {
				verbose.Attach(h, io.Discard, verbose.Options{Format: format})
			}
			table := reading.NewTable(io.Discard)
			table.Watch(1, h)
			return replayRecorded(t, io.Discard, run, h, table.Heartbeat)
		})
		for _, r := range results {
			_, err := json.Marshal(r.Report)
			require.NoError(t, err)
			require.GreaterOrEqual(t, r.Summary.PausedNs, r.Summary.MaxPauseNs)
		}
		if len(results) > 0 {
			_, err := json.Marshal(results)
			require.NoError(t, err)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	log := logOf(b, "server-gencon", verbose.XML)
	b.SetBytes(int64(len(log)))
	b.ReportAllocs()
	for b.Loop() {
		eachRun(b, log, func(run *verbose.Run, h *hooks.Hooks) (*reading.Result, error) { return reading.Replay(run, h, false) })
	}
}
