package jvmopt

import "iter"

func (t Table) Rows() iter.Seq[*Row] { return t.rows() }

func (r *Row) Spellings() []string { return r.spellings() }

func (t Table) RowsFor(item string) (rows []*Row) {
	for _, m := range t.lookUp(item) {
		rows = append(rows, m.row)
	}
	return rows
}
