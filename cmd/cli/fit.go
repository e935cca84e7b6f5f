package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/fit"
	"github.com/heapsim/heapsim/cmd/internal/reading"
	"github.com/heapsim/heapsim/cmd/internal/report"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/printable"
	"github.com/heapsim/heapsim/verbose"
	"github.com/heapsim/heapsim/workloads"
)

const fitDetails = `
  sim fit verbosegc.log -out app.yaml -report fit.html
  sim fit small-nursery.log optthruput.log -out app.yaml

The file describes the logged program, with its options, machine and costs. Run it under other settings
with sim -workload, sim compare or sim tune. Several logs of the same work pin it down better; the first
gives the options.`

// mostFittedRuns bounds the simulations that each step of a fit takes.
const mostFittedRuns = 4

func fitCommand() subcommand {
	return subcommand{
		name: "fit", usage: "LOG… -out FILE.yaml [flags]", details: fitDetails,
		summary: "Write a workload file that behaves as a real VM's logged program did",
		declare: func(a *app, f *flags) func([]string) error {
			out := f.document("out", "Write the workload to this `FILE`, or -")
			page := f.document("report", "Write a page with the logged run and the simulated one side by side to this `FILE`")
			return func(paths []string) error {
				if len(paths) == 0 || !out.wanted() {
					return usagef("fit needs a log and a file to write: sim fit verbosegc.log -out app.yaml")
				}
				logs, err := a.readForFit(paths, page.wanted())
				if err != nil {
					return err
				}
				if f.files.onStdout() != "" {
					a.prose = a.stderr
				}
				if err := f.files.open(paths...); err != nil {
					return err
				}
				result, err := a.fit(logs)
				if err != nil {
					return err
				}
				if err := out.save(result.Plan.Write); err != nil {
					return err
				}
				printFit(printable.Writer{To: a.prose}, logs.histories, result)
				return page.save(func(w io.Writer) error { return a.writeFitPage(w, logs.page, result.Plan, out.path) })
			}
		},
	}
}

// fittedLogs are the runs that a fit is made to.
type fittedLogs struct {
	histories []*fit.History
	// page is the report of the first, if one is wanted.
	page *report.Data
}

func (a *app) readForFit(paths []string, wantsPage bool) (logs fittedLogs, err error) {
	err = a.withLogs(paths, func(reader *verbose.Reader) error {
		for {
			run, err := reader.Next()
			switch {
			case errors.Is(err, io.EOF):
				return nil
			case err != nil:
				return err
			case len(logs.histories) == mostFittedRuns:
				return usagef("the logs hold more than %d runs, and a fit takes at most that many", mostFittedRuns)
			}
			if err := logs.add(run, wantsPage && logs.page == nil); err != nil {
				return err
			}
		}
	})
	return logs, err
}

func (l *fittedLogs) add(run *verbose.Run, wantsPage bool) error {
	h := hooks.New()
	history := fit.Watch("", h)
	result, err := reading.Replay(run, h, wantsPage)
	if err != nil {
		return err
	}
	history.Name = result.Title()
	l.histories = append(l.histories, history)
	if wantsPage {
		l.page = result.Report
	}
	return nil
}

// fit makes a log that cannot be fitted bad input.
func (a *app) fit(logs fittedLogs) (*fit.Result, error) {
	result, err := fit.Fit(a.ctx, logs.histories...)
	if _, unfit := errors.AsType[*fit.UnfitError](err); unfit {
		return nil, &heapsim.UsageError{Err: err}
	}
	if err == nil && result.Flaw() != "" {
		a.warn("the fit is poor: " + result.Flaw())
	}
	return result, err
}

func (a *app) writeFitPage(w io.Writer, logged *report.Data, plan *workloads.Plan, path string) error {
	workload, err := plan.Workload(printable.Line(path))
	if err != nil {
		return err
	}
	var capture *report.Capture
	result, err := heapsim.Run(a.ctx, heapsim.Config{Loaded: workload, Subscribe: func(h *hooks.Hooks) {
		capture = report.New(h, verbose.Options{})
	}})
	if err != nil {
		return err
	}
	return report.WriteComparison(w, logged, capture.Data(report.Simulated(heapsim.Config{Workload: path}, result)))
}

func printFit(w io.Writer, logs []*fit.History, r *fit.Result) {
	for i, log := range logs {
		out := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
		fmt.Fprintf(out, "%s\treal\tsimulated\t\n", printable.Line(log.Name))
		for _, row := range fit.Table(r.Real[i], r.Simulated[i]) {
			fmt.Fprintf(out, "  %s\t%s\t%s\t%s\n", row.Name, row.Real, row.Simulated, row.Difference)
		}
		fmt.Fprintln(out)
		_ = out.Flush() // the stream keeps the error
	}
	plan := r.Plan
	fmt.Fprintf(w, "The model has %s, and runs under %s %s.\n",
		counted(uint64(len(plan.Threads[0].Phases)), "phase"), plan.Collector, strings.Join(plan.Options, " "))
	fmt.Fprintln(w, "It keeps the log's pace and does no computing, so its shares of CPU time are not your program's.")
	printUnknowns(w, plan.Alternatives)
}

// printUnknowns says what makes the ranges wide, and how to narrow them.
func printUnknowns(w io.Writer, alternatives []workloads.Alternative) {
	for _, unknown := range fit.Unknowns(alternatives) {
		fmt.Fprintf(w, "Not known: %s.\n", printable.Line(unknown.What))
		if unknown.Settle != "" {
			fmt.Fprintf(w, "  To settle it, give sim fit one more log: %s.\n", printable.Line(unknown.Settle))
		}
	}
}
