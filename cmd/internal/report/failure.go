package report

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
)

// Failed describes a live run that [heapsim.Simulation.Run] ended with an error. The page says so first,
// and opens at the failure. Checked reports that a check failed, as when -verify finds a lost object.
// It is false for bad input and for a cancelled run, which a page had better refuse.
// With a nil error, Failed is [Simulated].
func Failed(config heapsim.Config, result heapsim.Result, err error) (run Run, checked bool) {
	run = Simulated(config, result)
	if err == nil {
		return run, false
	}
	run.Summary.Unknown = []string{"outcome", "liveObjects", "liveBytes"}
	_, badInput := errors.AsType[*heapsim.UsageError](err)
	if badInput || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		run.warn("the run ended early (%v), so the figures cover only the part that ran", err)
		run.stopped = true
		return run, false
	}
	run.failedCheck = err
	return run, true
}

// The kinds of failure.
const (
	outOfMemory = "out-of-memory"
	failedCheck = "check"
)

// failure is what the page says first, and where it opens.
type failure struct {
	Kind string `json:"kind"`
	// Story is paragraphs, and may be empty.
	Story []string `json:"story"`
	// Pause is the number of the pause in or after which the run failed, or 0.
	Pause int `json:"pause"`
}

// endFailure ends what a failed run left open, and describes the failure. It is nil if there was none.
func (c *Capture) endFailure(run *Run, elapsed time.Duration) *failure {
	if run.failedCheck != nil {
		return c.endFailedCheck(run, elapsed)
	}
	if run.Summary.Outcome != heapsim.OutOfMemory {
		return nil
	}
	f := &failure{Kind: outOfMemory, Story: shortageStory(&run.Summary.Summary), Pause: c.troubles.outOfMemory}
	for _, finding := range run.Findings { // most logs have no event for it
		if finding.Kind == outOfMemory && len(finding.Evidence) > 0 {
			f.Pause = int(finding.Evidence[0].Pause)
			f.Story = append(f.Story, finding.Summary)
		}
	}
	if f.Pause == 0 {
		f.Pause = c.pausesEnded()
	}
	return f
}

func shortageStory(summary *heapsim.Summary) []string {
	s := summary.Shortage
	if s == (vm.Shortage{}) {
		return []string{}
	}
	return []string{
		fmt.Sprintf("The program asked for an object of %s, with %s live in a heap of at most %s. %s %s",
			units.FormatSize(s.RequestBytes), units.FormatSize(s.LiveBytes), units.FormatSize(summary.MaxHeapBytes), s.Cause, s.Remedy),
		"The heap had " + s.Breakdown() + ".",
	}
}

func (c *Capture) endFailedCheck(run *Run, elapsed time.Duration) *failure {
	if c.stats.InPause() {
		c.stats.EndPause(elapsed)
		c.cutShort = c.pausesEnded()
		run.Summary.Pauses = c.stats.PauseCount
		run.Summary.PausedNs = int64(c.stats.Paused)
		run.Summary.MaxPauseNs = int64(c.stats.MaxPause)
	}
	c.details.keepLatest(false)
	f := &failure{Kind: failedCheck, Story: []string{clip(run.failedCheck.Error(), maxSentence)}, Pause: c.pausesEnded()}
	lost, isLost := errors.AsType[*vm.LostObjectError](run.failedCheck)
	if !isLost {
		return f
	}
	f.Story = []string{clip(lost.Problem, maxSentence)}
	if c.camera != nil && f.Pause > 0 {
		c.camera.failCheck(f.Pause, elapsed)
		c.closeups.showLoss(f.Pause, offsetOf(lost.Holder), offsetOf(lost.Lost))
	}
	return f
}

// offsetOf turns an address that a [vm.LostObjectError] names into one of the heap, or nowhere if it names none.
func offsetOf(shown hooks.Address) heap.Address {
	if shown == 0 {
		return nowhere
	}
	return heap.Address(shown - vm.Address(0))
}
