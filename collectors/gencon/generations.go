package gencon

import (
	"cmp"
	"fmt"

	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/internal/sizing"
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/internal/vmdefault"
)

// generation is the nursery or tenure. Until its bounds are settled, 0 means that no option gave one.
type generation struct {
	sizing.Bounds
	// granule is the step of its size.
	granule uint64
}

// readGeneration reads an option such as -Xmn, or its two halves.
func readGeneration(o *option.Set, granule uint64, both, initial, maximum *option.Option[uint64]) generation {
	read := func(bound *option.Option[uint64]) uint64 {
		if !both.Given(o) && !bound.Given(o) {
			return 0
		}
		return max(exact.RoundDown(both.Or(o, bound.Get(o)), granule), granule)
	}
	return generation{sizing.Bounds{Initial: read(initial), Maximum: read(maximum)}, granule}
}

// fitted rounds a size down, and holds it to the generation's maximum.
func (g generation) fitted(size uint64) uint64 {
	return exact.RoundDown(min(size, cmp.Or(g.Maximum, size)), g.granule)
}

// atLeastMinimum raises a size to the least that a generation can have.
func (g generation) atLeastMinimum(size uint64) uint64 { return max(size, MinGeneration, g.granule) }

// sizeGenerations divides the heap between the nursery and tenure.
//
// Upstream: combinationMemoryParameterVerification.
func sizeGenerations(setup *collectors.Setup) (nursery, tenure generation, err error) {
	nursery = readGeneration(setup.Options, 2*setup.Granule, option.Xmn, option.Xmns, option.Xmnx)
	tenure = readGeneration(setup.Options, setup.Granule, option.Xmo, option.Xmos, option.Xmox)
	if setup.InitialHeapGiven || setup.InitialHeapSuggested {
		nursery.Initial, tenure.Initial = divideInitialHeap(setup, nursery, tenure)
	} else {
		nursery.Initial, tenure.Initial = defaultFirstSizes(setup, nursery, tenure)
	}
	if err := checkGenerations(setup, nursery, tenure); err != nil {
		return nursery, tenure, err
	}
	nursery.Maximum = max(nursery.Initial, cmp.Or(nursery.Maximum, nursery.fitted(setup.MaxHeap/4)))
	tenure.Maximum = min(cmp.Or(tenure.Maximum, setup.MaxHeap), setup.MaxHeap-nursery.Initial)
	return nursery, tenure, nil
}

// initialCeiling is the most that the first sizes may add up to. Only an -Xms does not give way to them.
func initialCeiling(setup *collectors.Setup) uint64 {
	if setup.InitialHeapGiven {
		return setup.InitialHeap
	}
	return setup.MaxHeap
}

// divideInitialHeap returns first sizes that add up to the initial heap. The nursery gets a quarter
// unless an option says otherwise.
func divideInitialHeap(setup *collectors.Setup, nursery, tenure generation) (young, old uint64) {
	total := setup.InitialHeap
	young, old = nursery.Initial, tenure.Initial
	switch {
	case young+old != 0 && total < initialCeiling(setup):
		return defaultFirstSizes(setup, nursery, tenure)
	case young != 0 && old != 0:
	case young != 0:
		old = tenure.fitted(exact.Excess(total, young))
	case old != 0:
		young = nursery.fitted(exact.Excess(total, old))
	default:
		young = nursery.fitted(nursery.atLeastMinimum(total / 4))
		old = tenure.fitted(exact.Excess(total, young))
		if setup.InitialHeapGiven { // the nursery takes what a limit on tenure has left over
			young = nursery.fitted(total - old)
		}
	}
	return young, old
}

// defaultFirstSizes gives each generation that no option has sized its own default, as far as there is room.
func defaultFirstSizes(setup *collectors.Setup, nursery, tenure generation) (young, old uint64) {
	usualYoung := exact.RoundUp(setup.InitialHeap/4, nursery.granule)
	usualOld := exact.RoundUp(setup.InitialHeap/4*3, tenure.granule)
	switch {
	case setup.MaxHeap < vmdefault.InitialHeap && setup.InitialHeap == setup.MaxHeap && !option.TunedFor(setup.Options, "throughput"):
		// The VM halves a heap that cannot start at the default size.
		usualYoung, usualOld = setup.MaxHeap/2, setup.MaxHeap/2
	case nursery.Initial == 0 && nursery.fitted(usualYoung)+tenure.fitted(usualOld) > setup.MaxHeap:
		// Rounding up has overfilled the heap, and the nursery gives way.
		usualYoung = nursery.fitted(setup.MaxHeap - tenure.fitted(usualOld))
		usualOld = setup.MaxHeap - usualYoung
	}
	if tenure.Initial != 0 {
		usualYoung = tenure.Initial / 3
	}
	roomBeside := func(other uint64) uint64 { return exact.Excess(setup.MaxHeap, other) }
	young = cmp.Or(nursery.Initial, nursery.fitted(min(nursery.atLeastMinimum(usualYoung), roomBeside(tenure.Initial))))
	old = cmp.Or(tenure.Initial, tenure.fitted(min(tenure.atLeastMinimum(usualOld), roomBeside(young))))
	return young, old
}

// checkGenerations refuses sizes that do not fit, or that fall short of an -Xms. Where the options
// alone are at fault, the user is shown the real VM's more exact reason instead.
func checkGenerations(setup *collectors.Setup, nursery, tenure generation) error {
	first := nursery.Initial + tenure.Initial
	switch {
	case min(nursery.Initial, tenure.Initial) < MinGeneration || first > initialCeiling(setup):
		return fmt.Errorf("a heap of %s has no room for both the nursery and tenure, which need at least %s each",
			units.FormatSize(initialCeiling(setup)), units.OptionSize(MinGeneration))
	case nursery.Maximum+tenure.Maximum > setup.MaxHeap:
		return fmt.Errorf("the largest nursery and tenure do not fit in the maximum heap of %s", units.FormatSize(setup.MaxHeap))
	case setup.InitialHeapGiven && first+nursery.granule <= setup.InitialHeap:
		return fmt.Errorf("the nursery and tenure add up to %s, and not to the initial heap of %s",
			units.FormatSize(first), units.FormatSize(setup.InitialHeap))
	}
	return nil
}
