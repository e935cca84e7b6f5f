package main

import (
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/heapsim/heapsim/internal/figures"
)

// folds is how many groups the programs are dealt into.
const folds = 5

// trial is a series' simulated time over its real time, by a fit that saw no run of its program.
type trial struct {
	series
	ratio float64
}

// crossValidate fits once for each group of programs, without that group, and tries the result on it.
func crossValidate(all []series, names []string) ([]trial, error) {
	foldOf := map[string]int{}
	for _, s := range all {
		if _, dealt := foldOf[s.run.program]; !dealt {
			foldOf[s.run.program] = len(foldOf) % folds
		}
	}
	var trials []trial
	for fold := range folds {
		heldOut := func(s series) bool { return foldOf[s.run.program] == fold }
		m, err := fit(equationsOf(slices.DeleteFunc(slices.Clone(all), heldOut)), names)
		if err != nil {
			return nil, err
		}
		for _, s := range all {
			if heldOut(s) {
				trials = append(trials, trial{s, s.ratio(m)})
			}
		}
	}
	return trials, nil
}

// errorTable has a row for each group of trials. Those with no group are left out.
func errorTable(heading string, trials []trial, group func(trial) string) string {
	ratios := map[string][]float64{}
	for _, t := range trials {
		if name := group(t); name != "" {
			ratios[name] = append(ratios[name], t.ratio)
		}
	}
	table := figures.NewTable(1, heading, "Series", "Median ratio", "10th to 90th percentile")
	for _, name := range slices.Sorted(maps.Keys(ratios)) {
		sorted := slices.Sorted(slices.Values(ratios[name]))
		at := func(share float64) float64 { return stat.Quantile(share, stat.Empirical, sorted, nil) }
		table.Add(name, len(sorted), fmt.Sprintf("%.2f", at(0.5)), fmt.Sprintf("%.2f to %.2f", at(0.1), at(0.9)))
	}
	return table.String()
}

func byPhase(t trial) string { return t.phase }

// bySource groups the traces, which are most of any pause, by where their logs came from.
func bySource(t trial) string {
	switch {
	case !slices.Contains([]string{"scavenge", "copy-forward", "mark"}, t.phase):
		return ""
	case t.run.twinArgs != nil:
		return "test programs, which have twins"
	case t.run.program == t.run.name:
		return "production servers"
	default:
		return "javac, H2 and Rhino"
	}
}
