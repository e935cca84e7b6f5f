package heapsim

import (
	"cmp"
	"fmt"
	"sort"
	"strings"

	"github.com/heapsim/heapsim/internal/jvmline"
	"github.com/heapsim/heapsim/internal/units"
	"github.com/heapsim/heapsim/workloads"
)

// This file finds the line of a workload file that keeps a run from being set up. Errors arise far from
// the file, in the options' parser or in a collector, so it sets the run up again without the file's settings.

// checkFile expands the workload's options, and returns the error that they or its own collector or heap
// cause, if they cause one. A sound workload's files of options are read only here, so they may be pipes.
func (c Config) checkFile(w workloads.Workload, scenario Config) (jvmline.Line, error) {
	if w.Collector == "" && len(w.Options) == 0 && w.LineOf("heap", 0) == 0 {
		return jvmline.Line{}, nil
	}
	line, err := jvmline.Expand(w.Options)
	if err != nil {
		err = &UsageError{err}
		return line, cmp.Or(c.findLineAtFault(w, scenario, err), err)
	}
	line = c.withoutConflicts(w, line, scenario)
	if _, err := c.trySetUp(w, line, scenario); err != nil {
		return line, c.findLineAtFault(w, scenario, err)
	}
	return line, nil
}

// findLineAtFault returns the error with the line of the workload's file that causes it, or nil if none does.
func (c Config) findLineAtFault(w workloads.Workload, scenario Config, err error) error {
	try := func(trial workloads.Workload) error {
		line, err := jvmline.Expand(trial.Options)
		if err != nil {
			return &UsageError{err}
		}
		_, err = c.trySetUp(trial, line, scenario)
		return err
	}
	stillFails := func(trial workloads.Workload) bool {
		other := try(trial)
		return other != nil && strings.Contains(err.Error(), other.Error())
	}
	blame := func(key string, index int, err error) error {
		return &UsageError{&workloads.InputError{Source: w.Name, Line: w.LineOf(key, index), Err: err}}
	}

	needed := sort.Search(len(w.Options), func(count int) bool {
		trial := w
		trial.Options = w.Options[:count]
		return stillFails(trial)
	})
	if needed > 0 {
		return blame("options", needed-1, err)
	}
	withoutHeap, withoutCollector := w, w
	withoutHeap.Heap = 0
	withoutCollector.Collector = ""
	switch {
	case w.LineOf("heap", 0) != 0 && !stillFails(withoutHeap):
		// A collector explains a size best when an option gives it.
		size := units.OptionSize(w.Heap)
		withoutHeap.Options = []string{"-Xms" + size}
		return blame("heap", 0, fmt.Errorf("heap: %s stands for -Xms%[1]s: %w", size, cmp.Or(try(withoutHeap), err)))
	case !stillFails(withoutCollector):
		return blame("collector", 0, err)
	}
	return nil // the fault is not the file's, and the real set-up reports it
}

// trySetUp sets up a run that is then dropped.
func (c Config) trySetUp(w workloads.Workload, line jvmline.Line, scenario Config) (r resolved, err error) {
	// The file's settings must be sound by themselves, even where the caller overrides them.
	file := fileConfig(&w, line)
	own, err := c.parseOptions(file.allOptions())
	if err != nil {
		return r, err
	}
	if _, err := c.findCollector(own); err != nil {
		return r, err
	}
	r, err = c.overFile(&w, line, scenario)
	if err != nil {
		return r, err
	}
	return r, new(Simulation).setUp(&r)
}
