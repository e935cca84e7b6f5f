// Package costerror makes cost models that lie at the edges of the default model's measured error.
// A conclusion that holds under all of them does not hang on that error.
package costerror

import (
	"slices"

	"github.com/heapsim/heapsim/internal/costfile"
	"github.com/heapsim/heapsim/vm"
)

//go:generate go test -update

// spread is the 10th and the 90th percentile of simulated over real time.
type spread struct{ low, high float64 }

// assumed is for the barriers, which were never measured. It is the error that is usual in other work.
var assumed = spread{0.5, 2}

// A family is kinds of work that one sort of collector does, and that so weigh on an ordering together.
type family int

const (
	globalWork family = iota
	scavengerWork
	balancedWork
	metronomeWork
	fixedWork
	barrierWork
)

// Model lists the families that it makes as slow as the error allows. It makes the others as fast.
type Model []family

// Models sets each sort of collector against the rest. The last is for gencon, which does two families of work.
// Sweeps save their reruns in this order.
var Models = []Model{
	{globalWork},
	{scavengerWork, barrierWork},
	{balancedWork},
	{metronomeWork},
	{fixedWork, barrierWork},
	{globalWork, scavengerWork},
}

// work is a row of the table of errors, with the constants that price it.
type work struct {
	name      string
	family    family
	constants []*vm.Cost
}

func worksOf(c *vm.Costs) []work {
	return []work{
		{"mark", globalWork, []*vm.Cost{&c.MarkFixed, &c.MarkHeapMiB, &c.MarkObject, &c.MarkByte}},
		{"sweep", globalWork, []*vm.Cost{&c.SweepFixed, &c.SweepHeapMiB, &c.SweepLiveMiB}},
		{"compaction", globalWork, []*vm.Cost{
			&c.CompactFixed, &c.CompactHeapMiB, &c.CompactLiveObject, &c.CompactMovedObject, &c.CompactMovedByte,
		}},
		{"remembered-set scan", globalWork, []*vm.Cost{&c.RememberedScanFixed, &c.RememberedScanObject, &c.RememberedScanByte}},
		{"scavenge", scavengerWork, []*vm.Cost{&c.ScavengeFixed, &c.ScavengeObject, &c.ScavengeByte, &c.ScavengeRemembered}},
		{"copy-forward", balancedWork, []*vm.Cost{
			&c.CopyForwardFixed, &c.CopyForwardObject, &c.CopyForwardByte, &c.CardHeapMiB, &c.CardDirty, &c.CardByte, &c.CardObject,
		}},
		{"card lists", balancedWork, []*vm.Cost{&c.CardListed}},
		{"metronome mark", metronomeWork, []*vm.Cost{&c.MetronomeMarkObject}},
		{"metronome sweep", metronomeWork, []*vm.Cost{&c.MetronomeSweepMiB, &c.SweepCell}},
		{"fixed work", fixedWork, []*vm.Cost{&c.PauseFixed, &c.CollectionFixed, &c.BalancedFixed, &c.QuantumFixed, &c.MetronomeCycleFixed}},
		{"time to safepoint", fixedWork, []*vm.Cost{&c.SafepointFixed}},
		{"resize", fixedWork, []*vm.Cost{&c.ResizeFixed, &c.ResizeMiB}},
		{"class unloading", fixedWork, []*vm.Cost{&c.UnloadFixed, &c.UnloadCandidate, &c.UnloadClass}},
		{"barriers", barrierWork, []*vm.Cost{&c.WriteBarrier, &c.ReadBarrier, &c.StoreCheck, &c.LoadCheck}},
	}
}

// mainTrace names the work in which a collector meets most of its cache misses.
func mainTrace(collector string) string {
	switch collector {
	case "gencon":
		return "scavenge"
	case "balanced":
		return "copy-forward"
	case "metronome":
		return "metronome mark"
	}
	return "mark"
}

// Apply returns the costs as the model changes them for a run under that collector.
func (m Model) Apply(costs vm.Costs, collector string) vm.Costs {
	for _, w := range worksOf(&costs) {
		// All traces share these two constants, and each trace's error was measured with its misses.
		if w.name == mainTrace(collector) {
			w.constants = append(w.constants, &costs.CacheMiss, &costs.MemoryMiss)
		}
		ratio := m.ratioOf(w)
		for _, constant := range w.constants {
			given := *constant
			*constant = vm.Cost(float64(given) / ratio)
			if costfile.Check(costs) != nil {
				*constant = given // the user has set it near its limit
			}
		}
	}
	return costs
}

// ratioOf is the simulated over the real time that the model takes the work to have.
func (m Model) ratioOf(w work) float64 {
	within := measured[w.name]
	if w.family == barrierWork {
		within = assumed
	}
	if slices.Contains(m, w.family) {
		return within.low
	}
	return within.high
}
