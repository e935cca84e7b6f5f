package main

import (
	"context"
	"fmt"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
)

// hugeConfig keeps 8 GiB alive in 1 KiB objects, in a heap of 64 GiB. Each of three rounds
// allocates more than is free, so that a collector which waits for a full heap comes to hold a
// record for every KiB of it. One new object in eight replaces a live one at random. That scatters
// the survivors, which is what costs the host most.
func hugeConfig(collector string) heapsim.Config {
	const tableCount, tableSlots, replaceEvery = 8 << 10, 1 << 10, 8
	rounds, objectsPerRound := 3, 57<<20
	if collector == "nogc" {
		rounds, objectsPerRound = 1, 55<<20 // all that fits
	}
	object := vm.Object(2, 1<<10)
	program := func(t *vm.Thread) error {
		tables := make([]vm.Root, tableCount)
		random := exact.NewRand(1)
		keepNew := func(place int) {
			kept := t.New(object)
			t.Store(t.Get(tables[place/tableSlots]), place%tableSlots, kept)
		}
		for i := range tables {
			tables[i] = t.Hold(t.New(vm.Array(tableSlots, 0)))
		}
		for place := range tableCount * tableSlots {
			keepNew(place)
		}
		for range rounds {
			for range objectsPerRound / replaceEvery {
				keepNew(random.IntN(tableCount * tableSlots))
				for range replaceEvery - 1 {
					t.New(object)
				}
			}
			t.RequestGC(hooks.GCSystemGC) // one collection, where System.gc() is two
		}
		return nil
	}
	return heapsim.Config{Collector: collector, Workload: "huge", Options: fixedHeap("64g"), Program: program}
}

func checkHuge(ctx context.Context, b *bench) error {
	for _, c := range heapsim.Collectors() {
		if err := b.judgePeak(ctx, c.Name, b.child(hugeJob, c.Name), hugeGiB); err != nil {
			return err
		}
	}
	scattered := b.simulation(append(fixedHeap("64g"),
		"-collector", "optavgpause", "-workload", "mixed:live=8g,size=1k,cluster=1,old=0.5,total=180g")...)
	return b.judgePeak(ctx, "optavgpause, scattered", scattered, noGoal)
}

// judgePeak runs a simulation once, and judges its peak memory in GiB.
func (b *bench) judgePeak(ctx context.Context, what string, simulation command, most float64) error {
	took, err := simulation.measure(ctx)
	if err != nil {
		return err
	}
	if took.peak == 0 {
		b.skip(what, noPeak)
		return nil
	}
	summary, err := took.summary()
	if err != nil {
		return err
	}
	from := fmt.Sprintf("%d global collections, %.1f GiB live, %.0f s of CPU time",
		summary.Globals, float64(summary.LiveBytes)/gib, took.cpu.Seconds())
	b.judge(what, float64(took.peak)/gib, most, from)
	return nil
}
