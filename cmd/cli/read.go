package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime/debug"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/reading"
	"github.com/heapsim/heapsim/cmd/internal/report"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/printable"
	"github.com/heapsim/heapsim/verbose"
)

const readDetails = `
  sim read verbosegc.log                     a line for each pause, a summary, and what is wrong
  sim read verbosegc.*.log.gz -log none      a rotated log, in any order, and no lines
  sim read before.log after.log -report gc.html
  sim read native_stderr.log -json -csv pauses.csv -events gc.jsonl

A log is in either XML format of J9 or OpenJ9, plain or packed with gzip or bzip2; - is standard input.
The files of one process form one run. Several runs are each summed up, and then compared.
In the summary, a figure that the log cannot tell is null.`

// readingGCPercent is for Go's own collector. Reading keeps next to nothing, so by default that would
// run after every few megabytes.
const readingGCPercent = 600

// comparedPages is how many runs a report shows side by side.
const comparedPages = 2

// logReader is the subcommand that reads real logs.
type logReader struct {
	*app
	flags             *flags
	logs              *logFlags
	events, csv, page *output
	json              bool
	// only is the number of the one run that is wanted, or 0.
	only int

	lines   *bufio.Writer // of the log that -log asks for
	table   *reading.Table
	results reading.Results
	pages   []*report.Data
}

func readCommand() subcommand {
	return subcommand{
		name: "read", usage: "LOG… [flags]", details: readDetails,
		summary: "Read a real VM's verbose GC log: its pauses, a summary and a diagnosis",
		declare: func(a *app, f *flags) func([]string) error {
			r := &logReader{app: a, flags: f, logs: declareLogFlags(a, f)}
			f.BoolVar(&r.json, "json", false, "Print the summary and the findings as one JSON object, and nothing else, on standard output")
			r.events = f.output("events", "Record the hook events that the log shows in this `FILE`, or -")
			r.csv = f.output("csv", "Write a row for each pause to this `FILE`, or -")
			r.page = f.document("report", "Write a page about the run, or about two side by side, to this `FILE`")
			f.count(&r.only, "run", "Of several runs, read only the `N`th", 1, math.MaxInt32)
			return r.execute
		},
	}
}

func (r *logReader) execute(paths []string) error {
	if len(paths) == 0 {
		return usagef("read needs a log: sim read verbosegc.log")
	}
	if !r.page.wanted() {
		debug.SetGCPercent(readingGCPercent)
	}
	return r.withLogs(paths, func(logs *verbose.Reader) error {
		if err := r.openOutputs(paths); err != nil {
			return err
		}
		err := r.readRuns(logs)
		if r.table != nil {
			err = cmp.Or(err, r.table.Close())
		}
		if err != nil {
			return err
		}
		return r.finish()
	})
}

// withLogs opens logs for use, and makes a fault in their content bad input.
func (a *app) withLogs(paths []string, use func(*verbose.Reader) error) error {
	if err := a.checkInputs(paths); err != nil {
		return err
	}
	var open func(inputs []verbose.Input) error
	open = func(inputs []verbose.Input) error {
		if len(inputs) < len(paths) {
			path := paths[len(inputs)]
			return a.withInput(path, func(in io.Reader) error {
				return open(append(inputs, verbose.Input{Name: path, Reader: reading.UntilDone(a.ctx, in)}))
			})
		}
		logs, err := verbose.NewReader(inputs...)
		if err != nil {
			return err
		}
		return use(logs)
	}
	err := open(nil)
	if _, bad := errors.AsType[*verbose.Error](err); bad {
		return &heapsim.UsageError{Err: err}
	}
	return err
}

func (r *logReader) openOutputs(paths []string) error {
	if r.json {
		r.flags.files.add("-json", standardStream)
	}
	r.logs.plan(nil, heapsim.Logging{Options: verbose.Options{Format: verbose.XML}})
	if !r.logs.readable() {
		r.prose = r.stderr
	}
	r.logs.warnOfUnusedFormat()
	err := r.flags.files.open(paths...)
	if err == nil && r.csv.wanted() {
		r.table = reading.NewTable(r.csv)
	}
	return err
}

func (r *logReader) readRuns(logs *verbose.Reader) error {
	for number := 1; r.only == 0 || number <= r.only; number++ {
		run, err := logs.Next()
		switch {
		case errors.Is(err, io.EOF) && r.only != 0:
			return usagef("-run %d: the logs hold only %s", r.only, counted(uint64(number-1), "run"))
		case errors.Is(err, io.EOF):
			return nil
		case err == nil && (r.only == 0 || number == r.only):
			err = r.readRun(number, run)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *logReader) readRun(number int, run *verbose.Run) error {
	h := hooks.New()
	var listeners []func(verbose.Heartbeat)
	if log := r.attachLog(run, h); log != nil {
		listeners = append(listeners, log.Heartbeat)
	}
	if r.table != nil {
		r.table.Watch(number, h)
		listeners = append(listeners, r.table.Heartbeat)
	}
	endRecording := func(*reading.Result) error { return nil }
	if r.events.wanted() && len(r.results) == 0 {
		endRecording = reading.Record(r.events, run, h)
	}

	result, err := reading.Replay(run, h, r.page.wanted() && len(r.pages) < comparedPages, listeners...)
	if err := cmp.Or(err, r.closeLog()); err != nil {
		return cmp.Or(err, endRecording(nil))
	}
	r.results = append(r.results, result)
	if result.Report != nil {
		r.pages = append(r.pages, result.Report)
	}
	r.tell(number, result)
	return endRecording(result)
}

// attachLog returns the log that -log asks for, or nil.
func (r *logReader) attachLog(run *verbose.Run, h *hooks.Hooks) *verbose.Log {
	if !r.flags.given("log-version") {
		r.logs.options.Version = run.Version
	}
	if !r.logs.out.wanted() {
		return nil
	}
	r.lines = bufio.NewWriter(r.logs.out)
	r.logs.log = verbose.Attach(h, r.lines, r.logs.options)
	if r.logs.options.Format != verbose.Text && hooks.FamilyOf(run.Policy) == hooks.FamilyMetronome {
		r.warn("-log gets no heartbeats in XML, as they are made from quanta that the log does not show")
	}
	return r.logs.log
}

func (r *logReader) closeLog() error {
	if r.lines == nil {
		return nil
	}
	return cmp.Or(r.logs.close(), r.lines.Flush())
}

// tell prints what people should know of one run.
func (r *logReader) tell(number int, result *reading.Result) {
	const mostRemarks = 10
	if !r.json {
		if number > 1 || r.logs.log != nil && r.logs.out.stream == r.prose {
			fmt.Fprintln(r.prose)
		}
		printReading(printable.Writer{To: r.prose}, number, result)
	}
	for _, remark := range result.Remarks[:min(len(result.Remarks), mostRemarks)] {
		r.warn(printable.Line(remark.String()))
	}
	if more := len(result.Remarks) - mostRemarks; more > 0 {
		r.warn(fmt.Sprintf("%s has %s more, which -json lists", result.Title(), counted(uint64(more), "remark")))
	}
}

func (r *logReader) finish() error {
	runs := len(r.results)
	if runs > 1 && r.events.wanted() {
		r.warn(fmt.Sprintf("-events has only the first of the %d runs: choose another with -run", runs))
	}
	if runs > comparedPages && r.page.wanted() {
		r.warn(fmt.Sprintf("-report has only the first %d of the %d runs: choose another with -run", comparedPages, runs))
	}
	if r.json && !r.results.OfOneLog() {
		r.warn(`the files are of different processes, or one is missing between them, so the figures are only under "runs"`)
	}
	var jsonErr error
	if r.json {
		jsonErr = printJSON(r.stdout, r.results)
	} else if runs > 1 {
		printComparison(printable.Writer{To: r.prose}, r.results)
	}
	return cmp.Or(jsonErr, r.page.save(func(w io.Writer) error {
		if len(r.pages) == comparedPages {
			return report.WriteComparison(w, r.pages[0], r.pages[1])
		}
		return r.pages[0].WriteHTML(w)
	}))
}
