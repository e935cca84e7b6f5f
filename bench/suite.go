package bench

import (
	"cmp"
	"math"
	"slices"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/exact"
)

// This file has what an experiment on several workloads needs beyond what one does.

// underEachWorkload multiplies the configs by the experiment's workloads, so that each workload's runs lie together.
func (e *Experiment) underEachWorkload(configs []heapsim.Config) (all []heapsim.Config, err error) {
	if len(e.Workloads) == 0 {
		return configs, nil
	}
	if c := e.Config; c.Workload != "" || c.Trace != "" || c.Program != nil || c.Loaded != nil {
		return nil, usagef("several workloads cannot be given with -trace, or with a workload that all the runs share")
	}
	for _, workload := range e.Workloads {
		if workload == "" {
			return nil, usagef("-workload has an empty name")
		}
		for _, config := range configs {
			config.Workload = workload
			all = append(all, config)
		}
	}
	return all, distinct("-workload", e.Workloads, func(workload string) string { return workload })
}

// byWorkload splits the results, since each workload has tables and plots of its own.
func (r *Results) byWorkload() (parts []*Results) {
	for _, rows := range partition(r.Rows, func(row Row) string { return row.GivenWorkload }) {
		parts = append(parts, &Results{Rows: rows, MinHeaps: r.MinHeaps})
	}
	return parts
}

// entrant is the groups of one collector, variant and heap: one for each workload.
type entrant []*group

// suiteTable has the geometric mean of each overhead. It leaves out an entrant unless all its runs completed.
func suiteTable(groups []*group) table {
	t := table{Title: "Geometric mean over the workloads", Lines: [][]string{{"collector", "heap", lbo.heading, cpuLBO.heading}}}
	workloads := len(partition(groups, func(g *group) string { return g.first.GivenWorkload }))
	var whole []entrant
	for _, e := range partition(groups, func(g *group) [2]string { return [2]string{g.name(), g.first.Heap} }) {
		lacksAMean := func(g *group) bool {
			return len(g.completed) < g.runs || g.estimate(lbo).mean*g.estimate(cpuLBO).mean == 0
		}
		if len(e) == workloads && !slices.ContainsFunc(e, lacksAMean) {
			whole = append(whole, e)
		}
	}
	elapsedCells, cpuCells := suiteCells(whole, lbo), suiteCells(whole, cpuLBO)
	for i, e := range whole {
		t.Lines = append(t.Lines, []string{e[0].name(), cmp.Or(e[0].first.Heap, unchanged), elapsedCells[i], cpuCells[i]})
	}
	return t
}

// suiteCells tests the means' own order, which can flip though each workload's holds.
func suiteCells(entrants []entrant, f *figure) (cells []string) {
	var standings []standing
	for _, e := range entrants {
		standings = append(standings, e.standingIn(f))
	}
	contests := rivalsAmong(standings, func(s standing) contest { return contest{heap: s.first.Heap} })
	for i, s := range standings {
		var marks []string
		if slices.ContainsFunc(entrants[i], (*group).hasFewCollections) {
			marks = append(marks, fewMark)
		}
		for _, rivals := range contests {
			isAmong := slices.ContainsFunc(rivals, func(rival standing) bool { return rival.group == s.group })
			if isAmong && s.flipsAmong(rivals) {
				marks = append(marks, flipMark)
			}
		}
		cells = append(cells, withMarks(f.format(s.mean), marks))
	}
	return cells
}

func (e entrant) standingIn(f *figure) standing {
	whole := standing{group: e[0]}
	var means []float64
	byModel := make([][]float64, len(e[0].first.reruns))
	for _, g := range e {
		s := g.standingIn(f)
		whole.mayFail = whole.mayFail || s.mayFail
		means = append(means, s.mean)
		byModel = byModel[:min(len(byModel), len(s.underModels))]
		for i := range byModel {
			byModel[i] = append(byModel[i], s.underModels[i])
		}
	}
	whole.mean = geometricMean(means)
	for _, values := range byModel {
		whole.underModels = append(whole.underModels, geometricMean(values))
	}
	return whole
}

// geometricMean is NaN unless all the values are above 0.
func geometricMean(values []float64) float64 {
	var sumOfLogs float64
	for _, value := range values {
		if !(value > 0) {
			return math.NaN()
		}
		sumOfLogs += exact.Log(value)
	}
	return exact.Exp(sumOfLogs / float64(len(values)))
}
