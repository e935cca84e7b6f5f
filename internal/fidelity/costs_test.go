package fidelity

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/internal/costfile"
	"github.com/heapsim/heapsim/internal/figures"
	"github.com/heapsim/heapsim/vm"
)

const costPage = "docs/cost-model.md"

// constantLine is a line of a cost file, such as "markObject: 20ns  # measured, per object marked".
var constantLine = regexp.MustCompile(`(?m)^(\w+): (\S+) +# (\w+), per (.*)$`)

func TestThePageListsTheDefaultCosts(t *testing.T) {
	var file strings.Builder
	require.NoError(t, costfile.Write(&file, vm.DefaultCosts()))
	table := figures.NewTable(3, "Constant", "For each", "Basis", "Default")
	for _, line := range constantLine.FindAllStringSubmatch(file.String(), -1) {
		name, value, basis, unit := line[1], line[2], line[3], line[4]
		table.Add("`"+name+"`", unit, basis, value)
	}
	require.Equal(t, strings.Count(file.String(), ", per "), table.Rows(), "a constant was not understood")
	figures.Block(costPage, "constants").Check(t, table.String())
}
