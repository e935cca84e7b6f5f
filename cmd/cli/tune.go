package cli

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/whatif"
	"github.com/heapsim/heapsim/internal/printable"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/workloads"
)

const tuneDetails = `
  sim tune app.yaml -goal pause
  sim tune app.yaml -goal throughput -max-heap 4g -max-pause 200ms
  sim tune verbosegc.log -goal footprint -json

The file is a workload, as sim fit writes, or a log, which is fitted first. The goals are the least time
lost to the collector (throughput), the shortest longest pause (pause) and the smallest heap (footprint).`

func tuneCommand() subcommand {
	return subcommand{
		name: "tune", usage: "FILE -goal GOAL [flags]", details: tuneDetails,
		summary: "Search the JVM options for a fitted workload or a log",
		declare: func(a *app, f *flags) func([]string) error {
			var goal string
			var limits whatif.Limits
			jobs := runtime.GOMAXPROCS(0)
			f.choice(&goal, "goal", "The `GOAL`: throughput, pause or footprint", string(whatif.Throughput), string(whatif.Pause), string(whatif.Footprint))
			f.size(&limits.MaxHeap, "max-heap", "The largest heap `SIZE` to try. Default: today's")
			f.duration(&limits.MaxPause, "max-pause", "The longest pause allowed, as a `TIME` such as 200ms")
			f.Func("max-loss", "The `PERCENT` of the time that may be lost to the collector. Default: twice today's, and at least 5", func(text string) error {
				percent, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
				if err != nil || !(percent > 0 && percent <= 100) {
					return fmt.Errorf("%q is not a percentage above 0 and up to 100", text)
				}
				limits.MaxLoss = percent / 100
				return nil
			})
			f.count(&jobs, "jobs", "Make `N` runs at once. Default: one for each core", 1, mostJobs)
			asJSON := f.Bool("json", false, "Print the advice as one JSON object, and nothing else, on standard output")
			return func(paths []string) error {
				if len(paths) == 0 || goal == "" {
					return usagef("tune needs a file and a goal: sim tune app.yaml -goal pause")
				}
				program, err := a.programOf(paths)
				if err != nil {
					return err
				}
				advice, err := program.Tune(a.ctx, whatif.Goal(goal), limits, jobs)
				if err != nil {
					return err
				}
				if *asJSON {
					return printJSON(a.stdout, advice)
				}
				printAdvice(printable.Writer{To: a.stdout}, advice, program.Plan)
				return nil
			}
		},
	}
}

// programOf reads a workload file, or fits one to logs.
func (a *app) programOf(paths []string) (*whatif.Program, error) {
	if !workloads.NamesFile(paths[0]) {
		logs, err := a.readForFit(paths, false)
		if err != nil {
			return nil, err
		}
		result, err := a.fit(logs)
		if err != nil {
			return nil, err
		}
		return whatif.NewProgram(logs.histories[0].Name, result.Plan)
	}
	if err := cmp.Or(noArguments(paths[1:]), a.checkInputs(paths)); err != nil {
		return nil, err
	}
	workload, err := workloads.Parse(paths[0], 0)
	if err != nil {
		return nil, &heapsim.UsageError{Err: err}
	}
	return whatif.NewProgram(paths[0], workload.Plan)
}

func printAdvice(w io.Writer, advice *whatif.Advice, plan *workloads.Plan) {
	fmt.Fprintf(w, "Today: %s\n", printable.Line(advice.Today.String()))
	printPrediction(w, advice.Today.Prediction)
	for i, line := range advice.Best {
		verdict := "not clearly better"
		if line.Better {
			verdict = "better"
		}
		fmt.Fprintf(w, "\n%d. %s   (%s)\n", i+1, printable.Line(line.String()), verdict)
		printPrediction(w, line.Prediction)
		summaryRow(w, "margin", "memory runs out below about %s, %s under this heap",
			units.FormatSize(line.LeastHeapBytes), percent(line.Margin()))
		summaryRow(w, "why", "%s", line.Why)
	}
	fmt.Fprintln(w)
	switch {
	case len(advice.Best) == 0:
		fmt.Fprintf(w, "None of the %d lines tried keeps to the limits: raise -max-heap, -max-pause or -max-loss.\n", advice.Tried)
	case !advice.Improves:
		fmt.Fprintf(w, "Of %d lines tried, nothing beats the present settings by more than the uncertainty.\n", advice.Tried)
	default:
		fmt.Fprintf(w, "These are the best of %d lines tried. Test one on the real program before you rely on it.\n", advice.Tried)
	}
	printUnknowns(w, plan.Alternatives)
}

func printPrediction(w io.Writer, p *whatif.Prediction) {
	if p.OutOfMemory > 0 {
		summaryRow(w, "outcome", "%s", p.Outcome())
	}
	if p.OutOfMemory < p.Models {
		summaryRow(w, "longest", "%s", p.MaxPauseNs.Times())
		summaryRow(w, "time lost", "%s in %s", p.LostNs.Times(), units.FormatDuration(p.ElapsedNs))
		summaryRow(w, "collections", "%s", p.Collections.Counts())
	}
}
