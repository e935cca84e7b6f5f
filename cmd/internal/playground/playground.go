// Package playground answers the page on which a student changes a run and sees the result.
package playground

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/engine"
	"github.com/heapsim/heapsim/cmd/internal/report"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads"
)

// Operations are what the page asks.
func Operations() []engine.Operation {
	return []engine.Operation{{Name: "run", TimeLimit: 20 * time.Second, Answer: run}}
}

func run(ctx context.Context, r engine.Request) (any, error) {
	config, err := configure(r.Query)
	if err != nil {
		return nil, err
	}
	config.Collectors = r.Collectors
	return Report(ctx, config)
}

// Report makes a run within the limits of a page, and returns what the page shows of it.
func Report(ctx context.Context, config heapsim.Config) (*report.Data, error) {
	limited := config // the limit is no part of the command that the page shows
	limited.HostMemoryLimit = engine.MemoryLimit
	sim, err := heapsim.Prepare(limited)
	if err != nil {
		return nil, err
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
		return nil, err
	}
	data := capture.Data(report.Simulated(config, result))
	data.Notes = slices.Insert(data.Notes, 0, result.Warnings...)
	return data, nil
}

// Choices are what the page offers, with the given collectors beside the built-in ones.
func Choices(collectors []heapsim.Collector) any {
	type choice struct {
		Name         string `json:"name"`
		Summary      string `json:"summary"`
		Generational bool   `json:"generational"`
	}
	var choices []choice
	for _, c := range heapsim.Collectors(collectors...) {
		choices = append(choices, choice{c.Name, c.Summary, c.Generational})
	}
	return map[string]any{"collectors": choices, "workloads": workloads.All()}
}
