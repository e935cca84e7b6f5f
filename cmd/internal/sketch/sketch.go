// Package sketch runs a real collector on a heap that a student has drawn.
//
// A [Sketch] is the whole state of the page: the drawing, the collections to run, and the stores that
// the program makes between the collector's steps. Every request runs it again from the start:
//
//  1. address.go reads the sketch from the page's address.
//  2. program.go is the workload. It builds the drawing, brings on each collection, and makes the stores.
//  3. recorder.go watches the collector, and turns what it does to the drawn objects into steps.
//  4. scene.go and memory.go take the picture for each step, and story.go and loss.go write its sentence.
//
// collectors.go has the options that make each collector work in steps small enough to watch.
package sketch

import (
	"context"
	"errors"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/cmd/internal/engine"
	"github.com/heapsim/heapsim/vm"
)

// Operations are what the drawing page asks.
func Operations() []engine.Operation {
	return []engine.Operation{{Name: "sketch", TimeLimit: 20 * time.Second, Answer: answer}}
}

// Choices are what the page offers.
func Choices() any {
	return map[string]any{
		"collectors": collectors, "examples": examples,
		"limits": map[string]int{
			"objects": maxObjects, "stores": maxStores, "collections": maxCollections, "columns": columns, "cells": cells,
		},
	}
}

func answer(ctx context.Context, r engine.Request) (any, error) {
	s, err := Parse(r.Query)
	if err != nil {
		return nil, err
	}
	steps, err := Run(ctx, s)
	if err != nil {
		return nil, err
	}
	return map[string]any{"sketch": s, "steps": steps}, nil
}

// Run runs a sketch, and returns its steps. If an object is lost, the steps end with that collection.
func Run(ctx context.Context, s *Sketch) ([]Step, error) {
	r := newRecorder(s)
	config := s.collector.config(s.Barrier)
	config.Program = (&program{sketch: s, recorder: r}).run
	config.Observer = vm.Observer{Start: r.watch, Inspection: r.inspected}
	result, err := heapsim.Run(ctx, config)
	if _, lost := errors.AsType[*vm.LostObjectError](err); lost && r.broken() {
		r.explainLosses()
		return r.steps, nil
	}
	if err == nil && result.Outcome == heapsim.OutOfMemory {
		err = errors.New("the drawing does not fit the heap")
	}
	return r.steps, err
}
