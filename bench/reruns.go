package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/heapsim/heapsim/bench/internal/costerror"
)

// rerun makes the trial again under each model of the costs' error. Costs change what a collector does
// as well as how long it takes, so scaling the first run's times would not do.
// A model under which the run is all warm-up gives nil.
func (t trial) rerun(ctx context.Context, options Options, collector string) (reruns []*Metrics, err error) {
	options.Oracle = false
	sim, err := prepareOneOfMany(t.config)
	if err != nil {
		return nil, err
	}
	for _, model := range costerror.Models {
		config := t.config
		config.Costs = new(model.Apply(sim.Costs, collector))
		config.Verify = false
		metrics, _, err := measure(ctx, config, options)
		switch {
		case errors.Is(err, errOnlyWarmUp):
			reruns = append(reruns, nil)
		case err != nil:
			return nil, fmt.Errorf("under the costs of -cost-error: %w", err)
		default:
			reruns = append(reruns, &metrics)
		}
	}
	return reruns, nil
}

// contest is what runs share if it makes sense to put them in order: the program, and the heap as it was asked for.
type contest struct{ givenWorkload, workload, heap string }

// markForReruns picks the first seed of each trial that has a rival.
func markForReruns(trials []trial) {
	var firsts []*trial
	for i := range trials {
		if trials[i].isFirstSeed {
			firsts = append(firsts, &trials[i])
		}
	}
	for _, rivals := range rivalsAmong(firsts, func(t *trial) contest { return contest{t.givenWorkload, t.workload, t.heap} }) {
		for _, t := range rivals {
			t.wantsReruns = true
		}
	}
}

// rivalsAmong sorts items into their contests. If none has a rival in its own heap, the heaps are the rivals.
func rivalsAmong[T any](items []T, contestOf func(T) contest) [][]T {
	if sets := setsOfSeveral(items, contestOf); len(sets) > 0 {
		return sets
	}
	return setsOfSeveral(items, func(item T) contest {
		inAnyHeap := contestOf(item)
		inAnyHeap.heap = ""
		return inAnyHeap
	})
}

func setsOfSeveral[T any](items []T, contestOf func(T) contest) [][]T {
	return slices.DeleteFunc(partition(items, contestOf), func(set []T) bool { return len(set) < 2 })
}

// partition gathers the items that have the same key, in the order of their first appearance.
func partition[T any, K comparable](items []T, keyOf func(T) K) (sets [][]T) {
	places := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, known := places[key]; !known {
			places[key] = len(sets)
			sets = append(sets, nil)
		}
		sets[places[key]] = append(sets[places[key]], item)
	}
	return sets
}
