package textbook

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/figures"
)

const page = "docs/known-results.md"

// results is one table of the page. Each comparison with the literature adds a row.
type results struct {
	t     *testing.T
	table *figures.Table
}

// resultsFor starts the page's table of that name, which is checked when the test ends.
func resultsFor(t *testing.T, name string) results {
	table := figures.NewTable(1, "Case", "Expected", "Measured", "Tolerance")
	t.Cleanup(func() {
		if !t.Failed() { // a test that failed may have stopped before its last row
			figures.Block(page, name).Check(t, table.String())
		}
	})
	return results{t, table}
}

func fourDigits(figure float64) string { return fmt.Sprintf("%.4g", figure) }

// near requires a figure to be within a percentage of the expected one.
func near[E, M number](rows results, what string, expected E, measured M, percent float64) {
	rows.t.Helper()
	want, got := float64(expected), float64(measured)
	tolerance := "exact"
	if percent > 0 {
		tolerance = fmt.Sprintf("%g%%", percent)
	}
	rows.table.Add(what, fourDigits(want), fourDigits(got), tolerance)
	assert.InDelta(rows.t, want, got, math.Abs(want)*percent/100, what)
}

// above is near for a result that gives only a bound.
func above(rows results, what string, bound, measured float64) {
	rows.t.Helper()
	rows.table.Add(what, "above "+fourDigits(bound), fourDigits(measured), "bound")
	assert.Greater(rows.t, measured, bound, what)
}

// ends is near for the outcome of a run.
func ends(rows results, what string, expected heapsim.Outcome, config heapsim.Config) {
	rows.t.Helper()
	outcome := attempt(rows.t, config).Outcome
	rows.table.Add(what, expected, outcome, "exact")
	assert.Equal(rows.t, expected, outcome, what)
}
