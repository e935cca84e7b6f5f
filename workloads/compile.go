package workloads

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/heapsim/heapsim/internal/costfile"
	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/lifetime"
	"github.com/heapsim/heapsim/workloads/internal/plan"
)

// This file fills in the defaults of a Plan that has been checked, and turns it into the form that runs.

// The defaults of a plan that are neither 0 nor 1.
const (
	defaultThreadName     = "worker"
	defaultObjectSize     = 64 // bytes
	defaultTexts          = 10000
	defaultFinalizeTime   = time.Microsecond
	defaultActionTime     = time.Millisecond
	defaultSampleInterval = 512 * kib
)

// compile returns the workload, which is yet to be fitted to a heap.
func (p *Plan) compile(name string) (*Workload, error) {
	w := &Workload{
		Name: name, Pinned: name, Plan: p,
		Collector: p.Collector, Options: p.Options, Seed: p.Seed, CPUs: p.CPUs, Scale: p.Scale,
		Memory: p.Memory, Container: p.Container,
	}
	w.Costs, _ = p.costModel() // it has been checked
	if p.Builtin != "" {
		// A plan is to give the same program every time, so the defaults do not shrink.
		builtin, err := ParseBuiltin(p.Builtin, 0)
		if err != nil {
			return nil, err
		}
		w.Heap = cmp.Or(p.Heap, builtin.Heap)
		w.softMax = builtin.softMax
		w.main = builtin.main
		w.scalable = builtin.scalable
		return w, nil
	}
	program := &plan.Plan{
		Refuse:  func(err error) error { return &InputError{Source: name, Err: err} },
		Groups:  compileEach(p.Threads, (*ThreadGroup).compile),
		Actions: compileEach(p.Actions, (*Action).compile),
	}
	w.Heap = cmp.Or(p.Heap, heapFor(program.Live()))
	w.softMax = program.SoftMax()
	w.plan = program
	w.scalable = true
	w.main = runPlan(program)
	return w, nil
}

// costModel returns the defaults with the plan's changes, or nil if it has none.
func (p *Plan) costModel() (*vm.Costs, error) {
	if len(p.Costs) == 0 {
		return nil, nil
	}
	costs := vm.DefaultCosts()
	for _, change := range p.Costs {
		name, value, _ := strings.Cut(change, "=")
		if err := costfile.Set(&costs, name, value); err != nil {
			return nil, err
		}
	}
	return &costs, nil
}

func compileEach[From, To any](list []From, compile func(*From) To) []To {
	compiled := make([]To, len(list))
	for i := range list {
		compiled[i] = compile(&list[i])
	}
	return compiled
}

// valueOr returns what an optional field points at, or the default.
func valueOr[T any](field *T, def T) T {
	if field == nil {
		return def
	}
	return *field
}

func (g *ThreadGroup) count() int { return cmp.Or(g.Count, 1) }

func (g *ThreadGroup) compile() plan.Group {
	name := g.Name
	if name == "" && !g.blankName {
		name = defaultThreadName
	}
	return plan.Group{
		Name:    name,
		Threads: g.count(),
		Start:   g.Start,
		Repeat:  cmp.Or(g.Rounds, 1) - 1,
		Phases:  compileEach(g.Phases, (*Phase).compile),
	}
}

func (p *Phase) compile() plan.Phase {
	return plan.Phase{
		Allocate: p.Allocate,
		Duration: p.Duration,
		Rate:     p.Rate,
		Pace:     p.Pace,
		Mutation: p.Mutation,
		Release:  p.Release,
		Objects:  compileEach(p.Objects, (*Item).compile),
	}
}

func (it *Item) kind() plan.Type {
	if it.Type == "" {
		return plan.Plain
	}
	return plan.Type(slices.Index(plan.TypeNames, it.Type))
}

func (it *Item) size() uint64 { return cmp.Or(it.Size, defaultObjectSize) }

func (it *Item) slots() int { return valueOr(it.Slots, plan.UsualSlots(it.size())) }

func (it *Item) compile() plan.Item {
	family := lifetime.Named(it.Model)
	return plan.Item{
		Type:      it.kind(),
		Weight:    cmp.Or(it.Weight, 1),
		Size:      it.size(),
		MaxSize:   cmp.Or(it.MaxSize, it.size()),
		Slots:     it.slots(),
		Cluster:   cmp.Or(it.Cluster, 1),
		Lifetime:  lifetime.New(family, float64(it.Lifetime), cmp.Or(it.Shape, family.UsualShape())),
		Tenured:   it.Tenured,
		Finalize:  valueOr(it.Finalize, defaultFinalizeTime),
		Resurrect: it.Resurrect,
		Referent:  exponential(float64(it.ReferentLifetime)),
		Classes:   cmp.Or(it.Classes, 1),
		Texts:     cmp.Or(it.Texts, defaultTexts),
	}
}

func (a *Action) verb() plan.Verb { return plan.Verb(slices.Index(plan.VerbNames, a.Do)) }

func (a *Action) compile() plan.Action {
	action := plan.Action{
		Verb:    a.verb(),
		ByBytes: a.AtAllocated != nil || a.EveryAllocated > 0,
		For:     valueOr(a.For, defaultActionTime),
		Size:    valueOr(a.Size, defaultSampleInterval),
	}
	if action.ByBytes {
		action.First = valueOr(a.AtAllocated, a.EveryAllocated)
		action.Every = a.EveryAllocated
	} else {
		action.First = uint64(valueOr(a.At, a.Every))
		action.Every = uint64(a.Every)
	}
	return action
}

// runPlan makes a plan a workload, which reports those of its counts that are not 0.
func runPlan(p *plan.Plan) mainFunc {
	return func(t *vm.Thread, r *exact.Rand, out *Results) error {
		var c plan.Counts
		defer func() { // a run that ends out of memory has counts too
			out.Values = append(out.Values, slices.DeleteFunc([]Value{
				{"actions", c.Actions},
				{"pointer swaps", c.Swaps},
				{"class loaders", c.Loaders},
				{"classes", c.Classes},
				{"calls of intern", c.Interned},
				{"monitors", c.Monitors},
				{"references", c.References},
				{"references cleared and queued", c.Cleared},
				{"finalizable objects", c.Finalizable},
				{"finalizers run", c.Finalized},
				{"objects resurrected", c.Resurrected},
				{"longest finalizer backlog", c.LongestBacklog},
			}, func(v Value) bool { return v.Value == 0 })...)
			out.Warnings = append(out.Warnings, c.MissedPaces()...)
		}()
		return p.Run(t, r, &c)
	}
}
