// Package playground answers the page on which a student changes a run and sees the result.
package playground

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/engine"
	"github.com/heapsim/heapsim/cmd/internal/report"
	"github.com/heapsim/heapsim/vm"
)

// Operations are what the page asks.
func Operations() []engine.Operation {
	return []engine.Operation{{Name: "run", TimeLimit: 20 * time.Second, Answer: run}}
}

// answer is a report, and what the playground shows beside it.
type answer struct {
	*report.Data
	// SummaryText is what "sim -json" prints. It is text, since JavaScript would round a number above 2^53.
	SummaryText string `json:"summaryText"`
	// DefaultNursery is the size at which the nursery starts in this heap unless it is set, or 0 if that is not known.
	DefaultNursery uint64 `json:"defaultNursery"`
}

func run(ctx context.Context, r engine.Request) (any, error) {
	config, warnings, err := configure(r.Query)
	if err != nil {
		return nil, err
	}
	config.Collectors = r.Collectors
	data, err := Report(ctx, config, report.Quick)
	if err != nil {
		return nil, err
	}
	data.Warnings = slices.Insert(data.Warnings, 0, warnings...)
	var summary strings.Builder
	encoder := json.NewEncoder(&summary)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(data.Summary)
	return answer{data, summary.String(), defaultNursery(config)}, err
}

// defaultNursery asks the collector as one would ask the real VM, with -verbose:sizes.
func defaultNursery(config heapsim.Config) uint64 {
	setsNursery := func(option string) bool { return strings.HasPrefix(option, "-Xmn") }
	config.Options = append(slices.DeleteFunc(slices.Clone(config.Options), setsNursery), "-verbose:sizes")
	sim, err := heapsim.Prepare(config)
	if err != nil {
		return 0
	}
	_, rest, _ := strings.Cut(sim.Logging.Sizes, "-Xmns")
	size, _, _ := strings.Cut(rest, " ")
	return sizeOf(size)
}

// Report makes a run within the limits of a page, and returns what the page shows of it.
// A run that fails a check, as when it loses an object, is no error: its report says so.
func Report(ctx context.Context, config heapsim.Config, effort report.Effort) (*report.Data, error) {
	limited := config // the limit is no part of the command that the page shows
	limited.HostMemoryLimit = engine.MemoryLimit
	sim, err := heapsim.Prepare(limited)
	if err != nil {
		return nil, err
	}
	capture := report.Attach(sim, effort)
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
