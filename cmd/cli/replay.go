package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/report"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/vm"
)

const replayDetails = `
  sim replay gc.jsonl                    a line for each pause
  sim replay gc.jsonl.gz -log gc.xml     the XML log that the run wrote, or would have
  sim replay gc.jsonl -log-format old -Xgc:verboseExtensions
  sim replay gc.jsonl -json -report gc.html

The log's own JVM options apply: -Xverbosegclog, -Xgc:verboseFormat, -Xgc:verboseExtensions and
-Xgc:verbosegcCycleTime. The last three default to the recorded run's.
In the summary, a figure that the recording cannot tell is null.`

// replayer is the subcommand that makes a run's outputs from its recording.
type replayer struct {
	*app
	flags *flags
	logs  *logFlags
	page  *output
	json  bool
	path  string // of the recording
}

func replayCommand() subcommand {
	return subcommand{
		name: "replay", usage: "FILE [flags] [log options]", details: replayDetails,
		summary: "Write the log, the summary or the report of a recording, with no simulation",
		declare: func(a *app, f *flags) func([]string) error {
			f.takesOptions = true
			p := &replayer{app: a, flags: f, logs: declareLogFlags(a, f)}
			f.BoolVar(&p.json, "json", false, "Print the summary as one JSON object, and nothing else, on standard output")
			p.page = f.document("report", reportHelp)
			return p.execute
		},
	}
}

func (p *replayer) execute(args []string) error {
	if len(args) == 0 {
		return usagef("replay needs a recording: sim replay FILE")
	}
	if err := noArguments(args[1:]); err != nil {
		return err
	}
	p.path = args[0]
	return p.withRecording(p.path, p.replay)
}

// withRecording opens a recording for use, and makes a fault in its content bad input.
func (a *app) withRecording(path string, use func(*record.Reader) error) error {
	return a.withInput(path, func(in io.Reader) error {
		r, err := record.NewReader(in)
		if err == nil {
			err = use(r)
		}
		if _, bad := errors.AsType[*record.Error](err); bad {
			return usagef("%s: %w", path, err)
		}
		return err
	})
}

func (p *replayer) replay(r *record.Reader) error {
	asked, err := replayLogging(&r.Header, p.flags.options)
	if err != nil {
		return err
	}
	h := hooks.New()
	if err := p.openOutputs(h, &r.Header, asked); err != nil {
		return err
	}
	p.logs.attach()
	p.warnOfLackingLogHooks(h, &r.Header)
	h.Initialized.Subscribe(func(e *hooks.Initialized) { p.warnOfDateInSeconds(r, e) })
	summary := heapsim.Summarise(h)
	var capture *report.Capture
	if p.page.wanted() {
		capture = report.New(h, asked.Options)
	}

	readErr := p.eachEvent(r, func(e hooks.Event) error {
		h.Dispatch(e)
		return nil
	})
	logErr := p.logs.close()
	if p.json || capture != nil {
		readErr = p.finish(r, readErr, summary(), capture)
	}
	return cmp.Or(readErr, logErr)
}

// openOutputs checks the outputs against each other and the recording, and only then empties any.
func (p *replayer) openOutputs(h *hooks.Hooks, header *record.Header, asked heapsim.Logging) error {
	if !p.flags.given("log-version") {
		p.logs.version = header.LogVersion
	}
	if p.json {
		p.flags.files.add("-json", standardStream)
	}
	p.logs.plan(h, asked)
	p.logs.warnOfUnusedFormat()
	return p.flags.files.open(p.path)
}

// warnOfLackingLogHooks must be called while only the logs listen to h.
func (p *replayer) warnOfLackingLogHooks(h *hooks.Hooks, header *record.Header) {
	lacking := slices.DeleteFunc(header.Omitted(), func(id hooks.ID) bool {
		return !h.Hooked(id) || id == hooks.IDHeapDelete
	})
	if len(lacking) > 0 && !header.Reconstructed {
		p.warn(fmt.Sprintf("%s was recorded without %s that the log is made from, such as %s, so the log is incomplete",
			p.path, counted(uint64(len(lacking)), "hook"), lacking[0].Info().Short))
	}
}

// warnOfDateInSeconds catches an easy slip in another tool's recording.
func (p *replayer) warnOfDateInSeconds(r *record.Reader, e *hooks.Initialized) {
	const secondsUntil2286 = 1e10
	if e.StartDate > 0 && e.StartDate < secondsUntil2286 && !slices.Contains(r.Header.Args, "-start-date") {
		p.warn(fmt.Sprintf("%s: line %d: startDate %d looks like seconds, but counts milliseconds, "+
			"so the log begins in 1970", p.path, r.Line(), e.StartDate))
	}
}

// finish writes the summary and the report of what was read, even if readErr ended that early.
// It returns the error to end with.
func (p *replayer) finish(r *record.Reader, readErr error, tallied heapsim.Summary, capture *report.Capture) error {
	var trailer record.Trailer
	if readErr == nil {
		trailer = r.Trailer
	}
	run, err := report.Recorded(&r.Header, tallied, trailer)
	if err != nil {
		readErr = &record.Error{Line: r.Line(), Err: err}
	}
	if capture != nil {
		run.WarnOfLackingHooks(&r.Header)
	}
	for _, warning := range run.Warnings {
		p.warn(p.path + ": " + warning)
	}
	var jsonErr, pageErr error
	// As in a live run, Ctrl-C or a failed output leaves the JSON out.
	if _, damaged := errors.AsType[*record.Error](readErr); p.json && (readErr == nil || damaged) {
		jsonErr = printJSON(p.stdout, run.Summary)
	}
	if capture != nil {
		pageErr = savePage(p.page, capture, run)
	}
	return cmp.Or(readErr, jsonErr, pageErr)
}

// replayLogging takes the log's form from the recorded options and the given ones, but its
// place from the given ones alone: a recording must not choose which files are written.
func replayLogging(header *record.Header, given []string) (heapsim.Logging, error) {
	start := vm.DefaultSettings().StartDate
	place, err := heapsim.ParseLogging(given, start)
	if err != nil {
		return place, err
	}
	// A recording may have the options of a collector that this program lacks.
	recorded := slices.DeleteFunc(slices.Clone(header.Options), func(option string) bool {
		_, err := heapsim.ParseLogging([]string{option}, start)
		return err != nil
	})
	form, err := heapsim.ParseLogging(slices.Concat(recorded, given), start)
	if err != nil {
		return form, usagef("the recording's options: %w", err)
	}
	form.Target = place.Target
	form.Verbose = place.Verbose
	return form, nil
}

// eachEvent reads a recording to its end, to the first error, or to Ctrl-C.
func (a *app) eachEvent(r *record.Reader, use func(hooks.Event) error) error {
	for a.ctx.Err() == nil {
		e, err := r.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := use(e); err != nil {
			return err
		}
	}
	return context.Cause(a.ctx)
}
