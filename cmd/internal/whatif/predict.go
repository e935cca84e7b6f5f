// Package whatif predicts what a fitted program would do under other settings, as ranges, and
// searches for the settings that suit a goal best.
package whatif

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/workloads"
)

// Range is a prediction. Best is the main model's figure.
type Range struct {
	Low  int64 `json:"low"`
	Best int64 `json:"best"`
	High int64 `json:"high"`
}

// Holds reports whether a figure lies in the range.
func (r Range) Holds(figure int64) bool { return r.Low <= figure && figure <= r.High }

// Prediction is what a program does under one line of settings.
type Prediction struct {
	Collector    string `json:"collector"`
	MaxHeapBytes uint64 `json:"maxHeapBytes"`
	// OutOfMemory counts the models that run out of memory or thrash, of Models.
	OutOfMemory int `json:"outOfMemory"`
	Models      int `json:"models"`

	Collections Range `json:"collections"`
	Globals     Range `json:"globals"`
	MovedBytes  Range `json:"movedBytes"`
	PausedNs    Range `json:"pausedNs"`
	MaxPauseNs  Range `json:"maxPauseNs"`
	// LostNs is the pauses, and the program's own time in barriers and allocation tax.
	LostNs    Range `json:"lostNs"`
	ElapsedNs int64 `json:"elapsedNs"`

	// runs has each model's figures, the main one first.
	runs []tally
}

// greediest is the model that keeps the most alive.
func (p *Prediction) greediest() (model int) {
	for i, run := range p.runs {
		if run.live > p.runs[model].live {
			model = i
		}
	}
	return model
}

// A tally has the figures of one run.
type tally struct {
	completed                   bool
	collector                   string
	maxHeap                     uint64
	collections, globals, moved int64
	paused, longest, lost       int64
	elapsed                     int64
	live                        uint64 // at the end
}

// The margins by which a range is wider than the models' own spread. They stand for what no model has:
// the noise of a real machine, and the ways in which a real program is no mix of lifetimes.
const (
	countMargin   = 0.08
	movedMargin   = 0.16
	timeMargin    = 0.4
	longestMargin = 0.6
	// otherPolicy multiplies them for a collector that the log has nothing of.
	otherPolicy = 2
)

// Program is a workload file with its alternatives.
type Program struct {
	Plan *workloads.Plan
	// models has the plan's own workload, and then each alternative's.
	models []*workloads.Workload
}

// NewProgram compiles a plan and its alternatives.
func NewProgram(name string, plan *workloads.Plan) (*Program, error) {
	p := &Program{Plan: plan}
	plans := []*workloads.Plan{plan}
	for _, a := range plan.Alternatives {
		changed, err := plan.Alternative(a.Name)
		if err != nil {
			return nil, &heapsim.UsageError{Err: &workloads.InputError{Source: name, Err: err}}
		}
		plans = append(plans, changed)
	}
	for _, each := range plans {
		model, err := each.Workload(name)
		if err != nil {
			return nil, &heapsim.UsageError{Err: err}
		}
		p.models = append(p.models, model)
	}
	return p, nil
}

// run simulates one model under the settings of a Config that names no workload.
func (p *Program) run(ctx context.Context, model int, config heapsim.Config) (tally, error) {
	config.Workload = ""
	var f tally
	var threads int64
	for _, group := range p.Plan.Threads {
		threads += int64(cmp.Or(group.Count, 1))
	}
	r, thrashed, err := p.watch(ctx, model, config, func(h *hooks.Hooks) {
		h.GCCycleEnd.Subscribe(func(e *hooks.GCCycleEnd) {
			if isGlobal(e.CycleType) {
				f.globals++
			}
		})
	})
	if err != nil {
		return f, err
	}
	met := r.Stats.Workload(r.WorkloadEnd)
	f.completed, f.collector, f.maxHeap = r.Outcome == heapsim.Completed && !thrashed, r.Collector, r.MaxHeapBytes
	f.live = r.LiveBytes
	f.collections = int64(r.Scavenges+r.Partials) + f.globals
	f.moved = int64(r.CopiedBytes + r.TenuredBytes)
	f.paused, f.longest, f.elapsed = int64(met.Paused), int64(met.MaxPause), int64(met.Elapsed)
	f.lost = f.paused + int64(r.CPU.Assist)/max(threads, 1)
	return f, nil
}

// inParallel does n pieces of work, at most jobs at once. Their order changes no result.
func inParallel(ctx context.Context, jobs, n int, do func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(jobs, 1))
	for i := range n {
		group.Go(func() error { return do(ctx, i) })
	}
	return group.Wait()
}

// Predict runs every model under the settings of a Config, whose own workload is ignored.
func (p *Program) Predict(ctx context.Context, config heapsim.Config, jobs int) (*Prediction, error) {
	runs := make([]tally, len(p.models))
	err := inParallel(ctx, jobs, len(runs), func(ctx context.Context, i int) (err error) {
		runs[i], err = p.run(ctx, i, config)
		return err
	})
	if err != nil {
		return nil, err
	}
	main := runs[0]
	r := &Prediction{Collector: main.collector, MaxHeapBytes: main.maxHeap, Models: len(runs), ElapsedNs: main.elapsed, runs: runs}
	// The figures of a run that ended early would only mislead.
	completed := slices.DeleteFunc(slices.Clone(runs), func(f tally) bool { return !f.completed })
	r.OutOfMemory = len(runs) - len(completed)
	if len(completed) == 0 {
		return r, nil
	}
	widening := 1.0
	if main.collector != cmp.Or(p.Plan.Collector, heapsim.DefaultCollector) {
		widening = otherPolicy
	}
	r.Collections = rangeOf(completed, widening*countMargin, func(f tally) int64 { return f.collections })
	r.Globals = rangeOf(completed, widening*countMargin, func(f tally) int64 { return f.globals })
	r.MovedBytes = rangeOf(completed, widening*movedMargin, func(f tally) int64 { return f.moved })
	r.PausedNs = rangeOf(completed, widening*timeMargin, func(f tally) int64 { return f.paused })
	r.LostNs = rangeOf(completed, widening*timeMargin, func(f tally) int64 { return f.lost })
	r.MaxPauseNs = rangeOf(completed, widening*longestMargin, func(f tally) int64 { return f.longest })
	return r, nil
}

func rangeOf(runs []tally, margin float64, figure func(tally) int64) Range {
	r := Range{Low: figure(runs[0]), Best: figure(runs[0])}
	for _, f := range runs {
		r.Low, r.High = min(r.Low, figure(f)), max(r.High, figure(f))
	}
	r.Low = int64(float64(r.Low)/(1+margin) + 0.5)
	r.High = int64(float64(float64(r.High)*(1+margin)) + 0.5)
	return r
}
