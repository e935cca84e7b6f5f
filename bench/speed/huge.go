package main

import (
	"context"
	"fmt"

	"github.com/heapsim/heapsim"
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
		tables, random := make([]vm.Root, tableCount), exact.NewRand(1)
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
			t.SystemGC()
		}
		return nil
	}
	return heapsim.Config{Collector: collector, Workload: "huge", Options: fixedHeap("64g"), Program: program}
}

func checkHuge(ctx context.Context, b *bench) error {
	for _, c := range heapsim.Collectors() {
		took, err := b.child(hugeJob, c.Name).measure(ctx)
		if err != nil {
			return err
		}
		if took.peak == 0 {
			b.skip("every collector", noPeak)
			return nil
		}
		s, err := took.summary()
		if err != nil {
			return err
		}
		b.judge(c.Name, float64(took.peak)/gib, 4,
			fmt.Sprintf("%d global collections, %.1f GiB live, %.0f s", s.Globals, float64(s.LiveBytes)/gib, took.cpu.Seconds()))
	}
	return nil
}
