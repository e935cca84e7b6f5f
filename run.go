package heapsim

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/lifecycle"
	"github.com/heapsim/heapsim/verbose"
	"github.com/heapsim/heapsim/vm"
)

// Run runs one simulation. A heap that fills up is an [Outcome], and not an error.
// If the run is cut short, as when ctx ends, the Result covers the part that ran.
func Run(ctx context.Context, config Config) (Result, error) {
	s, err := Prepare(config)
	if err != nil {
		return Result{}, err
	}
	return s.Run(ctx)
}

// Run is the second half of the function [Run]. A Simulation runs only once.
func (s *Simulation) Run(ctx context.Context) (Result, error) {
	if s.started {
		return Result{}, errors.New("a simulation runs only once")
	}
	s.started = true
	machine, err := vm.New(s.settings, s.collector, s.Hooks)
	if err != nil {
		return Result{}, &UsageError{err}
	}
	checkOrder := s.watchOrder()
	if s.Logging.ToHook() {
		verbose.AttachHook(s.Hooks, s.Logging.Options) // it has no footer to write, and cannot fail
	}
	ran, err := machine.Run(ctx, s.program)
	if err == nil {
		err = checkOrder()
	}
	return s.result(ran, s.tally), classify(err)
}

// watchOrder returns the verdict on the order of the events, if the run is to be verified.
func (s *Simulation) watchOrder() func() error {
	if !s.Config.Verify {
		return func() error { return nil }
	}
	var options lifecycle.Options
	for _, info := range hooks.Catalogue() {
		if s.Hooks.Muted(info.ID) || !s.Hooks.Enabled(info.ID) {
			options.Omitted = append(options.Omitted, info.ID)
		}
	}
	validator := lifecycle.New(options)
	validator.Subscribe(s.Hooks)
	return func() error {
		if err := validator.Finish(); err != nil {
			return fmt.Errorf("the events are out of order: %w", err)
		}
		return nil
	}
}

// Observe adds an observer to those that the run already has.
func (s *Simulation) Observe(more vm.Observer) {
	o := &s.settings.Observer
	o.Start, o.Decision = both(o.Start, more.Start), both(o.Decision, more.Decision)
	if first := o.Slice; first == nil {
		o.Slice = more.Slice
	} else if more.Slice != nil {
		o.Slice = func(t *vm.Thread, start, end time.Duration) {
			first(t, start, end)
			more.Slice(t, start, end)
		}
	}
}

// both returns a function that calls those of the two that are not nil, or nil if both are.
func both[T any](first, second func(T)) func(T) {
	switch {
	case first == nil:
		return second
	case second == nil:
		return first
	default:
		return func(arg T) { first(arg); second(arg) }
	}
}
