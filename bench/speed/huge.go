package main

import (
	"context"
	"fmt"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/vm"
)

// hugeConfig keeps 8 GiB alive in 1 KiB objects, as lists of 1 MiB, in a heap of 64 GiB. Each of
// three rounds allocates more than is free, so that a collector which waits for a full heap comes
// to hold a record for every KiB of it. A tenth of the new lists replace old ones.
func hugeConfig(collector string) heapsim.Config {
	const liveLists, listLength = 8 << 10, 1 << 10
	rounds, listsPerRound := 3, 57<<10
	if collector == "nogc" {
		rounds, listsPerRound = 1, 55<<10 // all that fits
	}
	object := vm.Object(2, mib/listLength)
	program := func(t *vm.Thread) error {
		list := func() (head vm.Ref) {
			for range listLength {
				head = t.New(object, head)
			}
			return head
		}
		live := make([]vm.Root, liveLists)
		for i := range live {
			live[i] = t.Hold(list())
		}
		for n := range rounds * listsPerRound {
			if head := list(); n%10 == 0 {
				t.Set(live[n/10%liveLists], head)
			}
			if (n+1)%listsPerRound == 0 {
				t.SystemGC()
			}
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
