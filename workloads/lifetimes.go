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
	if halfLife := k.Size("half-life", 0, 0, maxLive, "for the decay model, in place of mean"); halfLife > 0 {
		mean = k.Size("mean", lifetime.MeanOfHalfLife(halfLife), 0, 2*maxLive, meanHelp)
		k.either("mean", "half-life")
		if family != lifetime.Decay && family != lifetime.Exponential {
			k.Refuse("half-life", "only the decay and exponential models have one")
		}
	} else {
		mean = k.fitted("mean", family.UsualMean(), 0, meanHelp)
	}
	size := exact.RoundUp(k.Size("size", 64, 16, plan.MaxObjectSize, "size of every object, rounded up to 8"), 8)
	total := k.total(max(64*mib, min(32*mean, 4*gib), 4*mean))
	rate := k.rate()
	model := lifetime.New(family, float64(mean), shape)

	live := max(uint64(min(model.Mean(), float64(total))), size)
	return roomFor(live), func(t *vm.Thread, r *exact.Rand, _ *Results) error {
		var deaths lifetime.Wheel[vm.Root]
		pace, drop := plan.NewPacer(rate, 1), t.Drop
		for remaining := exact.RoundUp(total, size) / size; remaining > 0; remaining-- {
			object := t.New(vm.Object(0, size))
			deaths.Tick(drop)
			if ticks := model.Ticks(r, float64(size)); ticks >= remaining {
				t.Hold(object)
			} else if ticks > 0 {
				deaths.Add(t.Hold(object), ticks)
			}
			pace.Allocated(t, size)
		}
		return nil
	}
}
