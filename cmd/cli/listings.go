package cli

import (
	"cmp"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/costfile"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/suggest"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads"
)

// listingCommands lists the subcommands that describe what there is to run.
func listingCommands() []subcommand {
	return []subcommand{
		collectorList.command("List the collectors"),
		workloadList.command("List the built-in workloads, or the keys of those named"),
		scenarioList.command("List the scenarios, or the settings of those named"),
		optionsCommand(), hooksCommand(), costsCommand(),
	}
}

// listing is a subcommand that lists things which have names.
type listing[T any] struct {
	kind  string
	items func(*app) []T
	// brief gives an item's name and its summary.
	brief func(T) (name, summary string)
	// full prints the rest of what is known of it, and may be nil.
	full func(io.Writer, T)
}

func (l listing[T]) command(summary string) subcommand {
	return subcommand{
		name: l.kind + "s", usage: "[-json] [NAME…]", summary: summary,
		declare: func(a *app, f *flags) func([]string) error {
			asJSON := f.Bool("json", false, "Print a JSON array")
			return func(names []string) error {
				items, err := l.choose(l.items(a), names)
				switch {
				case err != nil:
					return err
				case *asJSON:
					return printJSON(a.stdout, items)
				}
				l.print(a.stdout, items, len(names) > 0)
				return nil
			}
		},
	}
}

// choose returns the items that are named, or all of them if none is.
func (l listing[T]) choose(all []T, names []string) (chosen []T, err error) {
	if len(names) == 0 {
		return all, nil
	}
	nameOf := func(item T) string {
		name, _ := l.brief(item)
		return name
	}
	for _, name := range names {
		item, err := suggest.Find(l.kind, name, all, nameOf)
		if err != nil {
			return nil, usagef("%w", err)
		}
		chosen = append(chosen, item)
	}
	return chosen, nil
}

func (l listing[T]) print(w io.Writer, items []T, inFull bool) {
	var rows [][2]string
	for i, item := range items {
		name, summary := l.brief(item)
		if !inFull || l.full == nil {
			rows = append(rows, [2]string{name, summary})
			continue
		}
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintf(w, "%s\n  %s\n", name, wrap(summary, 2))
		l.full(w, item)
	}
	printList(w, "", rows)
}

var collectorList = listing[heapsim.Collector]{
	kind:  "collector",
	items: func(a *app) []heapsim.Collector { return heapsim.Collectors(a.collectors...) },
	brief: func(c heapsim.Collector) (string, string) { return c.Name, c.Summary },
}

var workloadList = listing[workloads.Definition]{
	kind:  "workload",
	items: func(*app) []workloads.Definition { return workloads.All() },
	brief: func(d workloads.Definition) (string, string) { return d.Name, d.Summary },
	full: func(w io.Writer, d workloads.Definition) {
		fmt.Fprintf(w, "  It suggests a heap of %s with these defaults:\n", units.FormatSize(d.Heap))
		var rows [][2]string
		for _, key := range d.Keys {
			help := key.Help
			if len(key.Choices) > 0 {
				help += " (" + strings.Join(key.Choices, ", ") + ")"
			}
			rows = append(rows, [2]string{"    " + key.Name + "=" + key.Default, help})
		}
		printList(w, "", rows)
	},
}

// scenarioEntry is a scenario as "sim scenarios -json" gives it.
type scenarioEntry struct {
	heapsim.Scenario
	Args []string `json:"args"`
}

var scenarioList = listing[scenarioEntry]{
	kind: "scenario",
	items: func(*app) []scenarioEntry {
		entries := []scenarioEntry{}
		for _, s := range heapsim.Scenarios() {
			s.Options = append([]string{}, s.Options...)
			entries = append(entries, scenarioEntry{s, s.Config().Args()})
		}
		return entries
	},
	brief: func(s scenarioEntry) (string, string) { return s.Name, s.Summary },
	full: func(w io.Writer, s scenarioEntry) {
		fmt.Fprintf(w, "  It fires %s.\n  %s\n", wrap(strings.Join(s.Hooks, ", "), len("  It fires ")), s.Config().CommandLine())
	},
}

func optionsCommand() subcommand {
	return subcommand{
		name: "options", usage: "[WORD]", summary: "List the JVM options, or those that mention a word",
		declare: func(a *app, _ *flags) func([]string) error {
			return func(args []string) error { return printOptions(a.stdout, a.optionTable(), strings.Join(args, " ")) }
		},
	}
}

func printOptions(w io.Writer, table jvmopt.Table, word string) error {
	found := false
	for _, section := range table.Manual() {
		var rows [][2]string
		for _, o := range section.Options {
			meaning := o.Meaning
			if o.Default != "" {
				meaning += ". Default: " + o.Default
			}
			if strings.Contains(strings.ToLower(section.Title+o.Usage+meaning), strings.ToLower(word)) {
				rows = append(rows, [2]string{o.Usage, strings.ReplaceAll(meaning, "`", "")})
			}
		}
		if len(rows) > 0 {
			found = true
			printList(w, section.Title, rows)
		}
	}
	if !found {
		return usagef("no option mentions %q", word)
	}
	return nil
}

func costsCommand() subcommand {
	return subcommand{
		name: "costs", usage: "[flags]", summary: "Print the cost model, as a file that -costs reads",
		declare: func(a *app, f *flags) func([]string) error {
			r := declareSomeRunFlags(a, f, "costs", "cost")
			return func(args []string) error {
				if err := noArguments(args); err != nil {
					return err
				}
				config, err := r.config()
				if err != nil {
					return err
				}
				return costfile.Write(a.stdout, *cmp.Or(config.Costs, new(vm.DefaultCosts())))
			}
		},
	}
}

func versionCommand() subcommand {
	return subcommand{
		name: "version", summary: "Print the version",
		declare: func(a *app, _ *flags) func([]string) error {
			return func(args []string) error {
				if err := noArguments(args); err != nil {
					return err
				}
				version := "(unknown)"
				if build, ok := debug.ReadBuildInfo(); ok {
					version = build.Main.Version
				}
				fmt.Fprintln(a.stdout, "sim", version)
				return nil
			}
		},
	}
}
