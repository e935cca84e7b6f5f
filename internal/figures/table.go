package figures

import (
	"fmt"
	"strings"
)

// Table is a Markdown table.
type Table struct {
	lines []string
}

// NewTable starts a table. Its first textColumns columns are aligned left, and the rest right.
func NewTable(textColumns int, headings ...string) *Table {
	rule := strings.Repeat("|---", textColumns) + strings.Repeat("|--:", len(headings)-textColumns) + "|\n"
	return &Table{lines: []string{line(headings), rule}}
}

// Add appends a row. Cells are printed as by [fmt.Sprint].
func (t *Table) Add(cells ...any) { t.lines = append(t.lines, line(cells)) }

// Rows counts the rows added.
func (t *Table) Rows() int { return len(t.lines) - 2 }

// String gives the table as whole lines, which is what a [Block] takes.
func (t *Table) String() string { return strings.Join(t.lines, "") }

func line[T any](cells []T) string {
	text := "|"
	for _, cell := range cells {
		text += " " + strings.ReplaceAll(fmt.Sprint(cell), "|", `\|`) + " |"
	}
	return text + "\n"
}
