package bench

import (
	_ "embed"
	"html/template"
	"io"
	"strings"
)

//go:embed page.html
var pageTemplate string

// chapter is the part of the page about one workload.
type chapter struct {
	Title    string
	Notes    []string
	Orders   [][]string
	Pictures []picture
	Tables   []table
}

type picture struct {
	SVG     template.HTML
	Caption string
}

// WriteHTML writes the summary and the plots as one page that needs no other file.
func (r *Results) WriteHTML(w io.Writer) error {
	if len(r.Rows) == 0 {
		return nil
	}
	var chapters []chapter
	var titles []string
	for _, part := range r.byWorkload() {
		c, err := part.chapter()
		if err != nil {
			return err
		}
		chapters = append(chapters, c)
		titles = append(titles, c.Title)
	}
	groups := groupsOf(r.Rows)
	var suite *table
	if len(chapters) > 1 {
		suite = new(suiteTable(groups))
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
		"Title": strings.Join(titles, "; "), "Notes": r.generalNotes(groups), "Suite": suite,
		"Chapters": chapters, "OrdersTitle": ordersTitle, "Commands": commands,
	})
}

func (r *Results) chapter() (chapter, error) {
	groups := groupsOf(r.Rows)
	c := chapter{Title: r.title(), Notes: r.workloadNotes(groups), Orders: orderLines(groups), Tables: tablesOf(groups)}
	for _, p := range plotsOf(groups) {
		svg, err := p.Inline(plotWidth, plotHeight)
		if err != nil {
			return c, err
		}
		c.Pictures = append(c.Pictures, picture{template.HTML(svg), p.caption}) // the chart escapes its own text
	}
	return c, nil
}
