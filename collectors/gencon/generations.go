package gencon

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/units"
)

// generation is the first and the largest size of the nursery or of tenure. Until they are
// settled, 0 means that no option gave one.
type generation struct {
	initial, maximum uint64
	// culprit is the option to blame if the generation does not fit, as it was typed.
	culprit, maximumTyped string
}

func (g *generation) limited(size uint64) uint64 { return min(size, cmp.Or(g.maximum, size)) }

type sizeOption = *option.Option[uint64]

// generationOptions are an option such as -Xmn, and its two halves.
type generationOptions struct {
	name                   string
	granule                uint64
	both, initial, maximum sizeOption
}

func (g generationOptions) read(setup *collectors.Setup) (generation, error) {
	initial, initialTyped, initialErr := g.readBound(setup, g.initial)
	maximum, maximumTyped, maximumErr := g.readBound(setup, g.maximum)
	return generation{initial, maximum, cmp.Or(initialTyped, maximumTyped), maximumTyped}, cmp.Or(maximumErr, initialErr)
}

// readBound returns one half's size, and the option that gave it as it was typed.
func (g generationOptions) readBound(setup *collectors.Setup, bound sizeOption) (size uint64, typed string, err error) {
	o := setup.Options
	if g.both.Given(o) {
		bound = g.both
	}
	if !bound.Given(o) {
		return 0, "", nil
	}
	size, typed = exact.RoundDown(bound.Get(o), g.granule), bound.Typed(o)
	switch {
	case size < MinGeneration:
		err = fmt.Errorf("%s is too small: %s needs at least %s", typed, g.name, units.OptionSize(MinGeneration))
	case size > setup.MaxHeap:
		err = fmt.Errorf("%s is above the maximum heap of %s", typed, units.FormatSize(setup.MaxHeap))
	}
	return size, typed, err
}

// sizeGenerations divides the heap between the nursery and tenure.
// Upstream: independentMemoryParameterVerification and combinationMemoryParameterVerification.
func sizeGenerations(setup *collectors.Setup) (nursery, tenure generation, err error) {
	nursery, nurseryErr := generationOptions{"the nursery", NurseryGranule, option.Xmn, option.Xmns, option.Xmnx}.read(setup)
	tenure, tenureErr := generationOptions{"tenure", heap.RegionSize, option.Xmo, option.Xmos, option.Xmox}.read(setup)
	if err := cmp.Or(nurseryErr, tenureErr); err != nil {
		return nursery, tenure, err
	}
	if nursery.maximum != 0 && tenure.maximum != 0 && nursery.maximum+tenure.maximum > setup.MaxHeap {
		return nursery, tenure, fmt.Errorf("%s and %s add up to more than the maximum heap of %s",
			nursery.maximumTyped, tenure.maximumTyped, units.FormatSize(setup.MaxHeap))
	}
	nursery.initial, tenure.initial = divideInitialHeap(setup, nursery, tenure)
	if err := checkInitialHeap(setup, nursery, tenure); err != nil {
		return nursery, tenure, err
	}
	nursery.maximum = max(nursery.initial, cmp.Or(nursery.maximum, exact.RoundDown(setup.MaxHeap/4, NurseryGranule)))
	tenure.maximum = min(cmp.Or(tenure.maximum, setup.MaxHeap), setup.MaxHeap-nursery.initial)
	return nursery, tenure, nil
}

// initialCeiling is the most that the first sizes may add up to. A default -Xms gives way to them.
func initialCeiling(setup *collectors.Setup) (size uint64, name string) {
	if setup.InitialHeapGiven {
		return setup.InitialHeap, "initial"
	}
	return setup.MaxHeap, "maximum"
}

// divideInitialHeap returns the first sizes. The nursery gets a quarter unless an option says otherwise.
func divideInitialHeap(setup *collectors.Setup, nursery, tenure generation) (young, old uint64) {
	total := setup.InitialHeap
	ceiling, _ := initialCeiling(setup)
	young, old = nursery.initial, tenure.initial
	switch {
	case young != 0 && old != 0:
	case young != 0 && total == ceiling:
		old = tenure.limited(exact.Excess(total, young))
	case young != 0:
		old = tenure.limited(min(max(MinGeneration, exact.RoundDown(total/4*3, heap.RegionSize)), ceiling-young))
	case old != 0 && total == ceiling:
		young = nursery.limited(exact.RoundDown(exact.Excess(total, old), NurseryGranule))
	case old != 0:
		young = nursery.limited(exact.RoundDown(min(max(MinGeneration, old/3), ceiling-old), NurseryGranule))
	default:
		young = nursery.limited(max(MinGeneration, exact.RoundDown(total/4, NurseryGranule)))
		old = tenure.limited(exact.Excess(total, young))
		if setup.InitialHeapGiven { // the nursery takes what a limit on tenure has left over
			young = nursery.limited(exact.RoundDown(total-old, NurseryGranule))
		}
	}
	return young, old
}

// checkInitialHeap refuses first sizes that do not fit, or that fall short of an explicit -Xms.
func checkInitialHeap(setup *collectors.Setup, nursery, tenure generation) error {
	ceiling, ceilingName := initialCeiling(setup)
	sum := nursery.initial + tenure.initial
	typed := slices.DeleteFunc([]string{nursery.culprit, tenure.culprit}, func(s string) bool { return s == "" })
	culprits := strings.Join(typed, " and ")
	switch {
	case ceiling < 2*MinGeneration:
		return fmt.Errorf("-Xms is too small: gencon needs at least %s", units.OptionSize(2*MinGeneration))
	case nursery.initial < MinGeneration || tenure.initial < MinGeneration || sum > ceiling:
		return fmt.Errorf("with %s, the %s heap of %s has no room for both the nursery and tenure, which need at least %s each",
			culprits, ceilingName, units.FormatSize(ceiling), units.OptionSize(MinGeneration))
	case setup.InitialHeapGiven && sum+NurseryGranule <= setup.InitialHeap:
		return fmt.Errorf("with %s, the nursery and tenure add up to %s, and not to the initial heap of %s",
			culprits, units.FormatSize(sum), units.FormatSize(setup.InitialHeap))
	}
	return nil
}
