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
	"github.com/heapsim/heapsim/workloads"
)

// predictRanges follows a comparison with the ranges for each of its settings, if the workload file has alternatives.
func (a *app) predictRanges(rows []bench.Row, jobs int) error {
	var labels []string
	var predictions []*whatif.Prediction
	var alternatives []workloads.Alternative
	for i := range rows {
		row := &rows[i]
		label := settingsOf(row)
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
		labels = append(labels, label)
		predictions = append(predictions, prediction)
		alternatives = append(alternatives, workload.Plan.Alternatives...)
	}
	if len(predictions) > 0 {
		out := printable.Writer{To: a.prose}
		printRanges(out, labels, predictions)
		printUnknowns(out, alternatives)
	}
	return nil
}

// settingsOf names a row's place in the comparison, but for its seed.
func settingsOf(row *bench.Row) string {
	parts := []string{row.GivenWorkload, row.Collector, row.Heap, row.Variant}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

// printRanges prints a table of predictions, each under its label.
func printRanges(w io.Writer, labels []string, predictions []*whatif.Prediction) {
	fmt.Fprintln(w, "\nPredictions, with the ranges that the workload's alternatives and the usual error allow:")
	out := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprintln(out, "\tcollections\tbytes moved\ttotal pause\tlongest pause\toutcome")
	for i, p := range predictions {
		var cells []string
		for _, figure := range p.Figures() {
			cells = append(cells, figure.Range)
		}
		fmt.Fprintf(out, "%s\t%s\t%s\n", printable.Line(labels[i]), strings.Join(cells, "\t"), p.Outcome())
	}
	_ = out.Flush() // the stream keeps the error
}
