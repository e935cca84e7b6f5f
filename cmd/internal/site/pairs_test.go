package site

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/browsertest"
	"github.com/heapsim/heapsim/workloads"
)

var everyPair = flag.Bool("every-pair", false, "with -whole, open each workload under all the collectors, and not under one in turn")

// flawsScript lists what is wrong with the result that a page shows. It waits for the canvases to be drawn.
const flawsScript = `new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))).then(() => {
	const result = document.querySelector(".result"), flaws = [];
	const visible = (selector) => [...result.querySelectorAll(selector)].filter((found) => found.checkVisibility());
	const isBlank = (canvas) => {
		if (!canvas.width || !canvas.height) return true;
		const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
		return pixels.every((pixel) => pixel === pixels[0]);
	};
	for (const refusal of visible(".refusal")) flaws.push(refusal.textContent);
	if (!visible("canvas").length) flaws.push("no chart");
	for (const canvas of visible("canvas").filter(isBlank)) flaws.push("blank canvas " + canvas.className);
	for (const panel of visible("section")) {
		const frame = [...panel.querySelectorAll("h2, h3, header, .controls, thead, .hint")].filter((part) => part.checkVisibility());
		const content = frame.reduce((text, part) => text.replace(part.innerText, ""), panel.innerText);
		if (!content.trim() && !panel.querySelector("canvas")?.checkVisibility()) flaws.push("empty panel " + panel.className);
	}
	for (const figure of visible("dd")) if (!figure.innerText.trim()) flaws.push("empty figure");
	flaws.push(...(document.querySelector("main").innerText.match(/.{0,30}(\bundefined\b|\bNaN\b|Infinity|\[object ).{0,30}/g) ?? []));
	return flaws.join("; ");
})`

// TestEveryPairOnBothHosts also shows that WebAssembly and the server give the same page.
func TestEveryPairOnBothHosts(t *testing.T) {
	homes := map[string]string{"static": serveStatic(t), "served": serveLive(t)}
	shown := map[string]map[string]string{"static": {}, "served": {}}
	t.Run("on", func(t *testing.T) {
		for host, home := range homes {
			t.Run(host, func(t *testing.T) {
				t.Parallel()
				openEveryPair(t, home, shown[host])
			})
		}
	})
	for search, text := range shown["static"] {
		assert.Equal(t, shown["served"][search], text, search)
	}
}

// openEveryPair notes the text of each result by its address.
func openEveryPair(t *testing.T, home string, shown map[string]string) {
	p := openPlayground(browsertest.Open(t, home), home+"?"+smallRun)
	open := func(search, inCommand string) {
		p.goTo(search)
		assert.Empty(t, p.Resolve(flawsScript), search)
		assert.Empty(t, p.TakeComplaints(), search)
		shown[search] = p.Text(".result")
		assert.Contains(t, shown[search], inCommand, search)
	}
	for w, workload := range workloads.All() {
		collectors := heapsim.Collectors()
		for c, collector := range collectors {
			if !*everyPair && c != w%len(collectors) {
				continue
			}
			pair := "workload=" + workload.Name + "&collector=" + collector.Name
			open(pair, "sim -collector "+collector.Name+" -workload "+workload.Name+":")
			open(pair+"&heap=1m", " -Xms1m -Xmx1m")
		}
	}
	assert.Equal(t, "0", p.Eval(`document.querySelector(".heap").value`), "1 MiB is the slider's smallest heap")
}

// The page here has no content policy, which would stop its requests before the check could see them.
func TestTheChecksOfAPageCanFail(t *testing.T) {
	var reached atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
	t.Cleanup(other.Close)
	faulty := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/worker.js" {
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprintf(w, `fetch("%s/by-worker").catch(() => { postMessage(""); throw new Error("in a worker"); });`, other.URL)
			return
		}
		fmt.Fprintf(w, `<!doctype html><link rel="icon" href="data:,">
			<main><div class="result">NaN ms<section class="bare"><h2>Title</h2></section><canvas class="white"></canvas></div></main>
			<script>
				const asked = fetch("%s/by-page").catch(() => {});
				const worked = new Promise((resolve) => (new Worker("worker.js").onmessage = resolve));
				throw new Error("in the page");
			</script>`, other.URL)
	}))
	t.Cleanup(faulty.Close)

	page := browsertest.Open(t, faulty.URL+"/")
	page.Load(faulty.URL + "/")
	page.Resolve("Promise.all([asked, worked])")
	assert.Equal(t, "blank canvas white; empty panel bare; NaN ms", page.Resolve(flawsScript))
	page.AwaitComplaint("in a worker")
	page.AwaitComplaint("in the page")
	page.Load("about:blank")
	complaints := strings.Join(page.TakeComplaints(), "\n")
	assert.Contains(t, complaints, "a request for "+other.URL+"/by-page")
	assert.Contains(t, complaints, "a request for "+other.URL+"/by-worker")
	assert.Zero(t, reached.Load())
}
