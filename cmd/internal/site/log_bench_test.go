package site

import (
	"flag"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/heapsim/heapsim/cmd/internal/browsertest"
)

var (
	timedLog = flag.String("log", "", "the absolute path of the log that BenchmarkLogPage drops in")
	readOnly = flag.Bool("read-only", false, "BenchmarkLogPage stops at the report, and waits for no model")
)

// BenchmarkLogPage reports the seconds that a user waits at each step, from dropping in a log to the ranges of another heap.
func BenchmarkLogPage(b *testing.B) {
	if *timedLog == "" {
		b.Skip("name a log with -log")
	}
	home := serveStatic(b)
	page := browsertest.Open(b, home)
	seconds := map[string]float64{}
	timeStep := func(step string, wait func()) {
		start := time.Now()
		wait()
		seconds[step] += time.Since(start).Seconds()
	}
	for b.Loop() {
		page.Load(home + "log.html")
		page.ChooseFiles(".log-files", *timedLog)
		timeStep("read-s", func() { page.Await(`document.querySelector(".log-report .timeline") !== null`) })
		if *readOnly {
			continue
		}
		timeStep("fit-s", func() { page.Await(`!document.querySelector(".fitted").hidden`) })
		page.Press("input.heap", kb.ArrowRight)
		timeStep("move-s", func() { page.Await(`document.querySelectorAll(".log-report .timeline").length === 2`) })
		timeStep("ranges-s", func() { awaitText(page, ".ranges", "to\u00a0") })
	}
	for step, total := range seconds {
		b.ReportMetric(total/float64(b.N), step)
	}
	b.ReportMetric(0, "ns/op")
}
