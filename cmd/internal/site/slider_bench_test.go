package site

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/cmd/internal/browsertest"
	"github.com/heapsim/heapsim/workloads"
)

// moveScript moves the heap's slider by a notch, and gives the milliseconds until the answer is drawn.
const moveScript = `new Promise((resolve) => {
	const heap = document.querySelector(".heap"), stage = document.querySelector(".stage"), start = performance.now();
	const watcher = new MutationObserver(() => {
		if (stage.ariaBusy === "true") return;
		watcher.disconnect();
		requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
	});
	watcher.observe(stage, { attributeFilter: ["aria-busy"] });
	heap.valueAsNumber += NOTCHES;
	for (const event of ["input", "change"]) heap.dispatchEvent(new Event(event));
})`

// BenchmarkSliderMove reports the median time from a move of the heap's slider to the drawn answer.
func BenchmarkSliderMove(b *testing.B) {
	home := serveStatic(b)
	p := openPlayground(browsertest.Open(b, home), home)
	p.Resize(1280, "light")        // what a user sees is painted in full
	notches := []int{1, -1, -1, 1} // to and fro around the default
	for _, workload := range workloads.All() {
		b.Run(workload.Name, func(b *testing.B) {
			p.goTo("workload=" + workload.Name)
			var times []float64
			for b.Loop() {
				move := strings.Replace(moveScript, "NOTCHES", strconv.Itoa(notches[len(times)%len(notches)]), 1)
				ms, err := strconv.ParseFloat(p.Resolve(move), 64)
				require.NoError(b, err)
				require.Contains(b, p.Text(".heap-effect"), "paused")
				times = append(times, ms)
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2], "median-ms")
			b.ReportMetric(0, "ns/op")
		})
	}
}
