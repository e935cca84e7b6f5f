package logpage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"

	"github.com/heapsim/heapsim/cmd/internal/engine"
	"github.com/heapsim/heapsim/cmd/internal/reading"
	"github.com/heapsim/heapsim/cmd/internal/report"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/stats"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/verbose"
)

// logs is what the page shows as soon as the files are read.
type logs struct {
	// Runs are all that the files hold, each as sim read -json gives it.
	Runs []*reading.Result `json:"runs"`
	// Reports has that of the query's "run", and then that of its "beside", if it has one.
	Reports []*report.Data `json:"reports"`
}

func readLogs(ctx context.Context, r engine.Request) (any, error) {
	defer spareMemory()()
	dropped, err := receiveFiles(ctx, r)
	if err != nil {
		return nil, err
	}
	shown, err := chosenRuns(r.Query)
	if err != nil {
		return nil, err
	}
	var read logs
	err = dropped.eachRun(ctx, shown, func(number int, run *verbose.Run, h *hooks.Hooks) error {
		result, err := reading.Replay(run, h, slices.Contains(shown, number))
		read.Runs = append(read.Runs, result)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, number := range shown {
		data := read.Runs[number-1].Report
		if len(shown) > 1 {
			data.Name = fmt.Sprint("run ", number)
		}
		read.Reports = append(read.Reports, data)
	}
	return read, nil
}

// spareMemory has a worker collect its garbage early while it holds the files, which saves two fifths of the largest log's memory.
// A server is left alone, as the setting is the whole process's.
func spareMemory() (undo func()) {
	if runtime.GOOS != "js" {
		return func() {}
	}
	before := debug.SetMemoryLimit(engine.MemoryLimit)
	return func() { debug.SetMemoryLimit(before) }
}

// chosenRuns returns the numbers of the one or two runs that the page shows.
func chosenRuns(query url.Values) (numbers []int, err error) {
	for _, text := range []string{cmp.Or(query.Get("run"), "1"), query.Get("beside")} {
		if text == "" {
			continue
		}
		number, err := strconv.Atoi(text)
		if err != nil || number < 1 {
			return nil, fmt.Errorf("%.40q is not the number of a run", text)
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}

// eachRun has visit replay each run on the hooks that it is given. The chosen runs must be there, and within the limit of pauses.
func (dropped files) eachRun(ctx context.Context, chosen []int, visit func(number int, run *verbose.Run, h *hooks.Hooks) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	reader, err := dropped.open(ctx)
	if err != nil {
		return err
	}
	for number := 1; ; number++ {
		run, err := reader.Next()
		switch {
		case errors.Is(err, io.EOF) && slices.Max(chosen) >= number:
			return fmt.Errorf("there is no run %d: the log holds only %d", slices.Max(chosen), number-1)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case number > mostRuns:
			return dropped.tooLarge(fmt.Sprintf("holds more than %s runs", units.FormatCount(mostRuns)))
		}
		h := hooks.New()
		if slices.Contains(chosen, number) {
			onTooManyPauses(h, func() { stop(dropped.tooLarge("has " + tooManyPauses + " in one run")) })
		}
		if err := cmp.Or(visit(number, run, h), context.Cause(ctx)); err != nil {
			return err
		}
	}
}

var tooManyPauses = "more than " + units.FormatCount(mostPauses) + " pauses"

func onTooManyPauses(h *hooks.Hooks, stop func()) {
	count := 0
	stats.New(h, stats.Options{Bounded: true, OnPause: func(stats.Pause) {
		if count++; count == mostPauses+1 {
			stop()
		}
	}})
}
