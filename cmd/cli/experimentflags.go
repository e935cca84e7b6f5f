package cli

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/heapsim/heapsim"
	"github.com/heapsim/heapsim/bench"
	"github.com/heapsim/heapsim/internal/jvmline"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/internal/params"
	"github.com/heapsim/heapsim/internal/textfile"
)

// Bounds that only a slip of the hand passes.
const mostJobs, mostSeeds = 4096, 100_000

// experimentFlags are the flags that compare, minheap and sweep share.
type experimentFlags struct {
	app      *app
	run      *runFlags
	given    bench.Experiment
	variants bench.Axis
	// workloads has each different value of -workload.
	workloads []string
}

func declareExperiment(a *app, f *flags) *experimentFlags {
	x := &experimentFlags{app: a, run: declareRunFlags(a, f, "start-date", "time-zone", "clock-fault", "break-barrier", "upstream-only")}
	f.onlyOnce = takesOneValue
	f.Func("collectors", "The `LIST` of collectors to run, with commas", func(list string) error {
		x.given.Collectors = append(x.given.Collectors, params.SplitList(list)...)
		return nil
	})
	f.count(&x.given.Jobs, "jobs", "Make `N` runs at once, which changes no result (default: one for each core)", 1, mostJobs)
	return x
}

// takesOneValue tells the flags of an experiment that do not add up when they are repeated.
// Whoever gives one of them twice expects both values to be tried.
func takesOneValue(name string) bool {
	return !slices.Contains([]string{"collectors", "heaps", "vary", "variant", "cost", "clock-fault", "system-gc-before"}, name)
}

// collecting is a flag's value that also lists the different texts that it is given.
type collecting struct {
	flag.Value
	texts *[]string
}

func (c collecting) Set(text string) error {
	if !slices.Contains(*c.texts, text) {
		*c.texts = append(*c.texts, text)
	}
	return c.Value.Set(text)
}

// declareGrid takes the default of -cost-error from the experiment.
func (x *experimentFlags) declareGrid(f *flags) {
	e := &x.given
	workload := f.Lookup("workload")
	workload.Value = collecting{workload.Value, &x.workloads}
	f.onlyOnce = func(name string) bool { return name != workload.Name && takesOneValue(name) }
	f.Func("heaps", "The `LIST` of heaps: sizes such as 32m, and multiples of the minimum heap such as 2x", func(list string) error {
		for _, item := range params.SplitList(list) {
			heap, err := bench.ParseHeap(item)
			if err != nil {
				return err
			}
			e.Heaps = append(e.Heaps, heap)
		}
		return nil
	})
	f.count(&e.Seeds, "seeds", "Run `N` seeds, counting up from -seed (default 1)", 1, mostSeeds)
	f.Func("vary", "Vary a JVM option, a workload's key, a path in a workload file, or a flag such as -cpus: `NAME=LIST`, as in -Xmn=4m,8m or live=8m,16m. Several multiply", func(text string) error {
		axis, err := bench.ParseAxis(text)
		e.Axes = append(e.Axes, axis)
		return err
	})
	f.Func("variant", "One set of JVM `OPTIONS` and workload keys to try, in quotes, or default. Give it once for each set", func(words string) error {
		x.variants = append(x.variants, words)
		_, err := params.Text().Parse(words, "")
		return err
	})
	declareMeasures(f, &e.Options)
	f.duration(&e.WarmUp, "warm-up", "Leave the first `TIME` of each run out of the metrics")
	f.size(&e.WarmUpAllocated, "warm-up-allocated", "Leave each run out of the metrics until it has allocated this `SIZE`, which is the same work under every collector")
	f.BoolVar(&e.CostError, "cost-error", e.CostError,
		"Mark the orderings that flip within the cost model's error, by rerunning the first seed six times. -cost-error=false turns it off")
	f.heading("The experiment")
}

func declareMeasures(f *flags, options *bench.Options) {
	f.BoolVar(&options.Oracle, "oracle", false, "Add what only a simulator knows: live bytes, floating garbage, nepotism, premature promotion and true overhead")
	f.duration(&options.Window, "window", "The window's `TIME` for MMU and BMU (default "+bench.DefaultWindow.String()+")")
}

func (x *experimentFlags) experiment(args []string) (e *bench.Experiment, err error) {
	if err := noArguments(args); err != nil {
		return nil, err
	}
	e = &x.given
	e.Warn = x.app.warn
	e.Progress = x.app.status.bar()
	e.Config, err = x.app.readConfig(x.run)
	x.overridePasted(e)
	return e, err
}

// overridePasted lets -collectors and -heaps stand in for a pasted line's own choices, which
// would otherwise conflict with them.
func (x *experimentFlags) overridePasted(e *bench.Experiment) {
	if !jvmline.Pasted(e.Config.Options) {
		return
	}
	var replaced []string
	e.Config.Options = slices.DeleteFunc(e.Config.Options, func(option string) bool {
		isReplaced := e.Collectors != nil && jvmopt.ChoosesPolicy(option) || e.Heaps != nil && jvmopt.SizesHeap(option)
		if isReplaced {
			replaced = append(replaced, option)
		}
		return isReplaced
	})
	if replaced != nil {
		x.app.warn(jvmopt.Ignored(replaced, "the experiment varies it", "the experiment varies them"))
	}
}

// grid is the experiment of compare and sweep, which has every policy unless it has something else to compare.
func (x *experimentFlags) grid(args []string) (*bench.Experiment, error) {
	e, err := x.experiment(args)
	if err != nil {
		return nil, err
	}
	if len(x.workloads) > 1 {
		e.Workloads = x.workloads
		e.Config.Workload = ""
	}
	if x.variants != nil {
		e.Axes = append([]bench.Axis{x.variants}, e.Axes...)
	}
	chosen := e.Config.Collector != "" || slices.ContainsFunc(e.Config.Options, jvmopt.ChoosesPolicy)
	if !chosen && e.Collectors == nil && e.Axes == nil {
		for _, collector := range heapsim.Collectors(x.app.collectors...) {
			if !collector.Baseline {
				e.Collectors = append(e.Collectors, strings.ToLower(collector.Name))
			}
		}
	}
	return e, nil
}

// bar returns a function that shows how far a stage of an experiment has come.
func (s *statusLine) bar() func(stage string, done, total int) {
	const width = 30
	var current string
	var began time.Time
	var doneThen int
	return func(stage string, done, total int) {
		if stage != current {
			current = stage
			began = time.Now()
			doneThen = done
		}
		filled := width * done / max(total, 1)
		text := fmt.Sprintf("[%s%s] %d of %d %s", strings.Repeat("#", filled), strings.Repeat("-", width-filled), done, total, stage)
		if done > doneThen && done < total {
			left := time.Since(began) / time.Duration(done-doneThen) * time.Duration(total-done)
			text += fmt.Sprintf(", about %v left", max(left.Round(time.Second), time.Second))
		}
		s.show(text)
	}
}

// experimentOutputs lists the measurements that a single run can add to its results.
func experimentOutputs() []runOutput { return []runOutput{&measurement{}} }

// measurement takes its figures from a second, identical run, so that it cannot get in another output's way.
type measurement struct {
	app     *app
	options bench.Options
	file    *output
	config  heapsim.Config
}

func (m *measurement) declare(a *app, f *flags) {
	m.app = a
	declareMeasures(f, &m.options)
	m.file = f.document("metrics", "Write the summary, with MMU, percentiles and the other metrics of an experiment, to this `FILE` as JSON")
}

func (m *measurement) wanted() bool { return m.options != bench.Options{} || m.file.wanted() }

func (m *measurement) attach(sim *heapsim.Simulation) error {
	m.config = sim.Config
	err := textfile.CheckRereadable(slices.Concat([]string{m.config.Trace}, sim.Inputs)...)
	if m.wanted() && err != nil {
		return usagef("with -oracle, -window or -metrics: %w", err)
	}
	return nil
}

func (m *measurement) finish(heapsim.Result, error) error {
	if !m.wanted() {
		return nil
	}
	metrics, err := bench.Measure(m.app.ctx, m.config, m.options)
	switch {
	case err != nil:
		return err
	case m.file.wanted():
		return m.file.saveJSON(metrics)
	}
	fmt.Fprintln(m.app.prose)
	return metrics.WriteText(m.app.prose)
}
