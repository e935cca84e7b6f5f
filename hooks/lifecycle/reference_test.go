package lifecycle_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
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

func readReference(t *testing.T, name string) []hooks.Event {
	t.Helper()
	text, err := os.ReadFile(reference.Path(t, "reference/omr/"+name+".hooks"))
	require.NoError(t, err)
	return parseRecording(t, string(text))
}

// parseRecording reads lines of the form "HOOK key=value…", keeping what order depends on.
func parseRecording(t *testing.T, text string) []hooks.Event {
	t.Helper()
	var events []hooks.Event
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		if _, known := hooks.Lookup(words[0]); !known {
			continue // a marker, or a hook that is newer than the catalogue
		}
		fields := map[string]int{}
		for _, word := range words[1:] {
			key, value, _ := strings.Cut(word, "=")
			fields[key], _ = strconv.Atoi(value)
		}
		variant := fields["cycleType"] + fields["value"] + fields["subSpaceType"]
		background := fields["+bg"] == 1 || slices.Contains(words, "th=Dedicated_GC_Main")
		if strings.HasPrefix(words[0], "CONCURRENT_PHASE") && background {
			variant = int(hooks.CycleScavenge)
		}
		events = append(events, event(t, words[0], variant))
	}
	return events
}

func TestAcceptsTheStandardPoliciesOfARealJavaVM(t *testing.T) {
	index, err := os.ReadFile(reference.Path(t, "reference/openj9/runs/scenarios.json"))
	require.NoError(t, err)
	var runs []struct {
		Name, Outcome string
		Options       []string
	}
	require.NoError(t, json.Unmarshal(index, &runs))
	// The listener came after the first of these and left before the second, and ignored the others.
	omitted := []hooks.ID{hooks.IDHeapNew, hooks.IDHeapDelete, hooks.IDObjectDelete, hooks.IDObjectRename}
	checked := 0
	for _, run := range runs {
		policy := strings.TrimPrefix(run.Options[0], "-Xgcpolicy:")
		if policy == "balanced" || policy == "metronome" || run.Outcome == "crashed" {
			continue
		}
		checked++
		events := parseRecording(t, unzip(t, "reference/openj9/runs/"+run.Name+".hooks.gz"))
		assert.NoError(t, lifecycle.Check(lifecycle.Options{Collector: policy, Omitted: omitted}, events...), run.Name)
	}
	assert.NotZero(t, checked)
}

func unzip(t *testing.T, name string) string {
	t.Helper()
	packed, err := os.ReadFile(reference.Path(t, name))
	require.NoError(t, err)
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(t, err)
	text, err := io.ReadAll(reader)
	require.NoError(t, err)
	return string(text)
}
