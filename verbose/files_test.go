package verbose_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

var tokens = verbose.Tokens{Start: startDate, PID: 42, User: "ada"}

func TestLogNames(t *testing.T) {
	for spec, want := range map[string][]string{
		"":                    {"verbosegc.20240305.235959.42.txt"},
		"%y-%b-%p-%uid-%tick": {"24-Mar-42-ada-1709683199000"},
		"a%s#b%#%seq%":        {"a%s#b%#0000%"},
		"100%%pid":            {"100%pid"},
		"a%s#b,3,2":           {"a%s001b", "a%s002b", "a%s003b"},
		"gc.log,2,1":          {"gc.log.001", "gc.log.002"},
		"%#-%seq,1,1":         {"001-001"},
		"%%#,1,1":             {"%001"},
		"%%seq,1,1":           {"%seq.001"},
		"stdout,2,2":          nil,
	} {
		target, err := verbose.ParseTarget(spec, tokens)
		assert.NoError(t, err)
		assert.Equal(t, want, target.Paths(), spec)
		assert.Equal(t, want == nil, target.Stream != "", spec)
	}
	for _, spec := range []string{"a,3", "a,", "a,0,1", "a,1,-1", "a,1,2,3", "a,x,1", "a,100001,1", "trace"} {
		_, err := verbose.ParseTarget(spec, tokens)
		assert.Error(t, err, spec)
	}
}

// rotate logs some pauses to three files of two, in dir.
func rotate(t *testing.T, dir string, format verbose.Format, pauses int) error {
	t.Chdir(dir)
	target, err := verbose.ParseTarget("logs/gc#,3,2", tokens)
	require.NoError(t, err)
	h := hooks.New()
	log, err := verbose.AttachFiles(h, target, verbose.Options{Format: format})
	if err != nil {
		return err
	}
	h.Dispatch(initialized("gencon"))
	for range pauses {
		for _, e := range scavengePause() {
			h.Dispatch(e)
		}
	}
	return log.Close()
}

func readLogs(t *testing.T, dir string) (logs []string) {
	paths, err := filepath.Glob(filepath.Join(dir, "logs", "*"))
	require.NoError(t, err)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		logs = append(logs, string(text))
	}
	return logs
}

func valuesByFile(t *testing.T, dir, key string) (values [][]string) {
	for _, log := range readLogs(t, dir) {
		values = append(values, attributesOf(t, log)[key])
	}
	return values
}

func TestTheCurrentFormatRotatesAtOnceAndWrapsRound(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, rotate(t, dir, verbose.XML, 6))
	assert.Equal(t, [][]string{{"82"}, {"28"}, {"55"}}, valuesByFile(t, dir, "initialized/id"))
	assert.Equal(t, [][]string{nil, {"41", "54"}, {"68", "81"}}, valuesByFile(t, dir, "exclusive-end/id"))
}

func TestTheOldFormatCountsInitializedAndRotatesLate(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, rotate(t, dir, verbose.Old, 3))
	assert.Equal(t, [][]string{{"1"}, {"2", "3"}}, valuesByFile(t, dir, "af/id"))
	assert.Equal(t, [][]string{{""}, nil}, valuesByFile(t, dir, "initialized"))
}

func TestEachTextFileHasAHeader(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, rotate(t, dir, verbose.Text, 3))
	logs := readLogs(t, dir)
	require.Len(t, logs, 2)
	assert.Regexp(t, `^ +# .*\n +3 .*\n$`, logs[1])
}

func TestANewRunTakesAMissingFileOrElseTheOldest(t *testing.T) {
	dir := t.TempDir()
	for range 3 {
		require.NoError(t, rotate(t, dir, verbose.XML, 0))
	}
	require.NoError(t, os.Chtimes(filepath.Join(dir, "logs", "gc002"), time.Time{}, startDate))
	require.NoError(t, rotate(t, dir, verbose.XML, 1))
	assert.Equal(t, [][]string{nil, {"14"}, nil}, valuesByFile(t, dir, "exclusive-end/id"))
}

func TestAFileThatCannotBeOpenedIsAnError(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "logs", "gc002"), 0o777))
	assert.ErrorContains(t, rotate(t, dir, verbose.XML, 5), "gc002")
}

var errFull = errors.New("disk full")

// failsOnce refuses its third write only.
type failsOnce struct {
	writes int
	kept   strings.Builder
}

func (w *failsOnce) Write(text []byte) (int, error) {
	w.writes++
	if w.writes == 3 {
		return 0, errFull
	}
	return w.kept.Write(text)
}

func TestAWriteErrorSticks(t *testing.T) {
	h := hooks.New()
	var w failsOnce
	log := verbose.Attach(h, &w, asXML)
	h.Dispatch(initialized("gencon"))
	assert.NoError(t, log.Err())
	for _, e := range append(scavengePause(), scavengePause()...) {
		h.Dispatch(e)
	}
	assert.ErrorIs(t, log.Err(), errFull)
	assert.ErrorIs(t, log.Close(), errFull)
	assert.ErrorIs(t, log.Close(), errFull)
	assert.Equal(t, 3, w.writes, "nothing follows the gap")
	assert.False(t, h.ExclusiveAccessAcquire.Hooked())
}

func TestParseFormat(t *testing.T) {
	format, err := verbose.ParseFormat("XML")
	assert.NoError(t, err)
	assert.Equal(t, verbose.XML, format)
	_, err = verbose.ParseFormat("json")
	assert.EqualError(t, err, `unknown log format "json": use text, xml or old`)
}
