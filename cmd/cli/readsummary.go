package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/findings"
	"github.com/heapsim/heapsim/cmd/internal/reading"
	"github.com/heapsim/heapsim/internal/printable"
	"github.com/heapsim/heapsim/internal/units"
)

// printReading tells a person how a logged run went.
func printReading(w io.Writer, number int, r *reading.Result) {
	s := r.Summary
	title := printable.Line(r.Title())
	if number > 1 {
		title = fmt.Sprintf("run %d, %s", number, title)
	}
	fmt.Fprintf(w, "%s: %s under %s", title, units.FormatDuration(s.ElapsedNs),
		printable.Line(cmp.Or(s.Collector, "a policy that the log does not name")))
	if r.Started != "" {
		fmt.Fprintf(w, ", from %s", r.Started)
	}
	if s.Outcome == heapsim.OutOfMemory {
		fmt.Fprint(w, "; it ran out of memory")
	}
	fmt.Fprintln(w)

	size := units.FormatSize
	if s.Pauses > 0 {
		summaryRow(w, "throughput", "%s of the time outside pauses", percent(throughputOf(&s.Summary)))
	}
	if s.Tells("allocatedBytes") {
		summaryRow(w, "allocated", "%s, %s", size(s.AllocatedBytes), rate(s.AllocatedBytes, s.ElapsedNs))
	}
	if s.Tells("copiedBytes") {
		printMoved(w, s.Summary)
	}
	if r.PeakUsedBytes > 0 && r.Quanta.Count == 0 {
		limit := ""
		if s.Tells("maxHeapBytes") {
			limit = ", of at most " + size(s.MaxHeapBytes)
		}
		summaryRow(w, "peak heap", "%s used, %s committed%s", size(r.PeakUsedBytes), size(r.PeakHeapBytes), limit)
	}
	if s.Tells("scavenges") && s.Tells("partials") {
		summaryRow(w, "collections", "%s", collections(s.Summary))
	}
	printLoggedTimes(w, r)
	printFindings(w, r.Findings)
}

func throughputOf(s *heapsim.Summary) float64 {
	return 1 - min(1, float64(s.PausedNs)/float64(max(s.ElapsedNs, 1)))
}

func printLoggedTimes(w io.Writer, r *reading.Result) {
	if r.Summary.Pauses == 0 {
		return
	}
	format := units.FormatDuration[int64]
	printTimesHeading(w)
	if q := r.Quanta; q.Count > 0 { // a heartbeat tells no percentiles
		timesRow(w, "quantum", units.FormatCount(q.Count), format(int64(q.Total)), "-", "-", "-", format(int64(q.Longest)))
	}
	for _, k := range r.Kinds {
		printLengths(w, k)
	}
}

func printFindings(w io.Writer, found []findings.Finding) {
	fmt.Fprintln(w)
	if len(found) == 0 {
		fmt.Fprintln(w, "No findings.")
	}
	for i, f := range found {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintf(w, "%s: %s\n", f.Kind, printable.Line(f.Summary))
		for _, e := range f.Evidence {
			place := cmp.Or(e.Timestamp, units.FormatDuration(e.Time))
			if e.Pause != 0 {
				place = fmt.Sprintf("pause %d, %s", e.Pause, place)
			}
			fmt.Fprintf(w, "  %s: %s\n", place, printable.Line(e.Text))
		}
		fmt.Fprintf(w, "  %s\n", f.Advice)
	}
}

// comparedFigures are the rows of a comparison. Each shows only if the log tells the figure that it needs.
var comparedFigures = []struct {
	name, needs string
	of          func(*heapsim.Summary) string
}{
	{"collector", "collector", func(s *heapsim.Summary) string { return printable.Line(s.Collector) }},
	{"maximum heap", "maxHeapBytes", func(s *heapsim.Summary) string { return units.FormatSize(s.MaxHeapBytes) }},
	{"time", "elapsedNs", func(s *heapsim.Summary) string { return units.FormatDuration(s.ElapsedNs) }},
	{"throughput", "pausedNs", func(s *heapsim.Summary) string { return percent(throughputOf(s)) }},
	{"pauses", "pauses", func(s *heapsim.Summary) string { return units.FormatCount(s.Pauses) }},
	{"total pause", "pausedNs", func(s *heapsim.Summary) string { return units.FormatDuration(s.PausedNs) }},
	{"longest pause", "maxPauseNs", func(s *heapsim.Summary) string { return units.FormatDuration(s.MaxPauseNs) }},
	{"young collections", "partials", func(s *heapsim.Summary) string { return units.FormatCount(s.Scavenges + s.Partials) }},
	{"global collections", "globals", func(s *heapsim.Summary) string { return units.FormatCount(s.Globals) }},
	{"allocation", "allocatedBytes", func(s *heapsim.Summary) string { return rate(s.AllocatedBytes, s.ElapsedNs) }},
	{"promotion", "tenuredBytes", func(s *heapsim.Summary) string { return rate(s.TenuredBytes, s.ElapsedNs) }},
}

// printComparison puts runs side by side, as many to a table as fit a terminal.
func printComparison(w io.Writer, all reading.Results) {
	const runsToATable = 4
	number := 0
	for runs := range slices.Chunk(all, runsToATable) {
		out := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
		line := func(name string, cell func(*reading.Result) string) {
			fmt.Fprint(out, name)
			for _, r := range runs {
				fmt.Fprint(out, "\t", cmp.Or(cell(r), "-"))
			}
			fmt.Fprintln(out)
		}
		fmt.Fprintln(w)
		line("", func(*reading.Result) string {
			number++
			return fmt.Sprint("run ", number)
		})
		line("log", func(r *reading.Result) string { return printable.Line(r.Files[0]) })
		for _, figure := range comparedFigures {
			line(figure.name, func(r *reading.Result) string {
				if !r.Summary.Tells(figure.needs) {
					return ""
				}
				return figure.of(&r.Summary.Summary)
			})
		}
		line("findings", kindsOfFindings)
		_ = out.Flush() // the stream keeps the error
	}
}

func kindsOfFindings(r *reading.Result) string {
	var kinds []string
	for _, f := range r.Findings {
		kinds = append(kinds, f.Kind)
	}
	return cmp.Or(strings.Join(kinds, ", "), "none")
}
