package bench

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/heapsim/heapsim/bench/internal/costerror"
	"github.com/heapsim/heapsim/internal/latemark"
	"github.com/heapsim/heapsim/internal/printable"
	"github.com/heapsim/heapsim/internal/units"
)

// generalNotes say how to read the figures, and how far to trust them.
func (r *Results) generalNotes(groups []*group) []string {
	seeds := "One seed: -seeds gives confidence intervals, which cover the seeds, not the cost model's error."
	if groups[0].runs > 1 {
		seeds = fmt.Sprintf("Means of %d seeds, ± the 95%% confidence interval. "+
			"The intervals cover the seeds, not the cost model's error.", groups[0].runs)
	}
	notes := []string{seeds, "LBO is time over the least time, less collecting, of any run here. " +
		"MMU and BMU are for windows of " + units.FormatDuration(r.Rows[0].WindowNs) + "."}
	return append(notes, costErrorNotes(groups)...)
}

// workloadNotes say what stands out in the runs of one workload.
func (r *Results) workloadNotes(groups []*group) []string {
	return slices.Concat(fewCollectionsNotes(groups), fragileNotes(groups), r.warmUpNotes(),
		r.shutdownNotes(groups), lateMarkNotes(groups), r.shortageNotes(), r.minHeapNotes())
}

// costErrorNotes explain the marks, or else say how to get them.
func costErrorNotes(groups []*group) (notes []string) {
	if !slices.ContainsFunc(groups, (*group).wasRerun) {
		if len(rivalGroups(groups)) > 0 && anySample(groups, func(sample) bool { return true }) {
			notes = append(notes, "No ordering was tested against the cost model's error: -cost-error does that.")
		}
		return notes
	}
	return []string{fmt.Sprintf("%s marks an ordering that flips within the cost model's error, so do not rely on it. "+
		"< held in reruns under %d cost models at the edges of that error.", flipMark, len(costerror.Models))}
}

// fragileNotes name the groups that completed only thanks to the costs as given.
func fragileNotes(groups []*group) (notes []string) {
	for _, g := range groups {
		if g.failsUnderAModel() {
			notes = append(notes, fmt.Sprintf("Within the cost model's error, %s can run out of memory in %s.", g.name(), g.heap()))
		}
	}
	return notes
}

func fewCollectionsNotes(groups []*group) []string {
	if !slices.ContainsFunc(groups, (*group).hasFewCollections) {
		return nil
	}
	return []string{fmt.Sprintf("%s marks a run with too few collections to mean anything: fewer than %d. "+
		"Run longer, or in a smaller heap.", fewMark, leastCollections)}
}

// warmUpNotes give the warm-ups as they came out, which differs between runs.
func (r *Results) warmUpNotes() []string {
	var times, sizes []float64
	for _, row := range r.Rows {
		if row.WarmUp != nil {
			times = append(times, float64(row.WarmUpNs))
			sizes = append(sizes, float64(row.WarmUpBytes))
		}
	}
	if len(times) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The figures leave out a warm-up of %s, in which %s was allocated.", span(times, asTime), span(sizes, asSize))}
}

func span(values []float64, format func(float64) string) string {
	ends := []string{format(slices.Min(values)), format(slices.Max(values))}
	return strings.Join(slices.Compact(ends), " to ")
}

func (r *Results) minHeapNotes() (notes []string) {
	for _, name := range slices.Sorted(maps.Keys(r.MinHeaps)) {
		if slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Workload == name }) {
			notes = append(notes, fmt.Sprintf("1x is %s, the least heap in which any of the collectors completes %s.",
				units.FormatSize(r.MinHeaps[name]), printable.Line(name)))
		}
	}
	return notes
}

// shutdownNotes keep a reader from taking the shutdown for a pause that the program met.
func (r *Results) shutdownNotes(groups []*group) (notes []string) {
	if anySample(groups, hasShutdown) {
		notes = append(notes, "The shutdown is a collection that ends after the workload has. "+
			"It counts among the pauses, but not in the costs, MMU or BMU.")
	}
	var names []string
	for _, g := range groups {
		if slices.ContainsFunc(g.completed, shutdownIsLongest) {
			names = including(names, g.name())
		}
	}
	if len(names) > 0 {
		notes = append(notes, fmt.Sprintf("In runs of %s, the max pause is the shutdown. The longest that the program met is %q.",
			strings.Join(names, ", "), maxWorkloadPause.heading))
	}
	if slices.ContainsFunc(r.Rows, func(row Row) bool { return row.ShutdownNs == nil && *row.withShutdown().ShutdownNs > 0 }) {
		notes = append(notes, "An earlier sim saved some of these runs, and left the shutdown out of their median and p99 pauses.")
	}
	return notes
}

// shortageNotes say why each collector and variant ran out of memory, in the largest heap in which it did.
func (r *Results) shortageNotes() (notes []string) {
	var names []string
	largest := map[string]Row{}
	for _, row := range r.Rows {
		name := row.name()
		// A run that an earlier sim saved has no reason.
		if row.Shortage.String() != "" && row.MaxHeapBytes > largest[name].MaxHeapBytes {
			names = including(names, name)
			largest[name] = row
		}
	}
	for _, name := range names {
		row := largest[name]
		notes = append(notes, fmt.Sprintf("Out of memory under %s in %s (seed %d): %s",
			name, units.FormatSize(row.MaxHeapBytes), row.Seed, printable.Line(row.Shortage.String())))
	}
	return notes
}

// lateMarkNotes say why optavgpause can look no better than optthruput.
func lateMarkNotes(groups []*group) []string {
	var names []string
	var late, globals uint64
	for _, g := range groups {
		for _, s := range g.completed {
			if s.LateMarks != nil {
				names = including(names, g.name())
				late += *s.LateMarks
				globals += s.collections() // with no nursery, all are global
			}
		}
	}
	if late == 0 {
		return nil
	}
	return []string{fmt.Sprintf("In runs of %s, %d of %d global collections came before a concurrent mark could finish.",
		strings.Join(names, ", "), late, globals), latemark.Advice}
}
