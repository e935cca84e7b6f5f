package bench

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/internal/jvmopt"
)

// mostRuns keeps a slip in a flag from filling the memory with a plan.
const mostRuns = 100_000

// Experiment is a run for every combination of workload, collector, variants, heap and seed.
type Experiment struct {
	// Config is what the runs share. Its functions are called from several goroutines at once.
	Config heapsim.Config
	// Workloads are specs as for Config.Workload, which must then be empty. Each gets tables and plots of its own.
	Workloads []string
	// Collectors and Heaps, if empty, are those that the Config comes to.
	Collectors []string
	Heaps      []Heap
	Axes       []Axis
	// Seeds is how many seeds to run, counting up from the Config's. Zero is one.
	Seeds int
	Options
	// CostError reruns the first seed under cost models at the edges of their measured error, and the
	// tables then mark each ordering that flips.
	CostError bool

	// Jobs is how many runs go on at once, which changes no result. Zero is one for each core.
	Jobs int
	// Progress, if set, is told how far each stage has come. Its calls do not overlap.
	Progress func(stage string, done, total int)
	// Warn, if set, is told of options that have no effect.
	Warn func(string)
}

// Row is one run of an experiment.
type Row struct {
	Metrics
	// Variant is what the axes set, and Heap the heap as it was asked for.
	Variant string `json:"variant"`
	Heap    string `json:"heap"`
	// Run is its place in the experiment, from 1.
	Run int `json:"run"`
	// Command repeats the run alone.
	Command string `json:"command"`
	// GivenWorkload is which of the experiment's Workloads it ran, if that has any.
	GivenWorkload string `json:"givenWorkload,omitempty"`

	config heapsim.Config
	curves curves
	// reruns has the run under each model of the costs' error, if it was tested.
	reruns []*Metrics
}

// Config returns the run's settings. It is the zero value for a row that was read from a sweep's folder.
func (r *Row) Config() heapsim.Config { return r.config }

// Run runs the whole experiment in memory.
func (e *Experiment) Run(ctx context.Context) (*Results, error) {
	setups, err := e.setups()
	if err != nil {
		return nil, err
	}
	minima, err := e.minima(ctx, setups)
	if err != nil {
		return nil, err
	}
	trials, err := e.trials(setups, minima)
	if err != nil {
		return nil, err
	}
	rows := make([]Row, len(trials))
	if err := e.each(ctx, "runs", 0, len(trials), func(ctx context.Context, i int) (err error) {
		rows[i], err = trials[i].run(ctx, e.Options)
		return err
	}); err != nil {
		return nil, err
	}
	return &Results{Rows: rows, Planned: len(rows), MinHeaps: minima}, nil
}

// A setup is one collector with one variant, and a trial is that in one heap with one seed.
type (
	setup struct {
		config heapsim.Config
		// plain is the same workload and collector without the variant's options.
		plain             heapsim.Config
		variant, workload string
		givenWorkload     string
		seed              uint64
		inputs            []string
	}
	trial struct {
		setup
		heap                     string
		number                   int
		isFirstSeed, wantsReruns bool
	}
)

func (t trial) run(ctx context.Context, options Options) (Row, error) {
	row := Row{Variant: t.variant, Heap: t.heap, Run: t.number, Command: t.config.CommandLine(), GivenWorkload: t.givenWorkload}
	row.config = t.config
	var err error
	row.Metrics, row.curves, err = measure(ctx, t.config, options)
	if err == nil && t.wantsReruns && row.Outcome == heapsim.Completed {
		row.reruns, err = t.rerun(ctx, options, row.Collector)
	}
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%s: %w", row.Command, err)
	}
	return row, err
}

func (e *Experiment) underEachCollector() (configs []heapsim.Config, err error) {
	if len(e.Collectors) == 0 {
		return []heapsim.Config{e.Config}, nil
	}
	if e.Config.Collector != "" || slices.ContainsFunc(e.Config.Options, jvmopt.ChoosesPolicy) {
		return nil, usagef("-collectors cannot be given with -collector or -Xgcpolicy")
	}
	for _, name := range e.Collectors {
		if name == "" {
			return nil, usagef("-collectors has an empty name")
		}
		config := e.Config
		config.Collector = strings.ToLower(name)
		configs = append(configs, config)
	}
	return configs, distinct("-collectors", configs, func(c heapsim.Config) string { return c.Collector })
}

// variants lists every combination of the axes.
func (e *Experiment) variants() ([]string, error) {
	all := []string{""}
	for _, axis := range e.Axes {
		if len(axis) == 0 || len(all)*len(axis)*e.runsPerVariant() > mostRuns {
			return nil, errTooLarge()
		}
		var longer []string
		for _, variant := range all {
			for _, more := range axis {
				words := slices.DeleteFunc(strings.Fields(variant+" "+more), func(w string) bool { return w == unchanged })
				longer = append(longer, strings.Join(words, " "))
			}
		}
		all = longer
	}
	return all, distinct("the variants", all, func(v string) string { return cmp.Or(v, unchanged) })
}

func (e *Experiment) runsPerVariant() int {
	return max(len(e.Workloads), 1) * max(len(e.Collectors), 1) * max(len(e.Heaps), 1) * min(max(e.Seeds, 1), mostRuns+1)
}

func errTooLarge() error { return usagef("an experiment must have from 1 to %d runs", mostRuns) }

// setups checks all that can be known without a run.
func (e *Experiment) setups() (setups []setup, err error) {
	if e.runsPerVariant() > mostRuns {
		return nil, errTooLarge()
	}
	configs, collectorErr := e.underEachCollector()
	configs, workloadErr := e.underEachWorkload(configs)
	variants, variantErr := e.variants()
	if err := cmp.Or(collectorErr, workloadErr, variantErr, distinct("-heaps", e.Heaps, Heap.String)); err != nil {
		return nil, err
	}
	var warnings []string
	for _, base := range configs {
		for _, variant := range variants {
			s, more, err := e.setUp(base, variant)
			if err != nil && variant != "" {
				return nil, fmt.Errorf("with %s: %w", variant, err)
			} else if err != nil {
				return nil, err
			}
			if len(e.Workloads) > 0 {
				s.givenWorkload = base.Workload
			}
			setups = append(setups, s)
			warnings = append(warnings, more...)
		}
	}
	e.warn(warnings...)
	return setups, nil
}

// warn gives each different warning once.
func (e *Experiment) warn(warnings ...string) {
	if e.Warn == nil {
		return
	}
	for _, warning := range slices.Compact(slices.Sorted(slices.Values(warnings))) {
		e.Warn(warning)
	}
}

func (e *Experiment) setUp(base heapsim.Config, variant string) (_ setup, warnings []string, err error) {
	// The workload is pinned first, so that a variant's own -Xmx cannot shrink it.
	words := strings.Fields(variant)
	keys := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return strings.HasPrefix(w, "-") })
	plain, err := vary(base, strings.Join(keys, " "))
	if err != nil {
		return setup{}, nil, err
	}
	config, err := vary(plain, variant)
	switch {
	case err != nil:
		return setup{}, nil, err
	case len(e.Heaps) > 0 && slices.ContainsFunc(config.Options, jvmopt.SetsMaxHeap):
		return setup{}, nil, usagef("-heaps cannot be given with -Xmx")
	case len(e.Collectors) > 0 && slices.ContainsFunc(config.Options, jvmopt.ChoosesPolicy):
		return setup{}, nil, usagef("-collectors cannot be given with -Xgcpolicy")
	}
	sim, err := heapsim.Prepare(config)
	if err != nil {
		return setup{}, nil, err
	}
	if first, err := heapsim.Prepare(base); err == nil && variant == "" {
		sim.Warnings = first.Warnings // these name the defaults that shrank, too
	}
	s := setup{config: config, plain: plain, variant: variant, workload: sim.Workload, seed: sim.Seed, inputs: sim.Inputs}
	return s, warningsOf(sim), nil
}

// warningsOf has the run's own warnings, and one for the outputs that an experiment does not write.
func warningsOf(sim *heapsim.Simulation) []string {
	if asked := sim.Logging; asked.Verbose || asked.Target != nil || asked.Sizes != "" {
		return append(sim.Warnings, "the JVM options that ask for a log or for the sizes are ignored: an experiment writes neither")
	}
	return sim.Warnings
}

// minima finds what 1x means for each workload: the least heap in which any of the collectors completes it.
func (e *Experiment) minima(ctx context.Context, setups []setup) (map[string]uint64, error) {
	if !slices.ContainsFunc(e.Heaps, func(h Heap) bool { return h.Multiple != 0 }) {
		return nil, nil
	}
	var names []string
	searches := map[string][]heapsim.Config{}
	for _, s := range setups {
		names = including(names, s.workload)
		if !slices.ContainsFunc(searches[s.workload], func(c heapsim.Config) bool { return c.Collector == s.plain.Collector }) {
			searches[s.workload] = append(searches[s.workload], s.plain)
		}
	}
	found := make([]uint64, len(names))
	err := e.each(ctx, "minimum heaps", 0, len(names), func(ctx context.Context, i int) (err error) {
		found[i], err = leastOfAll(ctx, searches[names[i]])
		return err
	})
	minima := map[string]uint64{}
	for i, name := range names {
		minima[name] = found[i]
	}
	return minima, err
}

// trials lists the runs in their fixed order, and refuses a heap that does not suit a setup.
func (e *Experiment) trials(setups []setup, minima map[string]uint64) (trials []trial, err error) {
	for _, s := range setups {
		for i := range max(len(e.Heaps), 1) {
			t := trial{setup: s}
			if len(e.Heaps) > 0 {
				t.config = withHeap(s.config, e.Heaps[i].size(minima[s.workload]))
				t.heap = e.Heaps[i].String()
			}
			if _, err := heapsim.Prepare(t.config); err != nil {
				return nil, fmt.Errorf("-heaps %s, as in %s: %w", t.heap, t.config.CommandLine(), err)
			}
			for seed := range uint64(max(e.Seeds, 1)) {
				t.config.Seed = s.seed + seed
				t.config.ForceSeed = true
				t.number = len(trials) + 1
				t.isFirstSeed = seed == 0
				trials = append(trials, t)
			}
		}
	}
	if e.CostError {
		markForReruns(trials)
	}
	return trials, nil
}

// each calls work for 0 to count-1 on the experiment's jobs, until one call fails.
// The stage has done so many already.
func (e *Experiment) each(ctx context.Context, stage string, done, count int, work func(context.Context, int) error) error {
	total := done + count
	var mu sync.Mutex
	advance := func(by int) {
		mu.Lock()
		defer mu.Unlock()
		done += by
		if e.Progress != nil {
			e.Progress(stage, done, total)
		}
	}
	advance(0)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(e.Jobs, runtime.GOMAXPROCS(0)))
	for i := range count {
		group.Go(func() error {
			if err := running.Err(); err != nil {
				return err
			}
			if err := work(running, i); err != nil {
				return err
			}
			advance(1)
			return nil
		})
	}
	return group.Wait()
}

func distinct[T any](what string, items []T, name func(T) string) error {
	seen := map[string]bool{}
	for _, item := range items {
		if seen[name(item)] {
			return usagef("%s: %s is given twice", what, name(item))
		}
		seen[name(item)] = true
	}
	return nil
}
