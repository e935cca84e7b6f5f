package report

import (
	"fmt"
	"html"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/browsertest"
	"github.com/heapsim/heapsim/cmd/internal/findings"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
	"github.com/heapsim/heapsim/vm"
)

const (
	visibleText = "document.body.innerText"
	// simulatorsWords have no place on a log's page, and nor do the marks of a figure that went wrong.
	simulatorsWords = `(?i)virtual time|seed|workload|NaN|undefined|Infinity`
)

// spyOnLabels makes the page list in window.labels what it writes on its timelines from now on.
const spyOnLabels = `window.labels = [];
	CanvasRenderingContext2D.prototype.fillText = function (text) {
		if (this.canvas.className == "timeline" && text) labels.push(text);
	}`

func drawnLabels(page *browsertest.Page, redraw string) string {
	page.Eval(fmt.Sprintf("(() => { %s; document.querySelector(%q).click() })()", spyOnLabels, redraw))
	return page.Eval(`labels.join("|")`)
}

// The checks share a browser, which takes longer to start than they do to run.
func TestThePagesOfLogs(t *testing.T) {
	page := browsertest.Open(t, "file://")
	checkSharedScales(t, page)
	page.Resize(360, "dark")
	checkTextStaysText(t, page)
	checkNoPausesAreInvented(t, page)
}

func checkTextStaysText(t *testing.T, page *browsertest.Page) {
	const hostile = `</script><img src=x onerror=alert(1)>&`
	log, _ := logOf(t, heapsim.Config{Workload: "two", Program: func(t *vm.Thread) error {
		t.SetName("the-thread")
		t.RequestGC(hooks.GCSystemGC)
		t.RequestGC(hooks.GCSystemGC)
		return nil
	}}, verbose.XML)
	log = strings.ReplaceAll(log, "the-thread", html.EscapeString(hostile))
	log = strings.Replace(log, "<vmargs>", "<vmargs>\n<vmarg name=\""+html.EscapeString(hostile)+"\" />", 1)
	url, _ := save(t, readReport(t, log, Run{Title: hostile, Remarks: []string{hostile}, Findings: []findings.Finding{{
		Kind: hostile, Summary: hostile, Advice: hostile,
		Evidence: []findings.Evidence{{Pause: 1, Text: hostile}, {Pause: 2, Timestamp: hostile}},
	}}}))
	page.Visit(url)

	for number := 1; number <= 2; number++ {
		page.Click(fmt.Sprintf(".evidence li:nth-child(%d) button", number))
		assert.Regexp(t, fmt.Sprintf("^Pause %d: global", number), page.Text(".pause-title"))
	}
	for _, part := range []string{"h1", ".options", ".remarks", ".findings", ".hooks"} {
		assert.Contains(t, page.Text(part), hostile, part)
	}
	assert.Contains(t, page.Text(".stanza"), `lastname="`+html.EscapeString(hostile))
	assert.Equal(t, "0", page.Eval("document.images.length"))
	assert.Equal(t, "360", page.Eval("document.documentElement.scrollWidth"))
	assert.NotRegexp(t, simulatorsWords, page.Eval(visibleText))
}

// weeklyLog has a pause a week, for three weeks, and no figures for the heap.
const weeklyLog = `<verbosegc>
<exclusive-start id="1" timestamp="2026-03-01T10:00:00.000" intervalms="1.000" />
<exclusive-end id="2" timestamp="2026-03-01T10:00:00.005" durationms="5.000" />
<exclusive-start id="3" timestamp="2026-03-08T10:00:00.000" intervalms="604800000.000" />
<exclusive-end id="4" timestamp="2026-03-08T10:00:00.009" durationms="9.000" />
<exclusive-start id="5" timestamp="2026-03-15T10:00:00.000" intervalms="604800000.000" />
<exclusive-end id="6" timestamp="2026-03-15T10:00:00.005" durationms="5.000" />
</verbosegc>
`

func checkSharedScales(t *testing.T, page *browsertest.Page) {
	log, _ := logOf(t, small("gencon"), verbose.XML)
	short, long := readReport(t, log, Run{Title: "short.log"}), readReport(t, weeklyLog, Run{Title: "long.log"})
	url, _ := savePage(t, func(w io.Writer) error { return WriteComparison(w, short, long) })
	page.Visit(url)

	assert.Equal(t, "Ashort.logBlong.log", page.Text(".compared-titles"))
	assert.Contains(t, page.Text(".compared"), fmt.Sprintf("pauses%d3", len(short.Pauses)))
	assert.Contains(t, page.Text(".compared"), "heap limit2 MiBunknown")
	assert.Equal(t, "At 2026-03-08T10:00:00, for 9 ms. Cause: other. In use: unknown.", page.Text(".run.side-1 .pause-facts"))
	assert.NotRegexp(t, simulatorsWords, page.Eval(visibleText))

	// The first has the larger heap, and the second the longer time and the longer pause.
	assert.Regexp(t, `\d Jan\|\d+ Jan.*\|2 MiB\|9 ms`, drawnLabels(page, ".run.side-0 .longest-pause"))
	assert.Regexp(t, `\d Mar\|\d+ Mar.*\|2 MiB\|.*9 ms`, drawnLabels(page, ".run.side-1 .longest-pause"))
	page.Click(".same-time")
	assert.Regexp(t, `^00:00:00\.\d{3}\|1 Jan\|00:00:00\.\d{3}`, drawnLabels(page, ".run.side-0 .longest-pause"))
}

func checkNoPausesAreInvented(t *testing.T, page *browsertest.Page) {
	config := small("metronome")
	config.Workload = "mixed:live=400k,total=12m,threads=1"
	log, live := logOf(t, config, verbose.XML)
	data := readReport(t, log, Run{Title: "gc.log"})
	url, _ := save(t, data)
	page.Visit(url)

	quanta := live.Percentiles[0].Count
	assert.Len(t, data.Pauses, len(live.Pauses)-int(quanta))
	assert.InEpsilon(t, 1-live.Workload.Throughput, 1-data.Workload.Throughput, 0.25, "it counts the quanta")
	assert.Contains(t, page.Text(".figures"), fmt.Sprintf("of them quanta%d", quanta))
	assert.Contains(t, page.Text(".figures"), "allocatedunknown")
	assert.Equal(t, fmt.Sprint(quanta), page.Text(".quanta tr:last-child td:nth-child(3)"))
	text := page.Eval(visibleText)
	assert.Regexp(t, `(?s)no minimum mutator utilisation.*Free memory.*Length of quanta`, text)
	assert.NotRegexp(t, `Minimum mutator|Pause distribution|Allocation rate`, text)
	assert.NotRegexp(t, simulatorsWords, text)
}
