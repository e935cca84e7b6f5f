package whatif

import (
	"context"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/hooks"
)

// Watch runs the main model for a listener, under the settings of a Config whose Workload is only a label.
// As in a prediction, a run that thrashes is cut short.
func (p *Program) Watch(ctx context.Context, config heapsim.Config, listen func(*hooks.Hooks)) (r heapsim.Result, thrashed bool, err error) {
	return p.watch(ctx, 0, config, listen)
}

func (p *Program) watch(ctx context.Context, model int, config heapsim.Config, listen func(*hooks.Hooks)) (r heapsim.Result, thrashed bool, err error) {
	patient, giveUp := context.WithCancel(ctx)
	defer giveUp()
	config.Loaded = p.models[model]
	config.Subscribe = func(h *hooks.Hooks) {
		onThrashing(h, giveUp)
		listen(h)
	}
	r, err = heapsim.Run(patient, config)
	if patient.Err() != nil && ctx.Err() == nil {
		return r, true, nil
	}
	return r, false, err
}
