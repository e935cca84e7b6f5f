package cli

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/heapsim/heapsim/bench"
	"github.com/heapsim/heapsim/cmd/internal/whatif"
	"github.com/heapsim/heapsim/internal/printable"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/workloads"
)

// predictRanges follows a comparison with the ranges for each of its settings, if the workload file has alternatives.
func (a *app) predictRanges(rows []bench.Row, jobs int) error {
	var labels []string
	var predictions []*whatif.Prediction
	var alternatives []workloads.Alternative
	for i := range rows {
		row := &rows[i]
		label := strings.Join(strings.Fields(strings.Join([]string{row.GivenWorkload, row.Collector, row.Heap, row.Variant}, " ")), " ")
		config := row.Config()
		if slices.Contains(labels, label) || !workloads.NamesFile(config.Workload) {
			continue // another seed of the same settings, or a built-in workload
		}
		workload, err := workloads.Parse(config.Workload, 0)
		if err != nil {
			return err
		}
		if len(workload.Plan.Alternatives) == 0 {
			continue
		}
		program, err := whatif.NewProgram(config.Workload, workload.Plan)
		if err != nil {
			return err
		}
		prediction, err := program.Predict(a.ctx, config, cmp.Or(jobs, runtime.GOMAXPROCS(0)))
		if err != nil {
			return err
		}
		labels, predictions = append(labels, label), append(predictions, prediction)
		alternatives = append(alternatives, workload.Plan.Alternatives...)
	}
	if len(predictions) > 0 {
		out := printable.Writer{To: a.prose}
		printRanges(out, labels, predictions)
		printUnknowns(out, alternatives)
	}
	return nil
}

func outcomeOf(p *whatif.Prediction) string {
	switch p.OutOfMemory {
	case 0:
		return "completes"
	case p.Models:
		return "runs out of memory, or thrashes"
	}
	return fmt.Sprintf("may run out of memory, or thrash: %d of %d models do", p.OutOfMemory, p.Models)
}

func formatRange(r whatif.Range, format func(int64) string) string {
	if r.Low == r.High {
		return format(r.Best)
	}
	return fmt.Sprintf("%s (%s to %s)", format(r.Best), format(r.Low), format(r.High))
}

func timeRange(r whatif.Range) string { return formatRange(r, units.FormatDuration[int64]) }

func countRange(r whatif.Range) string {
	return formatRange(r, func(n int64) string { return units.FormatCount(uint64(n)) })
}

// printRanges prints a table of predictions, each under its label.
func printRanges(w io.Writer, labels []string, predictions []*whatif.Prediction) {
	fmt.Fprintln(w, "\nPredictions, with the ranges that the workload's alternatives and the usual error allow:")
	out := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprintln(out, "\tcollections\tbytes moved\ttotal pause\tlongest pause\toutcome")
	for i, p := range predictions {
		moved := formatRange(p.MovedBytes, func(bytes int64) string { return units.FormatSize(uint64(bytes)) })
		cells := []string{countRange(p.Collections), moved, timeRange(p.PausedNs), timeRange(p.MaxPauseNs)}
		if p.OutOfMemory == p.Models {
			cells = []string{"-", "-", "-", "-"}
		}
		fmt.Fprintf(out, "%s\t%s\t%s\n", printable.Line(labels[i]), strings.Join(cells, "\t"), outcomeOf(p))
	}
	_ = out.Flush() // the stream keeps the error
}
