package jvmopt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/setup"
)

// Two built-in collectors that read one option share its declaration, so that its limits stand once.
func TestEverySpellingFindsItsOwnRowAndNoOther(t *testing.T) {
	table := setup.Table()
	for row := range table.Rows() {
		for _, spelling := range row.Spellings() {
			assert.Equal(t, []*jvmopt.Row{row}, table.RowsFor(spelling), spelling)
		}
	}
}
