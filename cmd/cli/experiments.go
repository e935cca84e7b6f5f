package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/heapsim/heapsim/bench"
	"github.com/heapsim/heapsim/heap"
	"github.com/heapsim/heapsim/internal/printable"
	"github.com/heapsim/heapsim/internal/units"
)

// experimentCommands lists the subcommands that make many runs to answer one question.
func experimentCommands() []subcommand {
	return []subcommand{
		{
			name: "compare", usage: "[flags] [JVM options]", details: compareDetails, declare: declareCompare,
			summary: "Compare collectors or sets of options on one workload",
		},
		{
			name: "minheap", usage: "[flags] [JVM options]", details: minHeapDetails, declare: declareMinHeap,
			summary: "Find the least heap in which a workload completes",
		},
		{
			name: "sweep", usage: "-out DIR [flags] [JVM options]", details: sweepDetails, declare: declareSweep,
			summary: "Run a grid of collectors, heaps, options and seeds, for tables and plots",
		},
		{
			name: "merge", usage: "-out DIR DIR…", declare: declareMerge,
			summary: "Join the folders of a sweep's shards",
		},
	}
}

const compareDetails = `
  sim compare -workload lru -report compare.html
  sim compare -workload splay -collectors gencon,balanced -seeds 5 -oracle
  sim compare -workload lru -variant default -variant -Xgc:concurrentScavenge
  sim compare -workload app.yaml -vary threads.0.count=2,4,8 -warm-up 200ms

With no collector and no variant it compares the five policies, and any collectors of your own.
In the table, ~ marks an ordering that flips within the cost model's error, and ! too few collections.`

func declareCompare(a *app, f *flags) func([]string) error {
	x := declareExperiment(a, f)
	x.given.CostError = true
	x.declareGrid(f)
	page := f.document("report", "Write the table and the plots to this `FILE`, as one self-contained page")
	rows := f.document("csv", "Write a row for each run to this `FILE`, or -")
	f.heading("Outputs")
	return func(args []string) error {
		e, err := x.grid(args)
		if err != nil {
			return err
		}
		inputs, err := e.Inputs()
		if err != nil {
			return err
		}
		if f.files.onStdout() != "" {
			a.prose = a.stderr
		}
		if err := f.files.open(slices.Concat(x.run.files, inputs)...); err != nil {
			return err
		}
		results, err := e.Run(a.ctx)
		if err != nil {
			return noHeapIsOutOfMemory(err)
		}
		err = cmp.Or(results.WriteTable(a.prose), rows.save(results.WriteCSV), page.save(results.WriteHTML))
		return cmp.Or(err, a.predictRanges(results.Rows, e.Jobs))
	}
}

const minHeapDetails = `
  sim minheap -workload gcbench -collectors gencon,optthruput,balanced

Each size is tried with -Xms equal to -Xmx. An -Xmx that you give is the largest size to try.`

func declareMinHeap(a *app, f *flags) func([]string) error {
	x := declareExperiment(a, f)
	step := uint64(bench.DefaultStep)
	f.size(&step, "step", "Search in steps of this `SIZE`, a multiple of 64k (default 1m)")
	asJSON := f.Bool("json", false, "Print one JSON object for each collector")
	f.heading("The search")
	return func(args []string) error {
		e, err := x.experiment(args)
		if err != nil {
			return err
		} else if step%heap.RegionSize != 0 {
			return usagef("-step must be a multiple of 64k")
		}
		found, err := e.MinHeaps(a.ctx, step)
		if err != nil {
			return noHeapIsOutOfMemory(err)
		}
		out := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
		for _, m := range found {
			if *asJSON {
				err = cmp.Or(err, printJSON(a.stdout, m))
			} else {
				fmt.Fprintf(out, "%s\t-Xmx%s\t%s\n", m.Collector, units.OptionSize(m.Bytes), describeMinimum(m))
			}
		}
		return cmp.Or(err, out.Flush())
	}
}

func describeMinimum(m bench.Minimum) string {
	text := fmt.Sprintf("is the least heap for %s (seed %d, %s)", printable.Line(m.Workload), m.Seed, counted(uint64(m.Runs), "run"))
	var sizes []string
	for _, size := range m.FailsAt {
		sizes = append(sizes, units.OptionSize(size))
	}
	if sizes != nil {
		text += ", though it fails at " + strings.Join(sizes, ", ") + ". " + printable.Line(m.FailsBecause)
	}
	return text
}

// noHeapIsOutOfMemory gives a search that found no heap the exit status of a run that is out of memory.
func noHeapIsOutOfMemory(err error) error {
	if errors.Is(err, bench.ErrNoHeap) {
		return fmt.Errorf("%w: %w", errOutOfMemory, err)
	}
	return err
}

const sweepDetails = `
  sim sweep -workload splay -collectors gencon,balanced -heaps 1.5x,2x,3x -seeds 5 -out splay
  sim sweep -workload lru -heaps 256m -vary -Xmn=16m,32m,64m -vary arrivals=10000,30000 -out lru
  sim sweep -workload splay -workload gcbench -heaps 2x,4x -warm-up-allocated 32m -out both

Give -workload once for each workload. The folder gets results.csv, summary.csv, index.html, and
plots as SVG and PNG.
A sweep that was stopped goes on where it was when you give the same command again.`

func declareSweep(a *app, f *flags) func([]string) error {
	x := declareExperiment(a, f)
	x.declareGrid(f)
	var dir string
	var shard bench.Shard
	f.text(&dir, "out", "Keep the results in this `DIR`")
	f.Func("shard", "Run only part `I/N`, from 1. auto or auto/N asks a Slurm array or a Kubernetes indexed job", func(text string) (err error) {
		shard, err = bench.ParseShard(text, os.Getenv)
		return err
	})
	f.heading("Outputs")
	return func(args []string) error {
		e, err := x.grid(args)
		if err != nil {
			return err
		} else if dir == "" {
			return usagef("sweep needs a folder: sim sweep -out DIR")
		}
		results, err := e.Sweep(a.ctx, dir, shard)
		if err != nil {
			if _, statErr := os.Stat(dir); a.ctx.Err() != nil && statErr == nil {
				fmt.Fprintln(a.stderr, "sim: the finished runs are saved, and the same command goes on from there")
			}
			return noHeapIsOutOfMemory(err)
		}
		return a.printSweep(results, dir)
	}
}

func declareMerge(a *app, f *flags) func([]string) error {
	var dir string
	f.onlyOnce = takesOneValue
	f.text(&dir, "out", "Write the whole sweep to this `DIR`, which may be one of the shards'")
	return func(args []string) error {
		if dir == "" {
			return usagef("merge needs a folder to write: sim merge -out DIR DIR…")
		}
		results, err := bench.Merge(a.ctx, dir, args...)
		if err != nil {
			return err
		}
		return a.printSweep(results, dir)
	}
}

func (a *app) printSweep(r *bench.Results, dir string) error {
	dir = printable.Line(dir)
	resumed := ""
	if r.Resumed > 0 {
		resumed = fmt.Sprintf(" (%d done before)", r.Resumed)
	}
	rows := filepath.Join(dir, bench.ResultsName)
	if len(r.Rows) < r.Planned {
		fmt.Fprintf(a.stdout, "%d of %d runs%s are in %s; sim merge joins the shards\n", len(r.Rows), r.Planned, resumed, rows)
		return nil
	}
	err := r.WriteTable(a.stdout)
	fmt.Fprintf(a.stdout, "\n%s%s in %s; the plots are in %s\n", counted(uint64(r.Planned), "run"), resumed, rows, filepath.Join(dir, bench.PageName))
	return err
}
