package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/lifecycle"
	"github.com/heapsim/heapsim/hooks/record"
	"github.com/heapsim/heapsim/internal/params"
	"github.com/heapsim/heapsim/internal/printable"
)

const validateDetails = `
  sim validate gc.jsonl
  sim validate corpus/*.jsonl
  sim validate -collector gencon -without 'CLASS_UNLOADING_*' from-a-real-vm.jsonl

It exits with 1 if events are out of order, and with 2 if a file is no whole recording.`

func validateCommand() subcommand {
	return subcommand{
		name: "validate", usage: "FILE… [flags]", details: validateDetails,
		summary: "Check the order of the events in recordings",
		declare: func(a *app, f *flags) func([]string) error {
			var options lifecycle.Options
			names := []string{lifecycle.Generic}
			for _, c := range heapsim.Collectors(a.collectors...) {
				names = append(names, c.Name)
			}
			f.choice(&options.Collector, "collector", "Apply the rules of this collector's `NAME`, or the generic ones. Default: the recording's own", names...)
			f.Func("without", "The `LIST` of hooks that may be missing, beyond those that the header leaves out", func(list string) error {
				ids, err := matchHooks(params.SplitList(list))
				options.Omitted = append(options.Omitted, ids...)
				return err
			})
			f.BoolVar(&options.Fragment, "fragment", false, "Allow a stream without the run's start-up and shut-down")
			schema := f.Bool("schema", false, "Print the JSON Schema of a recording's lines, and check nothing")
			return func(paths []string) error {
				if !*schema {
					return a.validateAll(paths, options)
				}
				if err := noArguments(paths); err != nil {
					return err
				}
				_, err := a.stdout.Write(record.Schema())
				return err
			}
		},
	}
}

func (a *app) validateAll(paths []string, options lifecycle.Options) error {
	if len(paths) == 0 {
		return usagef("validate needs a recording: sim validate FILE")
	}
	if err := a.checkInputs(paths); err != nil {
		return err
	}
	var faults []error
	for _, path := range paths {
		faults = append(faults, a.withRecording(path, func(r *record.Reader) error { return a.validate(r, path, options) }))
		if a.ctx.Err() != nil {
			break
		}
	}
	return errors.Join(faults...)
}

func (a *app) validate(r *record.Reader, path string, options lifecycle.Options) error {
	options.Omitted = slices.Concat(options.Omitted, r.Header.Omitted())
	if slices.Contains(r.Header.Omitted(), hooks.IDInitialized) || r.Header.Hooks == nil {
		options.Collector = cmp.Or(options.Collector, r.Header.Collector)
	}
	options.Joined = r.Header.Joined
	v := lifecycle.New(options)
	events := 0
	err := a.eachEvent(r, func(e hooks.Event) error {
		events++
		return v.Add(e)
	})
	// A run that failed or was interrupted may have stopped anywhere, and so may a log.
	outcome := r.Trailer.Outcome
	if err == nil && outcome != "interrupted" && outcome != "failed" && !r.Header.Reconstructed {
		err = v.Finish()
	}
	if _, order := errors.AsType[*lifecycle.OrderError](err); order {
		return fmt.Errorf("%s: line %d: %w", path, r.Line(), err)
	} else if err == nil {
		fmt.Fprintf(a.stdout, "%s: %d events, in an order that the %s rules allow\n", printable.Line(path), events, v.Rules())
	}
	return err
}
