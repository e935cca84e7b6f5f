package bench

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/heapsim/heapsim/internal/printable"
	"github.com/heapsim/heapsim/internal/units"
)

// widestAcross is the most groups that a terminal shows side by side.
const widestAcross = 6

// table has a line for each group, and the figures of one section. Its first line is the heading.
type table struct {
	Title string
	Lines [][]string
}

// labels counts the cells at the start of a line that say which group it is.
const labels = 2

func tablesOf(groups []*group) (tables []table) {
	for i, s := range sections {
		figures := slices.DeleteFunc(slices.Clone(s.figures), func(f *figure) bool { return !worthShowing(f, groups) })
		withOutcome := i == 0
		if len(figures) > 0 || withOutcome {
			tables = append(tables, table{s.title, linesOf(groups, figures, withOutcome)})
		}
	}
	return tables
}

func worthShowing(f *figure, groups []*group) bool {
	if f == shutdown || f == maxWorkloadPause {
		return anySample(groups, hasShutdown)
	}
	return anySample(groups, func(s sample) bool { return !math.IsNaN(f.of(s)) })
}

func linesOf(groups []*group, figures []*figure, withOutcome bool) [][]string {
	heading := []string{"collector", "heap"}
	if withOutcome {
		heading = append(heading, "outcome")
	}
	for _, f := range figures {
		heading = append(heading, f.heading)
	}
	lines := [][]string{heading}
	for _, g := range groups {
		line := []string{g.name(), g.heap()}
		if withOutcome {
			line = append(line, g.outcome())
		}
		for _, f := range figures {
			line = append(line, withMarks(g.estimate(f).text(f), g.marks(f)))
		}
		lines = append(lines, line)
	}
	return lines
}

// fewMark follows the figures that most invite a conclusion from a run with too few collections.
const fewMark = "!"

func (g *group) marks(f *figure) (marks []string) {
	if (f == collections || f == lbo || f == cpuLBO) && g.hasFewCollections() {
		marks = append(marks, fewMark)
	}
	if slices.Contains(g.flips, f) {
		marks = append(marks, flipMark)
	}
	return marks
}

func withMarks(text string, marks []string) string {
	return strings.TrimSpace(text + " " + strings.Join(marks, ""))
}

func (g *group) heap() string {
	size := units.FormatSize(g.first.MaxHeapBytes)
	if strings.HasSuffix(g.first.Heap, "x") {
		return size + " (" + g.first.Heap + ")"
	}
	return size
}

func (g *group) outcome() string {
	switch len(g.completed) {
	case g.runs:
		return "completed"
	case 0:
		return "out of memory"
	}
	return fmt.Sprintf("%d of %d completed", len(g.completed), g.runs)
}

func (e estimate) text(f *figure) string {
	switch e.n {
	case 0:
		return "-"
	case 1:
		return f.format(e.mean)
	}
	return f.format(e.mean) + " ±" + f.format(e.margin)
}

func (r *Results) title() string {
	name := r.Rows[0].Workload
	if slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Workload != name }) {
		name, _, _ = strings.Cut(name, ":")
	}
	return printable.Line(name)
}

// ordersTitle heads the orders that were tested against the cost model's error.
const ordersTitle = "In order, best first"

// WriteTable writes the summary for people. Each workload has one table with a column for each group
// if they are few, and otherwise a table for each kind of figure.
func (r *Results) WriteTable(w io.Writer) error {
	if len(r.Rows) == 0 {
		return nil
	}
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	groups := groupsOf(r.Rows)
	parts := r.byWorkload()
	notes := r.generalNotes(groups)
	if len(parts) == 1 {
		r.writeWorkload(out, groups)
		notes = append(notes, r.workloadNotes(groups)...)
	} else {
		for _, part := range parts {
			own := groupsOf(part.Rows)
			part.writeWorkload(out, own)
			writeParagraph(out, part.workloadNotes(own))
			fmt.Fprintln(out)
		}
		suite := suiteTable(groups)
		fmt.Fprintln(out, suite.Title)
		writeCells(out, suite.Lines)
	}
	writeParagraph(out, notes)
	return out.Flush()
}

func (r *Results) writeWorkload(out io.Writer, groups []*group) {
	tables := tablesOf(groups)
	if len(groups) <= widestAcross {
		tables = []table{across(tables)}
	}
	fmt.Fprintln(out, r.title())
	for _, t := range tables {
		writeCells(out, t.Lines)
	}
	if orders := orderLines(groups); len(orders) > 0 {
		writeCells(out, slices.Concat([][]string{{ordersTitle + ":"}}, orders))
	}
}

func writeCells(out io.Writer, lines [][]string) {
	var joined []string
	for _, cells := range lines {
		joined = append(joined, strings.Join(cells, "\t"))
	}
	writeParagraph(out, joined)
}

func writeParagraph(out io.Writer, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(out, "\n%s\n", strings.Join(lines, "\n"))
	}
}

// across joins the tables, and turns their columns into lines.
func across(tables []table) (joined table) {
	from := 0
	for _, t := range tables {
		for column := from; column < len(t.Lines[0]); column++ {
			var line []string
			for _, cells := range t.Lines {
				line = append(line, cells[column])
			}
			joined.Lines = append(joined.Lines, line)
		}
		from = labels
	}
	return joined
}

// WriteText writes, for people, the figures that a run's own summary lacks.
func (m Metrics) WriteText(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	window := func(name string, utilisation float64, length, start int64) {
		fmt.Fprintf(out, "  %s\t%s in the %s from %s\n",
			name, asPercent(utilisation), units.FormatDuration(length), units.FormatDuration(start))
	}
	window("MMU", m.MMU, min(m.WindowNs, m.WorkloadNs), m.MMUStartNs)
	window("BMU", m.BMU, m.BMULengthNs, m.BMUStartNs)
	g := group{completed: []sample{{Row: Row{Metrics: m}}}}
	for _, f := range slices.Concat([]*figure{markCons, fragmented}, oracleFigures) {
		e := g.estimate(f)
		if e.n > 0 {
			fmt.Fprintf(out, "  %s\t%s\n", f.heading, e.text(f))
		}
	}
	return out.Flush()
}
