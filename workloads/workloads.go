// Package workloads holds the programs that run on the simulated heap: built-in
// ones, those described by a [Plan] or its YAML file, and the replay of allocation traces.
//
//	w, err := workloads.Parse("binary-trees:depth=18", 0)
//
// A workload is straight-line code on a [vm.Thread]. It draws all its randomness
// from the seed that it is given, and keeps nothing between runs.
package workloads

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/heapsim/heapsim/internal/exact"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/vm"
	"github.com/heapsim/heapsim/workloads/internal/plan"
)

// Workload is a program that is ready to run, any number of times and side by side.
type Workload struct {
	// Name is the built-in's name with the keys that were given or shrunk, the file's path, or the plan's name.
	Name string
	// Pinned names this same program in any heap: no default shrinks under it.
	Pinned string
	// Heap is the suggested heap size in bytes, or 0 for no suggestion.
	Heap uint64
	// Notes tell the user of each size that shrank.
	Notes []string
	// Inputs are the files that the workload reads.
	Inputs []string

	// Collector, Options, Seed, CPUs and Scale are what a workload file asks for, if anything.
	Collector string
	Options   []string
	Seed      *uint64
	CPUs      int
	Scale     int

	// Memory, Container and Costs are the file's machine. Costs is nil for the defaults.
	Memory    uint64
	Container bool
	Costs     *vm.Costs
	// Plan is what a file or a [Plan] described, and nil for any other workload. It must not be changed.
	Plan *Plan

	scalable bool
	softMax  uint64 // the highest soft limit that the program sets on the heap
	main     mainFunc
	plan     *plan.Plan // nil unless the program is the threads of a Plan
	// lines has the lines of the values of each key at the top of the file.
	lines map[string][]int
	// shrink builds a built-in workload again for a smaller heap. It is nil for a program that never shrinks.
	shrink func(maxHeap uint64) (*Workload, error)
}

// Within returns a copy of w that is fitted to a maximum heap, as [Parse] would have fitted it:
// the suggested heap is no larger, and the defaults of a built-in workload shrink. Nothing
// grows back, and a maxHeap of 0 sets no limit. A soft limit above maxHeap is an [InputError].
func (w *Workload) Within(maxHeap uint64) (*Workload, error) {
	fitted := *w
	fitted.Notes = slices.Clone(w.Notes)
	fitted.Inputs = slices.Clone(w.Inputs)
	fitted.Options = slices.Clone(w.Options)
	if w.Seed != nil {
		fitted.Seed = new(*w.Seed)
	}
	if w.shrink != nil && maxHeap > 0 {
		smaller, err := w.shrink(maxHeap)
		if err != nil {
			return nil, err
		}
		if len(smaller.Notes) > 0 { // a size shrank, so it may be another program
			fitted.takeProgram(smaller)
		}
	}
	return fitted.fitHeap(maxHeap)
}

// takeProgram makes w run another built-in's program, and leaves w's settings as they are.
func (w *Workload) takeProgram(from *Workload) {
	w.Name = from.Name
	w.Pinned = from.Pinned
	w.Heap = from.Heap
	w.Notes = from.Notes
	w.softMax = from.softMax
	w.main = from.main
	w.shrink = from.shrink
}

// fitHeap makes the suggested heap large enough for the program's soft limits,
// and no larger than maxHeap, unless that is 0. It changes w, and returns it.
func (w *Workload) fitHeap(maxHeap uint64) (*Workload, error) {
	w.Heap = max(w.Heap, exact.RoundUp(w.softMax, mib))
	if maxHeap == 0 {
		return w, nil
	}
	if w.softMax > maxHeap {
		return nil, &InputError{Source: w.Name, Err: fmt.Errorf("softmx: %s is above the maximum heap of %s",
			units.FormatSize(w.softMax), units.FormatSize(maxHeap))}
	}
	w.Heap = min(w.Heap, maxHeap)
	return w, nil
}

// CheckScalable returns an error unless the program can run with a [vm.Settings.Scale] above 1.
func (w *Workload) CheckScalable() error {
	if w.scalable {
		return nil
	}
	var names []string
	for _, b := range builtins {
		var k settings
		b.build(&k)
		if k.scalable {
			names = append(names, b.name)
		}
	}
	return fmt.Errorf("this program cannot be scaled: only the threads of a workload file can, and the built-in workloads %s",
		strings.Join(names, ", "))
}

// Warnings names the rates and paces of a file or a [Plan] that the machine is sure not to reach.
func (w *Workload) Warnings(machine *vm.Settings) []string {
	if w.plan == nil {
		return nil
	}
	return w.plan.OutOfReach(machine.CPUs, &machine.Costs)
}

// mainFunc is the code of a workload's main thread.
type mainFunc func(t *vm.Thread, r *exact.Rand, out *Results) error

// Run runs the program on t, and returns when all its threads have ended. It adds
// what the program measures to out, which may be nil.
func (w *Workload) Run(t *vm.Thread, seed uint64, out *Results) error {
	if out == nil {
		out = new(Results)
	}
	t.CountHostMemory(out.hostBytes)
	return w.main(t, exact.NewRand(seed), out)
}

// Results is what a workload reports about its own run.
type Results struct {
	// Values are counts and checksums, in a fixed order.
	Values []Value
	// Latencies has one time in ns for each request, from its scheduled arrival to its end.
	Latencies []int64
	// ServiceTimes has the same requests from the start of service. It hides the
	// queue that a pause builds, so show it only beside Latencies.
	ServiceTimes []int64
	// Warnings names the paces that the threads fell short of.
	Warnings []string
}

// Value is one named figure.
type Value struct {
	Name  string `json:"name"`
	Value int64  `json:"value"`
}

func (r *Results) hostBytes() uint64 {
	const sampleBytes = 8
	return uint64(len(r.Latencies)+len(r.ServiceTimes)) * sampleBytes
}

func (r *Results) add(name string, value int64) { r.Values = append(r.Values, Value{name, value}) }

// Parse returns the workload that spec names: a workload file if it ends in .yaml or
// .yml, perhaps with .gz, and otherwise a built-in as for [ParseBuiltin].
// Values to set may follow a file's name, as in app.yaml:threads.0.count=4,heap=1g.
func Parse(spec string, maxHeap uint64) (*Workload, error) {
	if NamesFile(spec) {
		return load(spec, maxHeap)
	}
	return ParseBuiltin(spec, maxHeap)
}

func isFileName(spec string) bool {
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(spec), ".gz"))
	return extension == ".yaml" || extension == ".yml"
}
