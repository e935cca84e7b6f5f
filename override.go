package heapsim

import (
	"slices"
	"strings"

	"github.com/heapsim/heapsim/internal/jvmline"
	"github.com/heapsim/heapsim/internal/jvmopt"
	"github.com/heapsim/heapsim/workloads"
)

// This file leaves out the options of a workload file that conflict with the caller's. The rules are spread
// over the parser, the real VM's checks and each collector, so it finds a conflict by setting the run up.

// verdict is what came of setting a run up with some options.
type verdict struct {
	failed bool
	// refusals are the real VM's, of a line that runs here. Effective is the options that had an effect.
	refusals, effective []string
}

func (c Config) judge(w workloads.Workload, fileOptions []string, scenario Config) verdict {
	r, err := c.trySetUp(w, jvmline.Line{Options: fileOptions}, scenario)
	if err != nil {
		return verdict{failed: true}
	}
	set := (*jvmopt.Set)(r.options)
	return verdict{refusals: set.Refusals(), effective: set.Effective()}
}

// withoutConflicts returns the file's options less those that conflict with c's, and a warning that names those.
// An option conflicts if it makes the run fail, makes the real VM refuse it, or takes the effect of one of c's away.
func (c Config) withoutConflicts(w workloads.Workload, line jvmline.Line, scenario Config) jvmline.Line {
	if len(line.Options) == 0 || len(c.allOptions()) == 0 {
		return line
	}
	options, ours := jvmopt.Items(line.Options), jvmopt.Items(c.Options)
	kept := make([]bool, len(options))
	for i, option := range options {
		kept[i] = jvmopt.ChoosesPolicy(option) // the caller's options are meant for the file's policy
	}
	plain := c
	plain.Collector = ""
	plain.Options = nil
	fileAlone, callerAlone := plain.judge(w, options, scenario), c.judge(w, pick(options, kept, true), scenario)
	if fileAlone.failed || callerAlone.failed {
		return line // the fault is no conflict
	}

	mustStay := slices.DeleteFunc(ours, func(option string) bool { return !slices.Contains(callerAlone.effective, option) })
	knownRefusals := slices.Concat(fileAlone.refusals, callerAlone.refusals)
	keepMost(kept, func(trial []bool) bool {
		v := c.judge(w, pick(options, trial, true), scenario)
		return !v.failed && containsAll(knownRefusals, v.refusals) && containsAll(v.effective, mustStay)
	})
	if dropped := pick(options, kept, false); len(dropped) > 0 {
		line.Options = pick(options, kept, true)
		line.Warnings = append(line.Warnings,
			"the command line's options conflict with the workload file's "+strings.Join(dropped, " ")+", and replace them")
	}
	return line
}

// keepMost turns on as many of kept as it can while sound holds. It tries many at once, since few conflict.
func keepMost(kept []bool, sound func([]bool) bool) {
	var add func(from, to int)
	add = func(from, to int) {
		trial := slices.Concat(kept[:from], slices.Repeat([]bool{true}, to-from), kept[to:])
		switch {
		case slices.Equal(trial, kept):
		case sound(trial):
			copy(kept, trial)
		case to-from > 1:
			add(from, (from+to)/2)
			add((from+to)/2, to)
		}
	}
	// One option can depend on a later one, as a large -Xmn does on -Xmx.
	for before := []bool(nil); !slices.Equal(before, kept); {
		before = slices.Clone(kept)
		add(0, len(kept))
	}
}

func pick(options []string, marks []bool, wanted bool) (picked []string) {
	for i, option := range options {
		if marks[i] == wanted {
			picked = append(picked, option)
		}
	}
	return picked
}

func containsAll(all, some []string) bool {
	return !slices.ContainsFunc(some, func(one string) bool { return !slices.Contains(all, one) })
}
