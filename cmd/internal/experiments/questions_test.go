package experiments

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/internal/figures"
)

// Each assertion here is a sentence of the page. When one fails, the sentence is no longer true.

func TestWhatMoreHeapBuys(t *testing.T) {
	s := runSweep(t, "heap")
	collectors := s.distinct("collector")
	heaps := s.distinct("heap")
	table := figures.NewTable(1, append([]string{"Heap"}, collectors...)...)
	for _, heap := range heaps {
		row := []any{heap + ", " + asSize(s.find(heap).mean("maxHeapBytes"))}
		for _, collector := range collectors {
			row = append(row, fmt.Sprintf("%.0f%%", 100*s.find(collector, heap).cpuOverhead()))
		}
		table.Add(row...)
	}
	figures.Block(page, "heap").Check(t, table.String())
	s.keepPlot("cpu-overhead", "experiment-heap.png")

	overhead := func(collector, heap string) float64 { return s.find(collector, heap).cpuOverhead() }
	firstGain := overhead("balanced", "1.5x") - overhead("balanced", "2x")
	assert.Greater(t, firstGain, overhead("balanced", "2x"), "2x removes over half")
	for _, heap := range heaps[2:] {
		assert.Less(t, overhead("balanced", "2x")-overhead("balanced", heap), firstGain/2, "it gains much less at %s", heap)
		assert.Less(t, overhead("gencon", heap), overhead("gencon", "2x")/2, "gencon needs 3x")
	}
	for _, heap := range heaps {
		assert.Greater(t, overhead("gencon", heap), max(overhead("optthruput", heap), overhead("balanced", heap)), "gencon costs most")
	}
	for i := 1; i < len(heaps); i++ {
		assert.Less(t, overhead("optthruput", heaps[i]), overhead("optthruput", heaps[i-1]), "optthruput keeps gaining")
	}
	assert.InEpsilon(t, overhead("balanced", "2x"), overhead("optthruput", "3x"), 0.2, "the two cost about the same")
}

func TestHowLargeTheNurseryShouldBe(t *testing.T) {
	s := runSweep(t, "nursery")
	table := figures.NewTable(1, "`-Xmn`", "Promoted", "Dead by the next scavenge", "Mean floating garbage",
		"Median pause", "CPU LBO", "True CPU overhead")
	for _, g := range s.groups {
		table.Add(strings.TrimPrefix(g.cells["variant"], "-Xmn"),
			asSize(g.mean("promotedBytes")), asSize(g.mean("prematureBytes")), asSize(g.mean("meanFloatingBytes")),
			asTime(g.mean("pauseP50Ns")), g.withMargin("cpuLbo", asRatio), asRatio(g.mean("trueCpuOverhead")))
	}
	figures.Block(page, "nursery").Check(t, table.String())
	s.keepPlot("cpu-overhead", "experiment-nursery.png")

	enough := s.find("-Xmn16m")
	doubled := s.find("-Xmn32m")
	assert.Less(t, enough.mean("promotedBytes"), s.find("-Xmn8m").mean("promotedBytes")/1000, "promotion stops at 16m")
	assert.InEpsilon(t, enough.cpuOverhead()/2, doubled.cpuOverhead(), 0.1, "doubling halves the overhead")
	assert.InEpsilon(t, enough.mean("pauseP50Ns"), doubled.mean("pauseP50Ns"), 0.05, "the median pause stays")
}

func TestWhetherLowPausesShortenTheTail(t *testing.T) {
	s := runSweep(t, "lru")
	table := figures.NewTable(1,
		"Collector", "Pauses", "Longest pause", "p99 latency", "p99.9 latency", "Longest request")
	for _, g := range s.groups {
		table.Add(g.cells["collector"], fmt.Sprintf("%.0f", g.mean("pauses")), asTime(g.mean("maxWorkloadPauseNs")),
			g.withMargin("latencyP99Ns", asTime), g.withMargin("latencyP999Ns", asTime),
			g.withMargin("maxLatencyNs", asTime))
	}
	figures.Block(page, "latency").Check(t, table.String())
	s.keepPlot("latency", "experiment-latency.png")

	metronome := s.find("metronome")
	optthruput := s.find("optthruput")
	gencon := s.find("gencon")
	const tail = "latencyP999Ns"
	assert.Less(t, metronome.mean(tail), optthruput.mean(tail)/4, "it cuts the tail to under a quarter")
	assert.Greater(t, metronome.mean("pauses"), 10*optthruput.mean("pauses"), "it pauses over ten times as often")
	assert.InEpsilon(t, optthruput.mean(tail), s.find("optavgpause").mean(tail), 0.2, "optavgpause gains little")
	for _, g := range s.groups {
		assert.LessOrEqual(t, gencon.mean(tail), g.mean(tail), "gencon does best")
	}
}
