package bench

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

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
		figures := slices.DeleteFunc(slices.Clone(s.figures), func(f *figure) bool {
			return !slices.ContainsFunc(groups, func(g *group) bool { return g.estimate(f).n > 0 })
		})
		if len(figures) == 0 && i > 0 {
			continue
		}
		heading := []string{"collector", "heap"}
		if i == 0 {
			heading = append(heading, "outcome")
		}
		for _, f := range figures {
			heading = append(heading, f.heading)
		}
		t := table{s.title, [][]string{heading}}
		for _, g := range groups {
			line := []string{g.name(), g.heap()}
			if i == 0 {
				line = append(line, g.outcome())
			}
			for _, f := range figures {
				line = append(line, g.estimate(f).text(f))
			}
			t.Lines = append(t.Lines, line)
		}
		tables = append(tables, t)
	}
	return tables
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
	return name
}

// notes say how to read the figures, and how far to trust them.
func (r *Results) notes(groups []*group) []string {
	notes := []string{"One seed: -seeds gives confidence intervals, which cover the seeds, not the cost model's error."}
	if seeds := groups[0].runs; seeds > 1 {
		notes[0] = fmt.Sprintf("Means of %d seeds, ± the 95%% confidence interval. The intervals cover the seeds, not the cost model's error.", seeds)
	}
	notes = append(notes, "LBO is time over the least time, less collecting, of any run here. MMU and BMU are for windows of "+
		units.FormatDuration(r.Rows[0].WindowNs)+".")
	for _, name := range slices.Sorted(maps.Keys(r.MinHeaps)) {
		notes = append(notes, fmt.Sprintf("1x is %s, the least heap in which any of the collectors completes %s.", units.FormatSize(r.MinHeaps[name]), name))
	}
	return notes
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
	fmt.Fprintf(out, "  MMU\t%s in the %s from %s\n", asPercent(m.MMU), units.FormatDuration(min(m.WindowNs, m.WorkloadNs)), units.FormatDuration(m.MMUStartNs))
	fmt.Fprintf(out, "  BMU\t%s in the %s from %s\n", asPercent(m.BMU), units.FormatDuration(m.BMULengthNs), units.FormatDuration(m.BMUStartNs))
	g := group{completed: []sample{{Row: Row{Metrics: m}}}}
	for _, f := range slices.Concat([]*figure{markCons, fragmented}, sections[len(sections)-1].figures) {
		if e := g.estimate(f); e.n > 0 {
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
		"Title": r.title(), "Notes": r.notes(groups), "Tables": tablesOf(groups), "Pictures": pictures, "Commands": commands,
	})
}
