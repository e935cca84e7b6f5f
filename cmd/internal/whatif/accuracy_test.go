package whatif

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/fit"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/hooktest"
	"github.com/heapsim/heapsim/internal/figures"
	"github.com/heapsim/heapsim/internal/reference"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/verbose"
	"github.com/heapsim/heapsim/workloads"
)

var accuracy = flag.Bool("accuracy", false, "measure the tables of docs/what-if.md, which takes some minutes")

const page = "docs/what-if.md"

// outcome is a prediction beside what really happened.
type outcome struct {
	logged fit.Figures
	*Prediction
}

type measure func(outcome) (logged int64, predicted Range)

var measures = []measure{
	func(o outcome) (int64, Range) { return int64(o.logged.Collections), o.Collections },
	func(o outcome) (int64, Range) { return int64(o.logged.Moved()), o.MovedBytes },
	func(o outcome) (int64, Range) { return int64(o.logged.Paused), o.PausedNs },
}

// score gives the median of the larger figure over the smaller, less one, and how many ranges hold the real figure.
func (m measure) score(outcomes []outcome) (median float64, held, of int) {
	var errors []float64
	for _, o := range outcomes {
		if want, got := m(o); want > 0 {
			errors = append(errors, float64(max(want, got.Best))/float64(max(min(want, got.Best), 1))-1)
			if got.Holds(want) {
				held++
			}
		}
	}
	if of = len(errors); of == 0 {
		return 0, 0, 0
	}
	slices.Sort(errors)
	return (errors[of/2] + errors[(of-1)/2]) / 2, held, of
}

const tableHead = "| Collections | Bytes moved | Total pause | Ranges that hold the real figure |\n|---|---|---|---|---|\n"

func tableRow(name string, outcomes []outcome) (row string, held, of int) {
	row = "| " + name
	for _, m := range measures {
		median, itsHeld, itsOf := m.score(outcomes)
		if median > 9.99 {
			row += " | over 999%"
		} else {
			row += fmt.Sprintf(" | %.0f%%", 100*median)
		}
		held, of = held+itsHeld, of+itsOf
	}
	return row + fmt.Sprintf(" | %d of %d |\n", held, of), held, of
}

func historyOfLog(t *testing.T, path string) (history *fit.History) {
	t.Helper()
	hooktest.Replay(hooktest.LoadLog(t, path), func(h *hooks.Hooks) { history = fit.Watch(path, h) })
	return history
}

func fitLog(t *testing.T, path string) *Program {
	t.Helper()
	result, err := fit.Fit(t.Context(), historyOfLog(t, path))
	require.NoError(t, err)
	program, err := NewProgram(path, result.Plan)
	require.NoError(t, err)
	return program
}

func (p *Program) against(t *testing.T, log string, options []string) outcome {
	t.Helper()
	prediction, err := p.Predict(t.Context(), heapsim.Config{Options: options, FreshOptions: true}, 2)
	require.NoError(t, err)
	return outcome{historyOfLog(t, log).Figures(), prediction}
}

func TestRealApplicationsUnderSettingsThatTheFitNeverSaw(t *testing.T) {
	if !*accuracy {
		t.Skip("needs -accuracy")
	}
	folder := reference.Path(t, "reference/openj9/whatif")
	text, err := os.ReadFile(filepath.Join(folder, "scenarios.json"))
	require.NoError(t, err)
	var runs []struct {
		Name, App, Config, Outcome string
		Options                    []string
	}
	require.NoError(t, json.Unmarshal(text, &runs))
	programs, byApp, byConfig := map[string]*Program{}, map[string][]outcome{}, map[string][]outcome{}
	var all []outcome
	for _, r := range runs {
		if strings.HasPrefix(r.Config, "base") || r.Outcome != "completed" {
			continue
		}
		if programs[r.App] == nil {
			programs[r.App] = fitLog(t, filepath.Join(folder, r.App+".base.xml.gz"))
		}
		o := programs[r.App].against(t, filepath.Join(folder, r.Name+".xml.gz"), r.Options)
		byApp[r.App], byConfig[r.Config], all = append(byApp[r.App], o), append(byConfig[r.Config], o), append(all, o)
	}
	table := "| Runs " + tableHead
	for _, groups := range []map[string][]outcome{byApp, byConfig} {
		for _, name := range slices.Sorted(maps.Keys(groups)) {
			row, _, _ := tableRow(name, groups[name])
			table += row
		}
	}
	row, held, of := tableRow(fmt.Sprintf("**All %d**", len(all)), all)
	figures.Block(page, "real applications").Check(t, table+row)
	assert.GreaterOrEqual(t, 5*held, 4*of)
}

// logOf runs a built-in workload, and returns the path of its log.
func logOf(t *testing.T, workload string, options []string) (path string, result heapsim.Result) {
	t.Helper()
	var text bytes.Buffer
	var log *verbose.Log
	result, err := heapsim.Run(t.Context(), heapsim.Config{Workload: workload, Options: options, Subscribe: func(h *hooks.Hooks) {
		log = verbose.Attach(h, &text, verbose.Options{Format: verbose.XML})
	}})
	require.NoError(t, err)
	require.NoError(t, log.Close())
	path = filepath.Join(t.TempDir(), "gc.xml")
	require.NoError(t, os.WriteFile(path, text.Bytes(), 0o600))
	return path, result
}

// withinGoals reports whether each median error is as small as it should be for a real application.
func withinGoals(outcomes []outcome) bool {
	for i, goal := range []float64{0.05, 0.12, 0.25} {
		if median, _, _ := measures[i].score(outcomes); median > goal {
			return false
		}
	}
	return len(outcomes) > 0
}

func TestBuiltInWorkloadsUnderFourOtherSettings(t *testing.T) {
	if !*accuracy {
		t.Skip("needs -accuracy")
	}
	table := "| Workload " + tableHead
	var missed []string
	for _, builtin := range workloads.All() {
		workload, err := workloads.Parse(builtin.Name, 0)
		require.NoError(t, err)
		heap := cmp.Or(workload.Heap, 64*units.MiB)
		settings := func(policy string, heap, nursery uint64) []string {
			options := []string{"-Xgcpolicy:" + policy, "-Xms" + units.OptionSize(heap), "-Xmx" + units.OptionSize(heap)}
			if nursery > 0 {
				options = append(options, "-Xmn"+units.OptionSize(nursery))
			}
			return options
		}
		base, _ := logOf(t, builtin.Name, settings("gencon", heap, heap/8))
		program := fitLog(t, base)
		var outcomes []outcome
		for _, options := range [][]string{
			settings("gencon", heap, heap/4), settings("gencon", heap, heap/16), settings("gencon", 2*heap, heap/8), settings("optthruput", heap, 0),
		} {
			if log, result := logOf(t, builtin.Name, options); result.Outcome == heapsim.Completed {
				outcomes = append(outcomes, program.against(t, log, options))
			}
		}
		row, _, _ := tableRow("`"+builtin.Name+"`", outcomes)
		t.Log(row)
		table += row
		if !withinGoals(outcomes) {
			missed = append(missed, "`"+builtin.Name+"`")
		}
	}
	all := len(workloads.All())
	table += fmt.Sprintf("\n%d of %d are within 5%%, 12%% and 25%%. These are not: %s.\n", all-len(missed), all, strings.Join(missed, ", "))
	figures.Block(page, "built-in workloads").Check(t, table)
	assert.LessOrEqual(t, 4*len(missed), all)
}
