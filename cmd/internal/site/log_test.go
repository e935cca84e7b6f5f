package site

import (
	"html"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/browsertest"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/reference"
	"github.com/heapsim/heapsim/verbose"
)

const markupInALog = "<img src=x onerror=alert(1)>"

// hostileLog is a simulated log with markup for the names of its threads, and among its JVM options.
func hostileLog(t *testing.T) string {
	var text strings.Builder
	var log *verbose.Log
	_, err := heapsim.Run(t.Context(), heapsim.Config{
		Workload:  "mixed:live=1m,total=12m,rate=20m,threads=1,size=2048,system-gc=9m,name=THREAD",
		Options:   []string{"-Xms8m", "-Xmx8m", "-Xmn1m", "-Dnote=THREAD"},
		Subscribe: func(h *hooks.Hooks) { log = verbose.Attach(h, &text, verbose.Options{Format: verbose.XML}) },
	})
	require.NoError(t, err)
	require.NoError(t, log.Close())
	return strings.ReplaceAll(text.String(), "THREAD", html.EscapeString(markupInALog))
}

func saveLog(t *testing.T, name, text string) (path string) {
	path = filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// openLogPage is like inBrowser. On the static site, a request that could carry anything fails the test.
func openLogPage(t *testing.T) (page *browsertest.Page, address string) {
	var home string
	promise := "goes only to the sim serve"
	if *whole {
		files := staticFiles(t)
		promise = "goes nowhere"
		home = serveUnderAPath(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			assert.Equal(t, http.MethodGet, r.Method)
			assert.FileExists(t, filepath.Join(staticFolder, r.URL.Path))
			assert.Contains(t, []string{"", "heap=12m&colector=x"}, r.URL.RawQuery, "only the page's own address has a query")
			files.ServeHTTP(w, r)
		}))
	} else {
		home = serveLive(t)
	}
	page = browsertest.Open(t, home)
	page.Load(home + "log.html?heap=12m&colector=x")
	assert.Contains(t, page.Text(".privacy"), promise)
	return page, home + "log.html"
}

func awaitText(page *browsertest.Page, selector, text string) {
	page.Await("document.querySelector('" + selector + "')?.textContent.includes('" + text + "')")
}

func TestALogIsDroppedInAndItsModelAnswersTheSliders(t *testing.T) {
	page, address := openLogPage(t)
	page.Await(`!document.querySelector(".log-wanted").hidden`)
	assert.Contains(t, page.Text(".unknown-keys"), `ignores "colector"`)
	hostile := hostileLog(t)
	page.DropFiles(saveLog(t, markupInALog+".log", hostile))
	awaitText(page, ".log-report", "explicit GC")
	assert.Equal(t, markupInALog+".log", page.Text(".log-title"))
	assert.Contains(t, page.Text(".log-report"), "-Dnote="+markupInALog)

	// The address's heap was waiting for the log.
	awaitText(page, ".log-report", "-Xms12m -Xmx12m -Xmn1m")
	assert.Equal(t, "1 MiB (as logged)", page.Text(".nursery-value"))
	assert.Contains(t, page.Text(".fit-table"), "collections")
	page.Press("input.nursery", kb.ArrowRight)
	awaitText(page, ".log-report", "-Xms12m -Xmx12m -Xmn1280k")
	awaitText(page, ".ranges", "to\u00a0")
	assert.Equal(t, address+"?heap=12m&nursery=1280k", page.Eval(`location.href.split("#")[0]`))
	assert.Equal(t, "0", page.Eval(`document.querySelectorAll("main img").length`))

	page.Eval("history.back()")
	awaitText(page, ".log-report", "-Xms12m -Xmx12m -Xmn1m")
	page.Press("input.heap", kb.Home)
	awaitText(page, ".modelling .refusal", "does not fit in a heap")
	assert.NotContains(t, page.Text(".log-report"), "app.yaml", "the run of other settings has gone")

	page.ChooseFiles(".log-files", saveLog(t, "hotspot.log", "[0.011s][info][gc] Using G1"))
	awaitText(page, ".reading .refusal", "it looks like a HotSpot log")
	assert.Empty(t, page.Text(".log-report")+page.Eval("location.search"))

	const onePause = `<verbosegc><exclusive-start id="1" timestamp="2025-01-01T00:00:00.000"/><exclusive-end id="2" durationms="1"/></verbosegc>`
	page.ChooseFiles(".log-files", saveLog(t, "long.log", hostile), saveLog(t, "short.log", onePause))
	awaitText(page, ".log-title", "2 runs")
	page.Press(".chosen-run", kb.End)
	awaitText(page, ".unfit", "too short to fit")
	page.Press(".beside-run", kb.ArrowDown)
	awaitText(page, ".log-report", "explicit GC")
	assert.Equal(t, "?run=2&beside=1", page.Eval("location.search"))

	var realLog string
	t.Run("a real log is at hand", func(t *testing.T) { realLog = reference.Path(t, "reference/logs/cur-r26-gencon-percolate.log") })
	if realLog != "" {
		page.DropFiles(realLog)
		awaitText(page, ".unfit", "too short to fit")
		assert.Contains(t, page.Text(".log-report"), "percolation")
	}
}
