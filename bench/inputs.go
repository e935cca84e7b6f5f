package bench

import (
	"os"
	"slices"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/textfile"
)

// Inputs checks the experiment as far as that takes no run, and lists the files that its runs read.
func (e *Experiment) Inputs() ([]string, error) {
	quiet := *e
	quiet.Warn = nil
	setups, err := quiet.setups()
	if err != nil {
		return nil, err
	}
	return inputsOf(setups), nil
}

func inputsOf(setups []setup) (paths []string) {
	for _, s := range setups {
		for _, path := range slices.Concat(s.inputs, variantInputs(s.variant)) {
			paths = including(paths, path)
		}
	}
	return paths
}

// variantInputs lists the files that a variant's flags and options name, as in -costs=slow.yaml.
func variantInputs(variant string) (paths []string) {
	for word := range strings.FieldsSeq(variant) {
		flag, path, _ := strings.Cut(word, "=")
		if _, err := os.Stat(path); namesInput(flag) && err == nil { // a preset is no file
			paths = append(paths, path)
		}
	}
	return paths
}

func namesInput(flag string) bool {
	return flag == "-Xoptionsfile" ||
		slices.ContainsFunc(heapsim.Parameters(), func(p heapsim.Parameter) bool { return p.Input && "-"+p.Name == flag })
}

// prepareOneOfMany is [heapsim.Prepare] for a run that will be made more than once.
func prepareOneOfMany(config heapsim.Config) (*heapsim.Simulation, error) {
	beforeKeys, _, _ := strings.Cut(config.Workload, ":")
	if err := checkRereadable(config.Trace, config.Workload, beforeKeys); err != nil {
		return nil, err
	}
	sim, err := heapsim.Prepare(config)
	if err != nil {
		return nil, err
	}
	return sim, checkRereadable(sim.Inputs...)
}

func checkRereadable(paths ...string) error {
	if err := textfile.CheckRereadable(paths...); err != nil {
		return &heapsim.UsageError{Err: err}
	}
	return nil
}
