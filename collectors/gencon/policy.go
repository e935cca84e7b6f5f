package gencon

import (
	"cmp"
	"slices"

	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/internal/global"
	"github.com/heapsim/heapsim/collectors/internal/scavenge"
	"github.com/heapsim/heapsim/collectors/internal/sizing"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/vm"
)

// name is what follows -Xgcpolicy:.
const name = "gencon"

// Policy describes the collector, so that it can be chosen by name and tuned by options.
func Policy() collectors.Policy {
	return collectors.Policy{
		Name:         name,
		Summary:      "Generational: copies the young objects out of a nursery, and marks the old ones concurrently",
		New:          setUp,
		Generational: true,
		Options:      append(slices.Clone(global.Options), scavenge.Options),
		Search: slices.Concat(global.Search, []string{
			"-Xmn{12% 25% 50% 75%}", "-Xmn{12% 25% 50% 75%}", "-Xgc:concurrentScavenge", "-Xgc:concurrentScavenge",
			"-Xgc:scvTenureAge={1 2 14}", "-Xgc:scvNoAdaptiveTenure", "-Xmrx{4k 16k}", "-Xgc:maxScavengeBeforeGlobal={2 5}",
			"-Xgc:classUnloadingKickoffThreshold={5 50}", "-Xgc:fvtest=forceScavengerBackout", "-Xgc:fvtest=forceNurseryResize",
		}),
	}
}

// Concurrent scavenges tenure in less predictable amounts, so concurrent mark keeps more of tenure in hand.
var concurrentScavengeHeadroom = global.HeadroomOption.DefaultFor("with concurrent scavenge", scavenge.Options, 10)

func setUp(setup *collectors.Setup) (vm.Collector, error) {
	o := setup.Options
	nursery, tenure, err := sizeGenerations(setup)
	if err != nil {
		return nil, err
	}
	if global.ConcurrentSweepOption.Get(o) {
		return nil, jvmopt.Refuse(jvmopt.CannotInitialise, "%s cannot be used with gencon's scavenger", global.ConcurrentSweepOption.Typed(o))
	}
	s := DefaultSettings()
	scavenge.ReadOptions(o, &s.Nursery)
	if s.Nursery.Concurrent {
		s.Tenure.ConcurrentMark.Headroom = uint64(concurrentScavengeHeadroom.Get(nil))
	}
	if cmp.Or(setup.ActiveCPUs, setup.CPUs) == 1 {
		s.Tenure.ConcurrentMark.Level = 0 // there is no CPU to spare, unless an option insists
	}
	if err := global.ReadOptions(o, &s.Tenure); err != nil {
		return nil, err
	}
	global.ReadTenuringOptions(o, &s.Tenure.ConcurrentMark)
	if setup.GCOnIdle {
		global.ReadIdleOptions(o, &s.Tenure)
	}

	sizing.Settle(setup, nursery.Bounds, tenure.Bounds)
	(*jvmopt.Set)(o).Settle("-Xmr", s.Nursery.RememberedStep)
	s.Nursery.Minimum, s.Nursery.Maximum = nursery.Initial, nursery.Maximum
	s.Tenure.Initial, s.Tenure.Maximum = tenure.Initial, tenure.Maximum
	if global.ForbidsGrowth(o) {
		s.Tenure.Maximum = tenure.Initial
	}
	setup.InitialHeap = nursery.Initial + tenure.Initial
	return New(s), nil
}
