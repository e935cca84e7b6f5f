package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/corpus"
	"github.com/heapsim/heapsim/cmd/internal/damage"
	"github.com/heapsim/heapsim/internal/params"
	"github.com/heapsim/heapsim/internal/printable"
	"github.com/heapsim/heapsim/internal/textfile"
	"github.com/heapsim/heapsim/internal/units"
)

const corpusDetails = `
For each scenario it writes NAME.xml, NAME.old.xml, NAME.jsonl and the right answers, NAME.expected.json.
The folder damaged holds spoiled logs, each with what a tolerant reader should still find.
manifest.json lists them all, with the command that makes each again.`

func corpusCommand() subcommand {
	return subcommand{
		name: "corpus", usage: "-out DIR [flags]", details: corpusDetails,
		summary: "Write every scenario's logs, recording and answers, to test a parser with",
		declare: func(a *app, f *flags) func([]string) error {
			var dir string
			var options corpus.Options
			f.text(&dir, "out", "Write into this `DIR`. Only an earlier corpus's files are replaced")
			f.Func("scenarios", "Only the scenarios in this `LIST`", func(list string) error {
				for _, name := range params.SplitList(list) {
					scenario, err := heapsim.FindScenario(name)
					if err != nil {
						return err
					}
					if !slices.ContainsFunc(options.Scenarios, func(s heapsim.Scenario) bool { return s.Name == scenario.Name }) {
						options.Scenarios = append(options.Scenarios, scenario)
					}
				}
				return nil
			})
			f.StringVar(&options.LogVersion, "log-version", "", "The `TEXT` of the XML root's version attribute")
			return func(args []string) error {
				if err := noArguments(args); err != nil {
					return err
				} else if dir == "" {
					return usagef("corpus needs a folder: sim corpus -out DIR")
				}
				if options.Scenarios == nil {
					options.Scenarios = heapsim.Scenarios()
				}
				manifest, err := corpus.Write(a.ctx, dir, options)
				if err == nil {
					fmt.Fprintf(a.stdout, "%d cases and %d damaged logs, listed in %s\n",
						len(manifest.Cases), len(manifest.Damaged), printable.Line(filepath.Join(dir, corpus.ManifestName)))
				}
				return err
			}
		},
	}
}

// largestLog bounds the log that sim damage holds in memory.
const largestLog = units.GiB

func damageCommand() subcommand {
	var details strings.Builder
	for _, kind := range damage.Kinds() {
		fmt.Fprintf(&details, "\n  %-18s %s", kind.Name, kind.Summary)
	}
	details.WriteString("\n\ntwo-runs takes the second run's log too, or else repeats the first.\n" +
		"For a rotated log use -Xverbosegclog:FILE,3,2, and for a clock that steps back, -clock-fault.")
	return subcommand{
		name: "damage", usage: "KIND LOG [flags]", details: details.String(),
		summary: "Spoil an XML log as real ones arrive spoiled",
		declare: func(a *app, f *flags) func([]string) error {
			var at int
			f.count(&at, "at", "Cut after `N` stanzas, lines or bytes. Default: about two thirds of the way through", 1, largestLog)
			out := f.document("out", "Write the damaged log to this `FILE`. Default: standard output")
			expected := f.document("expected", "Write what a tolerant reader should still find to this `FILE`, as JSON")
			return func(args []string) error {
				result, err := a.damage(args, at)
				if err != nil {
					return err
				}
				if !out.wanted() {
					out.path = standardStream
				}
				if err := f.files.open(args[1:]...); err != nil {
					return err
				}
				if err := out.replace(result.Text); err != nil {
					return err
				}
				return expected.saveJSON(result)
			}
		},
	}
}

func (a *app) damage(args []string, at int) (damage.Result, error) {
	if len(args) < 2 {
		return damage.Result{}, usagef("damage needs a kind and a log, as in sim damage cut-line gc.xml; see sim help damage")
	}
	kind, err := damage.Named(args[0])
	if err != nil {
		return damage.Result{}, &heapsim.UsageError{Err: err}
	}
	var logs [2]*damage.Log
	paths := args[1:min(len(args), 1+kind.Logs)]
	if err := cmp.Or(noArguments(args[1+len(paths):]), a.checkInputs(paths)); err != nil {
		return damage.Result{}, err
	}
	for i, path := range paths {
		err := a.withInput(path, func(in io.Reader) (err error) {
			logs[i], err = readLog(path, in)
			return err
		})
		if err != nil {
			return damage.Result{}, err
		}
	}
	result, err := kind.Apply(logs[0], damage.Options{At: at, Next: logs[1]})
	if err != nil {
		return result, usagef("%s: %w", paths[0], err)
	}
	return result, nil
}

func readLog(path string, in io.Reader) (*damage.Log, error) {
	var text []byte
	in, err := textfile.NewReader(in)
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(in, largestLog+1))
	}
	if err != nil && !errors.Is(err, textfile.ErrDamaged) {
		return nil, err
	}
	var log *damage.Log
	if err == nil && len(text) > largestLog {
		err = fmt.Errorf("the log is larger than %s", units.FormatSize(largestLog))
	} else if err == nil {
		log, err = damage.Parse(text)
	}
	if err != nil {
		return nil, usagef("%s: %w", path, err)
	}
	return log, nil
}
