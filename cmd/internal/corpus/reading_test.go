package corpus_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/cmd/internal/corpus"
	"github.com/heapsim/heapsim/cmd/internal/reading"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/verbose"
)

func readLogs(t *testing.T, dir folder, paths ...string) (results reading.Results, pauses []stats.Pause) {
	var inputs []verbose.Input
	for _, path := range paths {
		inputs = append(inputs, verbose.Input{Name: path, Reader: strings.NewReader(dir.text(t, path))})
	}
	reader, err := verbose.NewReader(inputs...)
	require.NoError(t, err)
	for run, err := reader.Next(); err == nil; run, err = reader.Next() {
		h := hooks.New()
		stats.New(h, stats.Options{OnPause: func(p stats.Pause) { pauses = append(pauses, p) }})
		result, err := reading.Replay(run, h, false)
		require.NoError(t, err)
		results = append(results, result)
	}
	return results, pauses
}

func asObject(t *testing.T, value any) (object map[string]any) {
	text, err := json.Marshal(value)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &object))
	return object
}

// checkReading holds sim read to the answers, as far as each format tells them.
func checkReading(t *testing.T, dir folder, c corpus.Case, a corpus.Answers) {
	counts := []string{
		"collector", "outcome", "maxHeapBytes", "scavenges", "partials", "globals", "compactions", "percolates",
		"copiedBytes", "tenuredBytes", "collections",
	}
	want := asObject(t, a)
	text := dir.text(t, c.Log.Path)
	concurrent := strings.Contains(text, `name="concurrentScavenger"`)
	stepped := strings.Contains(text, "clock error") || c.Log.Stanzas["non-monotonic-time"] > 0
	for _, log := range []corpus.Log{c.Log, c.OldLog} {
		results, pauses := readLogs(t, dir, log.Path)
		got := asObject(t, results)
		isOld := log.Path == c.OldLog.Path
		for _, name := range counts {
			if got[name] != nil || !mayBeUntold(name, a.Collector, isOld, concurrent) {
				assert.Equal(t, want[name], got[name], "%s of %s", name, log.Path)
			}
		}
		switch {
		case a.Collector == "metronome":
			checkQuanta(t, log.Path, results[0], a, stepped)
		case isOld:
			assert.Len(t, pauses, log.Pauses, log.Path)
		default:
			checkPauses(t, a.PauseList, pauses, stepped)
			assert.InDelta(t, a.CollectedNs, got["collectedNs"], float64(a.Collections)*float64(time.Microsecond))
		}
	}
}

func mayBeUntold(figure, collector string, isOld, concurrentScavenge bool) bool {
	switch {
	case collector == "metronome":
		return figure == "collections"
	case !isOld:
		return false
	case collector == "balanced":
		return slices.Contains([]string{"outcome", "partials", "globals", "copiedBytes"}, figure)
	case concurrentScavenge:
		return slices.Contains([]string{"outcome", "scavenges", "copiedBytes", "tenuredBytes"}, figure)
	}
	return figure == "outcome"
}

// checkQuanta allows for the quanta of a cycle that the run's end cut off, which no heartbeat has yet.
func checkQuanta(t *testing.T, path string, got *reading.Result, a corpus.Answers, stepped bool) {
	logged := a.PauseList[:min(got.Summary.Pauses, a.Pauses)]
	assert.Len(t, logged, int(got.Summary.Pauses), path)
	if len(logged) < len(a.PauseList) {
		assert.Equal(t, "out-of-memory", string(a.Outcome), "%s lacks quanta", path)
	}
	var total time.Duration
	for _, p := range logged {
		total += p.Length
	}
	if !stepped {
		assert.InDelta(t, total, got.Summary.PausedNs, float64(2*len(logged))*float64(time.Microsecond), path)
	}
}

func checkPauses(t *testing.T, want, got []stats.Pause, stepped bool) {
	require.Len(t, got, len(want))
	for i, p := range got {
		w := want[i]
		assert.Equal(t, []any{w.Kind, w.Cause, w.Reason, w.Cycles, w.Compacted}, []any{p.Kind, p.Cause, p.Reason, p.Cycles, p.Compacted}, i)
		if p.Kind != stats.KindConcurrentStart && p.Kind != stats.KindOther { // the log does not measure the heap in those
			assert.Equal(t, []stats.Heap{w.Before, w.After}, []stats.Heap{p.Before, p.After}, i)
		}
		if !stepped {
			assert.Equal(t, w.Length.Truncate(time.Microsecond), p.Length, i)
			assert.InDelta(t, w.Start-want[0].Start, p.Start-got[0].Start, float64(i+1)*float64(time.Microsecond), i)
		}
	}
}

func checkReadingDamaged(t *testing.T, dir folder, d corpus.Damaged) {
	var want corpus.Survivors
	dir.decode(t, d.Expected, &want)
	results, pauses := readLogs(t, dir, slices.Sorted(slices.Values(d.Files))...)
	assert.EqualValues(t, want.Pauses, asObject(t, results)["pauses"])
	runs := 1
	if d.Name == "two-runs" {
		runs = 2
	}
	assert.Len(t, results, runs)
	assert.Equal(t, d.Files, results[0].Files)

	require.Len(t, pauses, len(want.PauseList))
	for i, p := range pauses {
		w := want.PauseList[i]
		assert.Equal(t, []any{w.Kind, w.Cause, w.Before.Free, w.After.Free}, []any{p.Kind, p.Cause, p.Before.Free, p.After.Free}, i)
		if d.Format == "xml" && want.ClockWarnings == 0 {
			assert.Equal(t, w.Length.Truncate(time.Microsecond), p.Length, i)
		}
	}
	told := map[string]string{"cut-line": "missing", "cut-byte": "no whole tag", "foreign-lines": "no whole tag", "clock-step": "clock error"}
	if words := told[d.Name]; words != "" {
		assert.True(t, slices.ContainsFunc(results[0].Remarks, func(r verbose.Remark) bool { return strings.Contains(r.What, words) }),
			"%v", results[0].Remarks)
	}
}
