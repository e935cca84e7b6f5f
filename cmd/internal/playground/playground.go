// Package playground is the page on which a student changes a run and sees the result.
//
// [Simulate] is all its logic: a query in, the page's data out. [New] serves that over HTTP.
package playground

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/report"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads"
)

// runMemoryLimit bounds the real memory of a run, in bytes.
const runMemoryLimit = 512 << 20

// Answer is a run's report, or the reason why there is none. A refusal is an ordinary answer:
// a student who drags a slider too far has made no error.
type Answer struct {
	*report.Data
	Refused string `json:"refused,omitempty"`
}

func refuse(err error) Answer { return Answer{Refused: err.Error()} }

// Simulate makes the run that a query describes, with the given collectors beside the built-in ones.
// The same query gives the same answer, unless ctx ends first.
func Simulate(ctx context.Context, query url.Values, collectors []heapsim.Collector) Answer {
	config, err := configure(query)
	if err != nil {
		return refuse(err)
	}
	config.Collectors = collectors
	limited := config // the limit is no part of the command that the page shows
	limited.HostMemoryLimit = runMemoryLimit
	sim, err := heapsim.Prepare(limited)
	if err != nil {
		return refuse(err)
	}
	capture := report.Attach(sim, report.Quick)
	result, err := sim.Run(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("%w; shorten it, or run it in a terminal: %s", context.Cause(ctx), config.CommandLine())
	}
	if limit, full := errors.AsType[*vm.HostLimitError](err); full {
		err = fmt.Errorf("%w, which is the limit here; lower the heap or the live size, or run it in a terminal: %s",
			limit, config.CommandLine())
	}
	if err != nil {
		return refuse(err)
	}
	data := capture.Data(report.Simulated(config, result))
	data.Notes = slices.Insert(data.Notes, 0, result.Warnings...)
	return Answer{Data: data}
}

// WritePage writes the page, which offers the given collectors beside the built-in ones.
func WritePage(w io.Writer, collectors []heapsim.Collector) error {
	type choice struct {
		Name         string `json:"name"`
		Summary      string `json:"summary"`
		Generational bool   `json:"generational"`
	}
	var choices []choice
	for _, c := range heapsim.Collectors(collectors...) {
		choices = append(choices, choice{c.Name, c.Summary, c.Generational})
	}
	return report.WritePlayground(w, map[string]any{"collectors": choices, "workloads": workloads.All()})
}
