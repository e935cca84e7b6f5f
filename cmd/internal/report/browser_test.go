package report

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/browsertest"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
)

// save writes a report, and returns its address and its size.
func save(t *testing.T, data *Data) (url string, size int) {
	t.Helper()
	return savePage(t, data.WriteHTML)
}

func savePage(t *testing.T, write func(io.Writer) error) (url string, size int) {
	t.Helper()
	var page bytes.Buffer
	require.NoError(t, write(&page))
	path := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, os.WriteFile(path, page.Bytes(), 0o600))
	return "file://" + filepath.ToSlash(path), page.Len()
}

func visit(t *testing.T, page *browsertest.Page, config heapsim.Config) {
	t.Helper()
	url, _ := save(t, reportOf(t, config))
	page.Visit(url)
}

const mapPixels = `document.querySelector(".map").toDataURL()`

// The checks share a browser, which takes longer to start than they do to run.
func TestThePagesOfRuns(t *testing.T) {
	page := browsertest.Open(t, "file://")
	for _, check := range []func(*testing.T, *browsertest.Page){
		checkStepScrubAndSelect, checkNamesStayText, checkAReplayNeedsNoHeapMap, checkWhatARecordingCannotTell,
		checkTheShutdownIsNotTheLongestPause, checkEveryCollectorFitsAPhone,
	} {
		check(t, page)
	}
}

func checkStepScrubAndSelect(t *testing.T, page *browsertest.Page) {
	visit(t, page, small("gencon"))

	page.Press(".timeline", kb.Home)
	assert.Equal(t, "Pause 1: scavenge", page.Text(".pause-title"))
	assert.Contains(t, page.Text(".frame-caption"), "Pause 1. The collection begins")
	assert.Contains(t, page.Text(".reasons"), "tenure age: ")
	assert.Contains(t, page.Text(".reasons .routine"), "A scavenge should do")
	assert.NotEmpty(t, page.Text(".reasons li:not(.routine)"))
	assert.Regexp(t, `(?s)SCAVENGE_END.*stats.flipped.bytes = \d+.*<memory-copied`, page.Text(".hooks"))

	before := page.Eval(mapPixels)
	page.Click(".map-player .forward")
	assert.Contains(t, page.Text(".frame-caption"), "The survivors have been copied")
	assert.NotEqual(t, before, page.Eval(mapPixels))
	before = page.Eval(mapPixels)
	page.Press(".map-mode", kb.ArrowDown)
	assert.NotEqual(t, before, page.Eval(mapPixels))

	page.Press(".map-player .scrub", kb.End)
	assert.Contains(t, page.Text(".frame-caption"), "The run ends")
	last := page.Text(".pause-title")
	page.Click(".timeline")
	assert.NotContains(t, []string{last, "Pause 1: scavenge"}, page.Text(".pause-title"))

	page.Press(".map-player .scrub", kb.Home)
	page.Click(".map-player .play")
	page.Await(`document.querySelector(".map-player .scrub").value > 1`)
	page.Click(".map-player .play")
	assert.Equal(t, "Play", page.Text(".map-player .play"))

	page.Press(".timeline", kb.Home)
	assert.Contains(t, page.Text(".object-story"), "Pause 1 begins with")
	page.Click(".object-player .forward")
	assert.Regexp(t, `^Step 1 of .* is moved here from 0x`, page.Text(".object-story"))
}

// mapLayouts counts the places and sizes that the heap map has in its next few frames.
const mapLayouts = `new Set(Array.from({ length: 8 }, () => {
	document.querySelector(".map-player .forward").click();
	return [document.querySelector(".map").offsetTop, document.querySelector(".heap-map").offsetHeight].join();
})).size`

func checkEveryCollectorFitsAPhone(t *testing.T, page *browsertest.Page) {
	page.Resize(360, "dark")
	for _, collector := range heapsim.Collectors() {
		visit(t, page, small(collector.Name))
		for _, button := range []string{".next-pause", ".zoom-in", ".map"} {
			page.Click(button)
		}
		assert.Equal(t, "360", page.Eval("document.documentElement.scrollWidth"), collector.Name)
		assert.Equal(t, "1", page.Eval(mapLayouts), "%s: the map moves as it plays", collector.Name)
		if collector.Name == "refcount" {
			page.Click(".object-player .forward")
			assert.Contains(t, page.Text(".object-story"), "has a count of zero")
			assert.NotRegexp(t, "reached|Marking", page.Text(".closeup")+page.Text(".heap-map"))
		}
	}
}

func checkNamesStayText(t *testing.T, page *browsertest.Page) {
	const name = `</script><img src=x onerror=alert(1)>&`
	visit(t, page, heapsim.Config{Workload: name, Program: func(t *vm.Thread) error {
		t.SetName(name)
		t.RequestGC(hooks.GCSystemGC)
		return nil
	}})
	assert.Contains(t, page.Text("h1"), name)
	assert.Contains(t, page.Text(".hooks"), name)
	assert.Equal(t, "0", page.Eval("document.images.length"))
}

// chartsDrawn is true once both charts have a line in them.
const chartsDrawn = `[...document.querySelectorAll(".line-chart")].filter((canvas) =>
	canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.includes(0xc4)).length == 2`

func checkAReplayNeedsNoHeapMap(t *testing.T, page *browsertest.Page) {
	config := small("gencon")
	config.Options = append(config.Options, "-Xgc:noConcurrentMark") // so that the second pause is a scavenge
	url, _ := save(t, replayedReport(t, recordingOf(t, config)))
	page.Visit(url)
	page.Await(chartsDrawn)
	assert.Equal(t, "true", page.Eval(`document.querySelector(".heap-map").hidden`))
	page.Press(".timeline", kb.Home)
	page.Click(".next-pause")
	assert.Equal(t, "Pause 2: scavenge", page.Text(".pause-title"))
	assert.Regexp(t, `(?s)SCAVENGE_END.*<memory-copied`, page.Text(".hooks"))
	assert.NotContains(t, page.Text(".figures"), "unknown")
}

func checkWhatARecordingCannotTell(t *testing.T, page *browsertest.Page) {
	url, _ := save(t, replayedReport(t, recordingOf(t, small("gencon"), hooks.IDMarkEnd)))
	page.Visit(url)
	assert.Regexp(t, `throughputunknown.*longest pauseunknown.*pausesunknown`, page.Text(".figures"))
	assert.Contains(t, page.Text(".alert"), "made without INITIALIZED")
}

func checkTheShutdownIsNotTheLongestPause(t *testing.T, page *browsertest.Page) {
	visit(t, page, heapsim.Config{Scenario: "metronome-shutdown"})
	page.Await(chartsDrawn)
	assert.Regexp(t, `longest pause1\.\d+ ms`, page.Text(".figures"))
	assert.Regexp(t, `paused for \d\d\.\d ms to shut down`, page.Text(".shutdown"))
	assert.Contains(t, page.Text(".pause-facts"), "Cause: schedule")
	page.Press(".timeline", kb.End)
	assert.Contains(t, page.Text(".pause-facts"), "Cause: shutdown")
}

func TestAHundredThousandPauses(t *testing.T) {
	data := reportOf(t, manyPauses())
	url, size := save(t, data)
	assert.Less(t, size, 8_000_000)
	longest := slices.IndexFunc(data.Pauses, func(p pause) bool { return int64(p.Length) == data.Summary.MaxPauseNs })
	require.GreaterOrEqual(t, longest, 0)
	assert.Equal(t, 77_778, data.Pauses[longest].Number)

	page := browsertest.Open(t, "file://")
	page.Visit(url)
	t.Logf("%d bytes, shown after %s ms", size, page.Eval("Math.round(performance.now())"))
	assert.Equal(t, "Pause 77,778: global with compaction", page.Text(".pause-title"))
	assert.Contains(t, page.Text(".hooks"), "MARK_END")
	assert.Contains(t, page.Text(".notes"), "Of 100,000 pauses the timeline shows one in 8, and the 100 longest")
}
