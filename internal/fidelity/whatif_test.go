package fidelity

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/figures"
	"github.com/heapsim/heapsim/internal/reference"
	"github.com/heapsim/heapsim/vm"
)

const controlTwin = "mixed:threads=1,live=12m,old=0.1,lifetime=256k,total=360m"

// configuration is one run of the control program on the real VM.
type configuration struct {
	Name, App, Config string
	Options           []string

	realMs, simulatedMs float64 // paused
	programMs           float64 // on the real VM, up to its last pause
}

func loadControl(t *testing.T) (all []configuration) {
	folder := reference.Path(t, "reference/openj9/whatif")
	list, err := os.ReadFile(filepath.Join(folder, "scenarios.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(list, &all))
	all = slices.DeleteFunc(all, func(c configuration) bool { return c.App != "mixed" })
	for i := range all {
		c := &all[i]
		file, err := os.Open(filepath.Join(folder, c.Name+".xml.gz"))
		require.NoError(t, err)
		unzipped, err := gzip.NewReader(file)
		require.NoError(t, err)
		log, err := io.ReadAll(unzipped)
		require.NoError(t, err)
		require.NoError(t, file.Close())
		c.realMs, c.programMs = loggedTimes(t, string(log))
	}
	return all
}

func (c *configuration) simulate(t *testing.T, costs vm.Costs) heapsim.Result {
	result, err := heapsim.Run(t.Context(), heapsim.Config{
		Workload: controlTwin, Options: c.Options, CPUs: 2, BootHeap: true, Costs: &costs,
	})
	require.NoError(t, err)
	require.Equal(t, heapsim.Completed, result.Outcome, c.Name)
	return result
}

// Only the program's speed is matched, and only to the base run. The collectors' costs are the defaults.
func TestTheControlRanksItsConfigurationsAsTheRealVMDoes(t *testing.T) {
	all := loadControl(t)
	require.Equal(t, "base", all[0].Config)
	costs := vm.DefaultCosts()
	objects := all[0].simulate(t, costs).AllocatedObjects
	costs.AllocateObject = vm.Cost(all[0].programMs*1e6/float64(objects)) * vm.Nanosecond
	for i := range all {
		all[i].simulatedMs = float64(all[i].simulate(t, costs).PausedNs) / 1e6
	}

	slices.SortFunc(all, func(a, b configuration) int { return cmp.Compare(a.realMs, b.realMs) })
	table := figures.NewTable(1, "Configuration", "Real, ms", "Simulated, ms", "Ratio")
	clearPairs := 0
	for i, less := range all {
		table.Add("`"+less.Config+"`", fmt.Sprintf("%.0f", less.realMs), fmt.Sprintf("%.0f", less.simulatedMs), ratio(less.simulatedMs/less.realMs))
		for _, more := range all[i+1:] {
			if more.realMs > 1.5*less.realMs {
				clearPairs++
				assert.Less(t, less.simulatedMs, more.simulatedMs, "%s really pauses less than %s", less.Config, more.Config)
			}
		}
	}
	require.Positive(t, clearPairs)
	figures.Block("docs/fidelity.md", "control").Check(t, table.String())
	figures.Phrase("docs/fidelity.md", "In … pairs the real totals").Check(t, strconv.Itoa(clearPairs))
}
