package heapsim

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/heapsim/heapsim/collectors/gencon"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
)

var genconPolicies = []Collector{{
	Name:    "gencon",
	Summary: "Generational: copies the young objects out of a nursery, and marks the old ones concurrently",
	New:     newGencon,
}}

// concurrentScavengeHeadroom is the percent of free tenure that concurrent mark keeps in hand when
// scavenges are concurrent too, since they tenure in less predictable amounts.
const concurrentScavengeHeadroom = 10

func newGencon(s *Setup) (vm.Collector, error) {
	o := s.options
	nursery, tenure, err := sizeGenerations(s)
	if err != nil {
		return nil, err
	}
	if o.Switch("-Xgc:concurrentSweep", false) {
		return nil, fmt.Errorf("%s cannot be used with gencon's scavenger", o.Typed("-Xgc:concurrentSweep"))
	}
	settings := gencon.DefaultSettings()
	settings.Nursery.Minimum, settings.Nursery.Maximum = nursery.initial, nursery.most
	if err := readNurseryOptions(o, &settings.Nursery); err != nil {
		return nil, err
	}
	if settings.Nursery.Concurrent {
		settings.Tenure.ConcurrentMark.Headroom = concurrentScavengeHeadroom
	}
	if s.CPUs == 1 {
		settings.Tenure.ConcurrentMark.Level = 0 // there is no CPU to spare, unless an option insists
	}
	if settings.Tenure, err = s.globalSettings(settings.Tenure); err != nil {
		return nil, err
	}
	settings.Tenure.Initial, settings.Tenure.Maximum = tenure.initial, tenure.most
	if o.Has("-Xmoi") && settings.Tenure.Sizing.Increment == 0 { // which forbids growth
		settings.Tenure.Maximum = tenure.initial
	}
	s.InitialHeap = nursery.initial + tenure.initial
	return gencon.New(settings), nil
}

func readNurseryOptions(o *jvmopt.Set, n *gencon.NurserySettings) error {
	n.Resizable = o.Switch("-Xgc:dynamicNewSpaceSizing", n.Resizable)
	const low, high = "-Xgc:dnssExpectedTimeRatioMinimum", "-Xgc:dnssExpectedTimeRatioMaximum"
	if n.TimeLow, n.TimeHigh = o.Int(low, n.TimeLow), o.Int(high, n.TimeHigh); o.Has(low) && o.Has(high) && n.TimeLow > n.TimeHigh {
		return fmt.Errorf("%s is above %s", o.Typed(low), o.Typed(high))
	}
	n.TimeLow = min(n.TimeLow, n.TimeHigh)
	n.Tilted = o.Switch("-Xgc:scvTiltedNursery", n.Tilted)
	n.TiltMin, n.TiltMax = o.Int("-Xgc:scvTiltRatioMin", n.TiltMin), o.Int("-Xgc:scvTiltRatioMax", n.TiltMax)

	n.TenureAge = o.Int("-Xgc:scvTenureAge", n.TenureAge)
	switch o.Last("-Xgc:scvNoAdaptiveTenure", "-Xgc:scvTenureStrategy") {
	case "-Xgc:scvNoAdaptiveTenure":
		n.Strategies = gencon.Fixed
	case "-Xgc:scvTenureStrategy":
		n.Strategies = 0
		for word := range strings.SplitSeq(o.Text("-Xgc:scvTenureStrategy", ""), "+") {
			n.Strategies |= map[string]gencon.Strategy{
				"fixed": gencon.Fixed, "adaptive": gencon.Adaptive, "lookback": gencon.Lookback, "history": gencon.History,
			}[word]
		}
	}

	n.RememberedStep, n.RememberedLimit = o.Size("-Xmr", n.RememberedStep), o.Size("-Xmrx", n.RememberedLimit)
	n.MaxScavenges = uint64(o.Int("-Xgc:maxScavengeBeforeGlobal", 0))
	if n.Concurrent = o.Switch("-Xgc:concurrentScavenge", false); n.Concurrent {
		n.BackgroundThreads = o.Int("-Xgc:concurrentScavengeBackground", 0)
	}
	n.ForceBackOut = o.Switch("-Xgc:fvtest=forceScavengerBackout", false)
	n.ForceResize = n.Resizable && o.Switch("-Xgc:fvtest=forceNurseryResize", false)
	return nil
}

// generation is the first and the largest size of the nursery or of tenure. Until they are
// settled, 0 means that no option gave one.
type generation struct {
	initial, most           uint64
	initialTyped, mostTyped string
}

// readGeneration reads an option such as -Xmn, and its two halves -Xmns and -Xmnx.
func readGeneration(s *Setup, option, name string, granule uint64) (g generation, err error) {
	read := func(half string) (uint64, string) {
		given := s.options.Last(option, option+half)
		if given == "" {
			return 0, ""
		}
		size, typed := exact.RoundDown(s.options.Size(given, 0), granule), s.options.Typed(given)
		switch {
		case size < gencon.MinGeneration:
			err = fmt.Errorf("%s is too small: %s needs at least %s", typed, name, units.OptionSize(gencon.MinGeneration))
		case size > s.MaxHeap:
			err = fmt.Errorf("%s is above the maximum heap of %s", typed, units.FormatSize(s.MaxHeap))
		}
		return size, typed
	}
	g.initial, g.initialTyped = read("s")
	g.most, g.mostTyped = read("x")
	return g, err
}

func (g *generation) limited(size uint64) uint64 { return min(size, cmp.Or(g.most, size)) }

// sizeGenerations divides the heap between the nursery and tenure.
func sizeGenerations(s *Setup) (nursery, tenure generation, err error) {
	nursery, nurseryErr := readGeneration(s, "-Xmn", "the nursery", gencon.NurseryGranule)
	tenure, tenureErr := readGeneration(s, "-Xmo", "tenure", heap.RegionSize)
	if err := cmp.Or(nurseryErr, tenureErr); err != nil {
		return nursery, tenure, err
	}
	if nursery.most != 0 && tenure.most != 0 && nursery.most+tenure.most > s.MaxHeap {
		return nursery, tenure, fmt.Errorf("%s and %s add up to more than the maximum heap of %s",
			nursery.mostTyped, tenure.mostTyped, units.FormatSize(s.MaxHeap))
	}
	if err := divideInitialHeap(s, &nursery, &tenure); err != nil {
		return nursery, tenure, err
	}
	nursery.most = max(nursery.initial, cmp.Or(nursery.most, exact.RoundDown(s.MaxHeap/4, gencon.NurseryGranule)))
	tenure.most = min(cmp.Or(tenure.most, s.MaxHeap), s.MaxHeap-nursery.initial)
	return nursery, tenure, nil
}

// divideInitialHeap settles the first sizes. The nursery gets a quarter unless an option says
// otherwise. They must add up to an explicit -Xms, while a default gives way to them.
func divideInitialHeap(s *Setup, nursery, tenure *generation) error {
	const least, granule = gencon.MinGeneration, gencon.NurseryGranule
	total, ceiling, ceilingName := s.InitialHeap, s.MaxHeap, "maximum"
	if s.InitialHeapGiven {
		ceiling, ceilingName = total, "initial"
	}
	young, old := nursery.initial, tenure.initial
	switch {
	case young != 0 && old != 0:
	case young != 0 && total == ceiling:
		old = tenure.limited(exact.Excess(total, young))
	case young != 0:
		old = tenure.limited(min(max(least, exact.RoundDown(total/4*3, heap.RegionSize)), ceiling-young))
	case old != 0 && total == ceiling:
		young = nursery.limited(exact.RoundDown(exact.Excess(total, old), granule))
	case old != 0:
		young = nursery.limited(exact.RoundDown(min(max(least, old/3), ceiling-old), granule))
	default:
		young = nursery.limited(max(least, exact.RoundDown(total/4, granule)))
		if old = tenure.limited(exact.Excess(total, young)); s.InitialHeapGiven {
			young = nursery.limited(exact.RoundDown(total-old, granule))
		}
	}
	culprits := strings.Join(strings.Fields(cmp.Or(nursery.initialTyped, nursery.mostTyped)+" "+cmp.Or(tenure.initialTyped, tenure.mostTyped)), " and ")
	switch {
	case ceiling < 2*least:
		return fmt.Errorf("-Xms is too small: gencon needs at least %s", units.OptionSize(2*least))
	case young < least || old < least || young+old > ceiling:
		return fmt.Errorf("with %s, the %s heap of %s has no room for both the nursery and tenure, which need at least %s each",
			culprits, ceilingName, units.FormatSize(ceiling), units.OptionSize(least))
	case s.InitialHeapGiven && young+old+granule <= total:
		return fmt.Errorf("with %s, the nursery and tenure add up to %s, and not to the initial heap of %s",
			culprits, units.FormatSize(young+old), units.FormatSize(total))
	}
	nursery.initial, tenure.initial = young, old
	return nil
}
