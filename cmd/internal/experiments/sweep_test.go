package experiments

import (
	"encoding/csv"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/cmd/cli"
	"github.com/heapsim/heapsim/internal/figures"
	"github.com/heapsim/heapsim/internal/units"
)

const page = "docs/experiments.md"

var runSweeps = flag.Bool("sweeps", false, "run the sweeps of "+page+", and check its figures")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sim": func() { cli.Main() }})
}

// sweep is one of the page's commands, after it has run.
type sweep struct {
	t      *testing.T
	folder string
	groups []group
}

// group is a line of summary.csv: the runs that differ only in their seeds.
type group struct {
	t     *testing.T
	cells map[string]string
}

// runSweep runs the page's command that ends in "-out FOLDER".
func runSweep(t *testing.T, folder string) sweep {
	path, err := figures.Path(page)
	require.NoError(t, err)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	joined := strings.ReplaceAll(string(text), "\\\n", "")
	match := regexp.MustCompile(`(?m)^sim (sweep .* -out ` + folder + `)$`).FindStringSubmatch(joined)
	require.NotNil(t, match, "%s has no sweep into %s", page, folder)
	if !*runSweeps && !*figures.Update {
		t.Skip("the sweep is slow, and runs only with -sweeps or -update")
	}
	command := exec.CommandContext(t.Context(), "sim", strings.Fields(match[1])...)
	command.Dir = t.TempDir()
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
	folder = filepath.Join(command.Dir, folder)
	return sweep{t, folder, readSummary(t, folder)}
}

func readSummary(t *testing.T, folder string) (groups []group) {
	text, err := os.ReadFile(filepath.Join(folder, "summary.csv"))
	require.NoError(t, err)
	lines, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	require.NoError(t, err)
	for _, line := range lines[1:] {
		g := group{t, map[string]string{}}
		for i, column := range lines[0] {
			g.cells[column] = strings.TrimPrefix(line[i], "'") // the guard against spreadsheets
		}
		require.Equal(t, g.cells["runs"], g.cells["completed"], "a run was out of memory: %v", line)
		groups = append(groups, g)
	}
	return groups
}

// find returns the group that has each of the labels as its collector, variant or heap.
func (s sweep) find(labels ...string) group {
	i := slices.IndexFunc(s.groups, func(g group) bool {
		own := []string{g.cells["collector"], g.cells["variant"], g.cells["heap"]}
		return !slices.ContainsFunc(labels, func(label string) bool { return !slices.Contains(own, label) })
	})
	require.GreaterOrEqual(s.t, i, 0, "no group is %v", labels)
	return s.groups[i]
}

// distinct lists a column's values in the order of the sweep.
func (s sweep) distinct(column string) (values []string) {
	for _, g := range s.groups {
		if !slices.Contains(values, g.cells[column]) {
			values = append(values, g.cells[column])
		}
	}
	return values
}

// keepPlot copies one of the sweep's plots into the docs under -update. Plots are not compared,
// since drawing rounds differently from one CPU to another.
func (s sweep) keepPlot(plot, name string) {
	picture, err := os.ReadFile(filepath.Join(s.folder, plot+".png"))
	require.NoError(s.t, err)
	path, err := figures.Path("docs/img/" + name)
	require.NoError(s.t, err)
	if *figures.Update {
		require.NoError(s.t, os.WriteFile(path, picture, 0o600))
	}
	require.FileExists(s.t, path)
}

// mean is a metric's mean over the seeds.
func (g group) mean(metric string) float64 {
	value, err := strconv.ParseFloat(g.cells[metric], 64)
	require.NoError(g.t, err, metric)
	return value
}

// margin is half the width of its confidence interval.
func (g group) margin(metric string) float64 { return g.mean(metric + "SeedCI95") }

func (g group) withMargin(metric string, format func(float64) string) string {
	return format(g.mean(metric)) + " ±" + format(g.margin(metric))
}

// cpuOverhead is the lower bound on the CPU time that collecting adds, as a share.
func (g group) cpuOverhead() float64 { return g.mean("cpuLbo") - 1 }

func asTime(ns float64) string     { return units.FormatDuration(int64(math.Round(ns))) }
func asSize(bytes float64) string  { return units.FormatSize(uint64(math.Round(bytes))) }
func asRatio(ratio float64) string { return fmt.Sprintf("%.3f", ratio) }
