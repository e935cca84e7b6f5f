package corpus_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/corpus"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/hooktest"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/verbose"
)

type folder string

func (f folder) text(t *testing.T, paths ...string) string {
	t.Helper()
	var all []byte
	for _, path := range paths {
		text, err := os.ReadFile(filepath.Join(string(f), path))
		require.NoError(t, err)
		all = append(all, text...)
	}
	return string(all)
}

func (f folder) decode(t *testing.T, path string, into any) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(f.text(t, path)), into))
}

func TestTheWholeCorpus(t *testing.T) {
	dir := folder(t.TempDir())
	_, err := corpus.Write(t.Context(), string(dir), corpus.Options{Scenarios: heapsim.Scenarios()})
	require.NoError(t, err)
	var manifest corpus.Manifest
	dir.decode(t, corpus.ManifestName, &manifest)
	require.True(t, manifest.Complete)
	require.Len(t, manifest.Cases, len(heapsim.Scenarios()))

	heaps := map[uint64]bool{}
	var idle, unfinished bool
	for _, c := range manifest.Cases {
		var answers corpus.Answers
		dir.decode(t, c.Expected, &answers)
		t.Run(c.Name, func(t *testing.T) {
			checkReplay(t, dir, c, answers)
			checkCounts(t, dir, c, answers)
			checkReading(t, dir, c, answers)
		})
		heaps[answers.MaxHeapBytes] = true
		idle = idle || answers.Pauses == 0
		unfinished = unfinished || c.Log.Stanzas["cycle-start"] > c.Log.Stanzas["cycle-end"]
	}
	assert.True(t, heaps[6<<30] && heaps[256<<30], "the large heaps")
	assert.True(t, idle, "a run with no collection")
	assert.True(t, unfinished, "a run that stops in mid-cycle")

	require.NotEmpty(t, manifest.Damaged)
	for _, d := range manifest.Damaged {
		t.Run(d.Name+"."+d.Format, func(t *testing.T) {
			checkDamaged(t, dir, d)
			checkReadingDamaged(t, dir, d)
		})
	}
}

func checkReplay(t *testing.T, dir folder, c corpus.Case, answers corpus.Answers) {
	events := hooktest.Load(t, filepath.Join(string(dir), c.Recording.Path))
	for format, log := range map[verbose.Format]corpus.Log{verbose.XML: c.Log, verbose.Old: c.OldLog} {
		live := dir.text(t, log.Path)
		assert.Equal(t, live, hooktest.Log(t, events, format), "the replayed %s log", format)
		assert.True(t, utf8.ValidString(live), "the %s log cuts a character", format)
	}
	var replayed *stats.Stats
	hooktest.Replay(events, func(h *hooks.Hooks) { replayed = stats.New(h, stats.Options{}) })
	assert.Equal(t, answers.PauseList, append([]stats.Pause{}, replayed.Pauses...))
}

func count(pattern, text string) uint64 {
	return uint64(len(regexp.MustCompile(pattern).FindAllStringIndex(text, -1)))
}

func total(pattern, text string) (sum uint64) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		var n uint64
		_, _ = fmt.Sscan(match[1], &n) // the pattern takes only digits
		sum += n
	}
	return sum
}

// checkCounts reads the logs as a user's script would.
func checkCounts(t *testing.T, dir folder, c corpus.Case, a corpus.Answers) {
	log, old := dir.text(t, c.Log.Path), dir.text(t, c.OldLog.Path)
	assert.Len(t, a.PauseList, int(a.Pauses))
	assert.Equal(t, a.Scavenges, count(`<cycle-start id="\d+" type="scavenge"`, log), "scavenges")
	assert.Equal(t, a.Partials, count(`<cycle-start id="\d+" type="partial gc"`, log), "partials")
	globals := count(`<cycle-end id="\d+" type="global`, log) - count(`<concurrent-aborted `, log)
	assert.Equal(t, a.Globals, globals, "globals")
	assert.Equal(t, a.Collections, count(`<gc-end `, log), "collections")
	assert.Equal(t, a.Percolates, count(`<percolate-collect `, log), "percolates")
	assert.Equal(t, a.Percolates, count(`<percolating_collect `, old), "percolates in the old format")
	assert.Equal(t, a.Compactions, count(`<compact-info movecount`, log), "compactions")
	assert.Equal(t, a.TenuredBytes, total(`<memory-copied type="tenure" objects="\d+" bytes="(\d+)"`, log), "tenured")
	assert.Equal(t, a.CopiedBytes,
		total(`<memory-copied type="(?:nursery|eden|other)" objects="\d+" bytes="(\d+)"`, log), "copied")

	caused := func(causes ...stats.Cause) (n uint64) {
		for _, p := range a.PauseList {
			if slices.Contains(causes, p.Cause) && p.Kind != stats.KindOther {
				n++
			}
		}
		return n
	}
	if c.Collector == "metronome" {
		quanta := caused(stats.CauseSchedule, stats.CauseAllocationFailure, stats.CauseSystemGC, stats.CauseShutdown)
		assert.Equal(t, quanta, total(`quantumCount="(\d+)"`, log)+count(`type="syncgc"`, log), "quanta")
		assert.Equal(t, count(`type="syncgc"`, log), count(`type="synchgc"`, old), "synchronous collections")
		return
	}
	assert.Equal(t, a.Pauses, count(`<exclusive-end `, log), "pauses")
	assert.Equal(t, caused(stats.CauseSystemGC), count(`<sys `, old), "system GCs in the old format")
	assert.Equal(t, count(`<af-start `, log), count(`<af `, old), "allocation failures")
	if !strings.Contains(log, "clock error") {
		assert.Equal(t, lengthsOf(a.PauseList), lengthsIn(log))
	}
}

func lengthsOf(pauses []stats.Pause) (millis []string) {
	for _, p := range pauses {
		millis = append(millis, fmt.Sprintf("%d.%03d", p.Length/time.Millisecond, p.Length/time.Microsecond%1000))
	}
	return millis
}

func lengthsIn(log string) (millis []string) {
	pauseEnd := regexp.MustCompile(`<exclusive-end [^>]*durationms="([\d.]+)" />`)
	for _, match := range pauseEnd.FindAllStringSubmatch(log, -1) {
		millis = append(millis, match[1])
	}
	return millis
}

func checkDamaged(t *testing.T, dir folder, d corpus.Damaged) {
	var left corpus.Survivors
	dir.decode(t, d.Expected, &left)
	text := dir.text(t, d.Files...)
	require.NotEmpty(t, left.PauseList)
	assert.Equal(t, uint64(len(left.PauseList)),
		count(`<exclusive-end [^>]*>|</af>|</sys>|(?s:<con event="collection".*?\n</con>)`, text))
	assert.Equal(t, d.Name == "clock-step", left.ClockWarnings > 0)
	if d.Format == "xml" && left.ClockWarnings == 0 {
		assert.Equal(t, lengthsOf(left.PauseList), lengthsIn(text))
	}
	if len(d.Files) > 1 {
		assert.False(t, slices.IsSorted(d.Files), "the log did not wrap round")
	}
}

func TestWriteReplacesOnlyACorpus(t *testing.T) {
	dir := folder(t.TempDir())
	options := corpus.Options{Scenarios: heapsim.Scenarios()[:1]}
	theirs := options.Scenarios[0].Name + ".xml"
	require.NoError(t, os.WriteFile(filepath.Join(string(dir), theirs), []byte("precious"), 0o600))
	_, err := corpus.Write(t.Context(), string(dir), options)
	var usage *heapsim.UsageError
	require.ErrorAs(t, err, &usage)
	assert.Equal(t, "precious", dir.text(t, theirs))

	require.NoError(t, os.Rename(filepath.Join(string(dir), theirs), filepath.Join(string(dir), "notes")))
	for range 2 {
		_, err = corpus.Write(t.Context(), string(dir), options)
		require.NoError(t, err)
	}
	assert.Equal(t, "precious", dir.text(t, "notes"))
}
