package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/vm"
)

const replayDetails = `
  sim replay gc.jsonl                    a line for each pause
  sim replay gc.jsonl.gz -log gc.xml     the XML log that the run wrote, or would have
  sim replay gc.jsonl -log-format old -Xgc:verboseExtensions

The log's own JVM options apply: -Xverbosegclog, -Xgc:verboseFormat, -Xgc:verboseExtensions and
-Xgc:verbosegcCycleTime. The last three default to the recorded run's.`

func replayCommand() subcommand {
	return subcommand{
		name: "replay", usage: "FILE [flags] [log options]", details: replayDetails,
		summary: "Write the log of a recording, with no simulation",
		declare: func(a *app, f *flags) func([]string) error {
			f.takesOptions = true
			logs := declareLogFlags(a, f)
			return func(args []string) error {
				if len(args) == 0 {
					return usagef("replay needs a recording: sim replay FILE")
				}
				if err := noArguments(args[1:]); err != nil {
					return err
				}
				return a.withRecording(args[0], func(r *record.Reader) error { return a.replay(r, args[0], f, logs) })
			}
		},
	}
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

func (a *app) replay(r *record.Reader, path string, f *flags, logs *logFlags) error {
	asked, err := replayLogging(&r.Header, f.options)
	if err != nil {
		return err
	}
	if !f.given("log-version") {
		logs.version = r.Header.LogVersion
	}
	h := hooks.New()
	logs.plan(h, asked)
	if err := f.files.open(path); err != nil {
		return err
	}
	logs.attach()
	lacking := slices.DeleteFunc(r.Header.Omitted(), func(id hooks.ID) bool { return !h.Hooked(id) || id == hooks.IDHeapDelete })
	if len(lacking) > 0 {
		a.warn(fmt.Sprintf("%s was recorded without %d hooks that the log is made from, such as %s, so the log is incomplete",
			path, len(lacking), lacking[0].Info().Short))
	}
	h.Initialized.Subscribe(func(e *hooks.Initialized) {
		const secondsUntil2286 = 1e10
		if e.StartDate > 0 && e.StartDate < secondsUntil2286 && !slices.Contains(r.Header.Args, "-start-date") {
			a.warn(fmt.Sprintf("%s: line %d: startDate %d looks like seconds, but counts milliseconds, so the log begins in 1970", path, r.Line(), e.StartDate))
		}
	})
	return cmp.Or(a.eachEvent(r, func(e hooks.Event) error { h.Dispatch(e); return nil }), logs.close())
}

// replayLogging takes the log's form from the recorded options and the given ones, but its
// place from the given ones alone: a recording must not choose which files are written.
func replayLogging(header *record.Header, given []string) (heapsim.Logging, error) {
	start := vm.DefaultSettings().StartDate
	place, err := heapsim.ParseLogging(given, start)
	if err != nil {
		return place, err
	}
	form, err := heapsim.ParseLogging(slices.Concat(header.Options, given), start)
	if err != nil {
		return form, usagef("the recording's options: %w", err)
	}
	form.Target, form.Verbose = place.Target, place.Verbose
	return form, nil
}

// eachEvent reads a recording to its end, to the first error, or to Ctrl-C.
func (a *app) eachEvent(r *record.Reader, use func(hooks.Event) error) error {
	for a.ctx.Err() == nil {
		e, err := r.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := use(e); err != nil {
			return err
		}
	}
	return context.Cause(a.ctx)
}
