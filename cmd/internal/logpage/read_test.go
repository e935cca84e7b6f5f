package logpage_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/cmd/internal/logpage"
	"github.com/heapsim/heapsim/internal/reference"
)

func zipped(t *testing.T, plain []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write(plain)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return out.Bytes()
}

// readsAsTheCommand returns the page's answer, whose runs must be those of sim read -json.
func readsAsTheCommand(t *testing.T, paths ...string) answer {
	t.Helper()
	var want struct{ Runs []json.RawMessage }
	require.NoError(t, json.Unmarshal([]byte(sim(t, append([]string{"read", "-json"}, paths...)...)), &want))
	got := drop(t, "log-read", "", paths...)
	require.Empty(t, got.Refused)
	require.Len(t, got.Runs, len(want.Runs))
	for i := range want.Runs {
		assert.JSONEq(t, string(want.Runs[i]), string(got.Runs[i]))
	}
	var first struct{ Findings json.RawMessage }
	require.NoError(t, json.Unmarshal(want.Runs[0], &first))
	assert.JSONEq(t, string(first.Findings), string(got.Reports[0].Findings))
	return got
}

func TestRealLogsReadAsTheCommandReadsThem(t *testing.T) {
	for _, name := range []string{"cur-openj9-gencon-running.log", "old-2009-optavgpause-af.log", "doc-balanced-partial.txt"} {
		readsAsTheCommand(t, reference.Path(t, "reference/logs/"+name))
	}
}

func TestRotatedPackedAndSeveralRuns(t *testing.T) {
	bzipped, err := filepath.Abs("../../../verbose/testdata/system-gc.xml.bz2")
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	sim(t, "-workload", "lifetimes:mean=100k,size=1024,total=8m", "-Xmx8m", "-Xmn1m", "-Xverbosegclog:gc.%seq,9,4")
	write(t, "gc.002", zipped(t, read(t, "gc.002")))
	rotated, err := filepath.Glob("gc.*")
	require.NoError(t, err)
	require.Greater(t, len(rotated), 2)
	slices.Reverse(rotated)
	assert.Len(t, readsAsTheCommand(t, rotated...).Runs, 1)
	assert.Contains(t, string(readsAsTheCommand(t, bzipped).Reports[0].Findings), "explicit-gc")

	sim(t, "-scenario", "system-gc", "-log", "a.log")
	sim(t, "-scenario", "metronome-system-gc", "-log", "b.log")
	write(t, "both.log", slices.Concat(read(t, "a.log"), read(t, "b.log")))
	assert.Len(t, readsAsTheCommand(t, "both.log").Runs, 2)
	pair := drop(t, "log-read", "run=2&beside=1", "both.log").Reports
	require.Len(t, pair, 2)
	assert.Contains(t, string(pair[0].Summary), `"collector":"metronome"`)
	assert.NotContains(t, string(pair[1].Summary), "metronome")
	assert.Equal(t, "there is no run 3: the log holds only 2", drop(t, "log-read", "run=3", "both.log").Refused)
	assert.Equal(t, `"0" is not the number of a run`, drop(t, "log-read", "run=0", "both.log").Refused)
	assert.Contains(t, drop(t, "log-fit", "run=1", "both.log").Unfit, "too short to fit")
	assert.Contains(t, drop(t, "log-fit", "run=2", "both.log").Unfit, "a log of metronome")
}

func TestWhatIsNoLogGetsTheReadersMessage(t *testing.T) {
	t.Chdir(t.TempDir())
	for content, why := range map[string]string{
		"":                            "the file is empty",
		"\x00\x01 junk":               "not a verbose GC log of J9 or OpenJ9",
		"[0.011s][info][gc] Using G1": "it looks like a HotSpot log",
		"\x1f\x8b\x08":                "damaged gzip data",
	} {
		write(t, "gc.log", []byte(content))
		assert.Regexp(t, "^gc.log: .*"+why, drop(t, "log-read", "", "gc.log").Refused)
	}
	assert.Contains(t, ask(t, "log-read", "name=gc.log&size=9", nil).Refused, "did not arrive whole")
	assert.Contains(t, ask(t, "log-read", "name=gc.log&size=-1", nil).Refused, "no number of bytes")
	assert.Contains(t, ask(t, "log-read", "", nil).Refused, "there is no log")
}

func TestALogPastALimitIsSentToTheCommand(t *testing.T) {
	t.Chdir(t.TempDir())
	const pause = `<exclusive-start id="1" timestamp="2025-01-01T00:00:00.000"/><exclusive-end id="2" durationms="1"/>` + "\n"
	const head = "<verbosegc>\n"
	// Gzip files that are joined unpack as one.
	write(t, "spaces.gz", bytes.Repeat(zipped(t, bytes.Repeat([]byte(" "), 1<<20)), logpage.MostBytes>>20+1))
	write(t, "pauses.gz", slices.Concat(zipped(t, []byte(head)), bytes.Repeat(zipped(t, []byte(strings.Repeat(pause, 1000))), 201)))
	write(t, "runs.log", []byte(strings.Repeat(head+pause+"</verbosegc>\n", 1001)))
	for limit, got := range map[string]answer{
		"is larger than 200 MiB":       ask(t, "log-read", fmt.Sprint("name=my+log&size=", logpage.MostBytes+1), nil),
		"is in more than 200 files":    ask(t, "log-read", strings.Repeat("name=a&size=0&", 201), nil),
		"unpacks to more than 200 MiB": drop(t, "log-read", "", "spaces.gz"),
		"more than 200,000 pauses":     drop(t, "log-fit", "", "pauses.gz"),
		"more than 1,000 runs":         drop(t, "log-fit", "", "runs.log"),
	} {
		assert.Contains(t, got.Refused, limit)
		assert.Regexp(t, `in a terminal: sim read ('my log'|\S+) -log none -report gc.html$`, got.Refused)
	}
}

func TestTheExampleIsWhatItsCommandWrites(t *testing.T) {
	t.Chdir(t.TempDir())
	example := ask(t, "log-example", "", nil)
	sim(t, strings.Fields(example.Command)[1:]...)
	assert.Equal(t, string(read(t, example.Name)), example.Text)
	assert.Contains(t, string(drop(t, "log-read", "", example.Name).Reports[0].Findings), "explicit-gc")
}
