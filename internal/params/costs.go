package params

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/heapsim/heapsim/internal/costfile"
	"github.com/heapsim/heapsim/vm"
)

// copyOf returns a cost model that may be changed. Nil is the default one.
func copyOf(costs *vm.Costs) *vm.Costs {
	if costs == nil {
		return new(vm.DefaultCosts())
	}
	return new(*costs)
}

// CostFile is the path of a file that changes the cost model, or the name of a preset if there is no such file.
func CostFile() Kind[*vm.Costs] {
	return Kind[*vm.Costs]{
		onlyLast: true,
		Parse: func(path string, before *vm.Costs) (*vm.Costs, error) {
			if _, err := Text().Parse(path, ""); err != nil {
				return nil, err
			}
			file, err := os.Open(path)
			if errors.Is(err, os.ErrNotExist) {
				preset, found := costfile.Preset(path)
				if !found {
					return nil, fmt.Errorf("%w; the presets are openj9 and omr", err)
				}
				return &preset, nil
			}
			if err != nil {
				return nil, err
			}
			costs := copyOf(before)
			err = costfile.Read(costs, path, file)
			return costs, errors.Join(err, file.Close())
		},
		check: func(flag string, costs *vm.Costs) error {
			if err := costfile.Check(*costs); err != nil {
				return fmt.Errorf("%s: %w", flag, err)
			}
			return nil
		},
	}
}

// CostChanges is a list of NAME=TIME.
func CostChanges() Kind[*vm.Costs] {
	return Kind[*vm.Costs]{
		Parse: func(list string, before *vm.Costs) (*vm.Costs, error) {
			costs := copyOf(before)
			for _, item := range SplitList(list) {
				name, value, _ := strings.Cut(item, "=")
				if name == "" || value == "" {
					return nil, fmt.Errorf("%.40q is not NAME=TIME, as in markObject=20ns", item)
				}
				if err := costfile.Set(costs, name, value); err != nil {
					return nil, err
				}
			}
			return costs, nil
		},
		format: func(costs *vm.Costs) []string { return asList(costfile.Changes(*costs)) },
	}
}
