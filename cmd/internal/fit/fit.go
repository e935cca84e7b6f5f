// Package fit finds a workload that behaves as a logged program did.
//
// It first estimates the program from the log alone: its phases, the sizes of its objects, and by
// least squares their lifetimes. Then it refines that by simulation, and fits the costs to the log's
// times. The result describes the program and its machine, and holds nothing of the log's pauses.
package fit

import (
	"context"
	"fmt"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads"
)

// leastCollections is how many a log needs. Fewer cannot tell a program's start from its steady state.
const leastCollections = 8

// Result is a fitted workload.
type Result struct {
	Plan *workloads.Plan
	// Real and Simulated have the figures of each log, and of the model under that log's settings.
	Real, Simulated []Figures
	// Completed says that the model did not run out of memory there, unless the real program did.
	Completed bool
}

// UnfitError reports a log from which no program can be told.
type UnfitError struct{ Log, Why string }

// Error implements error.
func (e *UnfitError) Error() string { return e.Log + ": " + e.Why }

type fitter struct {
	logs       []*History
	settings   []workloads.Plan // of each log
	writer     writer
	speeds     speeds
	hostMemory uint64
	// runsLeft is what remains of the budget. It counts simulations, not seconds, so that every machine finds the same model.
	runsLeft int
}

// Fit finds the program that wrote the logs. The first gives the phases, the options and the costs.
func Fit(ctx context.Context, logs ...*History) (*Result, error) { return Within(ctx, 0, logs...) }

// Within is [Fit] with a limit on the real memory of each simulation. With 0 it is a run's usual one.
func Within(ctx context.Context, hostMemory uint64, logs ...*History) (*Result, error) {
	f := &fitter{logs: logs, speeds: defaultSpeeds(), hostMemory: hostMemory}
	for _, y := range logs {
		if why := y.whyUnfit(); why != "" {
			return nil, &UnfitError{y.Name, why}
		}
		f.settings = append(f.settings, settingsOf(y))
	}
	f.writer = writer{log: logs[0], sizes: sizesOf(logs[0]), clusterBytes: clusterBytes, settings: f.settings[0]}
	p := estimate(logs)
	f.speeds.allocation = f.allocationSpeed(p)
	f.budget(p)

	best, err := f.search(ctx, p)
	if err != nil {
		return nil, err
	}
	if best.plan.Alternatives, err = f.findAlternatives(ctx, best); err != nil {
		return nil, err
	}
	result := &Result{Plan: best.plan, Completed: best.completed || logs[0].ranOut}
	for i, y := range logs {
		result.Real = append(result.Real, y.Figures())
		result.Simulated = append(result.Simulated, best.runs[i].Figures())
	}
	return result, nil
}

func (f *fitter) search(ctx context.Context, p *program) (*trial, error) {
	// The costs come first, since they steer the heap's sizing. They are fitted again once the work is right.
	const keptForLater = 10
	best, err := f.firstThatCompletes(ctx, p)
	if err == nil {
		best, err = f.calibrate(ctx, best)
	}
	if err == nil {
		best, err = f.findBursts(ctx, best)
	}
	if err == nil {
		best, err = f.refine(ctx, best, f.runsLeft/len(f.logs)-keptForLater)
	}
	if err == nil {
		best, err = f.calibrate(ctx, best)
	}
	if err != nil {
		return nil, err
	}
	return f.settleTotal(ctx, best)
}

func (y *History) whyUnfit() string {
	switch hooks.FamilyOf(y.policy()) {
	case hooks.FamilyMetronome:
		return "a log of metronome does not tell how much was allocated: run the program once with -Xgcpolicy:gencon"
	case hooks.FamilyNoGC:
		return "a log of nogc does not tell how long objects live: run the program once with -Xgcpolicy:gencon"
	default:
	}
	count := 0
	if len(y.collections) > 0 {
		count = len(stretchesOf(y))
	}
	if count < leastCollections {
		return fmt.Sprintf("the log is too short to fit: it needs %d collections with allocation between them, and has %d. "+
			"Run the program for longer, or with a smaller heap or nursery", leastCollections, count)
	}
	return ""
}

// allocationSpeed leaves the threads half of their time to spare at the program's highest pace.
func (f *fitter) allocationSpeed(p *program) float64 {
	costs := vm.DefaultCosts()
	picosecondsPerByte := float64(costs.AllocateObject)/float64(f.writer.sizes.small) + float64(costs.AllocateByte)
	cpus := f.settings[0].CPUs
	if cpus == 0 {
		cpus = vm.DefaultSettings().CPUs
	}
	running := float64(min(f.writer.threads(), cpus))
	speed := 1.0
	for _, phase := range p.phases {
		available := running * float64(phase.length) * float64(vm.Nanosecond) / (phase.to - phase.from)
		speed = min(speed, available/2/picosecondsPerByte)
	}
	return max(speed, leastFactor)
}
