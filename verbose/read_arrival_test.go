package verbose_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

var bothFormats = []verbose.Format{verbose.XML, verbose.Old}

func zipped(t *testing.T, text string) string {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	_, err := zip.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, zip.Close())
	return packed.String()
}

func TestALogReadsTheSameHoweverItWasSaved(t *testing.T) {
	eachLine := regexp.MustCompile(`(?m)^`)
	for _, format := range bothFormats {
		log := everyScenario(t)["concurrent-mark-with-nursery"].logs[format]
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(log)
		require.NoError(t, err)
		want := readOne(t, log).stats.Pauses
		for name, saved := range map[string]string{
			"gzip":                   zipped(t, log),
			"two gzip members":       zipped(t, log[:999]) + zipped(t, log[999:]),
			"CRLF and a mark":        "\ufeff" + strings.ReplaceAll(log, "\n", "\r\n") + "\x1a",
			"CR":                     strings.ReplaceAll(log, "\n", "\r"),
			"UTF-16":                 utf16,
			"blank lines":            strings.ReplaceAll(log, "\n", "\n\n"),
			"no indent":              regexp.MustCompile(`(?m)^ +`).ReplaceAllString(log, ""),
			"one line":               strings.ReplaceAll(log, "\n", ""),
			"a prefix on each line":  eachLine.ReplaceAllString(log, "2026-01-02T03:04:05Z stderr F "),
			"a foreign line between": eachLine.ReplaceAllString(log, "\tat Cache.<init>(Cache.java:41) where a < b && c > d </p>\n"),
			"emptied in place":       strings.Repeat("\x00", 3<<20) + log,
			"an unescaped name":      strings.ReplaceAll(log, `name="main"`, "name=\"a \"b\" <c> & \x01\r\""),
			"no header":              log[offsetOf(t, log, "<initialized"):],
		} {
			assert.Equal(t, want, readOne(t, saved).stats.Pauses, "%s in the %s format", name, format)
		}
	}
}

func TestBzip2(t *testing.T) {
	packed, err := os.ReadFile(filepath.Join("testdata", "system-gc.xml.bz2"))
	require.NoError(t, err)
	assert.EqualValues(t, 8, readOne(t, string(packed)).stats.PauseCount)
}

func TestALogCutAnywhereGivesThePausesThatEnded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, format := range bothFormats {
		log := everyScenario(t)["scavenger-back-out"].logs[format]
		first := strings.Index(log, "</initialized>")
		for range 60 {
			cut := first + random.IntN(len(log)-first)
			want, _ := ownPauses(t, log[:cut])
			run := readOne(t, log[:cut])
			require.Equal(t, want, run.stats.PauseCount, "cut at %d", cut)
			require.NoError(t, run.order(), "cut at %d", cut)
			if before, _ := ownPauses(t, log[:strings.LastIndex(log[:cut], "\n\n")]); before == want && len(run.Remarks) == 0 {
				require.Regexp(t, `(\n\n|</initialized>\n?|</verbosegc>\n?)$`, log[:cut], "a cut inside a pause must be told of")
			}
		}
	}
}

func TestALogThatLacksItsHeadGivesThePausesThatEnded(t *testing.T) {
	log := everyScenario(t)["scavenge"].logs[verbose.XML]
	tail := log[strings.Index(log, `<gc-op `)+9:]
	run := readOne(t, tail)
	count, total := ownPauses(t, tail)
	assert.Equal(t, []any{count, total, "gencon", true}, []any{run.stats.PauseCount, run.stats.Paused, run.Policy, run.Joined})
	assert.Contains(t, strings.Join(run.remarks(), "\n"), "the start of this pause is missing")
}

func TestTimeBeginsAfterAGapThatFollowsTheHeader(t *testing.T) {
	log := everyScenario(t)["server-gencon"].logs[verbose.XML]
	lastPause := log[strings.LastIndex(log, "<exclusive-start"):]
	run := readOne(t, log[:offsetOf(t, log, "<exclusive-start")]+lastPause)
	assert.True(t, run.Joined)
	assert.Zero(t, run.stats.Pauses[0].Start)
	assert.Contains(t, strings.Join(run.remarks(), "\n"), "stanzas are missing")
}

func TestAPackedLogThatIsCutIsReadAsFarAsItGoes(t *testing.T) {
	packed := zipped(t, everyScenario(t)["server-gencon"].logs[verbose.XML])
	run := readOne(t, packed[:len(packed)/2])
	assert.Greater(t, run.stats.PauseCount, uint64(50))
	assert.Contains(t, strings.Join(run.remarks(), "\n"), "damaged gzip data: the file is cut short")
}

func TestWhatIsSkippedIsCountedWithItsPlace(t *testing.T) {
	log := everyScenario(t)["scavenge"].logs[verbose.XML]
	changed := strings.ReplaceAll(log, "</gc-op>\n", "  <continuations candidates=\"1\"><more /></continuations>\n</gc-op>\n")
	changed = strings.Replace(changed, "</initialized>\n", "</initialized>\n<novelty>\nhello\n</novelty>\n", 1)
	changed = strings.Replace(changed, `tenureage="`, `tenureage="x`, 1)
	lineOf := func(text string) int { return 1 + strings.Count(changed[:offsetOf(t, changed, text)], "\n") }
	run := readOne(t, changed)
	assert.Equal(t, []string{
		fmt.Sprintf("1: line %d: skipped text that is no whole tag of the log", lineOf("hello")),
		fmt.Sprintf("1: line %d: skipped <novelty>, which no hook has a place for", lineOf("<novelty")),
		fmt.Sprintf("1: line %d: left out the tenureage of <scavenger-info>, which cannot be read", lineOf("tenureage")),
		fmt.Sprintf("1: line %d: skipped <continuations>, which no hook has a place for (the first of %d)",
			lineOf("<continuations"), run.stats.Scavenges),
	}, run.remarks())
	assert.Equal(t, readOne(t, log).stats.Pauses, run.stats.Pauses)
	for _, lineEnd := range []string{"\r\n", "\r"} {
		assert.Equal(t, run.remarks(), readOne(t, strings.ReplaceAll(changed, "\n", lineEnd)).remarks(), "%q", lineEnd)
	}
}

func TestALogWithCRAloneIsNotOneLongLine(t *testing.T) {
	log := everyScenario(t)["scavenge"].logs[verbose.XML]
	padded := strings.Repeat(strings.Repeat(" ", 1023)+"\n", 1025) + log
	assert.Equal(t, readOne(t, log).stats.Pauses, readOne(t, strings.ReplaceAll(padded, "\n", "\r")).stats.Pauses)
}

func TestAStepOfTheWallClockMovesNoPause(t *testing.T) {
	for format, step := range map[verbose.Format][2]string{
		verbose.XML: {"2025-01-01T00:", "2024-12-31T23:"},
		verbose.Old: {"Jan 01 00:", "Jan 01 05:"},
	} {
		log := everyScenario(t)["scavenge"].logs[format]
		half := len(log) / 2
		run := readOne(t, log[:half]+strings.ReplaceAll(log[half:], step[0], step[1]))
		assert.Equal(t, readOne(t, log).stats.Pauses, run.stats.Pauses, format)
		assert.Contains(t, strings.Join(run.remarks(), "\n"), "the clock was set")
	}
}

func offsetOf(t *testing.T, log, text string) int {
	t.Helper()
	offset := strings.Index(log, text)
	require.GreaterOrEqual(t, offset, 0, "the log has no %s", text)
	return offset
}

// rotatedFiles returns the files of one process, oldest first, with two cycles in each.
func rotatedFiles(t *testing.T, config heapsim.Config, format verbose.Format) (texts []string) {
	target, err := verbose.ParseTarget(filepath.Join(t.TempDir(), "gc")+",100,2", verbose.Tokens{})
	require.NoError(t, err)
	var log *verbose.Log
	config.Subscribe = func(h *hooks.Hooks) {
		log, err = verbose.AttachFiles(h, target, verbose.Options{Format: format})
		require.NoError(t, err)
	}
	_, err = heapsim.Run(t.Context(), config)
	require.NoError(t, err)
	require.NoError(t, log.Close())
	for _, path := range target.Paths() {
		if text, err := os.ReadFile(path); err == nil {
			texts = append(texts, string(text))
		}
	}
	require.Greater(t, len(texts), 2)
	return texts
}

func TestRotatedFilesJoinInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, scenario := range []string{"concurrent-mark-with-nursery", "concurrent-mark", "global-mark-phase"} {
		for _, format := range bothFormats {
			files := rotatedFiles(t, heapsim.Config{Scenario: scenario}, format)
			whole := readOne(t, everyScenario(t)[scenario].logs[format])
			assert.Equal(t, whole.stats.Pauses, readOne(t, strings.Join(files, "")).stats.Pauses, "joined by cat")

			later := readOne(t, files[1:]...)
			assert.True(t, later.Joined)
			assert.NoError(t, later.order())

			random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
			run := readOne(t, append(files, "")...)
			assert.Equal(t, whole.stats.Pauses, run.stats.Pauses, "%s in the %s format", scenario, format)
			assert.Len(t, run.Files, len(files))
		}
	}
}

// Such a file has no id, and a date in whole seconds. It is read last, which moves no pause's length.
func TestAnOldFileWithNoPauseJoinsItsRun(t *testing.T) {
	files := rotatedFiles(t, heapsim.Config{Scenario: "concurrent-halted"}, verbose.Old)
	require.NotContains(t, files[3], ` id="`)
	whole := readOne(t, everyScenario(t)["concurrent-halted"].logs[verbose.Old])
	assert.Equal(t, whole.stats.Pauses, readOne(t, strings.Join(files, "")).stats.Pauses)
	assert.Equal(t, whole.stats.Totals, readOne(t, files...).stats.Totals)
}

func TestFilesOfDifferentProcessesAreNeverJoined(t *testing.T) {
	for _, format := range bothFormats {
		config := heapsim.Config{Scenario: "scavenge"}
		one := rotatedFiles(t, config, format)
		config.StartDate = time.Date(2025, time.January, 1, 0, 0, 5, 0, time.UTC)
		other := rotatedFiles(t, config, format)

		runs, err := tryReading(one[0], other[1], other[0], one[1], one[3])
		require.NoError(t, err)
		var files [][]string
		for _, run := range runs {
			files = append(files, run.Files)
		}
		assert.ElementsMatch(t, [][]string{{"1", "4"}, {"3", "2"}, {"5"}}, files, format)
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	const header = `<verbosegc version="1">` + "\n"
	for text, want := range map[string]string{
		"":                       "1: the file is empty",
		"hello\n":                "1: not a verbose GC log of J9 or OpenJ9: it has no <verbosegc>",
		"<project>\n</project>":  "it has no <verbosegc>",
		"\x1f\x8b\x08 garbage..": "damaged gzip data",
		"BZh9 garbage":           "damaged bzip2 data",

		"[0.003s][info][gc] Using G1\n":                        "a HotSpot log",
		"1.2: [GC (Allocation Failure) [PSYoungGen: 1K->0K]\n": "a HotSpot log",
		"<AF[1]: Allocation Failure. need 528 bytes>\n":        "before J9",
		`{"format":"heapsim-events","version":1}`:              "sim replay",

		strings.Repeat("x", 2<<20):                                  "line 1: the line is longer than 1 MiB",
		header + strings.Repeat("x", 2<<20):                         "line 2: the line is longer than 1 MiB",
		header + strings.Repeat("<a>", 1000):                        "line 2: elements nest more than 256 deep",
		header + "<gc-op>\n" + strings.Repeat("<a b='c' />\n", 1e6): "line 2: the element is longer than 4 MiB",
	} {
		_, err := tryReading(text)
		assert.ErrorAs(t, err, new(*verbose.Error), "%.40q", text)
		assert.ErrorContains(t, err, want, "%.40q", text)
	}
}
