package findings_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/figures"
)

var policies = []string{"gencon", "optthruput", "optavgpause", "balanced", "metronome"}

func simulateLine(t *testing.T, policy, line string) logged {
	words := strings.Fields(line)
	return simulate(t, heapsim.Config{Collector: policy, Workload: words[0], Options: words[1:]})
}

func TestLeakRates(t *testing.T) {
	const program = "mixed:threads=1,size=2k,rate=50m,lifetime=16k,"
	leaks := []struct {
		name, line  string
		steadyBytes uint64
	}{
		{"Stops short of a full heap", "leak:live=4m,total=32m,rate=20m -Xmx12m", 0},
		{"In a growing heap", program + "live=0,old=0,leak=0.1,total=80m -Xms2m -Xmx24m", 0},
		{"Runs out of memory", program + "live=0,old=0,leak=0.2,total=80m -Xmx6m", 0},
		{"After a start-up", program + "live=4m,old=0.02,leak=0.05,total=160m -Xms4m -Xmx32m", 4 << 20},
		{"Of 16 KiB arrays", "mixed:threads=1,size=16k,cluster=1,slots=0,rate=50m,live=0,old=0,leak=0.04,total=400m -Xms8m -Xmx32m", 0},
	}
	// These miss the bar of 10%. The page says why.
	shortfalls := []string{
		"Stops short of a full heap, optavgpause", "Of 16 KiB arrays, balanced",
		"In a growing heap, metronome", "Runs out of memory, metronome", "After a start-up, metronome", "Of 16 KiB arrays, metronome",
	}

	table := figures.NewTable(1, append([]string{"Leak"}, policies...)...)
	for _, leak := range leaks {
		row := []any{leak.name}
		for _, policy := range policies {
			run := simulateLine(t, policy, leak.line)
			current, old := run.leakRatio(run.current, leak.steadyBytes), run.leakRatio(run.old, leak.steadyBytes)
			if name := leak.name + ", " + policy; !slices.Contains(shortfalls, name) {
				assert.InDelta(t, 1, current, 0.1, name)
			}
			row = append(row, fmt.Sprintf("%s (%s)", ratioText(current), ratioText(old)))
		}
		table.Add(row...)
	}
	figures.Block("docs/findings.md", "leak rates").Check(t, table.String())
}

func ratioText(ratio float64) string {
	if ratio == 0 {
		return "missed"
	}
	return fmt.Sprintf("%.2f", ratio)
}

func TestASteadyProgramHasNoLeak(t *testing.T) {
	for _, line := range []string{
		"lifetimes:model=exponential,mean=8m,size=2k,total=48m -Xms4m -Xmx64m",
		"lifetimes:model=exponential,mean=4m,size=2k,total=16m -Xms2m -Xmx32m",
		"lifetimes:model=fixed,mean=8m,size=2k,total=24m -Xms4m -Xmx64m",
		"lifetimes:model=weibull,mean=2m,size=2k,total=64m",
		"lifetimes:model=exponential,mean=1m,size=4k,total=200m,rate=100m -Xms64m -Xmx64m -Xmn4m",
		"mixed:threads=1,size=2k,live=8m,old=0.05,total=100m,rate=50m -Xms4m -Xmx64m",
	} {
		for _, policy := range policies {
			run := simulateLine(t, policy, line)
			assert.Empty(t, find(run.current, "leak").Summary, "%s under %s", line, policy)
			assert.Empty(t, find(run.old, "leak").Summary, "%s under %s, in the old format", line, policy)
		}
	}
}
