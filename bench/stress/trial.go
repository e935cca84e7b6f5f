package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/units"
)

// workloadFile is the name under which a trial's own file is written.
const workloadFile = "stress.yaml"

// trial is one random run.
type trial struct {
	number uint64
	config heapsim.Config
	file   string // the text of the workload file, if it has one
}

// dice draws the parts of a trial.
type dice struct{ *exact.Rand }

func pick[T any](d dice, items ...T) T { return items[d.IntN(len(items))] }

// size is between two sizes, and as likely to be in any doubling as in another.
func (d dice) size(least, most uint64) uint64 {
	return uint64(float64(least) * exact.Pow(float64(most)/float64(least), d.Float()))
}

// kib spells such a size in whole KiB.
func (d dice) kib(least, most uint64) string { return fmt.Sprint(d.size(least, most), "k") }

// drawTrial makes a trial that depends only on its arguments, and that sim accepts.
func drawTrial(seed, number uint64, options [][]string) trial {
	const seedStride = 1 << 32
	d := dice{exact.NewRand(seed*seedStride + number)}
	for {
		t := trial{number: number, config: d.machine()}
		if d.Chance(fileShare) {
			t.config.Workload = workloadFile
			t.file = d.workloadFile()
		} else {
			t.config.Workload = d.builtin()
		}
		if _, accepted := t.warnings(); accepted {
			t.addOptions(d, options)
			return t
		}
	}
}

// machine draws all but the workload and the rarer options.
func (d dice) machine() heapsim.Config {
	const leastHeap, mostHeap = 1 << 10, 64 << 10 // KiB
	c := heapsim.Config{
		// Gencon has the most to go wrong, so it is drawn over three times as often as any other.
		Collector: pick(d, pick(d, heapsim.Collectors()...).Name, pick(d, heapsim.Collectors()...).Name,
			pick(d, heapsim.Collectors()...).Name, "gencon"),
		Seed: d.Below(1000), CPUs: pick(d, 0, 0, 1, 2, 16, 64), GCSpeed: pick(d, 0, 0, 0, 0, 0.1, 100),
		BootHeap: d.Chance(0.1), UpstreamOnly: d.Chance(0.1),
	}
	heap := d.size(leastHeap, mostHeap)
	switch d.IntN(3) {
	case 0:
		c.Options = []string{fmt.Sprint("-Xmx", heap, "k")}
	case 1:
		c.Options = []string{"-Xms" + d.kib(leastHeap, heap), fmt.Sprint("-Xmx", heap, "k")}
	default:
		c.Options = []string{"-Xms" + d.kib(leastHeap, heap), "-Xmx1g"}
	}
	return c
}

// addOptions adds up to mostOptions options that the run accepts, and that have an effect on it.
func (t *trial) addOptions(d dice, options [][]string) {
	const mostOptions = 8
	wanted := len(t.config.Options) + d.IntN(mostOptions+1)
	before, _ := t.warnings()
	for _, option := range shuffled(options, d.Uint64()) {
		if len(t.config.Options) == wanted {
			return
		}
		longer := *t
		longer.config.Options = append(slices.Clone(t.config.Options), option)
		warnings, accepted := longer.warnings()
		if accepted && slices.Equal(warnings, before) {
			*t = longer
		}
	}
}

func (t trial) warnings() (warnings []string, accepted bool) {
	config := t.config
	if t.file != "" {
		config.Workload = "" // the file is not written yet, and sets no option
	}
	sim, err := heapsim.Prepare(config)
	if err != nil {
		return nil, false
	}
	return sim.Warnings, true
}

// roomyHeap is far more than any trial keeps alive.
const roomyHeap = 512 * units.MiB

// base is the same program on the same machine, under optthruput in a roomy heap.
func (t trial) base() heapsim.Config {
	c := t.config
	c.Collector = "optthruput"
	c.Options = []string{"-Xms" + units.OptionSize(roomyHeap), "-Xmx" + units.OptionSize(roomyHeap)}
	return c
}

// checksExcess reports whether the excessive-GC check is on.
func (t trial) checksExcess() bool {
	if slices.Contains(t.config.Options, "-Xgc:excessiveGCratio=100") {
		return false // no share of the time is above that
	}
	for _, option := range slices.Backward(t.config.Options) {
		switch option {
		case "-Xenableexcessivegc":
			return true
		case "-Xdisableexcessivegc":
			return false
		}
	}
	return t.config.Collector != "metronome" && t.config.Collector != "nogc"
}

// String says how to repeat the trial by hand.
func (t trial) String() string {
	text := "  " + t.config.CommandLine() + " -verify"
	if t.file != "" {
		text += "\n  where " + workloadFile + " is:\n    " + strings.ReplaceAll(strings.TrimSpace(t.file), "\n", "\n    ")
	}
	return text
}
