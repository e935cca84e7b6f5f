package lifecycle_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/lifecycle"
	"github.com/heapsim/heapsim/internal/reference"
)

const javaRuns = "reference/openj9/runs"

// The listener came after the first of these hooks and left before the second, and ignored the third.
var realBalanced = lifecycle.Options{
	Collector: "balanced", Omitted: []hooks.ID{hooks.IDHeapNew, hooks.IDHeapDelete, hooks.IDObjectDelete},
}

// readBalanced reads a run of the real VM, in which every concurrent phase belongs to a global mark.
func readBalanced(t *testing.T, file string) []hooks.Event {
	t.Helper()
	events := parseRecording(t, unzip(t, javaRuns+"/"+file))
	for _, e := range events {
		switch e := e.(type) {
		case *hooks.ConcurrentPhaseStart:
			e.ConcurrentStats.CycleType = hooks.CycleGlobalMarkPhase
		case *hooks.ConcurrentPhaseEnd:
			e.ConcurrentStats.CycleType = hooks.CycleGlobalMarkPhase
		}
	}
	return events
}

func TestAcceptsBalancedInARealJavaVM(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(reference.Path(t, javaRuns), "bal-*.hooks.gz"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		file := filepath.Base(path)
		if file != "bal-leak-oom.old.hooks.gz" { // the old log format crashed that VM in mid-pause
			assert.NoError(t, lifecycle.Check(realBalanced, readBalanced(t, file)...), file)
		}
	}
}

func TestRefusesAConcurrentMarkThatStartsEarlyOrEndsLate(t *testing.T) {
	events := readBalanced(t, "bal-gmp.hooks.gz")
	next := func(from int, id hooks.ID) int {
		return from + slices.IndexFunc(events[from:], func(e hooks.Event) bool { return e.ID() == id })
	}
	start := next(0, hooks.IDConcurrentPhaseStart)
	end := next(start, hooks.IDConcurrentPhaseEnd)
	nextCollection := next(end, hooks.IDGlobalGCStart)
	moved := func(from, to int) []hooks.Event {
		return slices.Insert(slices.Delete(slices.Clone(events), from, from+1), to, events[from])
	}
	for what, changed := range map[string][]hooks.Event{
		"before the check for excessive GC": moved(start, start-1),
		"after the taxation point":          moved(start, start+1),
		"ends in the next collection":       moved(end, nextCollection),
	} {
		assert.Error(t, lifecycle.Check(realBalanced, changed...), what)
	}
	assert.NoError(t, lifecycle.Check(realBalanced, moved(end, nextCollection-3)...), "ends as the next pause begins")
}
