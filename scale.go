package heapsim

import (
	"fmt"
	"slices"

	"github.com/heapsim/heapsim/internal/setup"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads"
)

// heapPerScale is the least heap for each step of the scale, in bytes. It holds some 30,000 small records.
const heapPerScale = 2 * units.MiB

// settleScale refuses a run that cannot be scaled, and lowers a scale that is too coarse for the heap.
func (r *resolved) settleScale(machine *vm.Settings, collector string) (warnings []string, err error) {
	if machine.Scale <= 1 {
		return nil, nil
	}
	replaced := slices.ContainsFunc(r.Collectors, func(own Collector) bool { return own.Name == collector })
	if err := r.workload.CheckScalable(); err != nil {
		return nil, r.scaleError(err)
	}
	if replaced || !setup.IsVMPolicy(collector) {
		return nil, r.scaleError(fmt.Errorf("the collector %s cannot be scaled: only OpenJ9's policies can", collector))
	}
	if most := max(int(machine.MaxHeap/heapPerScale), 1); machine.Scale > most {
		warnings = append(warnings, fmt.Sprintf("the run has a scale of %d, not %d, as a heap of %s would hold too few objects",
			most, machine.Scale, units.FormatSize(machine.MaxHeap)))
		machine.Scale = most
	}
	return warnings, nil
}

// scaleError names the flag, or the line of the workload's file if the scale is the file's.
func (r *resolved) scaleError(problem error) error {
	if r.Scale == r.workload.Scale {
		return &workloads.InputError{
			Source: r.workload.Name, Line: r.workload.LineOf("scale", 0), Err: fmt.Errorf("scale: %w; give -scale 1", problem),
		}
	}
	return fmt.Errorf("-scale: %w", problem)
}
