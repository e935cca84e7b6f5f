package site

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/browsertest"
)

func TestTheBrowsersSummaryIsTheCommands(t *testing.T) {
	home := serveStatic(t)
	bin := t.TempDir()
	output, err := exec.CommandContext(t.Context(), "go", "build", "-o", bin, "../../sim").CombinedOutput()
	require.NoError(t, err, "%s", output)
	p := openPlayground(browsertest.Open(t, home), home+"?"+smallRun)
	compare := func(search string) {
		p.goTo(search)
		terminal := exec.CommandContext(t.Context(), "sh", "-c", "./"+p.commands()+" -json")
		terminal.Dir = bin
		printed, _ := terminal.Output() // a run that is out of memory has a summary too
		require.Contains(t, string(printed), `"elapsedNs"`, search)
		assert.Equal(t, string(printed), p.Text(".summary-json pre"), search)
		saved := p.Eval(`decodeURIComponent(document.querySelector(".summary-json a").href.split(",")[1])`)
		assert.Equal(t, string(printed), saved, search)
	}

	scenarios := map[string]string{
		"gencon": "scavenger-back-out", "optthruput": "compact-to-allocate", "optavgpause": "concurrent-mark",
		"nogc": "nogc-out-of-memory", "balanced": "global-mark-phase", "metronome": "metronome-quanta",
		"semispace": "semispace-flip", "refcount": "refcount-cycle-leak",
	}
	for _, collector := range heapsim.Collectors() {
		compare("scenario=" + scenarios[collector.Name])
		assert.Equal(t, "sim -scenario "+scenarios[collector.Name], p.commands())
		assert.Contains(t, p.Text(".summary-json pre"), `"collector":"`+collector.Name+`"`)
	}
	compare("workload=demo&heap=10m&nursery=1536k&rate=50m&time=300ms")
	assert.Contains(t, p.Text(".summary-json pre"), `"maxHeapBytes":10485760,"elapsedNs":30`)
}

func TestWebAssemblyAnswersAsTheServerDoes(t *testing.T) {
	home, served := serveStatic(t), handler(t)
	p := openPlayground(browsertest.Open(t, home), home+"?"+smallRun)
	for _, collector := range heapsim.Collectors() {
		search := smallRun + "&heap=2m&collector=" + collector.Name
		want := httptest.NewRecorder()
		served.ServeHTTP(want, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost/run?"+search, nil))
		got := p.Resolve(fmt.Sprintf(`import(%q).then(({ ask }) => ask("run", new URLSearchParams(%q), new AbortController().signal))
			.then(JSON.stringify)`, home+"site/web/engine.js", search))
		require.Contains(t, got, `"frames"`)
		assert.JSONEq(t, want.Body.String(), got, search)
	}
}

// No run that the playground allows exhausts a laptop's browser, so a script stands in for the program here.
func TestAWorkerThatDiesGetsAMessage(t *testing.T) {
	const dying = `self.Go = class { importObject = {}; run() {} };
		WebAssembly.instantiate = async () => ({ exports: {} });
		const deeper = () => deeper() + 1;
		self.heapsimAnswer = (operation, search) => (search === "heap=1m" ? deeper() : undefined);`
	files := staticFiles(t)
	home := serveUnderAPath(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "wasm_exec.js") {
			files.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, dying)
	}))
	p := openPlayground(browsertest.Open(t, home), home+"?heap=1m")
	assert.Contains(t, p.Text(".refusal"), "more stack than the browser gives")
	p.goTo("heap=2m")
	assert.Contains(t, p.Text(".refusal"), "more memory than the browser gives")
}

func TestTheFirstPageNeedsAtMost4MB(t *testing.T) {
	files := staticFiles(t)
	var sent atomic.Int64
	home := serveUnderAPath(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		response := httptest.NewRecorder()
		files.ServeHTTP(response, r)
		sent.Add(int64(response.Body.Len()))
		files.ServeHTTP(w, r)
	}))
	p := openPlayground(browsertest.Open(t, home), home)
	require.Empty(t, p.Resolve(flawsScript))
	t.Logf("the first page needs %d bytes", sent.Load())
	simulator, err := os.Stat(filepath.Join(staticFolder, "simulator.wasmz"))
	require.NoError(t, err)
	assert.Greater(t, sent.Load(), simulator.Size())
	assert.LessOrEqual(t, sent.Load(), int64(4_000_000))
}

func TestTheStaticSiteSaysWhatKeepsItFromRunning(t *testing.T) {
	files, arrives := staticFiles(t), make(chan bool, 1)
	home := serveUnderAPath(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".wasmz") {
			select {
			case intact := <-arrives:
				if !intact {
					return
				}
			case <-r.Context().Done():
			}
		}
		files.ServeHTTP(w, r)
	}))
	p := playgroundTab{browsertest.Open(t, home)}
	p.Load(home + "?" + smallRun)
	p.Await(`document.querySelector(".status")?.textContent.includes("Downloading the simulator")`)
	arrives <- false
	p.settle()
	assert.Contains(t, p.Text(".refusal"), "The simulator could not be loaded")

	arrives <- true
	p.goTo("workload=lifetimes&live=1g&heap=1g&work=1000&collector=nogc")
	assert.Regexp(t, "(512 MiB of host memory|over 20s here).*run it in a terminal: sim -collector nogc", p.Text(".refusal"))
	p.goTo(smallRun)
	assert.Empty(t, p.Resolve(flawsScript))

	fromDisk := browsertest.Open(t, "file://")
	fromDisk.Load("file://" + filepath.ToSlash(staticFolder) + "/index.html")
	assert.Contains(t, fromDisk.Eval("document.body.innerText"), "This page needs a web server")
	fromDisk.AwaitComplaint("ERR_FAILED") // the browser refuses the page's module
	fromDisk.Load("about:blank")
	fromDisk.TakeComplaints()
}
