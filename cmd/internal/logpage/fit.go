package logpage

import (
	"context"
	"errors"
	"strings"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/engine"
	"github.com/heapsim/heapsim/cmd/internal/fit"
	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/verbose"
)

// fitted is a model, and what the page says of it.
type fitted struct {
	// Unfit says why the log has no model. The other fields are then empty.
	Unfit string `json:"unfit"`
	Model model  `json:"model"`
	// Own is where the controls start.
	Own      settings      `json:"own"`
	Policies []policy      `json:"policies"`
	Table    []fit.Row     `json:"table"`
	Unknowns []fit.Unknown `json:"unknowns"`
	// Flaw says why the fit is poor, if it is.
	Flaw string `json:"flaw"`
	// Command runs the model once it is saved under File.
	File    string `json:"file"`
	Command string `json:"command"`
}

func fitLog(ctx context.Context, r engine.Request) (any, error) {
	history, err := readHistory(ctx, r)
	if err != nil {
		return nil, err
	}
	result, err := fit.Within(ctx, engine.MemoryLimit, history)
	if unfit, is := errors.AsType[*fit.UnfitError](err); is {
		return fitted{Unfit: unfit.Why}, nil
	}
	if err != nil {
		return nil, withCause(ctx, err)
	}
	var text strings.Builder
	if err := result.Plan.Write(&text); err != nil {
		return nil, err
	}
	m := model{YAML: text.String()}
	m.LeastNursery, m.MostNursery = history.Nursery()
	return fitted{
		Model: m, Own: m.asLogged(result.Plan).settings, Policies: policies(r.Collectors),
		Table: fit.Table(result.Real[0], result.Simulated[0]), Unknowns: fit.Unknowns(result.Plan.Alternatives),
		Flaw: result.Flaw(), File: modelFile, Command: heapsim.Config{Workload: modelFile}.CommandLine(),
	}, nil
}

// readHistory reads the query's run. The files need no memory once it has returned.
func readHistory(ctx context.Context, r engine.Request) (history *fit.History, err error) {
	defer spareMemory()()
	dropped, err := receiveFiles(ctx, r)
	if err != nil {
		return nil, err
	}
	chosen, err := chosenRuns(r.Query)
	if err != nil {
		return nil, err
	}
	err = dropped.eachRun(ctx, chosen[:1], func(number int, run *verbose.Run, h *hooks.Hooks) error {
		if number == chosen[0] {
			history = fit.Watch("the log", h)
		}
		return run.Replay(h)
	})
	return history, err
}
