package fidelity

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/heapsim/heapsim/hooks"
)

var (
	// unrecorded hooks are fired only by a Java VM or by no VM, and chatty ones are in two recordings only.
	unrecorded = regexp.MustCompile(`^(HEAP_NEW|HEAP_DELETE|CLASS_UNLOADING_.*|OBJECT_.*|MOVE_OBJECTS)$`)
	chatty     = regexp.MustCompile(`^(CACHE_.*|REBUILD_FREE_LIST|NON_TLH_ALLOCATION)$`)
)

// event is a hook's firing, with its payload flattened as in the recordings.
type event struct {
	name      string
	allocated uint64
	fields    map[string]float64
}

func parseEvents(t *testing.T, text string) (events []event) {
	t.Helper()
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		e := event{name: words[0], fields: map[string]float64{}}
		for _, word := range words[1:] {
			key, digits, _ := strings.Cut(word, "=")
			value, err := strconv.ParseFloat(digits, 64)
			require.NoError(t, err)
			e.fields[strings.TrimPrefix(key, "+")] = value
		}
		e.allocated = uint64(e.fields["alloc"])
		// These say where and how the event was recorded.
		for _, key := range []string{"op", "alloc", "vm", "bg"} {
			delete(e.fields, key)
		}
		// With no scavenger the real VM reports all ones, a slip that is not copied.
		if e.fields["localGCCount"] == math.MaxUint64 {
			e.fields["localGCCount"] = 0
		}
		events = append(events, e)
	}
	return events
}

func simulated(t *testing.T, from hooks.Event) event {
	t.Helper()
	text, err := json.Marshal(from)
	require.NoError(t, err)
	var payload map[string]any
	require.NoError(t, json.Unmarshal(text, &payload))
	f := map[string]float64{}
	flatten(payload, f)
	// The recordings add some figures that are derived from the payload.
	switch e := from.(type) {
	case *hooks.GCIncrementStart, *hooks.GCIncrementEnd:
		f["heapFree"] = f["nurseryFreeBytes"] + f["tenureFreeBytes"]
		f["heapTotal"] = f["nurseryTotalBytes"] + f["tenureTotalBytes"]
		f["survivorTotal"] = f["survivorTotalBytes"]
	case *hooks.CacheRefreshed:
		f["size"] = float64(e.CacheTop - e.CacheBase)
	case *hooks.CacheCleared:
		f["size"], f["used"] = float64(e.CacheTop-e.CacheBase), float64(e.CacheAlloc-e.CacheBase)
	case *hooks.RebuildFreeList:
		f["size"] = float64(e.RangeTop - e.RangeBase)
	case *hooks.ConcurrentPhaseEnd:
		f["flipBytes"] = float64(e.ConcurrentStats.Scavenge.Flipped.Bytes)
		f["tenureBytes"] = float64(e.ConcurrentStats.Scavenge.Tenured.Bytes)
	}
	return event{from.ID().Info().Short, from.At().Allocated, f}
}

// flatten files each number under its own name. An outer one hides an inner one.
func flatten(payload map[string]any, into map[string]float64) {
	for _, key := range slices.Sorted(maps.Keys(payload)) {
		if inner, ok := payload[key].(map[string]any); ok {
			flatten(inner, into)
		}
	}
	for key, value := range payload {
		switch value := value.(type) {
		case float64:
			into[key] = value
		case bool:
			into[key] = map[bool]float64{true: 1}[value]
		}
	}
}

// notCompared is what the recordings read from the real collector's statistics and no event has, a
// field that only a Java VM fills, and one that the real VM forgets to.
var notCompared = []string{
	"COMPACT_START reason", "COMPACT_END fixupObjects", "NON_TLH_ALLOCATION size",
	"CONCURRENT_HALTED scanClassesMode", "LOCAL_GC_END tenureAge",
}

// recordedPrecision allows for percentages, which were recorded with two decimals.
const recordedPrecision = 0.006

// compareEvents measures how many events come in the same order, how many of those at the same
// allocated byte, and how many of their fields are equal.
func compareEvents(want, got []event) (order, place, fields agreement) {
	names := func(events []event) (all []string) {
		for _, e := range events {
			all = append(all, e.name)
		}
		return all
	}
	order = compare(names(want), names(got))
	for _, pair := range order.pairs {
		w, g := want[pair[0]], got[pair[1]]
		where := fmt.Sprintf("event %d, %s", pair[0]+1, w.name)
		place.count(w.allocated == g.allocated, "%s: byte %d, ours %d", where, w.allocated, g.allocated)
		for _, key := range slices.Sorted(maps.Keys(w.fields)) {
			if slices.Contains(notCompared, w.name+" "+key) {
				continue
			}
			ours, present := g.fields[key]
			same := present && math.Abs(ours-w.fields[key]) < recordedPrecision
			fields.count(same, "%s: %s %.2f, ours %.2f", where, key, w.fields[key], ours)
		}
	}
	return order, place, fields
}

var (
	// varying attributes are times, ids and names of threads.
	varying = regexp.MustCompile(
		` (id|contextid|timestamp|\w*[mM]s|\w*timems|threadId|threadName|lastid|lastname)="[^"]*"`)
	// unestimated is what the recorded VM writes after a sweep, although it estimates nothing.
	unestimated = ` macro-fragmented="0"`
	// javaOnly is what the recorded VM, which is not a Java VM, does not write.
	javaOnly = regexp.MustCompile(`(?s)^.*</initialized>|<gc-op [^>]*type="classunload".*?</gc-op>` +
		`|<warning details="work packet overflow"[^>]*>`)
)

func logLines(log string) (lines []string) {
	log = strings.ReplaceAll(log, unestimated, "")
	for line := range strings.Lines(varying.ReplaceAllString(javaOnly.ReplaceAllString(log, ""), "")) {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
	}
	return lines
}

// agreement counts the items that are the same, of all that were compared.
type agreement struct {
	same, of    int
	differences []string
	pairs       [][2]int // for sequences: the indexes that were matched
}

func (a *agreement) count(same bool, format string, args ...any) {
	a.of++
	if same {
		a.same++
	} else {
		a.differences = append(a.differences, fmt.Sprintf(format, args...))
	}
}

func (a agreement) share() float64 { return float64(a.same) / float64(a.of) }

func (a agreement) String() string {
	if a.same == a.of {
		return fmt.Sprintf("all %d", a.of)
	}
	return fmt.Sprintf("%.1f%% of %d", math.Floor(1000*a.share())/10, a.of)
}

func (a agreement) explain(most int) string {
	return strings.Join(a.differences[:min(most, len(a.differences))], "\n")
}

// compare finds the longest common subsequence, and counts it against the longer list.
func compare(want, got []string) agreement {
	a := agreement{of: max(len(want), len(got))}
	for ; a.same < min(len(want), len(got)) && want[a.same] == got[a.same]; a.same++ {
		a.pairs = append(a.pairs, [2]int{a.same, a.same})
	}
	// The common prefix is matched already, which spares equal lists the table below.
	start := a.same
	columns := len(got) - start + 1
	// longest(i, j) is the length of the longest common subsequence of want[i:] and got[j:].
	lengths := make([]uint16, (len(want)-start+1)*columns)
	longest := func(i, j int) *uint16 { return &lengths[(i-start)*columns+j-start] }
	for i := len(want) - 1; i >= start; i-- {
		for j := len(got) - 1; j >= start; j-- {
			if want[i] == got[j] {
				*longest(i, j) = *longest(i+1, j+1) + 1
			} else {
				*longest(i, j) = max(*longest(i+1, j), *longest(i, j+1))
			}
		}
	}
	for i, j := start, start; i < len(want) || j < len(got); {
		switch {
		case i < len(want) && j < len(got) && want[i] == got[j]:
			a.same++
			a.pairs = append(a.pairs, [2]int{i, j})
			i++
			j++
		case j == len(got) || i < len(want) && *longest(i+1, j) >= *longest(i, j+1):
			a.differences = append(a.differences, fmt.Sprintf("%5d real %s", i+1, want[i]))
			i++
		default:
			a.differences = append(a.differences, fmt.Sprintf("%5d ours %s", j+1, got[j]))
			j++
		}
	}
	return a
}

func TestComparisonNoticesEachKindOfDifference(t *testing.T) {
	want := parseEvents(t, "A op=1 alloc=8 x=1\nB op=2 alloc=16 x=2\nC op=3 alloc=24 x=3\n")
	got := parseEvents(t, "A op=1 alloc=8 x=5\nC op=3 alloc=32 x=3\n")
	order, place, fields := compareEvents(want, got)
	assert.Equal(t, "66.6% of 3", order.String())
	assert.Equal(t, "50.0% of 2", place.String())
	assert.Equal(t, "50.0% of 2", fields.String())
}
