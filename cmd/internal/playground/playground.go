// Package playground answers the page on which a student changes a run and sees the result.
package playground

import (
	"context"
	"errors"
	"fmt"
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
// A run that fails a check, as when it loses an object, is no error: its report says so.
func Report(ctx context.Context, config heapsim.Config) (*report.Data, error) {
	limited := config // the limit is no part of the command that the page shows
	limited.HostMemoryLimit = engine.MemoryLimit
	sim, err := heapsim.Prepare(limited)
	if err != nil {
		return nil, err
	}
	capture := report.Attach(sim, report.Quick)
	result, err := sim.Run(ctx)
	run, failedACheck := report.Failed(config, result, err)
	if err != nil && !failedACheck {
		return nil, explainLimit(ctx, config, err)
	}
	return capture.Data(run), nil
}

// explainLimit tells what to do about a run that met one of the page's limits.
func explainLimit(ctx context.Context, config heapsim.Config, err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%w; shorten it, or run it in a terminal: %s", context.Cause(ctx), config.CommandLine())
	}
	if limit, full := errors.AsType[*vm.HostLimitError](err); full {
		return fmt.Errorf("%w, which is the limit here; lower the heap or the live size, or run it in a terminal: %s",
			limit, config.CommandLine())
	}
	return err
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
