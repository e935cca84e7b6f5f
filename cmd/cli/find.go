package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/find"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/pattern"
	"github.com/heapsim/heapsim/internal/textfile"
	"github.com/heapsim/heapsim/internal/units"
)

const findDetails = `
  sim find 'PERCOLATE_COLLECT during concurrent-mark then COMPACT_START'
  sim find 'CONCURRENT_ABORTED(reason=2) times 2' -collector gencon -Xmx8m

  A then B             B comes after A, with anything between
  A then B without C   with no C between
  A during X..Y        between an X and the next Y
  A times 3            A then A then A
  A | B                either; a name may also be a glob, such as COMPACT_*
  A(field>=64k, …)     with conditions on the fields that sim hooks lists
  pause(length>=20ms)  the end of a pause, or of another named span, of that length
  log('REGEXP')        a stanza of the XML log, as in log('<percolate-collect.*critical')

Flags and JVM options that describe a run hold for every run tried. The command goes to standard
output, and the rest to standard error. If nothing is found, the exit status is 1.
These spans have names, for use after "during" or as a step: `

func findCommand() subcommand {
	var spans []string
	for _, span := range pattern.Spans() {
		spans = append(spans, span.Name)
	}
	return subcommand{
		name: "find", usage: "PATTERN [flags] [JVM options]", details: findDetails + "\n  " + strings.Join(spans, " "),
		summary: "Search for a short run whose hooks or log hold a pattern, and print its command",
		declare: func(a *app, f *flags) func([]string) error {
			q := find.NewQuery(nil)
			f.count(&q.Runs, "runs", fmt.Sprintf("Give up after `N` runs (default %d)", q.Runs), 1, math.MaxInt32)
			f.count(&q.Pauses, "run-pauses", fmt.Sprintf("Leave a run after `N` pauses (default %d)", q.Pauses), 1, math.MaxInt32)
			f.size(&q.Bytes, "run-bytes", "Leave a run once it has allocated this `SIZE` (default "+units.OptionSize(q.Bytes)+")")
			f.Uint64Var(&q.Seed, "search-seed", 0, "The seed `N` of the search itself; another gives another answer")
			f.heading("The search")
			run := declareRunFlags(a, f, "scenario", "stop-after", "break-barrier")
			f.onlyOnce = takesOneValue
			return func(args []string) (err error) {
				if len(args) == 0 {
					return usagef("find needs a pattern, as in sim find 'CONCURRENT_HALTED then COMPACT_START'; see sim help find")
				}
				q.Pattern, err = pattern.Parse(strings.Join(args, " "))
				if err != nil {
					return usagef("the pattern: %w", err)
				}
				q.Fixed, err = a.readConfig(run)
				if err != nil {
					return err
				}
				if err := textfile.CheckRereadable(q.Fixed.Trace, q.Fixed.Workload); err != nil {
					return usagef("%w", err)
				}
				return a.find(q)
			}
		},
	}
}

func (a *app) find(q find.Query) error {
	q.Progress = func(runs int) { a.status.show(fmt.Sprintf("%d runs", runs)) }
	answer, err := find.Search(a.ctx, q)
	a.status.clear()
	if err != nil {
		return err
	}
	steps := describeSteps(q.Pattern, answer.Events)
	if !answer.Found {
		closest := ""
		if len(answer.Events) > 0 {
			closest = "\nThe closest was " + answer.Config.CommandLine()
		}
		return fmt.Errorf("nothing found in %d runs, which does not prove the pattern impossible%s%s\nTry more -runs, or another -search-seed",
			answer.Runs, closest, steps)
	}
	last := answer.Events[len(answer.Events)-1].At()
	fmt.Fprintf(a.stderr, "Found in %d runs, and shrunk in %d more from %s allocated to %s:%s\n",
		answer.Runs, answer.ShrinkRuns, units.FormatSize(answer.FirstBytes), units.FormatSize(last.Allocated), steps)
	fmt.Fprintln(a.stdout, answer.Config.CommandLine()+logFlagsFor(q))
	return nil
}

// logFlagsFor makes the command that was found print the log that was searched.
func logFlagsFor(q find.Query) string {
	if !q.Pattern.ReadsLog() {
		return ""
	}
	sim, err := heapsim.Prepare(q.Fixed)
	if err != nil {
		return "" // the search has already reported that
	}
	return " -log - -log-format " + sim.Logging.Options.Format.String()
}

// describeSteps gives a line for each step that matched, and one for the first that did not.
func describeSteps(p pattern.Pattern, events []hooks.Event) string {
	var text strings.Builder
	for i, e := range events {
		fmt.Fprintf(&text, "\n  %10s  %s", units.FormatDuration(e.At().Time), e.ID().Info().Short)
		if p[i].Text != e.ID().Info().Short {
			fmt.Fprintf(&text, ", for %s", p[i].Text)
		}
	}
	if len(events) < len(p) {
		fmt.Fprintf(&text, "\n  %10s  %s", "never", p[len(events)].Text)
	}
	return text.String()
}
