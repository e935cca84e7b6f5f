package lifecycle_test

import (
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
	"github.com/heapsim/heapsim/hooks/lifecycle"
	"github.com/heapsim/heapsim/internal/reference"
)

func TestAcceptsRecordingsOfTheRealCollector(t *testing.T) {
	index, err := os.ReadFile(reference.Path(t, "reference/omr/scenarios.json"))
	require.NoError(t, err)
	var runs []struct {
		Name    string
		Options []string
	}
	require.NoError(t, json.Unmarshal(index, &runs))
	require.NotEmpty(t, runs)
	// OMR without a Java VM fires neither of these.
	omitted := []hooks.ID{hooks.IDHeapNew, hooks.IDHeapDelete}
	for _, run := range runs {
		policy := slices.IndexFunc(run.Options, func(o string) bool { return strings.HasPrefix(o, "-Xgcpolicy:") })
		events := readReference(t, run.Name)
		for _, collector := range []string{strings.TrimPrefix(run.Options[policy], "-Xgcpolicy:"), "generic"} {
			assert.NoError(t, lifecycle.Check(lifecycle.Options{Collector: collector, Omitted: omitted}, events...),
				"%s as %s", run.Name, collector)
		}
	}
}

// readReference reads lines of the form "HOOK key=value…", keeping what order depends on.
func readReference(t *testing.T, name string) []hooks.Event {
	t.Helper()
	text, err := os.ReadFile(reference.Path(t, "reference/omr/"+name+".hooks"))
	require.NoError(t, err)
	var events []hooks.Event
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		fields := map[string]int{}
		for _, word := range words[1:] {
			key, value, _ := strings.Cut(word, "=")
			fields[key], _ = strconv.Atoi(value)
		}
		variant := fields["cycleType"] + fields["value"] + fields["subSpaceType"]
		if strings.HasPrefix(words[0], "CONCURRENT_PHASE") && fields["+bg"] == 1 {
			variant = int(hooks.CycleScavenge)
		}
		events = append(events, event(t, words[0], variant))
	}
	return events
}
