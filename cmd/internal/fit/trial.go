package fit

import (
	"context"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/workloads"
)

// A trial is one model, and its run under the settings of each log.
type trial struct {
	program   *program
	plan      *workloads.Plan
	runs      []*History
	completed bool
	misfit    float64
}

// try simulates a plan under each log's own settings.
func (f *fitter) try(ctx context.Context, p *program, plan *workloads.Plan) (*trial, error) {
	t := &trial{program: p, plan: plan, completed: true}
	for i, log := range f.logs {
		asLogged := *plan
		asLogged.Collector, asLogged.Options, asLogged.Heap = f.settings[i].Collector, f.settings[i].Options, f.settings[i].Heap
		workload, err := asLogged.Workload("the model")
		if err != nil {
			return nil, err
		}
		run, completed, err := f.simulate(ctx, workload, len(log.collections))
		if err != nil {
			return nil, err
		}
		f.runsLeft--
		t.runs = append(t.runs, run)
		t.completed = t.completed && completed
		t.misfit += misfit(log, run, p.initial)
		if !completed && !log.ranOut {
			t.misfit += hopeless
		}
	}
	return t, nil
}

// simulate gives up on a model that collects far more often than the real program did, as a thrashing one takes very long.
func (f *fitter) simulate(ctx context.Context, workload *workloads.Workload, realCollections int) (run *History, completed bool, err error) {
	patient, giveUp := context.WithCancel(ctx)
	defer giveUp()
	result, err := heapsim.Run(patient, heapsim.Config{Loaded: workload, HostMemoryLimit: f.hostMemory, Subscribe: func(h *hooks.Hooks) {
		run = Watch("", h)
		h.GCIncrementEnd.Subscribe(func(*hooks.GCIncrementEnd) {
			if len(run.collections) > 2*realCollections+leastCollections {
				giveUp()
			}
		})
	}})
	if patient.Err() != nil {
		return run, false, ctx.Err()
	}
	return run, result.Outcome == heapsim.Completed, err
}

func (f *fitter) tryProgram(ctx context.Context, p *program) (*trial, error) {
	f.writer.settings.Costs = f.speeds.costs(f.logs[0], f.writer.clump())
	return f.try(ctx, p, f.writer.plan(p))
}

// hopeless is the misfit of a model that cannot be the program.
const hopeless = 1e6

// misfit sums the squared errors, each in units of what is good enough. Logs of one program can differ in length.
func misfit(logged, simulated *History, initial float64) (sum float64) {
	if len(simulated.collections) == 0 {
		return hopeless
	}
	want, got := logged.Figures(), simulated.Figures()
	length := float64(logged.last().allocated) / max(float64(simulated.last().allocated)-initial, 1)
	if length > 0.8 && length < 1.25 {
		length = 1
	}
	add := func(want uint64, got, least, tolerance float64) {
		off := exact.Log((got+least)/(float64(want)+least)) / tolerance
		// A figure that no model can reach must not drag the others away, so a large error counts for less than its square.
		const large = 5 * 5
		sum += float64(large * exact.Log(1+float64(off*off)/large))
	}
	noticeable := float64(want.Moved())/50 + 1
	add(want.Collections, length*float64(got.Collections), 1, 0.015)
	add(want.Globals, length*float64(got.Globals), 2, 0.15)
	add(want.Flipped, length*float64(got.Flipped), noticeable, 0.04)
	add(want.Tenured, length*float64(got.Tenured), noticeable, 0.04)
	if want.Live > 0 && got.Live > 0 {
		add(want.Live, float64(got.Live), 1, 0.08)
	}
	return sum
}
