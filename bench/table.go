package bench

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/heapsim/heapsim/internal/latemark"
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
			line = append(line, g.estimate(f).text(f))
		}
		lines = append(lines, line)
	}
	return lines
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

// notes say how to read the figures, and how far to trust them.
func (r *Results) notes(groups []*group) []string {
	seeds := "One seed: -seeds gives confidence intervals, which cover the seeds, not the cost model's error."
	if groups[0].runs > 1 {
		seeds = fmt.Sprintf("Means of %d seeds, ± the 95%% confidence interval. "+
			"The intervals cover the seeds, not the cost model's error.", groups[0].runs)
	}
	notes := []string{seeds, "LBO is time over the least time, less collecting, of any run here. " +
		"MMU and BMU are for windows of " + units.FormatDuration(r.Rows[0].WindowNs) + "."}
	notes = slices.Concat(notes, r.shutdownNotes(groups), lateMarkNotes(groups), r.shortageNotes())
	for _, name := range slices.Sorted(maps.Keys(r.MinHeaps)) {
		notes = append(notes, fmt.Sprintf("1x is %s, the least heap in which any of the collectors completes %s.",
			units.FormatSize(r.MinHeaps[name]), printable.Line(name)))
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
				globals += s.Globals
			}
		}
	}
	if late == 0 {
		return nil
	}
	return []string{fmt.Sprintf("In runs of %s, %d of %d global collections came before a concurrent mark could finish.",
		strings.Join(names, ", "), late, globals), latemark.Advice}
}

// WriteTable writes the summary for people: one table with a column for each group if they
// are few, and otherwise a table for each kind of figure.
func (r *Results) WriteTable(w io.Writer) error {
	if len(r.Rows) == 0 {
		return nil
	}
	groups := groupsOf(r.Rows)
	tables := tablesOf(groups)
	if len(groups) <= widestAcross {
		tables = []table{across(tables)}
	}
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, r.title())
	for _, t := range tables {
		fmt.Fprintln(out)
		for _, line := range t.Lines {
			fmt.Fprintln(out, strings.Join(line, "\t"))
		}
	}
	fmt.Fprintf(out, "\n%s\n", strings.Join(r.notes(groups), "\n"))
	return out.Flush()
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

//go:embed page.html
var pageTemplate string

// WriteHTML writes the summary and the plots as one page that needs no other file.
func (r *Results) WriteHTML(w io.Writer) error {
	if len(r.Rows) == 0 {
		return nil
	}
	type picture struct {
		SVG     template.HTML
		Caption string
	}
	groups := groupsOf(r.Rows)
	var pictures []picture
	for _, p := range plotsOf(groups) {
		svg, err := p.Inline(plotWidth, plotHeight)
		if err != nil {
			return err
		}
		pictures = append(pictures, picture{template.HTML(svg), p.caption}) // the chart escapes its own text
	}
	var commands []string
	for _, g := range groups {
		commands = append(commands, g.first.Command)
	}
	page, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, map[string]any{
		"Title": r.title(), "Notes": r.notes(groups), "Tables": tablesOf(groups),
		"Pictures": pictures, "Commands": commands,
	})
}
