package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/hdf"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/internal/params"
	"github.com/heapsim/heapsim/internal/printable"
)

const hooksDetails = `
  sim hooks                    every hook, with a scenario that fires it
  sim hooks 'concurrent_*'     these hooks, with their moments and their fields
  sim hooks -check *.hdf       compare with upstream's definitions; a difference exits 1`

// hookEntry is a hook as "sim hooks -json" gives it.
type hookEntry struct {
	hooks.Info
	Scenario string `json:"scenario"`
}

func hooksCommand() subcommand {
	return subcommand{
		name: "hooks", usage: "[-json] [NAME…] | -check FILE.hdf…", details: hooksDetails,
		summary: "List the hooks, or compare them with upstream's definition files",
		declare: func(a *app, f *flags) func([]string) error {
			asJSON := f.Bool("json", false, "Print a JSON array")
			check := f.Bool("check", false, "Compare the catalogue with the definition files named")
			return func(args []string) error {
				if *check {
					return a.checkDefinitions(args, *asJSON)
				}
				return a.listHooks(args, *asJSON)
			}
		},
	}
}

// matchHooks is [hooks.Match], with the word "default" and with the nearest spelling in its error.
func matchHooks(patterns []string) ([]hooks.ID, error) {
	var spelled []string
	for _, pattern := range patterns {
		if !strings.EqualFold(pattern, "default") {
			spelled = append(spelled, pattern)
			continue
		}
		for _, id := range record.DefaultHooks() {
			spelled = append(spelled, id.String())
		}
	}
	ids, err := hooks.Match(spelled...)
	if unknown, ok := errors.AsType[*hooks.UnknownError](err); ok {
		return nil, params.UnknownHook(unknown.Pattern)
	}
	return ids, err
}

func (a *app) listHooks(patterns []string, asJSON bool) error {
	inFull := len(patterns) > 0
	if !inFull {
		patterns = []string{"all"}
	}
	ids, err := matchHooks(patterns)
	if err != nil {
		return usagef("%w", err)
	}
	var entries []hookEntry
	for _, id := range ids {
		entries = append(entries, hookEntry{id.Info(), scenarioFor(id)})
	}
	if asJSON {
		return printJSON(a.stdout, entries)
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, e := range entries {
		if inFull {
			describeHook(a.stdout, e)
		} else {
			fmt.Fprintf(table, "%s\t%s\n", e.Name, e.Scenario)
		}
	}
	return table.Flush()
}

// scenarioFor names the first scenario that must fire the hook.
func scenarioFor(id hooks.ID) string {
	for _, s := range heapsim.Scenarios() {
		if slices.Contains(s.Hooks, id.Info().Short) {
			return s.Name
		}
	}
	return ""
}

func describeHook(w io.Writer, e hookEntry) {
	fmt.Fprintf(w, "%s (hooks.%s)\n  %s\n", e.Name, e.GoName, wrap("It fires "+strings.TrimSuffix(e.When, ".")+".", 2))
	if e.Dormant {
		fmt.Fprintln(w, "  Upstream defines it and never fires it.")
	}
	fmt.Fprintf(w, "  Collectors: %s\n", strings.Join(e.Policies, ", "))
	if e.Scenario != "" {
		fmt.Fprintf(w, "  See it: sim -scenario %s -events - -hooks %s\n", e.Scenario, e.Short)
	}
	var rows [][2]string
	for _, field := range e.Fields {
		doc := field.Doc
		if field.Unit != "" {
			doc += " (" + field.Unit + ")"
		}
		rows = append(rows, [2]string{"    " + field.Name, doc})
	}
	printList(w, "", rows)
	fmt.Fprintln(w)
}

// comparison is one file's line in "sim hooks -check -json".
type comparison struct {
	File        string   `json:"file"`
	Events      int      `json:"events"`
	Differences []string `json:"differences"`
}

func (a *app) checkDefinitions(paths []string, asJSON bool) error {
	if len(paths) == 0 {
		return usagef("-check needs one or more .hdf files")
	}
	if err := a.checkInputs(paths); err != nil {
		return err
	}
	var all []comparison
	for _, path := range paths {
		err := a.withInput(path, func(file io.Reader) error {
			report, err := hdf.Check(path, file)
			all = append(all, comparison{path, report.Events, append([]string{}, report.Differences...)})
			return err
		})
		if err != nil {
			return usagef("-check: %w", err)
		}
	}
	var verdict error
	if slices.ContainsFunc(all, func(c comparison) bool { return len(c.Differences) > 0 }) {
		verdict = errors.New("the definitions differ from the catalogue")
	}
	if asJSON {
		return errors.Join(printJSON(a.stdout, all), verdict)
	}
	out := printable.Writer{To: a.stdout}
	for _, c := range all {
		if len(c.Differences) == 0 {
			fmt.Fprintf(out, "%s: all %d events agree\n", c.File, c.Events)
		}
		for _, difference := range c.Differences {
			fmt.Fprintf(out, "%s: %s\n", c.File, difference)
		}
	}
	return verdict
}
