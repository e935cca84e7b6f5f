package heapsim

import (
	"github.com/heapsim/heapsim/collectors/nogc"
	"github.com/heapsim/heapsim/collectors/optavgpause"
	"github.com/heapsim/heapsim/collectors/optthruput"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
)

var standardPolicies = []Collector{
	{
		Name: "optthruput", Summary: "Stops the world to mark, sweep and sometimes compact the whole heap",
		New: func(s *Setup) (vm.Collector, error) {
			settings, err := s.flatSettings(optthruput.DefaultSettings())
			return optthruput.New(settings), err
		},
	},
	{
		Name: "optavgpause", Summary: "Marks and sweeps the whole heap mostly while the application runs",
		New: func(s *Setup) (vm.Collector, error) {
			settings, err := s.flatSettings(optavgpause.DefaultSettings())
			return optavgpause.New(settings), err
		},
	},
	{
		Name: "nogc", Summary: "Never frees anything, and grows the heap until it runs out",
		New: func(s *Setup) (vm.Collector, error) {
			all := optthruput.DefaultSettings()
			if err := s.readSizing(&all); err != nil {
				return nil, err
			}
			err := s.readFlatSize(&all)
			s.GCThreads, s.Excessive.Enabled = 1, nil // as in the real VM, whatever the options say
			return nogc.New(nogc.Settings{Initial: all.Initial, Maximum: all.Maximum, Sizing: all.Sizing}), err
		},
	},
}

func (s *Setup) flatSettings(defaults optthruput.Settings) (optthruput.Settings, error) {
	settings, err := s.globalSettings(defaults)
	if err == nil {
		err = s.readFlatSize(&settings)
	}
	return settings, err
}

// readFlatSize sizes a heap that is all tenure, so that the -Xmo options are other names for its bounds.
func (s *Setup) readFlatSize(g *optthruput.Settings) error {
	o := s.options
	initialName, maximumName := "-Xmos", "-Xmox"
	if o.Has("-Xmo") {
		if other := o.Last(initialName, maximumName); other != "" {
			return usagef("%s cannot be given with %s", o.Typed("-Xmo"), o.Typed(other))
		}
		initialName, maximumName = "-Xmo", "-Xmo"
	}
	g.Maximum = exact.RoundDown(o.Size(maximumName, s.MaxHeap), heap.RegionSize)
	g.Initial = exact.RoundDown(o.Size(initialName, min(s.InitialHeap, g.Maximum)), heap.RegionSize)
	switch {
	case g.Maximum < units.MiB || g.Maximum > s.MaxHeap:
		return usagef("%s must be from 1m to the maximum heap of %s", o.Typed(maximumName), units.OptionSize(s.MaxHeap))
	case g.Initial == 0 || g.Initial > g.Maximum:
		return usagef("%s must be from 64k to %s", o.Typed(initialName), units.OptionSize(g.Maximum))
	case s.InitialHeapGiven && g.Initial != s.InitialHeap:
		return usagef("%s does not agree with the initial heap of %s, which under this policy is all tenure",
			o.Typed(o.Last(initialName, maximumName)), units.OptionSize(s.InitialHeap))
	case o.Has("-Xmoi") && g.Sizing.Increment == 0: // which forbids growth
		g.Maximum = g.Initial
	}
	s.InitialHeap, s.MaxHeap = g.Initial, max(g.Maximum, s.SoftMx)
	return nil
}

// globalSettings applies the options of the global collector, apart from the bounds on its size.
func (s *Setup) globalSettings(g optthruput.Settings) (optthruput.Settings, error) {
	o := s.options
	g.WorkPackets = o.Int("-Xgcworkpackets", g.WorkPackets)
	compaction := &g.Compaction
	compaction.Never, compaction.Always = o.Switch("-Xnocompactgc", false), o.Switch("-Xcompactgc", false)
	compaction.Explicit = o.Switch("-Xcompactexplicitgc", false)
	compaction.NeverExplicit = o.Switch("-Xnocompactexplicitgc", false) && !compaction.Explicit
	compaction.OnIdle = o.Switch("-XX:+IdleTuningCompactOnIdle", false)
	compaction.OnlyToAllocate = o.Switch("-Xgc:stdGlobalCompactToSatisfyAllocate", false)
	s.readConcurrency(&g)
	if err := s.readSizing(&g); err != nil {
		return g, err
	}
	return g, s.readLOA(&g)
}

// update replaces a default by the option's count or whole percent, if it was given.
func (s *Setup) update(value *uint64, name string) { *value = uint64(s.options.Int(name, int(*value))) }

// leastFreeBand is the least gap between -Xminf and -Xmaxf, in percent.
const leastFreeBand = 5

func (s *Setup) readSizing(g *optthruput.Settings) error {
	o, sizing := s.options, &g.Sizing
	s.update(&sizing.MinFree, "-Xminf")
	s.update(&sizing.MaxFree, "-Xmaxf")
	s.update(&sizing.MinTime, "-Xmint")
	s.update(&sizing.MaxTime, "-Xmaxt")
	s.update(&sizing.MinContraction, "-Xgc:minContractPercent")
	s.update(&sizing.MaxContraction, "-Xgc:maxContractPercent")
	sizing.MinExpansion, sizing.MaxExpansion = o.Size("-Xmine", sizing.MinExpansion), o.Size("-Xmaxe", sizing.MaxExpansion)
	sizing.Increment = o.Size("-Xmoi", sizing.Increment)
	sizing.Forced = o.Switch("-Xgc:fvtest=forceTenureResize", false)
	if sizing.MinFree+leastFreeBand > sizing.MaxFree {
		return usagef("-Xminf (%.2f) must be at least 0.05 under -Xmaxf (%.2f)", float64(sizing.MinFree)/100, float64(sizing.MaxFree)/100)
	}
	return nil
}

func (s *Setup) readLOA(g *optthruput.Settings) error {
	o, loa := s.options, &g.LOA
	share := func(name string, fallback float64) float64 {
		if o.Has(name) {
			return float64(o.Int(name, 0)) / 100
		}
		return fallback
	}
	loa.Maximum = share("-Xloamaximum", loa.Maximum)
	if loa.Enabled = o.Switch("-Xloa", loa.Enabled) && loa.Maximum > 0; !loa.Enabled {
		return nil
	}
	// A default gives way to the options, so that only they can conflict.
	loa.Initial = share("-Xloainitial", share("-Xloaminimum", min(loa.Initial, loa.Maximum)))
	loa.Minimum = share("-Xloaminimum", min(loa.Minimum, loa.Initial))
	if loa.Initial < loa.Minimum || loa.Initial > loa.Maximum {
		return usagef("-Xloainitial (%.2f) must be from -Xloaminimum (%.2f) to -Xloamaximum (%.2f)", loa.Initial, loa.Minimum, loa.Maximum)
	}
	return nil
}

func (s *Setup) readConcurrency(g *optthruput.Settings) {
	o, mark := s.options, &g.ConcurrentMark
	g.ConcurrentSweep = o.Switch("-Xgc:concurrentSweep", g.ConcurrentSweep)
	if !o.Switch("-Xgc:concurrentMark", mark.Level > 0) {
		mark.Level = 0
		return
	}
	mark.Level = optavgpause.DefaultSettings().ConcurrentMark.Level
	s.update(&mark.Level, "-Xconcurrentlevel")
	s.update(&mark.Headroom, "-Xgc:concurrentKickoffTenuringHeadroom")
	mark.Helpers = o.Int("-Xconcurrentbackground", mark.Helpers)
	mark.Slack = o.Size("-Xconcurrentslack", mark.Slack)
	mark.CardPasses = o.Int("-Xgc:cardCleaningPasses", mark.CardPasses)
}
