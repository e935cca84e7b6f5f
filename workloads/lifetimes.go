package workloads

import (
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/lifetime"
	"github.com/heapsim/heapsim/workloads/internal/plan"
)

// lifetimes holds each object by a root of its own. So the heap has nothing in it
// but objects of the one size, and the textbook formulas apply as they stand.
func lifetimes(k *settings) (uint64, mainFunc) {
	family, shape := lifetime.ReadFamily(&k.Set)
	const meanHelp = "mean lifetime in bytes allocated, and so the steady live size"
	var mean uint64
	halfLife := k.Size("half-life", 0, 0, maxLive, "for the decay model, in place of mean")
	if halfLife > 0 {
		mean = k.Size("mean", lifetime.MeanOfHalfLife(halfLife), 0, 2*maxLive, meanHelp)
		k.refuseBoth("mean", "half-life")
		if family != lifetime.Decay && family != lifetime.Exponential {
			k.Refuse("half-life", "only the decay and exponential models have one")
		}
	} else {
		mean = k.shrinkableSize("mean", family.UsualMean(), 0, meanHelp)
	}
	size := exact.RoundUp(k.objectSize("size", 64, "size of every object, rounded up to 8"), 8)
	// By default the run is long enough to reach the steady state.
	total := k.total(max(64*mib, min(32*mean, 4*gib), 4*mean))
	rate := k.rate()
	model := lifetime.New(family, float64(mean), shape)

	live := max(uint64(min(model.Mean(), float64(total))), size)
	return heapFor(live), func(t *vm.Thread, r *exact.Rand, _ *Results) error {
		var deaths lifetime.Wheel[vm.Root]
		t.CountHostMemory(func() uint64 { return deaths.Len() * lifetime.EntryBytes })
		pace := plan.NewPacer(rate, 1)
		drop := t.Drop
		for remaining := exact.RoundUp(total, size) / size; remaining > 0; remaining-- {
			object := t.New(vm.Object(0, size))
			deaths.Tick(drop)
			ticks := model.Ticks(r, float64(size))
			if ticks >= remaining {
				t.Hold(object) // it outlives the run
			} else if ticks > 0 {
				deaths.Add(t.Hold(object), ticks)
			}
			pace.Allocated(t, size)
		}
		return nil
	}
}
