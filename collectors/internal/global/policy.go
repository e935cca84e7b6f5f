package global

import (
	"fmt"

	"github.com/heapsim/heapsim/collectors"
	"github.com/heapsim/heapsim/collectors/internal/sizing"
	"github.com/heapsim/heapsim/collectors/option"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/units"
)

// SetUpFlat applies every option to the settings of a heap that has no nursery.
func SetUpFlat(setup *collectors.Setup, s *Settings) error {
	if err := ReadOptions(setup.Options, s); err != nil {
		return err
	}
	return SizeFlat(setup, s)
}

// SizeFlat sizes a heap that is all tenure, so that the -Xmo options are other names for its bounds.
func SizeFlat(setup *collectors.Setup, s *Settings) error {
	o := setup.Options
	initial, maximum := option.Xmos, option.Xmox
	if option.Xmo.Given(o) {
		initial, maximum = option.Xmo, option.Xmo
	}
	s.Maximum = exact.RoundDown(maximum.Or(o, setup.MaxHeap), setup.Granule)
	s.Initial = exact.RoundDown(initial.Or(o, min(setup.InitialHeap, s.Maximum)), setup.Granule)
	switch {
	case s.Maximum < units.MiB || s.Maximum > setup.MaxHeap:
		return fmt.Errorf("%s must be from 1m to the maximum heap of %s", maximum.Typed(o), units.OptionSize(setup.MaxHeap))
	case s.Initial == 0 || s.Initial > s.Maximum:
		return fmt.Errorf("%s must be from 64k to %s", initial.Typed(o), units.OptionSize(s.Maximum))
	case setup.InitialHeapGiven && s.Initial != setup.InitialHeap:
		culprit := maximum
		if initial.Wins(o, maximum) {
			culprit = initial
		}
		return fmt.Errorf("%s does not agree with the initial heap of %s, which under this policy is all tenure",
			culprit.Typed(o), units.OptionSize(setup.InitialHeap))
	}
	setup.InitialHeap = s.Initial
	sizing.RaiseToNursery(setup, s.Maximum)
	s.Initial = setup.InitialHeap
	sizing.Settle(setup, sizing.Bounds{}, sizing.Bounds{Initial: s.Initial, Maximum: s.Maximum})
	if ForbidsGrowth(o) {
		s.Maximum = s.Initial
	}
	return nil
}
