package report

import (
	"context"
	"errors"

	"github.com/heapsim/heapsim"
)

// Failed describes a live run that [heapsim.Simulation.Run] ended with an error. The page says so first,
// and opens at the failure. Checked reports that a check failed, as when -verify finds a lost object.
// It is false for bad input and for a cancelled run, which a page had better refuse.
func Failed(config heapsim.Config, result heapsim.Result, err error) (run Run, checked bool) {
	run = Simulated(config, result)
	if err == nil {
		return run, false
	}
	run.Summary.Unknown = []string{"outcome", "liveObjects", "liveBytes"}
	_, badInput := errors.AsType[*heapsim.UsageError](err)
	if badInput || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		run.warn("the run ended early (%v), so the figures cover only the part that ran", err)
		return run, false
	}
	run.failedCheck = err
	return run, true
}
